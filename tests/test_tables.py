"""Tables break no number and no word at any width, and stacked ones keep their labels."""
import pytest
from test_pages import assert_sound, find, lay_out, runs, text_of  # noqa: F401

FIGURES = ["1,142,984", "1 234 567,89 €", "−273.15 °C", "CHF 1'200.–", "09:30–17:00", "2026-09-12",
           "12 September 2026", "Sept. 12, 2026", "12. März 2026", "+44 20 7946 0958", "3/4 in",
           "9 am – 5 pm", "12 de mayo de 2026", "88 km/h", "2026年9月12日", "$ 4.50", "6.02e-23",
           "1.234.567.890.123.456.789.012.345.678.901"]
WIDTHS = [(1920, 1080), (1080, 1920), (800, 480), (360, 640), (150, 400)]


def table(*rows, head="th"):
    tags = [head] + ["td"] * len(rows)
    return "<table>%s</table>" % "".join("<tr>" + "".join(f"<{tag}>{cell}" for cell in row)
                                         for tag, row in zip(tags, rows))


def lines(page):
    return ["".join(run["text"] for run in runs([piece])) for piece in page["body"]]


@pytest.mark.parametrize("size", WIDTHS)
def test_no_figure_is_broken_at_any_width(lay_out, size):  # noqa: F811
    prose = [f"it is written down as {figure}, more or less" for figure in FIGURES]
    sources = [table(FIGURES, head="td"), table(FIGURES[:6], FIGURES[6:12], FIGURES[12:]),
               table(prose[:9], prose[9:], head="td"),
               table(*([f"<ul><li>{figure}", table([figure]), "word " * 40] for figure in FIGURES))]
    for page in lay_out(*sources, extension="html", size=size):
        assert_sound(page, size[0])
        text = "\n".join(lines(page))
        assert [figure for figure in FIGURES if figure not in text] == []


def test_a_board_breaks_no_figure_in_its_words(lay_out):  # noqa: F811
    page = lay_out("Item,Price\n" + "".join(f"{'tea ' * n}poured out as 250 ml or so,4.50\n"
                                            for n in range(12)), extension="csv", size=(300, 900))
    assert sum("250 ml" in line for line in lines(page)) == 12


def test_columns_shrink_a_little_before_they_stack(lay_out):  # noqa: F811
    few, more, most = lay_out(*(table(["Wednesday"] * count, ["1,142,984"] * count)
                                for count in (6, 11, 20)), extension="html", size=(1920, 1080))
    assert [len({run["baseline"] for run in runs(page["body"])})
            for page in (few, more, most)] == [2, 2, 20]
    assert find(more, "984")["width"] < find(few, "984")["width"] == find(most, "984")["width"]
    assert all(set(lines(page)) == {"Wednesday", "1,142,984"} for page in (few, more, most))


@pytest.mark.parametrize("heads", ["<th>{}", "<td><p><b>{}</b>", "<td>{}"])
def test_stacked_cells_keep_their_labels(lay_out, heads):  # noqa: F811
    names = ["Adults", "Children", "Students", "Pensioners", "Members", "Families"]
    source = ("<table><tr>" + "".join(map(heads.format, names)) + "".join(
        "<tr>" + "".join(f"<td align=right>{row},000.0{column}" for column in range(6))
        for row in (1, 2)))
    page = lay_out(source, extension="html", size=(400, 800))
    assert lines(page) == [text for row in (1, 2) for column, name in enumerate(names)
                           for text in (name, f"{row},000.0{column}")]
    label, value = find(page, "Students"), find(page, "1,000.02")
    assert label["baseline"] == value["baseline"] and label["x"] + label["width"] < value["x"]


def test_stacked_spans_say_what_they_cover(lay_out):  # noqa: F811
    a, b, c, d = (f"1,000,000,000,00{n}" for n in range(4))
    spans, ragged, across = lay_out(
        "<table><tr><th rowspan=2>Day<th colspan=2>Tickets<tr><th>Adults<th>Children"
        f"<tr><td rowspan=2>Wednesday<td>{a}<td>{b}<tr><td>{c}<td>{d}",
        table(["Wednesday", "Thursday", "Saturday"], [a, b]),
        table(["Day", "Noon", "Night"], [a, b, c], ["Sun<td colspan=2>Shut"]),
        extension="html", size=(220, 800))
    row = "DayWednesdayTicketsAdults{}TicketsChildren{}"
    assert text_of(spans["body"]) == row.format(a, b) + row.format(c, d)
    assert text_of(across["body"]).endswith("DaySunNoonNightShut")
    assert "Saturday" in lines(ragged)
