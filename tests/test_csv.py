"""Boards from CSV and TSV as spreadsheets save them, and pages that are fitted to their view."""
import csv
import io
import re

import numpy as np
import pytest
from harness import ROOT, Player, wait_for
from test_pages import assert_sound, lay_out, runs, squeezed  # noqa: F401
from test_site import BLACK, BLUE, GREEN, PROSE, STILL, box_of, keys, site, tap, where  # noqa: F401

MENU = [["Harbour Café"], ["Ten until five"], ["Item", "Notes", "Price"], ["Coffee"],
        ["Espresso", "", "2,40 €"], ["Flat white", "Two shots, steamed milk; a biscuit", "13,30 €"],
        ["Kitchen"], ['12" pizza', "With basil\nor without it", "9 €"], ["Water", "", "Free"],
        ["Prices include tax"]]


def saved(rows, separator=",", ending="\n", **options):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=ending,
               **options).writerows(rows)
    return text.getvalue()


def priced(count):
    return saved([["Prices"]] + [[f"Dish number {n}", f"{n}.50"] for n in range(count)])


def words(page):
    """Each run but the dots: its text, its font and its place."""
    return [(run["text"], run["font"], run["x"], run["baseline"], run["x"] + run["width"])
            for run in runs(page["body"]) if run["text"].strip(" .")]


def word(page, text):
    found, = (dict(zip(("font", "left", "baseline", "right"), rest))
              for own, *rest in words(page) if own == text)
    return found


def size_of(page, text):
    return float(re.search(r"([\d.]+)px", word(page, text)["font"])[1])


def assert_whole(page, rows, width):
    assert sorted(squeezed("".join(own for own, *_ in words(page)))) == sorted(
        squeezed("".join(cell for row in rows for cell in row)))
    assert_sound(page, width)


@pytest.fixture
def board(lay_out):  # noqa: F811
    return lambda *sources, **options: lay_out(*sources, **{"extension": "csv", **options})


def test_a_menu_is_set_as_a_price_board(board):
    page = board(saved(MENU), size=(720, 1280))
    assert_whole(page, MENU, 720)
    sizes = [size_of(page, text) for text in ("Harbour Café", "Coffee", "Espresso", "With basil")]
    assert sizes == sorted(set(sizes), reverse=True) and size_of(page, "Item") < sizes[2]
    assert size_of(page, "Kitchen") == sizes[1] and size_of(page, "Prices include tax") < sizes[2]
    edges = [word(page, text)["right"] for text in ("Price", "2,40 €", "13,30 €", "9 €", "Free")]
    assert np.ptp(edges) <= 2
    name, note = word(page, '12" pizza'), word(page, "With basil")
    assert word(page, "9 €")["baseline"] == name["baseline"] < note["baseline"]
    assert name["left"] == note["left"]
    assert ". . ." in "".join(r["text"] for r in runs(page["body"]))


def test_however_it_was_saved_it_looks_the_same(board):
    padded = [[""] + row + [""] * (5 - len(row)) for row in MENU]
    spaced = [[]] + [new for row in MENU for new in (row, ["", " "])]
    tabs = saved(MENU, "\t", "\r\n")
    first, *others = board(
        saved(MENU), saved(MENU, ";"), tabs, saved(MENU, quoting=csv.QUOTE_ALL),
        "\ufeff" + saved(MENU, ending="\r\n"), saved(MENU).replace("\n", "\r").rstrip(),
        "sep=|\r\n" + saved(MENU, "|"), '\ufeff"sep=;";;\n' + saved(MENU, ";"),
        ("\ufeff" + tabs).encode("utf-16-le"), ("\ufeff" + tabs).encode("utf-16-be"),
        saved(padded), saved(padded, ";"), saved(spaced),
        saved(MENU).replace('"12"" pizza"', '12" pizza').replace("Water,,", " Water , , "))
    assert [number for number, page in enumerate(others) if words(page) != words(first)] == []


