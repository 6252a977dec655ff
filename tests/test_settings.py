"""`configure`: by ctl, the page and MQTT, with the package and on a mock of the card."""
import hashlib
import json
import os
import shutil
import signal
import subprocess

import pytest
from desk import PHONE, Network, chromium, page  # noqa: F401
from harness import ROOT, Player, vitrine, wait_for
from mock_card import MockCard
from remote import (PASSWORD, RED, TINY, Served, Unit, children, free_port, make_folder, plain,
                    problems, state_folder)
from test_mqtt import Broker

FIXTURE = ROOT / "tests/settings-1"
STAFF, GUESTS = ("Staff", "lantern and moth"), ("Café ; 2", ' heron "by" #the stair ')


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "show", {"show.ini": plain(RED)})


def configure(player, *lines):
    return player.request(verb="configure", argument="\n".join(lines))


def pipe(player, saved, status=0):
    (file := player.scratch / "settings.txt").write_bytes(saved)
    with file.open() as opened:
        return vitrine("ctl", "--socket", player.socket, "configure", "-", stdin=opened,
                       status=status)


def listed(player):
    return {key["key"]: key for key in player.request(verb="configure")["result"]["keys"]}


def values(player, *keys):
    listing = listed(player)
    return [(listing[key]["source"], *listing[key]["value"]) for key in keys]


def switches(unit_ini):
    lines = vitrine("hours", "--unit", unit_ini, "--from", "2027-01-04T00:00:00Z", "--days", "2")
    return lines.stdout.split()[::2]


def retained(broker):
    """The statuses that the broker holds, by name."""
    found = subprocess.run(["mosquitto_sub", *broker.options, "-t", "vitrine/unit/+/status", "-t",
                            "ready", "--retained-only", "-W", "1", "-F", "%t\t%p"],
                           capture_output=True, text=True).stdout.splitlines()
    return {line.split("/")[2]: json.loads(line.partition("\t")[2])
            for line in found if line.startswith("vitrine")}


def test_changes_apply_at_once_and_last_until_unit_ini_changes_that_key(tmp_path, folder):
    ini = tmp_path / "unit.ini"
    ini.write_text("[unit]\nname = old\n[display]\nrotate = 180\n[hours]\nclosed = 01-05\n")
    keys = "unit.name", "display.rotate", "sound.output", "hours.closed", "touch.rotate"

    def start(*arguments):
        return Player(tmp_path, folder, "--unit", ini, *arguments, size=TINY)

    with start() as player:
        player.ctl("configure", "Unit.Name = Salle Émile", "display.rotate=90", "hours.closed=")
        assert player.status()["name"] == "Salle Émile"
        assert player.screenshot().shape[:2] == TINY[::-1] and player.status()["width"] == TINY[1]
        pipe(player, "hours.timezone=Asia/Tokyo\r\nunit.pin=73915582\r\n".encode("utf-8-sig"))
        pipe(player, "hours.open=Mon 10:00-11:00\n\nhours.open=Tue 12:00-13:00".encode("utf-16"))
        assert switches(ini) == [f"2027-01-0{time}:00:00+09:00"
                                 for time in ("4T10", "4T11", "5T12", "5T13")]
        assert configure(player, "hours.open=2026-01-01 10:00-11:00")["ok"]
        assert player.status()["state"] == "closed"
        player.ctl("configure", "reset", "hours.open", "hours.timezone")
        assert player.status()["screen_on"]

        # This edit comes before the change, though no player has read it yet.
        ini.write_text(ini.read_text() + "[sound]\noutput = usb\n")
        player.ctl("configure", "sound.output=jack")
        player.ctl("set", "touch.rotate=90")
        printed = player.ctl("configure").stdout
        assert "configure  unit.pin = (secret)\n" in printed and "run        touch" in printed
        assert "73915582" not in printed + json.dumps(listed(player)) + player.log
        player.process.kill()
        player.process.wait()
    for file in state_folder().glob("settings.json*"):
        assert file.stat().st_mode & 0o077 == 0
    (state_folder() / "settings.json").write_text("damaged")

    ini.write_text(ini.read_text().replace("180", "270"))
    with start("--set", "unit.name=today") as player:
        assert values(player, *keys) == [("run", "today"), ("unit.ini", "270"),
                                         ("configure", "jack"), ("configure",), ("default",)]
        assert "--set decides" in configure(player, "unit.name=tomorrow")["warnings"][0]
        assert player.status()["name"] == "today"

    ini.write_text(ini.read_text().replace("270", "180"))  # the change to 90 does not come back
    with start() as player:
        assert values(player, *keys[:2]) == [("configure", "tomorrow"), ("unit.ini", "180")]
        assert listed(player)["unit.name"]["unit_ini"] == ["old"]

    ini.write_text(ini.read_text().replace("[unit]", "[unit]\nconfigure = no"))
    with start() as player:
        assert values(player, "unit.name") == [("unit.ini", "old")]
        assert "configure = no" in configure(player, "unit.name=new")["errors"][0]


