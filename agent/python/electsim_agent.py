"""Hosts an election algorithm for electsim, over version 1 of its MQTT protocol (docs/protocol.md).

Subclass Node and pass the class to main. Times are whole nanoseconds.
"""

import argparse
import base64
import hashlib
import json
import os
import signal
import socket
import sys
import traceback
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

import paho.mqtt.client as mqtt

Json = dict[str, Any]

PROTOCOL = 1
PART_BYTES = 90_000
GONE = b'{"type":"gone"}'


class Node:
    """One life of one node. Override the on_ methods, and act through the others."""

    declaration: ClassVar[Json]

    def __init__(self, start: Json, params: Json) -> None:
        self.id: int = start["node"]
        self.value: float = start["value"]
        self.now: int = start["t"]
        self.boot: Json = start["boot"]
        self.neighbours: list[int] = sorted(self.boot["neighbours"])
        self.params = params
        # These three are for an algorithm that declares the needs "position", "signal" and "storage".
        self.motion: Json | None = start.get("motion")
        self.signal: float | None = None
        self.saved: bytes = base64.b64decode(self.boot.get("saved", ""))
        self._timers: dict[str, int] = {}
        self._generation = 0
        self._actions: list[Json] = []

    def on_start(self) -> None: ...
    def on_link(self, peer: int, up: bool) -> None: ...
    def on_receive(self, peer: int, kind: str, data: bytes) -> None: ...
    def on_timer(self, name: str) -> None: ...
    def on_value(self) -> None: ...
    def on_elect(self) -> None: ...

    def act(self, action: str, **fields: Any) -> None:
        """Takes any action of the protocol, such as act("leader", peer=3)."""
        if "data" in fields:
            fields["data"] = base64.b64encode(fields["data"]).decode()
        self._actions.append({"type": action, **fields})

    def save(self, data: bytes) -> None:
        """Replaces the bytes that outlive a crash."""
        self.saved = data
        self.act("save", data=data)

    def set_timer(self, name: str, after: int) -> None:
        self._generation += 1
        self._timers[name] = self._generation
        self.act("set_timer", name=name, after=after, generation=self._generation)

    def cancel_timer(self, name: str) -> None:
        if self._timers.pop(name, None):
            self.act("cancel_timer", name=name)

    def handle(self, event: Json) -> list[Json]:
        self.now, self._actions = event["t"], []
        self.motion, self.signal = event.get("motion"), event.get("signal")
        match event["type"]:
            case "start":
                self.on_start()
            case "receive":
                self.on_receive(event["peer"], event["kind"], base64.b64decode(event.get("data", "")))
            case "timer" if self._timers.get(event["name"]) == event["generation"]:
                del self._timers[event["name"]]
                self.on_timer(event["name"])
            case "link_up":
                self.neighbours = sorted({*self.neighbours, event["peer"]})
                self.on_link(event["peer"], True)
            case "link_down":
                self.neighbours = [peer for peer in self.neighbours if peer != event["peer"]]
                self.on_link(event["peer"], False)
            case "value":
                self.value = event["value"]
                self.on_value()
            case "elect":
                self.on_elect()
        return self._actions


@dataclass
class Session:
    """This host's share of one run."""

    algorithm: type[Node]
    params: Json
    nodes: dict[int, Node] = field(default_factory=dict)
    seq: int = 0
    answer: Json = field(default_factory=dict)

    def step(self, inputs: list[Json]) -> Json:
        actions: list[Json] = []
        for cause, event in enumerate(inputs):
            try:
                if event["type"] == "start":
                    self.nodes[event["node"]] = self.algorithm(event, dict(self.params))
                actions += [{"cause": cause, **action} for action in self.nodes[event["node"]].handle(event)]
            except Exception as error:
                return {"fault": {"cause": cause, "message": repr(error), "stack": traceback.format_exc()}}
        return {"actions": actions}


