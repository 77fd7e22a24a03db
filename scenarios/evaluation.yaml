# A whole evaluation chapter: VKT and its variants against Hatzis and flooding. Copy it to start your own.
# Each study changes one thing about the network below, and the runs that studies share are done once.
name: evaluation
title: Evaluation of the election algorithms
duration: 120s
repetitions: 20
# Hatzis and flooding have no initiator: all their nodes begin at once. So all begin for VKT too.
initiators: all
algorithms:
  - vkt
  # These need no hellos, and get none even where a variation below sets their period.
  - &broadcast {use: vkt-broadcast, link: {hello: off}}
  - &opt {use: vkt-opt, link: {hello: off}}
  - {use: vkt-lean, link: {hello: off}}
  # Announcing lets every node learn the result, so that all are measured to the same finish line.
  - {use: hatzis, params: {announce: true}}
  - {use: flooding, link: {hello: off}}
baseline: hatzis
mobility: {model: random-waypoint, area: 500, speed: 5, pause: 10s, connected: true}
radio: {model: 802.11b, range: 250}

studies:
  - name: size
    title: Size of the network
    sweep:
      nodes: [5, 10, 20, 40]
      mobility.area: {with: nodes, values: [250, 354, 500, 707]}  # at constant density

  - name: speed
    title: Speed of the nodes
    sweep: {mobility.speed: [1, 5, 10, 20]}

  - name: density
    title: Density of the network
    sweep: {mobility.area: [350, 500, 700, 1000]}
    report: {against: degree}

  - name: loss
    title: Loss of frames
    sweep: {radio.loss: [0, 10%, 20%, 40%]}

  - name: crash
    title: Crash of the leader
    faults: &crash [{at: [50s, 60s], crash: leader}]

  - name: heartbeat
    title: Choice of the heartbeat
    algorithms: [vkt, *opt]
    faults: *crash
    sweep: {params.heartbeat: [500ms, 1s, 2s, 5s]}
    report: {compare: params.heartbeat, baseline: 2s, tradeoff: [message_rate, recovery_s]}

  - name: lifetime
    title: Lifetime on batteries
    # A radio that listens all the time would hide every difference, so these sleep between frames.
    energy: &batteries {drain: true, idle_w: 0.02, battery_j: [2, 4]}
    # Hellos are most of what Hatzis spends, so their period can decide the order.
    robustness: [&slow-hellos {label: slow-hellos, set: {link.hello: 2.5s}}]

  - name: battery
    title: Election by battery
    algorithms: [*broadcast, *opt]
    energy: *batteries
    sweep: {values: [id, battery]}
    report: {compare: values, baseline: id, metrics: [first_death_s, energy_j]}

  - name: town
    title: Cars in a town
    # The town starts empty, so its first two minutes are skipped.
    mobility: {trace: traces/town.fcd.xml.gz, offset: 120s}

  - name: assumptions
    title: The base case, and other assumptions
    robustness:
      - default
      - *slow-hellos
      # Heartbeats and beacons are most of the others' messages. 20 s is the heartbeat of VKT's paper.
      - {label: slow-upkeep, set: {params.heartbeat: 20s, params.period: 20s}}
    # Messages leave out the hellos that only some algorithms need; frames count them.
    report: {metrics: [agreed_s, agreed_messages, messages, frames]}
