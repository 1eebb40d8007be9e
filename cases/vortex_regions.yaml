# Where is the vortex's density at or below 0.998, given 400 noisy sensors around it?
# It reads the first command's results, so run both from the folder that holds cases/, or a copy of it:
#   brink run cases/isentropic_vortex.yaml
#   brink regions cases/vortex_regions.yaml
observations:
  file: ../out/isentropic_vortex/run/final.h5
  variable: rho
  window: {lower: [0.3, 0.3], upper: [0.7, 0.7]}
  sample: 400
  add_noise_sd: 2.0e-4
  seed: 1
covariance:
  model: matern
  smoothness: 2.5
  variance: 1.5e-3^2
  range: 0.04
  noise_variance: 2.0e-4^2
trend: constant
regions: {below: 0.998, confidence: 0.9}
