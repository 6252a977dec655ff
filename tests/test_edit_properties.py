"""Any sequence of edits to an untidy file changes only the lines concerned, and the player reads
back what was set. The models here share no code with the product. EDIT_SEEDS tries more files."""
import copy
import os
import re
from collections import Counter
from random import Random

from edits import assert_saved_alike, edit_fixture, lines_of, save  # noqa: F401

SEEDS = range(int(os.environ.get("EDIT_SEEDS", "60")))
PIECES = ["a", "Tea", "é", "猫", "שלום", " ", "  ", "\t", ";", " ; ", "#", "  # ", '"', "'", "“",
          "”", "\u00a0", "\u00a0;", "=", ":", "[scene x]", "\\n", "%s", ",", "2,50", "\ufeff",
          "\u2028", "\v", "\f"]
BREAKS = ["\n[scene evil]", "\rtype = evil", "\r\n"]
KEYS = ["caption", "button", "qr-caption", "fluid.hue", "when"]
NAMES = ["hall", "a.b", "photo [1]", "Зал", "猫", "x;y", "# 3", ":odd", " wide ", '"q"', "show",
         "a=b"]


def awkward(random):
    return "".join(random.choices(PIECES, k=random.choice([0, 1, 1, 2, 3, 6])))


# show.ini. A model is {name: section}, in order, where a section has an owner and keys.

def section(owner=None, zone=False):
    return {"zone": zone, "owner": owner, "keys": {}}


def spell_key(random, key, language):
    key = random.choice([key, key.upper(), key.title(), key.replace("-", "_")])
    return key + (random.choice(["[%s]", " [%s]", "[ %s ]"]) %
                  random.choice([language, language.upper(), language.replace("-", "_")])
                  if language else "")


def some_key(random):
    return random.choice(KEYS), random.choice(["", "", "fr", "pt-BR"])


def untidy_ini(random):
    lines, model, numbers = [], {None: section()}, iter(range(10000))

    def maybe(*choices):
        lines.extend(line.replace("N", str(next(numbers))) for line in random.choice(choices))

    def add(heading, keys):
        maybe([], [""], ["", "  "], ["", "; loose N", ""], ["", "# above N", "; above N"],
              ["\u00a0; above N"])
        lines.append(random.choice(["", " ", "\u00a0"]) + heading +
                     random.choice(["", " ", f"   ; note {next(numbers)}"]))
        for _ in range(random.randrange(5)):
            key, (written, value) = some_key(random), random.choice(
                [("one", "one"), ("#fa0", "#fa0"), ('"a ; b"', "a ; b"), ("“ x ”", " x "),
                 ("Room # 3", "Room # 3"), ('""', ""), ("猫", "猫")])
            keys.setdefault(key, []).append(value)
            lines.append(random.choice(["", "", "\t", "  "]) + spell_key(random, *key) +
                         random.choice([" = ", "=", ": ", "     = ", "\t=\t", "\u00a0=\u00a0"]) +
                         written + random.choice(["", "", " ", "      ; note N", "\t# note N",
                                                  ' ; "note" N']).replace("N", str(next(numbers))))
            maybe([], [], [], [""], ["; inner N"], ["unreadable N"])

    maybe([], ["; heading N"], ["stray = N"])
    scene, names = None, random.sample(NAMES, random.randrange(7))
    for name in [*names, None]:
        if random.random() < 0.25:
            add(random.choice(["[show]", "[ Show ]"]), model[None]["keys"])
        if random.random() < 0.1:
            add("[display]", {})
        if name:
            zone = random.random() < 0.4
            model[name] = section(scene if zone else None, zone)
            scene = scene if zone else name
            kind = "zone" if zone else "scene"
            quote = '"' if name[0] in ': "' or random.random() < 0.2 else ""
            add(f"[{random.choice([kind, kind.upper()])}{random.choice([' ', ': ', '  '])}"
                f"{quote}{name}{quote}]", model[name]["keys"])
    maybe([], ["", "; last N"])
    return save(random, lines), model


def place(model, name, before):
    moved = model.pop(name)
    items = list(model.items())
    items.insert(list(model).index(before) if before else len(items), (name, moved))
    model.clear()
    model.update(items)