def test_a_wrong_value_is_refused_with_its_cause_and_changes_nothing(tmp_path, folder):
    refusals = {
        "display.rotate=45": "must be one of 0, 90, 180, 270",
        "display.rotat=90": 'did you mean "display.rotate"',
        "display.rotate": "expected SECTION.KEY=VALUE",
        "": "expected SECTION.KEY=VALUE",
        "unit.name=new\nhours.timezone=Europe/Londn": "Europe/London",
        "hours.open=10:00-17:00\nhours.open=10-12": "hours or a date",
        "hours.open=10:00-17:00\n" * 500: "more than 400 lines",
        "display.rotate=90\ndisplay.rotate=180": "line 2: display.rotate is given twice",
        "unit.name=a\nreset unit.name": "both given and reset",
        "unit.name=a\x1b[2J": "control characters",
        "unit.name=" + "é" * 33: "longer than 64 bytes",
        "unit.name=hush heron lantern": "the admin page would stay shut",
        "unit.pin=hush": "4 to 12 digits",
        "unit.pin hush": "expected SECTION.KEY=VALUE",
        "unit.pin=1234\nhush=hush": "line 2: expected",
        "system.wifi-password=hush": "8 to 63 characters",
        "system.wifi-name=Staff": "only on its own card image",
        **{f"{key}=hush hush hush": "only in unit.ini" for key in (
            "system.ssh-key", "system.update-key", "remote.listen", "remote.password",
            "remote.mqtt", "remote.mqtt-password", "display.mode", "unit.configure")}}
    with Unit(tmp_path, folder) as unit:
        # A page beyond loopback, as the next start would find it.
        unit.unit_file.write_text(unit.unit_file.read_text() +
                                  "listen = 0.0.0.0:8443\npassword = hush heron lantern\n")
        before = listed(unit)
        for argument, cause in refusals.items():
            [error] = configure(unit, argument)["errors"]
            assert cause in error and "hush" not in error
        assert "put quotes" in unit.ctl("configure", "unit.name=a", "b", status=2).stderr
        assert "not UTF-8" in unit.ctl("configure", "unit.name=Caf\udce9", status=2).stderr
        for saved in b"\nunit.name=Caf\xe9", b"unit.name=a\n\0unit.pin=1234":
            assert "standard input:2: this text is not UTF-8" in pipe(unit, saved, 2).stderr
        assert not list(state_folder().glob("settings*"))

        (state_folder() / "settings.json.twin").mkdir()
        assert "could not be saved" in configure(unit, "unit.name=new")["errors"][0]
        assert listed(unit) == before and "hush" not in unit.log


def test_format_1_is_read_and_a_later_one_left_alone(tmp_path, folder):
    shutil.copytree(FIXTURE, state_folder(), dirs_exist_ok=True)
    with Broker(tmp_path) as broker:
        broker.publish("vitrine/unit/gallery-07/status", {"online": False}, "-r")
        with Unit(tmp_path, folder, mqtt=broker.url) as unit:
            wait_for(lambda: "restarted during the trial" in problems(unit))
            assert values(unit, "unit.name", "display.rotate", "system.wifi-name") == [
                ("configure", "Salle Émile 7"), ("configure", "90"), ("configure", "Staff")]
            wait_for(lambda: list(retained(broker)) == ["Salle Émile 7"])
    assert len(switches(unit.unit_file)) == 4 and switches("/dev/null") == []

    (state_folder() / "settings.json.twin").unlink()
    (state_folder() / "settings.json").write_text(later := '{"format": 2, "keys": {}}')
    with Unit(tmp_path, folder) as unit:
        assert "from a later release" in problems(unit)
        assert "from a later release" in configure(unit, "unit.name=new")["errors"][0]
    assert [file.read_text() for file in state_folder().glob("settings*")] == [later]


