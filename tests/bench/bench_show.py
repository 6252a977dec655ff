"""Starting, reloading and the commands, on usual shows and on far larger ones."""
import json
import os
import socket
import statistics
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
from measure import VITRINE, output_of, report, scratch
from PIL import Image


def status(path):
    try:
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(str(path))
            link.sendall(b'{"verb": "status"}\n')
            return json.loads(link.makefile().readline())["result"]
    except OSError:
        return {}


def until(condition):
    began = time.monotonic()
    while not condition():
        assert time.monotonic() - began < 60
        time.sleep(0.002)
    return (time.monotonic() - began) * 1000


def play(folder, meanwhile=None):
    """Milliseconds to the first frame, MiB of PSS then, and what `meanwhile` gives."""
    path = scratch() / "socket"
    player = subprocess.Popen([VITRINE, folder, "--backend", "headless", "--socket", path],
                              stderr=subprocess.DEVNULL)
    try:
        first_frame = until(lambda: status(path).get("frames_drawn"))
        rollup = Path(f"/proc/{player.pid}/smaps_rollup").read_text()
        pss = int(rollup.split("\nPss:")[1].split()[0]) / 1024
        return first_frame, pss, meanwhile and meanwhile(path)
    finally:
        player.terminate()
        player.wait()


def photos(count):
    folder = scratch()
    coarse = np.random.default_rng(1).integers(0, 256, (30, 40, 3), np.uint8)
    Image.fromarray(coarse).resize((4000, 3000), Image.BICUBIC).save(folder / "IMG_0.jpg")
    for number in range(1, count):
        os.link(folder / "IMG_0.jpg", folder / f"IMG_{number}.jpg")
    return folder


def cpu_to_add_photos(count, size):
    """The median milliseconds for one more, in the player and all that it starts."""
    folder, path = scratch(), scratch() / "socket"
    coarse = np.random.default_rng(2).integers(0, 256, (30, 40, 3), np.uint8)
    photo = scratch() / "a.jpg"
    Image.fromarray(coarse).resize(size, Image.BICUBIC).save(photo, quality=40)
    data = photo.read_bytes()
    for number in range(count):
        (folder / f"IMG_{number}.jpg").write_bytes(data + b"%d" % number)

    def spent(change):
        def caught_up():
            time.sleep(0.2)
            now = status(path)
            return now.get("change", 0) > change and now["last_good_copy"] == "current"
        until(caught_up)
        time.sleep(1)
        fields = Path(f"/proc/{player.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) * 1000 / os.sysconf("SC_CLK_TCK")

    player = subprocess.Popen([VITRINE, folder, "--backend", "headless", "--socket", path, "--set",
                               "show.duration=0", "--set", "show.transition=none"],
                              stderr=subprocess.DEVNULL)
    try:
        totals = [spent(0)]
        for number in range(7):
            change = status(path)["change"]
            (folder / f"new {number}.jpg").write_bytes(data + b"new %d %d" % (count, number))
            totals.append(spent(change))
        return statistics.median(np.diff(totals))
    finally:
        player.terminate()
        player.wait()


def timed(*command):
    def once():
        began = time.monotonic()
        output_of(VITRINE, *command)
        return (time.monotonic() - began) * 1000
    return min(once() for _ in range(3))


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    header = struct.pack(">II5B", width, height, 8, 2, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header)
            + chunk(b"IDAT" + zlib.compress(bytes(1000))) + chunk(b"IEND"))


def run():
    few, many = photos(20), photos(2000)
    runs = [(play(few), play(many)) for _ in range(8)][1:]
    for index, unit, what in (0, "ms", "first frame"), (1, "MiB", "PSS"):
        small, large = (statistics.median(run[side][index] for run in runs) for side in (0, 1))
        report(f"{what}, 2,000 photos over 20 ({large:.0f} and {small:.0f} {unit})",
               f"{large / small:.2f}x", "about 1")

    for size in (480, 270), (4000, 3000):
        small, large = (cpu_to_add_photos(count, size) for count in (20, 2000))
        report(f"CPU to add a {size[0]}x{size[1]} photo, 2,000 over 20 "
               f"({large:.0f} and {small:.0f} ms)",
               f"{large / small:.2f}x", "under 2")

    def edit(path):
        (few / "show.ini").write_text("[scene new]\ntype = picture\nimage = IMG_7.jpg\n")
        return until(lambda: status(path).get("scene") == "new")
    report("saving a show to its new 12 MP scene on screen", f"{play(few, edit)[2]:.0f} ms",
           "under 1000")

    for count in 200, 2000:
        (many / "show.ini").write_text("".join(
            f"[scene {n}]\ntype = picture\nimage = img_{n}.JPG\ncaption = Number {n}\n"
            for n in range(count)))
        report(f"render, a show.ini of {count} scenes, every name in the wrong case",
               f"{timed('render', many, '--stats'):.0f} ms")
    unit = scratch() / "unit.ini"
    unit.write_text("[hours]\ntimezone = Europe/London\nopen = Tue-Sun 09:45-17:15\n")
    for days in 365, 3650:
        report(f"hours, {days} days", f"{timed('hours', '--unit', unit, '--days', days):.0f} ms")

    past_limits = {
        "show.ini": "; padding\n" * 200_000,
        "huge.png": png_header(30_000, 30_000),
        "deep.md": ">" * 100_000 + " words",
        "long.md": "words " * 4_000_000,
        "deep.html": "<div>" * 100_000,
        "huge.stl": None,
    }
    for name, content in past_limits.items():
        path = scratch() / name
        path.write_bytes(content.encode() if isinstance(content, str) else content or b"")
        if content is None:
            os.truncate(path, 300 << 20)
        began = time.monotonic()
        done = subprocess.run(["prlimit", f"--data={512 << 20}", VITRINE, "check", path],
                              capture_output=True, text=True)
        assert done.returncode == 1 and name in done.stdout, done
        report(f"refusing {name}, past a limit, within 512 MiB",
               f"{(time.monotonic() - began) * 1000:.0f} ms", "under 1000")
