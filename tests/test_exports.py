"""Pages as word processors, note apps and browsers save them."""
import base64
import io
import re
from urllib.parse import quote

import numpy as np
import pytest
from clips import ffmpeg
from PIL import Image
from test_pages import find, lay_out, lay_out_files, runs, text_of  # noqa: F401
from test_site import BLUE, GREEN, STILL, Site, box_of, where

# flake8: noqa: F811
RED = 255, 0, 0


def words(page):
    """The text of each line, with " / " between lines."""
    lines = []
    for run in runs(page["body"]):
        if not lines or abs(run["baseline"] - lines[-1][0]["baseline"]) > 10:
            lines.append([])
        lines[-1].append(run)
    return " / ".join("".join(" " * (run["x"] > last["x"] + last["width"] + 2) + run["text"]
                              for last, run in zip(line[:1] + line, line)).strip()
                      for line in lines)


def look(page, text):
    run = find(page, text)
    found = {name for name, sign in (("bold", "Bold"), ("italic", "Italic|Oblique"))
             if re.search(sign, run["font"])}
    for fill in page["fills"]:
        x, y, width, height = fill["rect"]
        if x <= run["x"] + run["width"] / 2 <= x + width and -24 < y - run["baseline"] < 8:
            found.add("highlighted" if height > 4 else "struck" if y < run["baseline"] else "lined")
    return " ".join(sorted(found))


def said(page):
    return [problem.split(".", 1)[1].split(":", 1)[1] for problem in page["problems"]]


def encoded(colour, size=(60, 30), kind="png", noise=True, **options):
    """With noise in its lowest bits it is some kilobytes, as any real picture is."""
    grain = np.random.default_rng(1).integers(0, 8, (size[1], size[0], 3)) * noise
    Image.fromarray((np.array(colour) ^ grain).astype(np.uint8)).save(file := io.BytesIO(), kind,
                                                                      **options)
    return file.getvalue()


