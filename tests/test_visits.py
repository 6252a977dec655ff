"""Counting visits, as a curator, a script and Prometheus meet it. tests/unit/visits.c has the
rules of a visit and of the disk."""
import csv
import datetime
import io
import json
import shutil
import subprocess
import time

import pytest
from desk import PHONE, chromium, page  # noqa: F401
from harness import ROOT, VITRINE, Player, wait_for
from remote import (BLUE, GREEN, PASSWORD, RED, TINY, Served, Unit, make_folder, plain,
                    read_folder, state_folder)
from selenium.webdriver.common.keys import Keys
from test_mqtt import Broker

HEADER = "date,scene,visits,touches,seconds\n"
AWKWARD = '=1+1;@"地図\\",<b>'
SHOW = ("[show]\ntransition = none\n" + plain(RED, "menu") + plain(GREEN, AWKWARD) + "key = BTN_0\n"
        + plain(BLUE, "unseen"))
# A zone in which it is about noon, so that no test meets midnight.
HOURS_AHEAD = 12 - time.gmtime().tm_hour
NOON = "--set", f"hours.timezone=Etc/GMT{-HOURS_AHEAD:+d}"
TODAY = str((datetime.datetime.now(datetime.timezone.utc)
             + datetime.timedelta(hours=HOURS_AHEAD)).date())
STORED = ("2026-11-02,\"'=cmd;'@x, \"\"<b>\"\"\",1,2,3\n2026-11-02,menu,12,40,95\n"
          "2026-11-02,地図,7,88,412\n2026-11-28,menu,30,71,140\n")


def taps(*times, x=0.2):
    return "".join(f"{at} down 0 {x + n / 50} .5\n{at + 0.05} up 0\n" for n, at in enumerate(times))


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "show", {"show.ini": SHOW})


@pytest.fixture
def stored():
    shutil.copytree(ROOT / "tests/visits-1", state_folder() / "visits")


def test_only_visitors_count_and_a_render_keeps_nothing(show, tmp_path):
    def counted(gestures, *arguments, at):
        show.render("--unit", tmp_path / "unit.ini", *arguments, size=TINY, at=at,
                    gestures=gestures)
        return show.stats["status"]["visits_today"], show.stats["status"]["touches_today"]

    show.write("show.ini", SHOW)
    (tmp_path / "unit.ini").write_text("[unit]\npin = 4821\n")
    people = taps(1, 2) + "3 key BTN_0\n4 hover .5 .5\n4.1 press\n4.2 release\n5 wheel 1\n"
    passing_mouse = "70 hover .1 .5\n71 hover .9 .5\n"
    in_a_corner = "80 down 0 .01 .01\n80.2 up 0\n"
    assert counted(people + passing_mouse + in_a_corner, "--set", "show.idle=0", at=81) == (2, 5)
    ghost = "".join(f"{at} down 0 .5 .5\n{at}.1 up 0\n" for at in range(1, 20))
    assert counted(ghost, "--set", "show.idle=3s", "--set", "show.attract=demo", at=21) == (1, 3)
    technician = "1 down 0 .01 .01\n5 up 0\n" + "".join(
        f"6.{n} key {digit}\n" for n, digit in enumerate("4821")) + taps(7)
    assert counted(technician, at=8) == (0, 0)
    assert counted(taps(1), "--clock", "2027-03-26T03:00", "--set", "hours.open=09:00-17:00",
                   at=2) == (0, 0)
    # Summer time began that morning, so the day ends at 23:00 UTC. The visit is the old day's.
    assert counted(taps(1, 3, 4), "--clock", "2027-03-28T22:59:58Z", "--set",
                   "hours.timezone=Europe/London", at=5) == (0, 2)
    assert not (state_folder() / "visits").exists()


