"""The player's side of decoding: the cache, and helpers that crash, hang or talk nonsense."""
import os
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
from clips import encode, numbered
from harness import BUILD, Player, assert_no_sanitizer_report, read_png, wait_for
from PIL import Image
from remote import children, needs_namespaces, private_disk

RED, BLUE = (200, 0, 0), (0, 0, 200)
DAY = 24 * 3600


class Rig:
    """A copy of the player whose vitrine-load is a script around the real one."""

    def __init__(self, show):
        self.show = show
        self.folder = show.scratch / "programs"
        self.cache = show.scratch / "xdg_cache_home/vitrine/decoded"
        self.folder.mkdir()
        shutil.copy(BUILD / "vitrine-player", self.folder / "vitrine")
        self.picture = show.folder / "a.png"
        self.paint(RED)
        show.write("show.ini", "[scene it]\ntype = picture\nimage = a.png\n")
        self.helper_first("")

    def paint(self, colour):
        Image.new("RGB", (16, 9), colour).save(self.picture, compress_level=0)

    def helper_first(self, commands):
        """What the helper does before its job. $run counts its starts from 1."""
        script = self.folder / "vitrine-load"
        script.write_text(f'#!/bin/sh\necho >>"{self.folder}/runs"\n'
                          f'run=$(wc -l <"{self.folder}/runs")\n{commands}\n'
                          f'exec "{BUILD}/vitrine-load" "$@"\n')
        script.chmod(0o755)

    def render(self, size="32x18"):
        """The colour shown, or else the complaint. Sets self.runs to how many helpers it took."""
        (self.folder / "runs").write_text("")
        done = subprocess.run([self.folder / "vitrine", "render", self.show.folder, "--size", size,
                               "-o", self.folder / "out.png"], capture_output=True, text=True,
                              timeout=200)
        assert_no_sanitizer_report(done.stderr)
        assert done.returncode in (0, 1), done.stderr
        self.runs = len((self.folder / "runs").read_text())
        return done.stderr if done.returncode else tuple(read_png(self.folder / "out.png")[5, 5])

    def fill_cache(self, ages):
        """With sparse files that take up all of its 512 MiB."""
        self.cache.mkdir(parents=True)
        for name, age in ages.items():
            with open(self.cache / name, "wb") as file:
                file.truncate((512 << 20) // len(ages))
            os.utime(self.cache / name, (time.time() - age,) * 2)


@pytest.fixture
def rig(show):
    return Rig(show)


def test_a_warm_start_runs_no_helper_until_the_size_or_the_file_changes(rig):
    assert (rig.render(), rig.runs) == (RED, 1)
    assert (rig.render(), rig.runs) == (RED, 0)
    assert (rig.render("64x36"), rig.runs) == (RED, 1)

    before = rig.picture.stat()
    rig.paint(BLUE)
    assert rig.picture.stat().st_size == before.st_size
    os.utime(rig.picture, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (rig.render(), rig.runs) == (BLUE, 1)


def test_a_copy_of_a_picture_is_not_decoded_again(rig):
    assert (rig.render(), rig.runs) == (RED, 1)
    for _ in range(2):
        shutil.copy(rig.picture, rig.folder / "copy.png")
        (rig.folder / "copy.png").rename(rig.picture)
        assert (rig.render(), rig.runs) == (RED, 0)
    shutil.rmtree(rig.cache)
    assert (rig.render(), rig.runs) == (RED, 1)
    assert len(list((rig.cache.parent / "aliases").iterdir())) == 1


@pytest.mark.parametrize("damage", [
    lambda whole: whole[:100], lambda whole: whole[:-900] + bytes(900),
    lambda whole: whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]],
    ids=["cut", "zeroed tail", "one bit"])
def test_a_damaged_cache_entry_is_made_again(rig, damage):
    rig.render()
    (entry,) = rig.cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (rig.render(), rig.runs) == (RED, 1)
    assert (rig.render(), rig.runs) == (RED, 0)


def test_a_full_cache_gives_up_what_has_gone_longest_unused(rig):
    rig.fill_cache({"old": 3 * DAY, "oldest": 9 * DAY, "new": 60, "newer": 0})
    rig.render()
    names = {path.name for path in rig.cache.iterdir()}
    assert len(names) == 4 and names > {"old", "new", "newer"} and "oldest" not in names


def test_a_cache_full_of_what_is_in_use_is_left_alone(rig):
    rig.fill_cache({"a": 60, "b": 60})
    assert rig.render() == RED
    assert {path.name for path in rig.cache.iterdir()} == {"a", "b"}
    assert not (rig.cache.parent / "aliases").exists()


@needs_namespaces
def test_the_cache_gives_way_to_an_install_if_that_makes_the_room(show):
    disk = show.scratch / "disk"
    disk.mkdir()
    show.write("show.ini", "[scene blank]\ntype = picture\n")
    with private_disk(disk, 80) as inside:
        cache = Path(f"/proc/{inside[2]}/root{disk}/vitrine/decoded")
        cache.mkdir(parents=True)
        for age in range(15):
            (cache / str(age)).write_bytes(bytes(1 << 20))
            os.utime(cache / str(age), (time.time() - age,) * 2)
        player = Player(show.scratch, size=(64, 36),
                        env={"XDG_STATE_HOME": str(disk), "XDG_CACHE_HOME": str(disk)})
        player.command[:0] = inside
        with player:
            def kept():
                return sorted(int(path.name) for path in cache.iterdir() if len(path.name) < 3)

            def install(megabytes, status):
                with zipfile.ZipFile(show.scratch / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
                    archive.write(show.folder / "show.ini", "show.ini")
                    archive.writestr("padding", bytes(megabytes << 20))
                done = player.ctl("install", show.scratch / "a.zip", status=status)
                return done.stdout + done.stderr

            assert "not enough room" in install(30, status=1)
            assert len(kept()) == 15
            install(4, status=0)
            assert 0 < len(kept()) < 15 and kept() == list(range(len(kept())))


def test_pictures_show_where_no_cache_can_be_kept(rig):
    rig.cache.parent.mkdir()
    rig.cache.write_text("in the way")
    assert rig.render() == RED


@pytest.mark.parametrize("signal", ["SEGV", "KILL", "STOP"])
def test_a_helper_gets_a_second_try(rig, signal):
    rig.helper_first(f'ulimit -c 0; [ "$run" = 2 ] || kill -{signal} $$')
    assert (rig.render(), rig.runs) == (RED, 2)


@pytest.mark.parametrize("fault, cause", [
    ("ulimit -c 0; kill -SEGV $$", "crashed (Segmentation fault)"),
    ("exit 7", "gave up (status 7)"), ("printf x >&3; exec sleep 99", "makes no sense")])
def test_a_helper_gets_no_third(rig, fault, cause):
    rig.helper_first(fault)
    complaint = rig.render().splitlines()[-1]
    assert 'show.ini:3: cannot show "a.png": ' in complaint and cause in complaint
    assert rig.runs == 2


def test_killed_helpers_are_reaped_even_if_the_player_inherits_an_ignored_signal(show):
    encode(show.folder / "a.mkv", numbered(30), "-c:v", "ffv1")
    show.write("show.ini", "[show]\ntransition = none\n[scene still]\ntype = picture\n"
               "[scene clip]\ntype = video\nvideo = a.mkv\n")
    player = Player(show.scratch, show.folder)
    player.command = ["env", "--ignore-signal=CHLD", *player.command]

    def decoders():
        return children(player.process.pid, "vitrine-video")

    with player:
        player.ctl("goto", "clip")
        os.kill(int(*decoders()), 9)
        wait_for(lambda: "the decoder was killed" in player.log and decoders())
        player.ctl("goto", "still")
        wait_for(lambda: not decoders())


def test_a_missing_helper_is_named(rig):
    (rig.folder / "vitrine-load").unlink()
    assert "cannot start vitrine-load: No such file" in rig.render()


def test_a_truncated_picture_is_named_and_not_tried_twice(rig):
    os.truncate(rig.picture, rig.picture.stat().st_size - 30)
    assert 'cannot show "a.png": the PNG file is cut short' in rig.render()
    assert rig.runs == 1


def test_tiles_share_helpers_but_a_drawing_gets_one_that_can_read_fonts(rig):
    for number in range(40):
        Image.new("RGB", (16, 9 + number), BLUE).save(rig.show.folder / f"{number}.png")
    rig.show.write("last.png", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
                               '<text y="9" font-size="12" fill="red">\u2588\u2588</text></svg>')
    rig.show.write("show.ini", "[scene it]\ntype = picture\n" + "".join(
        f"[zone z{name}]\nat = 0, 0, 1, 1\ntype = picture\nfit = cover\nimage = {name}.png\n"
        for name in [*range(40), "last"]))
    rig.helper_first("sleep 0.2")
    assert rig.render() == (255, 0, 0)
    assert rig.runs < 10


def test_a_check_keeps_its_helper_from_scene_to_scene_and_still_names_the_broken_picture(rig):
    (rig.show.folder / "show.ini").unlink()
    for number in range(20):
        Image.new("RGB", (1600, 900), (number, 0, 0)).save(rig.show.folder / f"{number}.jpg")
    os.truncate(rig.show.folder / "7.jpg", 9000)
    rig.show.write("9.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9">'
                            '<rect width="16" height="9" fill="red"/></svg>')
    done = subprocess.run([rig.folder / "vitrine", "check", rig.show.folder, "--size", "800x450"],
                          capture_output=True, text=True, timeout=200)
    assert_no_sanitizer_report(done.stderr)
    refusals = [line for line in done.stdout.splitlines() if "cannot" in line]
    assert len(refusals) == 1 and '"7.jpg": the JPEG file is cut short' in refusals[0]
    assert len((rig.folder / "runs").read_text()) < 16


def test_a_page_of_many_pictures_is_measured_without_a_helper_for_each(rig):
    for number in range(60):
        Image.new("RGB", (300, 600 + number), BLUE).save(rig.show.folder / f"{number}.png")
    (rig.folder / "vitrine-page").symlink_to(BUILD / "vitrine-page")
    rig.show.write("page.md", "".join(f"![]({number}.png)\n\n" for number in range(60)))
    rig.show.write("show.ini", "[scene it]\ntype = site\npage = page.md\n")
    assert isinstance(rig.render("320x180"), tuple)
    assert 1 < rig.runs < 15
