"""A fleet on a real Mosquitto broker."""
import contextlib
import fcntl
import functools
import hashlib
import http.server
import json
import os
import re
import shutil
import signal
import socket
import socketserver
import ssl
import subprocess
import threading
import time

import pytest
from harness import BUILD, RELEASE, ROOT, assert_no_sanitizer_report, compile_c, wait_for
from remote import (BLUE, GREEN, RED, Unit, color_of, free_port, installer, is_open,
                    make_certificate, make_folder, needs_namespaces, plain, private_disk,
                    state_folder, zipped)

THREE = plain(RED, "red") + plain(GREEN, "green") + plain(BLUE, "blue")


class Broker:
    """Mosquitto on loopback, and a subscriber that hears all."""

    def __init__(self, scratch, settings="", overall=""):
        self.scratch, self.port = scratch, free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.options = ["-h", "127.0.0.1", "-p", str(self.port), "-q", "1"]
        (scratch / "broker.conf").write_text(
            f"user root\n{overall}persistence_location {scratch}/\n"
            f"listener {self.port} 127.0.0.1\nallow_anonymous true\n{settings}")

    def __enter__(self):
        self.server = subprocess.Popen(["/usr/sbin/mosquitto", "-c", self.scratch / "broker.conf"],
                                       stderr=subprocess.DEVNULL)
        wait_for(lambda: is_open(self.port))
        with open(self.scratch / "heard", "w") as heard:
            self.listener = subprocess.Popen(
                ["mosquitto_sub", *self.options, "-t", "#", "-F", "%t\t%p"], stdout=heard)
        self.publish("ready", {}, "-r")
        wait_for(lambda: self.heard("ready"))
        return self

    def __exit__(self, *_):
        for process in self.listener, self.server:
            process.terminate()
            process.wait()

    def publish(self, topic, message, *options):
        text = message if isinstance(message, str) else json.dumps(message)
        subprocess.run(["mosquitto_pub", *self.options, "-t", topic, "-m", text, *options],
                       check=True)

    def heard(self, topic):
        lines = (self.scratch / "heard").read_text(errors="replace").split("\n")[:-1]
        return [json.loads(line.partition("\t")[2]) for line in lines
                if line.startswith(topic + "\t")]

    def status(self, name="gallery-07"):
        return (self.heard(f"vitrine/unit/{name}/status") or [{}])[-1]

    def results(self, name="gallery-07"):
        return self.heard(f"vitrine/unit/{name}/result")

    def order(self, *options, to="unit/gallery-07", **command):
        """Sends a command and waits for its result."""
        before = len(self.results())
        self.publish(f"vitrine/{to}/command", command, *options)
        return wait_for(lambda: [result for result in self.results()[before:]
                                 if result.get("id") == command.get("id")])[0]


@contextlib.contextmanager
def web_server(folder, certificate=None):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), functools.partial(Quiet, directory=folder)) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def offer(tmp_path, files):
    """Writes show.zip for the web server, and gives its checksum."""
    (tmp_path / "show.zip").write_bytes(data := zipped(files))
    return hashlib.sha256(data).hexdigest()


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "show", {"show.ini": THREE})


