# A ground burst among buildings. Does the barrier protect the offices? Units are metres, seconds and pascals.
#   brink check cases/site.yaml
#   brink run cases/site.yaml
#   brink run cases/site.yaml --set parameters.barrier_height=0.5 -o out/low_barrier
parameters: {energy: 4.5e6, barrier_height: 3}
units: si
ambient: {rho: 1.225, p: 101325}
grid: {cells: [256, 256, 64], lower: [0, 0, 0], upper: [24, 24, 6]}
boundaries: {x: open, y: open, z_lower: wall, z_upper: open}
solids:
  barrier: {box: {lower: [13.5, 7.5, 0], upper: [13.875, 16.5, barrier_height]}}
  offices: {box: {lower: [17.25, 8.25, 0], upper: [21, 15.75, 3.75]}}
  workshop: {box: {lower: [4.5, 18, 0], upper: [12, 21.75, 3]}}
  tank: {sphere: {centre: [6, 5, 1.5], radius: 1.5}}
initial:
  bursts: [{energy: energy, mass: 1, radius: 0.053, at: [10, 12, 0]}]
probes:
  office_window: [17.25, 12, 1.5]
  workshop_door: [9, 18, 1.5]
  gate: [2.75, 12, 1.5]
