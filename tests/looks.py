"""The reference pictures in tests/looks, and how far a picture is from its own.
usage: looks.py VITRINE [NAME...]    draws those, or else all that have changed, anew"""
import platform
import sys

import numpy as np
from PIL import Image
from shots import ROOT, SHOTS, render

LOOKS = ROOT / "tests/looks"
# Each release of Debian has its own Inter and librsvg. The oldest's pictures serve the others
# wherever those have none of their own.
OLDEST, CODENAME = "bookworm", platform.freedesktop_os_release().get("VERSION_CODENAME", "other")
SIZE, PATCH = 640, 20
# In levels of 255, for the worst patch. They leave room for WebP, and for another Mesa or FreeType.
MOST_TINT, MOST_GRAIN = 8, 6


def path_in(release, name):
    return LOOKS / release / f"{name.replace('/', '.')}.webp"


def path_of(name):
    return path_in(CODENAME if path_in(CODENAME, name).exists() else OLDEST, name)


def unused():
    return set(LOOKS.glob("*/*")) - {path_in(release.name, name)
                                     for release in LOOKS.iterdir() for name in SHOTS}


def draw(vitrine, name, shot=None):
    return render(vitrine, name, SIZE, shot, ["--fps=20"])


def patches(rows):
    height, width = rows.shape[:2]
    return rows.reshape(height // PATCH, PATCH, width // PATCH, PATCH, -1).mean(axis=(1, 3))


def measures(picture):
    """Each patch's colour, and how much its light changes from pixel to pixel, down and across."""
    grey = np.asarray(picture.convert("L"), float)
    steps = np.dstack([np.abs(grey - np.roll(grey, 1, axis)) for axis in (0, 1)])
    return patches(np.asarray(picture, float)), patches(steps)


def changes(picture, name):
    """What an eye would see as different from the reference, in words."""
    if not path_of(name).exists():
        return ["there is no reference"]
    reference = Image.open(path_of(name)).convert("RGB")
    if picture.size != reference.size:
        return ["the size differs"]
    found = []
    for what, most, ours, theirs in zip(("colour", "grain"), (MOST_TINT, MOST_GRAIN),
                                        measures(picture), measures(reference)):
        error = np.abs(ours - theirs).max(axis=2)
        y, x = np.unravel_index(error.argmax(), error.shape)
        if error.max() > most:
            found.append(f"the {what} is {error.max():.0f} levels out at {x * PATCH}, {y * PATCH}")
    return found


def main(vitrine, *names):
    for stale in unused():
        stale.unlink()
    for name in names or SHOTS:
        picture = draw(vitrine, name)
        if names or changes(picture, name):
            path = path_in(CODENAME, name)
            print(f"  LOOK  {path.relative_to(ROOT)}", flush=True)
            path.parent.mkdir(exist_ok=True)
            picture.save(path, quality=88, method=6)


if __name__ == "__main__":
    main(*sys.argv[1:])
