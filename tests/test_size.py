"""`size` in [show]: the screen that a show was designed for."""
import json

from editing import editing, put
from harness import VITRINE, read_png, vitrine

UPRIGHT = "[show]\nsize = 90x160\n[scene plain]\ntype = picture\nbackground = #336699\n"
MISFIT = "show.ini:2: the show is designed for an upright screen, and this one is wide"


def test_the_shows_size_stands_in_for_a_screen_and_gives_way_to_one(show):
    show.write("show.ini", UPRIGHT)
    picture = show.scratch / "a.png"
    for arguments, panel, seen in [
            ((), (90, 160), (90, 160)), (("--set", "display.rotate=90"), (160, 90), (90, 160)),
            (("--size", "320"), (180, 320), (180, 320)), (("--size", "64x48"), (64, 48), (64, 48))]:
        done = vitrine("render", show.folder, "--stats", "-o", picture, *arguments)
        status = json.loads(done.stdout)["status"]
        assert read_png(picture).shape[1::-1] == panel
        assert (status["width"], status["height"]) == seen
        assert any(MISFIT in line for line in status["problems"]) == (seen[0] > seen[1])
    assert "all fine" in vitrine("check", show.folder, "--quick").stdout
    assert "all fine" in show.check("--quick", "--set", "display.rotate=270", status=0)
    assert MISFIT in show.check("--quick")
    show.write("show.ini", UPRIGHT.replace(
        "90x160", "upright\nlanguages = en, fr\nSize[fr] = 90 × 160\nlanguage[fr] = fr\n"
        "languages[fr] = fr"))
    said = show.check("--quick")
    assert "show.ini:2: size must be such as 1080x1920" in said
    for line, key in enumerate(("Size", "language", "languages"), 4):
        assert f"show.ini:{line}: {key} is the same in every language" in said


def test_the_editor_follows_the_drafts_size_unless_it_is_told_of_a_screen(show):
    def seen(editor):
        draft = editor.settled()
        return (draft["preview"]["width"], draft["preview"]["height"],
                [problem["key"] for problem in draft["problems"]])

    show.write("show.ini", UPRIGHT)
    with editing(VITRINE, show.folder, "--size", "128x72") as editor:
        assert seen(editor) == (128, 72, ["size"])
    with editing(VITRINE, show.folder) as editor:
        assert seen(editor) == (90, 160, [])
        editor.edit(put("size", "72x128", section=None))
        assert seen(editor) == (72, 128, [])
        assert editor.send("publish")["warnings"] == []
