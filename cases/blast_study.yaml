# A blast of uncertain energy and place in a closed box: where does the peak pressure pass 2?
#   brink study cases/blast_study.yaml
parameters: {energy: 0.4, x0: 0.3, y0: 0.3, radius: 0.08}
define:
  # A Gaussian hot spot that holds `energy`.
  energy_density: energy/(pi*radius^2)*exp(-((x - x0)^2 + (y - y0)^2)/radius^2)
grid: {cells: [64, 64], lower: [0, 0], upper: [1, 1]}
boundaries: wall
initial:
  rho: 1
  p: 1 + (gamma - 1)*energy_density
time: {end: 0.3}
output:
  fields: [rho, u, v, p, peak_p]
  every_time: 0.025
study:
  uncertain:
    energy: {lognormal: {median: 0.4, log_sd: 0.15}}
    x0: {uniform: {lower: 0.25, upper: 0.35}}
    y0: {normal: {mean: 0.3, sd: 0.02}}
  runs: 128
  validation_runs: 40
  quantity: peak_p
  regions: {above: 2.0, confidence: 0.9}
