"""Markdown and HTML laid out with no GL: no text is lost, and every script is set rightly."""
import json
import os
import random
import re
import signal
import subprocess
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest
from harness import BUILD, RELEASE, ROOT, SHARED, assert_no_sanitizer_report, needs_shared, wait_for

CORPUS = SHARED / "corpus/markdown"
# Examples newer than md4c 0.4, which takes their stars for emphasis and keeps the words.
READ_AS_EMPHASIS = 173, 356


def lay_out_files(paths, size=(1280, 720)):
    done = subprocess.run([BUILD / "page-layout", *map(str, size), *paths],
                          capture_output=True, text=True, timeout=600)
    assert_no_sanitizer_report(done.stderr)
    assert done.returncode == 0 and not done.stderr, done.stderr
    pages = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    assert len(pages) == len(paths)
    return pages


@pytest.fixture
def lay_out(tmp_path):
    def run(*sources, extension="md", size=(1280, 720)):
        paths = [tmp_path / f"{index}.{extension}" for index in range(len(sources))]
        for path, source in zip(paths, sources):
            path.write_bytes(source.encode() if isinstance(source, str) else source)
        pages = lay_out_files(paths, size)
        return pages if len(pages) > 1 else pages[0]
    return run


def runs(pieces):
    return [run for piece in pieces
            for run in sorted(piece["runs"], key=lambda run: run["address"])]


def squeezed(text):
    return "".join(text.split())


def text_of(pieces):
    """All that leaves ink, without its white space."""
    return squeezed("".join(run["text"] for run in runs(p for p in pieces if p["inked"])))


def find(page, words):
    return next(run for run in runs(page["body"]) if words in run["text"])


def assert_sound(page, width):
    """All text lies on the page, and no piece of it covers another."""
    above = []
    for x, y, w, h in sorted((piece["rect"] for piece in page["body"]), key=lambda rect: rect[1]):
        assert 0 <= x and x + w <= width and 0 <= y and y + h <= page["height"]
        above = [rect for rect in above if rect[1] + rect[3] > y + 2]
        assert all(min(x + w, x2 + w2) - max(x, x2) <= 2 for x2, _, w2, _ in above), (x, y)
        above.append((x, y, w, h))


class Visible(HTMLParser):
    """The text that a browser with no pictures would show."""

    def __init__(self, html):
        super().__init__()
        self.text, self.hidden = "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.hidden = tag in ("script", "style")
        self.text += (dict(attributes).get("alt") or "") if tag == "img" else ""

    def handle_endtag(self, tag):
        self.hidden = False

    def handle_data(self, data):
        self.text += "" if self.hidden else data


def is_subsequence(wanted, text):
    rest = iter(text)
    return all(letter in rest for letter in wanted)


