# Methane burns in one end of a room of 4 by 4 by 2.5 m, whose vent gives way at 5 kPa. How high does the pressure get?
# The grid holds the half at y > 0. Units are metres, seconds and pascals.
#   brink run cases/vented_room.yaml
#   brink run cases/vented_room.yaml --set parameters.vent=1 -o out/small_vent
parameters: {vent: 1.6}  # the side of the square
units: si
ambient: {rho: 1.225, p: 101325}
grid: {spacing: 0.1, lower: [0, 0, 0], upper: [10, 4, 4.5]}
boundaries: {x_lower: wall, x_upper: open, y_lower: symmetry, y_upper: open, z_lower: wall, z_upper: open}
solids:
  roof: {box: {lower: [0, 0, 2.5], upper: [4, 2, 2.5]}}
  side: {box: {lower: [0, 2, 0], upper: [4, 2, 2.5]}}
  beside_vent: {box: {lower: [4, vent/2, 0], upper: [4, 2, 2.5]}}
  above_vent: {box: {lower: [4, 0, vent], upper: [4, vent/2, 2.5]}}
  vent: {box: {lower: [4, 0, 0], upper: [4, vent/2, vent]}, fails_at: 5000}
initial:
  clouds: [{box: {lower: [0, 0, 0], upper: [1.5, 1, 1]}, fuel: methane, ignition: [0, 0, 0], flame_speed: 30}]
output: {fields: [p, unburnt, peak_overpressure, impulse]}
probes: {room: [2, 2, 2]}
