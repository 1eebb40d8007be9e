# A cone of half-angle 20° at Mach 2. Taylor and Maccoll's solution has a shock at 37.796°, and 1.9115 times the
# stream's pressure on the surface.
#   brink run cases/cone.yaml
parameters: {mach: 2, degrees: 20}
ambient: {rho: gamma, u: mach, p: 1}
grid: {cells: [240, 200], lower: [-0.2, 0], upper: [1, 1], geometry: axisymmetric}
boundaries: open
solids:
  cone: {where: y < x*tan(degrees*pi/180)}
time: {end: 2}
output: {fields: [rho, u, v, p, mach]}
probes:
  surface: [0.8, 0.8*tan(degrees*pi/180)]
