"""The demo, as a visitor meets it: by its tiles and buttons, in both languages."""
import math
import re
import time

import numpy as np
import pytest
from harness import DEMO, Player, vitrine, wait_for
from remote import copy_is_made
from test_unattended import context_switches
from test_video import helpers_of

SIZE = (400, 240)
ACCENT = (0xe6, 0xbd, 0x6e)
MENU, *EXHIBITS = re.findall(r"^\[scene (.+)\]", (DEMO / "show.ini").read_text(), re.M)


class Visitor(Player):
    def __init__(self, scratch):
        super().__init__(scratch, DEMO, "--set", "show.transition=none", "--set", "show.idle=0",
                         size=SIZE)
        self.last_tap = 0, 0

    def status(self):
        return self.request(verb="status")["result"]

    def tap(self, x, y, **outcome):
        spot = {"finger": 0, "x": x / SIZE[0], "y": y / SIZE[1]}
        if math.dist((x, y), self.last_tap) < 50:
            time.sleep(0.45)  # or it would be the second half of a double tap
        self.last_tap = x, y
        self.request(verb="input", events=[{"type": "down", **spot}, {"type": "up", **spot}])
        wait_for(lambda: outcome.items() <= self.status().items())

    def middle_of(self, zone):
        x, y, width, height = next(each["place"] for each in self.status()["zones"]
                                   if each["name"] == zone)
        return x + width / 2, y + height / 2

    def buttons(self):
        """Their middles, from the left: the runs of accent colour in the lowest row with any."""
        accent = (self.screenshot() == ACCENT).all(axis=2)
        runs = np.lib.stride_tricks.sliding_window_view(accent, 12, axis=1).all(axis=2)
        row = np.flatnonzero(runs.any(axis=1))[-1] - 2
        edges = np.flatnonzero(np.diff(accent[row])).reshape(-1, 2)
        return [(x, row - 8) for x in edges.mean(axis=1)]


@pytest.mark.parametrize("language", ["en-GB", "fr"])
def test_tiles_and_buttons_lead_to_every_scene_and_home_again(tmp_path, language):
    with Visitor(tmp_path) as visitor:
        assert visitor.status()["scene"] == MENU
        if language == "fr":
            visitor.tap(*visitor.buttons()[1], language="fr")
        for name in EXHIBITS:
            visitor.tap(*visitor.middle_of(name + "-tile"), scene=name, language=language)
            visitor.tap(*visitor.buttons()[-2:][0], scene=MENU, language=language)
        visitor.tap(*visitor.buttons()[0], scene=EXHIBITS[0])
        for name in EXHIBITS[1:]:
            visitor.tap(*visitor.buttons()[-1], scene=name, language=language)
        status = visitor.status()
        assert status["page"] == ("site/fr/index.md" if language == "fr" else "site/index.md")
        assert status["problems"] == []


def test_the_menu_is_still(tmp_path):
    def sleeps_for_a_second():
        before = context_switches(player.process.pid)
        time.sleep(1)
        return (context_switches(player.process.pid) == before
                and not helpers_of(player, "vitrine-load"))

    with Player(tmp_path, DEMO, size=SIZE) as player:
        copy_is_made(player)
        wait_for(sleeps_for_a_second, timeout=60)
        assert sleeps_for_a_second() and player.status()["scene"] == MENU


def test_the_bench_names_a_scene_of_zones():
    table = vitrine("bench", DEMO, "--scene", MENU, "--backend", "headless", "--size=160x90",
                    "--seconds=1").stdout
    assert table.splitlines()[-1].split()[:3] == [MENU, "zones", "full"]


@pytest.mark.parametrize("size", ["800x480", "480x800"])
def test_it_has_no_problems_on_the_smallest_panel(size):
    assert "all fine" in vitrine("check", DEMO, "--size", size).stdout


def test_the_french_site_has_the_pages_pictures_and_links_of_the_english():
    def outline(folder):
        return {page.name: re.findall(r"^#+ |art/[\w.]+|\w+\.md|\w+:[\w/]+", page.read_text(), re.M)
                for page in folder.glob("*.md")}

    assert outline(DEMO / "site/fr") == outline(DEMO / "site") != {}