@pytest.mark.parametrize("extension, cases", [("csv", {
    "Tea;2,50\nCake;3,00": ["Tea", "2,50", "Cake", "3,00"],
    "Bar, left\nTea;2,50": ["Bar, left", "Tea", "2,50"],
    "Dish,Has,Price\nPie,1;3,4.50": ["Dish", "Has", "Price", "Pie", "1;3", "4.50"],
    'Tea,"a;b",2\nPie,"c;d",3': ["Tea", "a;b", "2", "Pie", "c;d", "3"],
    "Tea, 2.50\nPie, 3, hot": ["Tea", "2.50", "Pie", "3", "hot"],
    "List\nTea\nPie": ["List", "Tea", "Pie"]}), ("TSV", {
        '"Big" pie\t3\nTea, hot\t2': ['"Big" pie', "3", "Tea, hot", "2"],
        "Tea, hot\nPie, cold": ["Tea, hot", "Pie, cold"]})])
def test_the_separator_is_not_mistaken(board, extension, cases):
    for page, cells in zip(board(*cases, extension=extension), cases.values()):
        assert sorted(own for own, *_ in words(page)) == sorted(cells)


def test_headers_and_sections_are_told_from_items(board):
    hours, sections, sizes = board("Monday,Closed\nTuesday,10–17\nFriday,10–21",
                                   "Hot\nTea,2\nCold\nJuice,3\nMilk,ask",
                                   "Coffee,Small,Large\nLatte,2,3\nTea,Cup,Pot\nMint,4,5")
    assert size_of(hours, "Monday") == size_of(hours, "Friday")
    assert size_of(sections, "Hot") == size_of(sections, "Cold") > size_of(sections, "Milk")
    assert size_of(sizes, "Coffee") == size_of(sizes, "Tea") > size_of(sizes, "Mint")
    assert size_of(sizes, "Small") == size_of(sizes, "Pot") < size_of(sizes, "5")


def test_remarks_beside_and_under_the_title_are_no_part_of_the_table(board):
    table = "Item,Size,Price\nTea,Cup,2\nJam,Jar,3"
    for page in board("Café,,Spring\n" + table, "Café\nUpdated:,1 May\n" + table):
        assert size_of(page, "Café") > size_of(page, "Tea") > size_of(page, "Item")
        assert len(words(page)) == 11


def test_cells_are_never_markup_links_or_sums(board):
    cells = ["**a** _b_", "<b>c</b>", "[d](e.md)", "https://f.org", "=1+2", "&amp; %s", "# 007"]
    page = board(saved([[cell, "1.50"] for cell in cells]))
    assert [own for own, *_ in words(page) if own != "1.50"] == cells
    assert len({word(page, cell)["font"] for cell in cells}) == 1
    assert not any(run["link"] for run in runs(page["body"]))


@pytest.mark.parametrize("size", [(150, 700), (1900, 160)])
def test_prices_never_break_however_little_room_there_is(board, size):
    rows = [["Wine", "Glass", "Bottle", "Case"]] + [
        [f"A rather long name {n}", f"CHF {n} 250,00", f"{n}2 – 14 €", f"from £{n}"]
        for n in range(1, 9)]
    page = board(saved(rows), size=size)
    assert_sound(page, size[0])
    assert {cell for row in rows[1:] for cell in row[1:]} <= {own for own, *_ in words(page)}


def test_a_board_in_arabic_runs_from_the_right(board):
    page = board("قهوة,12\nشاي,8.50\nLatte,14\nعصير,9")
    assert word(page, "12")["left"] == pytest.approx(word(page, "8.50")["left"], abs=1)
    assert word(page, "Latte")["right"] == pytest.approx(word(page, "قهوة")["right"], abs=2)
    assert word(page, "12")["right"] < word(page, "قهوة")["left"]


