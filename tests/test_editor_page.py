"""The editor, in real browsers: on a unit, and under `vitrine edit`."""
import contextlib
import io
import re
import subprocess
import zipfile

import pytest
from curator import Editor, near
from desk import PHONE, Network, chromium, firefox, page  # noqa: F401
from harness import VITRINE, assert_no_sanitizer_report, wait_for
from PIL import Image
from remote import (BLUE, GREEN, PASSWORD, RED, Served, color_of, generations, installer,
                    make_certificate, make_folder, plain, read_folder)
from selenium.webdriver.common.keys import Keys

SIZE = (160, 90)
CAPTION = '<img src=x onerror="alert(1)"> ; # [a] = \'é\' &amp; שלום'
NAME = "<b>Salle 3 & \"co\"; #1"


def png(color, size=SIZE):
    Image.new("RGB", size, color).save(data := io.BytesIO(), "png")
    return data.getvalue()


def setting(section, key, *values):
    return {"op": "set", "section": section, "key": key, "values": values}


@pytest.fixture
def editor(page):  # noqa: F811
    return Editor(page)


@pytest.fixture
def photos(tmp_path):
    return make_folder(tmp_path / "photos", {"harbour.png": png(RED), "meadow.png": png(GREEN)})


@contextlib.contextmanager
def unit_with(tmp_path, editor, files, scheme="http", **options):
    """A unit that has this show installed, and its Edit tab."""
    installer("install", make_folder(tmp_path / "first", files))
    with Served(tmp_path, size=SIZE, **options) as unit:
        editor.log_in(f"{scheme}://127.0.0.1:{unit.port}/#edit", PASSWORD)
        editor.says(".standing", "No changes")
        yield unit