def test_twenty_screens(tmp_path, folder):
    def all_report(names, **facts):
        wait_for(lambda: all(facts.items() <= broker.status(name).items() for name in names), 200)

    broker, names = Broker(tmp_path), [f"screen-{number}" for number in range(20)]
    with contextlib.ExitStack() as stack:
        units = []
        for number, name in enumerate(names):
            unit = Unit(tmp_path / str(number), folder, name=name, mqtt=broker.url,
                        groups="odd, hall" if number % 2 else "hall",
                        env={"XDG_STATE_HOME": str(tmp_path / str(number))})
            unit.command[0] = RELEASE / "vitrine"
            units.append(unit)
        with broker, web_server(tmp_path) as site:
            for unit in units:
                stack.enter_context(unit)
            all_report(names, online=True, scene="red")
            offer(tmp_path, {"show.ini": plain(BLUE, "new") + plain(GREEN, "newer")})
            recipe = re.search(r"```sh\n(mosquitto_pub [^`]*sha256[^`]*)```",
                               (ROOT / "docs/mqtt.md").read_text())[1]
            assert "https://files.example" in recipe and "-h broker.example -p 8883" in recipe
            subprocess.run(["sh", "-ec", recipe.replace("https://files.example", site).replace(
                "-h broker.example -p 8883", f"-h 127.0.0.1 -p {broker.port}")], cwd=tmp_path,
                check=True)
            all_report(names, scene="new")
            wait_for(lambda: all(broker.results(name) for name in names))
            assert all(len(broker.results(name)) == 1 for name in names)
            broker.publish("vitrine/group/odd/command", {"id": 2, "verb": "next"})
            all_report(names[1::2], scene="newer")
            units[0].process.kill()
            all_report(names[:1], online=False)
            drawn = units[2].status()["frames_drawn"]
        units[2].wait_for_problem("MQTT: no connection")
        with broker:
            all_report(names[1::2], online=True, scene="newer")
            all_report(names[2::2], online=True, scene="new")
            assert units[2].status()["frames_drawn"] == drawn
            broker.publish("vitrine/all/command", {"id": 3, "verb": "goto", "argument": "newer"})
            all_report(names[1:], scene="newer", problems=[])
        assert color_of(units[2]) == GREEN


def test_a_command_runs_once_across_repeats_and_restarts(tmp_path, folder):
    broker = Broker(tmp_path, "persistence true\n")
    with Unit(tmp_path, folder, mqtt=broker.url):
        with broker:
            wait_for(lambda: broker.status().get("online"))
            assert broker.order("-r", to="all", id="a", verb="next")["ok"]
            broker.publish("vitrine/unit/gallery-07/command", {"id": "a", "verb": "next"})
            assert broker.order(id="b", verb="status")["result"]["scene"] == "green"
            # Enough others to push the retained one out of the recent ones.
            flood = "".join(json.dumps({"id": n, "verb": "none"}) + "\n" for n in range(501))
            subprocess.run(["mosquitto_pub", *broker.options, "-t", "vitrine/all/command", "-l"],
                           input=flood, text=True, check=True)
            wait_for(lambda: len(broker.results()) == 503, 200)
        with broker:
            broker.order(id="after the retained one", verb="status")
            assert broker.order(id="c", verb="status")["result"]["scene"] == "green"
    with broker:
        broker.publish("vitrine/all/command", {"id": "while away", "verb": "previous"})
    with broker, Unit(tmp_path, folder, mqtt=broker.url):
        broker.order(id="again after the retained one", verb="status")
        assert broker.order(id="d", verb="status")["result"]["scene"] == "blue"


def test_bad_commands_are_answered(tmp_path, folder):
    with Broker(tmp_path) as broker, web_server(tmp_path) as site, \
            Unit(tmp_path, folder, mqtt=broker.url) as unit:
        wait_for(lambda: broker.status().get("online"))
        sha256 = offer(tmp_path, {"show.ini": plain(BLUE)})
        url = f"{site}/show.zip?key=url-secret"
        assert '"id"' in broker.order(verb="next")["errors"][0]
        for number, (command, cause) in enumerate([
                ({"verb": "nxet"}, 'did you mean "next"'),
                ({"verb": "screenshot", "argument": "x"}, "carries a file"),
                ({"url": url}, "sha256"), ({"url": url, "sha256": "0" * 64}, "not the one given"),
                ({"url": f"file://{tmp_path}/show.zip", "sha256": sha256}, "protocol"),
                ({"url": f"{site}/late.zip", "sha256": sha256}, "404")]):
            result = broker.order(id=number, **{"verb": "install", **command})
            assert not result["ok"] and cause in result["errors"][0]
        assert color_of(unit) == RED
        assert "url-secret" not in unit.log + json.dumps([broker.results(), broker.status()])
        (tmp_path / "show.zip").rename(tmp_path / "late.zip")
        assert broker.order(id=number, verb="install", **command)["ok"]
        wait_for(lambda: broker.status()["last_command"]["ok"])
        unit.process.send_signal(signal.SIGSTOP)
        try:
            wait_for(lambda: broker.status()["state"] == "frozen")
        finally:
            unit.process.send_signal(signal.SIGCONT)


