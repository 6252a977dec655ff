"""The admin page's Screen tab, in Chromium."""
import contextlib
import fcntl
import json
import os
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import desk
import numpy as np
import pytest
from desk import PHONE, Keys, Network
from harness import BUILD, wait_for
from remote import (BLUE, GREEN, PASSWORD, RED, Served, children, color_of, installer,
                    make_certificate, make_folder, plain, problems, state_folder, zipped)

chromium, page = desk.chromium, desk.page
MARKUP = "<img src=x><b>"
SIZE = (320, 180)
CAR = "[scene car]\ntype = reveal\nimage = green.png\nbase = red.png\nradius = 0.08\n"


def write_car(show, before="", after=""):
    show.write("show.ini", before + CAR + after)
    show.write("red.png", np.full((180, 320, 3), RED))
    show.write("green.png", np.full((180, 320, 3), GREEN))


def field(key):
    return f'[id="key:{key}"]'


def shown(page, key):
    return page.find(field(key)).get_property("value")


def live(unit, key):
    return next(each["value"] for scene in unit.request(verb="scenes")["result"]
                for each in scene["controls"] if each["key"] == key)


def scene_of(unit):
    return unit.request(verb="status")["result"]["scene"]


def enter(page, port, scheme="http"):
    page.log_in(f"{scheme}://127.0.0.1:{port}/", PASSWORD)
    page.find("#scenes [aria-current]")


def send_zip(page, folder, name, files):
    page.until(lambda: page.all("#pick-zip[aria-disabled=false]"))
    page.choose("#zip", make_folder(folder, {name: zipped(files)}) / name)


def drop(page, *paths):
    box = page.run("arguments[0].scrollIntoView(); return arguments[0].getBoundingClientRect()",
                   page.find("#drop"))
    for kind in "dragEnter", "dragOver", "drop":
        page.driver.execute_cdp_cmd("Input.dispatchDragEvent", {
            "type": kind, "x": box["x"] + 20, "y": box["y"] + 20,
            "data": {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}})


def spy_on_commands(page):
    page.run("""
        window.sent = [];
        const { fetch } = window;
        window.fetch = (path, options) => {
          if (path === "api/command") sent.push(JSON.parse(options.body));
          return fetch(path, options);
        };""")
    return lambda *verbs: [each for each in page.run("return sent") if each["verb"] in verbs]


@contextlib.contextmanager
def paused(unit):
    unit.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        unit.process.send_signal(signal.SIGCONT)


def is_waiting(process):
    """It has a socket, and sleeps."""
    facts = Path(f"/proc/{process.pid}")
    with contextlib.suppress(OSError):
        return (any("socket" in os.readlink(file) for file in (facts / "fd").iterdir()
                    if int(file.name) > 2) and ") S " in (facts / "stat").read_text())


def restart_admin(unit):
    starts = unit.log.count("admin page: at")
    os.kill(*children(unit.process.pid, "vitrine-admin"), signal.SIGKILL)
    wait_for(lambda: unit.log.count("admin page: at") > starts)


