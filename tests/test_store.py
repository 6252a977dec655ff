"""The store of generations: damage to any one file, a full disk, and format 1.

tests/format-1/state is as release 0.1.0 left it, after installing Spring, Summer and Autumn,
rolling back, keeping a named show, and saving a crop and a panel's value."""
import hashlib
import os
import shutil
import signal
import subprocess

import pytest
from harness import ROOT, Player, wait_for
from remote import (BLUE, GREEN, RED, TINY, color_of, copy_is_made, generations, installer,
                    make_folder, needs_namespaces, plain, private_disk, problems, read_folder,
                    state_folder)
from test_install import kill_points, png, traced

FORMAT_1 = ROOT / "tests/format-1/state"
SUMMER, AUTUMN = (read_folder(FORMAT_1 / "shows" / number) for number in "23")
[NAMED] = map(read_folder, FORMAT_1.glob("kept-1/*/show"))
YELLOW = 200, 200, 0
DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "cut": lambda path: os.truncate(path, path.stat().st_size * 2 // 3),
    "deleted": lambda path: path.unlink(),
}


def pictured(color):
    return {"show.ini": "[scene a]\ntype = picture\nimage = a.png\n[scene b]\ntype = picture\n"
                        "image = b.png\nwhen = 2090-01-01\n",
            "a.png": png(color), "b.png": png(YELLOW)}


def verified(player):
    """Its status, once all that is installed has been read and acted on."""
    player.ctl("notify", "")
    wait_for(lambda: not player.status()["verifying"])
    player.ctl("set", "show.idle=1h")  # takes its turn after any change that the findings began
    return player.status()


@pytest.fixture
def two_shows(tmp_path):
    for name, color in ("red", RED), ("blue", BLUE):
        installer("install", make_folder(tmp_path / name, pictured(color)))


@pytest.mark.parametrize("name, how, mend", [
    ("show.ini", "zeroed", "install"), ("show.ini", "deleted", "rollback"),
    ("show.ini", "cut", "install"), ("b.png", "cut", "rollback"), ("a.png", "zeroed", "install")])
def test_a_damaged_show_gives_way_to_the_one_before(tmp_path, two_shows, name, how, mend):
    DAMAGE[how](generations()[0] / name)
    with Player(tmp_path, size=TINY) as player:
        assert name in " ".join(verified(player)["problems"])
        assert color_of(player) == RED
        player.ctl(*(["install", tmp_path / "blue"] if mend == "install" else ["rollback"]))
        status = verified(player)
        assert status["problems"] == [] and status["can_roll_back"] == (mend == "install")
        assert color_of(player) == (BLUE if mend == "install" else RED)
        assert "damaged" in player.ctl("rollback", status=None).stderr or mend == "install"
        assert color_of(player) == RED


@pytest.mark.parametrize("name, how", [("slots.json", "emptied"), ("slots.json", "deleted"),
                                       ("1.files", "zeroed"), ("2.files", "cut")])
def test_damage_to_the_stores_own_files_costs_nothing(tmp_path, two_shows, name, how):
    installer("rollback")
    before = read_folder(state_folder())
    DAMAGE[how](state_folder() / "shows" / name)
    installer("install", make_folder(tmp_path / "bad", {"show.ini": "[scene"}), status=1)
    with Player(tmp_path, size=TINY) as player:
        assert verified(player)["problems"] == [] and color_of(player) == RED
        assert read_folder(state_folder()).items() >= before.items()
        player.ctl("rollback")
        assert color_of(player) == BLUE


def test_with_no_whole_show_what_was_held_back_still_is(tmp_path):
    installer("install", make_folder(tmp_path / "red", pictured(RED)))
    (generations()[0] / "show.ini").unlink()
    with Player(tmp_path, size=TINY) as player:
        assert player.status()["state"] == "empty" and "show.ini" in problems(player)


def test_a_damaged_copy_is_made_again(tmp_path):
    named = make_folder(tmp_path / "named", pictured(RED))
    installer("keep", named)
    for name in "a.png", "show.ini":
        DAMAGE["zeroed"](generations("copies/*")[0] / name)
        installer("keep", named)
        assert read_folder(generations("copies/*")[0]) == read_folder(named)


@needs_namespaces
def test_a_rollback_needs_no_room(tmp_path):
    with private_disk(os.environ["XDG_STATE_HOME"], 80) as inside:
        player = Player(tmp_path, size=TINY)
        player.command[:0] = inside
        with player:
            for color in RED, BLUE:
                player.ctl("install", make_folder(tmp_path / "new", {"show.ini": plain(color)}))
            subprocess.run([*inside, "cp", "/dev/zero", state_folder() / "filling"],
                           capture_output=True)
            assert "room" in player.ctl("install", tmp_path / "new", status=1).stderr
            player.ctl("rollback")
            assert color_of(player) == RED


