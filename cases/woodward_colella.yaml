# Woodward and Colella's two blast waves, which collide between walls.
#   brink run cases/woodward_colella.yaml
grid: {cells: [800], lower: [0], upper: [1]}
boundaries: wall
initial:
  rho: 1
  p: "x < 0.1 ? 1000 : (x < 0.9 ? 0.01 : 100)"
scheme: {variables: characteristic, positivity: true}
time: {end: 0.038}
output: {every_time: 0.002}
probes: {middle: [0.5]}
