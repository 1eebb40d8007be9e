# The coverage experiment of Zhang and others (2026), with strong correlation. It wants a GPU:
#   brink coverage cases/coverage_strong.yaml --tolerances 1e-4,1e-8
# On a CPU, add --set simulation.method=screened --set regions.draws=4000.
synthetic: {observations: 3200, trend: [0, 15, 10], replicates: 1000}
sites: {cells: [120, 120], lower: [0, 0], upper: [1, 1]}
covariance: {model: exponential, variance: 1, range: 0.234, noise_variance: 0.1}
regions: {above: 10, confidence: 0.9, draws: 80000}
simulation: {method: full}