def likes(model, name):
    return [other for other in model if other and (model[other]["zone"], model[other]["owner"]) ==
            (model[name]["zone"], model[name]["owner"])]


def parts(model, name):
    return [name] + [zone for zone in model if model[zone]["owner"] == name]


def choose_ini_edit(random, model, step):
    """An edit, which is also made to the model; and whether it must, may or must not be refused."""
    op = random.choice(["set"] * 5 + ["add", "add"] +
                       (["move", "move", "copy", "rename", "remove"] if len(model) > 1 else []))
    name = random.choice(list(model)[op != "set" and len(model) > 1:])
    fresh = random.choice([f"{step}{new}" for new in NAMES] + [f"{new}{step}" for new in NAMES])
    values, hostile = [], random.random() < 0.08
    if op == "set":
        key = random.choice([*model[name]["keys"], some_key(random)])
        old = model[name]["keys"].get(key, [])
        values = [random.choice([*old, awkward(random)]) for _ in range(random.randrange(5))]
        values += [random.choice([*BREAKS, "x" * 8000])] * hostile
        model[name]["keys"][key] = values
        change = {"section": name, "key": spell_key(random, *key), "values": values}
    elif op in ("add", "copy", "rename") and hostile:
        taken = [other.upper() for other in model if other and other != name]
        change = {"section": name, "kind": "scene",
                  "name": random.choice([*BREAKS, "a]\n[scene b", "a] ; b", "", "x" * 201, *taken])}
    elif op == "add":
        zone, key, values = random.random() < 0.5, some_key(random), [awkward(random)]
        scene = random.choice([None] + [each for each in model if each and not model[each]["zone"]])
        model[fresh] = section(scene if zone else None, zone) | {"keys": {key: values}}
        place(model, fresh, None if zone else scene)
        change = {"kind": "zone" if zone else "scene", "name": fresh,
                  "owner" if zone else "before": scene,
                  "keys": [[spell_key(random, *key), *values]]}
    else:
        hostile, change = False, {"section": name}
        if op == "move":
            change["before"] = random.choice([None, *likes(model, name)])
            if change["before"] != name:
                place(model, name, change["before"])
        elif op == "remove":
            for part in parts(model, name):
                del model[part]
        else:
            change["name"] = fresh
            after = [*likes(model, name), None][likes(model, name).index(name) + 1]
            model[fresh] = copy.deepcopy(model[name])
            place(model, fresh, after)
            for number, zone in enumerate(parts(model, name)[1:]):
                model[zone if op == "rename" else f"?{number}"] = (
                    copy.deepcopy(model[zone]) | {"owner": fresh})
            if op == "rename":
                del model[name]
    unquotable = any(all(quote in value for quote in "\"'”") for value in values)
    return change | {"op": op}, hostile or (None if unquotable else False)


def plain_key(key, language):
    return key.lower().replace("_", "-"), language


def as_model(played):
    model = {}
    for each in played:
        model[each["name"]] = section(each["owner"], each["zone"])
        for key, language, value, _ in each["keys"]:
            model[each["name"]]["keys"].setdefault(plain_key(key, language), []).append(value)
    return model


def meaning(model):
    """The order counts among the scenes, and among the zones of each."""
    def keys(name):
        return {key: values for key, values in model[name]["keys"].items() if values}
    return [(scene, keys(scene), [(zone, keys(zone)) for zone in model
                                  if model[zone]["zone"] and model[zone]["owner"] == scene])
            for scene in model if not model[scene]["zone"]]


def assert_outline_agrees(answer):
    def listed(each):
        return [[key["key"], key["language"], key["value"], key["line"]] for key in each["keys"]]
    assert {each["name"]: (each.get("owner"), listed(each)) for each in answer.outline
            if each["name"] or each["keys"]} == {
        each["name"]: (each["owner"], [[*plain_key(*key[:2]), *key[2:]] for key in each["keys"]])
        for each in answer.played if each["name"] or each["keys"]}


def facts(answer):
    model = as_model(answer.played)
    return {(name, "zone of"): each["owner"] for name, each in model.items() if each["zone"]} | {
        (name, key): values for name, each in model.items()
        for key, values in [("exists", True), *each["keys"].items()]}


