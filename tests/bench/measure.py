"""What the benchmarks share. Each bench_*.py has a run() that calls report()."""
import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VITRINE = ROOT / "build/vitrine"
DEMO = ROOT / "assets/demo"
SHARED = ROOT.parent / "shared"
SCRATCH = tempfile.TemporaryDirectory(prefix="vitrine-bench-")
USER_CACHE = os.environ.get("XDG_CACHE_HOME", "")
os.environ.update(XDG_CACHE_HOME=f"{SCRATCH.name}/cache", XDG_STATE_HOME=f"{SCRATCH.name}/state",
                  VITRINE_BUILD="build")


def scratch():
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def report(what, figure, goal=""):
    print(f"  {what:<64} {figure:>16}  {goal}", flush=True)


def output_of(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE,
                          text=True).stdout


def gestures(fingers=1):
    """The strokes that benchmarks replay, or None for the scene's own."""
    path = SHARED / "gestures" / ("sweep.txt" if fingers == 1 else "ten-fingers.txt")
    return path if path.exists() else None


def scene_figures(show, *arguments, fingers=1):
    """One scene under `vitrine bench`, headless and flat out: cpu_ms_per_frame and the rest."""
    strokes = ["--input", gestures(fingers)] if gestures(fingers) else ["--fingers", fingers]
    if "--input" in arguments:
        strokes = []
    return json.loads(output_of(VITRINE, "bench", show, "--backend", "headless", "--json",
                                *strokes, *arguments))["scenes"][0]


@functools.cache
def fragbench(shader):
    """The figures of a baseline shader drawn full-screen, or None without the shared folder."""
    if not SHARED.is_dir():
        return None
    program, baseline = Path(SCRATCH.name) / "fragbench", SHARED / "baseline"
    if not program.exists():
        output_of("cc", "-O2", "-o", program, SHARED / "tools/fragbench.c",
                  "-lEGL", "-lGLESv2", "-lstb", "-lm")
    return json.loads(output_of(program, baseline / shader, baseline / "base.jpg",
                                baseline / "reveal.jpg"))
