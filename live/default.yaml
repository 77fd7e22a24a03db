# What `electsim live` opens with no scenario: a network small enough to follow by eye.
name: live
algorithms: [vkt]
duration: 1h
seed: 5377
nodes: 12
initiators: one
mobility: {model: static, area: [600, 360], connected: true}
radio: {model: 802.11b, range: 170}