def test_names_stay_one_level_of_a_topic(tmp_path, folder):
    with Broker(tmp_path) as broker, \
            Unit(tmp_path, folder, name="Café 1/+", mqtt=broker.url, groups="+") as unit:
        wait_for(lambda: broker.status("Café 1%2F%2B").get("name") == "Café 1/+")
        broker.publish("vitrine/group/other/command", {"id": 1, "verb": "next"})
        broker.publish("vitrine/group/%2B/command", {"id": 2, "verb": "next"})
        assert wait_for(lambda: broker.results("Café 1%2F%2B"))[0]["id"] == 2
        assert color_of(unit) == GREEN


def test_tls_and_credentials(tmp_path, folder):
    own, other = make_certificate(tmp_path, "own"), make_certificate(tmp_path, "other")
    misnamed = make_certificate(tmp_path, "misnamed", "127.0.0.9")
    subprocess.run(["mosquitto_passwd", "-c", "-b", "users", "unit", "secret"], cwd=tmp_path,
                   check=True)
    ports = {own: free_port(), misnamed: free_port()}
    broker = Broker(tmp_path, "".join(
        f"listener {port} 127.0.0.1\ncertfile {path}\nkeyfile {path.with_suffix('.key')}\n"
        f"password_file {tmp_path}/users\n" for path, port in ports.items()),
        overall="per_listener_settings true\n")
    good = {"mqtt": f"mqtts://127.0.0.1:{ports[own]}", "mqtt_user": "unit",
            "mqtt_password": "secret", "authority": own.name}
    with broker:
        for fault, cause in [({"authority": None}, "TLS failed"),
                             ({"mqtt": f"mqtts://127.0.0.1:{ports[misnamed]}",
                               "authority": misnamed}, "TLS failed"),
                             ({"mqtt_password": "wrong"}, "Not authorized")]:
            with Unit(tmp_path, folder, **{**good, **fault}) as unit:
                assert cause in unit.wait_for_problem("MQTT")
        assert not broker.status()
        with Unit(tmp_path, folder, **good) as unit:
            wait_for(lambda: broker.status().get("online"))
            sha256 = offer(tmp_path, {"show.ini": plain(BLUE)})
            for certificate in other, own:
                with web_server(tmp_path, certificate) as site:
                    result = broker.order(id=1, verb="install", url=f"{site}/show.zip",
                                          sha256=sha256)
                assert result["ok"] == (certificate == own)
            assert color_of(unit) == BLUE


@needs_namespaces
def test_a_download_cannot_fill_the_disk(tmp_path, folder):
    (tmp_path / "big").write_bytes(bytes(60 << 20))
    with Broker(tmp_path) as broker, web_server(tmp_path) as site, \
            private_disk(os.environ["XDG_STATE_HOME"], 100) as inside:
        unit = Unit(tmp_path, folder, mqtt=broker.url)
        unit.command[:0] = inside
        with unit:
            wait_for(lambda: broker.status().get("online"))
            result = broker.order(id=1, verb="install", url=f"{site}/big", sha256="0" * 64)
            assert "not enough room" in result["errors"][0]


