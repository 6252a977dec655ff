"""Drafts: their preview, history, conflicts and publishing, through the editor's server."""
import contextlib
import hashlib
import io
import json
import os
import random
import shutil
import zipfile
from pathlib import Path

import pytest
from editing import Editor, editing, put
from harness import VITRINE, assert_no_sanitizer_report, vitrine, wait_for
from PIL import Image
from remote import (BLUE, GREEN, PASSWORD, RED, Served, children, color_of, generations,
                    make_folder, plain, read_folder, state_folder)

FIXTURE = Path(__file__).parent / "draft-1"
INI = ("\ufeff; Gallery 3\r\n[show]\r\ntitle = Tides\r\n\r\n[scene plain]\r\ntype = picture\r\n"
       "background = #c80000   ; as the wall\r\n\r\n; The long one\r\n[scene photo]\r\n"
       "type = picture\r\nimage = art/photo.png\r\nfit = cover\r\n")


def png(color, size=(32, 18)):
    Image.new("RGB", size, color).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def hexed(color):
    return f"#{bytes(color).hex()}"


def gallery(path):
    return make_folder(path, {"show.ini": INI, "art/photo.png": png(BLUE), "notes.md": "# A\n"})


@contextlib.contextmanager
def desk(folder, *arguments, env=None):
    log = folder.with_name("editor.log")
    with open(log, "w") as errors, editing(VITRINE, folder, "--size", "160x90", *arguments,
                                           stderr=errors, env=os.environ | (env or {})) as editor:
        yield editor
    assert_no_sanitizer_report(log.read_text())
    assert editor.process.returncode in (0, -9)


def draft_folder(show):
    return state_folder() / "drafts" / hashlib.sha256(bytes(show)).hexdigest()[:16]


@contextlib.contextmanager
def stored_record(show):
    """To be changed while no editor runs."""
    path = draft_folder(show) / "draft.json"
    record = json.loads(path.read_text())
    yield record
    path.write_text(json.dumps(record))
    path.with_suffix(".json.twin").unlink()


def names(draft):
    return [section["name"] for section in draft["sections"] if section["kind"] != "show"]


def test_a_folder_changes_only_when_published_and_can_go_back(tmp_path):
    folder = gallery(tmp_path / "show")
    (folder / "show.ini").chmod(0o640)
    before = read_folder(folder)
    with desk(folder) as editor:
        assert not editor.draft["changed"] and editor.sees(RED)
        assert "same as the published" in editor.send("publish")["errors"][0]
        editor.edit(put("background", hexed(GREEN)), label="Paint it green")
        assert editor.sees(GREEN) and editor.draft["undo"] == "Paint it green"
        editor.edit({"op": "put", "path": "ART/Photo.PNG", "upload": editor.upload(png(RED))},
                    {"op": "delete", "path": "notes.md"},
                    {"op": "write", "path": "pages/é.md", "text": "# B\n"})
        editor.do("view", scene="photo")
        assert editor.sees(RED) and read_folder(folder) == before
        editor.do("undo")
        assert editor.sees(BLUE) and editor.draft["redo"] == "An edit"
        editor.process.kill()

    with desk(folder) as editor:
        assert editor.draft["changed"] and editor.sees(GREEN)
        editor.do("redo")
        after = {"show.ini": INI.replace("#c80000", "#00c800").encode(),
                 "art/photo.png": png(RED), "pages/é.md": b"# B\n"}
        with zipfile.ZipFile(io.BytesIO(editor.http("/api/draft/show.zip").data)) as archive:
            assert {name: archive.read(name) for name in archive.namelist()
                    if not name.endswith("/")} == after
        assert not editor.do("discard")["changed"] and editor.do("undo")["changed"]

        editor.edit(put("image", "missing.png", section="photo"))
        assert "missing.png" in editor.send("publish")["errors"][0]
        assert read_folder(folder) == before
        editor.do("undo")
        draft = editor.do("publish")
        assert read_folder(folder) == after and not draft["changed"] and not draft["conflict"]
        assert (folder / "show.ini").stat().st_mode & 0o777 == 0o640
        assert (folder / "pages/é.md").stat().st_mode & 0o777 == folder.stat().st_mode & 0o666
        assert not editor.do("rollback")["changed"]
        assert read_folder(folder) == before and editor.sees(RED)
        editor.do("rollback")
        assert read_folder(folder) == after

        (folder / "pages/é.md").write_text("# By hand\n")
        assert "pages/é.md has been changed" in editor.send("rollback")["errors"][0]
        assert editor.file("pages/é.md") == b"# By hand\n"
    assert not (draft_folder(folder) / "show").exists()


