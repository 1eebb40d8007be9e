# A hot spot bursts in a closed room, whose mass and energy should not change, whatever solids it is given.
#   brink run cases/validation/closed_room.yaml
ambient: {rho: 1.4, p: 1}
grid: {cells: [40, 36], lower: [0, 0], upper: [1, 0.9]}
boundaries: wall
initial: {p: 1 + 8*exp(-((x - 0.25)^2 + (y - 0.3)^2)/0.01)}
time: {end: 0.8}
