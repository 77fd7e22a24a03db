# The Python agent's algorithm beside two in Go. docs/protocol.md has the commands.
name: python
duration: 60s
repetitions: 5
nodes: 10
values: random
algorithms: [flooding-py, flooding, vkt]
baseline: flooding
mobility: {model: random-waypoint, area: [500, 500], speed: [1, 9], connected: true}
faults:
  - {at: [23s, 27s], crash: leader, restart_after: 15s}