@needs_shared
def test_commonmark_examples_lose_no_text(lay_out):
    spec = (CORPUS / "commonmark-spec.txt").read_text().replace("→", "\t")
    examples = re.findall(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", spec, re.M | re.S)
    assert len(examples) == 655
    lost = []
    for number, ((_, html), page) in enumerate(zip(examples, lay_out(*(m for m, _ in examples)))):
        assert_sound(page, 1280)
        wanted, found = squeezed(Visible(html).text), text_of(page["header"] + page["body"])
        if number + 1 in READ_AS_EMPHASIS:
            wanted = re.sub("[*_]", "", wanted)
        if not is_subsequence(wanted, found):
            lost.append((number + 1, wanted, found))
    assert not lost


@needs_shared
@pytest.mark.parametrize("size", [(1920, 1080), (480, 800)])
def test_translated_pages_lose_no_text(size):
    paths = [CORPUS / f"{language}.md" for language in ("ar", "hi", "ja", "zh-hans")]
    for path, page in zip(paths, lay_out_files(paths, size)):
        _, matter, prose = path.read_text().split("---\n", 2)
        prose = re.sub(r"<[^>\n]*>|\]\([^)\n]*\)", "", prose)
        found = text_of(page["body"])
        assert not Counter(filter(str.isalpha, prose)) - Counter(found), path.name
        assert "best-practices" in matter and "best-practices" not in found
        assert all(None not in run["glyphs"] for run in runs(page["body"])), "a missing glyph"
        assert_sound(page, size[0])


def test_arabic_is_joined_and_runs_from_the_right(lay_out):
    page = lay_out("ب\n\nببب\n\nب**ب**ب\n\nب[ب](#top)ب\n\nGitHub " + "كلمة طويلة " * 30 + "ABC")
    alone, joined = find(page, "ب")["glyphs"], find(page, "ببب")["glyphs"]
    assert len(set(joined) - set(alone)) == 3, "an initial, a medial and a final form"
    linked = next(run for run in runs(page["body"]) if run["link"])
    assert set(linked["glyphs"]) <= set(joined) and linked["glyphs"] != alone

    edge = find(page, "ببب")["x"] + find(page, "ببب")["width"]
    first, last = find(page, "GitHub"), find(page, "ABC")
    assert abs(first["x"] + first["width"] - edge) < 3 and not first["rtl"]
    line = [run for run in runs(page["body"]) if run["baseline"] == last["baseline"]]
    assert last["baseline"] > first["baseline"] and min(line, key=lambda run: run["x"]) == last


def test_hebrew_lists_and_tables_are_mirrored(lay_out):
    page = lay_out("1. שלום עולם\n\n| ראשון | שני |\n|---|---|\n| אחד | שתיים |\n")
    assert find(page, "1")["x"] > find(page, "שלום")["x"]
    assert find(page, "אחד")["x"] > find(page, "שתיים")["x"]


def test_hindi_is_shaped(lay_out):
    ka, ki, ksha = (run["glyphs"] for run in runs(lay_out("क\n\nकि\n\nक्ष")["body"]))
    assert ki[1:] == ka, "the short i stands before its consonant"
    assert len(ksha) == 1


def test_japanese_wraps_without_spaces_and_not_before_a_stop(lay_out):
    page = lay_out("---\nlang: ja\n---\n" + "これは日本語の文です。" * 40, "---\nlang: zh-hans\n---\n骨")
    lines = ["".join(run["text"] for run in runs([piece])) for piece in page[0]["body"]]
    assert len(lines) > 8 and not any(line.startswith("。") for line in lines)
    assert "JP" in find(page[0], "日本")["font"] and "SC" in find(page[1], "骨")["font"]


def test_the_shows_language_chooses_the_forms_unless_the_page_does(lay_out, monkeypatch):
    for language, forms in ("ja", "JP"), ("zh-Hant", "TC"):
        monkeypatch.setenv("HOUSE_LANGUAGE", language)
        plain, own = lay_out("骨", "---\nlang: zh-hans\n---\n骨")
        assert forms in find(plain, "骨")["font"] and "SC" in find(own, "骨")["font"]


def test_labels_under_linked_pictures_are_links_too(lay_out):
    picture = "<a href=site:home><img src=a.png></a>"
    pages = lay_out('[![](a.png "Label")](site:home)', "[![](a.png)](site:home)\nLabel",
                    f"<figure>{picture}<figcaption>Label</figure>",
                    f"<div class=columns><div>{picture}<h4>Label",
                    f"<table><tr><td>{picture}<tr><td>Label",
                    f"{picture}\n\nLabels are for pictures.", f"{picture}\n\n## Label")
    assert [find(page, "Label")["link"] for page in pages] == ["site:home"] * 5 + [None] * 2


def test_text_is_never_taken_for_markup(lay_out):
    page = lay_out("<p>&lt;b&gt;a&lt;/b&gt; &lt;span size='99999'&gt; &amp;amp; %s _x_",
                   extension="html")
    assert text_of(page["body"]) == "<b>a</b><spansize='99999'>&amp;%s_x_"
    assert len({run["font"] for run in runs(page["body"])}) == 1


def test_a_saved_page_reads_well(lay_out):
    page = lay_out("""<!DOCTYPE html><HTML><head><title>Tab</title><style>p{color:red}</style>
        <script>if (a<b) document.write("<div>".repeat(9))</script></head><body><div id=wrap>
        <header><a href=/ ><b>Museum</b></a><nav><ul><li><a href=a.html>Shop</a> |
        <li><a href=b.html>Café</a></ul></nav></header>
        <div style="display: none">Cookies</div><span class="sr-only">Skip</span>
        <main><article><header><h1>Title</h1></header><p>One<br>two<p>Three <svg><text>icon</text>
        </svg><custom-tag>four</custom-tag><pre>  a  b</pre></article></main>
        <nav><a href=c.html>Older</a></nav></div>""", extension="html")
    assert text_of(page["header"]) == "MuseumShopCafé"
    assert text_of(page["body"]) == "TitleOnetwoThreefourabOlder"
    assert find(page, "One")["baseline"] < find(page, "two")["baseline"]
    assert find(page, "  a  b")["font"] != find(page, "Three")["font"]


def test_a_header_too_long_for_the_bar_stays_in_the_page(lay_out):
    page = lay_out(f"<header><nav><a href=#top>Up</a></nav><p>{'word ' * 60}</header>",
                   extension="html")
    assert text_of(page["header"]) == "Up" and text_of(page["body"]) == "word" * 60


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (800, 480), (3840, 2160)])
def test_prose_has_a_proper_measure(lay_out, size):
    page = lay_out("The quick brown fox jumps over the lazy dog. " * 30, size=size)
    lengths = [len(run["text"]) for run in runs(page["body"])][:-1]
    assert 50 <= min(lengths) and max(lengths) <= 85


