# The VKT paper's comparison of its variants (its figure 5) at 120 nodes, shortened and without routing; see vkt-paper-aodv.
# vkt with link.reliable true stands for the paper's TCP, and with false for its UDP.
name: vkt-paper-variants
duration: 1500s
warmup: 300s
repetitions: 3
nodes: 120
values: random
algorithms: [vkt, vkt-broadcast, vkt-opt]
baseline: vkt-opt
params: {heartbeat: 20s, max_missed: 6}
mobility: {model: random-waypoint, area: [2000, 2000], speed: [1, 3], pause: 150s}
radio: {model: 802.11b, range: 200, propagation: free-space}
# Slow hellos keep the study affordable. vkt cannot do without them.
link: {hello: 10s}
start: 30s
sweep:
  link.reliable: [true, false]
report:
  metrics: [electing_fraction, election_rate, election_time_s, messages_per_election, instability]