class Fleet:
    """A broker, a web server, and the real vitrine-admin before a player that only keeps count.

    A "zip" here is the show's name, and so is the order's id."""

    def __init__(self, scratch, broker, site):
        self.scratch, self.broker, self.site = scratch, broker, site
        self.installed, self.replies = [], []
        self.status = {"store_changes": 0, "installing": False}
        self.may_finish = threading.Event()
        self.may_finish.set()
        self.admin = None
        self.command = [BUILD / "vitrine-admin"]

    def serve(self, connection, *_):
        line, files, _, _ = socket.recv_fds(connection, 65536, 1)
        verb, reply = json.loads(line)["verb"], {"ok": True, "result": self.status}
        if verb in ("install", "rollback"):
            show = verb
            for descriptor in files:
                with open(descriptor) as file:
                    show = file.read()
            self.status["installing"] = True
            self.may_finish.wait(60)
            reply = self.replies.pop(0) if self.replies else {"ok": True}
            if reply["ok"] or reply.get("switched"):
                self.switch(show)
            self.status["installing"] = False
        with contextlib.suppress(OSError):
            connection.sendall(json.dumps(reply).encode() + b"\n")

    def switch(self, show):
        self.installed.append(show)
        self.status["store_changes"] += 1

    def start(self, name="gallery-07"):
        """Kills it, if it runs, and returns once it is online again."""
        self.kill()
        before = len(self.broker.heard(topic := f"vitrine/unit/{name}/status"))
        with open(self.scratch / "admin.log", "w") as log:
            self.admin = subprocess.Popen(self.command, stdin=subprocess.PIPE,
                                          stdout=log, stderr=log, text=True)
        with self.admin.stdin as settings:
            json.dump({"socket": str(self.scratch / "player"), "name": name, "folder": "/",
                       "mqtt": self.broker.url, "mqtt-prefix": "vitrine", "groups": "hall"},
                      settings)
        wait_for(lambda: any(status["online"] for status in self.broker.heard(topic)[before:]))

    def kill(self):
        if self.admin:
            self.admin.kill()
            self.admin.wait()
            assert_no_sanitizer_report((self.scratch / "admin.log").read_text())

    def problems(self):
        lines = (self.scratch / "admin.log").read_text().split("\n")[:-1]
        parts = {report["part"]: report.get("problem")
                 for report in (json.loads(line) for line in lines if line.startswith("{"))}
        return " ".join(filter(None, parts.values()))

    def upload(self, show):
        (self.scratch / f"{show}.zip").write_text(show)

    def send(self, show, to="all", issued=None, uploaded=True, retained=True, site=None):
        if uploaded:
            self.upload(show)
        self.broker.publish(f"vitrine/{to}/command", {
            "id": show, "verb": "install", "url": f"{site or self.site}/{show}.zip",
            "sha256": hashlib.sha256(show.encode()).hexdigest(),
            **({"issued": issued} if issued else {})}, *["-r"] * retained)

    def answer(self, show, flag):
        return wait_for(lambda: [result for result in self.broker.results()
                                 if result.get("id") == show and result.get(flag)])[-1]

    def settle(self):
        """Every command so far has had its turn, and no install is pending."""
        self.broker.order(id=os.urandom(8).hex(), verb="status")
        assert not self.problems()


@pytest.fixture
def fleet(tmp_path):
    with Broker(tmp_path) as broker, web_server(tmp_path) as site:
        fleet = Fleet(tmp_path, broker, site)
        with socketserver.ThreadingUnixStreamServer(str(tmp_path / "player"),
                                                    fleet.serve) as player:
            threading.Thread(target=player.serve_forever, args=(0.02,)).start()
            try:
                yield fleet
            finally:
                fleet.may_finish.set()
                player.shutdown()
                fleet.kill()


ALL, HALL, ONE = "all", "group/hall", "unit/gallery-07"
SPRING, SUMMER, AUTUMN = "2026-03-01", "2026-06-01T10:00+02:00", "2026-09-01T10:00:00,5Z"
MISTYPED = "2927-01-01"


@pytest.mark.parametrize("dates, winner", [
    ((AUTUMN, SPRING, SUMMER), 0), ((SPRING, AUTUMN, SUMMER), 1), ((None, None, None), 2),
    ((SUMMER, SUMMER, SPRING), 1), ((SPRING, None, None), 0),
    ((MISTYPED, AUTUMN, SPRING), 1), ((SPRING, SUMMER, MISTYPED), 2),
    (("2026-06-01T09:00:00", SUMMER, "20260601T083000Z"), 0)])
