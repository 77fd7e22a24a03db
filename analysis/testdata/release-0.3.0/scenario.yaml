name: tuned
question: Which keeps a leader best?
algorithms: [pulse, {use: hatzis, name: Duel, params: {announce: true}}]
nodes: 3
duration: 12s
warmup: 6s
repetitions: 2
topology: {shape: complete}
radio: {model: ideal}
tune: {budget: {frame_rate: 2}, trials: 2, worlds: 1}
claims: [{metric: frame_rate, lower: hatzis, than: pulse}]
