# Double Mach reflection: a Mach 10 shock meets a 30-degree ramp, which lies along the bottom from x = 1/6.
#   brink run cases/double_mach.yaml
define:
  behind_shock: x < 1/6 + (y + 20*t)/sqrt(3)
grid: {cells: [960, 240], lower: [0, 0], upper: [4, 1]}
initial: &incident
  rho: "behind_shock ? 8 : 1.4"
  u: "behind_shock ? 8.25*cos(pi/6) : 0"
  v: "behind_shock ? -8.25*sin(pi/6) : 0"
  p: "behind_shock ? 116.5 : 1"
boundaries:
  x_lower: &shocked {state: {rho: 8, u: 8.25*cos(pi/6), v: -8.25*sin(pi/6), p: 116.5}}
  x_upper: outflow
  y_lower: {where: x < 1/6, then: *shocked, else: wall}
  y_upper: {state: *incident}
scheme: {variables: characteristic, positivity: true}
time: {end: 0.2}
output:
  fields: [rho, u, v, p, schlieren]
  every_time: 0.02
