# A kilogram of TNT in free air. Units are metres, seconds and pascals.
#   brink run cases/validation/tnt.yaml
ambient: {rho: 1.225, p: 101325}
grid: {cells: [1000], lower: [0], upper: [14], geometry: spherical}
boundaries: open
initial:
  bursts: [{explosive: tnt, mass: 1}]
time: {end: 0.036}
probes: {1 m: [1], 2 m: [2], 3 m: [3], 5 m: [5], 8 m: [8], 12 m: [12]}