def test_a_unit_installs_its_draft_and_copies_no_media(tmp_path):
    with Served(tmp_path / "unit") as unit:
        unit.ctl("install", gallery(tmp_path / "show"))
        editor = Editor(unit.port, PASSWORD)
        editor.edit(put("background", hexed(GREEN)))
        assert editor.sees(GREEN) and color_of(unit) == RED
        assert editor.draft["publish"]["to"] == "unit" and editor.draft["publish"]["lasts"]
        assert not editor.do("publish")["changed"]
        assert color_of(unit) == GREEN
        new, old = generations()[:2]
        assert (new / "art/photo.png").samefile(old / "art/photo.png")
        assert (new / "show.ini").read_bytes() == INI.replace("#c80000", "#00c800").encode()
        editor.do("rollback")
        assert color_of(unit) == RED and editor.sees(RED)

        # Another show is installed under a draft, and then another, which removes the first.
        editor.edit(put("background", hexed(GREEN)))
        for color in BLUE, RED:
            unit.ctl("install", make_folder(tmp_path / "other", {"show.ini": plain(color, "b")}))
        assert editor.send("publish")["conflict"] and color_of(unit) == RED
        editor.do("resolve", conflict=editor.draft["conflict"]["id"], keep="draft")
        editor.do("publish")
        assert color_of(unit) == GREEN
        assert (generations()[0] / "art/photo.png").read_bytes() == png(BLUE)
        assert "no editor's preview" in unit.send(verb="preview")["errors"][0]


def test_no_change_is_lost_to_another_editor_or_the_disk(tmp_path):
    folder = gallery(tmp_path / "show")
    with desk(folder) as first:
        second, began = Editor(first.port, first.password), first.draft["revision"]
        first.edit(put("caption", "One"))
        first.do("edit", revision=began, edits=[put("caption", "Two")])
        for verb in "edit", "undo", "discard", "publish":
            assert second.send(verb, revision=began, edits=[put("caption", "Lost")])["conflict"]
        add = {"op": "add", "kind": "scene", "name": "new", "keys": [["type", "picture"]]}
        second.look()
        for _ in range(2):
            second.do("edit", id="sent twice", edits=[add])
        assert names(second.draft) == ["plain", "photo", "new"]
        assert first.send("undo")["conflict"]
        second.do("undo")
        rival = vitrine("edit", folder, status=1)
        assert "has this show's draft open" in rival.stderr

        ini = folder / "show.ini"
        ini.write_bytes(INI.replace("Tides", "Ebb").encode())
        (folder / "extra.txt").write_text("new")
        assert first.send("publish", revision=second.draft["revision"])["conflict"]
        conflict = first.draft["conflict"]
        assert sorted(conflict["files"]) == ["extra.txt", "show.ini"] and not conflict["clashes"]
        (folder / "extra.txt").write_text("newer")
        assert first.send("resolve", conflict=conflict["id"], keep="both")["conflict"]
        first.do("resolve", conflict=first.look()["conflict"]["id"], keep="both")
        first.do("publish")
        assert b"Ebb" in ini.read_bytes() and b"caption = Two\r\n" in ini.read_bytes()
        assert (folder / "extra.txt").read_text() == "newer"

        first.edit(put("caption", "Ours"),
                   {"op": "put", "path": "art/photo.png", "upload": first.upload(png(GREEN))})
        ini.write_bytes(ini.read_bytes().replace(b"Two", b"Theirs").replace(b"Ebb", b"Flood"))
        (folder / "art/photo.png").write_bytes(png(RED))
        conflict = wait_for(lambda: len((first.look()["conflict"] or {"files": []})["files"]) == 2
                            and first.draft["conflict"])
        assert sorted(conflict["clashes"], key=lambda clash: clash["path"]) == [
            {"path": "art/photo.png", "draft": None, "show": None},
            {"path": "show.ini", "draft": "caption = Ours", "show": "caption = Theirs"}]
        first.do("resolve", conflict=conflict["id"], keep="both")
        for words, color in ((b"Ours", b"Flood"), GREEN), ((b"Ours", b"Ebb"), GREEN):
            assert all(word in first.file("show.ini") for word in words)
            assert first.file("art/photo.png") == png(color)
            first.do("undo")
        assert first.file("show.ini") == ini.read_bytes()
        assert first.file("art/photo.png") == png(RED) and not first.draft["changed"]


