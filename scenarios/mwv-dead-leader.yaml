# A failure of mwv and velayutham-chaudhuri as reconstructed here, shrunk by `electsim check mwv`.
# Nodes 1 and 2 end up naming node 0, which they cannot reach. The other three algorithms recover.
name: mwv-dead-leader
duration: 60s
start: 1s
repetitions: 1
nodes: 4
algorithms:
  - {use: mwv, params: {search_on_join: false}}
  - velayutham-chaudhuri
  - {use: mwv, label: mwv-repaired}
  - mwv-concurrent
  - ingram
topology: {edges: []}
radio: {model: ideal, delay: 5ms}
faults:
  - {at: 5s, join: [0, 3]}
  - {at: 10s, join: [0, 1]}
  - {at: 15s, join: [1, 3]}
  - {at: 20s, cut: [0, 1]}   # node 1 rises to a new reference level, and goes down through node 3
  - {at: 25s, join: [1, 2]}  # node 2 joins at level zero, below node 1: a sink that no rule notices
  - {at: 30s, cut: [1, 3]}   # node 1 takes node 2 for a way down, and does not search
report: {metrics: [leaderless_fraction, messages]}
