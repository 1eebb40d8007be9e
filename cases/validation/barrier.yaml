# TNT on the ground before a wall, as in the tests of Nian et al., Defence Technology 31 (2024) 567. The grid holds half
# of the site, and so half of the charge. Units are metres, seconds and pascals.
#   brink run cases/validation/barrier.yaml
#   brink run cases/validation/barrier.yaml --set parameters.tnt=20
parameters: {tnt: 5}
ambient: {rho: 1.225, p: 101325}
grid: {cells: [320, 220, 140], lower: [-4.5, 0, 0], upper: [11.5, 11, 7]}
boundaries: {x: open, y_lower: symmetry, y_upper: open, z_lower: wall, z_upper: open}
solids:
  wall: {box: {lower: [3, -3, 0], upper: [3.4, 3, 2.5]}}
initial:
  bursts: [{explosive: tnt, mass: tnt/2, at: [0, 0, 0]}]
time: {end: 0.036}
probes:
  p-1: [0, 3, 0]
  p-2: [0, 5, 0]
  p-3: [0, 7, 0]
  p-4: [0, 9, 0]
  pg-1: [3, 0, 0.22]
  ph-1: [5.4, 0, 0]
  ph-2: [7.4, 0, 0]
  ph-3: [9.4, 0, 0]