def test_a_merge_loses_nothing_in_silence(edit):
    clean = 0
    for seed in SEEDS:
        random = Random(seed)
        text, model = untidy_ini(random)
        sides = {"base": edit("show.ini", text)}
        for first, side in (0, "theirs"), (5, "ours"):
            sides[side], own = sides["base"], model
            for step in range(first, first + 3):
                change, _ = choose_ini_edit(random, copy.deepcopy(own), step)
                sides[side] = edit("show.ini", sides[side].bytes, **change)
                own = as_model(sides[side].played)
        merged = edit("show.ini", "", **{side: each.read["text"] for side, each in sides.items()})
        clean += not merged.clashes
        base, theirs, ours, found = map(facts, [*sides.values(), merged])
        for fact in {*base, *theirs, *ours, *found}:
            # Zones of one name in two scenes both stay, and the check then names them.
            exists = fact[0], "exists"
            if exists not in base and exists in ours and exists in theirs:
                continue
            # A new name makes a new scene, whose zones keep theirs.
            owner = base.get((fact[0], "zone of"))
            if not all((owner, "exists") in side for side in (ours, theirs)):
                continue
            if ours.get(fact) != base.get(fact):
                assert found.get(fact) == ours.get(fact), (seed, fact)
                assert theirs.get(fact) in (base.get(fact), ours.get(fact)) or merged.clashes, seed
            else:
                assert found.get(fact) == theirs.get(fact) or merged.clashes, (seed, fact)
    assert clean > len(SEEDS) / 3


def comparable(old, new):
    """Both as lists of lines with their ends. A line that is or was last may lack its own."""
    old, new = lines_of(old), lines_of(new)
    unended = {text for text, end in old + new if not end} | {""}
    return [[text + ("" if text in unended else end) for text, end in lines]
            for lines in (old, new)]


def solid(lines):
    return [line for line in lines if line.strip()]


def without(lines, numbers):
    return [line for number, line in enumerate(lines) if number not in numbers]


def find(played, name):
    return next(each for each in played if each["name"] == name)


def lines_of_section(lines, played, names):
    """The numbers of the lines that surely belong to these sections, and of those that may."""
    def is_comment(number):
        return lines[number].strip()[:1] in (";", "#")

    def top(number):
        first = number
        while first > 0 and is_comment(first - 1):
            first -= 1
        return first or number

    sure, possible = set(), set()
    for name in names:
        heading = find(played, name)["line"] - 1
        end = next((top(number) for number in range(heading + 1, len(lines))
                    if lines[number].strip().startswith("[")), len(lines))
        last = max(number for number in range(heading, end)
                   if lines[number].strip() and not is_comment(number))
        sure |= set(range(top(heading), last + 1))
        possible |= set(range(top(heading), end))
    return sure, possible


def assert_set_lines(change, old, new, before, after):
    key, _, language = change["key"].partition("[")
    wanted = plain_key(key.strip(), language.strip(" ]").lower().replace("_", "-"))
    had, has = ([(line - 1, value) for key, language, value, line in
                 find(played, change["section"])["keys"]
                 if plain_key(key, language.lower()) == wanted] for played in (before, after))
    rest, kept = without(old, dict(had)), without(new, dict(has))
    if rest != kept:
        assert change["section"] is None and not any("[show]" in re.sub(r"\s", "", line.lower())
                                                     for line in old)
        assert solid(rest) == [line for line in solid(kept) if line.strip() != "[show]"]
    same = Counter(value for _, value in had) & Counter(change["values"])
    untouched = Counter(old[line] for line, _ in had) & Counter(new[line] for line, _ in has)
    assert untouched.total() >= same.total()
    if len(had) == len(has) == 1 and (note := re.search(r'[;#] "?note.*', old[had[0][0]])):
        assert had[0][0] == has[0][0] and new[has[0][0]].rstrip().endswith(note[0].rstrip())


