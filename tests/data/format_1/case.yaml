# The case behind snapshot.h5 and members/, which hold format version 1. Every release must open them.
parameters: {amplitude: 0.2}
grid: {cells: [12, 8], lower: [0, 0], upper: [1, 1]}
boundaries: periodic
initial: {rho: 1, u: 0.3, p: 1 + amplitude*sin(2*pi*x)*cos(2*pi*y)}
time: {end: 0.1, dt: 0.01}
output: {fields: [rho, p, peak_p]}
study:
  uncertain: {amplitude: {uniform: {lower: 0.1, upper: 0.3}}}
  runs: 10
  validation_runs: 0
  quantity: peak_p
  regions: {above: 1.1, draws: 200}
