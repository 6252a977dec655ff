"""The fleet page in Chromium, with 1,000 simulated units on Mosquitto beside 20."""
import os
import resource
import statistics
import sys
import time
from pathlib import Path

from crowd import Simulated, crowd
from measure import ROOT, report, scratch

sys.path.insert(0, str(ROOT / "tests"))
from desk import start_chromium  # noqa: E402
from fleets import Desk  # noqa: E402
from harness import wait_for  # noqa: E402
from remote import BLUE, PASSWORD, plain, zipped  # noqa: E402
from test_mqtt import Broker  # noqa: E402

FEW, MANY = 20, 1000
WATCH_SECONDS = 10
FILM_BYTES = 1_000_000
# Each gives the page's own milliseconds, once what it waits for has been painted.
PRELUDE = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
window.once = async (condition) => {
  while (!condition()) await painted();
  await painted();
  return performance.now();
};
window.longest = 0;
new PerformanceObserver((list) => {
  for (const { duration } of list.getEntries()) longest = Math.max(longest, duration);
}).observe({ type: "longtask" });
window.listed = once(() => document.querySelector(".tile"));
window.pictured = once(() => document.querySelector(".tile img"));
"""
SEARCH = """
const search = document.getElementById("search");
const start = performance.now();
search.value = arguments[0];
search.dispatchEvent(new Event("input"));
return once(() => true).then((end) => end - start);
"""
POLLS = """return performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes("api/fleet?")).map((poll) => poll.encodedBodySize);"""


def cpu_seconds(pid):
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf(
        "SC_CLK_TCK")


def peak_mib(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def confirm_and_follow(page, count):
    """Seconds from the confirmation until the page says that all are done."""
    page.says("dialog.question", f"It reaches {count:,} screens")
    orders, start = len(page.all(".order")), time.monotonic()
    page.click("dialog.question .primary")
    while len(page.all(".order")) == orders or page.text(".counts").strip() != f"{count:,} done":
        assert time.monotonic() < start + 300, page.text(".order")
        time.sleep(0.1)
    seconds = time.monotonic() - start
    page.find(".order:first-child .results [data-state=done]")
    while len(page.all(".order:first-child .results [data-state=done]")) < count:
        page.run("document.querySelector('.order .results + button').click()")
        time.sleep(0.1)
    return seconds


def watch(page, desk, count):
    page.log_in(desk.url, PASSWORD)
    page.reload()
    figures = {"first list, from a reload": (page.run("return listed"), "ms"),
               "first thumbnail": (page.run("return pictured"), "ms")}
    assert page.text("#count") == f"{count:,} screens"
    before = cpu_seconds(desk.process.pid)
    time.sleep(WATCH_SECONDS)
    busy = (cpu_seconds(desk.process.pid) - before) / WATCH_SECONDS
    first, *polls = page.run(POLLS)
    thumbnails = len(page.all(".tile img"))
    searches = [page.run(SEARCH, words) for words in ["h", "hall 1", "screen-17", ""] * 3]
    return {**figures, "a search, median": (statistics.median(searches), "ms"),
            "a search, slowest": (max(searches), "ms"),
            "the first poll": (first / 1000, "kB"),
            "later polls, mean": (statistics.mean(polls) / 1000, "kB"),
            "thumbnails held by the page": (thumbnails, ""),
            "server's CPU while watched": (100 * busy, "%"),
            "server's memory": (peak_mib(desk.process.pid), "MiB")}


def send(page, desk, count):
    page.click("#tabs a", "Send")
    page.click("#settings summary")
    page.type("#setting-hours-wake", "5m\n")
    page.click("#settings button", "Send these settings")
    setting = confirm_and_follow(page, count)
    archive = desk.scratch / "show.zip"
    archive.write_bytes(zipped({"show.ini": plain(BLUE), "film.bin": os.urandom(FILM_BYTES)}))
    page.choose("#zip", archive)
    return {"a setting, until all are shown as done": (setting, "s"),
            "a show of 1 MB, the same": (confirm_and_follow(page, count), "s"),
            "server's peak memory, with the downloads": (peak_mib(desk.process.pid), "MiB"),
            "page's longest task, if over 50 ms": (page.run("return longest"), "ms")}


def count_visits(page, count):
    page.run("longest = 0")
    start = time.monotonic()
    page.click("#tabs a", "Visits")
    page.says("#visits-note", f"From {count:,} screens")
    assert page.text(".totals dd") == f"{count * 28 * 25:,}"
    return {"a month of visits, until charted": (time.monotonic() - start, "s"),
            "page's longest task in that": (page.run("return longest"), "ms")}


def measure(page, count):
    """Every tenth unit fetches without TLS, and every fiftieth has a problem."""
    units = [Simulated(f"screen-{number}", number % 10 > 0, groups=[f"hall {number % 12}"],
                       problems=["the board is at 81 °C"] * (number % 50 == 0))
             for number in range(count)]
    folder = scratch()
    with Broker(folder) as broker, crowd(broker.port, units):
        broker.listener.terminate()
        desk = Desk(folder / "desk", broker.url)
        desk.command[:0] = ["prlimit", "--nofile=1024"]  # as on a desktop
        with desk:
            wait_for(lambda: len(healths := desk.healths()) == count
                     and "unknown" not in healths.values())
            figures = {**watch(page, desk, count), **send(page, desk, count),
                       **count_visits(page, count)}
            assert not page.errors()
            page.open("about:blank")
    return figures


def run():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8 * MANY), most))
    with start_chromium(scratch()) as page, page.visit():
        page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": PRELUDE})
        few, many = measure(page, FEW), measure(page, MANY)
    for what, (figure, unit) in many.items():
        small = few[what][0]
        report(f"{MANY:,} units: {what}", f"{figure:.1f} {unit}",
               f"{small:.1f} with {FEW}" + (f", so {figure / small:.1f}x" if small else ""))