def uri(content, kind="image/png"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def test_a_declared_encoding_is_honoured(lay_out):
    meta, equiv = "<meta charset={}>", '<meta http-equiv=Content-Type content="text/html; charset={}">'
    cases = [(equiv, "windows-1252", "cp1252", "Café’s–€4"), (meta, "ISO-8859-1", "cp1252", "“€4”"),
             (meta, "'latin1'", "cp1252", "Œuvre…"), (equiv, "Shift_JIS", "cp932", "①日本語表ソ"),
             (meta, "euc-jp", "euc_jp", "日本語"), (meta, "iso-2022-jp", "iso2022_jp", "日本語"),
             (equiv, "gb2312", "gbk", "博物馆镕"), (meta, "big5", "big5", "博物館"),
             (equiv, "ks_c_5601-1987", "cp949", "박물관똠"), (meta, "euc-kr", "cp949", "똠"),
             (meta, "windows-1251", "cp1251", "Музей"), (meta, "KOI8-R", "koi8_r", "Музей"),
             (equiv, "macintosh", "mac_roman", "Café"), (meta, "iso-8859-9", "cp1254", "ğ€"),
             (meta, "tis-620", "cp874", "ก€"), (meta, "iso-8859-2", "iso8859_2", "Łódź"),
             (equiv, "unicode", "utf-16", "Café𝄞"), ("\ufeff" + meta, "latin1", "utf-16-be", "é"),
             ('<?xml version="1.0" encoding="{}"?><title/>', "windows-1250", "cp1250", "Łódź"),
             ('<?xml version="1.0" encoding="{}"?>', "UTF-16", "utf-16-le", "Łódź"),
             ("<!-- <meta charset=koi8-r> --><meta name=a content='charset=big5'>" + meta,
              "cp1252", "cp1252", "é"),
             (equiv, "windows-1252", "utf-8-sig", "é€"), (equiv, "windows-1252", "utf-8", "é€")]
    pages = lay_out(*((tag.format(name) + f"\r\n<p>{text}").encode(codec)
                      for tag, name, codec, text in cases), extension="htm")
    assert [page.get("refused") or text_of(page["body"]) for page in pages] == [
        text for *_, text in cases]


def test_no_encoding_is_guessed(lay_out):
    unknown, untrue = lay_out(b"<meta charset=klingon>\xe9", b"<meta charset=utf-8>\n\xe9",
                              extension="html")
    assert 'its encoding "klingon" is not known' in unknown["refused"]
    assert untrue["refused"].startswith("1.html:2: this text is not UTF-8")
    assert text_of(lay_out("# Café".encode("utf-16"))["body"]) == "Café"


GOOGLE = r"""<html><head><meta content="text/html; charset=UTF-8" http-equiv="content-type">
<style type="text/css">@import url(https://themes.googleusercontent.com/fonts/css?kit=a;b);
ul.lst-kix_a-0,ul.lst-kix_a-1,ol.lst-kix_b-0,ol.lst-kix_b-1{list-style-type:none}
.lst-kix_a-0>li:before{content:"\0025cf   "}.lst-kix_a-1>li:before{content:"\0025cb   "}
ol.lst-kix_b-0.start{counter-reset:lst-ctn-kix_b-0 0}.lst-kix_b-0>li{counter-increment:lst-ctn-kix_b-0}
ol.lst-kix_b-1.start{counter-reset:lst-ctn-kix_b-1 0}.lst-kix_b-1>li{counter-increment:lst-ctn-kix_b-1}
.lst-kix_b-0>li:before{content:"" counter(lst-ctn-kix_b-0,upper-roman) ". "}
.lst-kix_b-1>li:before{content:"" counter(lst-ctn-kix_b-1,lower-latin) ") "}
.c0{color:#000000;font-weight:400;text-decoration:none;font-style:normal;background-color:#ffffff}
.c1{text-decoration:line-through}.c2{font-weight:700}.c3{font-style:italic}.c4{color:#cc0000}
.c5{text-decoration-skip-ink:none;text-decoration:underline}.c6{background-color:#ffff00}
.c7{vertical-align:super}.c8{margin-left:36pt}.c9{margin-left:72pt}.c10{text-align:center}
.c11{text-align:right}.title{font-size:26pt}p{margin:0;color:#000000;font-size:11pt}</style></head>
<body class="doc-content"><p class="title"><span class="c0">Menu</span></p><h2>Today</h2>
<p><span class="c0">plain </span><span class="c1">old</span> <span class="c2">strong</span>
<span class="c3">slanted</span> <span class="c4">red</span> <span class="c5">under</span>
<span class="c6">marked</span> m<span class="c7">2</span></p>
<p class="c10">centred</p><p class="c11">right</p>
<ul class="lst-kix_a-0 start"><li class="c8">Soup</li></ul>
<ul class="lst-kix_a-1 start"><li class="c9">Leek</li></ul><ul class="lst-kix_a-0"><li class="c8">Pie</ul>
<ol class="lst-kix_b-0 start" start="1"><li class="c8">Order</li></ol>
<ol class="lst-kix_b-1 start" start="1"><li class="c9">Cash</li><li class="c9">Card</li></ol>
<ol class="lst-kix_b-0" start="2"><li class="c8">Eat</li></ol>
<p><a href="https://www.google.com/url?q=https://example.org/a?b%3D1%26c%3D2&amp;sa=D&amp;usg=x">Book</a>"""


def test_google_docs(lay_out):
    page = lay_out(GOOGLE, extension="html")
    assert {text: look(page, text) for text in "plain old strong slanted under marked".split()} == {
        "plain": "", "old": "struck", "strong": "bold", "slanted": "italic", "under": "lined",
        "marked": "highlighted"}
    assert [find(page, text)["tint"] for text in ("plain", "red")] == [0, 0xcc0000]
    assert find(page, "2")["baseline"] < find(page, "plain")["baseline"]
    assert find(page, "plain")["x"] < find(page, "centred")["x"] < find(page, "right")["x"]
    assert "• Soup / – Leek / • Pie / I. Order / a) Cash / b) Card / II. Eat" in words(page)
    assert find(page, "Leek")["x"] > find(page, "Soup")["x"] == find(page, "Pie")["x"]
    assert find(page, "Menu")["font"] == find(lay_out("# Menu"), "Menu")["font"]
    assert find(page, "Book")["link"] == "https://example.org/a?b=1&c=2"
    assert not page["problems"]


def word_item(marker, text, level, filtered, font="Symbol"):
    gap = "<span style='font:7.0pt \"Times New Roman\"'>&nbsp;&nbsp;&nbsp;\n</span>"
    if filtered:
        return (f"<p class=MsoListParagraphCxSpMiddle style='{'margin-left:1.0in;' * (level - 1)}"
                f"text-indent:-.25in'><span style='font-family:{font}'>{marker}{gap}</span>{text}</p>\n")
    return (f"<p class=MsoListParagraph style='text-indent:-.25in;mso-list:l0 level{level} lfo1'>"
            f"<![if !supportLists]><span style='font-family:{font}'><span style='mso-list:Ignore'>"
            f"{marker}{gap}</span></span><![endif]>{text}<o:p></o:p></p>\n")


def word_page(filtered):
    items = [("·", "Tea", 1), ("o", "Green", 2), ("§", "Black", 2), ("·", "Cake", 1)]
    return ("<html xmlns:o='urn:schemas-microsoft-com:office:office'><head><meta http-equiv="
            "Content-Type content='text/html; charset=windows-1252'><meta name=Generator content="
            "'Microsoft Word 15'><link rel=File-List href='Menu_files/filelist.xml'>"
            "<!--[if gte mso 9]><xml><o:Author>Ann</o:Author></xml><![endif]--><style>\n<!--\n"
            " /* Ann's styles */\n@font-face {font-family:Wingdings;}\n"
            "p.MsoListParagraph, p.MsoListParagraphCxSpMiddle\n\t{margin-top:0in;\n\tmargin-left:.5in;}\n"
            "span.Loud\n\t{mso-style-name:\"Loud\\,x\";\n\tfont-weight:bold;}\n"
            "@list l0:level1\n\t{mso-level-text:\\F0B7;}\n-->\n</style></head><body lang=EN-GB>\n"
            + "".join(word_item(*item, filtered) for item in items)
            + "<p class=MsoNormal><o:p>&nbsp;</o:p></p><p class=MsoNormal><span class=Loud>Café</span>"
            "<span style='display:none;mso-hide:all'>draft</span> <span style='background:yellow;"
            "mso-highlight:yellow'>new</span></p>" + word_item("10.", "Pay", 1, filtered, "Calibri")
            + "<p class=MsoNormal><!--[if gte vml 1]><v:imagedata src='Menu_files/image001.emz'/>"
            "<![endif]--><![if !vml]><img width=120 height=60 src='Our%20menu_files\\IMAGE002.png'>"
            "<![endif]></p>").encode("cp1252")


def test_word(lay_out, tmp_path):
    (tmp_path / "our menu_files").mkdir()
    (tmp_path / "our menu_files/image002.PNG").write_bytes(encoded(GREEN))
    for page in lay_out(word_page(True), word_page(False), extension="htm"):
        assert words(page) == "• Tea / – Green / – Black / • Cake / Café new / 10. Pay"
        assert find(page, "Green")["x"] > find(page, "Tea")["x"] == find(page, "Cake")["x"]
        assert (look(page, "Café"), look(page, "new")) == ("bold", "highlighted")
        assert len(page["pictures"]) == 1 and not page["problems"]


NOTION = """<style>body{white-space:pre-wrap;color:rgb(55,53,47)} mark{background-color:transparent}
.highlight-red{color:rgba(212,76,71,1)} .block-color-yellow_background{background:rgba(251,243,219,1)}
.checkbox{display:inline-flex;width:16;height:16} .to-do-list>li,.toggle>li{list-style:none}
.to-do-children-checked{opacity:.5;text-decoration:line-through} .column-list{display:flex}
</style><article class="page sans"><header><h1 class="page-title">Plan</h1></header><div class="page-body"
><figure class="block-color-yellow_background callout" style="white-space:pre-wrap;display:flex"><div
style="font-size:1.5em"><span class="icon">→</span></div><div style="width:100%">Mind the
step</div></figure><ul class="to-do-list"><li><div class="checkbox checkbox-on"></div> <span
class="to-do-children-checked">Paint</span></li></ul><ul class="to-do-list"><li><div
class="checkbox checkbox-off"></div> <span>Hang</span></li></ul><ul class="toggle"><li><details
open=""><summary>More</summary><p><mark class="highlight-red">Inside</mark></p></details></li></ul><ol
type="a" start="2"><li>Bee</li></ol><div class="column-list"><div class="column"><p>Left</p></div><div
class="column"><p>Right</p></div></div></div></article>"""


def test_libreoffice_nests_lists_with_no_item_between(lay_out):
    page = lay_out("<ul><li><p>One</ul><ul><ul><li><p>Two</ul></ul><ol><ol><ol><li value=3><p>Three"
                   "</ol></ol></ol><ul><li><p>Four</ul><p align=center>Five<style>p{text-align:left}",
                   extension="html")
    assert words(page) == "• One / – Two / 3. Three / • Four / Five"
    one, two, three, four, five = (find(page, word)["x"] for word in "One Two Three Four Five".split())
    assert four == one < two < three < five


def test_notion(lay_out):
    page = lay_out(NOTION, extension="html")
    assert words(page) == "Plan / → Mind the / step / ☑ Paint / ☐ Hang / More / Inside / b. Bee / Left Right"
    assert (look(page, "Paint"), look(page, "More"), look(page, "Inside")) == ("struck", "bold", "")
    assert find(page, "Inside")["tint"] == 0xd44c47 and not page["problems"]
    panel = page["fills"][0]
    assert panel["tint"] == 0xffbf00 and panel["rect"][1] + panel["rect"][3] > find(page, "step")["baseline"]
    marked = lay_out(f"<p><img style=max-height:1.2em src='{uri(encoded(BLUE, (600, 300)))}'> <span "
                     "style='border-bottom:0.05em solid'>Lifts</span>", extension="html")
    assert marked["pictures"][0]["rect"][3] < 40 and look(marked, "Lifts") == "lined"
    note = lay_out("<aside>\n→ Mind **the** step\n\n</aside>\n\n- [x]  Paint\n- [ ]  Hang\n")
    assert words(note) == "→ Mind the step / ☑ Paint / ☐ Hang" and len(note["fills"]) == 1


def test_the_cascade(lay_out):
    cases = {"b{display:none} b{display:inline}": "abc", "#x{display:inline} b.k{display:none}": "abc",
             "b{display:none!important} #x{display:inline}": "ac", "P > B.K{DISPLAY : None}": "ac",
             "div > b{display:none}": "abc", "div b, q{display:none}": "ac",
             "i + b{visibility:hidden}": "ac", "i + u{display:none} i ~ u{display:none}": "ab",
             "b:not(.k), b:hover, b::selection{display:none}": "abc", "[data-a='1 2']{display:none}": "ac",
             "p :first-child, p :last-child{display:none}": "b", ".md\\:off{display:none}": "ab",
             "@media print{b{display:none}} @media (max-width:600px){u{display:none}}": "abc",
             "@media screen and (min-width: 48em){b{display:none}}": "ac", "body{display:none}": "abc",
             "@layer x{@supports (a:b){b{display:none}}}": "ac", "/* b{ */ i{a:'}';display:none}": "bc",
             ":root{--d:none} b{display:var(--d)} u{display:var(--e, none)}": "a",
             "b::before{content:'\\a3'} b:after{content:attr(id) '\\f101'}": "a£bxc",
             "p>:nth-child(2){display:none}": "ac", "p>:nth-child(odd){display:none}": "b",
             "p>:nth-last-child(-n + 2){display:none}": "a", "p>:nth-child(n+3){display:none}": "ab",
             "b:first-of-type, u:nth-of-type(2){display:none}": "ac", ":is(q, p>i, .k){display:none}": "c",
             "p>:not(i,.j){display:none}": "ab", "b{display:inline} :where(#x){display:none}": "abc",
             "q,p{color:red;&>i{display:none}.k{display:none}u{@media print{display:none}}}": "c",
             "b{position:absolute;left:-999em} u{position:absolute;clip:rect(0,0,0,0)}": "a",
             "p{counter-reset:n 4} p>*{counter-increment:n} u:before{content:counter(n)}": "ab7c"}
    pages = lay_out(*(f"<style>{sheet}</style><div><p><i>a</i><b id=x class='j k' data-a='1 2'>b</b>"
                      "<u class=md:off>c</u>" for sheet in cases), extension="html")
    assert {sheet: text_of(page["body"]) for sheet, page in zip(cases, pages)} == cases


def test_colours_in_any_notation(lay_out):
    colours = {"#c00": 0xcc0000, "#0080ffcc": 0x80ff, "rgb(10 150 20 / 90%)": 0x0a9614, "Teal": 0x8080,
               "rgb(100%,0%,0%)": 0xff0000, "hsl(210, 100%, 50%)": 0x80ff, "windowtext": 0, "#555": 0}
    page = lay_out("".join(f"<p style='color:{colour}'>a" for colour in colours)
                   + "<p><font color=navy>a", extension="html")
    assert [run["tint"] for run in runs(page["body"])] == [*colours.values(), 0x80]


def test_linked_sheets_are_read_or_named(lay_out, tmp_path):
    (tmp_path / "Page_files").mkdir()
    (tmp_path / "Page_files/site.css").write_text("\ufeff.off{display:none} .was{display:none}")
    (tmp_path / "empty.css").write_text("")
    (tmp_path / "importer.css").write_text("@import 'empty.css'; @import url(https://example.org/font);")
    link = "<link rel=stylesheet href='{}'>\n".format
    read, many = lay_out(link("gone.css") + link("empty.css") + link("./Page_files/site.css?v=2")
                         + link("data:text/css,q%7Bdisplay:none%7D") + "<style>.was{display:inline}"
                         "</style><p class=off id=a>x<p class=was>y<q>z</q><a href=#a></a>",
                         link("Page_files/site.css") * 8 + "a", extension="html")
    assert text_of(read["body"]) == "y"
    assert [line for line in said(read) if "bake" not in line] == [
        '1: missing style sheet: no file "gone.css"']
    assert said(lay_out(link("importer.css") + "a", extension="html"))[0].startswith(
        '1: the style sheet "empty.css" is left out')
    assert said(many)[-1].startswith("8: missing style sheet: only the first 7 are read")


@pytest.mark.parametrize("sheet, columns", [
    (".r{display:flex}", True), (".r{display:grid;grid-template-columns:5em repeat(2,1fr)}", True),
    (".r{display:table-row} span{display:table-cell}", True), ("span{margin:0 4px}", False),
    ("span{display:inline-block;width:9em}", False), (".b,.c{float:right}", False)])
def test_styled_cells_do_not_run_together(lay_out, sheet, columns):
    row = "<{0} class=r><span class=a>{1}</span><span class=b>{2}</span><span class=c>{3}</span></{0}>"
    page = lay_out(f"<style>{sheet}</style>" + row.format("div", "09:30", "Board meeting", "Room 4")
                   + row.format("div", "11:00", "Tea", "Hall"), extension="html")
    assert words(page) == "09:30 Board meeting Room 4 / 11:00 Tea Hall"
    assert not columns or find(page, "Room")["x"] == find(page, "Hall")["x"]


def test_only_what_is_styled_apart_is_parted(lay_out):
    spans = "<span class=a>09:30</span><span class=b>Tea</span>"
    pages = lay_out(spans, "<link rel=stylesheet href=//example.org/a.css>" + spans,
                    "<style>span{display:block}</style>" + spans,
                    f"<ul><li style='display:flex'>{spans}<li style='display:flex'>at<b>ten</b></ul>",
                    f"<div style='display:flex;flex-direction:column'>{spans}</div>", extension="html")
    assert list(map(words, pages)) == ["09:30Tea", "09:30 Tea", "09:30 / Tea", "09:30 Tea / • at ten",
                                       "09:30 / Tea"]


def test_a_hero_stays_in_the_page(lay_out):
    menu = "<nav><a href=#top>Up</a> <a href='#!'>Open</a></nav>"
    pages = lay_out(f"<header><h1>Tides</h1><p>Until May</p>{menu}</header>",
                    f"{menu}<header><h1>Tides</h1><p>Until May</p><a class=btn href=#top></a></header>",
                    f"{menu}<header class=hero><div>Tides</div>Until May</header>",
                    f"{menu}<header><h1>Tides</h1></header>Until May",
                    f"{menu}<header style=min-height:60vh>Tides</header>Until May",
                    f"{menu}<header><h1>Tides</h1><a class=button href=#top>Until May</a></header>",
                    f"<header><h1>Museum</h1>{menu}</header>", extension="html")
    assert [(text_of(page["header"]), text_of(page["body"])) for page in pages] == [
        ("UpOpen", "TidesUntilMay")] * 6 + [("MuseumUpOpen", "")]
    assert not any(page["problems"] for page in pages)


def test_each_way_to_name_a_picture(lay_out, tmp_path):
    for name in "small.png", "big one.png", "100%20#1.png":
        (tmp_path / name).write_bytes(encoded(GREEN))
    big, dot = "big%20one.png", uri(encoded(BLUE, (1, 1)))
    pages = lay_out(f"<img srcset='small.png 400w,{big} 800w'>", f"<img srcset='small.png, {big} 2x'>",
                    f"<picture><source media='(max-width:9em)' srcset=small.png><source srcset={big}><img>",
                    f"<img src={big} srcset='https://example.org/a.png 2x'>", f"<object data={big}>",
                    f"<img src='{dot}' data-src={big}>",
                    f"<img data-src=small.png><noscript><img src={big}></noscript>",
                    f"<v:shape><v:imagedata src='{big}'/></v:shape>",
                    "<img src='100%20#1.png'>", extension="html")
    assert [[picture["path"].split("/")[-1] for picture in page["pictures"]] for page in pages] == [
        ["big one.png"]] * 8 + [["100%20#1.png"]]


def test_small_pictures_stand_in_the_line(lay_out):
    icon = "<svg width=1em height=1em viewBox='0 0 9 9'><path d='M0 0h9v9z'/></svg>"
    page = lay_out(f"<p>Lifts {icon} and stairs <img height=20 src='{uri(encoded(BLUE))}'> too",
                   extension="html")
    assert words(page).split() == "Lifts and stairs too".split()
    (x, y, width, height), (_, _, wide, high) = (picture["rect"] for picture in page["pictures"])
    assert find(page, "Lifts")["x"] < x and x + width <= find(page, "stairs")["x"] + 1
    assert y < find(page, "Lifts")["baseline"] < y + height and abs(wide - 2 * high) <= 2


def test_what_is_left_out_is_named_with_its_line(lay_out, tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(GREEN))
    cases = {"<iframe src=map.html></iframe>": 'the frame "map.html"', "<audio src=a.mp3></audio>": "the sound",
             "<form><input><select></select></form>": "a form", "<input type=search>": "a form",
             "<img src=a.png usemap=#m><map name=m><area href=#top alt=Hall></map>": "an image map",
             "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mi>c</mi></mfrac></math>": "a formula",
             "<video src=a.png><track src=en.vtt></video>": 'the subtitle track "en.vtt"',
             "<span style='background:#000 url(a.png)'>a</span>": "a background picture",
             "<meta http-equiv=Refresh content='0; url=b.html'>": 'the redirection to "b.html"',
             "<canvas></canvas>": "a canvas", "<embed src=a.pdf>": "the embedded object",
             "<span style='font-family:Wingdings'>J</span>": "a sign in the font",
             "<img src='data:image/x-emf;base64,AQAAAGwAAAA='>": 'cannot show "embedded.x-emf"',
             "<svg><circle r='9'/><image href='data:,'/></svg><div hidden><iframe></iframe></div>"
             "<input type=hidden>": None}
    html = lay_out("\n".join(f"<p>{source}" for source in cases), extension="html")
    markdown = lay_out("\n\n".join(f"- {source}" for source in cases))
    for page, step in (html, 1), (markdown, 2):
        found = sorted(said(page), key=lambda line: int(line.split(":")[0]))
        wanted = [f"{1 + step * index}: {start}" for index, start in enumerate(cases.values()) if start]
        assert [line[:len(start)] for line, start in zip(found, wanted)] == wanted
        assert "(a+b)/c" in text_of(page["body"]) and find(page, "Hall")["link"] == "#top"


OBSIDIAN = """---
tags: [a]
---
# Note ==hot== %%not yet%%
%%
[[Draft]]
%%
See [[Other]], [[rooms/deep#Opening Hours|hours]], [[#Note hot]] and [[Other#^ab12cd]].[^b][^a]

![[Pasted image 1.PNG|100]] `[[code]] ==x== %%y%%` a==b==c [[1]](#top) $5 or $6

> [!warning]- Mind [[Other|this]]
> Wet floor^[Since noon today.]

> [!TIP]
> Go early

| A | B |
|---|---|
| [[Other\\|cell]] | 2 |

![[Other]] and [[Missing]] and $e=mc^2$

[^a]: First
    line.
[^b]: Second ==one==.

```
[[fenced]] [^a]
```
"""


def test_obsidian(tmp_path):
    for name, content in {"a.md": OBSIDIAN, "Other.md": "Text ^ab12cd", "x/rooms/Deep.md": "# Opening Hours",
                          "y/Deep.md": "", "files/Pasted image 1.png": encoded(GREEN, (600, 300))}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    page, = lay_out_files([tmp_path / "a.md"], (1920, 1080))
    assert text_of(page["body"]) == (
        "Notehot" "SeeOther,hours,NotehotandOther.1,2" "[[code]]==x==%%y%%a==b==c[1]$5or$6"
        "MindthisWetfloor3" "TipGoearly" "ABcell2" "OtherandMissingand$e=mc^2$" "[[fenced]][^a]"
        "1.Secondone.↑2.Firstline.↑3.Sincenoontoday.↑")
    assert look(page, "Mind") == "bold" and find(page, "Mind")["tint"] != find(page, "Tip")["tint"]
    assert page["pictures"][0]["rect"][2:] == [200, 100]
    assert [line[:26] for line in said(page)] == [
        "22: an embedded note is sh", '22: broken link: no file "', "22: a formula is shown as "]


def test_a_wiki_link_leads_to_its_note_and_heading(show):
    site = Site(show)
    show.write("index.md", "[[deep#Far Down]] [[Deep#^ab12cd]]")
    show.write("rooms/Deep.md", (show.folder / "second.md").read_text() + "End ^ab12cd")
    assert "all fine" in show.check(status=0)
    assert site.page_after("0.1 key Tab\n0.1 key Tab\n0.2 key Return\n") == "rooms/Deep.md"
    assert site.status["scroll"] > 100


def test_markdown_from_pandoc_and_google_docs(lay_out):
    page = lay_out("## Hours {#when}\n\n[open]{.underline} [see](#when) {#kept}\n\n"
                   '![][image1]\n\n![](%s){width="1in"\nheight="0.5in"}\n\n'
                   "::: columns\n::: column\nLeft\n:::\n::: column\nRight\n:::\n:::\n\n[image1]: <%s>\n"
                   % ((uri(encoded(GREEN)),) * 2), size=(1920, 1080))
    assert text_of(page["body"]) == "Hoursopensee{#kept}LeftRight" and look(page, "open") == "lined"
    assert find(page, "Left")["baseline"] == find(page, "Right")["baseline"]
    assert [picture["rect"][2] for picture in page["pictures"]] == [120, 192] and not page["problems"]


def test_what_only_looks_like_a_dialect_stays_text(lay_out):
    texts = ["$ = cheap, $$ = mid, $$$ = dear", "$10=€9 or 12$", "Save 20%% today, and 30%% later",
             "2 ^1024", ":::", "x==y and z==w", "[[1,2],[3,4]]", "|-|-|"]
    *pages, listed, fenced, short, bare = lay_out(
        *texts, "- Cafe $$ [menu](https://example.org/a_b)\n- Bistro $$", "a %% b\n\n```\n%% c\n```",
        "|A|B|\n|-|:-|\n|x_y|$$|\n|z|$$|", "A | B\n-|--\nx_y | $$\nz | $$")
    assert [(words(page), page["problems"]) for page in pages] == [(text, []) for text in texts]
    assert (words(listed), words(fenced)) == ("• Cafe $$ menu / • Bistro $$", "a %% b / %% c")
    assert words(lay_out(r"\%%a%% \==b== \[[c]] \[^d]")) == "%%a%% ==b== [[c]] [^d]"
    assert words(short) == words(bare) == "A B / x_y $$ / z $$"


def test_a_document_that_is_no_page_is_called_what_it_is(lay_out):
    archive, office = lay_out("MIME-Version: 1.0\r\nContent-Type: multipart/related", b"PK\3\4\xff",
                              extension="htm")
    assert "a web archive" in archive["refused"] and "an office document" in office["refused"]


def test_an_inline_drawing_links_to_files_beside_its_page(show):
    site = Site(show)
    show.write("show.ini", "[scene s]\ntype = site\npage = rooms/a.md\nbackground = #c0c0c0\n")
    show.write("rooms/plan.png", encoded(BLUE))
    show.write("../secret.png", encoded(GREEN))
    show.write("rooms/a.md", "<svg width=120 height=60><image href=plan.png width=60 height=60 />"
               "<image href=../../secret.png x=60 width=60 height=60 /></svg>")
    picture = site.play("", 0, *STILL)
    assert where(picture, BLUE).sum() > 500 and not where(picture, GREEN).any()
    _, top, right, _ = box_of(picture, BLUE)
    assert (picture[top + 9, right + 9] == picture[-1, 0]).all()  # the page shows through
    assert ["outside the show" in line for line in site.status["problems"]] == [True]


def test_an_address_that_is_only_quoted_stays_text(lay_out):
    address = uri(encoded(GREEN))
    assert text_of(lay_out(f"```\n<img src='{address}'>\n```")["body"]) == f"<imgsrc='{address}'>"


def test_embedded_pictures_and_drawings_are_drawn(show):
    site = Site(show)
    site.configure("reader = yes\n")
    show.write("show.ini", (show.folder / "show.ini").read_text().replace("index.md", "a.html"))
    yellow, cyan, pink, olive = (255, 255, 0), (0, 255, 255), (255, 0, 255), (128, 128, 0)
    wrapped = "\r\n\t".join(re.findall(".{1,76}", uri(encoded(BLUE, (61, 30))).rstrip("=")))
    halves = np.hstack([np.full((30, 60, 3), RED), np.full((30, 60, 3), olive)]).astype(np.uint8)
    Image.fromarray(halves).save(file := io.BytesIO(), "png")
    square = "<svg xmlns='http://www.w3.org/2000/svg' width='60' height='30'><rect width='100%' height='30' fill='#0ff'/></svg>"
    page = f"""<meta charset=windows-1252><style>.p{{fill:#f0f}}</style><p>é<p>
        <img src="{uri(encoded(GREEN, kind='jpeg', quality=100))}"><img src="{wrapped}">
        <img src="data:image/svg+xml,{quote(square, safe="<>%'= /")}"></p>
        <svg style="display:none"><symbol id=s viewbox="0 0 2 1"><rect width=2 height=1 /></symbol></svg>
        <svg width=120 viewBox="0 0 4 2"><title>é&nbsp;&lt;</title><use class=p xlink:href=#s width=2 height=1 />
        <image x=2 width=2 height=1 href="{uri(encoded(yellow))}"/></svg>
        <p><span style="overflow:hidden;display:inline-block;width:100px;height:60px"><img
        src="{uri(file.getvalue())}" style="width:240px;height:60px;margin-left:-130px"></span>"""
    for codec in "cp1252", "utf-16":
        show.write("a.html", page.encode(codec))
        picture = site.play("", 0, *STILL, size=(480, 640))
        assert not site.status["problems"]
        for colour, shape in (GREEN, 2), (BLUE, 2), (cyan, 2), (pink, 2), (yellow, 2), (olive, 100 / 60):
            left, top, right, bottom = box_of(picture, colour)
            assert right - left > 50 and abs((right - left) / (bottom - top) - shape) < 0.15, colour
        assert not where(picture, RED).any()


def test_embedded_animations_and_clips_play(show):
    site = Site(show)
    frames = [Image.new("RGB", (64, 32), colour) for colour in (GREEN, BLUE)]
    frames[0].save(gif := io.BytesIO(), "gif", save_all=True, append_images=frames[1:], duration=400)
    ffmpeg("-f", "lavfi", "-i", "color=yellow:s=128x16:d=1:r=5", "-pix_fmt", "yuv420p", show.scratch / "a.mp4")
    show.write("index.md", f"![]({uri(gif.getvalue(), 'image/gif')})\n\n"
               f"<video src='{uri((show.scratch / 'a.mp4').read_bytes(), 'video/mp4')}'></video>")
    picture = site.play("", 0.6, "--set", "display.quality=plain", "--fps", "5")
    assert where(picture, BLUE).sum() > 1000 and where(picture, (255, 255, 0)).sum() > 1000


def test_an_edited_page_shows_its_new_picture(show):
    site = Site(show)
    for colour, name in (GREEN, "lime"), (BLUE, "blue"):
        show.write("index.md", f"![]({uri(encoded(colour, kind='bmp'), 'image/bmp')})\n\n"
                   f"<svg width=60 height=60><rect width=60 height=60 fill={name} /></svg>")
        picture = site.play("", 0, *STILL)
        assert where(picture, colour).sum() > 4500 and (colour == GREEN or not where(picture, GREEN).any())


def test_a_colour_is_kept_as_far_as_it_can_be_read(show):
    def luminance(colour):
        linear = np.where(colour / 255 <= 0.04045, colour / 255 / 12.92, ((colour / 255 + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    show.write("a.html", "<h1 style='color:navy'>███</h1>")
    inks = {}
    for background in "ffffff", "000000":
        show.write("show.ini", f"[scene s]\ntype = site\npage = a.html\nbackground = #{background}\nscroll = no\n")
        pixels = show.render(*STILL).reshape(-1, 3)
        colours, counts = np.unique(pixels[pixels[:, 2] > pixels[:, 0] + 30], axis=0, return_counts=True)
        inks[background] = colours[counts.argmax()]
    assert tuple(inks["ffffff"]) == (0, 0, 128) and luminance(inks["000000"]) / 0.05 >= 3


def test_limits_of_size_and_of_styles(lay_out):
    padded = uri(encoded(GREEN) + bytes(15 << 20))
    large, tangled = lay_out(f"<img src={padded}>a", "<style>" + "div " * 14 + "{} " + "q " + "div " * 14
                             + "{color:red}</style>" + "<div>" * 150 + "a", extension="html")
    assert not lay_out("<style>br:nth-child(even){display:none}</style>a" + "<br>\n" * 20000,
                       extension="html")["problems"]
    assert len(large["pictures"]) == 1 and not large["problems"]
    assert text_of(tangled["body"]) == "a" and "too many style rules" in tangled["problems"][0]