def test_a_new_unit_installs_only_the_newest_retained_order(fleet, dates, winner):
    for number in 2, 1, 0:
        fleet.send(str(number), (ALL, HALL, ONE)[number], dates[number])
    fleet.start()
    fleet.settle()
    assert fleet.installed == [str(winner)]
    assert [(result["id"], result.get("superseded", False)) for result in sorted(
        fleet.broker.results()[:-1], key=lambda result: result["id"])] == [
            (str(number), number != winner) for number in range(3)]


def test_orders_seen_one_after_another(fleet):
    fleet.start()
    for show, to, issued, flag in [
            ("a", ONE, None, "ok"), ("b", ALL, None, "ok"), ("c", ALL, SUMMER, "ok"),
            ("d", ONE, SPRING, "superseded"), ("e", HALL, None, "ok"),
            ("f", ONE, SPRING, "superseded"), ("g", ALL, SUMMER, "ok"),
            ("mistyped", ALL, MISTYPED, "ok"), ("again", ALL, "2926-01-01", "ok"),
            ("stale", ONE, SPRING, "superseded"), ("h", ALL, AUTUMN, "ok"),
            ("wrong-zone", ALL, time.strftime("%FT%T-01:00", time.gmtime()), "ok"),
            ("i", ALL, time.strftime("%FT%TZ", time.gmtime()), "ok"),
            ("j", ALL, AUTUMN, "superseded")]:
        fleet.send(show, to, issued)
        fleet.answer(show, flag)
        if show in ("c", "e", "again"):
            fleet.start()
    assert fleet.installed == ["a", "b", "c", "e", "g", "mistyped", "again", "h", "wrong-zone", "i"]


def test_a_date_is_doubted_only_by_a_unit_that_knows_the_time(fleet):
    (ahead := fleet.scratch / "ahead").write_text(str(1000 - int(time.time())))
    probe = compile_c(ROOT / "tests/tools/wall-clock.c", fleet.scratch, "-shared")
    fleet.command = ["env", f"LD_PRELOAD={probe}", f"AHEAD={ahead}", RELEASE / "vitrine-admin"]
    fleet.send("summer", ALL, SUMMER)
    fleet.send("spring", ONE, SPRING)
    fleet.start()
    fleet.settle()
    fleet.send("mistyped", ALL, MISTYPED)
    fleet.answer("mistyped", "ok")
    ahead.write_text("0")
    wait_for(lambda: '"doubted": true' in (state_folder() / "orders.json").read_text())
    # The next order is waiting when it starts, before the network has set its clock.
    fleet.kill()
    ahead.write_text(str(1000 - int(time.time())))
    fleet.send("autumn", ALL, AUTUMN)
    fleet.start()
    fleet.settle()
    assert fleet.installed == ["summer", "mistyped", "autumn"]


@pytest.mark.parametrize("behind, set_the_time, is_kept", [
    (None, None, False), (int(time.time()) - 14, 1, False), (86400 * 300, 1, False),
    (3600, 0, False), (0, 0, True), (3600, 1, True),
], ids=["none", "no battery", "overruled", "never read", "read later", "drifted"])
def test_a_board_knows_the_time_only_by_a_clock_chip_that_kept_it(fleet, behind, set_the_time,
                                                                  is_kept):
    def in_years(years):
        return time.strftime("%F", time.gmtime(time.time() + years * 365 * 86400))

    if behind is not None:
        make_folder(fleet.scratch / "rtc0", {"since_epoch": f"{int(time.time()) - behind}\n",
                                             "hctosys": f"{set_the_time}\n"})
    probe = compile_c(ROOT / "tests/tools/board-clock.c", fleet.scratch, "-shared")
    fleet.command = ["env", f"LD_PRELOAD={probe}", f"RTC={fleet.scratch}",
                     RELEASE / "vitrine-admin"]
    fleet.start()
    for show, years in ("far", 5.1), ("now", 0), ("near", 4.9), ("next", 0):
        fleet.send(show, ALL, in_years(years))
        fleet.settle()
    assert fleet.installed == ["far", "now", "near"] + ["next"] * is_kept


