# MOBIC's head changes against Lowest-ID's over the radio's range, after Basu, Khan and Little.
# docs/validation.md has the outcome. The last two contenders swap the contention times, to tell their effect from the key's.
name: mobic-paper
nodes: 50
duration: 900s
warmup: 30s
repetitions: 10
algorithms:
  - lowest-id
  - mobic
  - {use: lowest-id, label: lowest-id-4s, name: Lowest-ID (4 s), params: {contention: 4s}}
  - {use: mobic, label: mobic-0s, name: MOBIC (0 s), params: {contention: 0s}}
baseline: lowest-id
mobility: {model: random-waypoint, area: [670, 670], speed: [1, 20]}
radio: {model: ideal}
sweep:
  radio.range: [25, 50, 100, 150, 200]
report:
  metrics: [head_change_rate, heads, instability]
