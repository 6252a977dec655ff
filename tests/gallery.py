"""Draws docs/gallery, and two of the menu's tiles, from the demo.
usage: gallery.py VITRINE [PICTURE...]"""
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
DEMO, GALLERY = ROOT / "assets/demo", ROOT / "docs/gallery"
STILL_SIZE, FILM_SIZE, FILM_FPS, FILM_SECONDS = (1280, 720), (512, 288), 15, 3.6


def stroke(finger, start, seconds, path, lift=True):
    """The events of a finger that follows `path`, a function of 0 to 1."""
    steps = max(round(seconds * 30), 1)
    events = [(start + seconds * step / steps,
               "%s %d %.4f %.4f" % ("move" if step else "down", finger, *path(step / steps)))
              for step in range(steps + 1)]
    return events + [(start + seconds, f"up {finger}")] * lift


def tap(finger, start, x, y):
    return stroke(finger, start, 0.08, lambda _: (x, y))


def wave(left, right, middle, swing, turns):
    return lambda t: (left + (right - left) * t, middle + swing * math.sin(t * turns * math.tau))


WATER = (tap(0, 0.1, 0.36, 0.24) + tap(1, 0.6, 0.66, 0.27)
         + stroke(2, 0.5, 1.1, wave(0.16, 0.8, 0.68, -0.09, 0.8)))
# Each is named after its scene: when it is taken, and what the fingers do.
STILLS = {
    "menu": (0, []),
    "cafe": (4, []),
    "paint": (1.6, stroke(0, 0, 1.6, wave(0.2, 0.66, 0.48, 0.17, 2.25), lift=False)),
    "pond": (1.5, WATER),
    "fluid": (3.3, stroke(0, 0, 3.3, lambda t: (0.5 + 0.3 * math.sin(6.6 * t),
                                                0.45 - 0.25 * math.sin(9.9 * t)), lift=False)),
    "ghost": (2.6, tap(0, 0.1, 0.3, 0.3) + stroke(1, 0, 2.6, lambda t: (
        0.42 + 0.4 * t ** 9, 0.6 - 0.05 * t ** 9), lift=False)),
    "teapot": (0.5, []),
    "crop": (0, []),
    "chart": (3, [(0, "hover 0.53 0.64"), (0, "wheel -6")]),
    "silk": (3, []),
    "studio": (2, [(1 + step / 30, "hover %.4f %.4f" % wave(0.3, 0.88, 0.33, 0.08, 1)(step / 30))
                   for step in range(31)]),
}
# Stills stand in the menu for the drawings that are slow to decode: also the size at which each is
# drawn, and the part that is kept.
TILES = {
    "paint": (1.6, stroke(0, 0, 1.6, wave(0.22, 0.56, 0.5, 0.13, 2.25), lift=False),
              (1100, 1100), (0, 250, 1100, 890)),
    "pond": (1.1, tap(0, 0.1, 0.5, 0.47), (900, 900), (170, 170, 730, 730)),
}


def render(vitrine, scene, seconds, events, size):
    with tempfile.TemporaryDirectory() as scratch:
        gestures, picture = Path(scratch, "gestures.txt"), Path(scratch, "picture.png")
        gestures.write_text("".join("%.4f %s\n" % event
                                    for event in sorted(events, key=lambda event: event[0])))
        subprocess.run([vitrine, "render", DEMO, "--scene", scene,
                        "--size", "%dx%d" % size, "--at", f"{seconds:.4f}", "-o", picture,
                        "--clock", "2027-05-15T10:40",
                        *["--input", gestures] * bool(events)], check=True)
        return Image.open(picture).convert("RGB")


def save_still(vitrine, name):
    picture = render(vitrine, name, *STILLS[name], STILL_SIZE)
    picture.save(GALLERY / f"{name}.jpg", quality=80, optimize=True, progressive=True)


def save_tiles(vitrine):
    for name, (*shot, part) in TILES.items():
        picture = render(vitrine, name, *shot).crop(part)
        picture.save(DEMO / f"tiles/{name}.jpg", quality=85, optimize=True)


def save_film(vitrine):
    first, *rest = (render(vitrine, "pond", frame / FILM_FPS, WATER, FILM_SIZE)
                    for frame in range(round(FILM_SECONDS * FILM_FPS)))
    first.save(GALLERY / "ripples.webp", save_all=True, append_images=rest, quality=45, method=5,
               duration=round(1000 / FILM_FPS), loop=0)


def main(vitrine, *names):
    GALLERY.mkdir(exist_ok=True)
    for name in names or ["tiles", *STILLS, "ripples"]:
        print(f"  GALLERY  {name}", flush=True)
        if name == "ripples":
            save_film(vitrine)
        elif name == "tiles":
            save_tiles(vitrine)
        else:
            save_still(vitrine, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