def test_counts_outlast_a_kill_and_a_stop_and_reach_every_reader(tmp_path, folder):
    def rows(text):
        return [row[:4] for row in csv.reader(io.StringIO(text))][1:]

    gestures = tmp_path / "gestures.txt"
    gestures.write_text(taps(0.1, 0.3) + "0.5 key BTN_0\n")
    with Player(tmp_path, folder, *NOON, "--input", gestures, size=TINY) as player:
        wait_for((state_folder() / f"visits/{TODAY}.json").exists)
        player.process.kill()
        player.process.wait()

    with Served(tmp_path, folder, *NOON, "--input", gestures) as unit:
        wait_for(lambda: unit.status()["scene"] == AWKWARD)
        unit.ctl("goto", "unseen")
        unit.send(verb="input", events=[{"type": "down", "finger": 0, "x": 0.5, "y": 0.5},
                                        {"type": "up", "finger": 0}, {"type": "key", "key": "a"}])
        text = unit.ctl("visits").stdout
        assert text.startswith(HEADER) and rows(text) == [
            [TODAY, "'=1+1;'@\"地図\\\",<b>", "2", "0"], [TODAY, "menu", "2", "6"]]
        assert unit.ctl("visits", TODAY[:7]).stdout == unit.send(verb="visits")["result"] == text
        assert unit.ctl("visits", "--totals").stdout.startswith(
            f"date,visits,touches,seconds\n{TODAY},2,6,")
        assert unit.ctl("visits", "2001-01").stdout == HEADER
        with open("/dev/full", "w") as full:
            assert subprocess.run([VITRINE, "ctl", "--socket", unit.socket, "visits"], stdout=full,
                                  stderr=subprocess.DEVNULL).returncode == 1
        for wrong in "2027-13", "2027-1", "../shows", "":
            assert "is not a month" in unit.ctl("visits", wrong, status=1).stderr

        download = unit.http(f"/api/visits.csv?month={TODAY[:7]}")
        assert download.data == text.encode("utf-8-sig")
        assert download.headers["Content-Type"] == "text/csv; charset=utf-8"
        assert unit.http("/api/visits.csv?month=2001-01").data == HEADER.encode()
        assert unit.http("/api/visits.csv?month=%ff").status == 400
        assert unit.http("/api/visits.csv", Authorization=None).status == 401

        metrics = unit.http("/metrics").data
        subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)
        for line in ("visits_today 2", "touches_today 6", "visits_total 1", "touches_total 3",
                     'scene_visits_total{scene="=1+1;@\\"地図\\\\\\",<b>"} 1'):
            assert f"\nvitrine_{line}\n" in metrics.decode()

    with Player(tmp_path, folder, *NOON, size=TINY) as player:
        assert player.ctl("visits").stdout == text
        assert player.status()["touches_today"] == 6


def test_format_1_is_read_and_comes_by_mqtt_within_the_brokers_limit(tmp_path, folder, stored):
    """The day of October is more than the control socket takes at once, too."""
    scenes = {f"{n:0250}": [1, 1, 1000] for n in range(1000)}
    make_folder(state_folder(), {"visits/2026-10-01.json": json.dumps(
        {"format": 1, "visits": 1, "scenes": scenes})})
    with Broker(tmp_path, overall="max_packet_size 8000\n") as broker, \
            Unit(tmp_path, folder, mqtt=broker.url) as unit:
        assert unit.ctl("visits", "2026-10").stdout == HEADER + "".join(
            f"2026-10-01,{name},1,1,1\n" for name in scenes)
        wait_for(lambda: broker.status().get("online"))
        reply = broker.order(id="a", verb="visits", argument="2026-11")
        assert reply["result"] == HEADER + STORED and "warnings" not in reply
        assert reply["totals"].split() == [
            "date,visits,touches,seconds", "2026-11-02,14,130,510", "2026-11-28,30,71,140"]
        assert reply["months"] == ["2026-10", "2026-11", "undated"]
        assert "totals" not in wait_for(lambda: broker.status().get("last_command"))
        reply = broker.order(id="b", verb="visits")
        assert not reply["ok"] and "larger than the broker allows" in reply["errors"][0]
    assert read_folder(ROOT / "tests/visits-1").items() <= read_folder(
        state_folder() / "visits").items()


def test_the_tab_charts_a_month_and_says_when_it_is_stale(tmp_path, folder, stored, page):  # noqa
    with Served(tmp_path, folder, *NOON) as unit:
        page.log_in(f"http://127.0.0.1:{unit.port}/#visits", PASSWORD)
        page.says(".visits .nothing", "No visits in")
        page.says(".visits .messages", "clock was not set")
        page.find("[aria-label='Earlier month']").send_keys(Keys.ENTER)
        page.find(".visits .totals")
        assert [each.text for each in page.all(".totals dd")] == ["44", "201", "11 min", "15 s"]
        assert [each.text for each in page.all(".scenes tbody th")] == [
            "menu", "地図", '=cmd;@x, "<b>"']
        heights = [float(bar.get_attribute("height")) for bar in page.all(".visits .value")]
        assert len(heights) == 30 and heights[1] / heights[27] == pytest.approx(14 / 30)
        assert heights.count(0) == 28

        page.find(".visits .plot").send_keys(Keys.HOME, Keys.ARROW_RIGHT)
        assert page.focused().get_attribute("aria-valuetext").endswith(
            "2 Nov: 14 visits · 130 touches · 8 min 30 s")
        page.click(".visits-tools button", "CSV by scene")
        saved = page.downloads / "visits-gallery-07-2026-11.csv"
        wait_for(lambda: saved.exists() and saved.read_text("utf-8-sig") == HEADER + STORED)

        page.resize(PHONE)
        assert page.fits()
        page.click("[aria-label='Earlier month']")
        page.says(".visits .totals", "Visits5")
        assert not page.all(".visits .plot")
        page.click("#tabs a", "Screen")
    time.sleep(1)
    page.click("#tabs a", "Visits")
    page.says(".visits .messages", "may be out of date")
