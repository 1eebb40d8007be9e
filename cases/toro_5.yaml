# Toro's fifth test: the shocks of the third and fourth collide.
#   brink run cases/toro_5.yaml
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: outflow
initial:
  riemann:
    left: {rho: 5.99924, u: 19.5975, p: 460.894}
    right: {rho: 5.99242, u: -6.19633, p: 46.095}
    at: 0.5
exact: riemann
scheme: {variables: characteristic, positivity: true}
time: {end: 0.035}