def scenes(*blocks):
    return "\n".join(f"[scene {name}]\ntype = picture\n" + "".join(f"{line}\n" for line in lines)
                     for name, *lines in (block.split("|") for block in blocks))


MERGES = [  # the file, as it was, in the draft, on the disk, merged; and the clashes
    ("show.ini", *map(scenes, ("a|caption = 1|fit = cover", "a|caption = 2|fit = cover",
                               "a|caption = 1|fit = contain", "a|caption = 2|fit = contain")), []),
    ("show.ini", scenes("a"), scenes("a", "b"), scenes("a", "c"), scenes("a", "b", "c"), []),
    ("show.ini", scenes("a", "b", "c"), scenes("b", "c", "a"), scenes("a|; New|caption = 1", "b"),
     scenes("b", "a|; New|caption = 1"), []),
    ("show.ini", scenes("a", "b"), scenes("a"), scenes("a", "b|caption = 1"), scenes("a"),
     [("", "[scene b]\ntype = picture\ncaption = 1")]),
    ("show.ini", scenes("a|fit = cover"), scenes("a|fit = cover|caption = 1"),
     scenes("a|Caption = 2|fit = contain"), scenes("a|caption = 1|fit = contain"),
     [("caption = 1", "Caption = 2")]),
    ("show.ini", scenes("a"), scenes("b", "a"), "[zone z]\n" + scenes("a"),
     "[zone z]\n" + scenes("b", "a"), []),
    ("show.ini", scenes("a", "b", "c"), scenes("a", "c", "b"), scenes("b", "a", "c"), None,
     [("a\nc\nb", "b\na\nc")]),
    ("show.ini", scenes("a"), scenes("a|caption = é"),
     "\ufeff" + scenes("a|fit = cover").replace("\n", "\r\n"),
     "\ufeff" + scenes("a|caption = é|fit = cover").replace("\n", "\r\n"), []),
    ("menu.csv", "Tea,1\nPie,2\n", "Tea,3\nPie,2\n", "Tea,1\nPie,4\n", "Tea,3\nPie,4\n", []),
    ("a.md", "A\n\nB\n", "1\n\nB\n", "2\n\nB\nC\n", "1\n\nB\nC\n", [("1", "2")]),
]


def test_changes_clash_only_where_they_meet(tmp_path):
    folder = make_folder(tmp_path / "show", {"show.ini": plain(RED), "run.log": "Started\n"})
    with desk(folder, env={"VITRINE_MEMORY": "512"}) as editor:
        editor.edit(put("caption", "One"))
        make_folder(folder, {"run.log": "Started\nStill going\n"})
        editor.do("publish")
        for name, base, ours, theirs, merged, clashes in MERGES:
            make_folder(folder, {name: base})
            wait_for(lambda: editor.file(name) == base.encode())
            editor.look()
            editor.edit({"op": "write", "path": name, "text": ours})
            make_folder(folder, {name: theirs})
            conflict = wait_for(lambda: editor.look()["conflict"])
            assert [(clash["draft"], clash["show"]) for clash in conflict["clashes"]] == clashes
            editor.do("resolve", conflict=conflict["id"], keep="both")
            assert not merged or editor.file(name).decode() == merged
            editor.do("discard")

        # Either way round, the draft can be had back.
        for verb, way_back in ("resolve", "redo"), ("discard", "undo"):
            editor.edit({"op": "write", "path": "a.md", "text": f"Ours, {verb}"})
            make_folder(folder, {"a.md": verb})
            conflict = wait_for(lambda: editor.look()["conflict"])
            assert not editor.do(verb, conflict=conflict["id"], keep="show")["changed"]
            assert editor.file("a.md") == verb.encode() and editor.do(way_back)["changed"]
            assert editor.file("a.md") == f"Ours, {verb}".encode()


