# A supersonic stream of uncertain speed and angle meets a wall: where does the shock raise the pressure by half?
#   brink study cases/oblique_study.yaml
parameters: {mach: 2.5, degrees: 15}
define:
  turn: degrees*pi/180
grid: {cells: [48, 32], lower: [0, 0], upper: [1.5, 1]}
initial: &stream {rho: gamma, u: mach*cos(turn), v: -mach*sin(turn), p: 1}
boundaries:
  x_lower: {state: *stream}
  x_upper: outflow
  y_lower: wall
  y_upper: {state: *stream}
scheme: {variables: characteristic}
time: {end: 4.5/mach, cfl: 0.8}
study:
  uncertain:
    mach: {normal: {mean: 2.5, sd: 0.2, lower: 1.9}}
    degrees: {uniform: {lower: 12, upper: 18}}
  runs: 128
  validation_runs: 40
  quantity: p
  regions: {above: 1.5, confidence: 0.9}
  predict: [{mach: 2.7, degrees: 14}]