@needs_namespaces
def test_it_starts_with_no_room_for_the_drivers_cache(tmp_path):
    cache = os.environ["XDG_CACHE_HOME"]
    with private_disk(cache, 1) as inside:
        subprocess.run([*inside, "cp", "/dev/zero", f"{cache}/filling"], capture_output=True)
        player = Player(tmp_path, make_folder(tmp_path / "show", {"show.ini": plain(RED)}),
                        size=TINY)
        player.command[:0] = *inside, "env", "-u", "MESA_SHADER_CACHE_DIR"
        with player:
            assert color_of(player) == RED


def lay_format_1(named):
    shutil.rmtree(state_folder(), ignore_errors=True)
    shutil.copytree(FORMAT_1, state_folder())
    [kept] = state_folder().glob("kept-1/*")
    kept.rename(kept.with_name(hashlib.sha256(bytes(named)).hexdigest()[:16]))
    make_folder(state_folder() / "shows/4", {"show.ini": "left by an install that was killed"})


def test_format_1_opens_whole(tmp_path):
    named = tmp_path / "named"
    lay_format_1(named)
    with Player(tmp_path, size=TINY) as player:
        assert (verified(player)["title"], problems(player)) == ("Summer", "")
        assert list(map(read_folder, generations())) == [SUMMER, AUTUMN]
        player.ctl("rollback")
        assert player.status()["title"] == "Autumn" and color_of(player) == BLUE
        player.ctl("install", make_folder(tmp_path / "blue", {"show.ini": plain(BLUE, "a")}))
        assert color_of(player) == (255, 255, 255)  # as the service menu saved it
    with Player(tmp_path, named, size=TINY) as player:
        assert player.status()["title"] == "Named" and "No such file" in problems(player)
        make_folder(named, NAMED)
        copy_is_made(player)
    assert list(map(read_folder, generations("copies/*"))) == [NAMED]
    assert not (state_folder() / "kept-1").exists()
    assert read_folder(state_folder() / "crops") == read_folder(FORMAT_1 / "crops")


def test_format_1_with_its_record_lost_plays_the_newest_and_says_so(tmp_path):
    lay_format_1(tmp_path)
    (state_folder() / "shows/slots.json").write_text("")
    with Player(tmp_path, size=TINY) as player:
        assert verified(player)["title"] == "Autumn" and "slots.json was lost" in problems(player)
        player.ctl("install", make_folder(tmp_path / "green", {"show.ini": plain(GREEN)}))
        assert verified(player)["problems"] == []
        player.ctl("rollback")
        assert player.status()["title"] == "Autumn"


def test_a_lost_turn_is_told_once(tmp_path):
    for color in RED, BLUE:
        installer("install", make_folder(tmp_path / "new", {"show.ini": plain(color)}))
    installer("rollback")
    next(state_folder().glob("shows/1.turn-*")).rmdir()
    for told in True, False:
        with Player(tmp_path, size=TINY) as player:
            verified(player)
            assert ("was lost" in problems(player)) == told


@needs_namespaces
def test_format_1_plays_from_a_disk_that_cannot_be_written(tmp_path):
    lay_format_1(tmp_path)
    player = Player(tmp_path, size=TINY)
    player.command[:0] = ("unshare", "-rm", "sh", "-c", 'mount -o bind,ro "$0" "$0" && exec "$@"',
                          state_folder())
    with player:
        assert (verified(player)["title"], problems(player)) == ("Summer", "")


@pytest.mark.parametrize("verb", ["rollback", "keep"])
def test_a_migration_killed_at_any_point_is_safe(tmp_path, verb):
    named, log = make_folder(tmp_path / "named", NAMED), tmp_path / "calls"
    words = [verb, named] if verb == "keep" else [verb]
    lay_format_1(named)
    points = [point for point in kill_points(traced(log, *words)[1]) if point[0] != "openat"]
    assert len(points) > 8
    outcomes = set()
    for point in points:
        lay_format_1(named)
        assert traced(log, *words, kill=point)[0] == -signal.SIGKILL
        if verb == "keep":
            assert NAMED in map(read_folder, [*state_folder().glob("kept-1/*/show"),
                                              *state_folder().glob("copies/*/1")])
            assert traced(log, *words)[1][-1] == "+++ exited with 0 +++"
            assert list(map(read_folder, generations("copies/*"))) == [NAMED]
        else:
            assert traced(log, "verify")[0] == 0
            shows = list(map(read_folder, generations()))
            assert shows in ([SUMMER, AUTUMN], [AUTUMN, SUMMER]), point
            outcomes.add(shows[0] == SUMMER)
    assert verb == "keep" or outcomes == {False, True}