def test_a_technicians_visit_over_https(tmp_path, show, page):
    write_car(show, f"[show]\ntitle = {MARKUP}\n", plain(BLUE, "<i>"))
    make_certificate(tmp_path, "unit")
    with Served(tmp_path, show.folder, size=SIZE, name=MARKUP, certificate="unit.crt",
                private_key="unit.key") as unit:
        page.open(f"https://127.0.0.1:{unit.port}/")
        page.type("#password", "wrong\n")
        page.says("#login-problem", "password is wrong")
        page.press(PASSWORD, "\n")
        page.says("#health", "All is well")
        assert page.text("#unit") == page.text("#title") == MARKUP
        page.says("#fleeting", f"only until the next start, because the player is started with "
                               f"{show.folder}")

        page.until(lambda: page.pixel("#picture", 0.5, 0.25) == pytest.approx(RED, abs=8))
        for kind, y in ("mouse", 0.2), ("touch", 0.8):
            page.drag("#picture", (0.2, y), (0.8, y), kind=kind)
            page.until(lambda: page.pixel("#picture", 0.5, y) == pytest.approx(GREEN, abs=8))
            assert tuple(unit.screenshot()[int(y * 180), 160]) == pytest.approx(GREEN, abs=2)
        assert tuple(unit.screenshot()[90, 5]) == RED

        slider = page.find(field("car.radius") + " ~ [type=range]")
        slider.send_keys(Keys.END)
        wait_for(lambda: float(live(unit, "car.radius")) == float(slider.get_property("max")))
        page.click("#reload")
        page.click("dialog button", "Cancel")
        assert unit.status()["live_changes"]
        page.click("#reload")
        page.click("dialog button", "Reload")
        page.until(lambda: shown(page, "car.radius") == "0.08")
        assert not unit.status()["live_changes"]

        page.click("#scenes button", "<i>")
        page.says("#scenes [aria-current]", "<i>")
        page.click("#power")
        page.says("#veil", "off")
        assert not unit.status()["screen_on"]
        page.click("#power")
        wait_for(lambda: unit.status()["screen_on"])

        send_zip(page, tmp_path, f"{MARKUP}.zip",
                 {"show.ini": plain(GREEN) + f"image = {MARKUP}.png\n"})
        page.says("#report", f'show.ini:4: no file "{MARKUP}.png"')
        page.says("#report", f"{MARKUP}.zip was not installed")
        assert color_of(unit) == BLUE

        page.run("arguments[0].focus()", page.find("#pick-zip"))
        send_zip(page, tmp_path, "good & #1.zip", {"good/show.ini": plain(GREEN, "zipped")})
        page.says("#report", "good & #1.zip was installed")
        assert color_of(unit) == GREEN
        assert page.focused() == page.find("#pick-zip")
        page.says("#facts", "Installed")
        page.says("#fleeting", "only until the next start")
        page.says("#rollback", f"Roll back to “{MARKUP}”")
        page.press(Keys.TAB, Keys.TAB, "\n")
        page.says("#report", f"Rolled back to “{MARKUP}”")
        assert scene_of(unit) == "car"
        assert not page.all("#desk :is(b, i, [src=x])")
        page.resize((360, 740))
        assert page.fits()

        # The noise makes its zip too big for the page to hold.
        name, noise = "é" * 70 + "/green.png", os.urandom(17 << 20)
        folder = make_folder(tmp_path / "folder", {
            "show.ini": f"[scene a]\ntype = picture\nimage = {name}\n", ".DS_Store": "x",
            name: (show.folder / "green.png").read_bytes(), "noise.bin": noise})
        page.until(lambda: page.all("#pick-folder[aria-disabled=false]"))
        page.choose("#folder", folder)
        page.says("#report", "folder was installed")
        assert color_of(unit) == GREEN
        page.click("#save-show")
        with zipfile.ZipFile(wait_for(lambda: list(page.downloads.glob("*-show.zip")))[0]) as saved:
            assert saved.read("noise.bin") == noise

        page.click("#logout")
        page.find("#password")


def test_what_an_upload_comes_to_is_told(tmp_path, page):
    with Served(tmp_path, env={"VITRINE_PREVIEW": "1"}) as unit:
        unit.ctl("install", make_folder(tmp_path / "first", {"show.ini": plain(RED)}))
        enter(page, unit.port)
        page.says("#fleeting", "only until this preview is stopped")

        (tmp_path / "empty").mkdir()
        drop(page, tmp_path / "empty")
        page.says("#report", "There are no files in empty")
        two = make_folder(tmp_path / "two", dict.fromkeys(["a.zip", "b.zip"],
                                                          zipped({"show.ini": plain(BLUE)})))
        drop(page, two / "a.zip", two / "b.zip")
        page.says("#report", "one by itself, not a.zip and b.zip")
        drop(page, two)
        page.says("#report", "two was not installed")
        assert color_of(unit) == RED

        send_zip(page, tmp_path, "autumn.zip", {"autumn/show.ini": plain(GREEN), "README.md": "Hi"})
        page.says("#report[data-tone=warn]", "autumn.zip was installed")
        page.says("#report li", "README.md")
        assert color_of(unit) == GREEN
        page.click("#save-show")
        with zipfile.ZipFile(wait_for(lambda: list(page.downloads.glob("*-show.zip")))[0]) as saved:
            assert saved.read("show.ini").decode() == plain(GREEN)
        page.click("#save-saved")
        page.find("#toast")
        assert page.text("#toast") == json.loads(unit.http("/api/saved.zip").data)["errors"][0]

        send_zip(page, tmp_path, "past.zip",
                 {"show.ini": plain(BLUE) + "when = 2001-01-01..2001-02-01\n"})
        page.says("#report[data-tone=warn]", "past.zip was installed")
        page.find("#health[data-tone=warn]")

        unit.ctl("rollback")
        page.until(lambda: not page.text("#report"))


