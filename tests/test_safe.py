"""Safe defaults: what is held back stays back, and only a whole show becomes the last good one."""
import shutil
from datetime import datetime, timezone

import pytest
from harness import Player, vitrine, wait_for
from remote import (BLUE, GREEN, RED, TINY, color_of, copy_has_settled, copy_is_made, generations,
                    installer, make_folder, plain, problems, read_folder, state_folder)
from test_install import png

TOP = "[show]\ntransition = none\n"


def copy():
    [folder] = generations("copies/*")
    return read_folder(folder)


def scenes(player):
    return [line.split()[-2] for line in player.ctl("scenes").stdout.splitlines() if "(" in line]


def test_held_back_scenes_stay_back_when_show_ini_vanishes(show):
    files = read_folder(make_folder(show.folder, {
        "public.png": png(GREEN), "embargoed.png": png(RED),
        "show.ini": "[scene public]\ntype = picture\nimage = public.png\n"
                    "[scene later]\ntype = picture\nimage = embargoed.png\nwhen = 2090-01-01\n"}))
    for start in range(2):
        with Player(show.scratch, show.folder, size=TINY) as player:
            if start == 0:
                copy_is_made(player)
                (show.folder / "show.ini").unlink()
            wait_for(lambda: "show.ini is missing" in problems(player))
            assert "show.ini is missing" in player.ctl("reload", status=1).stderr
            player.ctl("next")
            assert (player.status()["scene"], scenes(player)) == ("public", ["public", "later"])
            assert copy() == files
            if start == 1:
                make_folder(show.folder, files)
                wait_for(lambda: problems(player) == "")


def test_a_show_that_held_scenes_back_can_be_replaced_by_new_files(show):
    make_folder(show.folder, {"a.png": png(RED), "show.ini": plain(RED) + "when = daily\n"})
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        shutil.rmtree(show.folder)
        make_folder(show.folder, {"new.png": png(GREEN)})
        wait_for(lambda: "unless it is back" in problems(player))
        assert color_of(player) == RED
        player.ctl("reload")
        assert color_of(player) == GREEN


@pytest.mark.parametrize("blow", ["nothing left to play", "folder emptied"])
def test_an_older_copy_does_not_bring_back_what_was_held_back_since(show, blow):
    ini = TOP + plain(GREEN, "public") + plain(RED, "secret")
    show.write("show.ini", ini)
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        make_folder(show.folder, {"bad.png": b"", "show.ini": ini + "when = 2090-01-01\n"
                                  "[scene bad]\ntype = picture\nimage = bad.png\n"})
        wait_for(lambda: "bad.png" in problems(player))
        if blow == "folder emptied":
            shutil.rmtree(show.folder)
            wait_for(lambda: "the last good show" in problems(player))
        else:
            player.ctl("set", "public.when=2090-01-01")
            wait_for(lambda: player.status()["state"] == "empty")
        assert "not scheduled" in player.ctl("goto", "secret", status=1).stderr


def test_broken_files_alone_do_not_replace_a_bare_folders_copy(show):
    make_folder(show.folder, {"a.png": png(RED)})
    installer("keep", show.folder)
    (show.folder / "a.png").rename(show.folder / "a.png.bak")
    show.write("b.png", b"half")
    installer("keep", show.folder, status=1)
    assert copy() == {"a.png": png(RED)}


def test_a_rollback_reaches_the_named_show_whatever_else_is_damaged(show):
    show.write("show.ini", plain(GREEN))
    installer("install", make_folder(show.scratch / "red", {"show.ini": plain(RED)}))
    with Player(show.scratch, show.folder, size=TINY) as player:
        player.ctl("install", make_folder(show.scratch / "blue", {"show.ini": plain(BLUE)}))
        wait_for(lambda: len(generations()) == 2)  # until then, a third could be rolled back to
        (generations()[1] / "show.ini").write_text("x")
        for color in GREEN, BLUE, GREEN:
            player.ctl("rollback")
            assert color_of(player) == color


def test_a_show_ini_that_held_nothing_back_may_go_once_that_has_settled(show):
    make_folder(show.folder, {"b.png": png(GREEN), "show.ini": plain(RED, "a")})
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        (show.folder / "show.ini").unlink()
        wait_for(lambda: "show.ini is missing" in problems(player))
        assert color_of(player) == RED
        player.ctl("reload")
        assert color_of(player) == GREEN
        copy_is_made(player)
        assert copy() == {"b.png": png(GREEN)}


def test_a_folder_that_is_emptied_slowly_comes_back_whole(show):
    files = {f"{number}.png": png((number, 0, 0)) for number in range(3)}
    make_folder(show.folder, files)
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        for left in 2, 1:
            (show.folder / f"{left}.png").unlink()
            wait_for(lambda: len(scenes(player)) == left)
            copy_has_settled(player)
            assert copy() == files
        (show.folder / "0.png").unlink()
        wait_for(lambda: len(scenes(player)) == 3)
        assert "the last good show plays on" in problems(player)


@pytest.mark.parametrize("name, whole", [
    ("b.png", png(BLUE)), ("b.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" + b"f 1 2 3\n" * 12)])
