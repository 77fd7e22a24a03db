# The default experiment: VKT against Hatzis on 802.11b, in networks of 5 to 20 moving nodes.
# Copy this file to start your own; docs/scenarios.md explains every key.
name: thesis
duration: 300s
repetitions: 30
initiators: one
algorithms:
  - vkt
  - vkt-broadcast
  # Announcing lets every node learn the result, so all three are measured to the same finish line.
  - {use: hatzis, params: {announce: true}}
baseline: hatzis
mobility: {model: random-waypoint, area: [500, 500], speed: [1, 9], pause: 10s, connected: true}
radio: {model: 802.11b, range: 250}
sweep:
  nodes: [5, 10, 15, 20]
