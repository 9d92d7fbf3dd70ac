"""Paired SUMO runs of one road: with a lane kept for high-occupancy vehicles (HOV), and with that lane open."""

from __future__ import annotations

import os
import subprocess
import tempfile
import xml.etree.ElementTree as ElementTree
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HOV_SHARE = 0.15
ARRIVAL_SECONDS = 600
SENSOR_SECONDS = 180

NODES = '<nodes><node id="a" x="0" y="0"/><node id="b" x="500" y="0"/><node id="c" x="2500" y="0"/></nodes>'
EDGES = """<edges>
  <edge id="entry" from="a" to="b" numLanes="3" speed="27.8"/>
  <edge id="road" from="b" to="c" numLanes="3" speed="27.8">{restriction}</edge>
</edges>"""
ROUTES = """<routes>
  <vTypeDistribution id="cars">
    <vType id="solo" vClass="passenger" probability="{solo}"/>
    <vType id="shared" vClass="hov" probability="{shared}"/>
  </vTypeDistribution>
  <flow id="cars" type="cars" from="entry" to="road" end="{end}" period="exp({rate})" departLane="free"
        departSpeed="max"/>
</routes>"""
LOOP = '<inductionLoop id="{lane}" lane="entry_{lane}" pos="100" period="{period}" file="loops.xml"/>'


@dataclass(frozen=True)
class Episodes:
    demand: NDArray[np.float64]  # cars an hour
    sensors: NDArray[np.float64]  # [episodes, 6]: flow and occupancy on each lane
    trip_seconds: NDArray[np.float64]  # [episodes, 2]: the mean with the lane open, and restricted

    def __getitem__(self, part: slice) -> Episodes:
        return Episodes(self.demand[part], self.sensors[part], self.trip_seconds[part])


def simulate(demand: NDArray[np.float64], seeds: NDArray[np.int64]) -> Episodes:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        networks = [_build_network(Path(folder), restricted) for restricted in (False, True)]
        open_runs, restricted_runs = (list(pool.map(partial(_run, network), demand, seeds)) for network in networks)
    trips = [[first[0], second[0]] for first, second in zip(open_runs, restricted_runs, strict=True)]
    # Whichever policy a trial assigns, it reads the sensors of the open road, so the policy cannot leak into them.
    return Episodes(demand, np.array([sensors for _, sensors in open_runs]), np.array(trips))


def _call(folder: Path, *command: str | Path) -> None:
    done = subprocess.run([*command, "--xml-validation", "never"], cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr}")


def _build_network(folder: Path, restricted: bool) -> Path:
    (folder / "nodes.xml").write_text(NODES)
    (folder / "edges.xml").write_text(EDGES.format(restriction='<lane index="2" allow="hov"/>' if restricted else ""))
    network = folder / f"{'restricted' if restricted else 'open'}.net.xml"
    _call(folder, "netconvert", "--node-files", "nodes.xml", "--edge-files", "edges.xml", "--output-file", network)
    return network


def _run(network: Path, demand: float, seed: int) -> tuple[float, list[float]]:
    """The mean trip, with the wait to enter the road, and the first readings of the sensors."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        routes = ROUTES.format(solo=1 - HOV_SHARE, shared=HOV_SHARE, end=ARRIVAL_SECONDS, rate=demand / 3600)
        (folder / "routes.xml").write_text(routes)
        loops = "".join(LOOP.format(lane=lane, period=SENSOR_SECONDS) for lane in range(3))
        (folder / "sensors.xml").write_text(f"<additional>{loops}</additional>")
        inputs = ["--net-file", str(network), "--route-files", "routes.xml", "--additional-files", "sensors.xml"]
        _call(folder, "sumo", *inputs, "--seed", str(seed), "--tripinfo-output", "trips.xml", "--no-step-log")
        trips = ElementTree.parse(folder / "trips.xml").iter("tripinfo")
        readings = ElementTree.parse(folder / "loops.xml").findall("interval")[:3]
    seconds = np.mean([float(trip.attrib["duration"]) + float(trip.attrib["departDelay"]) for trip in trips])
    return float(seconds), [float(lane.attrib[field]) for lane in readings for field in ("flow", "occupancy")]
