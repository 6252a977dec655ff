"""Each scene that Vitrine ships still looks like its picture in tests/looks."""
from dataclasses import replace

import pytest
from harness import RELEASE
from looks import LOOKS, OLDEST, changes, draw, path_in, unused
from shots import SHOTS


@pytest.mark.parametrize("name", SHOTS)
def test_a_scene_keeps_its_look(name, tmp_path):
    picture = draw(RELEASE / "vitrine", name)
    picture.save(tmp_path / "now.png")
    assert changes(picture, name) == [], f"see {tmp_path}/now.png; if it is better: make looks"


def test_each_reference_is_in_use():
    assert set((LOOKS / OLDEST).iterdir()) == {path_in(OLDEST, name) for name in SHOTS}
    assert all(release.is_dir() for release in LOOKS.iterdir()) and not unused()


@pytest.mark.parametrize("name, key", [
    ("demo/teapot", "teapot.outline=no"), ("demo/fluid", "fluid.fluid.hue=2.7"),
    ("demo/ghost", "ghost.ghost.color=#ffe9a8")])
def test_a_small_change_of_look_is_seen(name, key):
    assert changes(draw(RELEASE / "vitrine", name, replace(SHOTS[name], keys=key)), name)
