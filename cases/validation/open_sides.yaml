# A quarter of a blast leaves through open sides. On the larger grid, nothing comes back to the probes in time.
#   brink run cases/validation/open_sides.yaml
#   brink run cases/validation/open_sides.yaml --set parameters.size=2.5 -o out/larger
parameters: {size: 1}
ambient: {rho: 1.4, p: 1}
grid: {cells: [24*size, 24*size], lower: [0, 0], upper: [size, size]}
boundaries: {x_lower: wall, y_lower: wall, x_upper: open, y_upper: open}
initial:
  deposit: {energy: 0.1, at: [0, 0], radius: 0.2}
scheme: {preset: shocks}
time: {end: 2.5, dt: 0.005}
probes: {a: [0.8, 0.1], b: [0.8, 0.8], c: [0.4, 0.85]}
