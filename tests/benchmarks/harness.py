"""What a benchmark is made of.

A file bench_NAME.py defines `compare(work, options)`, which yields a `Comparison` for each tuned
path. `work` is 1 for the usual size or 10 for ten times the work. Each call has its own process.
This file needs only psutil, so that a peer in another environment can be measured with it too.
"""

import threading
import time
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass
class Options:
    neural_tangents: str | None = None  # a Python interpreter that can import it
    device: str = "cpu"


@dataclass
class Measurement:
    seconds: float
    peak_bytes: int  # the rise of resident memory during the first call
    result: Any = None


@dataclass
class Comparison:
    case: str
    ours: Measurement
    peer_name: str
    peer: Measurement | None  # None where the peer cannot run: say why in its name
    accuracy: str


def measure(function, repeats=5, patience=15.0):
    """The best wall time of `repeats` calls, or fewer once they have taken `patience` seconds.

    A first call can spend seconds waiting for a virtual machine to map fresh memory.
    """
    process, finished = psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch():
        while not finished.wait(0.002):
            readings.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        seconds, result = _timed(function)
        readings.append(process.memory_info().rss)
    finally:
        finished.set()
    times = [seconds]
    while len(times) < repeats and sum(times) < patience:
        del result
        seconds, result = _timed(function)
        times.append(seconds)
    return Measurement(min(times), max(readings) - readings[0], result)


def _timed(function):
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result