@contextlib.contextmanager
def editing(tmp_path, folder):
    """`vitrine edit`; gives its port, and the end of its link."""
    with open(tmp_path / "edit.log", "w") as log, subprocess.Popen(
            [VITRINE, "edit", folder, "--size", "%dx%d" % SIZE, "--unit", "/dev/null"],
            stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            port, rest = re.search(r":(\d+)(/\S*)", process.stdout.readline()).groups()
            yield int(port), rest
        finally:
            process.terminate()
    assert_no_sanitizer_report((tmp_path / "edit.log").read_text())


def installed():
    return (generations()[0] / "show.ini").read_bytes().decode()


def sees(unit, color):
    wait_for(lambda: near(color_of(unit), color))


def make_publish_change_and_roll_back(editor, tmp_path, photos, bring):
    with unit_with(tmp_path, editor, {"show.ini": plain(BLUE)}) as unit:
        editor.shows(BLUE)
        editor.menu("Start a new show")
        bring(photos / "harbour.png")
        editor.says(".form-heading h3", "harbour")
        editor.shows(RED)
        editor.set("caption", CAPTION)
        editor.saved("Caption of “harbour”")
        editor.reload()
        assert editor.value("[data-key=caption] textarea") == CAPTION
        editor.says(".parts small", CAPTION)
        assert color_of(unit) == BLUE
        editor.publish("It stays after a restart")
        sees(unit, RED)
        first = installed()
        assert first == editor.draft() and "image = harbour.png" in first

        editor.click("button", "Add scene")
        editor.answer("A picture, still or animated")
        editor.answer("From this device")
        editor.give(photos / "meadow.png")
        editor.says(".form-heading h3", "meadow")
        editor.click("button", "Add a button")
        editor.answer("harbour")
        editor.saved("Buttons of “meadow”")
        editor.click(".tools button", "Earlier")
        editor.says(".crumb", "Scene 1 of 2")
        editor.click(".pane-zones button", "Hot spot")
        editor.says(".form-heading h3", "spot")
        editor.click("[data-key=go] .pick")
        editor.answer("harbour")
        editor.saved("A tap leads to")
        editor.drag(".picture", (0.4, 0.4), (0.5, 0.5), (0.895, 0.895))  # and into the corner
        editor.saved("Place “spot”")
        editor.drag(".picture", (0.8, 0.8), (0.7, 0.7), (0.505, 0.495))  # and on to the middle
        editor.holds("on = 50%, 50%, 50%, 50%")

        editor.select("harbour")
        editor.click(".tools button", "Rename")
        editor.type("dialog input", "MEADOW\n")
        editor.says("dialog", "There is already a scene “meadow”")
        editor.type("dialog input", NAME + "\n")
        editor.says(".form-heading h3", NAME)
        editor.select("meadow")
        editor.says(".one-button", f"Scene “{NAME}”")
        editor.shows(GREEN)
        editor.click(".modes button", "Try it")
        editor.drag(".picture", (0.9, 0.6))
        editor.says(".form-heading h3", NAME)
        editor.shows(RED)
        assert not editor.all(".editor :is(b, img[src=x])")
        assert installed() == first
        editor.publish("for visitors to see")
        second = installed()
        assert second == editor.draft()
        scenes = unit.request(verb="scenes")["result"]
        assert [scene["name"] for scene in scenes] == ["meadow", NAME]
        unit.ctl("goto", "home")
        sees(unit, GREEN)

        editor.menu("Download the published show")
        with zipfile.ZipFile(io.BytesIO(editor.downloaded("show.zip"))) as archive:
            assert archive.read("show.ini").decode() == second
        editor.roll_back()
        sees(unit, RED)
        assert installed() == first
        editor.says(".crumb", "Scene 1 of 1")


def test_a_show_is_made_from_a_dropped_photo(editor, tmp_path, photos):
    make_publish_change_and_roll_back(editor, tmp_path, photos,
                                      lambda photo: editor.drop(".drop-place", photo))


def test_firefox_makes_one_too(firefox, tmp_path, photos):  # noqa: F811
    editor = Editor(firefox)

    def bring(photo):
        editor.answer("Choose files")
        editor.give(photo)

    make_publish_change_and_roll_back(editor, tmp_path, photos, bring)


def test_by_keyboard_alone_over_https(editor, tmp_path):
    def tab_to(selector, words="", back=False):
        editor.find(selector, words)
        for _ in range(80):
            if editor.run("const node = document.activeElement; return node.matches(arguments[0])"
                          " && node.textContent.includes(arguments[1])", selector, words):
                return
            editor.chord(Keys.SHIFT, Keys.TAB) if back else editor.press(Keys.TAB)
        raise AssertionError(f"Tab does not reach {selector} {words}")

    def use(*where, **way):
        tab_to(*where, **way)
        editor.press(Keys.ENTER)

    def publish():
        use(".toolbar button", "Publish", back=True)
        use("dialog button", "Publish")
        editor.published()

    original = f"[show] ; ours\n\n{plain(BLUE, 'one')}\n{plain(GREEN, 'two')}"
    original = original.replace("\n", "\r\n")
    with unit_with(tmp_path, editor, {"show.ini": original}, "https", private_key="own.key",
                   certificate=make_certificate(tmp_path, "own").name) as unit:
        tab_to(".parts button", "one")
        editor.press(Keys.DOWN)
        editor.shows(GREEN)
        editor.chord(Keys.ALT, Keys.UP)
        editor.saved("Move “two”")
        assert "two" in editor.focused().text
        editor.chord(Keys.CONTROL, "z")
        editor.says(".standing", "No changes")

        use("button", "Zone on every scene")
        use("dialog button", "Plain tile")
        tab_to(".frame", back=True)
        editor.press(Keys.RIGHT, Keys.RIGHT, Keys.UP)
        editor.chord(Keys.SHIFT, Keys.DOWN)
        editor.holds("at = 32%, 29%, 30%, 26%")
        tab_to("[data-key=background] [type=text]")
        editor.press("#c80000", Keys.ENTER)
        editor.shows(RED, 0.35, 0.33)
        assert near(unit.screenshot()[30, 56], BLUE)
        publish()
        wait_for(lambda: near(unit.screenshot()[30, 56], RED))
        tile = ("[zone tile]\r\nat = 32%, 29%, 30%, 26%\r\nbackground = #c80000\r\n"
                "caption = Next\r\ngo = next\r\n\r\n")
        with_tile = installed()
        assert with_tile.replace(tile, "") == original != with_tile

        use(".tools button", "Remove")
        editor.saved("Remove “tile”")
        publish()
        assert installed() == original
        use(".menu summary", back=True)
        use(".menu button", "Roll back")
        use("dialog button", "Roll back")
        editor.says(".report", "Rolled back")
        assert installed() == with_tile


def test_on_a_phone(editor, tmp_path):
    def touch(kind, box, rise=0):
        point = {"x": box["x"] + box["width"] * 0.25, "y": box["y"] + box["height"] * 0.75 - rise}
        editor.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
            "type": f"touch{kind}", "touchPoints": [point] * (kind != "End")})

    def scroll_from(selector):
        box = editor.box(selector)
        before = editor.run("return scrollY")
        for kind, rise in ("Start", 0), ("Move", 25), ("Move", 60), ("End", 60):
            touch(kind, box, rise)
        editor.until(lambda: editor.run("return scrollY") > before)

    editor.resize(PHONE, dark=True)
    original = ("[scene wall]\ntype = picture\nimage = red.png\nmask-size = 0.9\n\n"
                "[zone tile]\nat = 10%, 10%, 50%, 60%\nbackground = #0000c8\ngo = next\n"
                + "".join(plain(BLUE, f"room {number}") for number in range(9)))
    with unit_with(tmp_path, editor, {"show.ini": original, "red.png": png(RED)}) as unit:
        editor.shows(RED)
        grip = editor.box(".parts .grip")
        touch("Start", grip)
        editor.find(".sortable-chosen")
        for drop in range(10, int(grip["height"]) + 10, 10):
            touch("Move", grip, -drop)
        editor.says(".pane-scenes li:nth-child(2)", "wall")
        touch("End", grip)
        editor.saved("Move “wall”")
        assert editor.draft().startswith("[scene room 0]")
        editor.tool("Undo: Move “wall”")
        editor.says(".standing", "No changes")
        scroll_from(".parts li:nth-child(3) .grip")
        editor.click(".pane-tabs button", "Details")
        editor.run("scrollTo(0, 150)")
        for selector in ".frame", "[data-key=mask-size] [type=range]":
            editor.run("arguments[0].scrollIntoView({block: 'nearest'})", editor.find(selector))
            scroll_from(selector)
        assert 0 <= editor.box(".picture")["top"] < 20
        assert editor.fits() and editor.draft() == original

        editor.drag(".picture", (0.2, 0.2), kind="touch")
        editor.says(".form-heading h3", "tile")
        editor.drag(".picture", (0.35, 0.4), (0.5, 0.4), (0.748, 0.4), kind="touch")
        editor.saved("Place “tile”")
        editor.drag(".picture", (0.995, 0.7), (0.995, 0.8), (0.995, 0.995), kind="touch")
        moved = original.replace("10%, 10%, 50%, 60%", "50%, 10%, 50%, 90%")
        editor.until(lambda: editor.draft() == moved)
        editor.shows(BLUE, 0.9, 0.9)
        assert near(unit.screenshot()[80, 144], RED)

        editor.click(".pane-tabs button", "Files")
        editor.tool("Replace red.png")
        editor.give(make_folder(tmp_path, {"other.png": png(GREEN)}) / "other.png")
        editor.shows(GREEN)
        for tab in "Scenes", "Zones", "Problems":
            editor.click(".pane-tabs button", tab)
            assert editor.fits()
        editor.publish("for visitors to see")
        sees(unit, GREEN)
        assert installed() == moved and near(unit.screenshot()[80, 144], BLUE)
        editor.roll_back()
        sees(unit, RED)
        assert installed() == original


