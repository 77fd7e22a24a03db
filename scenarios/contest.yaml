# The ad hoc algorithms, each tuned to the same cost, on a network that splits and merges: minutes on two cores.
# Add your own algorithm to the list. For a thesis, raise trials, worlds and duration.
name: contest
title: The ad hoc algorithms at equal cost
question: Which algorithm keeps a leader best for the frames that it may send?
duration: 65s
# The first election is left out of the outage and the cost.
warmup: 15s
repetitions: 16
nodes: 15
mobility: {model: random-waypoint, area: 900, speed: [10, 20], pause: 0s}
radio: {model: 802.11b, range: 250, loss: 10%}
tune:
  minimize: outage
  budget: {frame_rate: [0.5, 1, 2]}
  trials: 30
  worlds: 5
# Hatzis elects only once. cel and topology-aware need larger budgets than these.
algorithms:
  - pulse
  - vkt-lean
  - vkt-opt
  - flooding
  # Below 500 ms, hellos alone would spend the largest budget.
  - {use: vkt, tune: {heartbeat: [500ms, 20s], link.hello: [500ms, 20s]}}
  - {use: ingram, tune: {link.hello: [500ms, 20s]}}
baseline: vkt-opt
