"""Animations, pages and dark ink, wherever a picture can stand."""
import json
import subprocess

import numpy as np
import pytest
from clips import encode
from pdfs import page_of, pdf
from PIL import Image
from test_kinds import BLUE, GREEN, RED, SIZE, picture


def zones(*all_keys):
    count = len(all_keys)
    return "[scene a]\n" + "".join(f"[zone z{at}]\nat = {at / count}, 0, {1 / count}, 1\n{keys}\n"
                                   for at, keys in enumerate(all_keys))


def test_an_animation_plays_in_a_picture_scene_and_is_named_where_it_cannot(show):
    for name, kind in ("a.gif", "GIF"), ("b.png", "PNG"), ("c.jpg", "WEBP"):
        show.write(name, picture(kind, RED, GREEN, duration=500, loop=0, lossless=True))
    halves = [Image.new("RGB", (128, 36), BLUE) for _ in range(2)]
    halves[1].paste(GREEN, (64, 0, 128, 36))
    halves[0].save(show.folder / "d.gif", save_all=True, append_images=halves[1:], duration=500)
    playing = [f"type = picture\nimage = {name}"
               for name in ("a.gif", "b.png", "c.jpg", "d.gif\ncrop = 0.5, 0, 0.5, 1")]
    encode(show.folder / "e.avif", np.full((2, 36, 64, 3), [[[RED]], [[GREEN]]]), "-cpu-used", 8,
           "-crf", 0, "-pix_fmt", "yuv444p", rate=2)
    playing.append("type = picture\nimage = e.avif")
    show.write("show.ini", zones(*playing))
    shown = show.render("--fps", "10", size=(5 * SIZE[0], SIZE[1]), at=0.7)
    assert abs(shown[:, 2:-2][:, np.r_[4:56, 68:120, 132:184, 196:248, 260:314]] - GREEN).max() <= 3
    still = [f"type = {kind}\nimage = b.png"
             for kind in ("reveal", "crop", "zoom", "draw", "picture\nmask = circle")]
    show.write("show.ini", zones(*playing, *still))
    warnings = json.loads(show.check("--json"))["warnings"]
    assert sum('"b.png" is shown without its animation' in line for line in warnings) == len(still)


def test_every_page_of_a_tiff_is_a_slide_and_elsewhere_the_rest_are_named(show):
    show.write("s/scan.tif", picture("TIFF", RED, GREEN, BLUE))
    thumbnail = Image.new("RGB", (8, 4))
    Image.new("RGB", SIZE, RED).save(show.folder / "s/with-thumbnail.tif", save_all=True,
                                     append_images=[thumbnail])
    show.write("menu.pdf", pdf([page_of(RED), page_of(GREEN)]))
    show.write("show.ini", zones("type = slides\nslides = s\neach = 1s\nfade = 0",
                                 "type = picture\nimage = s/scan.tif",
                                 "type = picture\nimage = menu.pdf",
                                 "type = picture\nimage = s/with-thumbnail.tif"))
    assert tuple(show.render("--fps", "4", size=(256, 36), at=2.5)[9, 32]) == BLUE
    assert show.stats["status"]["zones"][0]["slides"]["count"] == 4
    assert [line.split('"')[1] for line in show.check().splitlines() if "other pages" in line] == [
        "scan.tif", "menu.pdf"]


def test_what_else_a_picture_holds_is_named(show):
    show.write("pages.tif", picture("TIFF", RED, GREEN))
    Image.new("RGB", SIZE).save(show.folder / "late.tif", save_all=True, append_images=[
        Image.new("RGB", (8, 4)), Image.new("RGB", SIZE)])
    Image.new("RGBA", SIZE, (*RED, 255)).save(show.folder / "clear.png")
    for command in ("copy pages.tif[n=-1] tiled.tif[tile]",
                    "copy pages.tif[n=-1] two.avif[effort=0]",
                    "copy clear.png levels.tif[tile,pyramid,tile-width=16,tile-height=16]",
                    "colourspace clear.png lab.tif labs"):
        subprocess.run(["vips", *command.split()], cwd=show.folder, check=True)
    lacks = {"lab.tif": "transparency", "tiled.tif": "other pages", "late.tif": "other pages",
             "two.avif": "other pictures", "levels.tif": None}
    show.write("show.ini", zones(*(f"type = picture\nimage = {name}" for name in lacks)))
    assert abs(show.render(size=(5 * SIZE[0], SIZE[1]))[18, 32] - RED).max() <= 3
    said = show.stats["status"]["problems"]
    assert len(said) == 4
    for name, lack in lacks.items():
        assert (f'"{name}" is shown without its {lack or ""}' in str(said)) == bool(lack)


