"""The fleet page in a real browser."""
import csv
import io
import signal
import time

import pytest
from desk import DESKTOP, PHONE, Network, chromium, page  # noqa: F401
from harness import wait_for
from remote import BLUE, PASSWORD, RED, color_of, make_folder, plain, zipped
from selenium.webdriver.common.keys import Keys
from test_fleet import answer, broker, desk, real_unit, report, retained  # noqa: F401

HOSTILE = "<img src=x onerror=alert(1)>\"'&"


def listed(page):  # noqa: F811
    return page.run("return [...document.querySelectorAll('.tile')]"
                    ".map((tile) => [tile.children[1].textContent, tile.dataset.health])")


def pick(page, selector, value):  # noqa: F811
    page.find(selector)
    page.until(lambda: page.run("""
        const picker = document.querySelector(arguments[0]);
        picker.value = arguments[1];
        return picker.value === arguments[1] && picker.dispatchEvent(new Event("change"));
        """, selector, value))


def shade(page, selector):  # noqa: F811
    """Which of red, green and blue a thumbnail has most of."""
    return page.run("""
        const paint = new OffscreenCanvas(1, 1).getContext("2d");
        paint.drawImage(arguments[0], 0, 0, 1, 1);
        const color = [...paint.getImageData(0, 0, 1, 1).data.slice(0, 3)];
        return ["red", "green", "blue"][color.indexOf(Math.max(...color))];""", page.find(selector))


def confirm(page, *words):  # noqa: F811
    for each in words:
        page.says("dialog.question", each)
    page.click("dialog.question .primary")


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_worst_come_first_and_nothing_stale_is_shown(page, broker, desk, size):  # noqa: F811
    page.resize(size)
    report(broker, "retained long ago", title="Stale title")
    with desk, Network(desk.port) as network:
        report(broker, "closed", state="closed", screen_on=False)
        report(broker, "silent", heartbeat_seconds=0.1, title="Stale title")
        report(broker, "offline", online=False, state="offline", groups=["hall"])
        report(broker, "frozen", state="frozen")
        report(broker, "stuck", frame_overdue_seconds=60)
        report(broker, "touch", touch_missing=True, problems=["the touchscreen is missing"])
        report(broker, HOSTILE, title=HOSTILE, scene="\u202e" + "W" * 9000, state="__proto__",
               groups=[HOSTILE, "hall", 7], problems=[HOSTILE, {}, *["x" * 900] * 60])
        report(broker, "W" * 255, title=[], scene=1, groups="hall", problems="none",
               source="valueOf", temperature="hot", uptime_seconds=-1e300, touch_devices=3)
        for number, junk in enumerate(["{", "[]", '{"online": "yes", "state": 1}', "[" * 9000]):
            broker.publish(f"vitrine/unit/junk {number}/status", junk)
        broker.publish("vitrine/unit/%zz/status", "{}")
        for number in range(1, 61):
            report(broker, f"zone {number}", title="Été")
        page.log_in(f"http://127.0.0.1:{network.port}/", PASSWORD)
        page.until(lambda: listed(page)[:15] == [
            ["offline", "offline"], ["frozen", "frozen"], ["stuck", "frozen"], ["silent", "silent"],
            ["touch", "no-touch"], [HOSTILE, "troubled"],
            *[[f"junk {number}", "troubled"] for number in range(4)],
            ["retained long ago", "unknown"], ["closed", "well"], ["W" * 255, "well"],
            ["zone 1", "well"], ["zone 2", "well"]])
        page.says("#health", "10 need attention")
        page.says("#alarms", "vitrine/unit/%zz/status is left out")
        assert page.fits() and "Stale" not in page.text("body") and not page.all("[src=x]")
        wait_for(lambda: broker.heard("vitrine/unit/touch/look"))
        assert not broker.heard("vitrine/unit/zone 30/look")
        assert not broker.heard("vitrine/unit/closed/look")

        for words, count in ("ete 6", 7), ("TOUCHSCREEN", 1), ("WWW", 2):
            page.type("#search", words)
            page.until(lambda: len(listed(page)) == count)
        for index, words in (1, "and 33 more"), (2, "Its release does not say"):
            page.find(f".tile:nth-child({index}) button").send_keys(Keys.ENTER)
            page.says("#details", words)
            assert page.run("return arguments[0].scrollWidth <= arguments[0].clientWidth",
                            page.find("#details"))
            assert not page.all("#details .danger") and "undefined" not in page.text("#details")
            page.press(Keys.ESCAPE)
        page.type("#search", "")
        pick(page, "#group", "hall")
        page.until(lambda: listed(page) == [["offline", "offline"], [HOSTILE, "troubled"]])
        page.click("#summary button", "offline")
        page.click(".tile button", "offline")
        page.click("#details button", "Forget")
        confirm(page, "off the list")
        page.says("#nothing", "No screen fits")
        assert not page.all("#details") and "unit/offline/status" not in retained(broker)

        page.reload()
        for fail, mend, words in [(network.cut, network.mend, "does not answer"),
                                  (broker.__exit__, broker.__enter__, "no connection to port")]:
            page.says(".tile", "Été")
            fail()
            page.says("#alarms", words)
            assert {health for _, health in listed(page)} == {"unknown"}
            assert "Été" not in page.text("body")
            mend()