def test_a_new_name_keeps_answers_and_logins_and_leaves_no_ghost(tmp_path, folder):
    with Broker(tmp_path) as broker, Served(tmp_path, folder, mqtt=broker.url) as unit:
        wait_for(lambda: broker.status().get("online"))
        login = "Session " + json.loads(unit.http("/api/login", "").data)["result"]
        admin = children(unit.process.pid, "vitrine-admin")
        assert "one unit" in broker.order(
            to="all", id="1", verb="configure", argument="unit.name=twins")["errors"][0]
        assert broker.order("-r", to="all", id="2", verb="configure",
                            argument="unit.pin=50417733")["ok"]
        assert broker.order("-r", id="3", verb="configure",
                            argument="unit.name=east\nremote.groups=hall")["ok"]
        wait_for(lambda: broker.status("east").get("groups") == ["hall"])
        broker.publish("vitrine/unit/gallery-07/command", {"id": "lost", "verb": "next"})
        broker.publish("vitrine/group/hall/command", {"id": "4", "verb": "configure"})
        assert [result["id"] for result in wait_for(lambda: broker.results("east"))] == ["4"]
        wait_for(lambda: list(retained(broker)) == ["east"])

        for name in "gallery-07.local", "east.local":
            assert unit.http("/api/status", Authorization=login, Host=name).status == 200
        assert unit.http("/api/status", Host="west.local").status == 403
        assert unit.send(verb="configure", argument="reset unit.name\nreset remote.groups")["ok"]
        wait_for(lambda: list(retained(broker)) == ["gallery-07"])
        assert broker.order(id="5", verb="next")["ok"]
        assert [result["id"] for result in broker.results()] == ["1", "2", "3", "5"]
        assert children(unit.process.pid, "vitrine-admin") == admin
        said = [line for line in (tmp_path / "heard").read_text().split("\n")
                if "/command\t" not in line]
        assert "50417733" not in str(said) + unit.log and '"offline"' not in str(said)


def test_commands_sent_on_the_answer_reach_the_new_name_and_groups(tmp_path, folder):
    def order(to, id, **command):
        broker.publish(f"vitrine/{to}/command", {"id": id, "verb": "status", **command}, "-q", "1")

    with Broker(tmp_path) as broker, Unit(tmp_path, folder, mqtt=broker.url) as unit:
        wait_for(lambda: broker.status().get("online"))
        [admin] = children(unit.process.pid, "vitrine-admin")
        # The commands behind the change keep the unit in its old session for a while.
        os.kill(admin, signal.SIGSTOP)
        order("unit/gallery-07", "move", verb="configure",
              argument="unit.name=east\nremote.groups=hall")
        for number in range(60):
            order("unit/gallery-07", number, verb="next")
        with subprocess.Popen(["mosquitto_sub", *broker.options, "-t", "ready", "-t",
                               "vitrine/+/+/result"], stdout=subprocess.PIPE, text=True) as results:
            results.stdout.readline()
            os.kill(admin, signal.SIGCONT)
            next(line for line in results.stdout if '"id":"move"' in line)
            os.kill(unit.process.pid, signal.SIGSTOP)
            results.terminate()
        for to in "unit/east", "group/hall", "all":
            order(to, to)
        os.kill(unit.process.pid, signal.SIGCONT)
        wait_for(lambda: broker.status("east").get("online"))
        order("unit/east", "last")
        wait_for(lambda: "last" in [result["id"] for result in broker.results("east")])
        assert [result["id"] for result in broker.results("east")] == [
            "unit/east", "group/hall", "last"]
        assert [result["id"] for result in broker.results()] == ["move", *range(60), "all"]


