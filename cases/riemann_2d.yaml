# Configuration 3 of the 2D Riemann problems: four shocks meet at a point.
#   brink run cases/riemann_2d.yaml
define:
  east: x > 0.8
  north: y > 0.8
grid: {cells: [400, 400], lower: [0, 0], upper: [1, 1]}
boundaries: outflow
initial:
  rho: "east && north ? 1.5 : (east || north ? 0.5323 : 0.138)"
  u: "east ? 0 : 1.206"
  v: "north ? 0 : 1.206"
  p: "east && north ? 1.5 : (east || north ? 0.3 : 0.029)"
scheme: {variables: characteristic, positivity: true}
time: {end: 0.8}
output:
  fields: [rho, u, v, p, schlieren]
  every_time: 0.08