def test_a_verdict_is_true_whatever_fails(tmp_path, page):
    def send(name, color):
        send_zip(page, tmp_path, name, {"show.ini": f"[show]\ntitle = {name}\n" + plain(color)})

    def shows_nothing_stale():
        page.says("#health", "No answer")
        page.says("#facts", "Not known")
        assert "Playing" not in page.text("#facts")
        assert not page.all("#scenes [aria-current], #controls .field, #power:enabled, time")

    with Served(tmp_path) as unit, Network(unit.port) as network:
        unit.ctl("install", make_folder(tmp_path / "first", {"show.ini": plain(RED)}))
        enter(page, network.port)
        assert not page.text("#fleeting")

        network.cut_at(b"POST /api/install", delivered=True)
        send("green.zip", GREEN)
        page.says("#report", "Waiting to learn how it went")
        network.mend()
        page.says("#report", "green.zip was installed")
        network.cut()
        shows_nothing_stale()
        network.mend()

        network.cut_at(b"POST /api/install", delivered=False)
        send("lost.zip", BLUE)
        page.says("#report", "Waiting to learn how it went")
        job = page.run("return JSON.parse(sessionStorage.getItem('unsettled-job')).id")
        network.mend()
        page.says("#report", "lost.zip was not installed")
        late = unit.http(f"/api/install?job={job}", zipped({"show.ini": plain(BLUE)}))
        assert json.loads(late.data)["result"]["withdrawn"]
        assert color_of(unit) == GREEN

        page.find("#rollback[aria-disabled=false]")
        with paused(unit):
            page.click("#rollback")
            wait_for(lambda: b"rollback" in unit.http("/api/jobs").data)
            page.reload()
            page.says("#report", "Rolling back")
            shows_nothing_stale()
            assert unit.http("/api/screen.jpg").status == 204
            # It gives up, and its order must not be carried out later.
            with subprocess.Popen([BUILD / "vitrine", "ctl", "--socket", unit.socket, "screen",
                                   "off"]) as impatient:
                wait_for(lambda: is_waiting(impatient))
                impatient.kill()
        page.says("#report", "Rolled back")
        assert color_of(unit) == RED and unit.status()["screen_on"]

        network.cut_at(b"POST /api/install", delivered=True)
        send("blue.zip", BLUE)
        wait_for(lambda: unit.status()["title"] == "blue.zip")
        restart_admin(unit)
        network.mend()
        page.type("#password", PASSWORD + "\n")
        page.says("#report", "blue.zip was installed")

        token = page.run("return sessionStorage.getItem('token')")
        network.cut()
        page.click("#logout")
        page.says("#login-notice", "as soon as this page reaches it")
        assert token not in page.run("return JSON.stringify([localStorage, sessionStorage])")
        page.open("about:blank")
        assert unit.http("/api/jobs", Authorization=f"Session {token}").status == 200
        network.mend()
        page.open(f"http://127.0.0.1:{network.port}/")
        wait_for(lambda: unit.http("/api/jobs", Authorization=f"Session {token}").status == 401)


def test_only_a_finished_edit_applies_and_it_holds_the_scene(tmp_path, show, page):
    write_car(show, after=plain(BLUE) + "[scene crop]\ntype = crop\nimage = red.png\n"
              "[scene page]\ntype = site\npage = a.md\nbackground = #101010\n"
              "[scene sign]\ntype = text\nwords = Hi\nbackground = #ffffff\n")
    show.write("a.md", "Words")
    with Served(tmp_path, show.folder, size=SIZE) as unit:
        enter(page, unit.port)
        sent = spy_on_commands(page)
        page.type(field("car.duration"), "3")
        unit.ctl("next")
        page.says("#toast", "unfinished edit of Move on after was not applied")
        page.type(field("plain.duration"), "4")
        page.press(Keys.ESCAPE, Keys.TAB)
        assert shown(page, "plain.duration") == "0s" and not sent("set")
        page.type(field("plain.duration"), "soon\n")
        page.says(".complaint", "must be a time")
        assert shown(page, "plain.duration") == "soon"

        page.click("#scenes button", "crop")
        assert shown(page, "crop.aspect") == "free"
        page.type(field("crop.aspect"), "16:9" + Keys.TAB)
        wait_for(lambda: live(unit, "crop.aspect") == "16:9")

        page.click("#scenes button", "sign")
        assert shown(page, "sign.size") == "" and shown(page, "sign.text") == "#0d0d0f"

        page.click("#scenes button", "page")
        swatch = page.find(f"[type=color]:has(+ {field('page.text')})")
        assert swatch.get_property("value") == "#f5f2ed"
        for key in "page.font", "show.font":
            unit.ctl("reload")
            for font in "Nonesuch", "Nonesuch Two", "Inter":
                if key == "page.font":
                    page.type(field(key), font + "\n")
                else:
                    unit.ctl("set", f"{key}={font}")
                if font == "Inter":
                    page.says("#health", "All is well")
                else:
                    page.says("#problems", f'the live change to font: no font family "{font}"')
                    unit.ctl("set", f"page.stretch={len(font) % 4}")
                    assert len(unit.status()["problems"]) == 1
            unit.ctl("set", "page.text-size=1.5")
            assert not problems(unit)

        page.click("#scenes button", "car")
        page.click(field("car.radius"))
        page.find("#held")
        page.type(field("car.duration"), "0.2s\n")
        wait_for(lambda: live(unit, "car.duration") == "0.2s")
        for assignment in "show.attract=crop", "show.idle=1s":
            unit.ctl("set", assignment)
        holds = len(sent("hold"))
        page.until(lambda: len(sent("hold")) > holds + 1)
        assert scene_of(unit) == "car"
        page.open("about:blank")
        wait_for(lambda: scene_of(unit) == "crop")


