"""Pictures that are not in the cache yet, against libvips's own tool and at ten times the size."""
import os
import resource
import subprocess
from pathlib import Path

import numpy as np
from measure import VITRINE, report, scratch
from PIL import Image

RANDOM = np.random.default_rng(4)


def cpu_of(*command: str | Path) -> float:
    """Milliseconds with an empty cache, helpers included."""
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = used()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, "XDG_CACHE_HOME": str(scratch())})
    return 1000 * (used() - before)


def picture(name: str, mode: str, size: tuple[int, int]) -> Path:
    path = scratch() / name
    coarse = Image.fromarray(RANDOM.integers(0, 256, (90, 160, 4), np.uint8), "RGBA")
    coarse.convert(mode).resize(size, Image.BICUBIC).save(path, compress_level=1)
    return path


def copies(original: Path, count: int) -> Path:
    folder = scratch()
    for number in range(count):
        (folder / f"{number}{original.suffix}").write_bytes(original.read_bytes() + b"%d" % number)
    return folder


def linked_pages(count: int) -> Path:
    folder = copies(picture("a.jpg", "RGB", (900, 600)), count)
    for number in range(count):
        (folder / f"{number}.md").write_text(
            f"# Room {number}\n\n![]({number}.jpg)\n\n[Onward]({(number + 1) % count}.md)\n")
    (folder / "show.ini").write_text("[scene rooms]\ntype = site\npage = 0.md\n")
    return folder


def zoomed_drawing(shapes: int) -> Path:
    folder = scratch()
    (folder / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1920 1080">' + "".join(
            f'<path d="M{x} {y}c9 -20 30 9 20 20s-30 5 -20 -20z" fill="#c40" stroke="#222"/>'
            for x, y in RANDOM.integers(0, (1920, 1080), (shapes, 2))) + "</svg>")
    (folder / "show.ini").write_text("[scene map]\ntype = zoom\nimage = a.svg\n")
    return folder


def run() -> None:
    for name, mode in ("a.jpg", "RGB"), ("a.png", "RGBA"):
        original = picture(name, mode, (4000, 2250))
        few, many = (cpu_of(VITRINE, "check", copies(original, count)) for count in (1, 10))
        each = (many - few) / 9
        plain = cpu_of("vips", "thumbnail", original, scratch() / "a.v", "1920")
        report(f"check, each further 9 MP {mode} {original.suffix} of a folder ({each:.0f} ms)",
               f"{each / plain:.2f}x", "of `vips thumbnail`; goal: 1 at most")

    few, many = (cpu_of(VITRINE, "check", linked_pages(count)) for count in (10, 100))
    report("check, each further page with a picture, in a chain of links",
           f"{(many - few) / 90:.1f} ms", "goal: under 10")

    folder = zoomed_drawing(10000)
    ours = cpu_of(VITRINE, "check", folder)
    plain = cpu_of("vips", "copy", folder / "a.svg", scratch() / "a.v")
    report(f"check, a zoom of 10,000 shapes ({ours:.0f} ms)", f"{ours / plain:.2f}x",
           "of drawing it once with `vips`")
