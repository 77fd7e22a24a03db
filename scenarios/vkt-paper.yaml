# The study of the VKT paper, in shorter runs. docs/validation.md compares the results with the paper's.
name: vkt-paper
title: The study of Vasudevan, Kurose and Towsley
duration: 1380s
start: 30s
# Longer than the start and one time-out of the leader.
warmup: 180s
repetitions: 10
values: random
algorithms: [{use: vkt-opt, params: {child_timeout: 2.5s, merge_by: heartbeats}}]
params:
  # As in the paper.
  heartbeat: 20s
  max_missed: 6
  answer_worse: false
  count_probes: true
  # The paper gives neither these nor child_timeout. They were fitted to its T at 3 m/s and 200 m.
  probe_interval: 7.5s
  probe_timeout: 15s
mobility: {model: random-waypoint, area: 2000, speed: [1, 3], pause: 10s}
radio: {model: 802.11b, range: 200, propagation: free-space}
# The paper's broadcast variants keep no list of neighbours, so we take components to merge by heartbeats alone.
link: {hello: off, reliable: false, routing: aodv}
report:
  metrics: [election_rate, electing_fraction, instability]
studies:
  - name: speed
    title: Speed
    sweep:
      mobility.speed: [[1, 3], [1, 9], [1, 19]]
      nodes: [40, 60, 80, 100, 120]
  - name: range
    title: Range
    sweep:
      radio.range: [250, 300]
      nodes: [40, 60, 80, 100, 120]
  - name: forced
    title: Forced elections
    duration: 220s
    warmup: 55s
    faults: [{at: [60s, 80s], elect: 0}, {at: [130s, 150s], elect: 1}]
    sweep:
      mobility.speed: [[1, 3], [1, 9], [1, 19]]
      nodes: [20, 40, 60, 80, 100, 120]
    report:
      metrics: [election_time_s, broadcasts_per_election, unicasts_per_election]
  - name: variants
    title: The four variants
    nodes: 120
    duration: 780s
    repetitions: 5
    mobility: {pause: 150s}
    # The paper gives neither the period of hellos nor the number of retries.
    algorithms:
      - {use: vkt, label: tcp, params: {leader_via: broadcast}, link: {hello: 10s, reliable: true}}
      - {use: vkt, label: udp, params: {leader_via: broadcast, retries: 3}, link: {hello: 10s}}
      - {use: vkt-broadcast, label: broadcast, params: {child_timeout: 2.5s, merge_by: heartbeats}}
      - {use: vkt-opt, label: opt, params: {child_timeout: 2.5s, merge_by: heartbeats}}
    baseline: opt
