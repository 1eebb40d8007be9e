# The standard atmosphere, which should stay at rest. Units are metres, seconds and pascals.
#   brink run cases/validation/atmosphere.yaml
define: {cooling: 1 - 0.0065*y/288.15, power: 9.81*1.225*288.15/(101325*0.0065)}
ambient: {rho: 1.225*cooling^(power - 1), p: 101325*cooling^power}
grid: {cells: [16, 24], lower: [0, 0], upper: [6000, 9000]}
sources: {gravity: [0, -9.81]}
boundaries: wall
time: {end: 100}
output: {fields: [peak_mach]}
