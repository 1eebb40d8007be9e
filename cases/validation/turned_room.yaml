# A burst in a closed room of 8 m by 6, whose loads should not depend on how the room is turned on the grid.
# Units are metres, seconds and pascals.
#   brink run cases/validation/turned_room.yaml --set parameters.degrees=30
parameters: {degrees: 0}
define:
  c: cos(degrees*pi/180)
  s: sin(degrees*pi/180)
ambient: {rho: 1.225, p: 101325}
grid: {cells: [96, 96], lower: [-6, -6], upper: [6, 6]}
boundaries: wall
solids:
  room: {where: abs(c*x + s*y) > 4 || abs(c*y - s*x) > 3}
initial:
  bursts: [{energy: 5.0e6, mass: 1, radius: 0.2, at: [c - 0.5*s, s + 0.5*c]}]
time: {end: 0.2}
probes:
  near: [4*c, 4*s]
  far: [-4*c, -4*s]
  side: [-3*s, 3*c]
