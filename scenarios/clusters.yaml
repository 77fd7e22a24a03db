# The four one-hop clustering algorithms over the radio's range: how many heads, and how long they last.
# docs/clustering.md has their rules.
name: clusters
nodes: 50
duration: 300s
warmup: 30s
repetitions: 10
algorithms: [lowest-id, highest-degree, mobic, wca]
baseline: lowest-id
# MOBIC alone waits by default before one of two heads resigns. Here all do, so that only the choice of heads differs.
params: {contention: 4s}
mobility: {model: random-waypoint, area: [670, 670], speed: [1, 20]}
sweep:
  radio.range: [100, 175, 250]
