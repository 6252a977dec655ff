"""What a picture declares of its colours and shape, against the standards' own formulae."""
import io
import struct
import zlib

import numpy as np
import pytest
from clips import ffmpeg
from loader import Loader, Refused
from PIL import Image, ImageCms

SRGB = 0.64, 0.33, 0.3, 0.6, 0.15, 0.06
P3 = 0.68, 0.32, 0.265, 0.69, 0.15, 0.06
BT2020 = 0.708, 0.292, 0.17, 0.797, 0.131, 0.046
# Light in sRGB's primaries, in whites: dark, a skin tone, red, white, and two highlights.
LIGHT = np.array([(0.02,) * 3, (0.4, 0.25, 0.15), (0.45, 0.02, 0.02), (1, 1, 1), (2, 2, 2),
                  (4, 2, 1)])


def to_xyz(primaries):
    x, y = np.reshape([*primaries, 0.3127, 0.329], (4, 2)).T
    xyz = np.array([x / y, np.ones(4), (1 - x - y) / y])
    return xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3])


def in_gamut(light, primaries):
    return light @ (np.linalg.inv(to_xyz(primaries)) @ to_xyz(SRGB)).T


def encoded(light):
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * abs(light) ** (1 / 2.4) - 0.055)


def pq(light):
    power = (light * 203 / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


def hlg(light):
    """With the system gamma on each channel, as FFmpeg writes it and clips are shown."""
    scene = (light * 203 / 1000) ** (1 / 1.2)
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene),
                    0.17883277 * np.log(abs(12 * scene - 0.28466892)) + 0.55991073)


def on_screen(light, peak):
    """Kept up to half of white; from there the Möbius curve of slope 1 that takes `peak` to 1."""
    most = light.max(1, keepdims=True)
    pole = 0.5 * (peak - 0.5) / (peak - 1)
    fitted = np.where(most > 0.5, 0.5 + (most - 0.5) * pole / (most - 0.5 + pole), most)
    return 255 * encoded(light * fitted / most)


def patches(values):
    return np.tile(np.repeat(values, 16, 0), (16, 1, 1))


def png(values, **chunks):
    """In 16 bits, with these chunks."""
    rows = (patches(values) * 65535).round().astype(">u2")
    chunks = {"IHDR": struct.pack(">2I5B", rows.shape[1], 16, 16, 2, 0, 0, 0), **chunks,
              "IDAT": zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I4s", len(data), name.encode()) + data
        + struct.pack(">I", zlib.crc32(name.encode() + data)) for name, data in chunks.items())


def float_tiff(values):
    rows = patches(values).astype("<f4")
    tags = {256: rows.shape[1], 257: 16, 258: 32, 259: 1, 262: 2, 273: 8, 277: rows.shape[2],
            278: 16, 279: rows.nbytes, **({338: 2} if rows.shape[2] == 4 else {}), 339: 3}
    return (b"II*\0" + struct.pack("<I", 8 + rows.nbytes) + rows.tobytes()
            + struct.pack("<H", len(tags))
            + b"".join(struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags.items())
            + bytes(4))


def radiance(values):
    power = np.floor(np.log2(values.max(1, keepdims=True))) + 1
    rows = patches(np.hstack([values * 2 ** (8 - power), power + 128])).astype(np.uint8)
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X %d\n" % rows.shape[1] + rows.tobytes()


def by_ffmpeg(path, values, *options):
    rows = patches(values)
    planes = rows.transpose(2, 0, 1)[[1, 2, 0, 3][:rows.shape[2]]]
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gbrapf32le" if len(planes) == 4 else "gbrpf32le", "-s",
           f"{rows.shape[1]}x16", "-i", "-", *options, path, given=planes.astype("<f4").tobytes())
    return path.read_bytes()


def tags(primaries, transfer):
    """As a filter: from version 7, FFmpeg prefers the frames' tags to its options."""
    return f"setparams=color_primaries={primaries}:color_trc={transfer}"


def avif(folder, values, primaries, transfer):
    filters = "scale=out_color_matrix=bt2020,format=yuv444p10le," + tags(primaries, transfer)
    return by_ffmpeg(folder / "a.avif", values, "-vf", filters, "-crf", 1, "-cpu-used", 8,
                     "-colorspace", "bt2020nc")


