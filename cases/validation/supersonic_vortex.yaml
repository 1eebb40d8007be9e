# A supersonic stream turns between two arcs without a shock (Aftosmis, Gaitonde and Tavares 1995).
#   brink converge cases/validation/supersonic_vortex.yaml --cells 32,64,128,256
parameters: {mach: 2.25}
define:
  r2: x^2 + y^2
  density: (1 + (gamma - 1)/2*mach^2*(1 - 1/max(r2, 0.6)))^(1/(gamma - 1))
grid: {cells: [64, 64], lower: [0, 0], upper: [1.45, 1.45]}
initial: &vortex {rho: density, u: mach*y/r2, v: -mach*x/r2, p: density^gamma/gamma}
boundaries: {x_lower: {state: *vortex}, y_lower: outflow, x_upper: wall, y_upper: wall}
solids:
  inner: {sphere: {centre: [0, 0], radius: 1}}
  outer: {where: r2 > 1.384^2}
exact: initial
time: {end: 3}
output: {fields: [rho, u, v, p]}
