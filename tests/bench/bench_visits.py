"""Asking for visits, after a year in which 500 scenes were all used every day."""
import datetime
import hashlib
import json
import os
import time
from pathlib import Path
from unittest import mock

from bench_remote import STILL, playing
from measure import output_of, report, scratch


def store_a_year(folder):
    folder.mkdir(parents=True)
    scenes = {f"IMG_{number:04}": [12, 140, 300000] for number in range(500)}
    text = json.dumps({"format": 1, "visits": 200, "scenes": scenes}, indent=2)
    for day in range(365):
        date = datetime.date(2026, 1, 1) + datetime.timedelta(day)
        (folder / f"{date}.json").write_text(text)
        (folder / f"{date}.json.twin").write_text(
            f"{hashlib.sha256(text.encode()).hexdigest()}\n{text}")
    return sum(file.stat().st_size for file in folder.iterdir())


def run():
    folder = scratch()
    (folder / "show.ini").write_text(STILL)
    state = scratch()
    report("on the disk", f"{store_a_year(state / 'vitrine/visits') / 2**20:.1f} MiB")
    with mock.patch.dict(os.environ, XDG_STATE_HOME=str(state)), \
            playing(scratch(), folder, "--size", "320x180") as (player, ctl):
        def loop_milliseconds():
            return int(Path(f"/proc/{player.pid}/schedstat").read_text().split()[0]) / 1e6

        def peak():
            status = Path(f"/proc/{player.pid}/status").read_text()
            return int(status.partition("VmHWM:")[2].split()[0]) / 1024

        at_rest = peak()
        for what, month in ("a month", ["2026-03"]), ("the year", []):
            start, before = time.perf_counter(), loop_milliseconds()
            size = len(output_of(*ctl, "visits", *month))
            report(f"{what}, {size / 1e6:.1f} MB of CSV",
                   f"{1000 * (time.perf_counter() - start):.0f} ms",
                   f"{loop_milliseconds() - before:.0f} ms of it on the frames' thread;"
                   f" peak memory {peak() - at_rest:+.0f} MiB")
