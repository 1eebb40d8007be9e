# Le Blanc's shock tube: a pressure ratio of a billion and a density ratio of 1,000.
#   brink run cases/le_blanc.yaml
gas: {gamma: 5/3}
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: outflow
initial:
  riemann:
    left: {rho: 1, u: 0, p: 1/15}
    right: {rho: 1.0e-3, u: 0, p: 2/3*1.0e-10}
    at: 0.33
exact: riemann
scheme: {variables: characteristic, positivity: true}
time: {end: 2/3}
