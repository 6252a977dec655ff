"""Installing, rolling back, and the last good copy of a show."""
import collections
import fcntl
import io
import os
import random
import re
import shutil
import signal
import stat
import struct
import subprocess
import unicodedata
import zipfile

import pytest
from harness import BUILD, RELEASE, Player, wait_for
from PIL import Image
from remote import (BLUE, GREEN, RED, TINY, Unit, children, color_of, copy_is_made, generations,
                    installer, make_folder, needs_namespaces, plain, private_disk, read_folder,
                    state_folder, zipped)

GOOD = {"show.ini": plain(RED)}


def png(color, size=(16, 9)):
    Image.new("RGB", size, color).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def installed(which="current"):
    return read_folder(generations()[["current", "previous"].index(which)])


def install_zip(tmp_path, data, status=0):
    (tmp_path / "show.zip").write_bytes(data)
    return installer("install", tmp_path / "show.zip", status=status)


def assert_store_is_empty():
    assert sorted(os.listdir(state_folder() / "shows")) == ["lock", "slots.json"]


def test_install_and_rollback_beside_a_named_show(tmp_path):
    named = make_folder(tmp_path / "named", GOOD)
    green = make_folder(tmp_path / "green", {"show.ini": plain(GREEN), "unit.ini": "[display]\n"})
    (tmp_path / "blue.zip").write_bytes(zipped({"blue/show.ini": plain(BLUE)}))
    with Unit(tmp_path, named) as unit:
        before = unit.unit_file.read_bytes(), unit.unit_file.stat().st_ctime_ns
        for words, color in [(["install", green], GREEN), (["rollback"], RED),
                             (["rollback"], GREEN), (["install", tmp_path / "blue.zip"], BLUE),
                             (["rollback"], GREEN), (["reload"], GREEN)]:
            unit.ctl(*words)
            assert color_of(unit) == color, words
        broken = make_folder(tmp_path / "broken", {"show.ini": plain(RED) + "image = gone.png\n"})
        assert unit.ctl("install", broken, status=1).stderr.startswith(
            'show.ini:4: no file "gone.png"')
        unit.ctl("rollback")
        assert color_of(unit) == BLUE
        assert before == (unit.unit_file.read_bytes(), unit.unit_file.stat().st_ctime_ns)
    assert read_folder(named) == {"show.ini": plain(RED).encode()}
    with Player(tmp_path, size=TINY) as player:
        assert color_of(player) == BLUE
        installer("rollback")
        player.ctl("reload")
        assert color_of(player) == GREEN
    with Player(tmp_path, named, size=TINY) as player:
        assert color_of(player) == RED
        player.ctl("install", green)
        assert color_of(player) == GREEN
        player.ctl("rollback")
        assert color_of(player) == RED and installed() == read_folder(green)


def test_an_install_with_the_screen_off_is_there_in_the_morning(tmp_path):
    with Player(tmp_path, make_folder(tmp_path / "named", GOOD), size=TINY) as player:
        player.ctl("screen", "off")
        player.ctl("install", make_folder(tmp_path / "green", {"show.ini": plain(GREEN, "new")}))
        assert {"state": "off", "scene": "new"}.items() <= player.status().items()
        player.ctl("screen", "on")
        assert color_of(player) == GREEN


def test_the_same_show_again_keeps_the_one_before(tmp_path):
    install_zip(tmp_path, zipped(GOOD))
    assert install_zip(tmp_path, zipped({"show.ini": plain(BLUE)})).endswith("90\ndone\n")
    assert install_zip(tmp_path, zipped({"a/show.ini": plain(BLUE)})).endswith("unchanged\n")
    assert installed("previous") == {"show.ini": plain(RED).encode()}
    install_zip(tmp_path, zipped({"show.ini": plain(GREEN)}))
    assert len(list((state_folder() / "shows").glob("*/show.ini"))) == 2


def test_warnings_pass_and_are_shown(tmp_path):
    files = {"show.ini": "[scene a]\ntype = site\npage = a.md\n", "a.md": "[on](gone.md)\n"}
    assert re.search(r"^warning a\.md:1: .*gone\.md.*\ndone$", install_zip(tmp_path, zipped(files)),
                     re.M)


@pytest.mark.parametrize("maker", ["flagged", "explorer", "finder", "powershell"])
def test_zips_as_desktops_make_them(tmp_path, maker):
    name = "Größe/café.png"
    text = f"[scene a]\ntype = picture\nimage = {name}\n"
    raw = {"flagged": None, "explorer": name.encode("cp850"),
           "finder": unicodedata.normalize("NFD", name).encode(),
           "powershell": name.replace("/", "\\").encode("cp850")}[maker]
    top = {"flagged": "", "powershell": "My show\\"}.get(maker, "My show/")
    files = {top + "show.ini": text, top + ("X" * len(raw) if raw else name): png(RED),
             "__MACOSX/My show/._show.ini": "x", ".DS_Store": "x", top + "Thumbs.db": "x"}
    install_zip(tmp_path, zipped(files).replace(b"X" * len(raw), raw) if raw else zipped(files))
    assert {unicodedata.normalize("NFC", key): value for key, value in installed().items()} == {
        "show.ini": text.encode(), name: png(RED)}


