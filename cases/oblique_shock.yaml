# A supersonic stream meets a wall at an angle, and an oblique shock turns it.
#   brink run cases/oblique_shock.yaml
parameters: {mach: 2.5, degrees: 15}
define:
  turn: degrees*pi/180
  # The weak root of the relation between the turn and the shock's angle to the stream, a cubic in its tangent.
  a: mach^2 - 1
  b: 1 + (gamma - 1)/2*mach^2
  lambda: sqrt(a^2 - 3*b*(b + mach^2)*tan(turn)^2)
  chi: (a^3 - 9*b*(b + (gamma + 1)/4*mach^4)*tan(turn)^2)/lambda^3
  angle: atan((a + 2*lambda*cos((4*pi + acos(chi))/3))/(3*b*tan(turn)))
  normal_mach: "y < x*tan(angle - turn) ? mach*sin(angle) : 1"
grid: {cells: [240, 160], lower: [0, 0], upper: [1.5, 1]}
initial: &stream {rho: 1, u: mach*cos(turn), v: -mach*sin(turn), p: 1/gamma}
boundaries:
  x_lower: {state: *stream}
  x_upper: outflow
  y_lower: wall
  y_upper: {state: *stream}
exact:
  rho: (gamma + 1)*normal_mach^2/((gamma - 1)*normal_mach^2 + 2)
  p: (1 + 2*gamma/(gamma + 1)*(normal_mach^2 - 1))/gamma
scheme: {variables: characteristic, positivity: true}
time: {end: 2}
output:
  fields: [rho, u, v, p, mach]
