# A Mach 2 shock meets a slab head-on, and reflects with 15 times the pressure ahead of it.
#   brink run cases/validation/reflection.yaml
ambient: {rho: 1.4, p: 1}
grid: {cells: [100, 4], lower: [0, 0], upper: [1, 0.5]}
boundaries: {x: outflow, y: wall}
solids: {slab: {box: {lower: [0.8, 0], upper: [0.9, 0.5]}}}
initial: {riemann: {left: {rho: 1.4*8/3, u: 1.25, p: 4.5}, right: {rho: 1.4, p: 1}, at: 0.2}}
time: {end: 0.6}
probes: {face: [0.8, 0.2], behind: [0.9, 0.2]}