def assert_only_lines_concerned(change, old, new, before, after):
    op, name = change["op"], change.get("section")
    if op == "set":
        assert_set_lines(change, old, new, before, after)
    elif op == "rename":
        heading = {find(before, name)["line"] - 1}
        assert without(old, heading) == without(new, heading)
        assert re.findall("note.*", "\n".join(old)) == re.findall("note.*", "\n".join(new))
    elif op in ("add", "copy"):
        added = len(new) - len(old)
        assert any(new[:at] + new[at + added:] == old for at in range(len(old) + 1))
        assert op == "copy" or len(solid(new)) == len(solid(old)) + 2
    else:
        sure, possible = lines_of_section(old, before, parts(as_model(before), name))
        others, rest = solid(without(old, possible)), iter(new)
        assert all(line in rest for line in others)
        if op == "remove":
            assert not Counter(solid(new)) - Counter(without(old, sure))
        else:
            assert Counter(solid(new)) == Counter(solid(old))
            heading, moved = find(before, name)["line"], find(after, name)["line"]
            assert new[moved - heading + min(sure):moved] == old[min(sure):heading]


def test_edits_to_a_show_ini(edit):
    done = Counter()
    for seed in SEEDS:
        random = Random(seed)
        text, model = untidy_ini(random)
        before = edit("show.ini", text).played
        assert meaning(as_model(before)) == meaning(model), seed
        for step in range(25):
            wanted = copy.deepcopy(model)
            change, refused = choose_ini_edit(random, wanted, step)
            answer = edit("show.ini", text, **change)
            assert refused in (None, bool(answer.error)), (seed, change, answer.error)
            done["refused" if answer.error else change["op"]] += 1
            if answer.error:
                continue
            # The product names the zones of a copy.
            read, new = as_model(answer.played), answer.bytes.decode()
            names = iter(name for name in read if name not in wanted)
            model = {next(names) if (name or "").startswith("?") else name: each
                     for name, each in wanted.items()}
            assert meaning(read) == meaning(model), (seed, change)
            assert_outline_agrees(answer)
            assert_saved_alike(text, new)
            assert_only_lines_concerned(change, *comparable(text, new), before, answer.played)
            text, before = new, answer.played
    assert len(done) == 7 and min(done.values()) > len(SEEDS) / 2, done


# Tables. A model is a list of rows, each of pairs: a cell as it is written, and its value.

ENCODINGS = ["utf-8", "utf-8", "utf-16-le", "utf-16-be"]


def encode(text, encoding):
    marked = text if encoding == "utf-8" else "\ufeff" + text.removeprefix("\ufeff")
    return marked.encode(encoding)


def written_rows(text, separator):
    """Each row's cells as they are written, and its end."""
    text, rows = re.sub(r"\A\ufeff?(sep=.(\r\n|\r|\n))?", "", text), [([], "")]
    for cell, end in re.findall(rf'(?!\Z)( *"(?:[^"]|"")*" *|[^{separator}\r\n]*)(\r\n|.|\Z)',
                                text, re.DOTALL):
        rows[-1] = (rows[-1][0] + [re.sub("\r\n?", "\n", cell)], end)
        rows += [([], "")] * (end != separator)
    return rows[:-1] if not rows[-1][0] else rows[:-1] + [(rows[-1][0] + [""], "")]


def untidy_table(random, separator):
    cells = [("Tea", "Tea"), ("", ""), (" é ", "é"), ('"a,;b"', "a,;b"), ('12" pie', '12" pie'),
             ('"say ""hi"""', 'say "hi"'), ('"two\nlines"', "two\nlines"), ('" x"', " x"),
             ("猫", "猫")]
    width = random.randrange(2, 5)
    rows = [[(f"H{column}",) * 2 for column in range(width)]] + [
        random.choices(cells, k=random.choice([width, width, 1]))
        for _ in range(random.randrange(6))]
    lines = "\n".join(separator.join(cell for cell, _ in row) for row in rows).split("\n")
    return (save(random, [f"sep={separator}"] * (random.random() < 0.2) + lines),
            [[value for _, value in row] + [""] * (width - len(row)) for row in rows])


def choose_table_edit(random, rows):
    height, width = len(rows), len(rows[0])
    op = random.choice(["cell"] * 4 + ["add-row", "move-row", "add-column"] +
                       ["remove-row"] * (height > 1) + ["remove-column"] * (width > 2))
    return {"op": op, "row": random.randrange(height), "column": random.randrange(width),
            "before": random.choice([None, *range(width if op == "add-column" else height)]),
            "value": awkward(random) + random.choice(["", "", "\n", "\nx"])}


