"""One memory budget for all decoders. On the release build: the sanitizer has its own malloc."""
import contextlib
import json
import re
import subprocess
from pathlib import Path

import models
import pytest
from clips import ffmpeg
from harness import DEMO, RELEASE, Player, wait_for
from loader import Loader, Refused
from remote import children

SMALL_BOARD = "466"  # MiB: what the firmware and the kernel leave of 512 MB
CROWDED = "more memory than the other decoders leave of this device's budget of"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    for name, size, preset in ("hd", "1920x1080", "fast"), ("uhd", "3840x2160", "superfast"):
        ffmpeg("-f", "lavfi", "-i", f"color=gray:s={size}:r=10:d=0.8", "-c:v", "libx264",
               "-preset", preset, "-pix_fmt", "yuv420p", folder / f"{name}.mp4")
    # The worst kind of 24 MP photo: progressive and not subsampled, so held whole in 137 MiB.
    subprocess.run(["vips", "black", f"{folder}/colour.jpg[interlace,Q=90]", "6000", "4000",
                    "--bands", "3"], check=True)
    return folder


def run(*arguments, size="320x180", **options):
    return subprocess.run([RELEASE / "vitrine", *arguments, "--size", size], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=200, **options)


def play(show, **options):
    player = Player(show.scratch, show.folder, **options)
    player.command[0] = RELEASE / "vitrine"
    return player


def decoders_of(player):
    return children(player.process.pid, "vitrine-video")


def private_mib(pid):
    with contextlib.suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text()
        return sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", status))) >> 10
    return 0


def test_six_4k_clips_on_a_small_board_are_refused_in_part_and_stay_within_the_budget(
        show, files, monkeypatch):
    monkeypatch.setenv("VITRINE_MEMORY", SMALL_BOARD)
    show.write("a.mp4", (files / "uhd.mp4").read_bytes())
    show.write("page.md", "![](a.mp4)\n\n" * 6)
    show.write("show.ini", "[scene it]\ntype = site\npage = page.md\n")
    player, totals = play(show, size=(180, 720)), []

    def has_drawn(original=player._has_drawn):
        totals.append(sum(map(private_mib, decoders_of(player))))
        return original() and CROWDED in player.log

    player._has_drawn = has_drawn
    with player:
        assert f"{CROWDED} 289 MiB" in json.dumps(player.status()["problems"])
        assert decoders_of(player)
    assert 100 < max(totals) <= 289
    assert "killed" not in player.log and "crashed" not in player.log


def test_an_ordinary_show_plays_on_a_small_board(show, files, monkeypatch):
    monkeypatch.setenv("VITRINE_MEMORY", SMALL_BOARD)
    for name in "hd.mp4", "colour.jpg":
        show.write(name, (files / name).read_bytes())
    show.write("show.ini", "[scene one]\ntype = video\nvideo = hd.mp4\n[scene two]\ntype = video\n"
               "video = hd.mp4\n[scene photo]\ntype = picture\nimage = colour.jpg\n")
    with play(show) as player:
        for name in "two", "photo":
            player.ctl("goto", name)
            wait_for(lambda: player.status()["scene"] == name)
        assert not player.status()["problems"]
    assert "all fine" in run("check", DEMO, size="800x480").stdout


