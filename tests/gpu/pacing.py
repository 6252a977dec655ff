"""Which frames would reach the screen late, given how long their CPU and GPU work takes."""
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

REFRESH = 1 / 60
# So many are ready in time, in a row, before frames stop overlapping; twice as many the next time.
CALM_FRAMES, MOST_CALM_FRAMES = 30, 960


@dataclass
class Tick:
    """The work of one refresh, with what the main thread did since the one before."""
    second: float
    cpu: float = 0
    gpu: float = 0
    shown: bool = False
    counts: dict[str, Any] = field(default_factory=dict)  # as play.c prints them
    instructions: int = 0
    blocks: str = ""  # as meter.c prints them


@dataclass
class Paced:
    tick: Tick
    missed: int  # refreshes
    overlapped: bool


def refreshes(seconds: float) -> int:
    return math.ceil(seconds / REFRESH - 1e-9)


def pace(in_two: Sequence[Tick], in_three: Sequence[Tick]) -> Iterator[Paced]:
    """Follows the frame loop, given each tick's work with two buffers and with three.

    A frame starts at the flip of the one before, and is due a refresh later. After a late one,
    frames start every refresh while fewer than two are in flight, have two refreshes each, and
    rotate three buffers. Times are in seconds; flips and `turn` are in refreshes."""
    turn = calm = 0
    proof = CALM_FRAMES
    flips = [0, 0]
    cpu_free = gpu_free = 0.0
    overlapped = False
    for serial, triple in zip(in_two, in_three):
        tick = triple if overlapped else serial
        turn = max(turn, flips[-2])
        start = max(turn * REFRESH, cpu_free)
        cpu_free = start + tick.cpu
        if tick.gpu:
            gpu_free = max(cpu_free, gpu_free) + tick.gpu
        if not tick.shown:
            yield Paced(tick, 0, overlapped)
            overlapped &= flips[-1] > turn
            proof = proof if overlapped else CALM_FRAMES
            turn += 1
            continue
        ready = max(cpu_free, gpu_free)
        due = max(turn + 1 + overlapped, flips[-1] + 1)
        flips.append(max(due, refreshes(ready)))
        missed = flips[-1] - due
        yield Paced(tick, missed, overlapped)
        calm = calm + 1 if ready - turn * REFRESH <= REFRESH else 0
        if missed:
            overlapped = True
        elif overlapped and calm >= proof:
            overlapped, proof = False, min(2 * proof, MOST_CALM_FRAMES)
        turn = turn + 1 if overlapped else flips[-1]


def percentile(values: Sequence[float], share: float = 0.99) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else 0
