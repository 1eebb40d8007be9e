# A density wave carried once round a periodic line (Hatayama et al. 2026, equation 5).
#   brink converge cases/entropy_wave.yaml --cells 16,32,64 --orders 5,7,9
parameters: {mach: 0.05, amplitude: 0.2}
define:
  phase: 2*pi*(x - mach*t)
grid: {cells: [64], lower: [0], upper: [1]}
boundaries: periodic
initial:
  rho: 1 + amplitude*sin(phase)
  u: mach
  p: 1/gamma
exact:
  rho: 1 + amplitude*sin(phase)
scheme: {order: 5, precision: fp64}
time:
  end: 1/mach
  dt: 0.03*h/mach
