"""How edits look in a show.ini, a table or a text, and what is refused. See also the properties."""
import json

from edits import edit_fixture  # noqa: F401
from harness import vitrine

SHOW = """\
; The hall's screen.

[show]
title = Hall

; Shown first.
[scene a]    ; the welcome
  type    = picture      ; or reveal
  caption = Hello
  button  = One -> a     ; first
  button  = Two -> b     ; second

[zone logo]
at: 0 0 1 1

; Part two.

[scene b]
type = site
"""


def set_key(section, key, *values):
    return {"op": "set", "section": section, "key": key, "values": values}


def test_new_lines_look_like_their_neighbours(edit):
    one, two = "  button  = One -> a     ; first\n", "  button  = Two -> b     ; second\n"
    scene = SHOW[SHOW.index("; Shown"):SHOW.index("; Part")]
    for change, expected in [
        (set_key("A", "Type", "zoom"), SHOW.replace("picture   ", "zoom      ")),
        (set_key("a", "type", "a very long word"),
         SHOW.replace("picture     ", "a very long word ")),
        (set_key("a", "fit", "cover"), SHOW.replace(two, two + "  fit     = cover\n")),
        (set_key("a", "caption[fr]", "Oui\u00a0; non"),
         SHOW.replace("Hello\n", 'Hello\n  caption[fr] = "Oui\u00a0; non"\n')),
        (set_key("logo", "go", "b"), SHOW.replace("1 1\n", "1 1\ngo: b\n")),
        (set_key("a", "button", "Two -> b", "One -> a"), SHOW.replace(one + two, two + one)),
        (set_key("a", "button", "Two -> b", "Three -> a"),
         SHOW.replace(one + two, two + "  button  = Three -> a\n")),
        ({"op": "rename", "section": "a", "name": "x [1]"}, SHOW.replace("a]    ;", "x [1]] ;")),
        ({"op": "remove", "section": "a"}, SHOW.replace(scene, "")),
        ({"op": "move", "section": "a", "before": None},
         SHOW.replace(scene, "") + "\n" + scene[:-1]),
        ({"op": "copy", "section": "a", "name": "c"}, SHOW.replace(
            scene, scene + scene.replace("scene a", "scene c").replace("logo", "logo-2"))),
        ({"op": "add", "kind": "zone", "name": "z", "owner": None, "keys": [["at", "0 0 1 1"]]},
         SHOW.replace("Hall\n", "Hall\n\n[zone z]\nat = 0 0 1 1\n")),
    ]:
        assert edit("show.ini", SHOW, **change).bytes.decode() == expected, change
    assert edit("show.ini", "", **set_key(None, "title", "A")).bytes == b"[show]\ntitle = A\n"


def test_what_a_show_ini_cannot_say_is_refused_with_its_cause(edit):
    for change, cause in [
        (set_key("a", "caption", "x\n[scene y]"), "no line break"),
        (set_key("a", "caption", "x" * 8000), "8000 bytes"),
        (set_key("a", "caption", "\"'” ; x"), "take one kind out"),
        (set_key("a", "caption", "x\0y"), "list of texts"),
        (set_key("a", "when", *["x"] * 500), "500 keys"),
        *((set_key("a", key, "x"), "name of a key") for key in ("", "a=b", "[a]", ";a", "a\nb")),
        (set_key("c", "caption", "x"), 'no scene or zone "c"'),
        ({"op": "rename", "section": "a", "name": "LOGO"}, 'already a zone "logo"'),
        ({"op": "move", "section": "logo", "before": "b"}, "among the zones of its scene"),
        ({"op": "add", "kind": "zone", "name": "z", "owner": "logo"}, "not a scene"),
        ({"op": "burn"}, 'no edit "burn"'),
    ]:
        assert cause in edit("show.ini", SHOW, **change).error
    assert "UTF-8" in edit("show.ini", SHOW.encode("utf-16"), **set_key(None, "title", "A")).error
    full = SHOW + ";" * 99 + ("\n" + ";" * 99) * 10480
    assert "1024 KiB" in edit("show.ini", full, **set_key(None, "title", "x" * 7000)).error


