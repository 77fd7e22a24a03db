# The VKT paper's study of range, shortened and without routing; see vkt-paper-aodv.
# Its third range, 200 m, is the first speed of vkt-paper.
name: vkt-paper-range
duration: 3600s
warmup: 600s
repetitions: 3
values: random
algorithms: [vkt-opt]
params: {heartbeat: 20s, max_missed: 6}
mobility: {model: random-waypoint, area: [2000, 2000], speed: [1, 3], pause: 10s}
radio: {model: 802.11b, propagation: free-space}
link: {hello: off}
sweep:
  radio.range: [250, 300]
  nodes: [20, 40, 60, 80, 100, 120]
report:
  metrics: [electing_fraction, election_rate, election_time_s, broadcasts_per_election, unicasts_per_election, instability]