def reshape(rows, change, cell):
    """What the edit does to a full grid, with `cell` for the one that is set."""
    op, row, column, before = (change[key] for key in ("op", "row", "column", "before"))
    rows, width = copy.deepcopy(rows), len(rows[0])
    if op == "cell":
        rows[row][column] = cell
    elif op.endswith("row"):
        moved, rows[row] = ([""] * width, rows[row]) if op == "add-row" else (rows[row], None)
        rows.insert(len(rows) if before is None else before, None if op == "remove-row" else moved)
    for each in rows * op.endswith("column"):
        if op == "add-column":
            each.insert(width if before is None else before, "")
        else:
            del each[column]
    return [each for each in rows if each]


def full(rows, width):
    return [cells + [""] * (width - len(cells)) for cells, _ in rows]


def shown(rows):
    """A board has no empty cells, no space round a cell and no control characters in one."""
    tidy = [[(column, re.sub("[\t\v\f]", " ", cell.strip(" \t\n\f\u00a0\u2028")))
             for column, cell in enumerate(row)] for row in rows]
    return [cells for row in tidy if (cells := [[column, cell] for column, cell in row if cell])]


def test_edits_to_a_table(edit):
    for seed in SEEDS:
        random = Random(seed)
        separator, encoding = random.choice(",;\t"), random.choice(ENCODINGS)
        path = "t.tsv" if separator == "\t" and seed % 2 else "t.csv"
        text, rows = untidy_table(random, separator)
        content = encode(text, encoding)
        assert edit(path, content).read["rows"] == rows, seed
        for _ in range(15):
            change = choose_table_edit(random, rows)
            answer = edit(path, content, **change)
            assert not answer.error, (seed, change)
            old, new = (written_rows(each.decode(encoding), separator)
                        for each in (content, answer.bytes))
            written, wanted = full(old, len(rows[0])), reshape(rows, change, change["value"])
            # The last row that reaches the last column may have gone.
            width = max(len(cells) for cells, _ in new)
            assert width == len(wanted[0]) or change["op"] == "remove-row"
            rows = [row[:width] for row in wanted]
            assert answer.read["rows"] == rows and answer.played == shown(wanted), (seed, change)
            now = full(new, len(wanted[0]))
            cell = now[change["row"]][change["column"]] if change["op"] == "cell" else None
            assert now == reshape(written, change, cell), (seed, change)
            if "row" not in change["op"]:
                assert [end for _, end in old][:-1] == [end for _, end in new][:-1], (seed, change)
            assert_saved_alike(content.decode(encoding), answer.bytes.decode(encoding))
            content = answer.bytes
            if width == 1:
                break


def test_edits_to_a_text(edit):
    for seed in SEEDS:
        random = Random(seed)
        encoding = random.choice([*ENCODINGS, "cp1252", "shift_jis"])
        word = {"cp1252": "café €", "shift_jis": "猫"}.get(encoding, "é猫🐈")
        lines = [f"<meta charset={encoding.replace('cp', 'windows-')}>{word}"] + [
            random.choice(["", "<hr>", f"{word} {number}"])
            for number in range(random.randrange(9))]
        text = save(random, lines)
        content = (encode(text, encoding) if "utf" in encoding
                   else text.removeprefix("\ufeff").encode(encoding))
        for step in range(10):
            old = lines_of(content.decode(encoding))
            lines = [line for line, _ in old]
            for turn in range(random.randrange(1, 4)):
                at = random.randint(1, len(lines))
                lines[at:at + random.randrange(3)] = [f"{word} {step}.{turn}.{number}"
                                                      for number in range(random.randrange(3))]
            text = "\n".join(lines) + "\n" * (not lines[-1] or step % 3 > 0)
            answer = edit("page.html", content, op="write", text=text)
            assert answer.read == {"text": text} and answer.played == text, (seed, step)
            new = lines_of(answer.bytes.decode(encoding))
            assert [line for line, _ in new] == lines
            ends = {line: end for line, end in old if word in line and end}
            assert all(end in ("", ends.get(line, end)) for line, end in new), (seed, step)
            assert_saved_alike(content.decode(encoding), answer.bytes.decode(encoding))
            content = answer.bytes
