"""`ctl save`, for a named SHOW and for an installed one."""
import concurrent.futures
import json
import os
import shutil
import signal
import subprocess

from harness import RELEASE, Player, wait_for
from remote import (BLUE, GREEN, RED, TINY, Served, color_of, generations, installer, make_folder,
                    plain, read_folder, state_folder)
from test_install import kill_points, png, traced

INI = ("\ufeff; Autumn\r\n[show]\r\nlanguages = en, fr\r\n\r\n"
       "[scene car]\r\ntype = picture\r\nBackground = #c80000   ; red\r\n\r\n"
       "[scene old.bus]\r\ntype = picture\r\nimage = a.png\r\nbutton = 1 -> car\r\n")
FILES = {"show.ini": INI, "a.png": png(BLUE), "broken.png": b"not a picture"}


def edit(color):
    return "--edit=" + json.dumps({"op": "set", "section": "plain", "key": "background",
                                   "values": ["#" + bytes(color).hex()]})


def test_a_named_show_changes_by_that_line_alone(tmp_path):
    named = make_folder(tmp_path / "named", FILES)
    ini = named / "show.ini"
    ini.chmod(0o664)
    with Served(tmp_path, named, "--set", "car.background=#0000c8") as unit:
        for assignment, cause in [
                ("car.background=nonsense", "nonsense"), ("cab.fit=fill", 'mean "car"'),
                ("car.backgrund=red", "backgrund"), ("car.caption[de]=x", "de"), ("car", "KEY"),
                ("old.bus.image=broken.png", 'show.ini:11: cannot show "broken.png"'),
                ("old.bus.button=1 -> car\n2 -> nowhere", "nowhere"),
                ("remote.password=hush hush", "`vitrine ctl configure`")]:
            refusal = unit.ctl("save", assignment, status=1).stderr
            assert cause in refusal and "hush" not in refusal
        assert ini.read_bytes() == INI.encode()

        unit.ctl("set", "show.title=Only set")
        unit.ctl("save", "car.background=#00c800")
        assert color_of(unit) == GREEN and unit.status()["title"] == "Only set"
        with concurrent.futures.ThreadPoolExecutor() as pool:
            replies = pool.map(lambda text: unit.send(verb="save", argument=text), [
                "car.caption[fr]=Été",
                "old.bus.button=1 -> car\nold.bus.button=2 -> home\n3 -> car"])
            assert [reply["ok"] for reply in replies] == [True, True]
    assert ini.read_bytes().decode() == INI.replace("#c80000", "#00c800").replace(
        "; red\r\n", "; red\r\ncaption[fr] = Été\r\n") + (
            "button = 2 -> home\r\nbutton = 3 -> car\r\n")
    assert ini.stat().st_mode & 0o777 == 0o664 and set(os.listdir(named)) == set(FILES)


def test_an_installed_show_gets_a_generation_that_shares_its_media(tmp_path):
    installer("install", make_folder(tmp_path / "show", FILES))
    with Player(tmp_path, size=TINY) as player:
        player.ctl("save", "car.background=#00c800")
        assert "broken.png" in player.ctl("save", "old.bus.image=broken.png", status=1).stderr
        new, old = generations()[:2]
        assert (new / "show.ini").read_bytes() == INI.replace("#c80000", "#00c800").encode()
        assert (new / "a.png").samefile(old / "a.png") and color_of(player) == GREEN
        player.ctl("rollback")
        assert color_of(player) == RED and (old / "show.ini").read_bytes() == INI.encode()


def test_a_bare_folder_is_given_a_show_ini(tmp_path):
    bare = make_folder(tmp_path / "bare", {"a.png": png(RED), "a.txt": "One", "b.png": png(BLUE)})
    with Player(tmp_path, bare, "--set", "show.duration=0", size=TINY) as player:
        player.ctl("install", bare)
        assert "now has a show.ini" in player.ctl("save", "a.caption=Two").stderr
    written = (generations()[0] / "show.ini").read_text()
    assert "caption = Two" in written and "One" not in written and "b.png" in written
    installer("--edit=" + json.dumps({"op": "set", "section": "a", "key": "caption",
                                      "values": ["Two"]}), "amend", bare)
    assert (bare / "show.ini").read_text() == written


