# Vehicles on 2 km of a two-way highway, simulated by SUMO, elect a leader and send it their readings over 802.11p.
# A good leader moves with its neighbours and has many of them. Each repetition plays another minute of the trace.
name: highway
question: Which finds a leader that moves with the traffic, and what do the packets to it gain?
duration: 65s
warmup: 10s
repetitions: 10
algorithms:
  - vkt-opt
  - {use: vkt-opt, label: vkt-handover, name: VKT-Opt with hand-over, params: {handover: true, handover_margin: 0.5}}
  - flooding
baseline: vkt-opt
mobility: {trace: traces/highway.fcd.xml.gz, offset: [100s, 1335s]}
radio: {model: 802.11p, range: 300}
link: {routing: aodv}
merit: degree / (1 + 0.05*relative_speed)
values: merit
traffic: {rate: 0.5, bytes: 200}
