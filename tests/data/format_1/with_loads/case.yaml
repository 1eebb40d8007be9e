# The case behind snapshot.h5, which holds format version 1 with loads and checksums. Every release must open it.
ambient: {rho: 1.4, p: 1}
grid: {cells: [20, 16], lower: [0, 0], upper: [2, 1.6]}
boundaries: {x: open, y: wall}
solids:
  fence: {box: {lower: [1.32, 0], upper: [1.32, 1.6]}}
  bank: {where: y > 1.2 + 0.4*x}
  left: {box: {lower: [0.2, 0], upper: [0.45, 0.4]}}
  right: {box: {lower: [0.55, 0], upper: [0.8, 0.4]}}
initial: {bursts: [{energy: 0.3, at: [0.8, 0.8]}]}
time: {end: 0.5}
output: {formats: [hdf5], fields: [rho, arrival]}
probes: {front: [1.3, 0.8], behind: [1.6, 0.8]}
