# Toro's third test: a pressure ratio of 100,000, with a thin shell behind the shock.
#   brink run cases/toro_3.yaml
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: outflow
initial:
  riemann:
    left: {rho: 1, u: 0, p: 1000}
    right: {rho: 1, u: 0, p: 0.01}
    at: 0.5
exact: riemann
scheme: {variables: characteristic, positivity: true}
time: {end: 0.012}