def test_a_name_given_with_the_broker_away_leaves_no_ghost(tmp_path, folder):
    with Broker(tmp_path) as broker, Network(broker.port) as network, Unit(
            tmp_path, folder, mqtt=f"mqtt://127.0.0.1:{network.port}") as unit:
        wait_for(lambda: broker.status().get("online"))
        network.cut()
        unit.wait_for_problem("MQTT")
        broker.publish("vitrine/unit/gallery-07/command", {"id": "held", "verb": "next"})
        assert configure(unit, "unit.name=east")["ok"]
        network.mend()
        wait_for(lambda: list(retained(broker)) == ["east"])
        assert [result["id"] for result in broker.results()] == ["held"]


def psk(name, password):
    return "psk=" + hashlib.pbkdf2_hmac("sha1", password.encode(), name.encode(), 4096, 32).hex()


def wifi(name, password):
    return f"system.wifi-name={name}\nsystem.wifi-password={password}"


def wifi_change(player, **facts):
    def matching():
        change = player.request(verb="status")["result"].get("wifi_change", {})
        return facts.items() <= change.items() and change
    return wait_for(matching)


@pytest.fixture
def card(tmp_path):
    card = MockCard(tmp_path / "card")
    (card.root / "air").write_text(f"{psk(*STAFF)}\n{psk(*GUESTS)}\n")
    return card


def switch_on(card, folder, more=""):
    (card.drive / "unit.ini").write_text(
        "[unit]\nname = gallery-07\n[system]\nwifi-name = %s\nwifi-password = %s\n" % STAFF + more)
    card.boot()
    return Player(card.root, folder, "--unit", card.unit_ini, size=TINY, env=card.player_env)


def test_the_card_applies_name_zone_and_wifi_and_undoes_what_cannot_join(card, folder):
    with switch_on(card, folder) as player, card.serving():
        assert configure(player, "unit.name=Salle Émile", "hours.timezone=Asia/Tokyo")["ok"]
        wait_for(lambda: "restart --no-block vitrine-status" in card.read("calls"))
        assert card.read("proc/sys/kernel/hostname") == "salle-emile\n"
        assert str((card.run / "localtime").readlink()).endswith("/Asia/Tokyo")
        assert "try-restart vitrine-name" in card.read("calls") and "wifi" not in card.read("calls")
        assert configure(player, "unit.name=")["ok"]
        wait_for(lambda: player.status()["name"] == "vitrine-c0ffee")

        assert "on trial" in configure(player, wifi("Staff", "hush hush"))["result"]
        assert wifi_change(player, state="undone")["cause"].startswith("The network refused")
        assert "Wi-Fi was undone" in problems(player)
        assert configure(player, "system.wifi-name=")["ok"]
        assert "no network" in wifi_change(player, state="undone", network=None)["cause"]
        wait_for(lambda: psk(*STAFF) in card.read("radio"))

        assert configure(player, wifi(*GUESTS))["ok"]
        wifi_change(player, state="kept", network=GUESTS[0])
        assert "Wi-Fi" not in problems(player)
        said = json.dumps([player.status(), listed(player)]) + player.log
    card.boot()
    assert psk(*GUESTS) in card.read("radio")
    status = card.status_txt()
    assert f"system.wifi-name = {GUESTS[0]}\n  system.wifi-password = (secret)\n" in status
    assert not any(word in said + status for word in ("hush", "heron", "lantern"))

    # With the card in a laptop, a new name comes with unit.ini's password.
    (card.drive / "unit.ini").write_text(card.unit_ini.read_text().replace("Staff", "Store"))
    card.boot()
    assert psk("Store", STAFF[1]) in card.read("radio")
    assert str((card.run / "localtime").readlink()).endswith("/Asia/Tokyo")