def special(name, kind):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (kind | 0o777) << 16
    return entry


def with_size(data, size):
    """The zip, claiming that its first file unpacks to this size."""
    data = bytearray(data)
    struct.pack_into("<I", data, 22, size)
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, size)
    return bytes(data)


REFUSED = {
    "up": (lambda _: zipped({**GOOD, "../../../escaped": "x"}), "outside the show"),
    "backslash": (lambda _: zipped({**GOOD, "a/..\\..\\..\\..\\escaped": "x"}), "outside the show"),
    "absolute": (lambda here: zipped({**GOOD, f"{here}/escaped": "x"}), "outside the show"),
    "link": (lambda here: zipped({**GOOD, special("a", stat.S_IFLNK): str(here),
                                  "a/escaped": "x"}), "is a link"),
    "twice": (lambda _: zipped({**GOOD, "./show.ini": plain(BLUE)}), "twice"),
    "deep": (lambda _: zipped({**GOOD, "a/" * 40 + "b": "x"}), "folders deep"),
    "many": (lambda _: zipped({**GOOD, **{f"{n}/": "" for n in range(100001)}}), "100000 files"),
    "understated": (lambda _: with_size(zipped({"big": bytes(9 << 20), **GOOD}), 9), "larger than"),
    "truncated": (lambda _: zipped(GOOD)[:-30], "not a zip"),
    "damaged": (lambda _: zipped({**GOOD, zipfile.ZipInfo("a"): "first"}).replace(b"fir", b"fri"),
                "a: damaged"),
    "empty": (lambda _: zipped({"readme": "x"}), "error "),
}


@pytest.mark.parametrize("case", REFUSED)
def test_bad_archives_are_refused_and_leave_nothing(tmp_path, case):
    make, cause = REFUSED[case]
    assert cause in install_zip(tmp_path, make(tmp_path), status=1)
    assert_store_is_empty()
    assert not list(tmp_path.rglob("escaped"))


def test_a_folders_links_must_stay_inside(tmp_path):
    folder = make_folder(tmp_path / "show", GOOD)
    (tmp_path / "private").write_text("x")
    for target, cause in [("../private", "outside the show"), (".", "folders deep")]:
        (folder / "link").symlink_to(target)
        assert cause in installer("install", folder, status=1)
        (folder / "link").unlink()
    os.mkfifo(folder / "pipe")
    assert "neither a file nor a folder" in installer("install", folder, status=1)
    (folder / "pipe").unlink()
    (folder / "link").symlink_to("show.ini")
    installer("install", folder)
    assert not any(path.is_symlink() for path in state_folder().rglob("*"))
    assert installed() == read_folder(folder)


def test_a_folder_cut_short_on_its_way_is_refused(tmp_path):
    folder = make_folder(tmp_path / "show", {**GOOD, "z": "x" * 2000})
    stream = installer("pack", folder)
    last = stream.index("z\0\0\0")
    for length in last, last + 100, last + 1024:
        assert "cut short" in installer("install", "-", input=stream[:length], status=1)
    assert_store_is_empty()


@needs_namespaces
def test_nothing_fills_the_disk(tmp_path):
    (tmp_path / "bomb.zip").write_bytes(zipped({**GOOD, "zeros": bytes(50 << 20)}))
    folder = make_folder(tmp_path / "show", {**GOOD, "zeros": bytes(50 << 20)})
    with private_disk(os.environ["XDG_STATE_HOME"], 100) as inside:
        for words in ["install", tmp_path / "bomb.zip"], ["install", folder], ["keep", folder]:
            done = subprocess.run([*inside, BUILD / "vitrine-install", *words], text=True,
                                  capture_output=True)
            assert done.returncode == 1 and done.stdout.startswith("error not enough room"), done


def test_a_newer_store_is_left_alone(tmp_path):
    files = {"slots.json": b'{"format": 3}', "lock": b"", "next/a": b"x"}
    store = make_folder(state_folder() / "shows", files)
    assert "newer Vitrine" in install_zip(tmp_path, zipped(GOOD), status=1)
    assert read_folder(store) == files


def edition(tmp_path, number):
    """A show in which every file tells its edition."""
    files = {"show.ini": plain((number, 0, 0)), "a/b/c": str(number) * 99999, "d": str(number)}
    return make_folder(tmp_path / f"edition-{number}", files)


def traced(log, *words, kill=None):
    """Runs the installer and lists its system calls; `kill` is a call's name and its ordinal."""
    inject = ["-e", "inject=%s:signal=KILL:when=%d" % kill] if kill else []
    done = subprocess.run(["strace", "-y", "-o", log, *inject, RELEASE / "vitrine-install",
                           "--size", "16x16", *words], capture_output=True)
    return done.returncode, log.read_text().splitlines()


