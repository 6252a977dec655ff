"""Playing what was baked, with no browser. tests/baked-1 is of format 1, and never changes."""
import os
import shutil
import struct

import numpy as np
import pytest
from harness import ROOT, Player, read_png, vitrine
from PIL import Image
from remote import copy_is_made, generations, installer, read_folder, zipped
from test_site import STILL, box_of, drag, keys, tap, where

STORED = ROOT / "tests/baked-1"
BAKE = "vitrine-baked/index.html/320x180.baked"
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


@pytest.fixture
def baked(show):
    shutil.copytree(STORED, show.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return show


def page():
    return np.vstack([read_png(STORED / "ramp.png"), np.full((720, 320, 3), BLUE),
                      np.full((180, 320, 3), GREEN)])


def screen(scroll):
    picture = page()[scroll:scroll + 180]
    picture[:20] = picture[:20] * 127 // 255
    picture[:20, :40] = RED
    return picture


def site(show):
    return show.stats["status"]["site"]


def test_a_bake_of_format_1_plays_whole(baked):
    assert np.abs(baked.render() - screen(0)).max() < 12
    assert site(baked)["baked"] == {"size": [320, 180], "scale": 1, "state": ""}
    assert site(baked)["text_texture_bytes"] == 0
    assert np.abs(baked.render(at=2, gestures=drag(0.9, 0.4, rest=0.3)) - screen(90)).max() < 12
    assert box_of(baked.render(at=0.3, gestures=tap(0.05, 0.05)), YELLOW) == (110, 60, 210, 120)
    baked.render(*STILL, at=1.3, gestures=keys("End") + tap(0.5, 0.5, at=1.1))
    assert site(baked)["qr"] == "https://example.org/"
    assert "all fine" in baked.check(status=0)


def test_the_page_stretches_and_its_header_does_not(baked):
    moving, rigid = (baked.render("--set", f"s.stretch={stretch}", at=0.3,
                                  gestures=drag(0.9, 0.4, 0.2)) for stretch in (4, 0))
    assert box_of(moving, BLUE)[1] > box_of(rigid, BLUE)[1] + 2
    assert box_of(moving, RED) == (0, 0, 40, 20) and where(moving[-1:, :300], BLUE).all()
    pulled = baked.render(at=0.5, gestures=drag(0.3, 0.9, rest=0.3))
    assert baked.stats["status"]["scroll"] < -10 and box_of(pulled, RED) == (0, 0, 40, 20)


def test_an_effect_lies_on_it_and_repaints_as_a_full_redraw_does(baked):
    fluid = "--set", "s.effects=fluid"
    plain, *stirred = (
        baked.render(*more, at=0.5, gestures=drag(0.9, 0.6, rest=0.3))
        for more in ((), fluid, (*fluid, "--full-redraw")))
    assert np.abs(stirred[0] - stirred[1]).max() <= 2 < np.abs(stirred[0] - plain).max()


@pytest.mark.parametrize("size", [(640, 360), (80, 45)])
def test_it_is_scaled_to_another_size_of_its_shape(baked, size):
    picture = baked.render(size=size)
    expected = np.asarray(Image.fromarray(screen(0).astype(np.uint8)).resize(size, Image.BILINEAR))
    assert np.abs(picture - expected).mean() < 3 and not baked.stats["status"]["problems"]


def test_another_shape_plays_and_gives_the_command(baked):
    picture = baked.render(size=(160, 284))
    assert box_of(picture, RED) == (0, 0, 20, 10) and where(picture[92:], BLUE).all()
    assert baked.stats["status"]["problems"] == [
        "index.html: it was baked for 320x180, and is scaled to fit 160x284; "
        "run: vitrine bake SHOW --size 160x284"]


def test_without_scrolling_all_of_it_is_in_view(baked):
    picture = baked.render("--set", "s.scroll=no", size=(200, 360))
    assert site(baked)["fitted"] and box_of(picture, GREEN)[1::2] == (300, 360)
    assert "fits only at 53% of its size" in " ".join(baked.stats["status"]["problems"])


def test_a_fitted_page_stands_on_the_background_that_is_given(baked):
    picture = baked.render("--set", "s.scroll=no", "--set", "s.background=#ffff00", size=(200, 360))
    assert where(picture[:, :40], YELLOW).all() and where(picture[:, -40:], YELLOW).all()


def test_staleness_goes_by_content(baked):
    style = (baked.folder / "look.css").read_text()
    times = os.stat(baked.folder / "look.css")
    baked.write("look.css", style.replace("#00ff00", "#00ffff"))
    os.utime(baked.folder / "look.css", ns=(times.st_atime_ns, times.st_mtime_ns))
    stale = ('index.html: its bake is stale: "look.css" has changed, so it plays in the reader '
             "view; run: vitrine bake SHOW --size 320x180")
    assert stale in baked.check()
    baked.render()
    assert site(baked)["baked"] is None and stale in baked.stats["status"]["problems"]
    assert "\n" in style
    baked.write("look.css", style.replace("\n", "\r\n").encode())
    (baked.folder / "ramp.png").rename(baked.folder / "RAMP.PNG")
    baked.check(status=0)
    (baked.folder / "RAMP.PNG").unlink()
    assert '"ramp.png" has gone' in baked.check()


def test_a_damaged_or_later_bake_gives_way_to_the_reader(baked):
    whole = (STORED / BAKE).read_bytes()
    for spoilt, cause in [(whole[:-9], "its baked file is damaged"),
                          (whole[:16] + struct.pack("<I", 2) + whole[20:], "a later release"),
                          (whole[:900] + b"rot" + whole[903:], "its baked file is damaged")]:
        baked.write(BAKE, spoilt)
        assert cause in baked.check()
    # The last is found only when its tile is.
    baked.render()
    assert site(baked)["baked"] is None and cause in " ".join(baked.stats["status"]["problems"])


def test_it_survives_a_zip_and_an_install_and_is_no_scene_of_a_bare_folder(baked, tmp_path):
    (tmp_path / "show.zip").write_bytes(zipped(read_folder(baked.folder)))
    installer("install", tmp_path / "show.zip")
    assert (generations()[0] / BAKE).exists()
    with Player(tmp_path) as player:
        assert player.status()["site"]["baked"]
        assert np.abs(player.screenshot() - screen(0)).max() < 12
    (baked.folder / "show.ini").unlink()
    assert baked.check(status=0) == "2 scenes, all fine\n"  # the page and its picture


def test_the_last_good_copy_plays_it_baked(baked, tmp_path):
    with Player(tmp_path, baked.folder) as player:
        copy_is_made(player)
    shutil.rmtree(baked.folder)
    with Player(tmp_path, baked.folder) as player:
        assert player.status()["last_good_copy"] == "playing" and player.status()["site"]["baked"]


STYLED = {
    "sheet": '<link rel="Stylesheet" href="a.css">',
    "flex": "<style>main{DISPLAY : flex}</style>",
    "placed": '<div style="color: red; position:absolute">',
    "template": '<link rel="stylesheet" href="a.css"><div class="page-body doc-content">',
    "built": '<script>document.body.innerHTML = "Soup"</script>',
    "bundled": '<script type="module" src="app.js"></script>',
}
UNSTYLED = {
    "coloured": '<style>.c1{font-weight:700; background-position: 0 0}</style>',
    "counted": '<script>count("visit")</script><script type="application/ld+json">append</script>',
    "word": '<meta name=Generator content="Microsoft Word 15"><span style="position:absolute">',
    "notion": '<style>.column-list{display:flex}</style><article class="page sans">',
    "docs": '<style>.c1{position:absolute}</style><body class="c4 doc-content">',
    "prose": "Write <code>display: flex</code>",
}


def test_only_pages_that_need_a_browser_are_said_to(show):
    for name, markup in {**STYLED, **UNSTYLED}.items():
        show.write(f"{name}.html", markup + "<p>Words")
    show.write("index.md", " ".join(f"[A]({name}.html)" for name in {**STYLED, **UNSTYLED}))
    show.write("show.ini", "[scene s]\ntype = site\npage = index.md\n")
    advice = "styled and has not been baked, so it plays in the reader view; run: vitrine bake"
    advised = {line.split(".")[0] for line in show.check().splitlines() if advice in line}
    assert advised == set(STYLED)
    assert "vitrine bake" not in show.check("--set", "s.reader=yes", status=None)


def test_the_browser_is_asked_for_only_when_a_page_needs_it(baked):
    env = {**os.environ, "PATH": str(baked.scratch)}
    assert "apt install chromium-headless-shell" in vitrine("bake", baked.folder, env=env,
                                                            status=1).stderr
    report = vitrine("bake", baked.folder, "--set", "s.reader=yes", env=env).stdout
    assert "nothing to bake" in report
    assert (baked.folder / BAKE).exists()


def test_a_designers_links_are_judged_for_reach(baked):
    assert "is out of reach" in baked.check("--set", "show.reach=20%")
