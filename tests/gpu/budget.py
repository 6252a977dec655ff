"""Plays each case on the boards' real GPU drivers, and holds its frames to their budget."""
import argparse
import json
import os
import re
import shutil
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

import rules
from cases import HERE, Case, bake, make_cases, read_ini
from drivers import GPUS, Driver, Run
from hotspots import Symbols
from pacing import Tick, pace, percentile
from strokes import TOUCH, gestures

FULL_HD = "1920x1080"
# A Mali-400 has no budget to keep: it is given the largest of these that it can draw smoothly.
MALI_SIZES, MALI_MS = (FULL_HD, "1280x720", "800x480"), 1000 / 30
COLUMNS = "{:<23} {:>7} {:<5} {:>9} {:>11} {:>18} {:>5} {:>8} {:>7} {:>7} {:>4} {}"
HEADING = """\
Instructions are counted, the CPU's on vc4 only. Traffic is estimated; times and fps are modelled.
GPU ms: mean, 99th percentile. CPU: million instructions; mean, 99th percentile, worst.
Jobs, vertices and uploads are those of the mean frame.

""" + COLUMNS.format("case", "strokes", "GPU", "size", "GPU ms", "CPU", "jobs", "vertices",
                     "KB up", "missed", "fps", "")


@dataclass
class Result:
    lines: list[str]
    problems: list[str]
    measured: tuple[Case, str] | None = None


def mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0


def row(figures: rules.Figures, labels: Sequence[str], failed: bool) -> str:
    gpu, millions, frames = figures.gpu_ms, figures.millions, figures.frames
    worst = max(tick.instructions for tick in figures.ticks) / 1e6
    jobs, vertices, uploads = (sum(tick.counts[key] for tick in figures.ticks) / (len(frames) or 1)
                               for key in ("jobs", "vertices", "upload_bytes"))
    return COLUMNS.format(
        *labels, f"{mean(gpu):5.1f} {percentile(gpu):5.1f}",
        f"{mean(millions):5.2f} {percentile(millions):5.2f} {worst:6.2f}" if worst else "-",
        f"{jobs:.1f}", f"{vertices:.0f}", f"{uploads / 1e3:.0f}", f"{figures.missed}/{len(frames)}",
        f"{figures.fps:.0f}", "FAILS" * failed)


def shares(ticks: Sequence[Tick]) -> Iterator[str]:
    """Where the GPU's time goes, in the mean of those frames."""
    def each(key: str) -> float:
        return fmean(tick.counts[key] for tick in ticks)

    yield (f"shading {each('shading') * 1e3:.1f} ms beside memory {each('memory') * 1e3:.1f} ms;"
           f" {each('jobs'):.1f} jobs; tiles {each('target_bytes') / 1e6:.1f} MB;"
           f" uploads 2 x {each('upload_bytes') / 1e6:.2f} MB")
    passes: dict[str, Counter[str]] = defaultdict(Counter)
    for drawn in (drawn for tick in ticks for drawn in tick.counts["passes"]):
        passes[drawn["shader"] + ", blended" * drawn["blend"]].update(
            pixels=drawn["pixels"], texels=drawn["texel_bytes"],
            work=drawn["pixels"] * drawn["instructions"], vertices=drawn["vertices"],
            vertex_work=drawn["vertex_work"])
    for name, sums in passes.items():
        yield (f"  {name}: {sums['work'] / (sums['pixels'] or 1):.0f} instructions"
               f" x {sums['pixels'] / len(ticks) / (1920 * 1080):.3f} screens,"
               f" {sums['vertex_work'] / (sums['vertices'] or 1):.0f}"
               f" x {sums['vertices'] / len(ticks):.0f} vertices;"
               f" {sums['texels'] / len(ticks) / 1e6:.1f} MB")


