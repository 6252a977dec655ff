"""vitrine-load on pictures made here: formats, fitting, colour, limits and broken files."""
import base64
import gzip
import io
import struct
import subprocess
import zlib

import numpy as np
import pytest
from harness import RELEASE
from loader import HEADER, Loader, Refused, load
from PIL import Image, ImageOps

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">%s</svg>'


def slopes(width, height):
    """Red rises to the right and green downward, so a pixel's colour says where it came from."""
    y, x = np.mgrid[:height, :width]
    return np.dstack([(x + 0.5) * 255 / width, (y + 0.5) * 255 / height, np.full(x.shape, 90)])


def save(path, rows, **options):
    Image.fromarray(rows.round().astype(np.uint8)).save(path, **options)
    return path


def part_shown(rows):
    """Which x, y, width and height of slopes() these rows hold, as fractions."""
    height, width = rows.shape[:2]
    across = np.polyfit((np.arange(width) + 0.5) / width, rows[..., 0].mean(0) / 255, 1)
    down = np.polyfit((np.arange(height) + 0.5) / height, rows[..., 1].mean(1) / 255, 1)
    return across[1], down[1], across[0], down[0]


def vips(*arguments):
    subprocess.run(["vips", *map(str, arguments)], check=True)


@pytest.mark.parametrize("name, options, tolerance", [
    ("a.png", "", 0), ("a.png", "[interlace]", 0), ("a.jpg", "[Q=95]", 2), ("a.gif", "", 8),
    ("a.webp", "[lossless]", 0), ("a.tif", "[compression=lzw]", 0),
    ("a.tif", "[tile,pyramid,bigtiff,compression=deflate]", 0), ("a.bmp", "", 0),
    ("a.jxl", "[lossless]", 0.1)])  # it always carries a profile, which rounds
def test_a_format_is_known_by_its_bytes(tmp_path, name, options, tolerance):
    expected = slopes(300, 200).round()
    vips("copy", save(tmp_path / "source.png", expected), f"{tmp_path / name}{options}")
    rows = load((tmp_path / name).rename(tmp_path / "misnamed.jpeg"))
    assert abs(rows[..., :3] - expected).mean() <= tolerance
    assert (rows[..., 3] == 255).all()


@pytest.mark.parametrize("space", ["rgb16", "lab", "labq", "scrgb", "cmyk", "grey16"])
def test_scans_come_out_in_srgb(tmp_path, space):
    colour = (120, 120, 120) if space == "grey16" else (180, 120, 90)
    vips("colourspace", save(tmp_path / "a.png", np.full((64, 64, 3), colour)),
         tmp_path / "scan.tif", space)
    assert abs(load(tmp_path / "scan.tif", "cover", (20, 10))[..., :3] - colour).max() <= 6


def test_unusual_scales(tmp_path):
    Image.new("F", (8, 8), 0.5).save(tmp_path / "a.tif")
    assert abs(load(tmp_path / "a.tif")[..., :3] - 127.5).max() < 1
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="900000" height="900000" viewBox="0 0 1 1">'
        '<path d="M0 0h1v1H0z"/></svg>')
    assert load(tmp_path / "a.svg", "cover", (64, 36))[..., 3].min() == 255


def test_a_broken_profile_is_ignored(tmp_path):
    path = save(tmp_path / "a.jpg", np.full((16, 16, 3), 140), icc_profile=b"no profile" * 40)
    assert abs(load(path)[..., :3] - 140).max() <= 1


def test_every_orientation_is_upright_before_it_is_cropped(tmp_path):
    with Loader() as loader:
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[0x112] = orientation
            path = save(tmp_path / "a.jpg", slopes(400, 200), exif=exif, quality=95)
            upright = ImageOps.exif_transpose(Image.open(path))
            width, height = upright.size
            expected = upright.crop((width * 0.1, height * 0.2, width * 0.6, height * 0.9))
            rows = loader.pixels(path, crop=(0.1, 0.2, 0.5, 0.7))
            assert loader.original == upright.size
            assert abs(rows[..., :3] - np.asarray(expected)).max() <= 1, orientation


