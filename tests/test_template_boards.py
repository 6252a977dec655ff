"""What is particular to the templates `menu-board` and `reception`."""
from editing import editing
from harness import VITRINE, vitrine

STALE = 'its bake is stale: "page/index.html" has changed, so it plays in the reader view; '


def zones(show):
    return {zone["name"]: zone for zone in show.stats["status"]["zones"]}


def test_the_menu_changes_by_the_clock_and_is_never_blank(show):
    vitrine("new", show.folder, "--template", "menu-board")
    # A second before each change, and with no clock. The first is on a Pi 3 that stands upright.
    for menu, arguments in [
            ("lunch", ("--clock", "2027-03-06T11:29:59", "--like", "pi3")),
            ("breakfast", ("--clock", "2027-03-06T23:59:59")), ("breakfast", ())]:
        show.render("--set", "display.rotate=90", "--fps", 2, *arguments, size=(640, 360), at=3)
        assert show.stats["status"]["scene"] == menu
        assert {name: zone["state"] for name, zone in zones(show).items()} == dict.fromkeys(
            ["clock", "news", f"{menu}-clip", f"{menu}-title", f"{menu}-prices"], "playing")
        assert "pi3" not in arguments or zones(show)["lunch-clip"]["video"]["path"] == "plane"


def test_the_menu_bears_twice_its_rows_and_a_single_one(show):
    vitrine("new", show.folder, "--template", "menu-board")
    rows = (show.folder / "lunch.csv").read_text("utf-8-sig").splitlines()
    show.write("lunch.csv", "\r\n".join(rows * 2))
    show.write("breakfast.csv", rows[0])
    assert "all fine" in vitrine("check", show.folder).stdout


def test_a_copied_bake_is_fresh_until_its_page_is_edited(show):
    """If this fails after a change to the page: vitrine bake assets/templates/reception"""
    vitrine("new", show.folder, "--template", "reception")
    show.render(size=(640, 360))
    assert zones(show)["directory"]["site"]["baked"]["size"] == [640, 1080]
    page = (show.folder / "page/index.html").read_text()
    show.write("page/index.html", page.replace("Library", "Archive"))
    assert STALE + "run: vitrine bake SHOW" in vitrine("check", show.folder, status=1).stdout


def test_the_editor_copies_the_bake_and_says_how_to_bake_again(show):
    with editing(VITRINE, show.folder) as editor:
        editor.edit({"op": "start", "template": "reception"})
        assert editor.settled()["problems"] == []
        page = editor.file("page/index.html").decode()
        editor.edit({"op": "write", "path": "page/index.html", "text": page + "<p>Lockers"})
        assert [problem["text"] for problem in editor.settled()["problems"]] == [
            f"page/index.html: {STALE}publish or download the draft, and then run: "
            "vitrine bake FOLDER --size 1920x1080"]
