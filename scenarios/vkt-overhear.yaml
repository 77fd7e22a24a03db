# What vkt-lean saves by overhearing its neighbours, in place of learning them from hellos.
# `overhear` was tuned with `seed: 1000`; these 20 worlds were kept for the measurement.
name: vkt-overhear
duration: 300s
repetitions: 20
seed: 2
algorithms:
  - vkt-opt
  - {use: vkt-lean, label: vkt-lean-hellos, params: {overhear: false}}
  - {use: vkt-lean, label: vkt-lean-overhear}
baseline: vkt-opt
mobility: {model: random-waypoint, area: 1000, speed: [1, 9], pause: 10s}
radio: {model: 802.11b, range: 250}
sweep:
  nodes: [20, 60]
report: {metrics: [frames, bytes, instability]}
