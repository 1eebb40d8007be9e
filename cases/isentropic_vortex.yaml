# A vortex carried once across a periodic square (Hatayama et al. 2026, equation 6).
#   brink run cases/isentropic_vortex.yaml
parameters: {mach: 0.05, strength: 2, radius: 0.05}
define:
  # The offset from the moving centre, in core radii.
  dx: (mod(x - mach*t, 1) - 0.5)/radius
  dy: (y - 0.5)/radius
  swirl: strength*mach*exp(-(dx^2 + dy^2)/2)
  temperature: 1 - (gamma - 1)/2*swirl^2
grid: {cells: [128, 128], lower: [0, 0], upper: [1, 1]}
boundaries: periodic
initial:
  rho: temperature^(1/(gamma - 1))
  u: mach - swirl*dy
  v: swirl*dx
  p: temperature^(gamma/(gamma - 1))/gamma
exact: initial
scheme: {order: 5, precision: fp64}
time:
  end: 1/mach
  dt: 0.03*h/mach
output:
  every_time: 0.1/mach
