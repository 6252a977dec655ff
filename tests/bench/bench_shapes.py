"""The hatched teapot, the crop drag, a user's shader, and loading heavy models."""
import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from measure import DEMO, ROOT, VITRINE, fragbench, report, scene_figures, scratch

sys.path.append(str(ROOT / "tests"))
import models  # noqa: E402

LIGHT = "--like", "pi3", "--set", "display.quality=light"
SCENES = {
    "teapot": ("type = hatch", "at most 0.6"),
    "teapot, outlined": ("type = hatch\noutline = yes", "at most 0.6"),
    "crop drag": ("type = crop\nimage = pond.svg", ""),
    "the demo's shader": ("type = shader\nshader = silk.frag", ""),
}
# The largest sample scan has 269,000 triangles.
SCANS = (520, 260), (1640, 820)


def frame_times():
    copy = fragbench("copy.frag")
    for name, (keys, goal) in SCENES.items():
        show = scratch()
        for file in "pond.svg", "silk.frag":
            shutil.copy(DEMO / file, show)
        (show / "show.ini").write_text(f"[scene it]\n{keys}\n")
        cpu = scene_figures(show, *LIGHT)["cpu_ms_per_frame"]
        if copy:
            report(f"{name}: CPU a frame, in full-screen copies",
                   f"{cpu / copy['cpu_ms_per_frame']:.2f}", goal)
        else:
            report(f"{name}: CPU a frame", f"{cpu:.2f} ms")


def load(model):
    """The CPU seconds to the first frame, and the most MiB that a decoder held."""
    player = subprocess.Popen([VITRINE, "render", model, "--size", "64x64", "--stats"],
                              stdout=subprocess.DEVNULL)
    peak = 0
    while not (ended := os.wait4(player.pid, os.WNOHANG))[0]:
        with contextlib.suppress(OSError, IndexError):
            for child in Path(f"/proc/{player.pid}/task/{player.pid}/children").read_text().split():
                status = Path(f"/proc/{child}/status").read_text()
                if "vitrine-model" in status or "vitrine-load" in status:
                    peak = max(peak, int(status.split("VmHWM:")[1].split()[0]) / 1024)
        time.sleep(0.01)
    assert ended[1] == 0, f"{model} did not load"
    return ended[2].ru_utime + ended[2].ru_stime, peak


def model_loads():
    for rings, sides in SCANS:
        model = scratch() / "scan.ply"
        model.write_bytes(models.ply(*models.torus(rings, sides)))
        (cold, peak), (warm, _) = load(model), load(model)
        name = f"a scan of {2 * rings * sides:,} triangles"
        report(f"{name}: CPU to its first frame", f"{cold:.2f} s", f"{warm:.2f} s once cached")
        report(f"{name}: the decoder's peak memory", f"{peak:.0f} MiB")


def run():
    frame_times()
    model_loads()