def kill_points(calls):
    """Every call from the taking of the lock on that can touch the disk."""
    counts, points = collections.Counter(), []
    for name in (call.partition("(")[0] for call in calls):
        counts[name] += 1
        if counts["flock"] and re.match("open|write|mkdir|rename|unlink|rmdir|link|.*sync", name):
            points.append((name, counts[name]))
    return points


def test_200_killed_installs_each_leave_a_whole_show(tmp_path):
    log, store = tmp_path / "calls", state_folder() / "shows"
    editions = [edition(tmp_path, number) for number in range(3)]
    whole = [read_folder(folder) for folder in editions]
    for folder in editions:
        status, calls = traced(log, "install", folder)
        assert status == 0
    chance, points = random.Random(8), kill_points(calls)
    outcomes = collections.Counter()
    while outcomes.total() < 200:
        old, older = whole.index(installed()), whole.index(installed("previous"))
        new = 3 - old - older
        status, _ = traced(log, "install", editions[new], kill=chance.choice(points))
        now = whole.index(installed()), whole.index(installed("previous"))
        assert now in [(old, older), (new, old)]
        if status == -signal.SIGKILL:
            outcomes[now[0] == new] += 1
    assert outcomes[False] > 10 and outcomes[True] > 10, outcomes
    assert traced(log, "install", editions[0])[0] == 0
    assert len(list(store.iterdir())) == 10  # two shows of four entries, the lock and the format
    with Player(tmp_path, size=TINY) as player:
        assert color_of(player) == (0, 0, 0)


def test_the_show_is_on_the_disk_before_the_switch_and_that_before_the_sweep(tmp_path):
    for number in range(3):
        _, calls = traced(tmp_path / "calls", "install", edition(tmp_path, number))
    steps = {"w": r"write\(.*/arriving/", "S": r"syncfs\(", "f": r"fsync\(.*3\.files",
             "t": r"mkdir.*3\.turn", "R": r"rename.*/arriving", "d": r"fsync\(.*/shows>",
             "L": r"rename.*/shows/1\".*/leaving", "x": r"(unlink|rmdir).*/shows/(1|leaving)"}
    order = "".join(step for call in calls for step in steps if re.match(steps[step], call))
    assert re.fullmatch("w+SfdtdRdLdx+", order), order


def test_the_player_outlives_its_installer(tmp_path):
    green = make_folder(tmp_path / "green", {"show.ini": plain(GREEN)})
    make_folder(state_folder() / "shows", {"lock": ""})
    with Player(tmp_path, make_folder(tmp_path / "named", GOOD), size=TINY) as player:
        copy_is_made(player)
        with open(state_folder() / "shows/lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            ctl = subprocess.Popen([BUILD / "vitrine", "ctl", "--socket", player.socket, "install",
                                    green], stderr=subprocess.PIPE, text=True)
            wait_for(lambda: player.status()["installing"])
            assert "under way" in player.ctl("install", green, status=1).stderr
            os.kill(*children(player.process.pid, "vitrine-install"), signal.SIGKILL)
            assert "was stopped" in ctl.communicate()[1] and color_of(player) == RED
        player.ctl("install", green)
        assert color_of(player) == GREEN


def kept_copies():
    return generations("copies/*")


def test_the_kept_copy_follows_good_changes_only_and_copies_no_more_than_them(tmp_path):
    folder = make_folder(tmp_path / "show", {**GOOD, "a/big": bytes(99999), "edited": bytes(99999)})
    (folder / "stranger").symlink_to(tmp_path / "nowhere")
    installer("keep", folder)
    [kept] = kept_copies()
    inode = (kept / "a/big").stat().st_ino
    assert installer("keep", folder) == "unchanged\n"
    times = (folder / "edited").stat()
    make_folder(folder, {"show.ini": plain(BLUE), "edited": b"x" * 99999})
    os.utime(folder / "edited", ns=(times.st_atime_ns, times.st_mtime_ns))
    installer("keep", folder)
    good = read_folder(folder)
    [kept] = kept_copies()
    assert read_folder(kept) == good and (kept / "a/big").stat().st_ino == inode
    make_folder(folder, {"show.ini": "[scene a]\ntype = none\n"})
    assert "show.ini:2" in installer("keep", folder, status=1)
    assert read_folder(kept) == good
    make_folder(folder, {"show.ini": plain(BLUE)})
    shutil.rmtree(folder / "a")
    installer("keep", folder)
    [kept] = kept_copies()
    assert read_folder(kept) == read_folder(folder)


def test_a_single_file_is_kept_without_its_neighbours_and_old_copies_go(tmp_path):
    for number in range(8):
        installer("keep", make_folder(tmp_path / str(number), {"show.ini": plain((number, 0, 0))}))
    [oldest] = [copy for copy in kept_copies() if "#05" in (copy / "show.ini").read_text()]
    os.utime(oldest.parent, (0, 0))
    installer("keep", make_folder(tmp_path / "desk", {"a.png": png(RED), "b": "x"}) / "a.png")
    copies = [read_folder(copy) for copy in kept_copies()]
    assert {"a.png": png(RED)} in copies and len(copies) == 8
    assert not oldest.parent.exists()
