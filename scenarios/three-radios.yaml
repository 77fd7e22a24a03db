# Do the results hold outside one simulator? The same worlds on the ideal radio, on ns-3 and on Linux's sockets.
# Each run on udp takes its four minutes of real time, and little CPU: give --jobs 10.
name: three-radios
duration: 240s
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
faults:
  - {at: [200s, 210s], crash: leader}
sweep:
  radio.model: [ideal, 802.11b, udp]
report: {metrics: [agreed_s, agreed_messages, agreed_frames, recovery_s, messages, frames]}
