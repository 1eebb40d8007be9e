# A shear layer between walls rolls up into two vortices.
#   brink run cases/kelvin_helmholtz.yaml
parameters: {mach: 0.3, thickness: 0.035, amplitude: 1.0e-3, k: 4*pi}
define:
  # The disturbance has no divergence, so it makes little sound.
  envelope: amplitude*exp(-(k*y)^2/2)
grid: {cells: [256, 256], lower: [0, -0.5], upper: [1, 0.5]}
boundaries: {x: periodic, y: wall}
initial:
  rho: 1
  u: mach*tanh(y/thickness) - k*y*envelope*cos(k*x)
  v: envelope*sin(k*x)
  p: 1/gamma
time: {end: 5}
output:
  fields: [rho, u, v, p, vorticity]
  every_time: 0.25
probes: {crest: [0.125, 0]}
