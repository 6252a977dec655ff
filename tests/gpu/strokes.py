"""Gesture files. With a seed, fingers take other paths, at about the usual paths' speed."""
import math
import random
from collections.abc import Callable

Path = Callable[[float], tuple[float, float]]

TOUCH = 1  # the second at which the first finger lands, or the first key is pressed
CHANGE = 3  # seconds from one change of scene to the next


def sweep(seconds: float) -> tuple[float, float]:
    return 0.5 + 0.3 * math.sin(2 * seconds), 0.5 - 0.25 * math.sin(3 * seconds)


def circle(finger: int) -> Path:
    return lambda seconds: (0.1 + 0.2 * (finger % 5) + 0.07 * math.sin(2 * seconds + finger),
                            0.3 + 0.4 * (finger // 5) + 0.15 * math.cos(2 * seconds + finger))


def wander(dice: random.Random, reach: tuple[float, float], pace: tuple[float, float]) -> Path:
    """A Lissajous figure of about that size and speed, anywhere clear of the edges."""
    def axis(size: float, speed: float) -> Callable[[float], float]:
        size *= dice.uniform(0.7, 1.3)
        speed *= dice.uniform(0.7, 1.3)
        middle, phase = dice.uniform(0.06 + size, 0.94 - size), dice.uniform(0, math.tau)
        return lambda seconds: middle + size * math.sin(speed * seconds + phase)

    across, down = map(axis, reach, pace)
    return lambda seconds: (across(seconds), down(seconds))


def scribbles(dice: random.Random) -> list[Path]:
    """Ten fingers at about 800 pixels a second, which cross each other's paths."""
    return [wander(dice, (0.1, 0.15), (4, 5)) for _ in range(10)]


def drag(paths: list[Path], start: float, seconds: float) -> str:
    steps = range(round(seconds * 30) + 1)
    return "".join(
        ["%.4f %s %d %.4f %.4f\n" % (start + step / 30, "move" if step else "down", finger,
                                     *path(step / 30))
         for step in steps for finger, path in enumerate(paths)]
        + [f"{start + steps[-1] / 30:.4f} up {finger}\n" for finger in range(len(paths))])


def gestures(name: str, seconds: float, seed: str | None) -> str:
    """For `seconds` from TOUCH on."""
    dice = random.Random(seed or name)
    one = [wander(dice, (0.3, 0.25), (2, 3)) if seed else sweep]
    match name:
        case "0" | "idle":
            return ""
        case "1":
            return drag(one, TOUCH, seconds)
        case "2":
            return drag([circle(0), circle(8)], TOUCH, seconds)
        case "10":
            return drag([wander(dice, (0.07, 0.15), (2, 2)) if seed else circle(finger)
                         for finger in range(10)], TOUCH, seconds)
        case "scribble":
            return f"{TOUCH} key plus\n" + drag(scribbles(dice), TOUCH, seconds)
        case "undo":
            lines = (drag(scribbles(dice), TOUCH, seconds / 2 - 0.1)
                     + drag(scribbles(dice)[1:], TOUCH + seconds / 2, seconds / 2)
                     + "".join(f"{TOUCH + seconds * (0.55 + step / 25):.4f} key u\n"
                               for step in range(10))).splitlines(keepends=True)
            return "".join(sorted(lines, key=lambda line: float(line.split()[0])))
        case "fling":
            x, end = (dice.uniform(0.3, 0.7), dice.uniform(0.1, 0.4)) if seed else (0.5, 0.2)
            return "".join(f"{at} down 0 {x:.4f} 0.9\n{at + 0.2} move 0 {x:.4f} {end:.4f}\n"
                           f"{at + 0.2} up 0\n" for at in range(TOUCH, TOUCH + round(seconds)))
        case "swipes":
            return "".join(f"{at} down 0 0.8 0.5\n{at + 0.4} move 0 0.4 0.5\n{at + 0.4} up 0\n"
                           for at in range(TOUCH, TOUCH + round(seconds)))
        case "taps":
            return "".join(f"{at} down 0 0.8 0.5\n{at + 0.1} up 0\n"
                           for at in range(TOUCH, TOUCH + round(seconds)))
        case "pinch":
            def finger(side: int, start: float, end: float) -> Path:
                return lambda time: (0.5 + side * (start + (end - start) * time / 0.5), 0.45)

            def fling(at: float, x: float, y: float) -> str:
                return drag([lambda time: (0.5 + x * time, 0.45 + y * time)], at, 0.2)

            # In by ten, about, a rest in which it sharpens, and out again.
            return (drag([finger(side, 0.03, 0.3) for side in (-1, 1)], TOUCH, 0.5)
                    + fling(TOUCH + 0.6, dice.uniform(1, 2), 0.6) + fling(TOUCH + 1.4, -2, -1)
                    + drag([lambda time: (0.5, 0.45)], TOUCH + 2.1, 0.1)
                    + drag([finger(side, 0.3, 0.02) for side in (-1, 1)], TOUCH + 3.2, 0.5))
        case "link":
            return f"{TOUCH} key Tab\n" * 3 + f"{TOUCH + 1} key Return\n"
        case "cards":
            return "".join(f"{at} key Tab\n{at + 0.3} key Return\n"
                           for at in range(TOUCH, TOUCH + round(seconds)))
        case "panel":
            slide: list[Path] = [lambda time: (0.87 + 0.07 * math.sin(4 * time), 0.19)]
            return (f"{TOUCH} down 0 0.971 0.052\n{TOUCH + 0.05} up 0\n"
                    + drag(slide, TOUCH + 0.5, seconds - 0.5))
        case "bar":
            along: list[Path] = [lambda time: (0.52 + 0.24 * math.sin(2 * time), 0.92)]
            return drag(along, TOUCH, seconds - 1) + f"{TOUCH + seconds - 0.7} key space\n"
        case "next":
            # Straight up or down, since a drag to the side would change the scene again.
            x = one[0](0)[0]
            upright: list[Path] = [lambda time: (x, one[0](time)[1])]
            return "".join(f"{at} key Page_Down\n" + drag(upright, at + 1.6, 0.6)
                           for at in range(TOUCH, TOUCH + round(seconds), CHANGE))
    raise ValueError(f"no strokes are called {name}")
