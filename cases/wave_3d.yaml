# A density wave carried across a periodic cube, oblique to every axis.
#   brink converge cases/wave_3d.yaml --cells 16,24,32 --orders 5,7,9
grid: {cells: [32, 32, 32], lower: [0, 0, 0], upper: [1, 1, 1]}
boundaries: periodic
initial:
  rho: 1 + 0.2*sin(2*pi*(x + y + z - 0.6*t))
  u: 0.1
  v: 0.2
  w: 0.3
  p: 1
exact: initial
time: {end: 0.25}
