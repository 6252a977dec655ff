"""The template `museum`, walked through by touch alone, in both languages."""
from harness import vitrine

SIZE = 400, 240
TILES = {name: (0.126 + 0.187 * place, 0.68)
         for place, name in enumerate(["x-ray", "family", "shell", "film", "story"])}
BUTTONS = 0.89
# Where the button Menu lies, beside each caption.
HOME = {"en": {"x-ray": 0.635, "family": 0.595, "shell": 0.585, "film": 0.42, "story": 0.42},
        "fr": {"x-ray": 0.66, "family": 0.66, "shell": 0.675, "film": 0.425, "story": 0.425}}
# A tap, or a drag between two places.
TOUCHES = {"x-ray": [(0.55, 0.7), (0.7, 0.6)], "family": [(0.518, 0.69)],
           "shell": [(0.5, 0.6), (0.8, 0.6)], "story": [(0.6, 0.8), (0.6, 0.5)], "film": []}
FRENCH, ENGLISH_FROM_FILM = [(0.5, BUTTONS)], [(0.57, BUTTONS)]
STEP = 0.4


def gestures(steps):
    return "".join("%.1f down 0 %g %g\n" % (i * STEP, *step[0])
                   + "%.1f move 0 %g %g\n" % (i * STEP + 0.1, *step[-1])
                   + "%.1f up 0\n" % (i * STEP + 0.1) for i, step in enumerate(steps) if step)


def tour(language):
    """To each exhibit and home again, but for the film, in which it ends."""
    return [step for name, touch in TOUCHES.items()
            for step in ([TILES[name]], touch, [(HOME[language][name], BUTTONS)])][:-1]


def test_a_visitor_sees_every_exhibit_and_finds_the_way_home(show):
    def walk(*steps):
        show.render("--fps", 10, "--set", "show.transition=none", size=SIZE,
                    at=round(len(steps) * STEP, 1), gestures=gestures(steps))
        assert show.stats["status"]["problems"] == []
        return show.stats["status"]

    vitrine("new", show.folder, "--template", "museum")
    for name in "x-ray", "family", "shell", "story":
        status = walk(FRENCH, [TILES[name]], TOUCHES[name])
        assert (status["scene"], status["language"]) == (name, "fr")
    assert status["page"] == "fr/story.md" and status["scroll"] > 0
    status = walk(FRENCH, *tour("fr"), ENGLISH_FROM_FILM, [(HOME["en"]["film"], BUTTONS)],
                  *tour("en"))
    assert status["subtitles"] == ["A nautilus hatches with seven chambers already built."]
    assert walk(FRENCH, [TILES["film"]])["subtitles"][0].startswith("À l’éclosion")
