# The VKT paper's study of speed (its figures 8 to 10), shortened and without routing; see vkt-paper-aodv.
# Its best variant needs no neighbour table, so hellos are off and unicasts have only 802.11's retries.
name: vkt-paper
duration: 3600s
warmup: 600s
repetitions: 3
values: random
algorithms: [vkt-opt]
params: {heartbeat: 20s, max_missed: 6}
mobility: {model: random-waypoint, area: [2000, 2000], pause: 10s}
radio: {model: 802.11b, range: 200, propagation: free-space}
link: {hello: off}
sweep:
  mobility.speed: [[1, 3], [1, 9], [1, 19]]
  nodes: [20, 40, 60, 80, 100, 120]
report:
  metrics: [electing_fraction, election_rate, election_time_s, broadcasts_per_election, unicasts_per_election, instability]