def test_a_mistyped_date_that_an_earlier_release_stored_holds_nothing_back(fleet):
    make_folder(state_folder(), {"orders.json": json.dumps({
        "recent": ["mistyped"], "retained": {}, "imported": {},
        "install": {"latest": 30200000000 * 10**6, "most_changes": 0, "handed": False,
                    "outcome": {"ok": True, "id": "mistyped"}}})})
    fleet.start()
    assert fleet.broker.status()["last_install"]["id"] == "mistyped"
    fleet.send("new", ALL, AUTUMN)
    fleet.settle()
    assert fleet.installed == ["new"]


def test_only_the_named_order_is_withdrawn_and_for_good(fleet):
    fleet.start()
    fleet.send("late", uploaded=False)
    fleet.answer("late", "pending")
    assert fleet.broker.order(id=1, verb="withdraw", argument="other")["ok"]
    assert not fleet.broker.order(id=2, verb="withdraw")["ok"] and "pending" in fleet.problems()
    assert fleet.broker.order(id=3, verb="withdraw", argument="late")["ok"]
    assert "withdrawn" in fleet.answer("late", "superseded")["errors"][0]
    fleet.upload("late")
    fleet.start()
    fleet.settle()
    assert fleet.installed == []


@pytest.mark.parametrize("succeeds", [True, False])
def test_an_install_in_the_players_hands_is_withdrawn_only_if_it_fails(fleet, succeeds):
    fleet.start()
    fleet.may_finish.clear()
    fleet.replies = [] if succeeds else [{"ok": False, "errors": ["no room"]}]
    fleet.send("new")
    wait_for(lambda: fleet.status["installing"])
    fleet.broker.publish("vitrine/all/command", {"id": 1, "verb": "withdraw", "argument": "new"})
    before = len(fleet.broker.heard(topic := f"vitrine/{ONE}/status"))
    fleet.broker.publish("vitrine/all/roll-call", {})
    wait_for(lambda: fleet.broker.heard(topic)[before:])
    fleet.may_finish.set()
    fleet.answer("new", "ok" if succeeds else "superseded")
    fleet.settle()
    assert fleet.installed == ["new"] * succeeds


def test_a_malformed_order_is_final_and_supersedes_nothing(fleet):
    fleet.start()
    fleet.send("late", uploaded=False)
    for number, issued in enumerate(["yesterday", "01/02/2027", "2027-02-30", 1800000000]):
        fleet.send(f"bad{number}", ONE, issued)
        assert '"issued"' in fleet.answer(f"bad{number}", "errors")["errors"][0]
    fleet.send("ftp", ONE, site="ftp://127.0.0.1")
    assert "pending" not in fleet.answer("ftp", "errors")
    fleet.upload("late")
    fleet.answer("late", "ok")
    assert fleet.installed == ["late"]


@pytest.mark.parametrize("fault", ["404", "sha256", "under way", "stopped", "switched"])
def test_a_passing_fault_is_tried_again_unasked(fleet, fault):
    fleet.start()
    if fault == "sha256":
        (fleet.scratch / "new.zip").write_text("ne")
    fleet.status["installing"] = fault == "under way"
    if fault in ("stopped", "switched"):
        fleet.replies += [{"ok": False, "errors": [fault], fault: True}] * 50
    fleet.send("new", uploaded=fault not in ("404", "sha256"), retained=False)
    assert fault in fleet.answer("new", "pending")["errors"][0]
    assert '"new" is pending' in fleet.problems() and fault in fleet.problems()
    assert fleet.broker.order(id="meanwhile", verb="next")["ok"]
    if fault == "under way":
        fleet.switch("begun before the order")
    if fault == "404":
        fleet.start()
    fleet.status["installing"] = False
    fleet.replies.clear()
    fleet.upload("new")
    fleet.answer("new", "ok")
    fleet.settle()
    assert fleet.installed[-1] == "new"