def test_editing_a_folder_that_plays_leaves_its_files_alone(tmp_path):
    folder = gallery(tmp_path / "show")
    photo = folder / "art/photo.png"
    (folder / "Unit.ini").write_text("[remote]\npassword = sesame\n")
    with Served(tmp_path / "unit", folder) as unit:
        wait_for(lambda: unit.status()["last_good_copy"] == "current")
        changed = photo.stat().st_ctime_ns
        editor = Editor(unit.port, PASSWORD)
        editor.edit(put("background", hexed(GREEN)))
        editor.do("publish")
        assert color_of(unit) == GREEN and photo.stat().st_ctime_ns == changed

        editor.edit(put("caption", "Ours"))
        photo.write_bytes(png(RED))
        assert editor.file("art/photo.png") == png(BLUE)
        for what in "file", "document":
            reply = editor.ask(f"/api/draft/{what}?path=unit.ini")
            assert "may hold passwords" in reply["errors"][0]
        for op in "put", "delete", "write":
            edit = {"op": op, "path": "UNIT.INI", "upload": editor.upload(b"[unit]"), "text": ""}
            assert "leaves it alone" in editor.send("edit", edits=[edit])["errors"][0]


def test_a_publishing_that_was_cut_short_can_be_rolled_back(tmp_path):
    folder, small = gallery(tmp_path / "show"), {"VITRINE_MEMORY": "512"}
    before = read_folder(folder)
    with desk(folder, env=small) as editor:
        editor.edit(put("caption", "New"), {"op": "delete", "path": "notes.md"})
    with stored_record(folder) as record:
        record["writing"] = True
    (folder / "notes.md").unlink()
    with desk(folder, env=small) as editor:
        editor.do("discard")
        editor.do("rollback")
    assert read_folder(folder) == before


def test_a_discarded_draft_gives_its_room_back(tmp_path):
    folder, small = gallery(tmp_path / "show"), {"VITRINE_MEMORY": "512"}
    stored = draft_folder(folder)
    with desk(folder, env=small) as editor:
        editor.upload(b"never used")
        editor.edit({"op": "put", "path": "clip.mp4", "upload": editor.upload(b"a long clip")})
        editor.do("discard")
    kept = read_folder(stored).values()
    assert not (stored / "show").exists() and b"a long clip" in kept and b"never used" not in kept
    with desk(folder, env=small) as editor:
        assert editor.do("undo")["changed"] and editor.file("clip.mp4") == b"a long clip"
        assert editor.file("art/photo.png") == png(BLUE)
        editor.do("redo")
    os.utime(stored / "draft.json", (1_700_000_000, 1_700_000_000))
    with desk(folder, env=small) as editor:
        assert not editor.draft["undo"] and b"a long clip" not in read_folder(stored).values()


def test_the_preview_stays_where_it_is_put_and_tells_of_faults(tmp_path):
    folder = make_folder(tmp_path / "show", {"wide.png": png(BLUE, (64, 18)), "show.ini": f"""
[show]
languages = en, fr
duration = 0.1s
idle = 0.1s
attract = playlist
{plain(RED)}
[scene never]
type = picture
image = wide.png
fit = contain
when = 2001-01-01
[zone corner]
on = 0, 0, 0.5, 1
background = {hexed(RED)}
background[fr] = {hexed(GREEN)}
go = plain
[zone past]
at = 0, 0, 0.25, 0.2
when = 2001-01-01
background = {hexed(GREEN)}
"""})
    with desk(folder) as editor:
        editor.do("view", scene="never", language="fr")
        assert editor.sees(GREEN, (0.2, 0.5))
        preview = editor.settled()["preview"]
        assert (preview["scene"], preview["language"], preview["mode"]) == ("never", "fr", "live")
        assert [round(number, 1) for number in preview["picture"]] in (
            [0, y, 1, 0.5] for y in (0.2, 0.3))
        assert [zone["name"] for zone in preview["zones"]] == ["corner"]
        editor.do("view", scene="never", language="en", zone="past")
        assert editor.sees(GREEN) and editor.sees(RED, (0.2, 0.5))

        editor.edit(put("background[fr]", "mauve-ish", section="corner"),
                    {"op": "write", "path": "bad.frag", "text": "void main() { nonsense }"},
                    {"op": "add", "kind": "scene", "name": "bad",
                     "keys": [["type", "shader"], ["shader", "bad.frag"]]})
        problem, = editor.settled()["problems"]
        assert (problem["section"], problem["key"]) == ("corner", "background[fr]")
        editor.do("undo")
        editor.edit({"op": "put", "path": "wide.png", "upload": editor.upload(b"not a picture")})
        preview = editor.settled()["preview"]
        assert preview["scene"] == "never" and "wide.png" in preview["problem"]
        assert str(tmp_path) not in json.dumps(editor.draft)
        editor.do("undo")
        assert editor.sees(BLUE, (0.8, 0.5)) and not editor.settled()["problems"]

        touch = [{"type": kind, "finger": 0, "x": 0.2, "y": 0.5} for kind in ("down", "up")]
        assert editor.ask("/api/draft/input", json.dumps({"events": touch}))["ok"]
        wait_for(lambda: editor.look()["preview"]["scene"] == "plain")
        editor.do("view", scene="never")
        player, = children(editor.process.pid, "vitrine")
        assert Path(f"/proc/{player}/oom_score_adj").read_text() == "1000\n"
        editor.settled()
        os.kill(player, 9)
        wait_for(lambda: editor.look() and children(editor.process.pid, "vitrine") != [player])
        assert editor.settled()["preview"]["scene"] == "never"
        player, = children(editor.process.pid, "vitrine")
    wait_for(lambda: not Path(f"/proc/{player}/fd/0").exists())
    assert [path.name for path in state_folder().iterdir()] == ["drafts"]