def test_scrolling_on_a_phone_only_scrolls(tmp_path, show, page):
    def swipe_up(selector, x):
        box = page.run("return arguments[0].getBoundingClientRect()", page.find(selector))
        at = {"x": box["x"] + x * box["width"], "y": box["y"] + box["height"] / 2}
        before = page.run("return scrollY")
        for kind, rise in [("Start", 0), *[("Move", step * 20) for step in range(1, 6)]]:
            page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": f"touch{kind}", "touchPoints": [{**at, "y": at["y"] - rise}]})
        time.sleep(0.2)  # a finger that rests before it lifts does not fling the page
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent",
                                    {"type": "touchEnd", "touchPoints": []})
        page.until(lambda: page.run("return scrollY") > before)

    def in_sight(selector, within):
        return page.run("""
            const [inner, outer] = [...arguments].map((node) => node?.getBoundingClientRect());
            return inner.top > (outer?.top ?? 0) - 1 &&
                   inner.bottom < (outer?.bottom ?? innerHeight) + 1;
            """, page.find(selector), within and page.find(within))

    write_car(show, after="effects = ripple\n" + "".join(plain(BLUE, f"s{n}") for n in range(60)))
    page.resize(PHONE)
    with Served(tmp_path, show.folder, size=(180, 320)) as unit:
        enter(page, unit.port)
        page.until(lambda: page.pixel("#picture", 0.5, 0.5) == pytest.approx(RED, abs=8))
        sent = spy_on_commands(page)
        slider = field("car.radius") + " ~ [type=range]"
        swipe_up("#picture", 0.5)
        page.run("arguments[0].scrollIntoView({block: 'center'})", page.find(slider))
        swipe_up(slider, 0.9)
        assert not sent("set", "input") and shown(page, "car.radius") == "0.08"
        assert in_sight("#picture", None) and page.fits()

        page.drag(slider, (0.1, 0.5), (0.3, 0.5), (0.6, 0.5), (0.8, 0.5), kind="touch")
        page.until(lambda: live(unit, "car.radius") == shown(page, "car.radius") != "0.08")
        assert len(sent("set")) == 1
        page.drag("#picture", (0.5, 0.5), kind="touch")
        page.says("#live-bar button", "Let go")
        assert not sent("input")
        page.drag("#picture", (0.5, 0.8), (0.5, 0.5), (0.5, 0.2), kind="touch")
        page.until(lambda: page.pixel("#picture", 0.5, 0.5) == pytest.approx(GREEN, abs=8))

        page.run("scrollTo(0, 0)")
        swipe_up("#controls-hint", 0.5)
        page.says("#live-bar button", "Take control")

        unit.ctl("goto", "s50")
        page.says("#scenes [aria-current]", "s50")
        assert in_sight("#scenes [aria-current]", "#scenes")