def test_columns_stand_abreast_where_they_fit(lay_out):
    source = '<div class="columns">\n\nOne\n\nTwo\n\nThree\n\n</div>'
    for size, lines in ((1920, 1080), 1), ((1080, 1920), 3):
        assert len({run["baseline"] for run in runs(lay_out(source, size=size)["body"])}) == lines


def test_table_cells_keep_their_columns(lay_out):
    page = lay_out("<table><tr><td rowspan=2>A<td>B<td>C<tr><td>D<td>E<tr><td colspan=2>F<td>G",
                   extension="html")
    a, b, c, d, e, f, g = (find(page, letter)["x"] for letter in "ABCDEFG")
    assert a == f < b == d < c == e == g


def test_files_as_people_save_them(lay_out):
    clean = "---\ntitle: x\n---\n# Café\n\nOne\ntwo\n\n```\na\n\nb\n```\n"
    pages = lay_out(clean, "\ufeff" + clean, clean.replace("\n", "\r\n"), clean.rstrip(),
                    clean.replace("---", "+++").replace(":", " ="))
    assert text_of(pages[0]["body"]) == "CaféOnetwoab"
    assert len({str([piece["rect"] for piece in page["body"]]) for page in pages}) == 1


def test_limits_give_a_clear_refusal(lay_out):
    pages = lay_out("<div>" * 150 + "deep", "<div>" * 300, "<div>" * 500000, ">" * 100000 + " a",
                    "a" * (5 << 20), "word " * 300000, "a\n\n" * 60000)
    assert text_of(pages[0]["body"]) == "deep"
    for page in pages[1:4]:
        assert re.fullmatch(r"\d\.md: elements are nested more than 200 deep", page["refused"])
    assert "4.md" in pages[4]["refused"]
    assert all("split it" in page["refused"] for page in pages[5:])


def test_drawings_and_formulas_cannot_stop_the_parser(lay_out):
    pages = lay_out("<table><svg><desc><![CDATA[y]]>x</desc><svg/></SVG>a<tr><td>b",
                    "<table><svg><select><foreignObject><select></table>ab",
                    "<table><math><mi><![CDATA[ ]]>a</mi></math>b",
                    "<!-- <svg> -->a<p title='<svg>'>b<svg>" + "<path/>" * 3000 + "</svg>",
                    "<textarea><!--</textarea><table><svg><select><foreignObject><select></table>b",
                    "<p><svg><title/><svg><text>x</text></svg><text>y</text></svg\n>a<svg/>b",
                    extension="html")
    assert [text_of(page["body"]) for page in pages] == ["ab"] * 4 + ["<!--b", "ab"]


def test_what_would_keep_the_parser_for_minutes_is_refused(lay_out):
    prose = "<p>Some <b>words</b>" * 5000
    few, many, *deep = lay_out("<p " + "a=1 " * 600 + ">ab",
                               "<p " + "".join(f"a{n}=1 " for n in range(300000)) + ">",
                               prose + "<div>" * 500000, prose + "<table>" + "<div>" * 500000,
                               "<template>" + "<div>" * 500000, extension="html")
    assert text_of(few["body"]) == "ab"
    assert many["refused"].startswith("1.html: a tag has hundreds of attributes")
    assert all("nested more than 200 deep" in page["refused"] for page in deep)


