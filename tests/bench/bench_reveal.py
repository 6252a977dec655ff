"""painting at 1080p, in CPU time a frame"""
import shutil
import statistics

from measure import DEMO, SHARED, fragbench, report, scene_figures, scratch


def reveal_show():
    """With the baseline's own two photographs, if they are here."""
    folder = scratch() / "show"
    folder.mkdir()
    if SHARED.is_dir():
        for name in "base.jpg", "reveal.jpg":
            shutil.copy(SHARED / "baseline" / name, folder)
        pictures = "image = reveal.jpg\nbase = base.jpg\nfit = cover\n"
    else:
        shutil.copy(DEMO / "painting.svg", folder)
        pictures = "image = painting.svg\nfit = cover\n"
    (folder / "show.ini").write_text("[scene it]\ntype = reveal\n" + pictures)
    return folder


def cpu_ms(show, paint, *arguments, fingers=1):
    """For each frame drawn: frames in which nothing changed do not thin it out."""
    return scene_figures(show, "--set", f"it.paint={paint}", "--set", "display.quality=full",
                         *arguments, fingers=fingers)["cpu_ms_per_frame"]


def run():
    show = reveal_show()
    if figures := fragbench("reveal.frag"):
        rival, baseline, goal = "the article's shader", figures["cpu_ms_per_frame"], "at least 15x"
    else:
        rival, baseline, goal = "--full-redraw", cpu_ms(show, "spotlight", "--full-redraw"), ""
    spotlight = statistics.median(cpu_ms(show, "spotlight") for _ in range(3))
    report(rival, f"{baseline:.2f} ms")
    report("spotlight", f"{spotlight:.2f} ms")
    report(f"spotlight, times cheaper than {rival}", f"{baseline / spotlight:.1f}x", goal)
    for what, paint, fingers, least in [("paint that stays", "stay", 1, 0),
                                        ("paint that fades", "fade", 1, 8),
                                        ("ten spotlights", "spotlight", 10, 4)]:
        report(f"{what}, times cheaper", f"{baseline / cpu_ms(show, paint, fingers=fingers):.1f}x",
               f"at least {least}x" if goal and least else "")
