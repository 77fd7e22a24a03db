# The VKT paper's study with its routing, in short runs. docs/validation.md compares the results.
name: vkt-paper-aodv
title: The study of Vasudevan, Kurose and Towsley
duration: 600s
start: 30s
# Longer than the start and one time-out of the leader.
warmup: 180s
repetitions: 10
values: random
algorithms: [vkt-opt]
# The paper gives the first two. The others are fitted to its election times at 3 m/s and 200 m.
params: {heartbeat: 20s, max_missed: 6, child_timeout: 2.5s, probe_interval: 15s, probe_timeout: 30s}
mobility: {model: random-waypoint, area: 2000, speed: [1, 3], pause: 10s}
radio: {model: 802.11b, range: 200, propagation: free-space}
# Hellos let two nodes exchange leaders over a new link.
link: {hello: 10s, reliable: false, routing: aodv}
report:
  metrics: [election_rate, electing_fraction, instability]
studies:
  - name: speed
    title: Speed
    sweep:
      mobility.speed: [[1, 3], [1, 9], [1, 19]]
      nodes: [20, 40, 60, 80, 100, 120]
  - name: range
    title: Range
    sweep:
      radio.range: [250, 300]
      nodes: [20, 40, 60, 80, 100, 120]
  - name: forced
    title: Forced elections
    duration: 200s
    warmup: 55s
    faults: [{at: 60s, elect: 0}, {at: 120s, elect: 1}]
    sweep:
      mobility.speed: [[1, 3], [1, 9], [1, 19]]
      nodes: [20, 40, 60, 80, 100, 120]
    report:
      metrics: [election_time_s, broadcasts_per_election, unicasts_per_election]
  - name: variants
    title: The four variants
    nodes: 120
    mobility: {pause: 150s}
    params: {heartbeat: 20s, max_missed: 6, probe_interval: 15s, probe_timeout: 30s}
    algorithms:
      - {use: vkt, label: tcp, link: {reliable: true}}
      - {use: vkt, label: udp}
      - {use: vkt-broadcast, label: broadcast, params: {child_timeout: 2.5s}}
      - {use: vkt-opt, label: opt, params: {child_timeout: 2.5s}}
    baseline: opt