@pytest.mark.parametrize("flag", ["refused", "failed_check"])
def test_a_refused_show_is_not_tried_again(fleet, flag):
    fleet.replies.append({"ok": False, "errors": ["no good"], flag: True})
    fleet.send("bad")
    fleet.start()
    assert "pending" not in fleet.answer("bad", flag)
    fleet.start()
    fleet.settle()
    assert fleet.installed == []


@pytest.mark.parametrize("later", ["order", "rollback", "local", "local while off"])
def test_something_later_supersedes_a_pending_order(fleet, later):
    fleet.start()
    fleet.send("old", ONE, uploaded=False)
    fleet.answer("old", "pending")
    if later == "order":
        fleet.send(later)
    elif later == "rollback":
        fleet.broker.order(id=1, verb="rollback")
    elif later == "local":
        fleet.switch(later)
    else:
        fleet.kill()
        fleet.switch(later)
        fleet.start()
    fleet.answer("old", "superseded")
    fleet.settle()
    fleet.upload("old")
    fleet.start()
    fleet.settle()
    assert fleet.installed == [later]


def test_a_silent_server_holds_up_neither_commands_nor_a_newer_order(fleet):
    fleet.start()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        fleet.send("old", site="http://127.0.0.1:%d" % silent.getsockname()[1])
        with silent.accept()[0]:
            assert fleet.broker.order(id=1, verb="next")["ok"]
            assert len(fleet.broker.results()) == 1
            fleet.send("new")
            fleet.settle()
    assert fleet.installed == ["new"] and fleet.answer("old", "superseded")


def test_commands_held_for_an_absent_unit_keep_their_order(fleet):
    fleet.start()
    fleet.kill()
    wait_for(lambda: not fleet.broker.status()["online"])
    fleet.broker.publish("vitrine/all/command", {"id": 1, "verb": "rollback"})
    fleet.send("new", retained=False)
    fleet.broker.publish("vitrine/all/command", {"id": 2, "verb": "rollback"})
    fleet.start()
    fleet.settle()
    assert fleet.installed == ["rollback", "new", "rollback"]


@pytest.mark.parametrize("killed", [False, True])
def test_an_order_outlasts_the_install_that_was_under_way(fleet, killed):
    fleet.start()
    fleet.may_finish.clear()
    fleet.send("old")
    wait_for(lambda: fleet.status["installing"])
    fleet.send("new", retained=False)
    wait_for(lambda: "new.zip" in (state_folder() / "orders.json").read_text())
    if killed:
        fleet.kill()
    fleet.may_finish.set()
    if killed:
        wait_for(lambda: fleet.installed)
        fleet.start()
    else:
        fleet.answer("old", "ok")
    fleet.answer("new", "ok")
    assert fleet.installed == ["old", "new"]


@pytest.mark.parametrize("finished", [False, True])
def test_a_kill_during_an_install_neither_loses_it_nor_runs_it_again(fleet, finished):
    fleet.start()
    fleet.may_finish.clear()
    fleet.send("new", retained=finished)
    wait_for(lambda: fleet.status["installing"])
    fleet.kill()
    fleet.replies.append({"ok": finished})
    fleet.may_finish.set()
    wait_for(lambda: not fleet.status["installing"])
    if finished:
        fleet.switch("local")
    fleet.start()
    fleet.answer("new", "superseded" if finished else "ok")
    assert fleet.installed == ["new"] + ["local"] * finished


