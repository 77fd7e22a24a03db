# What does the radio cost? The same algorithms, in the same worlds, on the ideal radio and on 802.11b.
name: ideal-against-wifi
duration: 300s
repetitions: 10
nodes: 20
initiators: one
algorithms:
  - vkt
  - vkt-broadcast
  - {use: vkt-lean, params: {overhear: false}}
  - {use: hatzis, params: {announce: true}}
mobility: {model: random-waypoint, area: [600, 600], speed: [1, 9], pause: 10s, connected: true}
radio: {range: 250}
# The ideal radio tells every algorithm its neighbours, so here the other radios do too.
link: {hello: 1s}
sweep:
  radio.model: [ideal, 802.11b]
report: {metrics: [agreed_s, agreed_messages, agreed_frames, frames, instability]}
