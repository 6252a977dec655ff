"""Changes that cross each other or fail half way: reloads, installs, `ctl set`, visitors."""
import json
import shutil
import socket
import subprocess
import time

import numpy as np
import pytest
from harness import BUILD, VITRINE, Player, wait_for
from remote import (BLUE, GREEN, RED, TINY, color_of, copy_has_settled, copy_is_made, generations,
                    installer, needs_namespaces, plain, problems, read_folder)

TOP = "[show]\ntransition = none\n"
BROKEN = b"\x89PNG\r\n"


def flat(color):
    return np.full((9, 16, 3), color)


def picture(name):
    return f"[scene {name}]\ntype = picture\nimage = {name}.png\n"


def shows(player, color):
    wait_for(lambda: color_of(player) == color)


class SlowPlayer(Player):
    """Its pictures stay on their way from hold() until release()."""

    def __init__(self, show, *arguments):
        super().__init__(show.scratch, show.folder, *arguments, size=TINY)
        self.programs = show.scratch / "programs"
        self.programs.mkdir()
        self.command[0] = shutil.copy(f"{VITRINE}-player", self.programs / "vitrine")
        for name, first in [
                ("vitrine-load", "while [ -e hold ]; do : >held; sleep .05; done"),
                ("vitrine-install", "export XDG_CACHE_HOME=$PWD/cache")]:
            script = self.programs / name
            script.write_text(f'#!/bin/sh\ncd "{self.programs}"\n{first}\n'
                              f'exec "{BUILD / name}" "$@"\n')
            script.chmod(0o755)

    def hold(self):
        (self.programs / "hold").touch()

    def wait_until_loading(self):
        wait_for((self.programs / "held").exists)

    def release(self):
        (self.programs / "hold").unlink()

    def begin(self, *words):
        return subprocess.Popen([VITRINE, "ctl", "--socket", self.socket, *words])

    def ask(self, **request):
        """Gives the replies' file once the player has taken it, for it takes requests in turn."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.socket))
            connection.sendall(json.dumps(request).encode() + b"\n")
            self.status()
            return connection.makefile()

    def send(self, **request):
        self.ask(**request).close()


def test_the_tap_that_ends_the_attract_loop_does_not_cancel_a_reload(show):
    top = TOP + "idle = 0.1\nattract = playlist\n"
    show.write("show.ini", top + plain(RED, "a"))
    with SlowPlayer(show) as player:
        wait_for(lambda: player.status()["state"] == "attract")
        player.hold()
        show.write("a.png", flat(GREEN))
        show.write("show.ini", top + picture("a"))
        player.wait_until_loading()
        player.send(verb="input", events=[{"type": "down"}, {"type": "up"}])
        player.release()
        shows(player, GREEN)


@pytest.mark.parametrize("rival", ["edit", "goto"])
def test_an_install_is_on_the_screen_when_it_says_so(show, rival):
    show.write("show.ini", TOP + plain(RED, "a") + plain(RED, "b"))
    show.write("../new/a.png", flat(GREEN))
    show.write("../new/show.ini", TOP + picture("a") + plain(BLUE, "b"))
    with SlowPlayer(show) as player:
        player.hold()
        install = player.begin("install", show.scratch / "new")
        player.wait_until_loading()
        if rival == "goto":
            player.ctl("goto", "b")
        else:
            show.write("show.ini", TOP + plain(RED, "a"))
            with pytest.raises(subprocess.TimeoutExpired):
                install.wait(1)
            player.release()
        assert install.wait(60) == 0
        assert color_of(player) == (BLUE if rival == "goto" else GREEN)


def test_a_reload_keeps_to_the_scene_that_was_on_its_way(show):
    show.write("b.png", flat(GREEN))
    show.write("show.ini", TOP + plain(RED, "a") + picture("b"))
    with SlowPlayer(show) as player:
        player.hold()
        player.send(verb="goto", argument="b")
        player.wait_until_loading()
        player.send(verb="reload")
        player.release()
        shows(player, GREEN)


def test_a_reload_leaves_no_visitor_stranded_on_the_attract_scene(show):
    top = TOP + "idle = 1h\nattract = b\n" + plain(RED, "a")
    show.write("show.ini", top + plain(GREEN, "b"))
    with SlowPlayer(show) as player:
        player.ctl("set", "show.idle=0.1")
        shows(player, GREEN)
        show.write("show.ini", top + plain(BLUE, "b"))
        shows(player, BLUE)
        player.send(verb="input", events=[{"type": "down"}, {"type": "up"}])
        shows(player, RED)


def test_a_refused_set_changes_nothing(show):
    show.write("a.png", flat(RED))
    show.write("bad.png", BROKEN)
    show.write("show.ini", TOP + picture("a") + plain(GREEN, "b"))
    with Player(show.scratch, show.folder, size=TINY) as player:
        assert "bad.png" in player.ctl("set", "a.image=bad.png", status=1).stderr
        player.ctl("goto", "b")
        player.ctl("goto", "a")
        assert color_of(player) == RED and problems(player) == ""
        player.ctl("set", "b.duration=0")
        player.ctl("set", "show.duration=0.1")
        shows(player, GREEN)


def test_a_broken_picture_off_the_screen_is_named_before_its_turn(show):
    show.write("b.png", flat(GREEN))
    show.write("show.ini", TOP + plain(RED, "a") + picture("b"))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        show.write("b.png", BROKEN)
        wait_for(lambda: "b.png" in problems(player))
        player.ctl("goto", "b", status=1)
        assert len(player.status()["problems"]) == 1 and color_of(player) == RED
        show.write("b.png", flat(BLUE))
        wait_for(lambda: problems(player) == "")


def test_a_slip_of_the_pen_does_not_bring_back_an_older_copys_files(show):
    show.write("b.png", flat(GREEN))
    show.write("c.png", flat(GREEN))
    ini = show.write("show.ini", TOP + plain(RED, "a") + picture("b") + picture("c"))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        show.write("c.png", BROKEN)
        show.write("b.png", flat(BLUE))
        player.ctl("reload")
        ini.write_text("[scene")
        player.ctl("reload", status=1)
        player.ctl("goto", "b")
        assert color_of(player) == BLUE


def test_the_last_good_show_plays_after_a_restart_with_its_picture_broken(show):
    show.write("a.png", flat(RED))
    show.write("show.ini", plain(BLUE))
    named = show.write("evening.ini", TOP + picture("a"))
    with Player(show.scratch, named, size=TINY) as player:
        copy_is_made(player)
    show.write("a.png", BROKEN)
    with Player(show.scratch, named, size=TINY) as player:
        assert color_of(player) == RED and "a.png" in problems(player)
        show.write("a.png", flat(GREEN))
        shows(player, GREEN)


def test_one_bad_file_does_not_cost_a_bare_folder_its_copy(show):
    show.write("a.png", flat(RED))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        show.write("b.png", BROKEN)
        show.write("a.png", flat(GREEN))
        wait_for(lambda: "b.png" in problems(player))
        player.ctl("reload")
        copy_is_made(player)
    shutil.rmtree(show.folder)
    with Player(show.scratch, show.folder, size=TINY) as player:
        assert color_of(player) == GREEN


def test_the_first_copy_and_an_unchanged_one_decode_nothing(show, monkeypatch):
    show.write("a.png", flat(RED))
    cache = show.scratch / "keepers-cache"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    assert installer("keep", show.folder).endswith("done\n")
    assert installer("keep", show.folder) == "unchanged\n"
    assert not cache.exists()
    show.write("a.png", flat(GREEN))
    installer("keep", show.folder)
    assert list(cache.glob("vitrine/decoded/*"))


def test_a_bare_folders_picture_can_be_given_another_type(show):
    show.write("a.png", flat(RED))
    show.render("--set", "a.type=reveal", size=TINY)
    assert show.stats["status"]["type"] == "reveal"


def test_a_withdrawn_scene_leaves_even_if_nothing_is_scheduled(show):
    show.write("show.ini", plain(RED, "a"))
    with Player(show.scratch, show.folder, size=TINY) as player:
        show.write("show.ini", plain(GREEN, "b") + "when = 2001-01-01\n")
        wait_for(lambda: player.status()["state"] == "empty")


def test_warnings_come_and_go_with_their_show(show):
    show.write("show.ini", TOP + "[scene a]\ntype = site\npage = a.md\n")
    show.write("a.md", "Text")
    with Player(show.scratch, show.folder) as player:
        show.write("a.md", "Text\n\n![](gone.png)")
        player.ctl("reload")
        wait_for(lambda: "gone.png" in problems(player))
        show.write("a.md", "Text")
        wait_for(lambda: problems(player) == "")


def test_a_scene_that_has_recovered_is_no_longer_a_problem(show):
    show.write("b.png", flat(GREEN))
    show.write("show.ini", TOP + plain(RED, "a") + picture("b"))
    with SlowPlayer(show) as player:
        (player.programs / "vitrine-load").rename(player.programs / "away")
        player.ctl("goto", "b", status=1)
        assert "b.png" in problems(player)
        (player.programs / "away").rename(player.programs / "vitrine-load")
        player.ctl("goto", "b")
        player.ctl("goto", "a")
        assert problems(player) == ""


def test_a_change_above_the_shows_folder_is_noticed(show):
    for name, color in ("one", RED), ("two", GREEN), ("three", BLUE):
        show.write(f"{name}/show/show.ini", TOP + plain(color))
    (show.folder / "current").symlink_to("one")
    with Player(show.scratch, show.folder / "current/show", size=TINY) as player:
        (show.folder / "next").symlink_to("two")
        (show.folder / "next").rename(show.folder / "current")
        shows(player, GREEN)
        (show.folder / "two").rename(show.folder / "gone")
        (show.folder / "three").rename(show.folder / "two")
        shows(player, BLUE)


@needs_namespaces
def test_a_drive_that_is_mounted_late_plays(show):
    show.write("../drive/show.ini", plain(GREEN))
    player = Player(show.scratch, show.folder, size=TINY)
    player.command[:0] = "unshare", "-rm"
    with player:
        assert player.status()["state"] == "empty"
        subprocess.run(["nsenter", "-t", str(player.process.pid), "-U", "-m",
                        "--preserve-credentials", "mount", "--bind", show.scratch / "drive",
                        show.folder], check=True)
        shows(player, GREEN)


def test_a_first_scene_that_failed_for_a_while_gets_the_screen_back(show):
    show.write("a.png", flat(RED))
    show.write("show.ini", TOP + picture("a") + plain(GREEN, "b"))
    player = SlowPlayer(show)
    (player.programs / "vitrine-load").rename(player.programs / "away")
    with player:
        assert color_of(player) == GREEN
        (player.programs / "away").rename(player.programs / "vitrine-load")
        shows(player, RED)


def test_a_set_on_the_command_line_may_name_a_file_that_the_copy_lacks(show):
    show.write("a.png", flat(RED))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
    show.write("b.png", flat(GREEN))
    with Player(show.scratch, show.folder, "--set", "b.duration=5", size=TINY) as player:
        assert problems(player) == ""


@pytest.mark.parametrize("image, scene, answers", [
    ("new", "broken", (0, 1)), ("broken", "b", (1, 0)), ("new", "b", (0, 0))])
def test_a_set_and_a_goto_that_cross_get_their_own_answers(show, image, scene, answers):
    for name, content in dict(a=flat(RED), b=flat(BLUE), new=flat(GREEN), broken=BROKEN).items():
        show.write(f"{name}.png", content)
    show.write("show.ini", TOP + picture("a") + picture("b") + picture("broken"))
    with SlowPlayer(show) as player:
        copy_has_settled(player)
        player.hold()
        edit = player.begin("set", f"a.image={image}.png")
        player.wait_until_loading()
        with player.ask(verb="goto", argument=scene) as reply:
            player.release()
            assert (edit.wait(60), int(not json.loads(reply.readline())["ok"])) == answers
        assert player.status()["scene"] == ("b" if scene == "b" else "a")
        player.ctl("goto", "a")
        assert color_of(player) == (GREEN if image == "new" else RED)


def test_a_goto_that_another_overtakes_says_so(show):
    show.write("b.png", flat(GREEN))
    show.write("show.ini", TOP + plain(RED, "a") + picture("b") + plain(BLUE, "c"))
    with SlowPlayer(show) as player:
        copy_has_settled(player)
        player.hold()
        first = player.begin("goto", "b")
        player.wait_until_loading()
        player.ctl("goto", "c")
        assert first.wait(60) == 1
        player.release()


def test_a_reload_fails_if_nothing_can_play(show):
    show.write("a.png", BROKEN)
    with Player(show.scratch, show.folder, size=TINY) as player:
        assert "a.png" in player.ctl("reload", status=1).stderr


@pytest.mark.parametrize("ini", [True, False])
def test_trying_a_refused_show_again_disturbs_nothing(show, ini):
    show.write("a.png", flat(RED))
    if ini:
        show.write("b.png", flat(GREEN))
        show.write("show.ini", TOP + picture("a") + picture("b"))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        good = read_folder(show.folder)
        show.write("a.png" if ini else "new.png", BROKEN)
        if not ini:
            show.write("a.png", BROKEN)
        wait_for(lambda: "the last good show plays on" in problems(player))
        player.ctl("set", "show.title=Operator")
        player.ctl("next")
        time.sleep(2.5)  # the first retry
        copy_has_settled(player)
        player.ctl("goto", "a")
        assert (player.status()["title"], color_of(player)) == ("Operator", RED)
        assert list(map(read_folder, generations("copies/*"))) == [good]


def test_a_show_that_was_refused_for_a_passing_fault_is_taken_later(show):
    show.write("a.png", flat(RED))
    with SlowPlayer(show) as player:
        copy_is_made(player)
        loader = player.programs / "vitrine-load"
        script = loader.read_text()
        loader.write_text("#!/bin/sh\nexit 1\n")
        show.write("a.png", flat(GREEN))
        wait_for(lambda: "the last good show plays on" in problems(player))
        loader.write_text(script)
        shows(player, GREEN)
        wait_for(lambda: problems(player) == "")


def test_falling_back_gives_no_second_chance_to_a_scene_that_is_set_aside(show):
    show.write("b.png", BROKEN)
    show.write("show.ini", TOP + plain(RED, "a") + picture("b"))
    for _ in range(2):
        with Player(show.scratch, show.folder, size=TINY) as player:
            copy_is_made(player)
            player.process.kill()
            player.process.wait()
    with Player(show.scratch, show.folder, size=TINY) as player:
        time.sleep(2.5)  # the first retry
        copy_has_settled(player)
        assert player.status()["state"] == "empty"
        assert "set aside" in player.ctl("goto", "a", status=1).stderr


def test_a_show_with_many_faults_has_them_counted_once(show):
    ini = show.write("show.ini", plain(RED))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        ini.write_text(plain(RED) + "".join(f"typo{number} = 1\n" for number in range(30)))
        listed = wait_for(lambda: player.status()["problems"])
        assert listed[20:] == ["and 10 more", "the last good show plays on"]
