# Toro's fourth test: a pressure ratio of 10,000, with the shock running left.
#   brink run cases/toro_4.yaml
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: outflow
initial:
  riemann:
    left: {rho: 1, u: 0, p: 0.01}
    right: {rho: 1, u: 0, p: 100}
    at: 0.5
exact: riemann
scheme: {variables: characteristic, positivity: true}
time: {end: 0.035}
