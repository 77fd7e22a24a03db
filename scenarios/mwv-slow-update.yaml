# A failure of mwv as reconstructed here, with or without search_on_join, after a single cut of a settled network.
# Node 1 rightly elects itself. An Update that still names node 0 then reaches node 3, and the smaller id wins.
# Nodes 1 to 3 end up naming node 0, which they cannot reach. Ingram's dated leaders settle.
name: mwv-slow-update
duration: 60s
start: 1s
repetitions: 1
nodes: 4
algorithms:
  - mwv
  - {use: mwv, label: mwv-unrepaired, params: {search_on_join: false}}
  - ingram
topology: {edges: []}
radio: {model: ideal, delay: 2ms}
faults:
  - {at: 5s, join: [0, 1]}
  - {at: 10s, join: [1, 2]}
  - {at: 15s, join: [1, 3]}
  - {at: 20s, join: [2, 3]}
  - {at: 25s, cut: [0, 1]}
  - {at: 25s, delay: {node: 3, message_from: 1, takes: 8ms}}
  - {at: 25.008s, delay: {node: 2, message_from: 3, takes: 4ms}}
  - {at: 25.012s, delay: {node: 3, message_from: 2, takes: 8ms}}
  - {at: 25.02s, delay: {node: 1, message_from: 3, takes: 4ms}}
  - {at: 25.02s, delay: {node: 2, message_from: 3, takes: 29ms}}
  - {at: 25.024s, delay: {node: 2, message_from: 1, takes: 6ms}}
  - {at: 25.03s, delay: {node: 1, message_from: 2, takes: 12ms}}
  - {at: 25.038s, delay: {node: 3, message_from: 1, takes: 11ms}}
report: {metrics: [leaderless_fraction, messages]}
