"""The start's show and unit.ini, and the guide in two languages, played as they are printed."""
import re

import numpy as np
from harness import ROOT, vitrine


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_the_starts_show_on_its_screen(show, tmp_path):
    scene, unit = examples("docs/start.md", "ini")
    show.write("show.ini", scene)
    show.write("PHOTO.JPG", np.full((90, 60, 3), 128))
    (tmp_path / "unit.ini").write_text(unit)
    show.check("--unit", tmp_path / "unit.ini", status=0)
    for clock, state in ("2027-01-04T12:00:00Z", "playing"), ("2027-01-03T12:00:00Z", "closed"):
        show.render("--unit", tmp_path / "unit.ini", "--clock", clock)
        assert (show.stats["status"]["state"], show.stats["status"]["rotate"]) == (state, 90)


def test_the_guide_in_two_languages(show):
    guide = next(text for text in examples("docs/pages.md", "ini") if "page[ar]" in text)
    show.write("show.ini", guide.replace("vase.glb", "teapot"))
    show.write("en/menu.md", next(text for text in examples("docs/pages.md", "markdown")
                                  if "scene:language" in text))
    for page in "en/index", "en/objects", "ar/index", "ar/menu":
        show.write(f"{page}.md", "Words")
    assert "all fine" in vitrine("check", show.folder, "--size", "320x180").stdout
    show.render("--set", "show.transition=none", at=0.6,
                gestures="0.1 key Tab\n0.2 key Tab\n0.3 key Tab\n0.4 key Return\n")
    assert show.stats["status"]["page"] == "ar/index.md"
