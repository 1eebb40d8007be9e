# A quarter of Sedov's cylindrical blast, whose shock reaches r = 0.75 at t = 1.
#   brink run cases/sedov_2d.yaml
parameters: {energy: 0.311357}
grid: {cells: [200, 200], lower: [0, 0], upper: [1, 1]}
boundaries: wall
initial:
  rho: 1
  p: 1.0e-8
  deposit: {energy: energy/4, at: [0, 0], radius: 3*h}
scheme: {variables: characteristic, positivity: true}
time: {end: 1}
