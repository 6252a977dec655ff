"""Scrolling, long pages and changes of page, at 1080p on this machine's renderer."""
import json
import shutil

from measure import DEMO, ROOT, VITRINE, fragbench, output_of, report, scene_figures, scratch

LIGHT = "--like", "pi3", "--set", "display.quality=light"
SECTION = ("## A section\n\n" + ("Words enough to fill a line and run on to the next. " * 8
                                 + "\n\n") * 3 + "![A drawing](art/tide.svg)\n\n")
FLINGS = "".join(f"{at}.0 down 0 0.5 0.9\n{at}.2 move 0 0.5 0.2\n{at}.2 up 0\n"
                 for at in range(4)) + "5.0 key Down\n"
TO_ANOTHER_PAGE = "0.3 key Tab\n0.3 key Tab\n0.3 key Tab\n0.4 key Return\n2.0 key Down\n"


def make_show(page=None):
    show = scratch() / "show"
    shutil.copytree(DEMO / "site", show)
    (show / "show.ini").write_text("[scene site]\ntype = site\npage = index.md\nheader = menu.md\n")
    if page:
        (show / "index.md").write_text(page)
    return show


def gesture(text):
    (path := scratch() / "gesture.txt").write_text(text)
    return "--input", path


def texture_megabytes(show):
    site = json.loads(output_of(VITRINE, "render", show, *LIGHT, *gesture(FLINGS), "--at", 1,
                                "--stats", "-o", scratch() / "a.png"))["status"]["site"]
    return (site["text_texture_bytes"] + site["picture_texture_bytes"]) / 1e6


def price_list(rows):
    (path := scratch() / "menu.csv").write_text("Café\nItem,Notes,Price\n" + "".join(
        f"Section {n}\n" if n % 8 == 0 else f"Dish {n},A few words that describe it,£{n % 20}.50\n"
        for n in range(rows)))
    return path


def layout_seconds(*pages, options=()):
    """The first page is laid out once more beforehand, to load the fonts."""
    output_of("make", "-C", ROOT, "build/page-layout")
    lines = output_of("env", "TIME_ONLY=1", *options, ROOT / "build/page-layout", 1920, 1080,
                      pages[0], *pages)
    return [json.loads(line)["cpu_seconds"] for line in lines.splitlines()[1:]]


def run():
    demo, short, long = make_show(), make_show(SECTION * 20), make_show(SECTION * 200)
    for show in demo, short:
        scene_figures(show, *LIGHT, *gesture(FLINGS))  # fills the cache of pictures
    flung, long_flung = (scene_figures(show, *LIGHT, *gesture(FLINGS)) for show in (short, long))

    scrolling = {"the demo under one finger": scene_figures(demo, *LIGHT), "prose, flung": flung}
    copy = fragbench("copy.frag")
    for name, figures in scrolling.items():
        report(f"scrolling {name}: CPU a frame", f"{figures['cpu_ms_per_frame']:.2f} ms")
        if copy:
            report("  in units of copy.frag",
                   f"{figures['cpu_ms_per_frame'] / copy['cpu_ms_per_frame']:.2f}", "at most 1.0")

    report("a page ten times as long: CPU a frame",
           f"{long_flung['cpu_ms_per_frame'] / flung['cpu_ms_per_frame']:.2f}x", "the same")
    report("  textures in mid-fling, short and long",
           f"{texture_megabytes(short):.1f}, {texture_megabytes(long):.1f} MB", "the same")
    once, tenfold = layout_seconds(short / "index.md", long / "index.md")
    report("  layout, off the frame's thread", f"{tenfold / once:.1f}x", "about 10x")
    for name, options in ("a board", ()), ("a board with scroll = no", ("FIT=1",)):
        times = layout_seconds(*map(price_list, (40, 400, 4000)), options=options)
        report(f"{name} of 40, 400 and 4,000 rows: layout",
               ", ".join(f"{1000 * seconds:.0f}" for seconds in times) + " ms", "linear at most")

    # Upper bounds: flat out, a frame also waits for the text and pictures that it will show,
    # whereas on a screen it goes up without them.
    for name, show, strokes in (("a fling", long, FLINGS), ("a change of page", demo,
                                                            TO_ANOTHER_PAGE)):
        figures = scene_figures(show, *LIGHT, *gesture(strokes))
        report(f"the longest frame during {name}, and the median",
               f"{figures['slowest_ms']:.1f}, {figures['median_ms']:.1f} ms",
               "waits for loading included")
