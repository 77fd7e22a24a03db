# A whole evaluation chapter. Copy it to start your own.
# Each study asks one question, and has only the algorithms that claim to answer it.
name: evaluation
title: Evaluation of the election algorithms
question: A mobile ad hoc network must elect a leader, and then keep one while it splits, merges and loses nodes.
duration: 120s
# The first election is left out of the outage and the cost.
warmup: 20s
repetitions: 20
# These four keep a leader. VKT's two earlier forms and Hatzis appear in the first study.
algorithms: [vkt-opt, vkt-lean, flooding, pulse]
baseline: vkt-opt
# At this density the network splits and merges all the time.
nodes: 20
mobility: {model: random-waypoint, area: 1000, speed: 5, pause: 10s}
radio: {model: 802.11b, range: 250}
# Studies that tune in the same network share their trials.
tune: {minimize: outage, budget: {frame_rate: [0.25, 0.5, 1]}, only: 0.5, trials: 30, worlds: 6}

studies:
  - name: first
    title: A first election
    question: Does VKT or Hatzis need less to elect a first leader, in messages and in frames?
    tune: off
    duration: 150s
    warmup: 0s
    # Hatzis has no initiator: all its nodes begin at once. So all begin for VKT too.
    initiators: all
    algorithms:
      - vkt
      - vkt-broadcast
      # Announcing lets every node learn the result, so that all are measured to the same finish line.
      - {use: hatzis, params: {announce: true}}
    baseline: hatzis
    mobility: {area: 500, connected: true}
    sweep: {nodes: [5, 10, 20]}
    report: {metrics: [agreed_frames, agreed_messages, agreed_s]}
    robustness:
      - {label: slow hellos, set: {link.hello: 2.5s}}
      - {label: all in range, set: {mobility.area: 175}}
      - {label: one initiator, set: {initiators: one}}

  - name: budget
    title: Keeping a leader, by budget
    question: Which algorithm keeps a leader best for the frames that it may send?
    tune: {only: null}

  - name: size
    title: Size of the network
    question: At equal cost, which keeps a leader best as the network grows?
    sweep:
      nodes: [10, 20, 40]
      mobility.area: {with: nodes, values: [707, 1000, 1414]}  # at constant density
    tune: {at: {nodes: 20, mobility.area: 1000}}

  - name: speed
    title: Speed of the nodes
    question: At equal cost, which keeps a leader best as the nodes move faster?
    sweep: {mobility.speed: [2, 5, 15]}
    tune: {at: {mobility.speed: 5}}

  - name: loss
    title: Loss of frames
    question: At equal cost, which keeps a leader best when frames are lost?
    sweep: {radio.loss: [0, 10%, 20%]}

  - name: crash
    title: Crash of the leader
    question: Which replaces a crashed leader soonest, at equal cost?
    # A network that stays whole, so that the crash is all that happens.
    duration: 70s
    mobility: {area: 500}
    faults: [{at: [25s, 40s], crash: leader}]
    tune: {budget: {frame_rate: 0.5}}
    report: {metrics: [recovery_s, outage, frame_rate]}

  - name: lifetime
    title: Lifetime on batteries
    question: If radios sleep and leading costs energy, does passing the lead to the fullest battery delay the first flat one?
    tune: off
    duration: 160s
    mobility: {area: 500}
    # The lead passes to a node that has 0.2 J more. Ids never change, so under them it never does.
    algorithms: [{use: vkt-opt, label: vkt-handover, name: VKT-Handover, params: {handover: true, handover_margin: 0.2}}]
    # A radio that listens all the time would hide every difference, so these sleep between frames.
    energy: {drain: true, idle_w: 0.02, battery_j: [3, 4]}
    # At 0 W leading is free, which shows what the choice of leader changes by itself.
    sweep: {energy.leader_w: [0, 0.02, 0.1], values: [id, battery]}
    report: {compare: values, baseline: id, metrics: [first_death_s, frame_rate]}

  - name: town
    title: Cars in a town
    question: At equal cost, which keeps a leader best among cars that come and go, and lose their leader once?
    nodes: null
    duration: 60s
    # The trials use the trace up to 180 s, and each repetition draws a stretch of the rest.
    mobility: {trace: traces/town.fcd.xml.gz, offset: [180s, 360s]}
    # Left to itself, the leader seldom leaves within a minute, and nothing would test its replacement.
    faults: [{at: [25s, 35s], crash: leader}]
    tune: {budget: {frame_rate: 0.5}, at: {mobility.offset: [60s, 120s]}}
