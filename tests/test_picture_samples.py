"""Every sample picture, against its stated right result and other decoders."""
import io
import json
import subprocess
import tarfile

import numpy as np
import pytest
from harness import SHARED, needs_shared
from loader import Loader, load
from PIL import Image, ImageCms, ImageOps
from test_picture_colours import encoded

CORPUS = SHARED / "corpus"
pytestmark = needs_shared


def as_a_browser_shows(path):
    """By Pillow: the first frame, upright, in sRGB."""
    image = Image.open(path)
    profile = image.info.get("icc_profile")
    image = ImageOps.exif_transpose(image)
    if profile:
        image = ImageCms.profileToProfile(image, io.BytesIO(profile),
                                          ImageCms.createProfile("sRGB"), outputMode="RGB")
    return image.convert("RGBA")


def premultiplied(rows):
    rows = np.array(rows, float)
    rows[..., :3] *= rows[..., 3:] / 255
    return rows


def test_png_suite():
    files = sorted((CORPUS / "pngsuite").glob("*.png"))
    assert len(files) == 161
    with tarfile.open(CORPUS / "pngsuite-reference-json.tar.xz") as archive:
        samples = {entry.name: json.load(archive.extractfile(entry))
                   for entry in archive if entry.name.endswith(".json")}
    with Loader() as loader:
        for path in files:
            rows = loader.pixels(path)
            original = Image.open(path)
            expected = np.reshape(samples[f"json/{path.stem}.json"], (*original.size[::-1], 4))
            expected = expected / (257 if path.stem.endswith("16") else 1)
            is_square = len(set(original.info.get("aspect", [1]))) == 1
            if not is_square:
                expected = np.array(original.resize((32, 32), Image.BICUBIC).convert("RGBA"), float)
            if abs((power := 1 / original.info.get("gamma", 1 / 2.2)) - 2.2) > 0.03:
                expected[..., :3] = 255 * encoded((expected[..., :3] / 255) ** power)
            error = abs(rows - premultiplied(expected))
            assert (error.max() if is_square else error.mean()) <= 2, path.name


@pytest.mark.parametrize("folder", ["exif", "photos", "jpeg", "png"])
def test_photographs(folder):
    files = [path for path in (CORPUS / folder).iterdir() if path.name != "cmyk.jpg"]
    assert files
    with Loader() as loader:
        for path in files:
            rows = loader.pixels(path, "contain", (300, 300))
            expected = as_a_browser_shows(path)
            assert loader.original == expected.size
            expected = expected.convert("RGB").resize(rows.shape[1::-1], Image.LANCZOS,
                                                      reducing_gap=3)
            assert abs(rows[..., :3] - np.asarray(expected)).mean() < 3, path.name


def test_cmyk_with_no_profile_is_not_a_negative():
    rows = load(CORPUS / "jpeg/cmyk.jpg")
    naive = np.asarray(as_a_browser_shows(CORPUS / "jpeg/cmyk.jpg"))
    assert np.corrcoef(rows[..., :3].ravel(), naive[..., :3].ravel())[0, 1] > 0.9


def test_wide_gamut_red_is_flat():
    assert abs(load(CORPUS / "jpeg/p3-red.jpg")[:800, :, :3] - (255, 0, 0)).mean() < 3


@pytest.mark.parametrize("folder", ["webp", "gif"])
def test_first_frames_are_exact(folder):
    files = list((CORPUS / folder).iterdir())
    assert files
    with Loader() as loader:
        for path in files:
            difference = abs(loader.pixels(path) - premultiplied(as_a_browser_shows(path)))
            assert difference.max() <= 0.51, path.name


def test_avif_and_heic():
    with Loader() as loader:
        found = {path.name: loader.pixels(path)
                 for folder in ("avif", "heic") for path in (CORPUS / folder).iterdir()}
    assert {name: rows.shape[1::-1] for name, rows in found.items()} == {
        "photo.avif": (403, 302), "grid.avif": (1024, 770), "alpha-rotated.avif": (256, 512),
        "photo.heic": (1280, 854), "odd-size.heic": (451, 461)}

    png = subprocess.run(["ffmpeg", "-v", "error", "-i", CORPUS / "avif/photo.avif", "-c:v", "png",
                          "-f", "image2pipe", "-"], check=True, capture_output=True).stdout
    assert abs(found["photo.avif"][..., :3] - np.asarray(Image.open(io.BytesIO(png)))).mean() < 3

    steps = abs(np.diff(found["grid.avif"], axis=0)).mean((1, 2))
    assert steps.min() > 0 and steps[153::154].max() < 3 * steps.mean()

    # Black letters, solid on a see-through ground, only coincide if both planes were turned.
    turned = found["alpha-rotated.avif"]
    letters = turned[..., :3].max(2) < 20
    assert turned[..., 3][letters].mean() > 250 > turned[..., 3][~letters].mean()

    sky, river = found["photo.heic"][:100, 400:800], found["photo.heic"][-200:, :300]
    assert sky[..., 2].mean() > 200 > 100 > river[..., 2].mean()
    assert abs(np.diff(found["odd-size.heic"], axis=1)).max() < 30


@pytest.mark.parametrize("name", ["squirrel.svg", "illustration.svg"])
def test_drawings_are_sharp_on_a_clear_ground(name):
    alpha = load(CORPUS / "svg" / name, "contain", (2000, 2000))[..., 3]
    assert max(alpha.shape) == 2000 and alpha[0, -1] == 0
    assert 0 < ((alpha > 0) & (alpha < 255)).sum() < 0.06 * (alpha == 255).sum()
