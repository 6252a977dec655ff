"""What it costs the decoder to mend a drawing, and how that grows with its size."""
import sys

from measure import ROOT, report, scratch

sys.path.append(str(ROOT / "tests"))
HTML = 'xmlns="http://www.w3.org/1999/xhtml"'
KINDS = {
    "plain shapes": (5000, "", '<path d="M{x} {y}l9 2 -4 9z" fill="#c40"/>'),
    "shapes with variables": (5000, ":root { --ink: #c40 } g > .a { fill: var(--ink) }",
                              '<g><path class="a" d="M{x} {y}l9 2 -4 9z"/></g>'),
    "labels in HTML": (200, "", '<foreignObject x="{x}" y="{y}" width="60" height="40">'
                       f'<div {HTML}>Room <b>{{x}}</b>, to the left</div></foreignObject>'),
}


def cost_of(count: int, sheet: str, shape: str) -> tuple[float, float]:
    """Milliseconds of CPU, and MiB."""
    from loader import Loader
    path = scratch() / "a.svg"
    shapes = "".join(shape.format(x=at * 37 % 1900, y=at * 91 % 1060) for at in range(count))
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1920 1080">'
                    f"<style>{sheet}</style>{shapes}</svg>")
    with Loader(ROOT / "build") as loader:
        loader.ask(path, "contain", (1920, 1080))
    return 1000 * sum(loader.usage[:2]), loader.usage.ru_maxrss / 1024


def run() -> None:
    for what, (count, sheet, shape) in KINDS.items():
        (few, small), (many, large) = (cost_of(n, sheet, shape) for n in (count, 10 * count))
        report(f"{10 * count:,} {what} against {count:,}: CPU",
               f"{many:.0f}/{few:.0f} ms, {many / few:.1f}x", "goal: 10 at most")
        report("the same: peak memory", f"{large:.0f}/{small:.0f} MiB, {large / small:.1f}x",
               "goal: 10 at most")