class Rig:
    def __init__(self, options: argparse.Namespace, scratch: Path):
        self.options, self.scratch = options, scratch
        # The player finds its helpers beside itself. They only decode, so the host's serve.
        self.player = Path(shutil.copy(options.arm64 / "gpu/jobs", scratch / "vitrine"))
        for helper in [*options.host.glob("vitrine-*"), options.host / "assets"]:
            (scratch / helper.name).symlink_to(helper)
        os.environ.update(XDG_CACHE_HOME=str(options.arm64 / "gpu/cache"),
                          XDG_STATE_HOME=str(scratch), FONTCONFIG_FILE=str(HERE / "fonts.conf"))
        self.symbols = Symbols(self.player) if options.profile else None
        self.caps = read_ini(rules.CAPS)
        self.measured: dict[str, rules.Figures] = {}
        self.lengths: dict[str, rules.Lengths] = {}
        self.drivers: dict[tuple[int, str], Driver] = {}

    def run(self, name: str, command: Sequence[object]) -> Run:
        key, options = (threading.get_ident(), name), self.options
        if key not in self.drivers:
            self.drivers[key] = Driver(
                name, options.sysroot, self.player, options.arm64 / "gpu/witness.so",
                f"{options.host}/gpu/meter.so" + ",blocks=on" * options.profile,
                Path(tempfile.mkdtemp(dir=self.scratch)))
        return self.drivers[key].run(command)

    def close(self) -> None:
        for driver in self.drivers.values():
            driver.close()

    def ticks(self, case: Case, stroke: str, name: str, size: str, buffers: int,
              problems: list[str]) -> list[Tick]:
        gpu, seconds = GPUS[name], float(case.keys["seconds"])
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "input").write_text(gestures(stroke, seconds, self.options.seed))
        run = self.run(name, [
            "play", gpu.board, "render", *case.arguments, "--size", size, "--like", gpu.like,
            "--set", f"display.quality={gpu.quality}", "--buffers", buffers, "--stats",
            "--input", folder / "input", "--at", TOUCH + seconds - 0.01])
        problems += run.problems
        ticks = [Tick(index / 60, 0, counts["gpu"], counts["shown"], counts)
                 for index, counts in enumerate(map(json.loads, run.output.splitlines()), 1)]
        if name == "vc4" and ticks:
            for tick, line in zip(ticks, run.metered, strict=True):
                total, _, tick.blocks = line.partition(" ")
                tick.instructions = int(total)
                tick.cpu = tick.instructions / tick.counts["core_rate"]
        return [tick for tick in ticks if tick.second >= TOUCH]

    def details(self, figures: rules.Figures, stroke: str) -> Iterator[str]:
        busy = [tick for tick in figures.ticks if tick.gpu or tick.shown]
        if self.options.passes and busy:
            overlapped = sum(each.overlapped for each in figures.paced if each.tick.shown)
            yield f"{overlapped} of {len(figures.frames)} frames overlap; the mean one:"
            yield from shares(busy)
            slow = sorted(busy, key=lambda tick: tick.gpu)[-1 - len(busy) // 100]
            yield f"the GPU's 99th percentile, at {slow.second:.2f} s:"
            yield from shares([slow])
        if self.symbols and any(tick.blocks for tick in busy):
            yield "million instructions in the mean frame:"
            yield from self.symbols.hottest(busy, 20)
            for tick in figures.stalls(stroke):
                yield f"{tick.instructions / 1e6:.2f} million at {tick.second:.2f} s:"
                yield from self.symbols.hottest([tick], 8)

    def play(self, case: Case, stroke: str, name: str) -> Result:
        problems: list[str] = []
        for size in MALI_SIZES if name == "lima" else [FULL_HD]:
            ticks = self.ticks(case, stroke, name, size, 2, problems)
            figures = rules.Figures(list(pace(ticks, ticks)))
            if percentile(figures.gpu_ms) <= MALI_MS:
                break
        if name != "lima" and any(each.overlapped for each in figures.paced):
            in_three = self.ticks(case, stroke, name, size, 3, problems)
            figures = rules.Figures(list(pace(ticks, in_three)))
        if not figures.paced:
            return Result([f"{case.name} ({stroke}) on {name}"], [*problems, "it did not play"])
        problems += rules.idle_run(figures, case, stroke)
        if name != "lima":
            problems += rules.lateness(figures)
        if name == "vc4":
            title = f"{case.name}: {stroke}"
            self.measured[title] = figures
            problems += rules.broken_limits(figures, case, stroke)
            if not self.options.seed and not self.options.set_caps:
                problems += rules.broken_caps(figures, title, self.caps)
        return Result([row(figures, [case.name, stroke, name, size], bool(problems)),
                       *(f"    {line}" for line in self.details(figures, stroke))], problems,
                      (case, stroke) if name == "vc4" else None)

    def compare(self, result: Result) -> Iterator[str]:
        """With an earlier case, if that was played."""
        if result.measured:
            case, stroke = result.measured
            if like := self.measured.get(f"{case.keys.get('like')}: {stroke}"):
                yield from rules.dearer_than(self.measured[f"{case.name}: {stroke}"], like,
                                             case.keys["like"])

    def draw_every_shader(self, name: str) -> Result:
        run = self.run(name, ["every-shader"])
        words = "    {}: {} instructions, {} blended, {} a vertex, {} culled"
        counts = [words.format(*line.split()) for line in run.output.splitlines()]
        if name in rules.RECORDED and run.output:
            self.lengths[name] = rules.read_lengths(run.output)
            if not self.options.set_caps:
                run.problems += rules.stale_lengths(name, self.lengths[name])
        title = f"every shader: {len(counts)} drawn on {name}{'  FAILS' * bool(run.problems)}"
        return Result([title, *(counts if self.options.passes else [])], run.problems)


def jobs(rig: Rig, options: argparse.Namespace) -> Iterator[Callable[[], Result]]:
    for case in make_cases(options.host / "vitrine", rig.scratch):
        strokes = case.keys["strokes"].split()
        if re.search(options.case, case.name) and "styled/" in case.keys["scene"]:
            bake(options.host / "vitrine", rig.scratch, case)
        for name in options.gpu.split() or case.keys["gpus"].split():
            for stroke in strokes if name in ("vc4", "v3d42") else strokes[:1]:
                if re.search(options.case, case.name) and options.fingers in ("", stroke):
                    yield partial(rig.play, case, stroke, name)
    if re.search(options.case, "every shader"):
        names = rules.RECORDED if options.set_caps else options.gpu.split() or list(GPUS)
        yield from (partial(rig.draw_every_shader, name) for name in names)


def main() -> str | int:
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in "sysroot", "arm64", "host":
        parser.add_argument(f"--{folder}", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--case", default="", help="only the cases whose names match this")
    parser.add_argument("--gpu", default="", help="only these: " + " ".join(GPUS))
    parser.add_argument("--fingers", default="", help="only these strokes")
    parser.add_argument("--seed", help="play other strokes, to which the caps do not apply")
    parser.add_argument("--passes", action="store_true", help="list each pass's share")
    parser.add_argument("--profile", action="store_true", help="list instructions by function")
    parser.add_argument("--set-caps", action="store_true", help="write caps.ini from this run")
    options = parser.parse_args()
    if not set(options.gpu.split()) <= set(GPUS):
        parser.error("the GPUs are " + " ".join(GPUS))
    if options.set_caps:
        options.gpu = "vc4"
        if options.seed:
            parser.error("caps are for the usual strokes")

    failures = 0
    with (tempfile.TemporaryDirectory() as scratch, closing(Rig(options, Path(scratch))) as rig,
          ThreadPoolExecutor(os.cpu_count()) as pool):
        futures = [pool.submit(job) for job in jobs(rig, options)]
        if not futures:
            parser.error(f'no case matches "{options.case}"')
        print(HEADING)
        for future in futures:
            result = future.result()
            result.problems += rig.compare(result)
            problems = [f"    PROBLEM: {text}" for text in dict.fromkeys(result.problems)]
            print(*result.lines, *problems, sep="\n", flush=True)
            failures += bool(result.problems)
    if options.set_caps and rig.measured:
        rules.set_caps(dict(sorted(rig.measured.items())), not options.case + options.fingers)
    if options.set_caps and len(rig.lengths) == len(rules.RECORDED):
        rules.set_lengths(rig.lengths)
    return f"{failures} of {len(futures)} failed" if failures else 0


if __name__ == "__main__":
    sys.exit(main())