def logo(*colours):
    rows = np.zeros((90, 160, 4))
    for at, colour in enumerate(colours):
        rows[30:60, 20 + 50 * at:50 + 50 * at] = *colour, 255
    return rows


@pytest.mark.parametrize("keys", ["picture\nimage = a.png", "slides\nslides = a.png",
                                  "zoom\nimage = a.png", "crop\nimage = a.png"])
def test_dark_ink_gets_a_ground_on_which_it_is_seen(show, keys):
    show.write("a.png", logo((0, 0, 0), (10, 20, 70)))
    show.write("show.ini", f"[scene a]\ntype = {keys}\n")
    shown = show.render(size=(160, 90))
    assert shown[40, 35].max() < 9 and shown[40, 60].min() > 200


def test_the_ground_suits_the_ink_and_a_given_one_is_kept(show):
    show.write("white.png", logo((255, 255, 255), RED))
    show.write("both.png", logo((255, 255, 255), (0, 0, 0)))
    show.write("black.png", logo((0, 0, 0)))
    show.write("show.ini", "".join(f"[scene {name}]\ntype = picture\nimage = {name}.png\n"
                                   for name in ("white", "both", "black")) + "background = black")
    assert [show.render("--scene", name, size=(200, 90))[2, 2, 0]
            for name in ("white", "both", "black")] == [0, 128, 0]
    assert show.check().startswith('show.ini:9: "black.png" is shown without a ground')


def test_a_small_logo_with_some_dark_ink_gets_a_ground_too(show):
    show.write("a.png", logo((0, 0, 0), (0, 0, 0), RED))
    show.write("show.ini", "[scene a]\ntype = picture\nimage = a.png\n")
    shown = show.render(size=(80, 45))
    assert shown[22, 17].max() < 9 and shown[22, 30].min() > 200


def test_fine_outlines_round_a_white_fill_are_seen_on_a_pale_ground(show):
    show.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 180">' + "".join(
        f'<circle cx="{20 + 20 * i}" cy="90" r="8" fill="white" stroke="#2b2540"'
        ' stroke-width="0.5"/>' for i in range(15)) + "</svg>")
    show.write("show.ini", "".join(
        f"[scene {colour}]\ntype = picture\nimage = a.svg\nbackground = #{colour}\n"
        for colour in ("8fd694", "8fb8f5", "f9a8c4", "aaaaaa")))
    for size in "400x225", "200x112", "120x68", "64x36":
        assert "a ground" not in show.check("--size", size, status=None), size


def test_bright_colours_need_no_ground_on_white(show):
    show.write("vivid.png", logo((255, 215, 0), (0, 255, 0), (0, 255, 255)))
    show.write("pale.png", logo((255, 255, 200)))
    show.write("show.ini", "".join(
        f"[scene {name}]\ntype = picture\nimage = {name}.png\nbackground = white\n"
        for name in ("vivid", "pale")))
    assert [line.split('"')[1] for line in show.check().splitlines() if "a ground" in line] == [
        "pale.png"]


@pytest.mark.parametrize("keys", ["picture\nimage = a.gif", "slides\nslides = a.gif",
                                  "video\nvideo = a.gif"])
def test_dark_ink_that_moves_gets_a_ground_too(show, keys):
    first, second = (Image.fromarray(logo(*[(0, 0, 0)] * count).astype(np.uint8))
                     for count in (1, 2))
    first.save(show.folder / "a.gif", save_all=True, append_images=[second], duration=300)
    show.write("show.ini", f"[scene a]\ntype = {keys}\n")
    shown = show.render("--fps", "10", size=(160, 90), at=0.4)
    assert shown[40, 85].max() < 9 and shown[40, 60].min() > 200