def test_bad_bytes_are_named_by_their_line(lay_out):
    latin, overflow = lay_out(b"One\r\n\r\nCaf\xe9", "<p>a&#x800000ff;b", extension="html")
    assert latin["refused"].startswith("0.html:3: this text is not UTF-8")
    assert text_of(overflow["body"]) == "a\ufffdb"


def children(pid):
    return subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()


def filters(pid):
    return int(re.search(r"Seccomp_filters:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def test_a_page_that_always_trips_the_parser_is_only_refused(tmp_path):
    """Each try is confined, and slow enough to be given the signal of a failed assertion."""
    (tmp_path / "slow.html").write_text("<div>" * 390 + "</li>" * 800000)
    (tmp_path / "next.html").write_text("<p>ab")
    with subprocess.Popen([BUILD / "page-layout", "640", "480", "slow.html", "next.html"],
                          cwd=tmp_path, stdout=subprocess.PIPE, text=True) as tool:
        helper, = wait_for(lambda: children(tool.pid))
        tried = set()
        for _ in range(2):
            parser, = wait_for(lambda: set(children(helper)) - tried)
            wait_for(lambda: filters(parser) > filters("self"))
            os.kill(int(parser), signal.SIGABRT)
            tried.add(parser)
        tangled, after = map(json.loads, tool.stdout)
    assert tangled["refused"].startswith("slow.html: the HTML is too tangled")
    assert text_of(after["body"]) == "ab"


def test_a_page_past_the_memory_budget_does_not_spoil_those_after_it(show):
    """On the release build, since a sanitizer has its own malloc()."""
    show.write("show.ini", "[scene s]\ntype = site\npage = index.md\n")
    show.write("index.md", "[a](full.html) [b](b.md#b) [c](c.md#c)")
    show.write("full.html", "<br>" * 500000)
    show.write("b.md", "# B")
    show.write("c.md", "# C")
    done = subprocess.run([RELEASE / "vitrine", "check", show.folder, "--size", "320x180"],
                          env={**os.environ, "VITRINE_MEMORY": "128"}, capture_output=True,
                          text=True)
    problem, = (line for line in done.stdout.splitlines() if re.search(r"\.(md|html)", line))
    assert problem.startswith("full.html: it needs more memory")


def test_only_the_helper_holds_the_parsers():
    for program in "vitrine-page", "vitrine-player", "vitrine-window":
        libraries = subprocess.check_output(["readelf", "-d", BUILD / program], text=True)
        assert {name in libraries for name in ("gumbo", "md4c", "libcsv")} == {
            program == "vitrine-page"}


def test_very_long_words_and_paragraphs_lose_no_text(lay_out):
    for source in "x" * 20000, "word " * 4000, "語" * 4000:
        assert text_of(lay_out(source)["body"]) == squeezed(source)


def test_random_pages_lose_no_text(lay_out):
    chance = random.Random(5)
    tags = ("p div h1 h2 ul ol li blockquote pre table tr td b i code sup center dl dd header "
            "nav figure br hr").split() + ['div class="columns"', 'a href="#top"', 'p dir="rtl"',
                                           'a class="button" href="#top"']
    words = ["alpha", "b" * 70, "שלום", "日本語", "Ünï", "xy " * 30]
    sources = ["".join(f"<{chance.choice(['', '', '/'])}{chance.choice(tags)}>"
                       + " ".join(chance.sample(words, chance.randrange(3))) for _ in range(30))
               for _ in range(40)]
    for source, page in zip(sources, lay_out(*sources, extension="html", size=(480, 800))):
        found = Counter(text_of(page["header"] + page["body"]))
        assert not Counter(squeezed(Visible(source).text)) - found, source
        assert_sound(page, 480)


def test_the_manuals_examples_lay_out(lay_out):
    examples = re.findall(r"^```markdown\n(.*?)^```$", (ROOT / "docs/pages.md").read_text(),
                          re.M | re.S)
    assert len(examples) > 2
    for page in lay_out(*examples):
        assert text_of(page["body"]) and not re.search(r"[<\[#]", text_of(page["body"]))
