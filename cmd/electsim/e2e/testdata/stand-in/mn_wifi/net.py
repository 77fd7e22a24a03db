"""A stand-in for the calls that the driver makes of Mininet-WiFi, in the order that the real one needs.

Each station is a network namespace. It is on the bridge "air" while it is within reach of the first.
"""

import math
import os
import subprocess

VERSION = "0.1"
REACH_METRES = 79


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


class Station:
    def __init__(self, net, name, address, position):
        self.net, self.name, self.address = net, name, address
        self.position = [float(number) for number in position.split(",")]
        self.scans_left = 2
        self.attached = False
        self.holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.holder.stdout.readline()
        self.pid = self.holder.pid

    def cmd(self, command):
        assert command == f"iw dev {self.name}-wlan0 link"
        self.scans_left -= 1
        if self.scans_left > 0:
            return "Not connected."
        script = f"ip address add {self.address} dev {self.name}-wlan0 && ip link set {self.name}-wlan0 up"
        subprocess.run(["nsenter", "--target", str(self.pid), "--net", "sh", "-c", script], check=True)
        self.attach()
        return "Joined IBSS"

    def attach(self):
        near = math.dist(self.position, self.net.stations[0].position) <= REACH_METRES
        if near != self.attached:
            ip(f"link set {self.name} " + ("master air" if near else "nomaster"))
        self.attached = near

    def setPosition(self, position):
        self.position = [float(number) for number in position.split(",")]
        self.attach()


class Mininet_wifi:
    def __init__(self, link, wmediumd_mode):
        assert (link, wmediumd_mode) == ("wmediumd", "interference")
        self.stations = []
        self.model = None
        self.configured = False

    def addStation(self, name, ip, position, txpower):
        self.stations.append(Station(self, name, ip, position))
        return self.stations[-1]

    def setPropagationModel(self, model, exp):
        self.model = model

    def configureNodes(self):
        assert self.model == "logDistance"
        print("*** Like the real one, the stand-in talks on standard output", flush=True)
        if os.environ.get("STAND_IN_FAILS"):
            raise RuntimeError("no radio could be made")
        ip("link add air up type bridge")
        self.configured = True

    def addLink(self, station, cls, intf, **settings):
        assert self.configured and cls == "adhoc"
        ip(f"link add {station.name} up type veth peer name {intf} netns {station.pid}")

    def build(self):
        open(os.environ["STAND_IN_MARKS"] + "/built", "w").close()

    def stop(self):
        for station in self.stations:
            station.holder.communicate()
        open(os.environ["STAND_IN_MARKS"] + "/stopped", "w").close()