def test_keys_reach_the_show_until_escape_is_pressed_twice(tmp_path, show, page):
    keys = {"+": "plus", "-": "minus", "q": "q", "é": "eacute", Keys.TAB: "Tab",
            Keys.ESCAPE: "Escape"}
    show.write("show.ini", "[show]\ntransition = none\n" + plain(RED) + "".join(
        plain(BLUE, name) + f"key = {name}\n" for name in keys.values())
        + "[scene teapot]\ntype = hatch\nmodel = teapot\nspin = 0\n")
    with Served(tmp_path, show.folder) as unit:
        enter(page, unit.port)
        page.run("arguments[0].focus()", page.find("#tabs a:last-child"))
        page.press(Keys.TAB)
        assert page.focused() == page.find("#picture")
        page.press("q", "\n")
        page.says("#live-bar", "Escape twice lets go")
        assert scene_of(unit) == "plain"
        for key, name in keys.items():
            page.press(key)
            wait_for(lambda: scene_of(unit) == name)

        unit.ctl("goto", "teapot")
        before = unit.screenshot()
        page.press(Keys.UP)
        wait_for(lambda: (unit.screenshot() != before).any())

        page.until(lambda: page.press(Keys.ESCAPE, Keys.ESCAPE) or not page.all(".in-control"))
        page.press(Keys.TAB)
        assert page.focused() == page.find("#live-bar button", "Take control")


@pytest.mark.parametrize("stops", ["before", "after", "once answered", "and is overtaken"])
def test_an_installs_outcome_outlasts_the_player(tmp_path, stops):
    def job():
        return json.loads(unit.http("/api/jobs/settle?job=a", b"").data)["result"]

    installer("install", make_folder(tmp_path / "red", {"show.ini": plain(RED)}))
    with Served(tmp_path) as unit, open(state_folder() / "shows/lock") as lock:
        wait_for(lambda: not unit.status()["verifying"])
        fcntl.flock(lock, fcntl.LOCK_EX)
        unit.http("/api/install?job=a&name=blue.zip", zipped({"show.ini": plain(BLUE)}))
        wait_for(lambda: unit.status()["installing"])
        [admin] = children(unit.process.pid, "vitrine-admin")
        helpers = children(unit.process.pid, "vitrine-install")
        if stops != "once answered":
            os.kill(admin, signal.SIGSTOP)
        if stops != "before":
            lock.close()
            wait_for(lambda: not unit.status()["installing"])
        if stops == "once answered":
            wait_for(lambda: "reply" in job())
        unit.process.kill()
        unit.process.wait()
        for helper in admin, *helpers:
            with contextlib.suppress(ProcessLookupError):
                os.kill(helper, signal.SIGKILL)
    if stops in ("once answered", "and is overtaken"):
        installer("install", make_folder(tmp_path / "green", {"show.ini": plain(GREEN)}))
    with Served(tmp_path) as unit:
        assert job().get("name") == "blue.zip"
        reply = wait_for(lambda: job().get("reply"))
        assert (reply["ok"], "unreachable" in reply, color_of(unit)) == {
            "before": (False, False, RED), "after": (True, False, BLUE),
            "once answered": (True, False, GREEN), "and is overtaken": (False, True, GREEN)}[stops]


def test_jobs_and_tickets_by_hand(tmp_path):
    def ask(path, body=None, **headers):
        return json.loads(unit.http(path, body, **headers).data)

    with Served(tmp_path) as unit:
        red = zipped({"show.ini": plain(RED)})
        assert ask("/api/install", red)["ok"] and ask("/api/jobs") == []
        assert unit.http("/api/install?job=" + "x" * 65, red).status == 400
        assert ask("/api/install?job=a&name=%FF", zipped({"show.ini": plain(GREEN)}))["ok"]
        wait_for(lambda: ask("/api/jobs")[0].get("reply"))
        assert ask("/api/install?job=a", red)["result"]["reply"]["ok"]
        assert color_of(unit) == GREEN

        assert unit.http("/api/install?job=b", b"", Content_Length=str(1 << 60)).status == 413
        assert not ask("/api/jobs/settle?job=b", b"")["result"]["reply"]["ok"]
        for number in range(100):
            ask(f"/api/jobs/settle?job={number}", b"")
        assert len(ask("/api/jobs")) == 64

        for path, statuses in ("/api/show.zip", [200, 401]), ("/api/status", [401]):
            ticket = ask("/api/ticket", b"/api/show.zip")["result"].encode().hex("%")
            answers = [unit.http(f"{path}?ticket=%{ticket}", Authorization=None) for _ in statuses]
            assert [answer.status for answer in answers] == statuses
        assert unit.http("/api/ticket", b"/api/status", Authorization=None).status == 401