def test_bad_files_are_refused_with_their_line(board):
    cases = {"Tea,2\r\nCafé,3".encode("cp1252"): '2: this text is not UTF-8; save it again as "CSV',
             "Tea,2".encode("utf-16-le"): "1: this text is not UTF-8",
             'Tea,2\n\n"Pie,3\nJam,4': "3: a cell starts with a quotation mark",
             '"a\nb",2\n"Big" pie,3\n"Jam",4': "3: a cell starts with a quotation mark",
             "a,1\n" + "b," * 33: "2: a board has at most 32 columns",
             "a,1\n" * 5001: "5001: a board has at most 5000 rows",
             ("a," * 20 + "\n") * 2001: "2001: a board has at most 5000 rows and 40000 cells",
             "a" * (2 ** 20 + 1): " the board is larger than 1 MB"}
    for number, (page, cause) in enumerate(zip(board(*cases), cases.values())):
        assert page["refused"].startswith(f"{number}.csv:{cause}")


def test_a_board_fills_a_wide_screen_in_columns_and_a_long_one_scrolls(board):
    wide, long = board(priced(20), priced(90))
    assert wide["fitted"] and not long["fitted"] and long["height"] > 3 * 720
    assert word(wide, "Dish number 0")["baseline"] == word(wide, "Dish number 10")["baseline"]
    assert word(wide, "9.50")["right"] < 640 < word(wide, "Dish number 10")["left"]


@pytest.mark.parametrize("size", [(1280, 720), (480, 800), (700, 240)])
def test_fitted_pages_are_whole_and_use_their_room(lay_out, monkeypatch, size):  # noqa: F811
    monkeypatch.setenv("FIT", "1")
    few, many = lay_out(priced(6), priced(30), extension="csv", size=size)
    short, long = lay_out("# Notice\n\n" + PROSE * 3, "# Notice\n\n" + PROSE * 14, size=size)
    assert few["em"] > many["em"] and short["em"] > long["em"]
    for page in few, many, short, long:
        assert page["fitted"] and page["height"] == size[1]
        assert_sound(page, size[0])
        rects = np.array([piece["rect"] for piece in page["body"]])
        start, end = rects[:, :2].min(axis=0), (rects[:, :2] + rects[:, 2:]).max(axis=0)
        assert ((end - start) / size).max() > 0.8
        assert start[1] == pytest.approx(size[1] - end[1], abs=size[1] / 12)
    assert_whole(long, [["Notice", PROSE * 14]], size[0])


def test_boards_in_pages_and_behind_links(site):  # noqa: F811
    site.show.write("prices/my menu.csv", "Tea,2\n")
    site.show.write("index.md", "[All](<prices/my menu.csv>)\n\n![](<prices/my menu.csv>)")
    before = site.play()
    site.show.write("prices/my menu.csv", "Tea,2\nCake,3\n")
    assert where(site.play(), BLACK).sum() > where(before, BLACK).sum() + 20
    assert site.page_after(keys("Tab", "Tab", "Return")) == "prices/my menu.csv"

    site.show.write("bad.csv", b"a,1\n\xe9,2")
    site.show.write("empty.csv", ",,\n")
    site.show.write("index.md", "![](bad.csv)\n\n![](gone.csv)\n\n" + "![](empty.csv)\n\n" * 16)
    listed = site.show.check()
    for problem in ("bad.csv:2: this text", "index.md:3: missing board", "empty.csv: the page has",
                    "index.md:35: a page shows at most 16 boards"):
        assert problem in listed


def test_an_edit_reaches_the_screen(site, tmp_path):  # noqa: F811
    site.show.write("index.md", "![](menu.csv)")
    site.show.write("menu.csv", "Tea,2.50\n")
    with Player(tmp_path, site.show.folder) as player:
        before = player.screenshot()
        site.show.write("menu.csv", "Tea,2.80\n")
        after = site.play(size=(320, 180))
        assert not np.array_equal(before, after)
        wait_for(lambda: np.array_equal(player.screenshot(), after))


