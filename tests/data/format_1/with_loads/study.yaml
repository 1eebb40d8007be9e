# The study behind members/, which hold format version 1 with checksums. Every release must open them.
parameters: {energy: 0.3}
ambient: {rho: 1.4, p: 1}
grid: {cells: [20, 16], lower: [0, 0], upper: [2, 1.6]}
boundaries: {x: open, y: wall}
solids: {shed: {box: {lower: [1.4, 0], upper: [1.6, 0.4]}}}
initial: {bursts: [{energy: energy, at: [0.8, 0.8]}]}
time: {end: 0.5}
study:
  uncertain: {energy: {uniform: {lower: 0.2, upper: 0.4}}}
  runs: 4
  validation_runs: 0
  grid_error: false
  quantity: peak_overpressure
  regions: {above: 0.2, draws: 200}