def test_a_second_player_shares_the_budget_and_waits_for_its_turn(show, files, monkeypatch):
    monkeypatch.setenv("VITRINE_MEMORY", "330")  # 187 MiB: the photo, or the clip
    show.write("a.mp4", (files / "uhd.mp4").read_bytes())
    show.write("show.ini", "[show]\ntransition = none\n[scene clip]\ntype = video\nvideo = a.mp4\n"
               "[scene blank]\ntype = picture\n")
    with play(show) as player:
        command = [RELEASE / "vitrine", "check", files / "colour.jpg", "--size", "320x180"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as check:
            def is_waiting():
                return children(check.pid, "vitrine-load")
            first = wait_for(is_waiting)
            wait_for(lambda: is_waiting() not in (first, []))  # it gave up, and is tried again
            player.ctl("goto", "blank")
            assert "all fine" in check.communicate()[0]


@pytest.mark.parametrize("name", ["uhd.mp4", "colour.jpg"])
def test_what_can_never_fit_is_refused_with_the_budget(files, monkeypatch, name):
    monkeypatch.setenv("VITRINE_MEMORY", "180")
    assert "more memory than this device's budget for decoding, which is 75 MiB" in run(
        "check", files / name).stdout


def test_a_page_is_within_the_budget_too(show, monkeypatch):
    monkeypatch.setenv("VITRINE_MEMORY", "100")
    page = show.write("a.html", "<p><i>a</i>" * 90000)
    assert "budget for decoding, which is 64 MiB" in run("check", page).stdout


@pytest.mark.parametrize("by_the_system", [False, True])
def test_a_model_is_short_of_memory_wherever_it_runs_out(tmp_path, by_the_system):
    path = tmp_path / "scan.ply"
    path.write_bytes(models.ply(*models.torus(1250, 500)))
    for mib in range(24, 80, 11):
        loader = Loader(RELEASE, (1000 if by_the_system else mib) << 20, "vitrine-model")
        if by_the_system:
            loader.command[:0] = "/usr/bin/prlimit", f"--data={mib << 20}"
        with loader, pytest.raises(Refused, match="it needs more memory than"):
            loader.mesh(path)


def test_the_player_keeps_the_ordinary_allocator():
    def defined(program):
        return subprocess.run(["nm", "-D", "--defined-only", RELEASE / program], check=True,
                              capture_output=True, text=True).stdout.split()
    assert "malloc" in defined("vitrine-load") and "malloc" not in defined("vitrine-player")


def test_an_ordinary_show_is_installed_while_a_small_board_plays_a_clip(show, files, monkeypatch):
    monkeypatch.setenv("VITRINE_MEMORY", SMALL_BOARD)
    show.write("a.mp4", (files / "hd.mp4").read_bytes())
    new = show.scratch / "new"
    new.mkdir()
    for name in "hd.mp4", "colour.jpg":
        (new / name).write_bytes((files / name).read_bytes())
    with play(show) as player:
        assert decoders_of(player)
        assert json.loads(player.ctl("install", new, "--json").stdout) == {
            "ok": True, "errors": [], "warnings": []}


def test_a_page_does_not_wait_for_the_pictures_that_are_queued(show, files, monkeypatch, tmp_path):
    monkeypatch.setenv("VITRINE_MEMORY", SMALL_BOARD)  # which has one decoder at a time
    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path / "cache"))
    show.write("a.jpg", (files / "colour.jpg").read_bytes())
    # Just out of sight, so that they are decoded once the page is up.
    show.write("long.html", "<p>a" + "<br>a" * 28 + "<table><tr>" +
               "".join(f"<td><img src=a.jpg width={width}>" for width in range(20, 32)))
    show.write("short.md", "Hello")
    show.write("show.ini", "[show]\ntransition = none\n[scene long]\ntype = site\n"
               "page = long.html\n[scene short]\ntype = site\npage = short.md\n")
    with play(show, size=(1440, 720)) as player:
        wait_for(lambda: player.status()["site"]["picture_texture_bytes"])
        player.ctl("goto", "short")
        wait_for(lambda: player.status()["scene"] == "short")
    decoded = [entry for entry in (tmp_path / "cache/decoded").iterdir()
               if entry.stat().st_size > 1000]
    assert 1 <= len(decoded) < 10


def test_a_show_is_not_refused_for_the_memory_that_the_playing_one_holds(show, files, monkeypatch):
    monkeypatch.setenv("VITRINE_MEMORY", "330")  # 187 MiB: the photo, or the clip
    show.write("a.mp4", (files / "uhd.mp4").read_bytes())
    new = show.scratch / "new"
    new.mkdir()
    (new / "colour.jpg").write_bytes((files / "colour.jpg").read_bytes())
    (new / "show.ini").write_text("[scene blank]\ntype = picture\n"
                                  "[scene photo]\ntype = picture\nimage = colour.jpg\n")
    with play(show) as player:
        assert CROWDED in player.ctl("install", new).stderr
        player.ctl("goto", "photo")
        wait_for(lambda: player.status()["scene"] == "photo")
