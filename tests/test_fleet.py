"""`vitrine fleet` on a real Mosquitto, with real units and imitated ones."""
import contextlib
import hashlib
import http.client
import io
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import urllib.parse

import pytest
from fleets import Desk
from harness import BUILD, ROOT, wait_for
from PIL import Image
from remote import (BLUE, GREEN, RED, Unit, children, color_of, free_port, is_open, make_folder,
                    needs_namespaces, plain, read_folder, zipped)
from test_mqtt import THREE, Broker

SHOW = zipped({"show.ini": plain(BLUE, "new")})


def real_unit(tmp_path, broker, name, groups=None, **options):
    scratch = tmp_path / hashlib.sha1(name.encode()).hexdigest()[:6]
    show = make_folder(scratch / "show", {"show.ini": THREE})
    return Unit(scratch, show, name=name, mqtt=broker.url, groups=groups,
                env={"XDG_STATE_HOME": str(scratch)}, **options)


def report(broker, name, **facts):
    """An imitated unit's status. A fact given as None is left out."""
    status = {"online": True, "state": "playing", "screen_on": True, "problems": [], "groups": [],
              "heartbeat_seconds": 300, **facts}
    broker.publish(f"vitrine/unit/{name}/status",
                   {key: value for key, value in status.items() if value is not None}, "-r")


def answer(broker, name, id, ok=False, **more):
    broker.publish(f"vitrine/unit/{name}/result", {"id": id, "ok": ok, **more})


def retained(broker):
    """By topic. They come before "ready", which is the later subscription."""
    with subprocess.Popen(["mosquitto_sub", *broker.options, "-t", "vitrine/#", "-t", "ready", "-F",
                           "%t\t%r\t%p"], stdout=subprocess.PIPE, text=True,
                          errors="replace") as listener:
        found = {}
        while not (line := listener.stdout.readline()).startswith("ready\t"):
            topic, is_retained, payload = line.split("\t", 2)
            if is_retained == "1":
                found[topic.removeprefix("vitrine/")] = payload
        listener.terminate()
    return found


def standing(broker):
    return {topic.removesuffix("/command"): json.loads(payload)
            for topic, payload in retained(broker).items() if topic.endswith("/command")}


def fetch(url, path=None):
    """As a unit of a release that knows no pin does."""
    parts = urllib.parse.urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("GET", path or parts.path)
        response = connection.getresponse()
        return response.status, response.read()