def test_what_cannot_fit_readably_is_named(site):  # noqa: F811
    site.configure("scroll = no\n")
    for count, warning in (6, "all fine"), (45, "too small to read"), (600, "so it scrolls"):
        site.show.write("index.md", PROSE * count)
        listed = site.show.check(status=None)
        assert warning in listed and (count == 6 or "show.ini:9: index.md " in listed)
    assert site.scroll_after(keys("End"), 1, *STILL) > 0


def test_check_fits_every_page_above_the_buttons(site):  # noqa: F811
    site.configure("scroll = no\n")
    site.show.write("index.md", "[On](second.md) [Lost](lost.md) [Picture](green.png)")
    site.show.write("second.md", "[On](small.md) [On](long.md) [Home](index.md)")
    site.show.write("small.md", PROSE * 45)
    site.show.write("long.md", PROSE * 600)
    lost, long, small = sorted(site.show.check().splitlines())
    assert "lost.md" in lost
    assert "small.md fits only" in small and "long.md does not fit" in long
    assert len(site.show.check("--set", "s.scroll=yes").splitlines()) == 1

    # In the very words of a visit, which has a way back above it and a caption below.
    caption = "--set", "s.caption=" + "Some words. " * 20
    site.show.write("index.md", "[On](small.md)")
    site.play(keys("Tab", "Return"), 0.5, *STILL, *caption)
    [visited] = site.status["problems"]
    assert visited in site.show.check("--size", "480x270", *caption)
    assert visited not in site.show.check("--size", "480x270")


def test_a_fitted_page_is_still_and_leaves_swipes_to_the_show(site):  # noqa: F811
    site.configure("scroll = no\n[scene other]\ntype = picture\nbackground = #0000ff\n")
    site.show.write("index.md", "[![](green.png)](second.md)\n\n" + PROSE * 5)
    plain = "--set", "show.transition=none"
    still = site.play()
    pulled = site.play("0.1 wheel 3\n0.1 down 0 0.5 0.9\n0.3 move 0 0.5 0.2\n", 0.3)
    assert np.array_equal(still, pulled) and site.show.stats["frames_drawn"] <= 2
    assert where(site.play("0.1 down 0 0.8 0.9\n0.3 move 0 0.3 0.9\n0.3 up 0\n", 1, *plain),
                 BLUE).all()
    assert where(site.play(keys("space"), 1, *plain), BLUE).all()
    assert site.page_after(tap(*site.centre_of(GREEN))) == "second.md"


def test_the_example_in_the_manual_is_a_whole_board(board):
    example, = re.findall(r"^```csv\n(.*?)^```$", (ROOT / "docs/price-boards.md").read_text(),
                          re.M | re.S)
    assert_whole(board(example, size=(720, 1280)), csv.reader(io.StringIO(example)), 720)


def test_a_spreadsheet_among_photos_is_not_shown(show):
    show.write("photo.png", np.full((9, 16, 3), 99))
    show.write("donors.csv", "Name,Gift\nAnonymous,500\n")
    assert '"donors.csv" is left out' in show.check()
    assert (show.render(at=12) == 99).all() and show.stats["status"]["scene"] == "photo"


def test_figures_stay_under_their_own_header(board):
    heads = {"Coffee": ["Small", "Large"], "Tea": ["Cup", "Pot"], "Cake": ["Slice", "Whole"]}
    rows = [row for name, sizes in heads.items() for row in
            [[name, *sizes]] + [[f"{name} {n}", "2.50", "3.50"] for n in "abc"]]
    page = board(saved(rows), size=(1920, 443))
    assert len({word(page, name)["left"] for name in heads}) > 1
    for name in heads:
        assert {word(page, f"{name} {n}")["left"] for n in "abc"} == {word(page, name)["left"]}
