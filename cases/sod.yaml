# Sod's shock tube, Toro's first test: a rarefaction, a contact and a shock.
#   brink run cases/sod.yaml
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: outflow
initial:
  riemann:
    left: {rho: 1, u: 0, p: 1}
    right: {rho: 0.125, u: 0, p: 0.1}
    at: 0.5
exact: riemann
scheme: {variables: characteristic, positivity: true}
time: {end: 0.25}
