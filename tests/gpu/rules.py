"""The figures of a run, and the limits and caps that they are held to."""
import configparser
from collections.abc import Iterator
from dataclasses import dataclass

from cases import HERE, Case, read_ini
from pacing import Paced, Tick, percentile
from strokes import CHANGE, TOUCH

CAPS = HERE / "caps.ini"
CAPS_HEADING = """\
# What each case may cost on a Pi 3 at the 99th percentile: the GPU's ms, and million instructions.
# `make gpu-budget` fails over a cap, or when one is more than a quarter too high. `make gpu-caps`
# sets them all anew.

"""
LENGTHS = HERE.parents[1] / "shaders/instructions.txt"
LENGTHS_HEADING = """\
# Instructions for a pixel, a blended one, a vertex and a culled one: on vc4, then on v3d 4.2.
# `make gpu-caps CASE=every` writes this, and `make gpu-budget` holds it to within 5% of them.
"""
RECORDED = ["vc4", "v3d42"]
Lengths = dict[str, list[int]]
LOOSEST, NEW_CAP = 1.25, 1.12


@dataclass
class Figures:
    """From the first touch or key on."""
    paced: list[Paced]

    @property
    def ticks(self) -> list[Tick]:
        return [each.tick for each in self.paced]

    @property
    def frames(self) -> list[Tick]:
        return [tick for tick in self.ticks if tick.shown]

    @property
    def missed(self) -> int:
        return sum(each.missed for each in self.paced)

    @property
    def fps(self) -> float:
        return 60 * len(self.paced) / (len(self.paced) + self.missed)

    @property
    def gpu_ms(self) -> list[float]:
        return [tick.gpu * 1e3 for tick in self.ticks if tick.shown or tick.gpu]

    @property
    def millions(self) -> list[float]:
        """Of instructions for each frame. At 30 a second, each has two refreshes to answer for."""
        ticks = [Tick(0), Tick(0), *self.ticks]
        return [(tick.instructions + between.instructions * (last.shown > between.shown)) / 1e6
                for last, between, tick in zip(ticks, ticks[1:], ticks[2:]) if tick.shown]

    def capped(self) -> dict[str, float]:
        return {"gpu": percentile(self.gpu_ms), "instructions": percentile(self.millions)}

    def stalls(self, stroke: str) -> Iterator[Tick]:
        """The worst tick of each change of scene, or else of all."""
        spans: dict[float, list[Tick]] = {}
        for tick in self.ticks:
            span = (tick.second - TOUCH) // CHANGE if stroke == "next" else 0
            spans.setdefault(span, []).append(tick)
        for ticks in spans.values():
            yield max(ticks, key=lambda tick: tick.instructions)


def idle_run(figures: Figures, case: Case, stroke: str) -> Iterator[str]:
    """A case that does not do what it says would pass everything."""
    if not figures.frames and not case.keys.getboolean("still") and stroke != "10":
        yield "nothing was shown, so nothing was measured"
    scenes = {tick.counts["scene"] for tick in figures.ticks}
    if stroke == "next" and len(scenes) <= float(case.keys["seconds"]) // CHANGE:
        yield f"only {len(scenes)} scenes were reached"


def lateness(figures: Figures) -> Iterator[str]:
    if figures.missed > len(figures.frames) // 100:
        late = ", ".join([f"{each.tick.second:.2f}" for each in figures.paced if each.missed][:8])
        yield f"{figures.missed} refreshes missed in {len(figures.frames)} frames, as at {late} s"


def broken_limits(figures: Figures, case: Case, stroke: str) -> Iterator[str]:
    gpu, millions = figures.capped().values()
    if stroke in ("1", "2", "fling", "pinch") and gpu > float(case.keys["gpu"]):
        yield f"the GPU takes {gpu:.2f} ms, over {case.keys['gpu']}"
    if millions > float(case.keys["instructions"]):
        yield f"{millions:.2f} million instructions a frame, over {case.keys['instructions']}"
    for tick in figures.frames:
        if tick.counts["late_compiles"]:
            yield f"the frame at {tick.second:.2f} s waits for the shader compiler"
    for tick in figures.stalls(stroke):
        if tick.instructions / 1e6 > float(case.keys["stall"]):
            yield (f"a stall of {tick.instructions / 1e6:.1f} million instructions at"
                   f" {tick.second:.2f} s ({tick.counts['compiles']} compiles),"
                   f" over {case.keys['stall']}")


def broken_caps(figures: Figures, title: str, caps: configparser.ConfigParser) -> Iterator[str]:
    for key, figure in figures.capped().items():
        cap = caps.getfloat(title, key, fallback=None)
        if cap is None:
            yield f"{key} has no cap: make gpu-caps"
        elif figure > cap:
            yield f"{key} is {figure:.3g}, over its cap of {cap:g}"
        elif cap > LOOSEST * figure:
            yield f"{key} is {figure:.3g}, so its cap of {cap:g} is too loose: make gpu-caps"


def dearer_than(figures: Figures, like: Figures, name: str) -> Iterator[str]:
    for key, figure in figures.capped().items():
        if figure > 1.5 * like.capped()[key]:
            yield f'{key} is {figure / like.capped()[key]:.2f} times that of "{name}", over 1.5'


def new_cap(figure: float, old: float) -> str:
    """One that still holds is never raised."""
    return f"{old:g}" if figure <= old <= figure * NEW_CAP else f"{figure * NEW_CAP:.3g}"


def set_caps(measured: dict[str, Figures], afresh: bool) -> None:
    old = read_ini(CAPS)
    caps = configparser.ConfigParser() if afresh else old
    for title, figures in measured.items():
        caps[title] = {key: new_cap(figure, old.getfloat(title, key, fallback=0))
                       for key, figure in figures.capped().items()}
    CAPS.write_text(CAPS_HEADING + "\n".join(
        f"[{title}]\n" + "".join(f"{key} = {cap}\n" for key, cap in caps[title].items())
        for title in caps.sections()))


def read_lengths(text: str) -> Lengths:
    rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {shader: list(map(int, counts)) for shader, *counts in rows}


def stale_lengths(gpu: str, real: Lengths) -> Iterator[str]:
    recorded, first = read_lengths(LENGTHS.read_text()), 4 * RECORDED.index(gpu)
    for shader in sorted(real | recorded):
        said, counts = recorded.get(shader, [])[first:first + 4], real.get(shader, [])
        if len(said) != len(counts) or any(abs(a - b) > b / 20 for a, b in zip(said, counts)):
            yield f"{LENGTHS.name} gives {shader} {said}, not {counts}: make gpu-caps CASE=every"


def set_lengths(real: dict[str, Lengths]) -> None:
    LENGTHS.write_text(LENGTHS_HEADING + "".join(
        " ".join([shader, *(str(count) for gpu in RECORDED for count in real[gpu][shader])]) + "\n"
        for shader in real[RECORDED[0]]))
