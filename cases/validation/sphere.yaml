# A sphere at Mach 2, with 20 cells in its radius. The shock stands 0.3493 radii before its nose, where the pressure is
# 5.6404 times the stream's.
#   brink run cases/validation/sphere.yaml
ambient: {rho: gamma, u: 2, p: 1}
grid: {cells: [40, 60], lower: [-2, 0], upper: [0, 3], geometry: axisymmetric}
boundaries: {x_lower: open, x_upper: outflow, y: open}
solids:
  sphere: {sphere: {centre: [0, 0], radius: 1}}
time: {end: 12}
output: {fields: [rho, u, v, p, mach]}
probes: {nose: [-1, 0]}
