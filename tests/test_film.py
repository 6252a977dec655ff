"""Films and sound files: their controls, seeking, covers, and what follows their end."""
import numpy as np
import pytest
from clips import ffmpeg
from harness import wait_for
from test_sound import Listener
from test_video import scene

SOUNDS = "a.mp3", "a.m4a", "a.aac", "a.wav", "a.flac", "a.ogg", "a.opus"


def test_each_kind_of_sound_file_plays_to_its_end_with_no_frames(show):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1.5", *(show.folder / name for name in SOUNDS))
    show.write("show.ini", "[scene all]\ntype = picture\n" + "".join(
        f"[zone z{number}]\nat = 0, 0, 1, 1\ntype = video\nvideo = {name}\nloop = no\n"
        for number, name in enumerate(SOUNDS)))
    show.render(size=(64, 36), at=60)
    ends = [zone["video"]["position"] for zone in show.stats["status"]["zones"]]
    assert ends == pytest.approx([1.5] * len(SOUNDS), abs=0.05)
    assert show.stats["frames_drawn"] < 10


def test_a_sound_file_loops_with_no_gap(show):
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.25|0.125:s=48000:d=0.3", show.folder / "a.flac")
    with Listener(show, "[scene a]\ntype = video\nvideo = a.flac\nloop = yes\n") as player:
        def longest_run():
            steady = np.r_[False, (player.samples() == (8192, 4096)).all(axis=1), False]
            return np.diff(np.flatnonzero(np.diff(steady)))[::2].max(initial=0)
        wait_for(lambda: longest_run() > 0.65 * 48000)
