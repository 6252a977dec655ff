"""A ticker's frames, what a clock adds to a start, and how soon an edited file shows."""
import json
import resource
import statistics
import subprocess
import time
from pathlib import Path

from measure import VITRINE, output_of, report, scene_figures, scratch

NEWS = "The harbour tour leaves from the north door at half past two\n"
BAND = "1920x96"


def make_show(keys: str, news: str = NEWS) -> Path:
    folder = scratch()
    (folder / "news.txt").write_text(news)
    (folder / "show.ini").write_text(f"[scene a]\ntype = text\nbackground = #102030\n{keys}\n")
    return folder


def cpu_seconds(*command: object) -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output_of("env", "LP_NUM_THREADS=0", *command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return min(once() for _ in range(3))


def ticker_ms(news: str) -> float:
    show = make_show("file = news.txt\nticker = yes", news)
    return float(scene_figures(show, "--size", BAND, "--seconds", 1)["cpu_ms_per_frame"])


def drawtext_ms() -> float:
    """FFmpeg's scrolling text, as home-made signs use it."""
    font = output_of("fc-match", "-f", "%{file}", "Inter:medium")
    ticker = (f"color=0x102030:{BAND}:60,format=bgr0,drawtext=fontfile={font}:fontsize=54"
              f":fontcolor=white:y=20:x=-mod(3*n\\,1500):text={NEWS.strip() * 3}")
    few, many = (cpu_seconds("ffmpeg", "-v", "error", "-f", "lavfi", "-i", ticker, "-frames",
                             frames, "-f", "null", "-") for frames in (1, 501))
    return (many - few) * 2


def seconds_to_show_an_edit() -> float:
    """Until the new words are up and begin to fade in."""
    show, socket = make_show("file = news.txt"), scratch() / "ctl.sock"

    def await_words(words: str) -> None:
        for _ in range(3000):
            status = subprocess.run([VITRINE, "ctl", "--socket", socket, "status", "--json"],
                                    capture_output=True).stdout
            if status and json.loads(status).get("text", {}).get("lines") == [words]:
                return
            time.sleep(0.01)
        raise TimeoutError(words)

    def edit(number: int) -> float:
        time.sleep(1.5)
        start, words = time.monotonic(), f"{number} {NEWS.strip()}"
        (show / "news.txt").write_text(words)
        await_words(words)
        return time.monotonic() - start

    with subprocess.Popen([VITRINE, show, "--backend", "headless", "--socket", socket],
                          stderr=subprocess.DEVNULL) as player:
        try:
            await_words(NEWS.strip())
            return statistics.median(map(edit, range(5)))
        finally:
            player.terminate()


def run() -> None:
    short = ticker_ms(NEWS)
    report(f"ticker at {BAND}: CPU a frame", f"{short:.2f} ms")
    report("the same, over FFmpeg's drawtext", f"{short / drawtext_ms():.2f}x")
    report("1,000 lines, over one", f"{ticker_ms(NEWS * 1000) / short:.2f}x")
    label, clock = (cpu_seconds(VITRINE, "render", make_show(f"words = {words}"), "--size", BAND,
                                "--stats", "--clock", "2027-01-02T12:00")
                    for words in ("12:00", "{time}"))
    report("CPU that a clock adds to a label's start", f"{(clock - label) * 1000:.0f} ms")
    report("from saving a file to its words, at 1080p", f"{seconds_to_show_an_edit():.2f} s",
           "under 1 s")