def test_no_change_is_lost_to_the_network_another_editor_or_the_disk(editor, tmp_path):
    caption = "[data-key=caption] textarea"
    folder = make_folder(tmp_path / "show", {
        "show.ini": f"[show]\nidle = 0\n\n{plain(BLUE, 'one')}caption = Old  ; why\n"})
    ini = folder / "show.ini"
    with editing(tmp_path, folder) as (port, rest), Network(port) as network:
        editor.open(f"http://127.0.0.1:{network.port}{rest}")
        editor.shows(BLUE)
        for delivered, count in (True, 2), (False, 3):
            network.cut_at(b"/api/draft/edit", delivered)
            editor.click(".tools button", "Copy")
            editor.says(".standing", "Not saved yet")
            network.mend()
            editor.says(".crumb", f"Scene {count} of {count}")
            editor.saved("Copy")
            assert editor.draft().count("[scene") == count

        editor.select("one")
        network.cut()
        editor.set("caption", "Offline")
        editor.says(".standing", "Not saved yet")
        assert editor.value(caption) == "Offline"
        network.mend()
        editor.saved("Caption of “one”")

        for verdict, kept in ("Drop mine", "Theirs"), ("Apply mine", "Half typed"):
            editor.type(caption, "Half")
            editor.someone_else(setting("one", "caption", "Theirs"),
                                setting(None, "title", verdict))
            editor.says(".whole-show", verdict)
            editor.press(" typed", Keys.ENTER)
            editor.says(".held figure", "Half typed")
            editor.says(".held figure", "Theirs")
            assert "Half" not in editor.draft()
            editor.click(".held button", verdict)
            editor.until(lambda: re.search(f"caption = {kept} +; why", editor.draft()))
            editor.until(lambda: editor.value(caption) == kept)

        editor.type(caption, "Unfinished")
        editor.reload()
        editor.says(".held figure", "Unfinished")
        assert "Unfinished" not in editor.draft()
        editor.click(".held button", "Apply mine")
        editor.until(lambda: editor.value(caption) == "Unfinished")
        editor.set("caption", "Half typed")
        for delivered, count in (True, 4), (False, 5):
            editor.select("one 3")
            editor.saved("")
            network.cut_at(b"/api/draft/edit", delivered)
            editor.click(".tools button", "Copy")
            editor.says(".standing", "Not saved yet")
            editor.driver.get("about:blank")
            network.mend()
            editor.open(f"http://127.0.0.1:{network.port}/")
            editor.says(".crumb", f"of {count}")
            editor.saved("Copy")
            assert editor.draft().count("[scene") == count and not editor.all(".held, #toast")

        editor.select("one")
        editor.until(lambda: not editor.all(".picture-veil"))
        editor.api("view", {"scene": "one 3"})
        editor.says(".picture-veil", "another editor")
        editor.click(".picture-veil button")
        editor.until(lambda: not editor.all(".picture-veil"))
        assert editor.api("")["preview"]["scene"] == "one"

        editor.someone_else({"op": "write", "path": "a.md", "text": "Theirs"})
        editor.click(".pane-tabs button", "Files")
        editor.tool("Edit a.md")
        network.cut_at(b"/api/draft/edit", False)
        editor.append(", and mine")
        editor.says(".standing", "Not saved yet")
        with editor.second_tab(f"http://127.0.0.1:{port}{rest}"):
            editor.tool("Undo: Theirs")
            editor.says("#toast", "Undone: Theirs")
        network.mend()
        editor.says(".held figure", "Theirs, and mine")
        editor.click(".held button", "Apply mine")
        editor.saved("Edit a.md")
        assert editor.draft("a.md") == "Theirs, and mine"

        editor.click(".pane-tabs button", "Files")
        network.cut_at(b"/api/draft/upload", True)
        editor.drop(".pane-files", make_folder(tmp_path, {"a.md": "Dropped"}) / "a.md")
        editor.answer("Keep both")
        wait_for(lambda: network.is_down)
        network.mend()
        editor.saved("Add a-2.md")
        assert editor.draft("a-2.md") == "Dropped"

        editor.someone_else({"op": "write", "path": "a.csv", "text": "Tea,2\nCake,3\n"})
        editor.tool("Edit a.csv")
        for verdict, price in ("Drop mine", "4"), ("Apply mine", "9"):
            editor.type("[data-cell=B1]", "9")
            editor.someone_else({"op": "write", "path": "a.csv", "text": f"Tea,4\n{verdict},3\n"})
            editor.press(Keys.ENTER)
            editor.says(".held figure", "Now in the draftTea | 4")
            editor.click(".held button", verdict)
            editor.until(lambda: editor.value("[data-cell=A2]") == verdict)
            assert editor.value("[data-cell=B1]") == price
            assert editor.draft("a.csv") == f"Tea,{price}\n{verdict},3\n"
        editor.type("[data-cell=B2]", "7")
        editor.reload()
        editor.click(".held button", "Apply mine")
        editor.holds(",7", "a.csv")

        mine = editor.draft()
        for keep in "Keep only theirs", "Keep only the draft":
            ini.write_text(ini.read_text() + f"; {keep}\n")
            editor.click(".notice button", "Choose what to keep")
            editor.answer(keep)
            editor.until(lambda: not editor.all(".conflicts .notice"))
            if keep == "Keep only theirs":
                assert editor.draft() == ini.read_text()
                editor.click(".toolbar [title^=Redo]")
            editor.until(lambda: editor.draft() == mine)

        ini.write_text("; by hand\n" + ini.read_text().replace("Old", "On disk"))
        editor.says(".notice", "The published show has changed")
        editor.click(".toolbar button", "Publish")
        editor.says("dialog pre", "Half typed")
        editor.says("dialog pre", "On disk")
        editor.answer("Keep both")
        editor.until(lambda: not editor.all(".conflicts .notice"))
        by_hand = ini.read_text()

        network.cut_at(b"/api/draft/publish", True)
        editor.click(".toolbar button", "Publish")
        editor.says("dialog", "written to the show's folder")
        editor.answer("Publish")
        editor.says(".report", "No answer")
        network.mend()
        editor.published()
        assert "; by hand" in ini.read_text() and "caption = Half typed  ; why" in ini.read_text()
        editor.roll_back()
        assert ini.read_text() == by_hand


