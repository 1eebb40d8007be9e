# Toro's second test: two rarefactions that leave a near vacuum between them.
#   brink run cases/toro_2.yaml
parameters: {speed: 2}  # above 3.74, a true vacuum opens
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: outflow
initial:
  riemann:
    left: {rho: 1, u: -speed, p: 0.4}
    right: {rho: 1, u: speed, p: 0.4}
    at: 0.5
exact: riemann
scheme: {variables: characteristic, positivity: true}
time: {end: 0.15}
