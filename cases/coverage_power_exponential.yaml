# The coverage experiment of Zhang and others (2026), with the power-exponential covariance. It wants a GPU:
#   brink coverage cases/coverage_power_exponential.yaml --tolerances 1e-4,1e-8
# The paper's weak, medium and strong correlations have beta = 0.033, 0.1 and 0.234, but it gives no formula.
# This file follows ExaGeoStat's exp(-distance^0.5/beta), so the range is beta squared. For weak correlation, add
#   --set covariance.range=0.033^2
# docs/validation.md has a smaller experiment that suits a CPU, and results with beta itself as the range.
synthetic: {observations: 3200, trend: [0, 15, 10], replicates: 1000}
sites: {cells: [120, 120], lower: [0, 0], upper: [1, 1]}
covariance: {model: power_exponential, smoothness: 0.5, variance: 1, range: 0.1^2, noise_variance: 0.1}
regions: {above: 10, confidence: 0.9, draws: 80000}
simulation: {method: full}
