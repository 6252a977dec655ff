"""The sums of `make gpu-budget`, on frames of known cost."""
import configparser
import sys

from harness import ROOT

sys.path.append(str(ROOT / "tests/gpu"))
from pacing import Tick, pace  # noqa: E402
from rules import Figures, broken_caps, lateness  # noqa: E402
from strokes import gestures  # noqa: E402


def ticks(*runs):
    """From runs of (count, CPU ms, GPU ms); with no time at all, nothing is shown."""
    return [Tick(1, cpu / 1e3, gpu / 1e3, cpu + gpu > 0, instructions=cpu * 720000)
            for count, cpu, gpu in runs for _ in range(count)]


def played(*runs):
    return Figures(list(pace(ticks(*runs), ticks(*runs))))


def test_frames_that_fit_never_overlap():
    assert not any(each.missed or each.overlapped for each in played((100, 6, 10)).paced)


def test_overlapping_costs_one_refresh_each_time_that_it_begins():
    assert played((100, 10, 10)).missed == 1
    assert played((5, 10, 10), (20, 1, 1), (5, 10, 10)).missed == 1
    assert played((5, 10, 10), (40, 1, 1), (5, 10, 10)).missed == 2
    assert played((5, 10, 10), (3, 0, 0), (5, 10, 10)).missed == 2


def test_overlapped_frames_cost_what_they_do_with_three_buffers():
    assert Figures(list(pace(ticks((600, 10, 10)), ticks((600, 10, 20))))).fps < 51


def test_the_slower_of_the_two_sets_the_rate():
    assert round(played((600, 1, 25)).fps) == round(played((600, 25, 1)).fps) == 40
    assert played((1, 56, 1), (50, 1, 1)).missed == 3


def test_one_late_frame_in_a_hundred_is_the_limit():
    assert not list(lateness(played((1, 10, 10), (99, 1, 1))))
    assert list(lateness(played((1, 10, 10), (49, 1, 1), (1, 10, 10), (49, 1, 1))))


def test_a_cap_fails_when_it_is_exceeded_too_loose_or_missing():
    def faults(**caps):
        ini = configparser.ConfigParser()
        ini["case"] = caps
        return " ".join(broken_caps(played((100, 1, 10)), "case", ini))

    assert faults(gpu="12.4", instructions="0.73") == ""
    assert "over its cap" in faults(gpu="9.9", instructions="0.73")
    assert "too loose" in faults(gpu="12.6", instructions="0.73")
    assert "instructions has no cap" in faults(gpu="11")


def test_seeded_strokes_repeat_and_differ():
    for name in "1", "10", "fling", "next":
        assert gestures(name, 3, "7") == gestures(name, 3, "7")
        assert len({gestures(name, 3, seed) for seed in ("7", "8", None)}) == 3
