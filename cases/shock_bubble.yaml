# A shock of Mach 1.22 meets a cylinder of helium 50 mm across, as in the experiment of Haas and Sturtevant (1987).
# The grid holds the upper half of their channel. Units are metres, seconds and pascals.
#   brink run cases/shock_bubble.yaml
parameters: {mach: 1.22, air_rho: 1.225, air_p: 101325}
units: si
gases: {helium: {gamma: 1.667, gas_constant: 2077}}
grid: {cells: [1200, 178], lower: [-0.075, 0], upper: [0.225, 0.0445]}
define:
  behind: x < -0.03
  squeeze: (gamma + 1)*mach^2/((gamma - 1)*mach^2 + 2)
  bubble: 0.5 - 0.5*tanh((sqrt(x^2 + y^2) - 0.025)/h)  # its share of the volume
  helium_rho: air_rho*287.05/2077
  mixed_rho: air_rho + bubble*(helium_rho - air_rho)
initial:
  rho: "behind ? squeeze*air_rho : mixed_rho"
  u: behind*mach*sqrt(gamma*air_p/air_rho)*(1 - 1/squeeze)
  p: air_p*(1 + behind*2*gamma/(gamma + 1)*(mach^2 - 1))
  helium: bubble*helium_rho/mixed_rho
boundaries: {x: outflow, y: wall}
time: {end: 6.0e-4}
output:
  fields: [rho, p, helium, schlieren]
  every_time: 1.0e-4
  integrals: {helium: rho*helium, kinetic_energy: rho*(u^2 + v^2)/2}
