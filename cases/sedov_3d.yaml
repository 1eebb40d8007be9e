# An eighth of Sedov's spherical blast, whose shock reaches r = 1 at t = 1.
#   brink run cases/sedov_3d.yaml
parameters: {energy: 0.851072}
grid: {cells: [64, 64, 64], lower: [0, 0, 0], upper: [1.2, 1.2, 1.2]}
boundaries: wall
initial:
  rho: 1
  p: 1.0e-8
  deposit: {energy: energy/8, at: [0, 0, 0], radius: 3*h}
scheme: {variables: characteristic, positivity: true}
time: {end: 1}
