"""Fingers for the tests of captions, the panel and the service menu, on a 7 inch screen."""
import numpy as np

SIZE = (800, 480)


class Script:
    """A gesture file, written in pixels, that keeps its own time."""

    def __init__(self):
        self.time = 0.0
        self.text = ""

    def add(self, line, wait=0.02):
        self.text += f"{self.time:.3f} {line}\n"
        return self.wait(wait)

    def wait(self, seconds):
        self.time += seconds
        return self

    def touch(self, verb, at, finger=0):
        return self.add(f"{verb} {finger} {at[0] / SIZE[0]:.5f} {at[1] / SIZE[1]:.5f}")

    def drag(self, *places):
        self.touch("down", places[0])
        for place in places[1:]:
            self.touch("move", place)
        return self.add("up 0")

    def tap(self, *places):
        for place in places:
            self.drag(place)
        return self

    def hover(self, at):
        return self.add(f"hover {at[0] / SIZE[0]:.5f} {at[1] / SIZE[1]:.5f}")

    def keys(self, *names):
        for name in names:
            self.add(f"key {name}")
        return self

    def play(self, show, *arguments, settle=0.2):
        return show.render(*arguments, size=SIZE, at=round(self.time + settle, 3),
                           gestures=self.text)


def bounds(mask):
    """Left, top, right and bottom of what is set."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def contrast(one, other):
    """WCAG's ratio."""
    def luminance(rgb):
        level = np.divide(rgb, 255)
        linear = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return np.maximum(luminance(one) / luminance(other), luminance(other) / luminance(one))


def coloured(picture, colour, within=3):
    return (abs(picture - colour) <= within).all(axis=2)