def test_wifi_that_loses_the_broker_or_the_power_is_undone(card, folder, tmp_path):
    with Broker(tmp_path) as broker:
        with switch_on(card, folder, f"[remote]\nmqtt = {broker.url}\n") as player:
            wait_for(lambda: broker.status().get("online"))
            assert broker.order(id="1", verb="configure", argument=wifi(*GUESTS))["ok"]
            assert "wait for its outcome" in configure(player, wifi(*STAFF))["errors"][0]
            with card.serving():
                wait_for(lambda: broker.status().get("wifi_change", {}).get("state") == "kept")

            broker.server.terminate()
            broker.server.wait()
            with card.serving():
                assert configure(player, "reset system.wifi-name")["ok"]
                wifi_change(player, awaits="broker")
                assert psk(*STAFF) in card.read("radio")
                card.hurry()
                assert "broker could not" in wifi_change(player, state="undone")["cause"]
            assert psk(*GUESTS) in card.read("radio")

            with card.serving():
                assert configure(player, wifi(*STAFF))["ok"]
                wifi_change(player, awaits="broker")
                player.process.kill()
                player.process.wait()
            assert psk(*GUESTS) in card.read("radio")  # the card's service needs no player for it
    with switch_on(card, folder) as player:
        assert psk(*GUESTS) in card.read("radio")
        assert "restarted" in wifi_change(player, state="undone")["cause"]


def test_the_card_takes_only_valid_values_of_configurable_keys(card, folder):
    def stored(**keys):
        return {key: {"value": value, "over": []} for key, value in keys.items()}

    (card.state / "settings.json").write_text(json.dumps({"format": 1, "keys": {
        **stored(**{"system.ssh-key": ["ssh-ed25519 AAAA" + "C" * 64], "unit.pin": 7,
                    "system.update-key": ["heron by the east stair"],
                    "remote.listen": ["0.0.0.0:80"], "hours.timezone": ["../../../etc/shadow"],
                    "system.wifi-country": ["GB\nctrl_interface=/"]}),
        "system.wifi-name": {"value": ["Guests"], "over": [STAFF[0]]},
        "system.wifi-password": {"value": ["hush"], "over": [STAFF[1]]}}}))
    switch_on(card, folder)
    assert "setpriv --reuid vitrine" in card.read("reads")
    assert card.read("radio") == (
        f"network={{\nscan_ssid=1\nssid={b'Staff'.hex()}\n{psk(*STAFF)}\n}}\n")
    assert not {"authorized_keys", "update-key.sha256", "admin-port", "timezone"} & {
        path.name for path in card.run.iterdir()}
    assert "cannot be read, and is left out" in card.status_txt()


def test_the_page(page, card, folder):  # noqa: F811
    def origin(key):
        return f".setting:has(#setting-{key}) .origin"

    port = free_port()
    remote = f"[remote]\nlisten = {port}\npassword = {PASSWORD}\n"
    with switch_on(card, folder, remote) as player, card.serving():
        wait_for(lambda: "admin page: at" in player.log)
        page.log_in(f"http://127.0.0.1:{port}/#settings", PASSWORD)
        page.says(origin("unit-name"), "From unit.ini")
        page.type("#setting-unit-name", "<b>East</b>\n")
        page.says("#unit", "<b>East</b>")
        page.says(origin("unit-name"), "unit.ini has gallery-07")
        page.click(origin("unit-name") + " button", "Use unit.ini")
        page.says("#unit", "gallery-07")

        page.resize(PHONE)
        page.type("#setting-hours-timezone", "Europe/Londn\n")
        page.says(".complaint", "Europe/London")
        page.type("#setting-hours-closed", "2026-12-25\n2026-12-26")
        page.type("#setting-unit-pin", "50417733\n")
        page.says(origin("unit-pin"), "Changed")
        assert values(player, "hours.timezone", "hours.closed") == [
            ("default",), ("configure", "2026-12-25", "2026-12-26")]

        page.type("#setting-system-wifi-name", GUESTS[0] + "\n")
        page.type("#setting-system-wifi-password", GUESTS[1])
        assert "wifi_change" not in player.status()
        page.click(".batch button", "Try these settings")
        page.click("dialog button", "Try them")
        page.says(".wifi-outcome", "was kept")
        assert psk(*GUESTS) in card.read("radio") and page.fits()
        assert page.run("return [...document.querySelectorAll('.settings [type=password]')]"
                        ".map((input) => input.value)") == ["", ""]

        page.open("about:blank")
        assert configure(player, wifi(*STAFF))["ok"]
        wifi_change(player, awaits="page")
        card.hurry()
        wifi_change(player, state="undone")
        page.open(f"http://127.0.0.1:{port}/#settings")
        page.says(".wifi-outcome", "was undone. Nobody reached the admin page")
