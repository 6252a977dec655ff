"""The slides scene, and bare folders. Orders and dates are tried more widely in unit/slides.c."""
import os
import subprocess

import numpy as np
import pytest
from clips import encode, number_of, numbered
from harness import Player, read_png, wait_for
from pdfs import page_of, pdf
from PIL import Image

RED, GREEN, BLUE, GOLD = (200, 0, 0), (0, 200, 0), (0, 0, 200), (220, 180, 0)
SIZE = 160, 90
LIGHT = "--like", "pi3", "--set", "display.quality=light"
BROKEN = b"\x89PNG\r\n\x1a\n" + bytes(40)


def flat(color, size=SIZE):
    return np.full((size[1], size[0], 3), color)


def photo(seed, size=(480, 270)):
    coarse = np.random.default_rng(seed).integers(0, 256, (9, 16, 3), np.uint8)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.BICUBIC))


def by_vips(path, size=SIZE):
    small = path.parent.parent.parent / "by-vips.png"
    subprocess.run(["vips", "thumbnail", path, small, str(size[0]), "--height", str(size[1])],
                   check=True)
    return read_png(small)


def colours(show):
    for number, color in enumerate((RED, GREEN, BLUE, GOLD)):
        show.write(f"s/{number}.png", flat(color))


def scene(keys="", slides="s"):
    return f"[scene a]\ntype = slides\nslides = {slides}\nindicator = no\n{keys}\n"


def side_by_side(*all_keys):
    """A zone of SIZE for each, so that one render serves them all."""
    count = len(all_keys)
    return "[scene a]\n" + "".join(
        f"[zone z{at}]\nat = {at / count}, 0, {1 / count}, 1\ntype = slides\nindicator = no\n"
        f"{keys}\n" for at, keys in enumerate(all_keys))


def render(show, zones=1, **options):
    return show.render("--fps", "10", *options.pop("more", ()), size=(zones * SIZE[0], SIZE[1]),
                       **options)


def in_zones(show, key):
    return [zone["slides"][key] for zone in show.stats["status"]["zones"]]


def tap(at, x, finger=0):
    return f"{at} down {finger} {x} 0.5\n{at + 0.05:.2f} up {finger}\n"


def drag(at, start, end, seconds, finger=0):
    return f"{at} down {finger} {start} 0.5\n{at + seconds:.2f} move {finger} {end} 0.5\n"


def test_a_page_is_drawn_as_pdftoppm_draws_it_and_keeps_its_edges(show):
    """At 16:10 a photo would be cropped to fill the screen."""
    path = show.write("a.pdf", pdf([page_of(RED, "One"), page_of(GREEN, "Quartz jug", (288, 180))]))
    show.write("show.ini", scene("each = 1s\nbackground = #000040", "a.pdf"))
    shown = show.render("--fps", "10", size=(640, 360), at=1.8)
    subprocess.run(["pdftoppm", "-png", "-f", "2", "-singlefile", "-r", "144", path,
                    show.scratch / "page"], check=True)
    page, wanted = shown[:, 32:-32], read_png(show.scratch / "page.png")
    assert (shown[:, :32] == (0, 0, 64)).all() and (shown[:, -32:] == (0, 0, 64)).all()
    assert all(abs(edge - GREEN).max() <= 1 for edge in (*page[[0, -1]], page[:, [0, -1]]))
    # The two smooth their edges differently, so they are compared in blocks.
    blocks = (page - wanted).reshape(45, 8, 72, 8, 3).mean(axis=(1, 3))
    assert abs(blocks).max() < 40 and abs(blocks).mean() < 1.5
    assert (wanted[50:170, 40:-40] < 60).all(axis=2).mean() > 0.05, "it has words"
    assert show.stats["status"]["slides"] == {"slide": 2, "count": 2, "file": "a.pdf", "page": 2,
                                              "caption": None}