class Host:
    """The protocol, apart from MQTT: publish takes a recipient and a payload."""

    def __init__(self, algorithm: type[Node], name: str, publish: Callable[[str, bytes], object]) -> None:
        self.algorithm, self.publish = algorithm, publish
        sources = sorted({__file__, str(sys.modules[algorithm.__module__].__file__)}, key=os.path.basename)
        digest = hashlib.sha256(b"".join(Path(source).read_bytes() for source in sources)).hexdigest()
        declared = {**algorithm.declaration, "name": name}
        self.hello = {"type": "hello", "protocol": PROTOCOL, "digest": digest, "algorithms": [declared]}
        self.sessions: dict[tuple[str, str], Session] = {}
        self.parts: dict[str, tuple[str, bytes]] = {}

    def receive(self, campaign: str, payload: bytes) -> None:
        match message := json.loads(payload):
            case {"type": "call"}:
                self.send(campaign, self.hello)
            case {"type": "step", "session": str(), "seq": int()}:
                self.step(campaign, message)
            case {"type": "close", "session": session}:
                self.sessions.pop((campaign, session), None)
            case {"type": "gone"}:
                self.sessions = {key: session for key, session in self.sessions.items() if key[0] != campaign}
                self.parts.pop(campaign, None)
            case {"type": "part"}:
                self.add_part(campaign, message)

    def step(self, campaign: str, step: Json) -> None:
        key, heading = (campaign, step["session"]), {"type": "answer", "session": step["session"], "seq": step["seq"]}
        if "setup" in step:
            self.sessions.setdefault(key, Session(self.algorithm, step["setup"]["params"]))
        if (session := self.sessions.get(key)) is None:
            self.send(campaign, {**heading, "refusal": "it does not know the run"})
            return
        if step["seq"] == session.seq + 1:
            session.seq, session.answer = step["seq"], session.step(step.get("inputs", []))
        if step["seq"] == session.seq:  # a repeated step gets the same answer, and is not done again
            self.send(campaign, {**heading, **session.answer})

    def add_part(self, campaign: str, part: Json) -> None:
        whole, data = self.parts.get(campaign, ("", b""))
        if whole != part["whole"]:
            data = b""
        if part.get("offset", 0) == len(data):
            data += base64.b64decode(part["data"])
            self.parts[campaign] = part["whole"], data
            if len(data) >= part["size"] and self.parts.pop(campaign)[0] == hashlib.sha256(data).hexdigest():
                self.receive(campaign, data)

    def send(self, campaign: str, message: Json) -> None:
        payload = json.dumps(message, separators=(",", ":"), default=repr).encode()
        if len(payload) <= PART_BYTES:
            self.publish(campaign, payload)
            return
        part = {"type": "part", "whole": hashlib.sha256(payload).hexdigest(), "size": len(payload)}
        for offset in range(0, len(payload), PART_BYTES):
            data = base64.b64encode(payload[offset : offset + PART_BYTES]).decode()
            self.publish(campaign, json.dumps({**part, "offset": offset, "data": data}).encode())


def main(algorithm: type[Node]) -> None:
    """Serves the algorithm until the process is interrupted or terminated."""
    parser = argparse.ArgumentParser(description=algorithm.__doc__)
    parser.add_argument("--broker", required=True, metavar="URL", help="mqtt[s]://[USER:PASSWORD@]HOST[:PORT]")
    parser.add_argument("--group", default="default", help="serve only the campaigns of this group")
    parser.add_argument("--name", default=algorithm.declaration["name"], help="the algorithm's name in scenarios")
    args = parser.parse_args()
    url, root, me = urlsplit(args.broker), f"electsim/{args.group}", f"python-{os.getpid()}-{uuid.uuid4().hex[:4]}"
    if url.scheme not in ("mqtt", "tcp", "mqtts") or not url.hostname or url.path.strip("/") or url.query or url.fragment:
        parser.error("--broker: give a URL such as mqtt://localhost:1883")

    # paho-mqtt 2.0 has to be told the form of the callbacks, which 1.x does not know.
    callback_form = [mqtt.CallbackAPIVersion.VERSION1] if hasattr(mqtt, "CallbackAPIVersion") else []
    client = mqtt.Client(*callback_form, client_id=me)
    host = Host(algorithm, args.name, lambda to, payload: client.publish(f"{root}/{to}/{me}", payload))

    def on_connect(_client: mqtt.Client, _userdata: None, _flags: Json, code: int) -> None:
        if code != 0:
            parser.exit(2, f"the broker refused this agent: {mqtt.connack_string(code)}\n")
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host.sessions.clear()
        client.subscribe([(f"{root}/all/+", 0), (f"{root}/{me}/+", 0)])
        print(f"agent {me} serves {args.name} to the group {args.group}", file=sys.stderr)

    def on_message(_client: mqtt.Client, _userdata: None, message: mqtt.MQTTMessage) -> None:
        try:
            host.receive(message.topic.rpartition("/")[2], message.payload)
        except (ValueError, LookupError, TypeError) as error:
            print(f"ignored a malformed message on {message.topic}: {error!r}", file=sys.stderr)

    client.on_connect, client.on_message = on_connect, on_message
    client.will_set(f"{root}/all/{me}", GONE)
    client.reconnect_delay_set(1, 1)
    if user := unquote(url.username or "") or os.environ.get("ELECTSIM_BROKER_USER"):
        client.username_pw_set(user, unquote(url.password or "") or os.environ.get("ELECTSIM_BROKER_PASSWORD"))
    if url.scheme == "mqtts":
        client.tls_set(os.environ.get("ELECTSIM_BROKER_CA") or None)
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, lambda *_: sys.exit(0))  # the broker then publishes the will
    try:
        client.connect(url.hostname, url.port or (8883 if url.scheme == "mqtts" else 1883))
    except (OSError, ValueError) as error:
        parser.exit(2, f"cannot reach the broker: {error}\n")
    client.loop_forever()
