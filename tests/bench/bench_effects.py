"""The ripple, the fluid and the ghost at 1080p in the light tier, with one finger and with ten."""
import shutil

from measure import DEMO, fragbench, report, scene_figures, scratch

PICTURE = "type = picture\nimage = pond.svg\nfit = cover\n"
# The scene, and its goal for one finger in full-screen copies.
CASES = {
    "ghost over a picture": (PICTURE + "effects = ghost", 0.3),
    "ripple over a picture": (PICTURE + "effects = ripple", 2.0),
    "fluid alone": ("type = picture\neffects = fluid", 1.5),
    "fluid over a picture": (PICTURE + "effects = fluid", 1.5),
}


def report_cpu(name, scene, most):
    show, copy = scratch(), fragbench("copy.frag")
    shutil.copy(DEMO / "pond.svg", show)
    (show / "show.ini").write_text(f"[scene effect]\n{scene}\n")
    for fingers, label, goal in (1, "one finger", f"at most {most}"), (10, "ten fingers", ""):
        cpu = scene_figures(show, "--like", "pi3", "--set", "display.quality=light",
                            fingers=fingers)["cpu_ms_per_frame"]
        figure = f"{cpu / copy['cpu_ms_per_frame']:.2f} copies" if copy else f"{cpu:.2f} ms"
        report(f"{name}, {label}: CPU a frame", figure, goal if copy else "")


def run():
    for name, (scene, most) in CASES.items():
        report_cpu(name, scene, most)
