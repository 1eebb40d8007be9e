# Shu and Osher's problem: a Mach 3 shock runs into a density wave and compresses it.
#   brink run cases/shu_osher.yaml --set scheme.order=9
grid: {cells: [400], lower: [-5], upper: [5]}
initial:
  riemann:
    left: &shocked {rho: 27/7, u: 4*sqrt(35)/9, p: 31/3}
    right: {rho: 1 + 0.2*sin(5*x), u: 0, p: 1}
    at: -4
boundaries:
  x_lower: {state: *shocked}
  x_upper: wall
scheme: {variables: characteristic, positivity: true}
time: {end: 1.8}