def test_a_link_is_followed_only_inside_the_show(tmp_path):
    named = make_folder(tmp_path / "named", {"real/autumn.ini": plain(RED)})
    outside = make_folder(tmp_path, {"outside.ini": plain(RED)}) / "outside.ini"
    (named / "show.ini").symlink_to(outside)
    assert "outside" in installer(edit(BLUE), "amend", named, status=1)
    (named / "show.ini").unlink()
    (named / "show.ini").symlink_to("real/autumn.ini")
    (named / ".vitrine-save.ini").symlink_to(outside)
    installer(edit(BLUE), "amend", named)
    assert (named / "show.ini").is_symlink() and (named / "show.ini").read_text() == plain(BLUE)
    assert outside.read_text() == plain(RED)
    assert "one file" in installer(edit(BLUE), "amend", make_folder(named, FILES) / "a.png",
                                   status=1)


def test_an_edit_on_disk_at_the_last_instant_is_kept(tmp_path):
    ini = make_folder(tmp_path / "named", {"show.ini": plain(RED)}) / "show.ini"
    log = tmp_path / "calls"
    # Stopped just after its last look at the file, which ends with a try for a lease.
    words = [RELEASE / "vitrine-install", "--size=16x16", edit(BLUE), "amend", ini.parent]
    with subprocess.Popen(["strace", "-o", log, "-P", ini, "-e", "inject=fcntl:signal=STOP:when=1",
                           *words], start_new_session=True) as saver:
        wait_for(lambda: log.exists() and "stopped by SIGSTOP" in log.read_text())
        ini.with_name("theirs").write_text("; Theirs\n" + plain(RED))
        ini.with_name("theirs").rename(ini)
        os.killpg(saver.pid, signal.SIGCONT)
    assert saver.returncode == 0 and log.read_text().count("RENAME_EXCHANGE") == 3
    assert read_folder(ini.parent) == {"show.ini": ("; Theirs\n" + plain(BLUE)).encode()}
    with open(ini, "a"):
        assert "holds it open" in installer(edit(RED), "amend", ini.parent, status=1)


def test_a_save_killed_at_any_point_leaves_the_old_show_or_the_new(tmp_path):
    old, new = ({"show.ini": plain(color).encode(), "a/b.png": png(RED)} for color in (RED, BLUE))
    named, log = make_folder(tmp_path / "named", old), tmp_path / "calls"
    assert traced(log, "install", named)[0] == 0
    shutil.copytree(state_folder(), tmp_path / "state")
    for words, read in [
            (["amend", named], lambda: {name: (named / name).read_bytes() for name in old}),
            (["install", generations()[0]], lambda: read_folder(generations()[0]))]:
        def run(kill=None):
            make_folder(named, old)
            shutil.rmtree(state_folder())
            shutil.copytree(tmp_path / "state", state_folder())
            return traced(log, edit(BLUE), *words, kill=kill)

        calls = run()[1]
        switch = max(i for i, call in enumerate(calls) if call.startswith("rename") and
                     ("arriving" in call or "EXCHANGE" in call))
        for part in calls[:switch], calls[switch:]:
            assert any(call.startswith(("fsync", "syncfs")) for call in part)
        outcomes = set()
        for point in kill_points(calls):
            if point[0].startswith(("link", "rename", "write", "fsync", "syncfs")):
                assert run(point)[0] == -signal.SIGKILL
                assert read() in (old, new) and read_folder(state_folder() / "shows/1") == old
                outcomes.add(read() == new)
        assert outcomes == {False, True}