def test_photos_rest_fade_and_follow_a_finger_as_vips_fits_them(show):
    first, second, last = (by_vips(show.write(f"s/{name}.png", photo(seed)))
                           for seed, name in enumerate(("IMG_2", "img_10", "older/IMG_1")))
    show.write("s/IMG_2.AAE", "")
    fading = "slides = s\neach = 2s\nfade = 1s"
    show.write("show.ini", side_by_side("slides = s", fading, "slides = s", "slides = s"))
    shown = render(show, 4, at=2.5, gestures="1 down 0 0.725 0.5\n1 down 1 0.8 0.5\n"
                                             "1.5 move 0 0.6 0.5\n1.5 move 1 0.925 0.5\n")
    rest, fade, onward, back = np.split(shown, 4, axis=1)
    assert abs(rest - first).max() <= 4
    assert abs(fade - (first + second) / 2).max() <= 4
    assert abs(onward[:, :80] - first[:, 80:]).max() <= 4
    assert abs(onward[:, 83:] - second[:, :77]).max() <= 4 and not onward[:, 80:83].any()
    assert abs(back[:, 80:] - first[:, :80]).max() <= 4
    assert abs(back[:, :77] - last[:, 83:]).max() <= 4
    assert show.stats["status"]["problems"] == [] and show.stats["unwarmed"] == []


@pytest.mark.parametrize("at, board", [(2.5, ()), (2.4, LIGHT), (2.6, LIGHT)])
def test_pages_of_two_shapes_fade_without_a_dip(show, at, board):
    show.write("s/1.png", flat((200, 200, 200), (80, 90)))
    show.write("s/2.png", flat((200, 200, 200), (160, 44)))
    show.write("show.ini", scene("each = 2s\nfade = 1s\nfit = contain"))
    shown = render(show, at=at, more=board)[..., 0][[45, 5, 45, 5], [80, 80, 5, 5]]
    done = (at - 2.025) / 0.975 if board else at - 2
    faded = 200 * done * done * (3 - 2 * done)
    assert abs(shown - (200, 200 - faded, faded, 0)).max() <= 4 and show.stats["unwarmed"] == []
    assert any("fade-draft" in each["shader"] for each in show.stats["passes"]) == bool(board)


def test_each_way_of_turning_and_a_visitor_is_not_moved_on(show):
    colours(show)
    show.write("show.ini", side_by_side(*["slides = s\neach = 2s"] * 8))

    def x(zone, across):
        return round((zone + across) / 8, 4)

    render(show, 8, at=7, gestures=(
        tap(0.1, x(0, 0.9)) + tap(0.2, x(1, 0.1)) + tap(0.3, x(2, 0.5))
        + drag(0.4, x(3, 0.6), x(3, 0.45), 0.1) + "0.5 up 0\n"  # a flick
        + drag(0.6, x(4, 0.6), x(4, 0.45), 0.1) + "1.2 up 0\n"  # the same, but thought better of
        + f"1.3 hover {x(5, 0.5)} 0.5\n1.3 wheel 1\n1.3 wheel 1\n"
        + "1.4 key Right\n" * 3 + "1.4 key Left\n"))
    assert in_zones(show, "slide") == [2, 4, 1, 2, 1, 3, 4, 3]


def test_a_still_slide_costs_nothing_and_a_visitor_holds_the_playlist(show):
    colours(show)
    show.write("show.ini", "[show]\ntransition = none\n" + scene("each = 1s\nduration = 2s")
               + "[scene b]\ntype = picture\n")
    assert (render(show, at=30, gestures=tap(0.5, 0.5)) == RED).all()
    assert show.stats["frames_drawn"] == 1
    render(show, at=31, gestures=tap(0.5, 0.5))
    assert show.stats["status"]["scene"] == "b"


def test_a_turn_that_time_cut_short_goes_on_at_the_next(show):
    colours(show)
    show.write("show.ini", "[show]\ntransition = none\nduration = 2s\n"
               + scene("each = 1s\nfade = 0") + "[scene b]\ntype = picture\n")
    assert (render(show, at=4.7) == BLUE).all()


def test_a_clip_plays_to_its_end_and_slides_that_do_not_loop_end_their_scene(show):
    show.write("s/1.png", flat(RED))
    encode(show.folder / "s/2.mp4", numbered(30, SIZE), "-c", "mpeg4", "-q", "1", rate=10)
    show.write("show.ini", "[show]\ntransition = none\n" + scene("each = 1s\nloop = no")
               + "[scene b]\ntype = picture\n")
    assert number_of(render(show, at=3.8, more=("--like", "pi3"))) == 28
    assert show.stats["status"]["video"]["path"] == "plane"
    render(show, at=4.4)
    assert show.stats["status"]["scene"] == "b"