def with_peak(content, nits):
    """In the place of `pixi`, which nothing needs."""
    at = content.index(b"\0\0\0\x10pixi")
    grown = bytearray(content[:at] + struct.pack(">I4s2H", 12, b"clli", nits, 0)
                      + content[at + 16:] + bytes(4))
    for box in b"meta", b"iprp", b"ipco":
        size_at = grown.index(box) - 4
        struct.pack_into(">I", grown, size_at, struct.unpack_from(">I", grown, size_at)[0] - 4)
    data_at = grown.index(b"mdat") - 4
    size = struct.unpack_from(">I", grown, data_at)[0]
    return bytes(grown[:data_at] + struct.pack(">I4s4x", size + 4, b"mdat") + grown[data_at + 8:-4])


def with_codes(profile, codes):
    """In the place of its copyright."""
    at = struct.unpack_from(">I", profile, profile.index(b"cprt") + 4)[0]
    tag = b"cicp" + bytes(4) + bytes(codes)
    return profile[:at].replace(b"cprt", b"cicp") + tag + profile[at + len(tag):]


def shown(loader, folder, content):
    (folder / "picture").write_bytes(content)
    return loader.pixels(folder / "picture")[8, 8::16]


def test_hdr_is_fitted_to_the_screen_alike_in_every_format(tmp_path):
    wide, usual = in_gamut(LIGHT, BT2020), 1000 / 203
    profile = with_codes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
                         (9, 16, 0, 1))
    files = {
        "avif pq": (avif(tmp_path, pq(wide), "bt2020", "smpte2084"), usual),
        "avif hlg": (avif(tmp_path, hlg(wide), "bt2020", "arib-std-b67"), usual),
        "avif bright": (with_peak(avif(tmp_path, pq(wide), "bt2020", "smpte2084"), 4000),
                        4000 / 203),
        "exr": (by_ffmpeg(tmp_path / "a.exr", LIGHT), 4),
        "png pq": (png(pq(wide), cICP=bytes([9, 16, 0, 1])), usual),
        "png hlg": (png(hlg(wide) * 219 / 255 + 16 / 255, cICP=bytes([9, 18, 0, 0])), usual),
        "png bright": (png(pq(wide), cICP=bytes([9, 16, 0, 1]),
                           cLLI=struct.pack(">2I", 4000_0000, 0)), 4000 / 203),
        "profile": (png(pq(wide), iCCP=b"a\0\0" + zlib.compress(profile)), usual),
        "jxl": (by_ffmpeg(tmp_path / "a.jxl", pq(wide), "-pix_fmt", "rgb48le", "-distance", 0,
                          "-vf", tags("bt2020", "smpte2084")), 10000 / 203),
        "tiff": (float_tiff(LIGHT), 4),
        "radiance": (radiance(LIGHT), 4),
    }
    with Loader() as loader:
        for name, (content, peak) in files.items():
            got = shown(loader, tmp_path, content)
            assert abs(got[:, :3] - on_screen(LIGHT, peak)).max() <= 4, name
            assert (got[:, 3] == 255).all(), name


def test_floats_keep_their_transparency_and_survive_what_is_no_number(tmp_path):
    values = np.array([(0.4, 0.2, 0.1, 1), (0.4, 0.2, 0.1, 0.5), (np.nan, np.inf, -1, 1)])
    premultiplied = np.hstack([values[:2, :3] * values[:2, 3:], values[:2, 3:]])
    expected = 255 * np.hstack([encoded(values[:2, :3]) * values[:2, 3:], values[:2, 3:]])
    with Loader() as loader:
        for content in by_ffmpeg(tmp_path / "a.exr", premultiplied), float_tiff(values):
            assert abs(shown(loader, tmp_path, content)[:2] - expected).max() <= 2


def test_a_declared_gamut_and_gamma_are_honoured(tmp_path):
    light = LIGHT[:4]
    points = struct.pack(">8I", *(round(1e5 * each) for each in (0.3127, 0.329, *P3)))
    linear = struct.pack(">I", 100000)
    files = {
        "nclx": avif(tmp_path, encoded(in_gamut(light, P3)), "smpte432", "iec61966-2-1"),
        "cICP": png(encoded(in_gamut(light, P3)), cICP=bytes([12, 13, 0, 1]), gAMA=linear),
        "cHRM": png(in_gamut(light, P3) ** (1 / 1.8), gAMA=struct.pack(">I", 55556), cHRM=points),
        "gAMA": png(light, gAMA=linear),
        "2.2": png(encoded(light), gAMA=struct.pack(">I", 45455)),
        "sRGB wins": png(encoded(light), sRGB=b"\0", gAMA=linear),
        "nonsense": png(encoded(light), gAMA=bytes(4), cHRM=bytes(32)),
    }
    with Loader() as loader:
        for name, content in files.items():
            got = shown(loader, tmp_path, content)[:, :3]
            assert abs(got - 255 * encoded(light)).max() <= (3 if name == "nclx" else 1), name