@contextlib.contextmanager
def paused(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


@pytest.fixture
def desk(tmp_path, broker):
    return Desk(tmp_path / "desk", broker.url)


def test_a_show_reaches_units_that_are_on_off_or_added_later(tmp_path, broker, desk):
    first, second, later = (real_unit(tmp_path, broker, name, "hall") for name in "abc")
    with first:
        with desk:
            with second:
                wait_for(lambda: desk.healths() == {"a": "well", "b": "well"})
            wait_for(lambda: desk.healths()["b"] == "offline")
            broken = desk.post("check", zipped({"show.ini": "[scene x]\ntype = nothing\n"}))
            assert "show.ini:2" in broken["errors"][0] and not list(desk.folder.glob("*.zip"))
            id = desk.send_show("group/hall", SHOW)
            desk.await_results(id, {"a": "done", "b": "offline"})
            assert color_of(first) == BLUE

            order = standing(broker)["group/hall"]
            status, archive = fetch(order["url"])
            assert status == 200 and hashlib.sha256(archive).hexdigest() == order["sha256"]
            for path in "/", "/fleet.json", f"/{'0' * 32}.zip", "/api/fleet", "/%ff.zip":
                assert fetch(order["url"], path)[0] == 404
            for pin, cause in (f"sha256//{'A' * 43}=", "pinned"), ("/etc/hostname", '"pin"'):
                broker.publish("vitrine/unit/a/command", {**order, "id": pin, "pin": pin})
                wait_for(lambda: cause in str(broker.results("a")[-1].get("errors")))
        with second:
            desk = Desk(desk.scratch, broker.url, f"fleet-address = 127.0.0.2:{free_port()}")
            with desk, later:
                desk.await_results(id, {"a": "done", "b": "done", "c": "done"})
                assert color_of(second) == color_of(later) == BLUE
                moved = standing(broker)["group/hall"]
                assert moved["id"] == id and moved["url"] != order["url"]

                assert desk.post("reach", {"to": "all"})["result"] == {
                    "screens": 3, "away": 0, "behind": 0, "ungrouped": 0}
                desk.await_results(desk.order("all", "rollback"), dict.fromkeys("abc", "done"))
                assert color_of(later) == RED and not standing(broker)
                wait_for(lambda: not list(desk.folder.glob("*.zip")) and "depot" not in desk.get())
                broker.publish("vitrine/group/hall/command", moved, "-r")  # as from an old backup
                wait_for(lambda: not standing(broker))


def test_what_happens_while_the_desk_is_closed_is_caught_up(tmp_path, broker, desk):
    unit = real_unit(tmp_path, broker, "a")
    with unit:
        with desk:
            wait_for(lambda: desk.healths() == {"a": "well"})
            with paused(children(unit.process.pid, "vitrine-admin")[0]):
                id = desk.send_show("all", SHOW)
                wait_for(lambda: standing(broker))
                desk.process.terminate()
                desk.process.wait()
        assert "1 screen has yet to install a show" in desk.log
        wait_for(lambda: broker.results("a"))
        shutil.copytree(desk.folder, tmp_path / "unanswered")
        with desk:
            desk.await_results(id, {"a": "done"})
        assert "yet to install" not in desk.log
    # As if no answer had come, and the unit has restarted since.
    shutil.copytree(tmp_path / "unanswered", desk.folder, dirs_exist_ok=True)
    with unit:
        wait_for(lambda: broker.status("a")["online"])
        unit.ctl("configure", "unit.name=b")
        wait_for(lambda: broker.status("b"))
        with desk:
            wait_for(lambda: desk.healths() == {"b": "well"})
            desk.await_results(id, {"b": "done"})


def test_results_are_followed_truly(broker, desk):
    names = ["done", "pending", "refused", "superseded", "waiting", "away"]
    with desk:
        for name in names:
            report(broker, name, groups=["hall"], online=name != "away")
        report(broker, "old", groups=None)
        wait_for(lambda: len(desk.healths()) == 7)
        narrow, id = desk.send_show("unit/away", SHOW), desk.send_show("group/hall", SHOW)
        answer(broker, "done", id, True, warnings=["it cannot play today"])
        answer(broker, "pending", id, pending=True, errors=["no room"])
        answer(broker, "refused", id, refused=True, errors=["é" * 2000])
        answer(broker, "superseded", id, superseded=True)
        for junk in "{", [], {"id": id}, {"id": id, "ok": "yes"}, {"id": [id], "ok": True}:
            broker.publish("vitrine/unit/waiting/result", junk)
        answer(broker, "done", id, pending=True, errors=["an old answer, come late"])
        answer(broker, "old", id, True)
        wanted = {"done": "done: it cannot play today", "pending": "pending: no room",
                  "refused": f"refused: {'é' * 250}…", "superseded": "superseded",
                  "waiting": "waiting", "away": "offline", "old": "done"}
        desk.await_results(id, wanted)
        assert desk.results(narrow) == {"away": "superseded"}
        assert list(standing(broker)) == ["group/hall"]
        wait_for(lambda: len(list(desk.folder.glob("*.zip"))) == 1)
        assert desk.post("reach", {"to": "group/hall"})["result"] == {
            "screens": 6, "away": 1, "behind": 4, "ungrouped": 1}
        report(broker, "pending", problems=[
            f'MQTT install: "{id}" is pending, and will be tried again: the server answered 503'])
        desk.await_results(id, wanted := {**wanted, "pending": "pending: the server answered 503"})

        wifi = desk.order("all", "configure", argument="system.wifi-country=DE")
        for name, outcome in ("done", "kept"), ("refused", "undone"), ("waiting", None):
            answer(broker, name, wifi, True, result="on trial")
            report(broker, name, wifi_change={"state": "kept"})  # of an earlier trial
            if outcome:
                report(broker, name, wifi_change={"state": "trying"})
                report(broker, name, wifi_change={"state": outcome, "cause": "no signal"})
        answer(broker, "old", wifi, unreachable=True, errors=["no answer"])
        desk.await_results(wifi, {
            "done": "done", "refused": "refused: no signal", "old": "unanswered: no answer",
            "waiting": "pending: the new Wi-Fi settings are on trial", "away": "offline",
            "pending": "waiting", "superseded": "waiting"})
    # While the desk is closed, the broker holds one answer, and another is only in a status.
    answer(broker, "waiting", id, True)
    report(broker, "pending", last_command={"id": id, "ok": True})
    with desk:
        desk.await_results(id, {**wanted, "waiting": "done", "pending": "done"})
        broker.__exit__()
        wait_for(lambda: not desk.get()["linked"])
        assert all(unit.keys() <= {"name", "health", "groups", "heard"}
                   and unit["health"] == "unknown" for unit in desk.get()["units"])
        assert "Nothing was sent" in desk.post(
            "order", {"id": "x", "to": "all", "verb": "rollback"})["errors"][0]
        broker.__enter__()  # with nothing retained
        wait_for(lambda: standing(broker).get("group/hall", {}).get("id") == id)
        assert set(desk.healths()) == {*names, "old"}
        assert desk.post("withdraw", {"id": desk.send_show("unit/old", SHOW)})["ok"]
        wait_for(lambda: list(standing(broker)) == ["group/hall"])
        broker.publish("vitrine/group/hall/command", {"id": "theirs", "verb": "next"}, "-r")
        wait_for(lambda: not any(order.get("standing") for order in desk.get()["orders"]))
        assert standing(broker)["group/hall"]["id"] == "theirs"


def test_a_show_that_is_no_longer_offered_is_recalled(tmp_path, broker, desk):
    def recalls(to):
        return [command["argument"] for command in broker.heard(f"vitrine/{to}/command")
                if command["verb"] == "withdraw"]

    with real_unit(tmp_path, broker, "a") as unit:
        with desk:
            wait_for(lambda: desk.healths() == {"a": "well"})
            with paused(children(unit.process.pid, "vitrine-admin")[0]):
                id = desk.send_show("all", SHOW)
                next(desk.folder.glob("*.zip")).write_bytes(b"damaged")
            unit.wait_for_problem("is pending")
            assert desk.post("withdraw", {"id": id})["ok"]
            desk.await_results(id, {"a": "superseded: it was withdrawn"})
            assert not unit.status()["problems"] and color_of(unit) == RED
            wait_for(lambda: not list(desk.folder.glob("*.zip")))
        with desk:  # This one was away for longer than the broker holds a command.
            report(broker, "b", problems=[
                f'MQTT install: "{id}" is pending, and will be tried again: no server'])
            assert wait_for(lambda: recalls("unit/b"))[0] == id


def test_thumbnails_are_made_only_for_a_watcher_and_a_change(tmp_path, broker, desk):
    def sent():
        return (tmp_path / "heard").read_bytes().count(b"vitrine/unit/a/picture\t")

    def shows(color):
        if not desk.post("look", ["a", "nobody", 7])["result"][0]:
            return False
        picture = Image.open(io.BytesIO(desk.http("/api/fleet/picture?name=a").data))
        assert picture.size == (320, 180)
        return all(abs(got - wanted) < 8 for got, wanted in zip(picture.getpixel((9, 9)), color))

    def call_the_roll():
        """The unit has then been round its loop once more."""
        before = len(broker.heard("vitrine/unit/a/status"))
        broker.publish("vitrine/all/roll-call", {})
        wait_for(lambda: len(broker.heard("vitrine/unit/a/status")) > before)

    with real_unit(tmp_path, broker, "a", size=(640, 360)) as unit:
        wait_for(lambda: broker.status("a").get("scene") == "red")
        with desk:
            wait_for(lambda: desk.healths() == {"a": "well"})
            call_the_roll()
            assert sent() == 0
            wait_for(lambda: shows(RED))
            broker.publish("vitrine/unit/a/look", {"have": desk.post("look", ["a"])["result"][0]})
            call_the_roll()
            call_the_roll()
            assert sent() == 1
            unit.ctl("next")
            wait_for(lambda: shows(GREEN))
            assert list(retained(broker)) == ["unit/a/status"]

            Image.new("RGB", (4000, 8)).save(tmp_path / "wide.jpg")
            subprocess.run(["mosquitto_pub", *broker.options, "-t", "vitrine/unit/a/picture", "-f",
                            tmp_path / "wide.jpg"], check=True)
            wait_for(lambda: desk.http("/api/fleet/picture?name=a").status == 404)


def test_secrets_guards_and_a_broker_that_refuses(tmp_path):
    (tmp_path / "rules").write_text("topic readwrite ready\ntopic read #\n"
                                    "topic write vitrine/unit/#\ntopic write vitrine/all/#\n")
    broker = Broker(tmp_path, f"persistence true\nacl_file {tmp_path}/rules\n")
    with broker, Desk(tmp_path / "desk", broker.url) as desk, \
            real_unit(tmp_path, broker, "a", "hall"):
        with real_unit(tmp_path, broker, "b"):
            wait_for(lambda: desk.healths() == {"a": "well", "b": "well"})
        wait_for(lambda: desk.healths()["b"] == "offline")
        desk.await_results(desk.order("all", "configure", argument="unit.pin=58204617"),
                           {"a": "done", "b": "offline"})
        desk.await_results(desk.order("all", "configure", argument="hours.wake=58204s"),
                           {"a": "done", "b": "offline"})
        refused = desk.order("group/hall", "screen", argument="off")
        desk.await_results(refused, {"a": "refused"})
        assert "Not authorized" in desk.get()["orders"][0]["failure"]

        renaming = desk.order("unit/a", "configure", argument="unit.name=new/a")
        wait_for(lambda: desk.healths() == {"new/a": "well", "b": "offline"})
        assert desk.results(renaming) == {"new/a": "done"}

        good = {"id": "x", "to": "all", "verb": "screen", "argument": "on"}
        for fault, cause in [
                ({"id": "../x"}, '"id"'), ({"to": "group/"}, '"to"'), ({"to": "unit/c"}, "list"),
                ({"verb": "goto"}, "an order is"), ({"screens": 3}, "number of screens"),
                ({"verb": "install", "show": {"zip": "fleet.json"}}, "no longer here"),
                ({"verb": "configure", "argument": "unit.name=x"}, "share a name"),
                ({"verb": "configure", "argument": "display.rotate=45"}, "display.rotate")]:
            assert cause in desk.post("order", {**good, **fault})["errors"][0]
        assert not desk.post("ask", {"to": "all", "verb": "rollback"})["ok"]
        assert "online" in desk.post("forget", {"name": "new/a"})["errors"][0]
        assert desk.post("order", good)["ok"] and desk.post("order", good)["ok"]
        assert len(desk.get()["orders"]) == 5

        for path, body in ("", None), ("/picture?name=a", None), ("/order", "{}"), ("/check", "x"):
            assert [desk.http(f"/api/fleet{path}", body, **headers).status for headers in (
                {"Authorization": None}, {"Origin": "https://other.example"},
                {"Host": "other.example"})] == [401, 403, 403]
        second = subprocess.run(desk.command, capture_output=True, text=True, timeout=60)
        assert second.returncode == 1 and "already runs" in second.stderr
        shown = json.dumps(desk.get())
    assert "unit.pin: (not shown)" in shown
    held = (tmp_path / "mosquitto.db").read_bytes()
    assert b"58204s" in held and b"58204617" not in held
    assert "58204617" not in shown + str(read_folder(desk.scratch))


def test_format_1_is_read_and_a_later_one_is_left_alone(broker, desk):
    with desk:
        pass
    shutil.copytree(ROOT / "tests/format-1/fleet", desk.folder, dirs_exist_ok=True)
    (desk.folder / "order-lost.json").write_text("{")
    with desk:
        fleet = desk.get()
        assert {unit["name"]: unit.get("groups") for unit in fleet["units"]} == {
            "Café 1": ["hall"], "old": None}
        assert [(order["what"], order["counts"]) for order in fleet["orders"]] == [
            ("hours.open: Mon-Sat 09:00-17:30\nunit.pin: (not shown)",
             {"refused": 1, "unanswered": 1}), ("autumn.zip", {"done": 1, "pending": 1})]
        assert "order-lost.json is damaged" in fleet["problems"][0]
        order = wait_for(lambda: standing(broker).get("all"))
        assert hashlib.sha256(fetch(order["url"])[1]).hexdigest() == order["sha256"]
    (desk.folder / "order-new.json").write_text('{"format": 2}')
    before = read_folder(desk.folder)
    done = subprocess.run(desk.command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "order-new.json has format 2" in done.stderr
    assert read_folder(desk.folder) == before


def follow_the_units(scratch):
    """Runs where there are only two networks of its own, and the broker is on loopback."""
    def offered_at(address):
        url = wait_for(lambda: (url := standing(broker).get("all", {}).get("url", ""))
                       .startswith(f"http://{address}/") and url)
        assert fetch(url)[0] == 200

    with Broker(scratch) as broker:
        with Desk(scratch / "desk", broker.url) as desk:
            report(broker, "here", addresses=["10.1.0.1", "10.2.0.1"])
            desk.send_show("all", SHOW)
            offered_at("127.0.0.1:8444")
            for network in 1, 2:
                report(broker, "there", addresses=["junk", f"10.{network}.0.77"])
                offered_at(f"10.{network}.0.1:8444")
                assert not is_open(8444)  # at another of this machine's addresses
        with Desk(scratch / "desk", broker.url, "fleet-address = 10.1.0.1:9000"):
            offered_at("10.1.0.1:9000")
        with Desk(scratch / "desk", broker.url, "fleet-address = 10.9.9.9:9000"):  # a router's
            wait_for(lambda: is_open(9000))
        with socket.create_server(("", 8444)), Desk(scratch / "desk", broker.url) as desk:
            elsewhere = urllib.parse.urlsplit(desk.get()["depot"])
            assert elsewhere.port != 8444
            offered_at(elsewhere.netloc)


@needs_namespaces
def test_shows_are_offered_on_the_network_that_the_units_are_on(tmp_path):
    steps = "link set lo up\nlink add name net1 type veth peer name net2\n" + "".join(
        f"address add 10.{n}.0.1/24 dev net{n}\nlink set net{n} up\n" for n in (1, 2))
    subprocess.run(["unshare", "-rn", "sh", "-c", 'ip -batch - && exec "$@"', "sh", sys.executable,
                    "-Bc", "import pathlib, sys, test_fleet\n"
                    "test_fleet.follow_the_units(pathlib.Path(sys.argv[1]))", tmp_path],
                   input=steps, text=True, check=True, timeout=300,
                   env={**os.environ, "PYTHONPATH": str(ROOT / "tests")})


def test_with_no_broker_it_says_what_to_write():
    done = subprocess.run([BUILD / "vitrine", "fleet", "--unit", os.devnull], capture_output=True,
                          text=True, timeout=60)
    assert done.returncode == 1 and "mqtt under [remote]" in done.stderr