@pytest.mark.parametrize("then", ["nothing", "the same show", "another show"])
def test_a_unit_that_restarts_as_it_switches_knows_its_own_install(tmp_path, then):
    """Its MQTT client is held from the hand-over on, and so never hears the player's answer."""
    def install_own(data):
        (tmp_path / "own.zip").write_bytes(data)
        with open(tmp_path / "own.zip") as file:
            installer("install", "-", stdin=file)

    (tmp_path / "show.zip").write_bytes(whole := zipped({"show.ini": plain(BLUE)}))
    install_own(whole if then == "the same show" else zipped({"show.ini": plain(RED)}))
    with Broker(tmp_path) as broker, web_server(tmp_path) as site:
        with Unit(tmp_path, mqtt=broker.url) as unit, open(state_folder() / "shows/lock") as lock:
            wait_for(lambda: broker.status().get("online") and not unit.status()["verifying"])
            fcntl.flock(lock, fcntl.LOCK_EX)
            broker.publish("vitrine/all/command", {
                "id": 1, "verb": "install", "url": f"{site}/show.zip",
                "sha256": hashlib.sha256(whole).hexdigest()})
            wait_for(lambda: unit.status()["installing"])
            admin = int(subprocess.check_output(["pgrep", "-P", str(unit.process.pid), "admin"]))
            os.kill(admin, signal.SIGSTOP)
            lock.close()
            wait_for(lambda: not unit.status()["installing"])
            unit.process.kill()
            unit.process.wait()
            with contextlib.suppress(ProcessLookupError):
                os.kill(admin, signal.SIGKILL)
        if then == "another show":
            install_own(zipped({"show.ini": plain(GREEN)}))
        with Unit(tmp_path, mqtt=broker.url) as unit:
            [result] = wait_for(broker.results)
            assert (result["ok"], result.get("superseded", False), color_of(unit)) == (
                (False, True, GREEN) if then == "another show" else (True, False, BLUE))


def test_neither_a_new_name_nor_a_damaged_file_runs_an_order_again(fleet):
    fleet.send("once")
    fleet.start("old-name")
    wait_for(lambda: fleet.broker.results("old-name"))
    fleet.kill()
    files = list(state_folder().iterdir())
    assert len(files) == 2 and not any(file.stat().st_mode & 0o077 for file in files)
    for file in files:
        for damage in "", "{}", None:
            fleet.kill()
            file.unlink() if damage is None else file.write_text(damage)
            fleet.start()
            fleet.settle()
    assert fleet.installed == ["once"]
    fleet.kill()
    for file in files:
        file.write_text("")
    fleet.start()
    assert "is damaged" in fleet.problems()


def test_the_histories_of_format_1_are_taken_in_whole(fleet):
    shutil.copytree(ROOT / "tests/format-1/commands", state_folder())
    ids = set()
    for file in state_folder().iterdir():
        record = json.loads(file.read_text())
        ids |= {*record["recent"], *record["retained"].values()}
    assert {"winter", "summer", "7", "off"} <= ids
    # It failed to download then, and is older than one that was run.
    fleet.send("spring", ALL, SPRING)
    fleet.send("summer", ONE, SUMMER)
    fleet.start()
    for id in ids:
        fleet.send(id, HALL, retained=False)
    fleet.settle()
    assert fleet.installed == [] and fleet.answer("spring", "superseded")
    assert len(fleet.broker.results()) == 2


def test_a_real_unit_installs_a_pending_order_after_a_kill(tmp_path, folder):
    with Broker(tmp_path) as broker, web_server(tmp_path) as site:
        order = {"verb": "install", "url": f"{site}/show.zip",
                 "sha256": hashlib.sha256(whole := zipped({"show.ini": plain(BLUE)})).hexdigest()}
        (tmp_path / "show.zip").write_bytes(whole[:30])
        with Unit(tmp_path, mqtt=broker.url) as unit:
            wait_for(lambda: broker.status().get("online"))
            assert broker.order(id=1, **order)["pending"]
            unit.wait_for_problem('"1" is pending')
            unit.process.kill()
            unit.process.wait()
        (tmp_path / "show.zip").write_bytes(whole)
        with Unit(tmp_path, mqtt=broker.url) as unit:
            wait_for(lambda: broker.results()[-1]["ok"])
            assert color_of(unit) == BLUE
            wait_for(lambda: not unit.status()["problems"])