@pytest.mark.parametrize("size, memory, enough", [("1920x1080", "512", 3),
                                                  ("1920x480", "2048", 3.5)])
def test_a_preview_warns_of_small_text_only_where_the_screen_would(tmp_path, size, memory, enough):
    """Both lines are fitted to their zones: one just readably, and the other not."""
    ini = plain(BLUE) + "".join(f"[zone z{i}]\nat = 0%, {i}0%, 50%, {height}%\ntype = text\n"
                                "words = Small print\n" for i, height in enumerate((enough, 2)))
    folder = make_folder(tmp_path / "show", {"show.ini": ini})
    with desk(folder, "--size", size, env={"VITRINE_MEMORY": memory}) as editor:
        warned = wait_for(lambda: editor.settled()["problems"])
        assert [(each["section"], "too small to read" in each["text"]) for each in warned] == \
            [("z1", True)]


def test_a_small_board_gives_stills_and_a_bare_folder_gets_its_ini(tmp_path):
    folder = make_folder(tmp_path / "show", {"1.png": png(RED), "1.txt": "First"})
    with desk(folder, env={"VITRINE_MEMORY": "512"}) as editor:
        preview = editor.settled()["preview"]
        assert preview["mode"] == "stills" and "memory" in preview["why"] and editor.sees(RED)
        assert not children(editor.process.pid, "vitrine")
        assert names(editor.draft) == ["1"] and not editor.draft["changed"]
        editor.edit({"op": "put", "path": "new/1.png", "upload": editor.upload(png(GREEN))},
                    {"op": "add-files", "paths": ["new/1.png", "1.png"], "before": "1"})
        assert names(editor.draft) == ["1 2", "new/1", "1"] and b"First" in editor.file("show.ini")
        editor.do("view", scene="new/1")
        assert not editor.settled()["problems"] and editor.sees(GREEN)

        revision = editor.draft["revision"]
        for path in "../x.md", "/x.md", "a//b.md", ".hidden.md", "a\\b.md", "new", "1.png/x.md", \
                "a\nb.md", "x" * 300 + ".md", "a/" * 40 + "b.md", "":
            reply = editor.send("edit", edits=[put("caption", "Half", section="1"),
                                               {"op": "write", "path": path, "text": "x"}])
            assert "cannot be called" in reply["errors"][0], path
        assert editor.http("/api/draft/file?path=../draft.json").status == 400
        for edit, cause in ({"op": "put", "path": "a.png", "upload": "../draft.json"}, "arrive"), \
                ({"op": "add-files", "paths": ["1.txt"]}, "is no picture"), \
                ({"op": "start", "template": "../demo"}, "template"):
            assert cause in editor.send("edit", edits=[edit])["errors"][0]
        assert editor.look()["revision"] == revision

        editor.edit({"op": "start", "template": "starter"})
        assert "paint" in names(editor.draft) and editor.file("1.png") == png(RED)


