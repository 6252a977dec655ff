"""A SHOW that is one file is kept, watched, edited and downloaded with the files that it uses."""
import shutil

import numpy as np
import pytest
from clips import encode, numbered
from editing import Editor
from harness import ROOT, Player, wait_for
from models import encoded, obj, torus
from remote import (BLUE, GREEN, PASSWORD, RED, Served, copy_is_made, generations, installer,
                    make_folder, read_folder)
from test_site import where

STRANGERS = {"diary.md": "Private", "art/unused.png": "x", "unit.ini": "[unit]"}


def png(color):
    return encoded(np.full((90, 90, 3), color, np.uint8))


def kept():
    return set(read_folder(generations("copies/*")[0]))


@pytest.mark.parametrize("files", [
    {"page.md": "![](Art/A%20b.png) [on](more/) ![[plan.png]] ![](lost.png) ![](prices.csv)",
     "art/a b.png": png(RED), "more/index.md": "![](../deep.png)", "deep.png": png(RED),
     "notes/plan.png": png(RED), "prices.csv": "Tea,2"},
    {"page.html": "<link rel=stylesheet href=look.css><img src='a&amp;b.png'>",
     "look.css": "p { color: red }", "a&b.png": png(RED)},
    {"ring.obj": "mtllib ring.mtl\nusemtl m\n" + obj(*torus()), "ring.mtl": "newmtl m\nKd 1 0 0\n"},
    {"plan.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
                 '<image href="art/a.png" width="9" height="9"/></svg>', "art/a.png": png(RED)},
    {"film.mp4": "", "film.srt": "1\n00:00:00,000 --> 00:00:01,000\nHello\n"},
], ids=lambda files: next(iter(files)))
def test_the_copy_and_the_draft_have_what_the_file_uses_and_no_more(tmp_path, files):
    named = make_folder(tmp_path / "desk", files | STRANGERS) / next(iter(files))
    if named.suffix == ".mp4":
        encode(named, numbered(5))
    installer("keep", named)
    assert kept() == set(files)
    assert installer("keep", named).endswith("unchanged\n")
    with Served(tmp_path / "unit", named) as unit:
        draft = Editor(unit.port, PASSWORD).settled()
    assert {file["path"] for file in draft["files"]} == {"show.ini", *files}
    assert [section["kind"] for section in draft["sections"]].count("scene") == 1


def test_a_page_plays_from_its_copy_as_it_last_did(tmp_path):
    desk = make_folder(tmp_path / "desk", {
        "page.md": "![](logo.png) ![](art/b.png) [on](about.md)", "about.md": "About",
        "v2.png": png(RED), **STRANGERS})
    (desk / "logo.png").symlink_to("v2.png")
    (named := tmp_path / "current.md").symlink_to(desk / "page.md")
    with Player(tmp_path, named, size=(320, 480)) as player:
        for color in BLUE, GREEN:
            copy_is_made(player)
            (desk / "art/b.png").write_bytes(png(color))
            wait_for(lambda: where(player.screenshot(), color).any())
        copy_is_made(player)
        player.ctl("download", tmp_path / "show.zip")
    assert kept() == {"page.md", "about.md", "logo.png", "art/b.png"}
    assert installer("install", tmp_path / "show.zip").endswith("done\n")
    installed = read_folder(generations()[0])
    assert installed.pop("show.ini").count(b"[scene") == 1 and set(installed) == kept()
    shutil.rmtree(desk)
    with Player(tmp_path, named, size=(320, 480)) as player:
        assert player.status()["last_good_copy"] == "playing"
        assert len(player.request(verb="scenes")["result"]) == 1
        wait_for(lambda: all(where(player.screenshot(), color).any() for color in (RED, GREEN)))


def test_a_bake_that_comes_later_is_played_and_kept(tmp_path):
    desk = tmp_path / "desk"
    shutil.copytree(ROOT / "tests/baked-1", desk, copy_function=shutil.copyfile)
    (desk / "vitrine-baked").rename(tmp_path / "aside")
    with Player(tmp_path, desk / "index.html") as player:
        copy_is_made(player)
        (tmp_path / "aside").rename(desk / "vitrine-baked")
        wait_for(lambda: player.status()["site"]["baked"])
        copy_is_made(player)
    shutil.rmtree(desk)
    with Player(tmp_path, desk / "index.html") as player:
        assert player.status()["last_good_copy"] == "playing" and player.status()["site"]["baked"]


def test_a_page_is_edited_and_published_with_its_pictures(tmp_path):
    def files():
        return {file["path"] for file in editor.look()["files"]} - {"show.ini"}

    desk = make_folder(tmp_path / "desk", {"page.md": "Words", "art/a.png": png(RED), **STRANGERS})
    (named := tmp_path / "current.md").symlink_to(desk / "page.md")
    with Served(tmp_path / "unit", named, size=(320, 480)) as unit:
        editor = Editor(unit.port, PASSWORD)
        assert files() == {"page.md"}
        editor.edit({"op": "write", "path": "note.txt", "text": "Ours"},
                    {"op": "set", "section": None, "key": "title", "values": ["Tides"]})
        make_folder(desk, {"more.md": "On",
                           "page.md": "![](Art/a.png) ![](late.png) [on](more.md)"})
        conflict = wait_for(lambda: editor.look()["conflict"])
        editor.do("resolve", conflict=conflict["id"], keep="both")
        assert files() == {"page.md", "more.md", "art/a.png", "note.txt"}
        editor.do("discard")
        make_folder(desk, {"late.png": png(GREEN)})
        wait_for(lambda: files() == {"page.md", "more.md", "art/a.png", "late.png"})
        assert not editor.draft["changed"] and editor.file("show.ini").count(b"[scene") == 1

        before = read_folder(desk)
        editor.edit({"op": "write", "path": "more.md", "text": "Changed"})
        editor.do("publish")
        assert unit.status()["source"] == "installed" and read_folder(desk) == before
        assert len(unit.request(verb="scenes")["result"]) == 1
        wait_for(lambda: all(where(unit.screenshot(), color).any() for color in (RED, GREEN)))
    assert set(read_folder(generations()[0])) == {
        "show.ini", "page.md", "more.md", "art/a.png", "late.png"}