def test_keys_languages_files_and_text(editor, tmp_path, photos):
    prices = "Item;Price\r\n" + "".join(f"Dish {number};{number}.50\r\n" for number in range(2000))
    folder = make_folder(tmp_path / "show", {
        "red.png": png(RED, (80, 90)), "about.md": "# About\n", "prices.csv": prices,
        "show.ini": "[show]\nfit = cover\nattract = story\n\n"
                    "[scene wall]\ntype = reveal\nimage = red.png\npaint = fade\ncolour = red\n"
                    "caption = Hello\nbutton = More -> story\nbutton = Again -> reset\n\n"
                    "[scene story]\ntype = site\npage = about.md\n"})
    with editing(tmp_path, folder) as (port, rest):
        editor.open(f"http://127.0.0.1:{port}{rest}")
        editor.select("story")
        editor.click(".toolbar button", "Publish")
        editor.says("dialog", "cannot be published yet")
        editor.answer('no key "colour"')
        editor.says(".form-heading h3", "wall")
        editor.tool("Remove colour")
        editor.saved("Remove colour")
        editor.click("[data-key=type] .pick")
        editor.answer("A picture, still or animated")
        editor.shows(RED)
        assert "paint" not in editor.draft()
        editor.set("duration", "soon")
        editor.says("[data-key=duration] .complaint", "soon")
        editor.tool("Reset Move on after")
        editor.until(lambda: "duration" not in editor.draft())
        editor.click("[data-key=effects] button", "Ripple")
        editor.click("summary", "Ripple effect")
        editor.set("ripple.speed", "9")
        editor.holds("ripple.speed = 9")
        editor.click("[data-key=effects] button", "Ripple")
        editor.until(lambda: "ripple" not in editor.draft())
        editor.click("summary", "More settings")
        editor.says("[data-key=fit]", "As the whole show has it")
        assert editor.value("[data-key=fit] select") == "cover"

        editor.click(".whole-show")
        editor.click("button", "Add a language")
        editor.answer("Add")
        editor.says(".translating", "French only")
        editor.select("wall")
        editor.says("[data-key=caption]", "Same as in English")
        editor.set("caption", "Bonjour")
        editor.click("summary", "More settings")
        editor.run("arguments[0].scrollIntoView()", editor.find("[data-key=image]"))
        editor.drop("[data-key=image] .pick", photos / "meadow.png")
        editor.shows(GREEN)
        assert "caption = Hello\ncaption[fr] = Bonjour\n" in editor.draft()
        editor.select("story")
        editor.click(".edit-file", "Translate")
        editor.says(".document h3", "about.fr.md")
        editor.append("Des mots")
        editor.holds("# About\nDes mots", "about.fr.md")
        assert "page = about.md\npage[fr] = about.fr.md\n" in editor.draft()
        editor.select("wall")
        editor.find(".toolbar select").send_keys("E")
        editor.shows(RED)
        editor.click(".whole-show")
        editor.tool("Remove French")
        editor.answer("Remove")
        editor.saved("Remove French")
        assert not re.search(r"\bfr\b", editor.draft())

        editor.select("wall")
        editor.click(".pane-zones button", "Pin")
        editor.says(".crumb", "Pin on “wall”")
        editor.click(".pane-zones button", "Hot spot")
        editor.says(".crumb", "Hot spot on “wall”")
        editor.click(".tools button", "Backward")
        editor.saved("Move “spot”")
        assert editor.draft().index("[zone spot]") < editor.draft().index("[zone pin]")
        editor.type(".place input", "12,5\n")
        editor.holds("on = 12.5%, 35%, 20%, 20%")
        editor.click(".follows input")
        editor.holds("at = 12.5%, 20%, 20%, 40%")  # the picture is twice as high as the screen

        editor.select("story")
        editor.click(".edit-file")
        editor.append("More words")
        editor.saved("Edit about.md")
        editor.click(".pane-tabs button", "Files")
        editor.tool("Edit prices.csv")
        editor.type(".grid [type=search]", "dish 1999")
        editor.type("[data-cell=B2001]", 'Ask; "us"\n')
        editor.tool("Add a row below")
        editor.until(lambda: editor.focused().get_attribute("data-cell") == "A2002")
        editor.press("Tea", Keys.TAB, "2", Keys.ENTER)
        editor.saved("Change B2002")
        assert len(editor.all(".sheet tbody tr")) <= 50
        for label, cell in (("Move the row up", "B2001"), ("Add a column to the right", "C2001"),
                            ("Remove the column", "B2001"), ("Move the row down", "B2002")):
            editor.tool(label)
            editor.until(lambda: editor.focused().get_attribute("data-cell") == cell)

        editor.click(".tools button", "Remove")
        editor.says("dialog", "“attract” in the show, the button “More” in “wall”")
        editor.answer("Remove")
        editor.saved("Remove “story”")
        assert "story" not in editor.draft() and "button = Again -> reset" in editor.draft()
        editor.tool("Undo: Remove “story”")
        editor.says(".parts", "story")
        editor.menu("Edit show.ini as text")
        editor.until(lambda: "[scene story]" in editor.value(".document textarea"))
        editor.append("[scene typed]\ntype = picture")
        editor.says(".parts", "typed")

        editor.drop(".easel", make_folder(tmp_path / "trip", {
            "10.png": png(RED), "2.png": png(BLUE), "2.txt": "Sea", "notes.xyz": b"\0\1",
            ".DS_Store": "x"}))
        editor.says("#toast", "trip/notes.xyz")
        editor.says(".form-heading h3", "trip/2")
        assert editor.value("[data-key=caption] textarea") == "Sea"
        editor.click(".pane-tabs button", "Files")
        editor.tool("Download trip/2.png")
        assert editor.downloaded("2.png") == png(BLUE)
        editor.tool("Delete trip/notes.xyz")
        editor.saved("Delete")
        editor.menu("Download the draft")
        with zipfile.ZipFile(io.BytesIO(editor.downloaded("draft.zip"))) as archive:
            files = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
        editor.publish("written to the show's folder")
        assert read_folder(folder) == files
        assert sorted(files) == ["about.fr.md", "about.md", "meadow.png", "prices.csv", "red.png",
                                 "show.ini", "trip/10.png", "trip/2.png", "trip/2.txt"]
        assert files["about.md"] == b"# About\nMore words"
        asked = prices.replace("1999.50", '"Ask; ""us"""')
        assert files["prices.csv"].decode() == asked + "Tea;2\r\n"