@pytest.mark.parametrize("original", [(40, 20), (2400, 1200)])
def test_fitting(tmp_path, original):
    path = save(tmp_path / "a.jpg", slopes(*original), quality=98, subsampling=0)
    with Loader() as loader:
        for task, size, options, shape, part in [
                ("cover", (100, 100), {}, (100, 100), (0.25, 0, 0.5, 1)),
                ("cover", (200, 50), {}, (50, 200), (0, 0.25, 1, 0.5)),
                ("contain", (100, 100), {}, (50, 100), (0, 0, 1, 1)),
                ("contain", (300, 0), {}, (150, 300), (0, 0, 1, 1)),
                ("cover", (100, 100), {"crop": (0.5, 0, 0.5, 0.5)}, (100, 100),
                 (0.625, 0, 0.25, 0.5)),
                ("cover", (200, 100), {"zoom": 2, "shift": 0.1}, (100, 200),
                 (0.25, 0.35, 0.5, 0.5)),
                ("cover", (100, 100), {"aspect": 1}, (100, 100), (0, 0, 1, 1)),
                ("cover", (400, 100), {"limit": 128}, (32, 128), (0, 0.25, 1, 0.5))]:
            rows = loader.pixels(path, task, size, **options)
            assert rows.shape[:2] == shape
            assert part_shown(rows) == pytest.approx(part, abs=0.015), (task, size, options)
        assert loader.shown == (400, 100)
        assert loader.pixels(path, "whole", (100, 100)).shape[1] == min(original[0], 100)


@pytest.mark.parametrize("side", [30, 130, 1000])
def test_resizing_keeps_the_centre(tmp_path, side):
    square = np.pad(np.full((50, 50), 255), 25)
    rows = load(save(tmp_path / "a.png", square), "contain", (side, side))[..., 0]
    for weights in rows.sum(0), rows.sum(1):
        assert np.average(np.arange(side) + 0.5, weights=weights) == pytest.approx(side / 2, 1e-3)


def test_any_part_is_shrunk_as_by_an_exact_lanczos_filter(tmp_path):
    coarse = np.random.default_rng(3).integers(40, 216, (45, 60, 4), np.uint8)
    whole = Image.fromarray(coarse, "RGBA").resize((1000, 750), Image.BILINEAR)
    with Loader() as loader:
        for mode in "L", "LA", "RGB", "RGBA":
            whole.convert(mode).save(tmp_path / "a.png", compress_level=1)
            for x, y, side, width in (0, 0, 1, 900), (0.25, 0.5, 0.25, 100), (0.5, 0, 0.5, 20):
                size = width, width * 3 // 4
                rows = loader.pixels(tmp_path / "a.png", "cover", size, crop=(x, y, side, side))
                box = np.multiply((x, y, x + side, y + side), whole.size * 2)
                expected = whole.convert(mode).convert("RGBA").convert("RGBa").resize(
                    size, Image.LANCZOS, tuple(box))
                error = np.abs(rows - np.asarray(expected))[3:-3, 3:-3]
                assert error.max() <= 3, (mode, width)


def test_any_shape_fits_any_frame(tmp_path):
    random = np.random.default_rng(1)
    with Loader() as loader:
        for _ in range(60):
            width, height, *size = (int(side) for side in 400 ** random.random(4))
            name = random.choice(["a.png", "a.jpg", "a.webp"])
            path = save(tmp_path / name, np.full((height, width, 3), 128))
            rows = loader.pixels(path, "cover", size)
            assert rows.shape == (size[1], size[0], 4)
            assert abs(rows - (128, 128, 128, 255)).max() <= 2, (name, width, height, size)
            assert loader.pixels(path, "contain", size).shape[:2] <= rows.shape[:2]


def test_transparency_is_premultiplied_without_a_fringe(tmp_path):
    source = np.zeros((64, 64, 4))
    source[:, :32], source[:, 32:] = (255, 0, 0, 128), (0, 255, 0, 0)
    path = save(tmp_path / "a.png", source)
    with Loader() as loader:
        rows = loader.pixels(path, "contain", (21, 21))
        assert loader.transparent and rows[..., 1].max() == 0
        assert tuple(rows[10, 2]) == (128, 0, 0, 128)
        rows = loader.pixels(path, "contain", (60, 20), onto=(0, 0, 200), pad=True)
        assert not loader.transparent
        assert tuple(rows[10, 23]) == (128, 0, 100, 255)
        assert (rows[:, :20] == (0, 0, 200, 255)).all() and (rows[:, 20, 0] > 100).all()
        loader.pixels(save(path, np.full((8, 8, 4), 255)))
        assert not loader.transparent


@pytest.mark.parametrize("dress", [
    str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.encode("utf-8-sig"),
    lambda text: f"<!-- {'licence ' * 900}-->\r\n{text}".encode()])
