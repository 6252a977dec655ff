"""drawing the reveal's sketch, in the decoder's CPU time and memory beyond a plain decode"""
import re
import sys
from pathlib import Path

from measure import DEMO, ROOT, SHARED, report

sys.path.insert(0, str(ROOT / "tests"))
from loader import Loader  # noqa: E402

CASES = ((800, 480), 0.5), ((1920, 1080), 0.5), ((1920, 1080), 1), ((3840, 2160), 0.5)


def cost(path, size, **options):
    with Loader() as loader:
        loader.ask(path, "cover", size, onto=(244, 238, 224), **options)
        # Its ru_maxrss would count this process's memory too.
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{loader.pid}/status").read_text())
    return loader.usage.ru_utime + loader.usage.ru_stime, int(peak[1]) / 1024


def run():
    pictures = {"the demo's painting": DEMO / "painting.svg",
                "a photo": SHARED / "baseline/base.jpg"}
    for name, path in pictures.items():
        for size, detail in CASES:
            if path.exists():
                plain, drawn = cost(path, size), cost(path, size, ink=(0, 0, 0), detail=detail)
                report(f"{name}, {size[0]}x{size[1]}, detail {detail}",
                       f"{drawn[0] - plain[0]:.2f} s, {drawn[1] - plain[1]:.0f} MiB",
                       "at most 3 s" if size[1] == 1080 else "")
