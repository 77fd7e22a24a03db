# The 2017 Béjaïa thesis counts 57 messages for VKT and 103 for Hatzis among 20 nodes. A line comes close.
# A line is a tree, so VKT sends its least, 3(n-1). Hatzis finishes only because the ids ascend along it
# and all delays are equal. With --set topology.order=random, or on 802.11b, it keeps several leaders.
name: line
duration: 10s
repetitions: 1 # nothing here is random
initiators: [0]
algorithms:
  - vkt
  - {use: hatzis, params: {announce: true}}
baseline: hatzis
topology: {shape: line}
radio: {model: ideal, delay: 10ms}
sweep:
  nodes: [5, 10, 15, 20]
report: {metrics: [agreed_messages, agreed_s]}
