# Pulse against its rivals, at equal frames: about five minutes of one core.
# docs/pulse.md says how the settings were chosen, on the worlds of `seed: 1000`. These worlds were kept for the result.
name: pulse
title: Pulse against heartbeats, at equal cost
duration: 200s
warmup: 20s
repetitions: 30
seed: 23
mobility: {model: random-waypoint, area: 1000, speed: [1, 9], pause: 10s}
radio: {model: 802.11b, range: 250}
# Short waits suit both families on this radio.
params:
  {grace: 70ms, tries: 3, gap: 40ms, wait: 15ms,
   margin: 0.06, relay_delay: 40ms, child_timeout: 40ms, probe_interval: 150ms, probe_timeout: 300ms}
baseline: pulse
report: {statistic: mean, metrics: [outage, frame_rate, byte_rate, leader_changes]}

# Each period spends a budget of 0.5 frames a node and second, or 0.75 in `dense` and `fading`.
# vkt-lean enters twice, so that the better of the two counts.
studies:
  - name: loss
    title: Loss of frames
    algorithms:
      - pulse
      - {use: vkt-lean, label: lean-1, name: "VKT-Lean, 1 missed", params: {max_missed: 1}}
      - {use: vkt-lean, label: lean-2, name: "VKT-Lean, 2 missed", params: {max_missed: 2}}
      - vkt-opt
      - {use: flooding, params: {period: 2s}}
    sweep:
      radio.loss: [0, 10%, 20%]
      algorithms.pulse.period: {with: radio.loss, values: [1.42s, 1.8s, 2.15s]}
      algorithms.lean-1.heartbeat: {with: radio.loss, values: [1.57s, 2.05s, 2.9s]}
      algorithms.lean-2.heartbeat: {with: radio.loss, values: [1.52s, 1.58s, 1.75s]}
      algorithms.vkt-opt.heartbeat: {with: radio.loss, values: [2.3s, 2.35s, 3s]}
      algorithms.vkt-opt.max_missed: {with: radio.loss, values: [1, 2, 2]}
      algorithms.flooding.max_missed: {with: radio.loss, values: [1, 2, 2]}

  # The next three studies are small. Raise their repetitions for a test.
  - name: dense
    title: Sixty nodes, and two crashes of the leader
    nodes: 60
    duration: 50s
    warmup: 10s
    repetitions: 4
    faults: [{at: [12s, 20s], crash: leader}, {at: [32s, 40s], crash: leader}]
    # Floods take longer among more nodes.
    params: {grace: 100ms, gap: 50ms, wait: 20ms, margin: 0.15, relay_delay: 80ms, child_timeout: 60ms}
    algorithms:
      - pulse
      - {use: vkt-lean, label: lean-1, name: "VKT-Lean, 1 missed", params: {max_missed: 1}}
      - {use: vkt-lean, label: lean-2, name: "VKT-Lean, 2 missed", params: {max_missed: 2}}
    sweep:
      radio.loss: [0, 20%]
      algorithms.pulse.period: {with: radio.loss, values: [630ms, 970ms]}
      algorithms.lean-1.heartbeat: {with: radio.loss, values: [1.45s, 3.2s]}
      algorithms.lean-2.heartbeat: {with: radio.loss, values: [1.05s, 1.3s]}

  - name: fading
    title: Fading
    duration: 110s
    repetitions: 8
    radio: {fading: nakagami}
    algorithms:
      - {use: pulse, params: {period: 2.1s}}
      - {use: vkt-lean, label: lean-1, name: "VKT-Lean, 1 missed", params: {max_missed: 1, heartbeat: 3.9s}}
      - {use: vkt-lean, label: lean-2, name: "VKT-Lean, 2 missed", params: {max_missed: 2, heartbeat: 2.1s}}

  - name: town
    title: Cars in a town
    duration: 80s
    repetitions: 8
    # The periods were chosen on the trace's first three minutes.
    mobility: {trace: traces/town.fcd.xml.gz, offset: [180s, 340s]}
    algorithms:
      - {use: pulse, params: {period: 1.1s}}
      - {use: vkt-lean, label: lean-1, name: "VKT-Lean, 1 missed", params: {max_missed: 1, heartbeat: 1.22s}}
      - {use: vkt-lean, label: lean-2, name: "VKT-Lean, 2 missed", params: {max_missed: 2, heartbeat: 1.22s}}
