"""A gigapixel scan beside one of ten megapixels: preparing each, and then playing it.
It needs 4 GB of disk for a few minutes."""
import json
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path

from measure import DEMO, VITRINE, output_of, report, scratch

# Each sheet is 10 megapixels, and the gigapixel is ten of them each way.
SHEET = 4000, 2500
DEEPEST = "0 hover 0.5 0.5\n0 wheel -30\n"
DRAGS = "".join(f"{at} down 0 {x} 0.5\n{at + 0.9} move 0 {1 - x} 0.5\n{at + 1} up 0\n"
                for at, x in zip(range(2, 6), [0.75, 0.25] * 2))


def make_show(sheet: Path, across: int) -> Path:
    folder = scratch()
    output_of("vips", "replicate", sheet, f"{folder}/scan.tif[bigtiff]", across, across)
    (folder / "show.ini").write_text("[scene a]\ntype = zoom\nimage = scan.tif\n")
    return folder


def make_sheet() -> Path:
    """The demo's chart, with a scanner's grain."""
    folder = scratch()
    output_of("vips", "thumbnail", DEMO / "chart.svg", folder / "chart.v", SHEET[0], "--height",
              SHEET[1], "--size", "force")
    output_of("vips", "flatten", folder / "chart.v", folder / "flat.v")
    output_of("vips", "gaussnoise", folder / "grain.v", *SHEET, "--mean", 0, "--sigma", 3)
    output_of("vips", "add", folder / "flat.v", folder / "grain.v", folder / "sum.v")
    output_of("vips", "cast", folder / "sum.v", folder / "sheet.v", "uchar")
    return folder / "sheet.v"


def watch_preparation(show: Path) -> tuple[float, float]:
    """The loader's peak MiB and CPU seconds, on a 512 MB board's budget."""
    peak = seconds = 0.0
    with subprocess.Popen([VITRINE, "check", show, "--size", "320x180"], stdout=subprocess.DEVNULL,
                          env={**os.environ, "VITRINE_MEMORY": "466"}) as check:
        while check.poll() is None:
            try:
                for pid in Path(f"/proc/{check.pid}/task/{check.pid}/children").read_text().split():
                    facts = Path(f"/proc/{pid}/status").read_text()
                    if "vitrine-load" in facts:
                        peak = max(peak, int(facts.split("VmHWM:")[1].split()[0]) / 1024)
                        ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
                        seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
            except (OSError, IndexError):  # it has just ended
                pass
            time.sleep(0.01)
    if check.returncode:
        raise subprocess.CalledProcessError(check.returncode, check.args)
    return peak, seconds


def play(show: Path) -> tuple[float, float]:
    """The player's CPU ms a frame while it is dragged at 1:1, and its textures' MiB."""
    def until(seconds: int) -> tuple[float, int, int]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        stats = json.loads(output_of("env", "LP_NUM_THREADS=0", VITRINE, "render", show, "--size",
                                     "1920x1080", "--input", gestures, "--at", seconds, "--stats"))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
                stats["frames_drawn"], stats["status"]["zoom"]["texture_bytes"])

    gestures = scratch() / "gestures.txt"
    gestures.write_text(DEEPEST + DRAGS)
    start, end = until(2), until(6)
    return 1000 * (end[0] - start[0]) / (end[1] - start[1]), end[2] / 2 ** 20


def stored_mb() -> float:
    folder = Path(os.environ["XDG_CACHE_HOME"], "vitrine/pyramids")
    return sum(file.stat().st_size for file in folder.glob("*")) / 1e6


def run() -> None:
    sheet, shows = make_sheet(), {}
    for name, across in ("10 megapixels", 1), ("a gigapixel", 10):
        show, before = make_show(sheet, across), stored_mb()
        peak, seconds = watch_preparation(show)
        report(f"{name}: the loader's peak memory", f"{peak:.0f} MiB", "at most 300")
        report(f"{name}: the loader's CPU time", f"{seconds:.1f} s")
        report(f"{name}: its pyramid on disk", f"{stored_mb() - before:.0f} MB")
        shows[name] = show
    # In turns, and the best of each: a shared machine's speed drifts by more than the difference.
    rounds = [[play(show) for show in shows.values()] for _ in range(3)]
    played = [min(figures) for figures in zip(*rounds)]
    for (name, show), (milliseconds, textures) in zip(shows.items(), played):
        report(f"{name}: CPU a frame, dragged at 1:1", f"{milliseconds:.1f} ms")
        report(f"{name}: textures", f"{textures:.1f} MiB")
        shutil.rmtree(show)
    report("a gigapixel's CPU a frame, over 10 megapixels'", f"{played[1][0] / played[0][0]:.2f}",
           "about 1")
    report("and its textures", f"{played[1][1] / played[0][1]:.2f}", "1")
