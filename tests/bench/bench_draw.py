"""the drawing table at 1080p, at first and after an hour"""
import shutil
from pathlib import Path

from measure import DEMO, VITRINE, output_of, report, scene_figures, scratch


def run() -> None:
    folder, here = scratch(), Path(__file__).resolve().parent
    shutil.copy(DEMO / "sea.svg", folder)
    (folder / "show.ini").write_text("[scene it]\ntype = draw\nimage = sea.svg\nfit = cover\n")
    for fingers in 1, 10:
        cpu = scene_figures(folder, fingers=fingers)["cpu_ms_per_frame"]
        report(f"CPU a frame, fingers: {fingers}", f"{cpu:.2f} ms")

    output_of("cc", "-O2", "-o", folder / "long", here / "long-painting.c",
              f"-I{here.parents[1] / 'src'}", VITRINE.parent / "libvitrine.a", "-lm",
              *output_of("pkg-config", "--cflags", "--libs", "glib-2.0").split())
    minutes = [list(map(float, line.split())) for line in output_of(folder / "long").splitlines()]
    for what, first, last in zip(["mean frame, ms", "99th percentile, ms", "memory, MiB"],
                                 minutes[0], minutes[-1]):
        report(f"ten painters, first and 60th minute: {what}", f"{first:.3f}, {last:.3f}",
               f"{last / first:.2f}x, at most 1.2x")
