# A wedge of half-angle 15° at Mach 2. The shock stands at 45.344°, with 2.1947 times the stream's pressure behind it.
#   brink run cases/validation/wedge.yaml
parameters: {mach: 2, degrees: 15}
ambient: {rho: gamma, u: mach, p: 1}
grid: {cells: [240, 240], lower: [-0.2, 0], upper: [1, 1.2]}
boundaries: {x: open, y_lower: wall, y_upper: open}
solids:
  wedge: {where: y < x*tan(degrees*pi/180)}
time: {end: 2}
output: {fields: [rho, u, v, p, mach]}
probes:
  surface: [0.8, 0.8*tan(degrees*pi/180)]