def test_thousands_of_scenes_in_stills_and_a_template(editor, tmp_path):
    many = "".join(plain(GREEN if number == 4321 else BLUE, f"room {number}")
                   for number in range(1, 5001))
    with unit_with(tmp_path, editor, {"show.ini": many}, env={"VITRINE_MEMORY": "512"}):
        editor.says(".stills", "This is a still")
        editor.shows(BLUE)
        assert len(editor.all(".parts li")) == 100
        editor.drag(".grip", *[(0.5, y / 4) for y in range(2, 12)])
        editor.saved("Move “room 1”")
        assert editor.draft().startswith("[scene room 2]")
        editor.type(".pane-scenes [type=search]", "room 4321")
        editor.select("room 4321")
        editor.shows(GREEN)
        editor.click(".crumb")
        editor.type("dialog input", "1\n")
        editor.says(".crumb", "Scene 1 of 5000")
        editor.menu("Start a new show")
        editor.answer("Empty")
        editor.until(lambda: editor.run("return arguments[0].naturalWidth",
                                        editor.find(".welcome .cards img")))
        editor.click(".welcome .cards button")
        editor.saved("Start from")
        editor.says(".crumb", "Scene 1 of")
        editor.menu("Discard")
        editor.answer("Discard")
        editor.says(".standing", "No changes")
        assert editor.draft() == many
        editor.drop(".easel", make_folder(tmp_path / "whole", {"SHOW.INI": plain(RED, "theirs")}))
        editor.answer("Replace the draft")
        editor.shows(RED)
        assert editor.draft() == plain(RED, "theirs")


