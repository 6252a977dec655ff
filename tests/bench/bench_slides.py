"""What a long run of slides costs to start and to check, against a short one."""
import os
import resource
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
from measure import ROOT, VITRINE, report, scratch
from PIL import Image

sys.path.append(str(ROOT / "tests"))
ROUNDS = 5
GOAL = "goal: 1.5 at most"


def photos(count: int) -> Path:
    """Twelve megapixels each, with dates; every tenth has a caption."""
    folder, source = scratch(), scratch()
    coarse = np.random.default_rng(1).integers(0, 256, (30, 40, 3), np.uint8)
    picture = Image.fromarray(coarse).resize((4000, 3000), Image.BICUBIC)
    for day in range(5):
        exif = Image.Exif()
        exif[0x8769] = {0x9003: f"2024:06:0{5 - day} 12:00:00", 0x9011: "+02:00"}
        picture.save(source / f"{day}.jpg", exif=exif.tobytes())
    for number in range(count):
        path = folder / f"s/{number // 500}/IMG_{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        os.link(source / f"{number % 5}.jpg", path)
        if number % 10 == 9:
            path.with_suffix(".txt").write_text("A caption")
    return folder


def document(count: int) -> Path:
    from pdfs import page_of, pdf
    folder = scratch()
    (folder / "s.pdf").write_bytes(
        pdf([page_of((200, 0, 0), f"Page {number}", (960, 540)) for number in range(count)]))
    return folder


def cpu_of(cache: Path, *arguments: str | Path) -> float:
    """Milliseconds, in the player and its helpers."""
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([VITRINE, *arguments, "--size", "1920x1080"], check=True,
                   stdout=subprocess.DEVNULL,
                   env={**os.environ, "XDG_CACHE_HOME": str(cache), "LP_NUM_THREADS": "0",
                        "MESA_SHADER_CACHE_DIR": os.environ["XDG_CACHE_HOME"]})
    return 1000 * (used() - before)


def compare(what: str, few: Path, many: Path) -> None:
    times: dict[tuple[str, Path], list[float]] = {}
    for _ in range(ROUNDS):
        for show in few, many:
            cache = scratch()
            for state in "first", "cached":
                times.setdefault((state, show), []).append(cpu_of(cache, "render", show, "--stats"))
    for state in "first", "cached":
        short, long = (statistics.median(times[state, show]) for show in (few, many))
        report(f"{what}, {state} start: CPU", f"{long:.0f}/{short:.0f} ms, {long / short:.2f}x",
               GOAL)


def run() -> None:
    for what, slides, few, many in (
            ("2,000 photos against 20", "s", photos(20), photos(2000)),
            ("500 pages against 20", "s.pdf", document(20), document(500))):
        for order in "name", "date", "shuffle":
            for show in few, many:
                (show / "show.ini").write_text(
                    f"[scene a]\ntype = slides\nslides = {slides}\norder = {order}\n")
            compare(f"{what}, by {order}", few, many)
        compare(f"{what}, bare", few / slides, many / slides)
    short, long = (cpu_of(scratch(), "check", document(count)) for count in (400, 1600))
    report("check of 1,600 pages against 400: CPU",
           f"{long:.0f}/{short:.0f} ms, {long / short:.2f}x", "goal: 4 at most")
