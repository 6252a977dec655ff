"""A telling moment of each scene that Vitrine ships, for the gallery and the reference pictures."""
import math
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
SHOWS = {**{folder.name: folder for folder in sorted((ROOT / "assets/templates").iterdir())},
         "demo": ROOT / "assets/demo"}


@dataclass
class Shot:
    seconds: float = 1
    events: list = field(default_factory=list)
    keys: str = ""  # overrides, as for --set
    clock: str = "10:40"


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


def scenes(show):
    return re.findall(r"^\[scene (.+)\]", (SHOWS[show] / "show.ini").read_text(), re.M)


WATER = (tap(0, 0.1, 0.36, 0.24) + tap(1, 0.6, 0.66, 0.27)
         + stroke(2, 0.5, 1.1, wave(0.16, 0.8, 0.68, -0.09, 0.8)))
BRUSH = stroke(0, 0, 1.6, wave(0.2, 0.66, 0.48, 0.17, 2.25), lift=False)
STIR = stroke(0, 0, 3.3, lambda t: (0.5 + 0.3 * math.sin(6.6 * t), 0.45 - 0.25 * math.sin(9.9 * t)),
              lift=False)
# Each is named SHOW/SCENE, with a third part for another look of the same scene.
SHOTS = {f"{show}/{scene}": Shot() for show in SHOWS for scene in scenes(show)} | {
    "starter/paint": Shot(1.6, BRUSH),
    "museum/film": Shot(3),
    "photo-frame/photos": Shot(1.1, tap(0, 0.1, 0.5, 0.45), "photos.order=name"),
    "colouring/dinosaur": Shot(1.2, stroke(0, 0.1, 1, wave(0.45, 0.62, 0.56, 0.04, 3))),
    "shader-art/marbling": Shot(3.3, STIR),
    "menu-board/lunch": Shot(clock="12:45"),
    "demo/cafe": Shot(4),
    "demo/paint": Shot(1.6, BRUSH),
    "demo/paint/fine": Shot(1.6, BRUSH, "paint.radius=0.06"),
    "demo/paint/soft": Shot(1.6, BRUSH, "paint.paint=spotlight paint.edge=soft"),
    "demo/pond": Shot(1.5, WATER),
    "demo/pond/oil": Shot(3.3, STIR, "pond.effects=fluid"),
    "demo/pond/hatched": Shot(keys="pond.effects=hatch"),
    "demo/teapot/engraved": Shot(0.5, keys="teapot.model=vase.glb"),
    "demo/fluid": Shot(3.3, STIR),
    "demo/ghost": Shot(2.6, tap(0, 0.1, 0.3, 0.3) + stroke(1, 0, 2.6, lambda t: (
        0.42 + 0.4 * t ** 9, 0.6 - 0.05 * t ** 9), lift=False)),
    "demo/teapot": Shot(0.5),
    "demo/chart": Shot(3, [(0, "hover 0.53 0.64"), (0, "wheel -6")]),
    "demo/silk": Shot(3),
    "demo/studio": Shot(2, [(1 + step / 30,
                             "hover %.4f %.4f" % wave(0.3, 0.88, 0.33, 0.08, 1)(step / 30))
                            for step in range(31)]),
}


def render(vitrine, name, size, shot=None, arguments=()):
    """`size` is as for --size."""
    (show, scene), shot = name.split("/")[:2], shot or SHOTS[name]
    with tempfile.TemporaryDirectory() as scratch:
        gestures, picture = Path(scratch, "gestures.txt"), Path(scratch, "picture.png")
        folder = Path(scratch, "show")
        subprocess.run([vitrine, "new", folder, "--template", show], check=True,
                       stdout=subprocess.DEVNULL)
        gestures.write_text("".join("%.4f %s\n" % event
                                    for event in sorted(shot.events, key=lambda event: event[0])))
        subprocess.run([vitrine, "render", folder, "--scene", scene, "-o", picture,
                        "--size", str(size), "--at", f"{shot.seconds:.4f}",
                        "--clock", f"2027-05-15T{shot.clock}",
                        *(f"--set={key}" for key in shot.keys.split()), *arguments,
                        *["--input", gestures] * bool(shot.events)], check=True)
        return Image.open(picture).convert("RGB")
