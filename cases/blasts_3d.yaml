# Sixty-four vessels burst at once in a closed room, so that shocks soon cross every part of the grid.
#   brink run cases/blasts_3d.yaml
define:
  distance: sqrt((4*x - floor(4*x) - 0.5)^2 + (4*y - floor(4*y) - 0.5)^2 + (4*z - floor(4*z) - 0.5)^2)/4
grid: {cells: [256, 256, 256], lower: [0, 0, 0], upper: [1, 1, 1]}
boundaries: wall
initial:
  rho: 1
  p: "distance < 0.0375 ? 100 : 1"
scheme: {preset: shocks, state: fp32}
time: {end: 0.03}