def test_a_drawing_is_sharp_at_any_size(tmp_path, dress):
    (tmp_path / "a.svg").write_bytes(dress(SVG % '<path d="M0 0h20v20H0z" fill="red"/>'))
    rows = load(tmp_path / "a.svg", "whole", (1000, 1000))
    assert rows.shape == (500, 1000, 4)
    assert (rows[:, :500] == (255, 0, 0, 255)).all() and not rows[:, 500:].any()


def test_a_drawing_has_text_and_embedded_pictures_but_the_decoder_opens_no_link(tmp_path):
    red = save(tmp_path / "red.png", np.full((8, 8, 3), (255, 0, 0)))
    embedded = "data:image/png;base64," + base64.b64encode(red.read_bytes()).decode()
    drawing = tmp_path / "a.svg"
    with Loader() as loader:
        for link, shows in (embedded, True), ("red.png", False), (red.as_uri(), False):
            drawing.write_text(SVG % f'<image width="20" height="20" href="{link}"/>')
            assert loader.pixels(drawing, size=(80, 40)).any() == shows
        inked = []
        for letter in "i", "M":
            drawing.write_text(SVG % f'<text y="16" font-size="16">{letter}</text>')
            inked.append(loader.pixels(drawing, size=(80, 40))[..., 3].sum())
        assert 0 < 2 * inked[0] < inked[1]


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.gif", "a.tif"])
def test_a_file_cut_short_is_refused_even_if_the_visible_part_is_whole(tmp_path, name):
    path = save(tmp_path / name, np.random.default_rng(1).integers(0, 256, (600, 200, 3)))
    path.write_bytes(path.read_bytes()[:path.stat().st_size * 9 // 10])
    with Loader() as loader, pytest.raises(Refused, match="cut short"):
        loader.pixels(path, "cover", (160, 90))


def test_other_files_are_refused(tmp_path):
    with Loader() as loader:
        for content in b"%!PS-Adobe-3.0\n" * 9, b"P6 1 1 255 abc", b"x":
            (tmp_path / "a.jpg").write_bytes(content)
            with pytest.raises(Refused, match="not a picture in a known format"):
                loader.pixels(tmp_path / "a.jpg")
        (tmp_path / "a.svg").write_text("<svg><g></svg>")
        with pytest.raises(Refused, match="SVG"):
            loader.pixels(tmp_path / "a.svg")


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    png = bytearray(save(tmp_path / "a.png", np.zeros((8, 8))).read_bytes())
    png[16:24] = struct.pack(">II", 30000, 20000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "a.png").write_bytes(png)
    with Loader() as loader, pytest.raises(Refused, match="30000x20000.*400 megapixels"):
        loader.pixels(tmp_path / "a.png")


@pytest.mark.parametrize("name", ["a.jpg", "a.png[compression=1]", "a.tif[compression=packbits]"])
def test_a_hundred_megapixels_fit_a_small_board(tmp_path, name):
    vips("embed", save(tmp_path / "small.png", np.full((8, 8, 3), (200, 100, 50))), tmp_path / name,
         0, 0, 12000, 8400, "--extend", "copy")
    path = tmp_path / name.partition("[")[0]
    with Loader(RELEASE, most_memory=280 << 20) as loader:
        rows = loader.pixels(path, "cover", (1920, 1080))
    path.unlink()
    assert abs(rows - (200, 100, 50, 255)).max() <= 2


def test_the_memory_cap_holds(tmp_path):
    vips("black", f"{tmp_path}/a.jpg[interlace]", 10000, 10000)
    with Loader(RELEASE, most_memory=150 << 20) as loader, pytest.raises(Refused, match="memory"):
        loader.pixels(tmp_path / "a.jpg", "cover", (320, 180))


def test_measuring_gives_the_upright_size_and_no_pixels(tmp_path):
    exif = Image.Exif()
    exif[0x112] = 6
    with Loader() as loader:
        answer = loader.ask(save(tmp_path / "a.jpg", slopes(40, 20), exif=exif), "measure")
    assert HEADER.unpack(answer)[4:6] == (20, 40)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_saved_crop_has_the_originals_own_pixels(tmp_path, kind):
    with Loader() as loader:
        answer = loader.ask(save(tmp_path / "a.png", slopes(3000, 1000)), kind,
                            crop=(0.1, 0.5, 0.8, 0.25))
    saved = Image.open(io.BytesIO(answer))
    assert saved.format == kind.upper()
    difference = abs(np.asarray(saved) - slopes(3000, 1000).round()[500:750, 300:2700])
    assert difference.max() <= (0 if kind == "png" else 4)