def first_slides(show, order, count):
    """Each zone is turned one further than the last."""
    show.write("show.ini", side_by_side(*[f"slides = s\norder = {order}\neach = 0"] * count))
    render(show, count, at=0.6, gestures="".join(
        f"0.1 hover {(zone + 0.5) / count:.3f} 0.5\n" + "0.1 wheel 1\n" * zone
        for zone in range(count)))
    return in_zones(show, "file")


def dated(path, color, date):
    exif = Image.Exif()
    exif[0x8769] = {0x9003: date}
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", SIZE, color).save(path, exif=exif.tobytes())


def test_order_by_date_mixes_photos_and_clips_and_a_live_photo_is_one_slide(show):
    folder = show.folder / "s"
    dated(folder / "a.jpg", RED, "2024:06:01 12:00:00")
    dated(folder / "b.webp", GREEN, "2019:01:01 08:00:00")
    dated(folder / "c.png", BLUE, "2023:01:01 08:00:00")
    show.write("s/0 undated.png", flat(GOLD))
    for name, date in ("A.MOV", "2024-06-01"), ("d.mp4", "2021-05-05"), ("e.mkv", "2020-05-05"):
        encode(folder / name, numbered(2, SIZE), "-c", "mpeg4", "-metadata",
               f"creation_time={date}T10:00:00Z")
    assert first_slides(show, "date", 6) == [
        f"s/{name}" for name in ("b.webp", "e.mkv", "d.mp4", "c.png", "a.jpg", "0 undated.png")]
    assert in_zones(show, "count") == [6] * 6


def test_a_shuffle_is_always_the_same_offline(show):
    """Else the zones would each deal their own, and some slide would come twice."""
    names = [f"s/{number}.png" for number in range(8)]
    for name in names:
        show.write(name, flat(RED))
    dealt = first_slides(show, "shuffle", 8)
    assert sorted(dealt) == names != dealt


def test_a_caption_follows_the_language_and_the_visitor_keeps_their_slide(show):
    colours(show)
    show.write("s/1.txt", "Two")
    show.write("s/1.PT.TXT", "\ufeffDois <b>\r\n".encode("utf-16-le"))
    keys = "[show]\nlanguages = en, pt-BR\n[scene a]\ntype = slides\nslides = s\n"
    show.write("show.ini", keys + "[zone flag]\nat = 0.4, 0, 0.2, 0.3\ngo = language\n")
    shown = show.render("--fps", "10", at=1.5,
                        gestures="0.1 key Right\n0.6 down 0 0.5 0.1\n0.7 up 0\n")
    assert show.stats["status"]["slides"]["caption"] == "Dois <b>"
    show.write("s/2.txt", "Three")
    show.write("s/3.pt-br.txt", "Quatro " * 500)
    assert [line.split(" (a warning")[0] for line in show.check().splitlines()] == [
        "s/2.txt is not translated: add s/2.pt-BR.txt",
        'show.ini:5: the caption that begins "Quatro Quatro Quatro Quatro Qu" is too long for its'
        " place, and is cut short"]
    show.write("show.ini", "[scene a]\ntype = picture\nimage = s/1.png\ncaption = Dois <b>\n")
    differs = (shown != show.render()).any(axis=2)
    assert not differs[:170].any() and differs[170:].any(), "but for the indicator"