def test_half_a_file_does_not_replace_the_whole_one(show, name, whole):
    make_folder(show.folder, {"a.png": png(RED), name: whole})
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        make_folder(show.folder, {name: whole[:len(whole) // 2], "a.png": png(GREEN)})
        wait_for(lambda: color_of(player) == GREEN)
        copy_has_settled(player)
        assert copy() == {"a.png": png(RED), name: whole}
        show.write(name, whole)
        copy_is_made(player)
        assert copy() == read_folder(show.folder)


def test_only_what_has_changed_is_decoded_for_the_copy(show, monkeypatch):
    make_folder(show.folder, {f"{number}.png": png((number, 0, 0)) for number in range(9)})
    installer("keep", show.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(show.scratch / "empty"))
    show.write("new.png", png(BLUE))
    installer("keep", show.folder)
    assert copy() == read_folder(show.folder)
    assert len(list(show.scratch.glob("empty/vitrine/decoded/*"))) == 1


def test_a_rollback_returns_to_the_copy_that_was_playing(show):
    ini = show.write("show.ini", plain(GREEN))
    with Player(show.scratch, show.folder, size=TINY) as player:
        copy_is_made(player)
        ini.write_text(plain(BLUE) + "typo\n")
        player.ctl("install", make_folder(show.scratch / "red", {"show.ini": plain(RED)}))
        player.ctl("rollback")
        assert color_of(player) == GREEN and "show.ini:4" in problems(player)


@pytest.mark.parametrize("line", ["when = 01/03/2090", "wehn = 2090-01-03", "when 2090-01-03",
                                  "When = someday"])
def test_a_when_that_cannot_be_read_holds_its_scene_back(show, line):
    show.write("show.ini", plain(RED, "later") + f"{line}\n" + plain(GREEN, "public") + "typo\n")
    with Player(show.scratch, show.folder, size=TINY) as player:
        assert player.status()["scene"] == "public" and "show.ini:4" in problems(player)
        assert "not scheduled" in player.ctl("goto", "later", status=1).stderr
        player.ctl("set", "later.when=daily")
        player.ctl("goto", "later")


@pytest.mark.parametrize("when, plays", [
    ("2090-01-01", False), ("2001-01-01", False), ("12-01..01-31", False),
    ("2020-01-01..2090-01-01", True), ("Sat 03:00-04:00", True)])
def test_with_no_clock_ever_known_only_dates_that_had_begun_play(show, when, plays):
    show.write("show.ini", plain(RED, "dated") + f"when = {when}\n" + plain(GREEN, "other"))
    show.render("--clock", "1970-01-05T12:00", size=TINY)
    assert (show.stats["status"]["scene"] == "dated") == plays


def test_the_last_known_time_is_kept_where_dates_matter(show):
    show.write("show.ini", plain(RED) + "when = 2020-01-01..2099-01-01\n")
    with Player(show.scratch, show.folder, size=TINY):
        known = (state_folder() / "last-known-time").stat().st_mtime
    assert abs(known - datetime.now(timezone.utc).timestamp()) < 600


def test_the_screen_stays_off_across_a_restart(show):
    show.write("show.ini", plain(RED))
    for position, before in ("off", "playing"), ("on", "off"), ("on", "playing"):
        with Player(show.scratch, show.folder, size=TINY) as player:
            wait_for(lambda: player.status()["state"] == before)
            player.ctl("screen", position)
        (state_folder() / "screen.json").write_text("")


def test_a_show_ini_that_is_a_link_out_of_the_folder_is_not_read(show):
    (show.folder / "show.ini").symlink_to(show.write("../private.ini", "secret\n"))
    listed = show.check()
    assert "outside the show" in listed and "secret" not in listed


def test_an_edit_is_noticed_as_deep_as_a_show_may_go(show):
    name = "d/" * 32 + "a.png"
    make_folder(show.folder, {name: png(RED),
                              "show.ini": f"{TOP}[scene a]\ntype = picture\nimage = {name}\n"})
    with Player(show.scratch, show.folder, size=TINY) as player:
        show.write(name, png(BLUE))
        wait_for(lambda: color_of(player) == BLUE)
        assert problems(player) == ""


def test_any_files_name_will_do(show):
    names = ["a\\b", "E=mc2", "home", "next", "v1.2=x"]
    make_folder(show.folder, {f"{name}.png": png(RED) for name in names})
    assert "all fine" in show.check("--set", "E=mc2.fit=contain", status=0)
    with Player(show.scratch, size=TINY) as player:
        player.ctl("install", show.folder)
        player.ctl("set", "show.transition=none")
        for name in names:
            assert player.status()["scene"] == name
            player.ctl("set", f"{name}.caption=a.b=c")
            player.ctl("next")
        player.ctl("goto", "next")
        assert player.status()["scene"] == "next" and problems(player) == ""
    (show.scratch / "keys").write_text("0.1 key Right\n0.2 key Home\n")
    assert '"scene": "a\\\\b"' in vitrine(
        "render", show.folder, "--size", "64x36", "--at", 1.5, "--stats", "--input",
        show.scratch / "keys").stdout


def test_saved_values_that_are_beyond_mending_are_a_problem(show):
    show.write("show.ini", plain(RED))
    make_folder(state_folder(), {"saved.json": bytes(100)})
    with Player(show.scratch, show.folder, size=TINY) as player:
        assert "calibration" in problems(player) and "saved.json" in problems(player)


def test_a_crash_record_of_nonsense_is_ignored(show):
    show.write("show.ini", plain(RED))
    for _ in range(2):
        with Player(show.scratch, show.folder, size=TINY) as player:
            assert problems(player) == ""
        [record] = show.scratch.glob("xdg_cache_home/vitrine/running-*")
        record.write_bytes(record.read_bytes()[:40] + b"\xff" * 4000)
