"""SVG as tools export it: what is mended in it, what it links to, and what is named."""
import base64
import gzip
import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import RELEASE, Player, wait_for
from loader import Loader, Refused
from PIL import Image

RED, GREEN, BLUE = (200, 0, 0), (0, 200, 0), (0, 0, 200)
HTML = 'xmlns="http://www.w3.org/1999/xhtml"'
MONO = Path(subprocess.check_output(["fc-match", "-f", "%{file}", "DejaVu Sans Mono"], text=True))


def svg(inside, size='viewBox="0 0 160 90"'):
    return (f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'{size}>{inside}</svg>')


def flat(kind, colour, size=(8, 8), **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def embedded(content, kind="image/png"):
    return f"data:{kind};base64,{base64.encodebytes(content).decode()}"


def tiles(*links):
    return "".join(f'<image x="{20 * at}" width="20" height="90" preserveAspectRatio="none" '
                   f'xlink:href="{link}"/>' for at, link in enumerate(links))


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    path = tmp_path_factory.mktemp("drawings") / "a.svg"
    with Loader() as loader:
        def pixels(text, size=(160, 90)):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            rows = loader.pixels(path, "contain", size)
            pixels.notes, pixels.size = loader.notes, loader.original
            return rows
        yield pixels


def ink_box(rows):
    y, x = np.nonzero(rows[..., 3] > 100)
    return np.array([x.min(), y.min(), x.max() + 1, y.max() + 1])


def test_variables_follow_the_cascade(draw):
    sheet = """<style>/* } */ :root { --a: rgb(200,0,0); --b: var(--a) } .k { --a: #00c800 }
        #top > g.k rect.v { fill: var(--a) } .v { fill: var(--b) } .w { fill: var(--a) !important }
        @media (prefers-color-scheme: dark) { :root { --a: black } }</style>
        <symbol id="s"><rect width="20" height="90" fill="var(--i)"/></symbol>"""
    cases = [('<rect class="v" %s/>', RED), ('<g class="k"><rect class="v" %s/></g>', GREEN),
             ('<rect fill="var(--none, var(--nor, #0000c8))" %s/>', BLUE),
             ('<rect class="w" style="fill: blue" %s/>', RED),
             ('<rect class="v" style="fill: #0000c8" %s/>', BLUE),
             ('<rect style="fill: light-dark(#00c800, var(--dark, black))" %s/>', GREEN),
             ('<use href="#s" style="--i: #c80000" %s/>', RED),
             ('<use href="#s" style="--i: #0000c8" %s/>', BLUE)]
    rows = draw(svg(sheet + "".join(shape % f'x="{20 * at}" width="20" height="90"'
                                    for at, (shape, _) in enumerate(cases)),
                    'id="top" viewBox="0 0 160 90"'))
    assert [tuple(pixel) for pixel in rows[45, 10::20, :3]] == [colour for _, colour in cases]
    assert not draw.notes
    draw(svg('<rect style="--a: var(--a) var(--a); fill: var(--a)"/>'))
    assert "var(--a) (line 1)" in draw.notes


def test_a_size_is_found_however_it_is_given(draw):
    half = '<rect width="96" height="96" fill="red"/><rect x="96" width="96" height="96"/>'
    for size in ('width="2in" height="25.4mm"', 'width="144pt" height="72pt"', "",
                 'width="100%" height="100%"', 'width="100%" viewBox="0 0 192 96"'):
        rows = draw(svg(half, size))
        assert draw.size == (192, 96) and (rows[..., 3] == 255).all(), size
        assert (rows[:, :80, 0] == 255).all() and not rows[:, 80:, 0].any(), size
    ground = draw(svg("<g/>", 'viewBox="-9 5 16 9" style="background-color: rgb(0, 0, 200)"'))
    assert (ground == (*BLUE, 255)).all()


def test_a_file_is_read_however_it_is_saved(draw):
    text = svg('<!-- é --><rect width="80" height="90" style="fill:red"/>')
    illustrator = ('<!DOCTYPE svg [<!ENTITY ns_svg "http://www.w3.org/2000/svg">'
                   '<!ENTITY st0 "fill:red">]>'
                   + text.replace("http://www.w3.org/2000/svg", "&ns_svg;").replace("fill:red",
                                                                                    "&st0;"))
    clean = draw(text)
    for saved in (illustrator, gzip.compress(illustrator.encode()), text.encode("utf-16"),
                  ('<?xml version="1.0" encoding="ISO-8859-1"?>' + text).encode("latin-1"),
                  ('<?xml version="1.0" encoding="windows-1252"?>' + text).encode("cp1252"),
                  ('<?xml version="1.0" encoding="Shift_JIS"?><!--表-->'
                   + text).encode("sjis", "ignore"),
                  text.replace('xmlns="http://www.w3.org/2000/svg"', "")):
        assert (draw(saved) == clean).all(), saved[:40]


def test_flowing_text_is_where_plain_text_would_be(draw):
    font = "font-family: DejaVu Sans Mono; font-size: 10px; line-height: 2"
    # Its letters are 0.602 em wide, and reach 0.928 em above the baseline and 0.236 below.
    expected = draw(svg(f'<g style="{font}" text-anchor="middle" fill="red"><text x="60" y="33.46">'
                        'Enter by the</text><text x="60" y="53.46">north <tspan font-weight="bold">'
                        'door</tspan></text></g>'), (640, 360))
    words = "Enter by the north <b>door</b>"
    draw_io = (
        '<switch><foreignObject width="100%" height="100%" requiredFeatures="http://www.w3.org/TR/'
        f'SVG11/feature#Extensibility"><div {HTML} style="display: flex; align-items: unsafe '
        'center; justify-content: unsafe center; width: 80px; height: 2px; padding-top: 39px; '
        'margin-left: 20px"><div style="font-size: 0; text-align: center"><div style="color: red; '
        f'{font}">{words}</div></div></div></foreignObject><text y="9">Enter by...</text></switch>'
        '<switch><g requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"/>'
        '<text y="80">Text is not SVG</text></switch>')
    mermaid = (
        '<style>.label span { color: red; font: 10px/2 "DejaVu Sans Mono" }</style>'
        '<g class="label">'
        f'<foreignObject x="50" y="20" width="20" height="40"><div {HTML} style="white-space: '
        'nowrap; text-align: center"><span><p>Enter by\n the<br/>north <strong>door</strong></p>'
        '</span></div></foreignObject></g>')
    inkscape = (
        f'<flowRoot style="{font}; text-align: center; fill: red" transform="translate(0 10)">'
        '<flowRegion><rect x="20" y="10" width="80" height="70"/></flowRegion><flowPara>Enter by '
        'the north <flowSpan font-weight="bold">door</flowSpan></flowPara></flowRoot>')
    for text in draw_io, mermaid, inkscape:
        rows = draw(svg(text), (640, 360))
        assert abs(ink_box(rows) - ink_box(expected)).max() <= 1, text
        assert abs(rows - expected).sum() < 0.15 * expected.sum() and not draw.notes, text


def test_letters_follow_their_lists_and_paths(draw):
    def drawn(inside):
        return draw(svg(f'<g font-family="DejaVu Sans Mono" font-size="20">{inside}</g>'))

    assert (drawn('<text x="9,50 120" y="30 60">LIT</text>') == drawn(
        '<text x="9" y="30">L</text><text x="50" y="60">I</text><text x="120" y="60">T</text>')
    ).all()
    upright = ink_box(drawn('<text transform="translate(50 15) rotate(90)">HHH</text>'))
    for path in "M50 5V85", "m50,5 0 4c0 9 0 20 0 30s0 9 0 20q0 5 0 9t0 9":
        assert abs(upright - ink_box(drawn(
            f'<defs><path id="p" d="{path}"/></defs><text><textPath href="#p" startOffset="10">'
            'HHH</textPath></text>'))).max() <= 1
    joined, on_path = (drawn(inside)[..., 3].astype(int) for inside in (
        '<text x="20" y="50">مرحبا بكم</text>',
        '<path id="p" d="M20 50H150"/><text><textPath href="#p">مرحبا بكم</textPath></text>'))
    assert abs(joined - on_path).sum() < 0.3 * joined.sum()
    ring = drawn('<path id="p" fill="none" d="M50 45a30 30 0 1160 0A30 30 0 0 1 50 45z"/>'
                 f'<text><textPath xlink:href="#p">{"H" * 40}</textPath></text>')
    y, x = np.nonzero(ring[..., 3] > 100)
    assert 29 < np.hypot(x - 79.5, y - 44.5).min() < np.hypot(x - 79.5, y - 44.5).max() < 46
    assert abs(x.mean() - 79.5) < 3 and abs(y.mean() - 44.5) < 3


def test_text_and_strokes_are_placed_as_in_a_browser(draw):
    def box(inside):
        return ink_box(draw(svg(f'<g font-family="DejaVu Sans Mono" font-size="40">{inside}</g>')))

    # Its ascent is 0.928 em, its descent 0.236, and its "x" 0.547 high.
    for line, ems in ("central", 0.346), ("middle", 0.273), ("text-before-edge", 0.928):
        assert abs(box(f'<g dominant-baseline="{line}"><text y="30"><tspan>H</tspan></text></g>')
                   - box(f'<text y="{30 + 40 * ems}">H</text>')).max() <= 1, line
    left, _, right, _ = box('<text x="80" y="50" text-anchor="middle" textLength="120">██</text>')
    assert abs(left - 20) <= 2 and abs(right - 140) <= 2
    assert list(box('<g transform="scale(5)"><path transform="matrix(0 2 -2 0 16 0)" d="M4 0V16" '
                    'stroke="red" stroke-width="4" vector-effect="non-scaling-stroke"/></g>')
                [1::2]) == [38, 42]


def test_html_labels_keep_what_their_tags_say(draw):
    def label(inside):
        return draw(svg(f'<foreignObject width="160" height="90"><div {HTML} style="font: 20px/3 '
                        f'DejaVu Sans Mono">{inside}</div></foreignObject>'))

    plain = label("11")
    assert label("<strike>11</strike>").sum() > plain.sum()
    raised, lowered = (ink_box(label(f"&#160;<{tag}>11</{tag}>"))[3] for tag in ("sup", "sub"))
    assert raised < ink_box(plain)[3] < lowered
    assert abs(label('<ol start="7"><li>a</li></ol>').sum() / label("7. a").sum() - 1) < 0.02
    assert (label('<font size="5">a</font>') == label('<q style="font-size: 24px">a</q>')).all()


def test_a_layer_that_is_switched_off_lacks_nothing(draw):
    layer = ('<g style="display:none"><text id="t" font-family="Nowhere Sans">A</text>'
             f'{tiles("gone.png", embedded(b"broken"))}</g>')
    draw(svg(layer + '<rect style="fill:#f00;fill:color(display-p3 1 0 0)"/>'))
    assert not draw.notes
    draw(svg(layer + '<use href="#t"/>'))
    assert draw.notes.startswith('its font "Nowhere Sans"')


def test_embedded_pictures_and_fonts_are_drawn_as_any_other(draw):
    turned = Image.new("RGB", (16, 16), BLUE)
    turned.paste(GREEN, (0, 0, 16, 8))
    exif = Image.Exif()
    exif[0x112] = 3
    turned.save(file := io.BytesIO(), "JPEG", exif=exif, subsampling=0)
    rows = draw(svg(tiles(
        embedded(flat("WEBP", RED, lossless=True), "image/webp"), embedded(flat("TIFF", GREEN)),
        embedded(file.getvalue(), "image/jpeg"), embedded(flat("JPEG", RED), "img/png"),
        "data:image/svg+xml," + svg("<rect width='160' height='90' fill='%2300c800'/>").replace(
            '"', "'").replace("<", "%3C"), embedded(flat("PNG", BLUE, (3000, 9))))))
    assert abs(rows[9, 10:120:20, :3] - (RED, GREEN, BLUE, RED, GREEN, BLUE)).max() <= 3
    text = '<text y="40" font-size="30" font-family="%s">iiii</text>'
    face = '<style>@font-face { font-family: "Own"; src: url(%s) format("truetype") }</style>'
    assert (draw(svg(face % embedded(MONO.read_bytes(), "font/ttf").replace("\n", "")
                     + text % "Own")) == draw(svg(text % "DejaVu Sans Mono"))).all()
    assert (draw(svg(text.replace("iiii", "1 2") % "DejaVu Sans Mono, 'Segoe UI Emoji'"))
            == draw(svg(text.replace("iiii", "1 2") % "DejaVu Sans Mono"))).all()
    assert (draw(svg(text % "Helvetica-Bold"))
            == draw(svg(text % 'Helvetica" font-weight="bold'))).all()
    draw(svg(text % "Arial-BoldMT" + text % "TimesNewRomanPSMT"))
    assert not draw.notes
    draw(svg(text % "Own"))
    assert 'its font "Own"' in draw.notes


def test_what_is_not_drawn_is_named_with_its_line(draw):
    lacks = {
        '<circle><animate attributeName="r" to="9"/></circle>': "its animation",
        "<script>go()</script>": "what its script does",
        "<text>😀</text>": "the colours of its emoji",
        '<rect fill="oklch(70% 0.2 140)"/>': "its colours in oklch()",
        '<text rotate="0 20">AB</text>': "the turning of some letters",
        '<text dx="0 1">بكم</text>': "the joins of some letters",
        '<text style="shape-inside:url(#r)">A</text>': "the frame of some text",
        "<namedview><page/><page/></namedview>": "its other pages",
        f'<foreignObject><p {HTML} style="background:conic-gradient(red,tan)"/></foreignObject>':
            "its angular gradient",
        "<meshgradient/>": "its mesh gradients and hatches",
        f'<foreignObject><img {HTML} src="a.png"/></foreignObject>': "the <img> in its HTML",
        '<flowRoot><flowRegion><circle/></flowRegion><flowPara>A</flowPara></flowRoot>':
            "its text that flows in a shape",
        '<text font-family="Nowhere Sans">A</text>': 'its font "Nowhere Sans"',
        tiles(embedded(flat("PNG", RED)[:-25]).replace("\n", "")): "an embedded picture"}
    draw(svg("\n".join(lacks)))
    assert sorted(line.partition(": ")[0] for line in draw.notes.splitlines()) == sorted(
        f"{lack} (line {line})" for line, lack in enumerate(lacks.values(), 1))
    unused = "<style>@keyframes a { to { opacity: 0 } } .moves { animation: a 1s }</style>"
    draw(svg(unused + '<text font-family="Nowhere Sans, serif">A</text>'))
    assert not draw.notes
    draw(svg(unused + '<g class="moves"/>'))
    assert draw.notes.startswith("its animation")


def test_a_large_file_is_drawn_and_one_past_a_limit_is_refused(tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (1700, 1700, 3), np.uint8)
    Image.fromarray(noise).save(file := io.BytesIO(), "PNG", compress_level=0)
    path = tmp_path / "a.svg"
    path.write_text(svg(tiles(embedded(file.getvalue()))))
    assert path.stat().st_size > 11e6
    laughs = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 9}">' for at in range(12))
    with Loader(RELEASE, most_memory=200 << 20) as loader:
        assert abs(loader.pixels(path, "contain", (160, 90))[:, :19, :3].mean() - 127.5) < 2
        for text, cause in (
                (svg("<g>" * 9999 + "</g>" * 9999), "deeper than the limit"),
                (f'<!DOCTYPE svg [<!ENTITY e0 "ha">{laughs}]>' + svg("&e12;"), "entity"),
                (f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{path.name}">]>' + svg("&e;"), "entity"),
                (svg("\n<g>"), r"cut short or damaged \(line 2"), (svg("", ""), "has no size")):
            path.write_text(text)
            with pytest.raises(Refused, match=cause):
                loader.pixels(path)


def linked_show(show):
    show.write("Links/my photo.JPG", flat("JPEG", RED))
    show.write("art/b.tif", flat("TIFF", GREEN))
    show.write("art/parts.svg", svg(
        '<style>.k{fill:url(#b)}</style><linearGradient id="a">'
        '<stop stop-color="var(--c,#0000c8)"/>'
        '</linearGradient><linearGradient id="b" xlink:href="#a"/><g id="p"><use href="#q"/></g>'
        '<rect id="q" class="k" x="40" width="20" height="90"/>'))
    show.write("../secret.png", flat("PNG", RED))
    show.write("fonts/own.ttf", MONO.read_bytes().replace(b"DejaVu", b"Museum").replace(
        "DejaVu".encode("utf-16-be"), "Museum".encode("utf-16-be")))
    show.write("art/plan.svg", svg(
        tiles("../Links/my%20photo.jpg", "file:///C:/Users/a/b.tif", "", "../../secret.png",
              "gone.png", "https://example.invalid/a.png")
        + '<use xlink:href="parts.svg#p"/><text x="122" y="50" font-size="14" fill="white" '
          'font-family="Museum Sans Mono">iiii</text>'))


def test_links_and_fonts_of_the_show_serve_a_picture_a_zoom_and_a_page(show):
    linked_show(show)
    show.write("page.md", "![](art/plan.svg)")
    show.write("show.ini", "[scene a]\n" + "".join(
        f"[zone {kind}]\nat = {at / 2}, 0, 0.5, 1\ntype = {kind}\nimage = art/plan.svg\n"
        for at, kind in enumerate(("picture", "zoom")))
        + "controls = no\n[scene b]\ntype = site\npage = page.md\n")
    for rows in np.hsplit(show.render(size=(320, 90)), 2):
        assert abs(rows[45, 10:120:20] - (RED, GREEN, BLUE, *[(0, 0, 0)] * 3)).max() <= 2
        assert np.nonzero(rows[:, 120:].max((0, 2)) > 60)[0].max() > 30  # four wide letters
    assert (abs(show.render("--scene", "b") - GREEN).max(2) < 3).any()
    warnings = json.loads(show.check("--json"))["warnings"]
    for cause in "is outside the show's folder", 'no file "gone.png"', "nothing is fetched":
        assert [line.partition(": ")[0] for line in warnings if cause in line] == [
            "show.ini:5", "show.ini:9", "page.md:1"]
    assert len(warnings) == 9


def test_a_sprite_sheet_is_not_copied_for_each_icon(show):
    show.write("icons.svg", svg("".join(f'<path id="i{at}" d="M0 0{"h1v1" * 300}"/>'
                                        for at in range(2000))))
    show.write("a.svg", svg("".join(f'<use href="icons.svg#i{at}"/>' for at in range(2001))))
    show.write("show.ini", "[scene a]\ntype = picture\nimage = a.svg\n")
    warning, = json.loads(show.check("--json"))["warnings"]  # whole copies would take 6 GB
    assert '"icons.svg#i2000" (line 1): nothing in that file has such an id' in warning


def test_a_linked_picture_is_watched_and_installed(show):
    linked_show(show)
    show.write("show.ini", "[scene a]\ntype = picture\nimage = art/plan.svg\n")
    with Player(show.scratch, show.folder, size=(160, 90)) as player:
        assert tuple(player.screenshot()[45, 30]) == GREEN
        assert any("gone.png" in line for line in player.status()["problems"])
        show.write("art/b.tif", flat("TIFF", BLUE))
        wait_for(lambda: tuple(player.screenshot()[45, 30]) == BLUE)
        show.write("art/gone.png", flat("PNG", GREEN))
        wait_for(lambda: tuple(player.screenshot()[45, 90]) == GREEN)
        assert not any("gone.png" in line for line in player.status()["problems"])
        player.ctl("install", show.folder)
        show.write("art/b.tif", flat("TIFF", RED))
        assert tuple(player.screenshot()[45, 30]) == BLUE
