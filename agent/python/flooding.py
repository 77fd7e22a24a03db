"""The flooding election in Python. It sends the same bytes at the same times as election/flooding."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from electsim_agent import Node, main

PROCESSING_DELAY = 1_000_000
FULL_FLOAT = 1  # announces the 64 bits of a value, which are padded to 10 bytes whatever it is


class Claim(NamedTuple):
    """A node's bid to lead, stamped with its clock. Claims are ranked by their first two fields."""

    value: float
    id: int
    stamp: int


def varint(number: int, size: int = 1) -> bytes:
    """Packs a number into at least size bytes."""
    data = bytearray()
    zigzag = (number << 1) ^ (number >> 63)
    while zigzag >= 0x80 or len(data) < size - 1:
        data.append(zigzag & 0x7F | 0x80)
        zigzag >>= 7
    return bytes([*data, zigzag])


def pack(claim: Claim) -> bytes:
    bits = struct.unpack("q", struct.pack("d", claim.value))[0]
    return varint(FULL_FLOAT) + varint(bits, 10) + varint(claim.id) + varint(claim.stamp)


def varints(data: bytes) -> Iterator[int]:
    zigzag = shift = 0
    for byte in data:
        zigzag |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            yield (zigzag >> 1) ^ -(zigzag & 1)
            zigzag = shift = 0


def unpack(data: bytes) -> Claim:
    _, bits, leader, stamp = varints(data)
    return Claim(struct.unpack("d", struct.pack("q", bits))[0], leader, stamp)


def first_draw(seed: int) -> float:
    """What env.Rand().Float64() first gives in Go (PCG-DXSM). Your own algorithm can use random.Random(seed)."""
    state = seed << 64 | seed ^ 0x9E3779B97F4A7C15
    state = (state * 0x2360ED051FC65DA44385DF649FCCF645 + 0x5851F42D4C957F2D14057B7EF767814F) % 2**128
    high, low = divmod(state, 2**64)
    high = (high ^ high >> 32) * 0xDA942042E4DD58B5 % 2**64
    return (high ^ high >> 48) * (low | 1) % 2**53 / 2**53


class Flooding(Node):
    """Every node keeps broadcasting the best leader that it has recent word of."""

    declaration = {
        "name": "flooding-py",
        "promise": "best",
        "criterion": "value",
        "no_hellos": True,
        "kinds": [{"name": "beacon", "upkeep": True}],
        "params": [
            {"name": "period", "type": "duration", "default": 1, "min": 0.001, "tune": [0.2, 20]},
            {"name": "max_missed", "type": "int", "default": 3, "min": 1, "max": 1000, "tune": [1, 10]},
        ],
    }

    def on_start(self) -> None:
        self.period = round(self.params["period"] * 1e9)
        self.timeout = int(self.params["max_missed"]) * self.period + self.period // 2
        self.newest: dict[int, int] = {}
        self.lead()
        self.set_timer("beacon", PROCESSING_DELAY + int(first_draw(self.boot["seed"]) * self.period))

    def on_receive(self, peer: int, kind: str, data: bytes) -> None:
        heard = unpack(data)
        if heard.id == self.id or heard.stamp <= self.newest.get(heard.id, 0):
            return
        self.newest[heard.id] = heard.stamp
        if heard.id == self.leader.id or heard[:2] > self.leader[:2]:
            self.follow(heard)

    def on_timer(self, name: str) -> None:
        if name == "expiry":
            self.lead()
            return
        if self.leader.id == self.id:
            self.leader = self.own_claim()
        self.act("broadcast", kind="beacon", data=pack(self.leader))
        self.set_timer("beacon", self.period)

    def on_value(self) -> None:
        if self.leader.id == self.id or self.own_claim()[:2] > self.leader[:2]:
            self.lead()

    def follow(self, leader: Claim) -> None:
        if self.own_claim()[:2] > leader[:2]:  # the leader's value has fallen
            self.lead()
            return
        self.leader = leader
        self.act("leader", peer=leader.id)
        self.set_timer("expiry", self.timeout)

    def lead(self) -> None:
        self.leader = self.own_claim()
        self.act("leader", peer=self.id)
        self.cancel_timer("expiry")

    def own_claim(self) -> Claim:
        return Claim(self.value, self.id, self.now)


if __name__ == "__main__":
    main(Flooding)
