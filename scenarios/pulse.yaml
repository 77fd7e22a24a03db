# Pulse against its rivals, each tuned to the same frames. docs/pulse.md has the results.
name: pulse
title: Pulse against heartbeats, at equal cost
duration: 200s
warmup: 20s
repetitions: 30
# Pulse was designed on the worlds of `seed: 1000`. These were kept for the result.
seed: 23
mobility: {model: random-waypoint, area: 1000, speed: [1, 9], pause: 10s}
radio: {model: 802.11b, range: 250}
# A search over all of VKT's seven ranges can end far from its best. So each algorithm has three or four ranges, and
# the other waits are short, which suits both families on this radio. vkt-lean enters twice, and the better counts.
algorithms:
  - use: pulse
    params: {gap: 40ms, wait: 15ms}
    tune: {period: [500ms, 4s], grace: [40ms, 200ms], tries: [2, 5], copies: [2, 4]}
  - use: vkt-lean
    label: lean-1
    name: "VKT-Lean, 1 missed"
    params: {max_missed: 1}
    tune: &lean {heartbeat: [700ms, 6s], margin: [0.02, 0.25], relay_delay: [20ms, 150ms], child_timeout: [25ms, 100ms]}
  - {use: vkt-lean, label: lean-2, name: "VKT-Lean, 2 missed", params: {max_missed: 2}, tune: *lean}
  - use: vkt-opt
    tune: {heartbeat: [1s, 8s], max_missed: [1, 3], margin: [0.02, 0.25], child_timeout: [25ms, 100ms]}
  - {use: flooding, tune: {period: [1s, 4s], max_missed: [1, 3]}}
params: {probe_interval: 150ms, probe_timeout: 300ms}
baseline: pulse
tune: {budget: {frame_rate: 0.5}, trials: 24, worlds: 16}
report: {statistic: mean, metrics: [outage, frame_rate, byte_rate, leader_changes]}

studies:
  - name: loss
    title: Loss of frames
    sweep:
      radio.loss: [0, 10%, 20%]

  - name: dense
    title: Sixty nodes, and two crashes of the leader
    nodes: 60
    duration: 50s
    warmup: 10s
    faults: [{at: [12s, 20s], crash: leader}, {at: [32s, 40s], crash: leader}]
    tune: {budget: {frame_rate: 0.75}, trials: 16, worlds: 6}
    sweep:
      radio.loss: [0, 20%]

  - name: fading
    title: Fading
    duration: 110s
    radio: {fading: nakagami}
    tune: {budget: {frame_rate: 0.75}, trials: 16, worlds: 6}

  - name: town
    title: Cars in a town
    duration: 80s
    mobility: {trace: traces/town.fcd.xml.gz, offset: [180s, 340s]}
    tune: {trials: 16, worlds: 6, at: {mobility.offset: [20s, 100s]}}
