"""What still zones add to a frame."""
import shutil

from measure import DEMO, report, scene_figures, scratch

POND = ("[zone pond]\nat = 0, 0, 1, 0.5\ntype = picture\nimage = pond.svg\nfit = cover\n"
        "effects = ripple\n")
TICKER = "[zone news]\nat = 0, 0, 1, 0.06\ntype = text\nwords = We close at five\nticker = yes\n"


def cpu(moving, count):
    folder = scratch()
    shutil.copy(DEMO / "pond.svg", folder)
    (folder / "show.ini").write_text("[scene a]\n" + moving + "".join(
        f"[zone still-{n}]\nat = {n % 20 / 20}, {0.5 + n // 20 / 20}, 0.04, 0.04\n"
        "type = picture\nimage = pond.svg\ngo = home\n" for n in range(count)))
    return min(scene_figures(folder)["cpu_ms_per_frame"] for _ in range(3))


def run():
    for name, moving in ("a ticker", TICKER), ("a rippling zone", POND):
        report(f"{name}: CPU a frame beside 200 still tiles, over that beside 2",
               f"{cpu(moving, 200) / cpu(moving, 2):.2f}x", "under 1.5x")