def test_a_menu_leads_to_each_scene_and_back(editor, tmp_path, photos):
    (tmp_path / "new").mkdir()
    with editing(tmp_path, tmp_path / "new") as (port, rest):
        editor.open(f"http://127.0.0.1:{port}{rest}")
        editor.drop(".drop-place", *photos.iterdir())
        editor.says(".crumb", "Scene 1 of 2")
        editor.click("button", "Add scene")
        editor.answer("a tile for each")
        editor.shows(RED, 0.25, 0.3)
        editor.shows(GREEN, 0.75, 0.3)
        assert not editor.api("")["problems"] and "button = Menu -> menu" in editor.draft()
        editor.click(".modes button", "Try it")
        editor.drag(".picture", (0.75, 0.3))
        editor.says(".form-heading h3", "meadow")


def test_publish_warns_that_it_will_not_last_and_gives_findings(editor, tmp_path, photos):
    with Served(tmp_path, photos / "harbour.png", size=SIZE) as unit:
        editor.log_in(f"http://127.0.0.1:{unit.port}/#edit", PASSWORD)
        editor.shows(RED)
        editor.someone_else({"op": "write", "path": "bad.frag", "text": "void main() { oops; }"},
                            {"op": "add", "kind": "scene", "name": "bad", "before": None,
                             "keys": [["type", "shader"], ["shader", "bad.frag"]]})
        editor.click(".toolbar button", "Publish")
        editor.says("dialog", "It will be gone at the next start")
        editor.answer("Publish")
        editor.says(".report", "was not published")
        editor.says(".report li", "bad.frag:1")
        assert near(color_of(unit), RED) and not generations()
        editor.select("bad")
        editor.says(".picture-veil", "This scene cannot be shown")
        editor.chord(Keys.CONTROL, "z")
        editor.until(lambda: not editor.text(".report .job") and not editor.all(".picture-veil"))