def saved(kind, image, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    image = Image.new("RGB", (40, 20), "white")
    image.paste("black", (0, 0, 20, 10))
    with Loader() as loader:
        for kind, dpi, size in (("TIFF", (204, 102), (40, 40)), ("PNG", (100, 200), (80, 20)),
                                ("JPEG", (300, 100), (40, 60)), ("JPEG", (72, 1), (40, 20))):
            (tmp_path / "a").write_bytes(saved(kind, image, dpi=dpi))
            dark = loader.pixels(tmp_path / "a")[..., 0] < 128
            assert (dark.shape[::-1], dark.mean()) == (size, 0.25), kind


def test_a_photo_with_a_gain_map_shows_its_base(tmp_path):
    base, gains = Image.new("RGB", (16, 16), (200, 100, 50)), Image.new("RGB", (16, 16))
    with Loader() as loader:
        got = shown(loader, tmp_path, saved("MPO", base, save_all=True, append_images=[gains]))
    assert abs(got[0, :3] - (200, 100, 50)).max() <= 2


def test_rarer_formats_are_drawn_and_the_rest_are_named_truly(tmp_path):
    colour = 200, 100, 50
    image = Image.new("RGB", (48, 48), colour)
    photoshop = (b"8BPS" + struct.pack(">H6xH2I2H3IH", 1, 3, 48, 48, 8, 3, 0, 0, 0, 0)
                 + b"".join(bytes([value]) * 48 * 48 for value in colour))
    strange = bytearray(saved("TIFF", image))
    struct.pack_into("<H", strange, strange.index(struct.pack("<2HI", 259, 3, 1)) + 8, 34712)
    with Loader() as loader:
        for content in (photoshop, saved("ICO", image, sizes=[(16, 16), (48, 48), (32, 32)]),
                        saved("ICO", image, bitmap_format="bmp"), saved("TGA", image),
                        saved("TGA", image, compression="tga_rle"), saved("JPEG2000", image)):
            (tmp_path / "a").write_bytes(content)
            rows = loader.pixels(tmp_path / "a")
            assert rows.shape == (48, 48, 4) and (rows == (*colour, 255)).all(), content[:8]
    with Loader() as loader:
        image.paste("black", (0, 0, 48, 8))
        for upward in -1, 1:
            assert not shown(loader, tmp_path, saved("TGA", image.resize((48, 96)),
                                                     orientation=upward))[:, :3].any()
        try:  # whether it can be read depends on the version of ImageMagick
            inks = (b"8BPS" + struct.pack(">H6xH2I2H3IH", 1, 4, 48, 48, 8, 4, 0, 0, 0, 0)
                    + b"\xff" * 4 * 48 * 48)
            assert shown(loader, tmp_path, inks).min() > 240
        except Refused as refusal:
            assert "in CMYK cannot be read here" in str(refusal)
        deep = float_tiff(np.array([colour] * 3)).replace(  # of 32-bit integers
            struct.pack("<3f", *colour), struct.pack("<3I", *(value << 24 for value in colour))
        ).replace(struct.pack("<2H2I", 339, 4, 1, 3), struct.pack("<2H2I", 339, 4, 1, 1))
        assert (shown(loader, tmp_path, deep) == (*colour, 255)).all()
        for compression in "raw", "tiff_lzw", "jpeg":
            ycbcr = saved("TIFF", Image.new("RGB", (48, 48), colour).convert("YCbCr"),
                          compression=compression)
            assert abs(shown(loader, tmp_path, ycbcr)[:, :3] - colour).max() <= 3, compression
    with Loader() as loader:
        for content, cause in ((saved("TIFF", image, tiffinfo={50706: b"\1\4\0\0"}), "raw file"),
                               (b"<!DOCTYPE html><html>Not found", "its format is: HTML"),
                               (strange, "kind that cannot be read")):
            (tmp_path / "a").write_bytes(content)
            with pytest.raises(Refused, match=cause):
                loader.pixels(tmp_path / "a")