def test_a_bare_folder_too_large_for_an_ini_is_not_taken_for_an_empty_one(tmp_path):
    """However much `vitrine ini` has said of other files before it gives that cause."""
    red = png(RED)
    files = {f"0 {'x' * 200}\n{i}.png": red for i in range(5)} | \
        {f"{'y' * 250}/{'z' * 250}/{'w' * 240}{i}.png": red for i in range(1400)}
    with desk(make_folder(tmp_path / "show", files), env={"VITRINE_MEMORY": "512"}) as editor:
        assert "type = slides" in editor.send("edit", edits=[put("title", "T", section=None)])[
            "errors"][0]


def test_any_history_ends_where_a_model_says(tmp_path):
    """Past the limit of steps, and across kills."""
    chance, folder = random.Random(19), make_folder(tmp_path / "show", {"show.ini": plain(RED)})
    states, position = [read_folder(folder)], 0
    for _ in range(2):
        with desk(folder, env={"VITRINE_MEMORY": "512"}) as editor:
            for turn in range(40):
                assert read_folder(draft_folder(folder) / "show") == states[position]
                verb = chance.choice(["edit"] * 3 + ["undo", "redo"])
                if verb != "edit":
                    wanted = position + (1 if verb == "redo" else -1)
                    assert editor.send(verb)["ok"] == (0 <= wanted < len(states))
                    position = min(max(wanted, 0), len(states) - 1)
                    continue
                path = chance.choice(["a.md", "b/c.md", "b/d/e.png"])
                state, content = dict(states[position]), chance.randbytes(8).hex().encode()
                if path in state and chance.random() < 0.4:
                    editor.edit({"op": "delete", "path": path})
                    del state[path]
                else:
                    editor.edit({"op": "put", "path": path, "upload": editor.upload(content)})
                    state[path] = content
                position += 1
                states[position:] = [state]
            editor.process.kill()
        # As after a power cut, which the record has outlasted and the files have not.
        shutil.rmtree(draft_folder(folder) / "show/b", ignore_errors=True)
    with stored_record(folder) as record:
        record["steps"][position:] = [{"label": "Nothing", "patch": {}}] * (198 - position)
        record["position"] = 198
    with desk(folder) as editor:
        for turn in range(7):
            editor.edit({"op": "write", "path": "a.md", "text": str(turn)})
    with stored_record(folder) as record:
        assert len(record["steps"]) == record["position"] == 200
        record["position"] = 1
    with desk(folder) as editor:
        assert editor.draft["undo"] == "All earlier changes"
        assert read_folder(draft_folder(folder) / "show") == states[6]
        assert not editor.do("undo")["undo"]
        assert read_folder(draft_folder(folder) / "show") == states[0]
        editor.edit({"op": "write", "path": "a.md", "text": "last"})
        assert len(list((draft_folder(folder) / "versions").iterdir())) == 2


def test_a_stored_draft_opens_whole(tmp_path):
    folder = tmp_path / "show"
    shutil.copytree(FIXTURE / "published", folder)
    for file in folder.iterdir():
        os.utime(file, (1_700_000_000, 1_700_000_000))
    stored = draft_folder(folder)
    shutil.copytree(FIXTURE / "draft", stored)
    with desk(folder) as editor:
        draft = editor.draft
        assert (draft["undo"], draft["redo"]) == ("Add a page", "Paint it blue")
        assert not draft["conflict"] and draft["publish"]["can_roll_back"]
        assert editor.file("about.md") == b"# About\n" and editor.sees(GREEN)
        editor.do("redo")
        assert editor.sees(BLUE)
        editor.do("discard")
        editor.do("rollback")
        assert (folder / "show.ini").read_text() == plain(RED)
        editor.edit(put("caption", "Unpublished"))

    (stored / "draft.json.twin").unlink()
    (stored / "draft.json").write_text('{"format": 2}')
    files = read_folder(stored / "show")
    assert "a later release" in vitrine("edit", folder, status=1).stderr
    assert read_folder(stored / "show") == files

    for name in "draft.json", "draft.json.twin":
        (stored / name).write_text("damaged")
    with desk(folder) as editor:
        assert f"{stored}-rescued" in editor.settled()["problems"][0]["text"]
        assert read_folder(Path(f"{stored}-rescued")) == files