def test_what_is_locked_broken_or_strange_is_named_and_the_rest_plays(show):
    show.write("s/1.png", BROKEN)
    show.write("s/2.png", flat(GREEN))
    whole = show.write("s/2019/3.jpg", photo(1)).read_bytes()
    show.write("s/2019/3.jpg", whole[:len(whole) // 2])
    show.write("s/2019/3.txt", b"caf\xe9")
    show.write("s/4.pdf", pdf([page_of(RED)], locked=True))
    show.write("s/5.pdf", pdf([page_of(RED)])[:60])
    show.write("s/6.mp4", b"nonsense" * 20)
    show.write("s/7.cr2", b"raw")
    show.write("s/8.txt", "Of nothing")
    show.write("../secret.png", flat(RED))
    (show.folder / "s/9.png").symlink_to(show.scratch / "secret.png")
    (show.folder / "s/10.png").symlink_to("gone.png")
    show.write("s/last.pdf", pdf([page_of(BLUE, size=(160, 90))]))
    show.write("empty/.keep", "")
    show.write("show.ini", scene("each = 1s\nfade = 0") + "[scene b]\ntype = slides\n"
               "slides = s/4.pdf\n[scene c]\ntype = slides\nslides = empty\n")
    listed = show.check().splitlines()
    locked = '"s/4.pdf": the PDF is locked with a password'
    causes = [f"show.ini:9: cannot show {locked}", 'show.ini:12: cannot show "empty": it holds no',
              f"show.ini:3: cannot show {locked}", '"s/1.png": the PNG file is cut short',
              '"s/2019/3.jpg": the JPEG file is cut short', "s/2019/3.txt:1: this text is not",
              '"s/5.pdf": the PDF file is cut short', 'cannot play "s/6.mp4"',
              '"s/7.cr2" is left out', '"s/8.txt" is left out', "is outside the show's folder",
              '"s/10.png" is a link that leads nowhere']
    assert [sum(cause in line for line in listed) for cause in causes] == [1] * len(listed), listed
    assert sum("a warning" not in line for line in listed) == 2
    assert tuple(render(show, at=1.5)[0, 0]) == BLUE


def test_photos_and_captions_that_come_and_go_are_noticed(show):
    colours(show)
    show.write("show.ini", scene("each = 0"))
    right = show.write("../right.txt", "0 key Right\n")
    with Player(show.scratch, show.folder, "--input", right, size=SIZE) as player:
        def slide(**wanted):
            wait_for(lambda: wanted.items() <= player.request(verb="status")["result"]
                     .get("slides", {}).items())

        slide(file="s/1.png")
        show.write("s/0 new.png", flat(RED))
        slide(file="s/1.png", slide=3, count=5)
        show.write("s/1.txt", "Green")
        slide(file="s/1.png", caption="Green")
        (show.folder / "s/1.png").unlink()
        slide(file="s/2.png", count=4)
        player.ctl("set", "display.rotate=90")
        wait_for(lambda: player.status()["height"] == SIZE[0])
        wait_for(lambda: 0.25 < (player.screenshot() == BLUE).all(axis=2).mean() < 0.4)
        slide(file="s/2.png")


def test_a_new_photo_is_all_that_the_check_of_a_copy_decodes(show):
    show.write("s/1.png", flat(RED))
    show.write("s/old.png", BROKEN)
    show.write("show.ini", scene())
    subprocess.run(["cp", "-al", show.folder, show.scratch / "copy"], check=True)
    show.write("s/new.png", BROKEN)
    listed = show.check("--since", show.scratch / "copy")
    assert "new.png" in listed and "old.png" not in listed


def test_a_bare_folder_plays_its_subfolders_and_names_the_rest(show):
    show.write("b.jpg", flat(RED))
    show.write("b.txt", "Red")
    show.write("2024/b.png", flat(GREEN))
    show.write("2024/B.png.TXT", "Green")
    show.write("index.md", "![](My%20Art/a.png)")
    show.write("My Art/a.png", flat(BLUE))
    show.write("autumn/show.ini", "")
    show.write("film.jpg", flat(RED))
    encode(show.folder / "b.MOV", numbered(2), "-c", "mpeg4", rate=1)
    encode(show.folder / "film.mov", numbered(9), "-c", "mpeg4", rate=1)
    for number in range(23):
        show.write(f"raw/{number}.cr2", "raw")
    with Player(show.scratch, show.folder, "--set", "show.duration=0", size=SIZE) as player:
        scenes = player.request(verb="scenes")["result"]
        assert [each["name"] for each in scenes] == ["b", "film", "film.mov", "index", "2024/b"]
        assert any('"autumn" is left out' in line for line in player.status()["problems"])
        player.ctl("goto", "2024/b")
        shown = player.screenshot()
        assert tuple(shown[5, 80]) == GREEN and (shown[60:] != GREEN).any()
    listed = show.check("--quick")
    assert listed.count(".cr2\" is left out") == 20 and '3 more files named "*.cr2"' in listed
    assert len(listed.splitlines()) == 22


def test_a_pdf_plays_through_once_among_other_files_and_round_by_itself(show):
    path = show.write("1.pdf", pdf([page_of(color, size=SIZE) for color in (RED, GREEN)]))
    show.write("2.png", flat(BLUE))
    assert tuple(render(show, at=5, more=("--set", "show.duration=2s"))[0, 0]) == BLUE
    show.folder = path
    assert tuple(render(show, at=1, gestures="0.1 key Page_Down\n0.5 key Right\n")[0, 0]) == RED
    path.write_bytes(pdf([(SIZE, "")] * 2001))
    assert "it has 2001 pages, and the limit is 2000" in show.check()


def test_a_swipe_anywhere_leafs_through_a_bare_folder_though_it_ripples(show):
    colours(show)
    swipe = drag(0.1, 0.7, 0.3, 0.2) + "0.3 up 0\n"
    assert tuple(render(show, at=2, gestures=swipe)[0, 0]) == GREEN
    show.write("show.ini", "[scene a]\ntype = picture\neffects = ripple\n[scene b]\ntype = picture")
    render(show, at=1, gestures=swipe)
    assert show.stats["status"]["scene"] == "a"


def test_an_export_from_the_cloud_on_a_nas_plays_its_photos_alone(show):
    for name in ("zoo.png", "e\u0301te\u0301.png", "ez.png", "@eaDir/zoo.png/SYNOPHOTO_THUMB_M.png",
                 "#recycle/old.png", "2024/new.png", "live.png"):
        show.write(name, flat(RED))
    (show.folder / "live.png").rename(show.folder / "live.HEIC")
    encode(show.folder / "live.MP4", numbered(2), "-c", "mpeg4")
    for name in "metadata.json", "zoo.png.supplemental-meta.json", "ez.MP", "toy.json":
        show.write(name, "{}")
    show.write("notes.md", "On 2024/05/01 we wrote <https://example.org/2024/05/opening.html>.")
    with Player(show.scratch, show.folder, size=SIZE) as player:
        assert [each["name"] for each in player.request(verb="scenes")["result"]] == [
            "e\u0301te\u0301", "ez", "live", "notes", "zoo", "2024/new"]
        assert [line.split(":")[0] for line in player.status()["problems"]
                if "left out" in line] == ['"toy.json" is left out']


def test_a_pipe_or_a_vast_file_does_not_hold_up_the_dates(show):
    dated(show.folder / "s/photo.jpg", RED, "2024:06:01 12:00:00")
    os.mkfifo(show.folder / "s/photo.mov")
    for name, start in ("a.png", b"\x89PNG\r\n\x1a\n"), ("b.webp", b"RIFF\0\0\0\0WEBP"):
        os.truncate(show.write(f"s/z{name}", start), 1 << 33)
    show.write("show.ini", scene("order = date"))
    assert tuple(render(show)[0, 0]) == pytest.approx(RED, abs=2)
    assert show.stats["status"]["slides"]["count"] == 4


def test_check_names_the_very_page_and_allows_for_bytes_before_a_pdf(show):
    whole = pdf([page_of(RED)] * 34)
    show.write("s/a.pdf", whole.replace(b"/Count 34", b"/Count 35"))
    show.write("s/b.pdf", b"\xef\xbb\xbf\r\n" + whole)
    show.write("show.ini", scene())
    assert [line.split(": ")[1] for line in show.check().splitlines()] == [
        'cannot show page 35 of "s/a.pdf"']


def test_under_ripples_a_tap_glides_a_clip_in_with_no_copy_of_the_screen(show):
    show.write("s/1.png", flat(RED))
    encode(show.folder / "s/2.mp4", numbered(10, SIZE), "-c", "mpeg4", rate=10)
    show.write("show.ini", scene("effects = ripple"))
    render(show, at=1, gestures=tap(0.3, 0.8), more=LIGHT)
    shaders = " ".join(each["shader"] for each in show.stats["passes"])
    assert "ripple-on-video" in shaders and "video" not in " ".join(show.stats["unwarmed"])
    assert "dither" not in shaders and "fade" not in shaders
