# A point blast in a sphere, in units in which the energy, the pressure and the speed of sound are 1. The probes lie
# where the peak overpressure is 10, 1 and 0.05.
#   brink run cases/validation/point_blast.yaml
ambient: {rho: gamma, p: 1}
grid: {cells: [6000], lower: [0], upper: [5.4], geometry: spherical}
boundaries: open
initial:
  bursts: [{energy: 1, mass: 0}]
time: {end: 4.8}
probes: {strong: [0.2587652], middling: [0.6849294], weak: [4.857171]}