def test_a_name_used_twice_is_read_as_the_player_reads_it(edit):
    twice = SHOW + "[scene A]\ntype = zoom\n[zone lost]\n"
    assert [each["name"] for each in edit("show.ini", twice).outline] == [None, "a", "logo", "b"]
    assert "rename one" in edit("show.ini", twice, op="move", section="a", before=None).error
    mended = edit("show.ini", twice, op="rename", section="a", name="c")
    assert [each["name"] for each in mended.outline] == [None, "c", "logo", "b", "A", "lost"]


def test_a_table_keeps_its_dialect(edit):
    def cell(value):
        return {"op": "cell", "row": 1, "column": 0, "value": value}

    for path, old, change, new in [
        ("t.csv", "a; b\r\n c; d", cell("2,50"), "a; b\r\n 2,50; d"),
        ("t.csv", '"a","b"\n,"d"\n', cell("c"), '"a","b"\n"c","d"\n'),
        ("t.csv", "a\nb\n", cell("x;y"), 'a\n"x;y"\n'),
        ("t.csv", "a;b;c\n1,5;2;3\n", {"op": "remove-column", "column": 1}, "a;c\n1,5;3\n"),
        ("t.csv", "a;b\n1,5;2\n", {"op": "remove-column", "column": 1}, "sep=;\na\n1,5\n"),
        ("t.csv", "a,b\n\nTitle\n", {"op": "add-column", "before": 1}, "a,,b\n\nTitle\n"),
        ("t.csv", "", {"op": "add-row", "before": None}, "\n"),
        ("t.tsv", '"a" b\tc\nd\te\n', cell('12"'), '"a" b\tc\n12"\te\n'),
        ("t.tsv", '"a" b\tc\nd\te\n', cell("x\ty"), '"""a"" b"\tc\n"x\ty"\te\n'),
    ]:
        assert edit(path, old, **change).bytes.decode() == new
    broken = 'a,b\n"c,d\n'
    assert edit("t.csv", broken).read.keys() == {"text", "problem"}
    assert edit("t.csv", broken, **cell("x")).error.startswith("t.csv:2: a cell starts with a quot")
    assert "not in the table" in edit("t.csv", "a,b\n", **cell("x")).error
    assert "such a file" in edit("t.md", "a,b\nc,d\n", **cell("x")).error


def test_no_character_is_lost_to_an_encoding(edit):
    head = "<meta charset=iso-8859-1>"
    for path, old, text, new in [
        ("a.html", f"{head}\r\né".encode("latin1"), f"{head}\né€",
         f"{head}\r\né€".encode("cp1252")),
        ("a.html", f"{head}\r\né".encode("latin1"), f"{head}\né猫", f"\ufeff{head}\r\né猫".encode()),
        ("a.html", f"{head}é".encode("latin1"), "é", "\ufeffé".encode()),
        ("a.frag", b"// caf\xe9\r\nold\r\n", "// caf\ufffd\nnew\n", b"// caf\xe9\r\nnew\r\n"),
        ("show.ini", "[show]\r\n".encode("utf-16"), "[show]\n", "\ufeff[show]\r\n".encode()),
    ]:
        answer = edit(path, old, op="write", text=text)
        assert answer.bytes == new and answer.read == {"text": text}
    assert edit("a.csv", b"a\ncaf\xe9\n").read.startswith("a.csv:2: this text is not UTF-8")


def test_every_key_is_described_for_forms():
    keys = json.loads(vitrine("keys", "--json").stdout)
    tables = [keys["show"], keys["scene"], keys["zone"]] + [
        each["params"] for part in ("types", "effects", "unit") for each in keys[part]]
    page = vitrine("keys").stdout
    for table in tables:
        assert len({param["label"] for param in table}) == len(table)
        assert all(f"{param['name']}` | {param['takes']} |" in page for param in table)
    zone = {param["name"]: param for param in keys["zone"]}
    assert len(zone) == 9 and "duration" not in zone and zone["go"]["target"]
    assert page.count("\n| `") == sum(map(len, tables)) - 6
    files = {each["name"]: each["file_key"] for each in keys["types"]}
    assert (files["reveal"], files["site"], files["text"]) == ("image", "page", None)