def test_sending_to_real_units_over_https(page, tmp_path, broker, desk):  # noqa: F811
    desk.use_https()
    (tmp_path / "bad.zip").write_bytes(zipped({"show.ini": "[scene x]\ntype = nothing\n"}))
    autumn = make_folder(tmp_path / "autumn", {"show.ini": plain(BLUE)})
    with real_unit(tmp_path, broker, "a", "hall") as first, \
            real_unit(tmp_path, broker, HOSTILE) as second:
        with desk:
            report(broker, "away", online=False, groups=["hall"])
            page.log_in(desk.url, PASSWORD)
            assert shade(page, ".tile:last-child img") == "red"
            page.click("#tabs a", "Send")
            page.choose("#zip", tmp_path / "bad.zip")
            page.says("#report", "show.ini:2")
            page.choose("#folder", autumn)
            page.says("dialog.question", "It reaches 3 screens")
            page.press(Keys.ENTER)  # on Cancel
            pick(page, "#send-to", "group/hall")
            assert not desk.get()["orders"]
            page.click("#send-show")
            confirm(page, "autumn", "It reaches 2 screens", "1 is offline", "not running")
            page.says(".results [data-state=done]", "a")
            assert (color_of(first), color_of(second)) == (BLUE, RED)
            page.reload()
            page.says(".order", "1 offline 1 done")
        page.says("#alarms", "does not answer")
        answer(broker, "away", broker.results("a")[-1]["id"], pending=True, errors=[HOSTILE])
        with desk:
            page.resize(PHONE)
            page.type("#password", PASSWORD + "\n")
            report(broker, "away", groups=["hall"])
            page.click(".order summary", "1 pending 1 done")
            page.says(".results [data-state=pending]", HOSTILE)
            page.click("#rollback")
            confirm(page, "1 has not installed the last show")
            page.says(".order:first-child", "1 waiting 1 done")
            assert color_of(first) == RED

            page.click("#tabs a", "Screens")
            page.click(".tile button", HOSTILE)
            page.click("#details button", "Send to this screen")
            page.click("#settings summary")
            page.says("#one-screen", "Service PIN")
            page.type("#setting-unit-pin", "58204617\n")
            page.type("#setting-remote-groups", "shop\n")
            page.click("#settings button", "Send these settings")
            confirm(page, "remote.groups: shop", "unit.pin: (not shown)", "It reaches 1 screen")
            page.says(".order:first-child", "1 done")
            page.says("#send-to", "shop")
            assert page.fits() and "58204617" not in page.driver.page_source
            assert page.find("#setting-unit-pin").get_attribute("value") == ""
            page.type("#new-name", "till\n")
            confirm(page, "unit.name: till")
            page.until(lambda: page.find("#send-to").get_attribute("value") == "unit/till")
            page.find("#screen-off").send_keys(Keys.ENTER)
            page.says("dialog.question", "Switch")
            page.press(Keys.TAB, Keys.ENTER)
            wait_for(lambda: second.status()["state"] == "off")
            assert first.status()["state"] == "playing"

            page.click("#tabs a", "Screens")
            page.says(".tile", "The screen is off")
            page.find(".tile img")
            first.process.send_signal(signal.SIGKILL)
            first.process.wait()
            page.find(".tile[data-health=offline]")
            assert not page.all(".tile img")


def test_visits_of_several_screens(page, tmp_path, broker, desk):  # noqa: F811
    day = time.strftime("%Y-%m-02")
    with desk, real_unit(tmp_path, broker, "real", "hall"):
        for name in "=cmd", "b", "junk", "old":
            report(broker, name, groups=["hall"])
        report(broker, "away", online=False, groups=["hall"])
        wait_for(lambda: len(desk.healths()) == 6 and desk.healths()["real"] == "well")
        page.log_in(desk.url + "#visits", PASSWORD)
        id = wait_for(lambda: broker.heard("vitrine/all/command"))[0]["id"]
        answer(broker, "=cmd", id, True, totals=f"{day},3,30,90\r\n",
               result=f"date,scene,visits,touches,seconds\r\n{day},'=guarded,3,20,60\r\n"
                      f"{day},\"+bare;@x,\"\"y\",1,10,30\r\n1999-01-01,other month,5,5,5\r\n")
        answer(broker, "b", id, True, result=f"{day},{HOSTILE},4,9,9\n", warnings=5,
               totals=f"{day},4,9,9\n{day[:8]}99,1,1,1\n{day},{'9' * 400},1,1")
        answer(broker, "junk", id, True, result={"a": 1}, totals="")
        answer(broker, "old", id, errors=['no verb "visits"'])
        page.says("#visits-note", "From only 3 of 6 screens")
        assert page.text(".totals dd") == "7" and HOSTILE in page.text(".scenes")
        assert all(cause in page.text("#tab-visits .messages")
                   for cause in ("offline", "too old", "cannot be read"))
        page.click("button", "CSV by scene")
        saved = wait_for(lambda: list(page.downloads.glob("visits-all-*.csv")))[0]
        assert list(csv.reader(io.StringIO(saved.read_text("utf-8-sig")))) == [
            ["screen", "date", "scene", "visits", "touches", "seconds"],
            ["'=cmd", day, "'=guarded", "3", "20", "60"],
            ["'=cmd", day, "'+bare;'@x,\"y", "1", "10", "30"], ["b", day, HOSTILE, "4", "9", "9"]]
        page.resize(PHONE)
        pick(page, "#tab-visits select", "unit/real")
        page.says("#visits-note", "From 1 screen")
        page.says("#tab-visits", "No visits in")
        assert page.fits()
