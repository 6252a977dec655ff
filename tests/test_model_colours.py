"""The model scene, against a ball that is ray-traced here."""
import re
import struct
import subprocess

import models
import numpy as np
import pytest
from harness import SHARED, Player, needs_shared, read_png, wait_for

SIDE = 160
GROUND = np.array([40, 80, 120])
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
CLAMP, MIRROR, REPEAT = 33071, 33648, 10497
DOWN, ACROSS = (np.indices((75, 100)) + 0.5) / np.array([75, 100])[:, None, None]
RAMPS = np.dstack([30 + 200 * ACROSS, 30 + 200 * DOWN, 220 - 150 * ACROSS * DOWN]).round()


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def linear(srgb):
    return np.where(srgb < 10.3, srgb / 255 / 12.92, ((srgb / 255 + 0.055) / 1.055) ** 2.4)


def encoded(light):
    return 255 * (1.055 * np.clip(light, 0.003, 1) ** (1 / 2.4) - 0.055)


def ball(first=0, last=32):
    """A unit sphere, or some of its 32 rings from the top."""
    tilt, turn = np.meshgrid(np.arange(first, last + 1) * np.pi / 32,
                             np.arange(49) % 48 * np.pi / 24, indexing="ij")
    at = models.on_sphere(tilt, turn).reshape(-1, 3).round(6) + 0.0
    grid = np.arange(len(at)).reshape(tilt.shape)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return {"POSITION": at, "NORMAL": at, "TEXCOORD_0": uv_of(at),
            "triangles": np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)}


def uv_of(at):
    return 0.5 + at[..., :2] * [0.45, -0.45]


class Trace:
    """The unit sphere from 3 away, through 45 degrees, as the turntable first holds it."""

    def __init__(self, side=SIDE, far_side=False):
        y, x = np.indices((side, side)) + 0.5 - side / 2
        ray = unit(np.dstack([x, -y, np.full_like(x, -side / 2 / np.tan(np.pi / 8))]))
        self.to_eye, square = -ray, 9 * ray[..., 2] ** 2 - 8
        self.inside, self.outside = square > 0.12, square < -0.06
        depth = -3 * ray[..., 2] + (1 if far_side else -1) * np.sqrt(np.abs(square))
        self.normal = ray * depth[..., None] + [0, 0, 3]
        (cp, cy), (sp, sy) = np.cos([0.3, -0.35]), np.sin([0.3, -0.35])
        self.at = (self.normal @ np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
                   @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]))
        self.uv = uv_of(self.at)

    def rings(self, first, last):
        ring = np.arccos(np.clip(self.at[..., 1], -1, 1)) * 32 / np.pi
        return self.inside & (ring > first + 0.4) & (ring < last - 0.4)

    def lit(self, colour, metal=0, roughness=0.6, glow=0):
        """Lambert, GGX and Schlick, under the lights of the showcase."""
        def cosine(one, other):
            return np.maximum((one * other).sum(-1, keepdims=True), 0)

        key, fill, rim = np.array([[-0.5, 0.62, 0.6], [0.8, 0.05, 0.6], [0.55, 0.55, -0.63]])
        normal, facing = self.normal, cosine(self.normal, self.to_eye)
        falling = (0.22 + 0.08 * normal[..., 1:2] + 0.72 * cosine(normal, key)
                   + 0.22 * cosine(normal, fill) + 0.55 * cosine(normal, rim))
        back = 2 * facing * normal - self.to_eye
        room = 0.3 + 0.2 * back[..., 1:2] + 0.7 * cosine(back, fill) ** 4 + 0.5 * cosine(back, rim)
        square = (roughness ** 2 + 0.06) ** 2
        ggx = square / (cosine(normal, unit(key + self.to_eye)) ** 2 * (square - 1) + 1) ** 2
        mirrored = (0.72 * cosine(normal, key) * ggx / 4
                    + room * (1 - roughness) + 0.6 * falling * roughness)
        fresnel = 0.04 + 0.5 * (1 - roughness) * (1 - facing) ** 5
        albedo = linear(np.asarray(colour))
        return encoded(metal * albedo * mirrored + glow
                       + (1 - metal) * (albedo * falling + fresnel * mirrored))


BALL = Trace()


def sample(picture, uv, wraps=(REPEAT, REPEAT)):
    def texels(along, count, wrap):
        along = {CLAMP: along, REPEAT: along % 1, MIRROR: 1 - np.abs(1 - along % 2)}[wrap]
        return np.clip((along * count).astype(int), 0, count - 1)
    return picture[texels(uv[..., 1], len(picture), wraps[1]),
                   texels(uv[..., 0], picture.shape[1], wraps[0])]


def assert_shows(picture, expected, where=BALL.inside, slack=4, share=0.99):
    assert where.sum() > 200
    assert np.quantile(np.abs(picture - expected).max(-1)[where], share) <= slack


def textured(index=0, **more):
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": index, **more}}, **UNLIT}


def obj(mesh, head="", colours=None):
    rows = mesh["POSITION"] if colours is None else np.hstack([mesh["POSITION"], colours])
    return (head + "".join("v " + " ".join(map(str, row)) + "\n" for row in rows)
            + "".join(f"vt {u} {1 - v}\n" for u, v in mesh["TEXCOORD_0"])
            + "".join("f {0}/{0} {1}/{1} {2}/{2}\n".format(*row + 1) for row in mesh["triangles"]))


def meshlab_ply(mesh, uvs, encoding):
    header = (f"ply\nformat {encoding} 1.0\ncomment TextureFile skin.png\n"
              f"element vertex {len(mesh['POSITION'])}\n"
              "property float x\nproperty float y\nproperty float z\n"
              f"element face {len(uvs)}\nproperty list uchar int vertex_indices\n"
              "property list uchar float texcoord\nend_header\n").encode()
    faces = [(3, *corners, 6, *uv.flat) for corners, uv in zip(mesh["triangles"], uvs)]
    if encoding == "ascii":
        rows = (" ".join(map(str, row)) + "\r\n" for row in [*mesh["POSITION"], *faces])
        return header + "".join(rows).encode()
    order = "<" if "little" in encoding else ">"
    return header + mesh["POSITION"].astype(f"{order}f4").tobytes() + b"".join(
        struct.pack(f"{order}B3iB6f", *face) for face in faces)


def coloured_ply(mesh, colours):
    rows = np.zeros(len(colours), [("at", "<f4", 3), ("colour", "u1", 3)])
    rows["at"], rows["colour"] = mesh["POSITION"], colours
    return models.ply(rows, mesh["triangles"]).replace(
        b"float z\n", b"float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n")


def place(show, *files):
    """Side by side, each a file's name and perhaps more keys."""
    show.write("show.ini", "[scene all]\nbackground = #285078\n" + "".join(
        f"[zone z{i}]\nat = {i / len(files)}, 0, {1 / len(files)}, 1\ntype = model\nspin = 0\n"
        f"shadow = no\nmodel = {file}\n" for i, file in enumerate(files)))


def render(show, *files, arguments=(), side=SIDE):
    place(show, *files)
    return np.hsplit(show.render(*arguments, size=(side * len(files), side)), len(files))


def problems(show):
    return "\n".join(show.stats["status"]["problems"])


@pytest.mark.parametrize("like", ["pi3", "mali400"])
def test_materials_are_lit_in_linear_light(show, like):
    colour, glow = np.array([200, 120, 60]), np.array([0, 0.2, 0.3])
    finishes = (0, 0.25), (0, 0.9), (1, 0.35)
    for i, (metal, roughness) in enumerate(finishes):
        show.write(f"{i}.glb", models.painted([{**ball(), "material": {"pbrMetallicRoughness": {
            "baseColorFactor": [*linear(colour), 1], "metallicFactor": metal,
            "roughnessFactor": roughness}}}]))
    pale = RAMPS // 2 + 70  # in the darkest colours, the shader's gamma of 2.2 is not quite sRGB
    finish = np.dstack([0 * DOWN, 70 + 50 * DOWN, 255 * ACROSS]).round()
    show.write("maps.glb", models.painted([{**ball(), "material": {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
                                 "metallicRoughnessTexture": {"index": 1}},
        "emissiveFactor": glow.tolist(), "emissiveTexture": {"index": 0}}}],
        [models.encoded(pale), models.encoded(finish)]))
    *plain, mapped = render(show, "0.glb", "1.glb", "2.glb", "maps.glb", arguments=("--like", like))
    for picture, finish_of_it in zip(plain, finishes):
        assert_shows(picture, BALL.lit(colour, *finish_of_it), slack=7)
        assert_shows(picture, GROUND, BALL.outside, 0, 1)
    colours, finish = sample(pale, BALL.uv), sample(finish, BALL.uv) / 255
    expected = BALL.lit(colours, finish[..., 2:], finish[..., 1:2], glow * linear(colours))
    assert_shows(mapped, expected, slack=9)


def test_a_texture_is_the_same_wherever_it_is_kept(show):
    png = models.encoded(RAMPS)
    mesh = [{**ball(), "material": textured()}]
    show.write("a.glb", models.painted(mesh, [png]))
    show.write("buffer.gltf", models.painted(mesh, [png], binary=False))
    show.write("uri.gltf", models.painted(mesh, [models.data_uri(png)], binary=False)
               .replace("/", "\\/"))
    # An opaque material takes no notice of alpha.
    show.write("Maps/Côté 1.PNG", models.encoded(np.dstack([RAMPS, 0 * DOWN])))
    show.write("file.gltf", models.painted(mesh, ["maps/c%C3%B4t%C3%A9%201.png"], binary=False))
    show.write("scan/a.obj",
               obj(ball(), "mtllib .\\My Scan.mtl\nusemtl skin\n").replace("\n", "\r\n"))
    show.write("scan/my scan.MTL", "\ufeffnewmtl skin\r\nKd 0.5 0.5 0.5\r\nTr 1\r\nillum 0\r\n"
                                   "map_Kd C:\\Users\\Zoë\\Desktop\\Skin 1.jpg\r\n")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0"
    show.write("scan/skin 1.JPG",
               models.encoded(RAMPS, "JPEG", quality=98, subsampling=0, exif=exif))
    for picture in render(show, "a.glb", "buffer.gltf", "uri.gltf", "file.gltf", "scan/a.obj"):
        assert_shows(picture, sample(RAMPS, BALL.uv))
    assert not problems(show)


def test_each_material_has_its_own_wrap_transform_and_set(show):
    wide = {"KHR_texture_transform": {"scale": [3, 5], "offset": [-1, -2.2]}}
    turned = {"KHR_texture_transform": {"scale": [0.7, 0.4], "offset": [0.1, 0.5], "rotation": 0.5}}
    wraps = (MIRROR, CLAMP), (CLAMP, REPEAT), (REPEAT, MIRROR)
    edges = 0, 9, 12, 15, 18, 32
    materials = [*(textured(i, extensions=wide) for i in range(3)), textured(extensions=turned),
                 textured(texCoord=1)]
    meshes = [{**ball(*edges[i:i + 2]), "material": each} for i, each in enumerate(materials)]
    meshes[4]["TEXCOORD_1"] = meshes[4]["TEXCOORD_0"][:, ::-1]
    show.write("ramps.png", RAMPS)
    show.write("a.glb", models.painted(meshes, ["ramps.png"] * 3,
                                       [{"wrapS": s, "wrapT": t} for s, t in wraps]))
    fine = Trace(2 * SIDE)
    turn = [[np.cos(0.5), -np.sin(0.5)], [np.sin(0.5), np.cos(0.5)]]
    expected = [*(sample(RAMPS, fine.uv * [3, 5] - [1, 2.2], each) for each in wraps),
                sample(RAMPS, fine.uv * [0.7, 0.4] @ turn + [0.1, 0.5]),
                sample(RAMPS, fine.uv[..., ::-1])]
    picture, = render(show, "a.glb", side=2 * SIDE)
    for i, each in enumerate(expected):
        assert_shows(picture, each, fine.rings(*edges[i:i + 2]), share=0.9)


def test_a_map_of_an_obj_is_moved_scaled_and_clamped(show):
    """In libraries with a stray first line, one of them as Notepad's "Unicode"."""
    show.write("2 ramps.png", RAMPS)
    cases = {"-s 0.5 2 1 -o 0.25 -0.5 0 -clamp on": ((0.5, 2), (0.25, -0.5)),
             "-bm 1 -o .2\t-s 0.6 0.7": ((0.6, 0.7), (0.2, 0))}
    for i, options in enumerate(cases):
        library = f"Ns 9\r\nnewmtl a\r\nillum 0\r\n\tmap_Kd {options} ./2 ramps.png\r\n"
        show.write(f"{i}.mtl", library.encode(("utf-8", "utf-16")[i]))
        show.write(f"{i}.obj", obj(ball(), f"mtllib {i}.mtl\nusemtl a\n"))
    for picture, (scale, offset) in zip(render(show, "0.obj", "1.obj"), cases.values()):
        upward = ([0, 1] + BALL.uv * [1, -1]) * scale + offset
        assert_shows(picture, sample(RAMPS, [0, 1] + upward * [1, -1], (CLAMP, CLAMP)))
    assert not problems(show)


def test_all_that_is_not_drawn_is_named_once(show):
    rough = {"normalTexture": {"index": 0}, "occlusionTexture": {"index": 0}}
    show.write("a.glb", models.painted([{**ball(0, 9), "material": rough},
                                        {**ball(9), "material": {**rough, "doubleSided": True}}],
                                       [models.encoded(RAMPS)]))
    show.write("b.mtl", "newmtl a\nmap_Bump -bm 2 b.png\nmap_Ns n.png\nmap_d d.png\n")
    show.write("b.obj", obj(ball(), "mtllib b.mtl\nusemtl a\n"))
    render(show, "a.glb", "b.obj", side=32)
    for listed in problems(show), show.check(status=None):
        assert sorted(re.findall(r'"[ab][^(\n]*\w', listed)) == [
            '"a.glb" is shown without its normal maps and its occlusion maps',
            '"b.obj" is shown without its bump or displacement maps, its maps of shine'
            ' and a map_d that is another file than its map_Kd']


def test_it_stands_clear_of_the_caption_from_its_first_frame(show):
    show.write("a.glb", models.painted([{**ball(), "material": {
        **UNLIT, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}}]))
    show.write("show.ini", "[scene a]\ntype = model\nmodel = a.glb\nspin = 0\nshadow = no\n"
                           "background = #00ff00\ncaption = A ball\n")
    column = show.render(size=(320, 180), at=1)[:, 160]
    assert show.stats["frames_drawn"] == 1
    rows = np.nonzero(column[:, 0] > 250)[0]
    ball_ends = rows[0] + np.argmax(column[rows[0]:, 0] <= 250)
    assert ball_ends - rows[0] > 100 and (column[ball_ends + 1:ball_ends + 6] == [0, 255, 0]).all()


def test_vertex_colours_in_each_format(show):
    mesh = ball()
    colours = 128 + 100 * mesh["POSITION"]
    show.write("a.ply", coloured_ply(mesh, colours.round()))
    show.write("a.obj", obj(mesh, colours=colours / 255))
    show.write("a.glb", models.painted([{**mesh, "COLOR_0": linear(colours)}]))
    files = [f"a.{kind}\nlight = no" for kind in ("ply", "obj", "glb")]
    *unlit, lit = render(show, *files, "a.ply")
    for picture in unlit:
        assert_shows(picture, 128 + 100 * BALL.at, slack=2)
    assert_shows(lit, BALL.lit(128 + 100 * BALL.at), slack=7)


def test_alpha_masks_and_blends_and_shows_back_faces_if_two_sided(show):
    show.write("a.png", np.dstack([RAMPS, 255 * ACROSS]))
    cases = [{"alphaMode": "MASK", "alphaCutoff": 0.6}, {"alphaMode": "MASK", "doubleSided": True},
             {"alphaMode": "BLEND", "doubleSided": True}]
    for i, case in enumerate(cases):
        show.write(f"{i}.glb",
                   models.painted([{**ball(), "material": {**textured(), **case}}], ["a.png"]))
    # A mirror must not turn a one-sided model inside out, though it has no normals to tell by.
    bare = {name: rows for name, rows in ball().items() if name != "NORMAL"}
    show.write("mirrored.glb", models.painted(
        [{**bare, "POSITION": bare["POSITION"] * [1, 1, -1], "material": textured(),
          "triangles": bare["triangles"][:, ::-1]}],
        ["a.png"], nodes=[{"mesh": 0, "scale": [1, 1, -1]}]))
    one, two, blended, mirrored = render(show, "0.glb", "1.glb", "2.glb", "mirrored.glb")

    def over(under, trace, alpha):
        return under + (sample(RAMPS, trace.uv) - under) * alpha(trace.uv[..., :1])

    back = Trace(far_side=True)
    assert_shows(one, over(GROUND, BALL, lambda u: u > 0.6), share=0.97)
    assert_shows(two, over(over(GROUND, back, lambda u: u > 0.5), BALL, lambda u: u > 0.5),
                 share=0.95)
    assert_shows(blended, over(over(GROUND, back, lambda u: u), BALL, lambda u: u))
    assert_shows(mirrored, sample(RAMPS, BALL.uv))


def test_a_texture_past_the_limit_is_shrunk_and_does_not_shimmer(show):
    noise = np.random.default_rng(1).integers(-25, 25, (600, 2500, 1))
    path = show.write("a.tif", sample(RAMPS, np.dstack(np.meshgrid(np.arange(2500) / 2500,
                                                                   np.arange(600) / 600))) + noise)
    subprocess.run(["vips", "thumbnail", path, show.scratch / "small.png", "100", "--height", "75",
                    "--size", "force"], check=True)
    show.write("a.glb", models.painted([{**ball(), "material": textured()}], ["a.tif"]))
    show.write("show.ini", "[scene a]\ntype = model\nmodel = a.glb\n")
    picture = show.render("--like", "pi3", size=(SIDE, SIDE))
    assert show.stats["status"]["textures"] == ["2048x492"]
    assert_shows(picture, sample(read_png(show.scratch / "small.png"), BALL.uv), slack=6)


def test_what_is_missing_is_named_and_the_rest_plays_in_its_plain_colour(show):
    (show.scratch / "secret.png").write_bytes(models.encoded(RAMPS))
    (show.folder / "link.png").symlink_to(show.scratch / "secret.png")
    show.write("short.png", models.encoded(RAMPS)[:200])
    causes = {"lost.png": 'no file "lost.png"', "../secret.png": "outside the show's folder",
              "link.png": "outside the show's folder", "short.png": "cut short or damaged",
              str(show.scratch / "secret.png"): "outside the show's folder"}
    show.write("a.mtl", "".join(f"newmtl m{i}\nKd 0.8 0.4 0.2\nKs 1 1 1\nNs 13.4\nmap_Kd {name}\n"
                                for i, name in enumerate(causes)))
    lines = obj(ball(), "mtllib renamed.mtl\n").splitlines()
    for i in range(len(causes)):
        lines.insert(-3072 + 600 * i, f"usemtl m{i}")
    show.write("a.obj", "\n".join(lines) + "\n")
    show.write("b.obj", obj(ball(), "mtllib gone.mtl\n"))
    plain, plaster = render(show, "a.obj", "b.obj")
    assert_shows(plain, BALL.lit([204, 102, 51]), slack=7)
    assert_shows(plaster, BALL.lit([222, 214, 201]), slack=7)
    listed = show.check(status=None)
    for name, cause in causes.items():
        assert re.search(f'show.ini:8: .*"a.obj" is shown without its texture "{name}": .*{cause}',
                         listed)
    assert '"b.obj" is shown without its materials: no file "gone.mtl"' in listed


@pytest.mark.parametrize("charts, cells", [(4, 32), (120, 1)], ids=["few seams", "all seams"])
def test_a_scan_is_simplified_without_tearing_its_texture(show, charts, cells):
    mesh, atlas = models.scan(charts, cells, 960, lumps=0)
    # The sphere's missing pole, so that it is framed as the ball is.
    pole = {"POSITION": [[0, -1, 0], [0.3, -0.9, 0], [0, -0.9, 0.3]], "triangles": [[0, 1, 2]]}
    show.write("a.glb", models.painted([{**mesh, "material": textured()}, pole],
                                       [models.encoded(atlas, compress_level=1)]))
    show.write("show.ini", "[scene a]\ntype = model\nmodel = a.glb\n")
    picture = show.render("--set", "display.quality=light", size=(720, 720))
    assert 18000 < show.stats["status"]["triangles"] <= 24000
    fine = Trace(720)
    middle = fine.inside & (fine.normal[..., 2] > 0.75)
    assert_shows(picture, 128 + 120 * fine.at, middle, 6 if charts == 4 else 12, 0.99)


def test_a_flat_scan_keeps_the_colours_of_its_vertices(show):
    """Its shape alone would need two triangles."""
    y, x = np.indices((150, 150)).reshape(2, -1) / 149 * 2 - 1
    grid = np.arange(len(x)).reshape(150, 150)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    mesh = {"POSITION": np.stack([x, y, 0 * x], -1),
            "triangles": np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)}
    show.write("a.ply", coloured_ply(mesh, (128 + 100 * np.sin(20 * x) * np.sin(20 * y))[:, None]))
    show.write("show.ini", "[scene a]\ntype = model\nmodel = a.ply\nlight = no\n")
    whole, fewer = (show.render("--set", f"display.quality={tier}", size=(240, 240))
                    for tier in ("full", "light"))
    assert show.stats["status"]["triangles"] <= 24000 and np.ptp(whole[90:150, 90:150]) > 150
    assert_shows(fewer[70:170, 70:170], whole[70:170, 70:170], np.ones((100, 100), bool), 16)


def test_edges_are_smooth_and_a_shadow_lies_under_it(show):
    show.write("a.glb", models.painted([{**ball(), "material": UNLIT}]))
    show.write("show.ini",
               "[scene a]\ntype = model\nmodel = a.glb\nspin = 0\nbackground = #808080\n")
    grey = show.render(size=(SIDE, SIDE), at=1)[..., 0]
    assert show.stats["frames_drawn"] == 1
    assert {*np.round((grey[:SIDE // 2].ravel() - 128) / 127 * 4)} == {0, 1, 2, 3, 4}
    under = grey[150:, SIDE // 2]
    assert under[0] < 115 and under[-1] > 124 and (np.diff(under) >= 0).all()


@pytest.mark.parametrize("keys", [
    "effects = ripple", "type = picture\n[zone in]\nat = 0.1, 0.1, 0.7, 0.8"],
    ids=["ripple", "zone"])
def test_damage_equals_full_redraw_and_nothing_waits_for_a_compiler(show, keys):
    show.write("a.png", np.dstack([RAMPS, 255 * ACROSS]))
    show.write("a.glb", models.painted(
        [{**ball(), "material": {"alphaMode": "BLEND", **textured(), "extensions": {}}}], ["a.png"],
        [{"wrapS": MIRROR}]))
    show.write("show.ini", f"[show]\ntransition = none\n[scene first]\ntype = picture\n"
                           f"[scene a]\n{keys}\ntype = model\nmodel = a.glb\n")
    gestures = "0.1 key Page_Down\n1.2 down 0 0.4 0.4\n1.4 move 0 0.6 0.7\n1.4 up 0\n1.5 wheel 4\n"
    pictures = [show.render("--fps", 10, *more, at=1.8, gestures=gestures, size=(160, 90))
                for more in (("--full-redraw",), ())]
    assert np.array_equal(*pictures) and len(np.unique(pictures[0])) > 50
    assert show.stats["unwarmed"] == []


def test_a_changed_texture_reloads_and_another_tier_keeps_it(show, tmp_path):
    show.write("a.png", np.full((4, 4, 3), [200, 0, 0]))
    show.write("a.glb", models.painted([{**ball(), "material": textured()}], ["a.png"]))
    show.write("show.ini", "[scene a]\ntype = model\nmodel = a.glb\nspin = 0\n")
    with Player(tmp_path, show.folder, size=(64, 64)) as player:
        wait_for(lambda: (player.screenshot()[32, 32] == [200, 0, 0]).all())
        show.write("a.png", np.full((4, 4, 3), [0, 200, 0]))
        wait_for(lambda: (player.screenshot()[32, 32] == [0, 200, 0]).all())
        player.ctl("set", "display.quality=light")
        assert (player.screenshot()[32, 32] == [0, 200, 0]).all()


def test_a_bare_folder_shows_colours_where_there_are_any_but_no_texture_alone(show, tmp_path):
    mesh = ball()
    show.write("a.ply", coloured_ply(mesh, 128 + 100 * mesh["POSITION"]))
    show.write("b.ply", models.ply(*models.torus()))
    show.write("c.obj", obj(mesh, colours=mesh["POSITION"] ** 2))
    show.write("d.obj", obj(mesh))
    show.write("e.obj", obj(mesh, "mtllib e.mtl\n"))
    show.write("e.mtl", "newmtl skin\nmap_Kd C:\\scans\\e skin.PNG")
    show.write("e skin.png", RAMPS)
    show.write("f.png", RAMPS)
    with Player(tmp_path, show.folder, "--set", "show.transition=none", "--set", "show.duration=1h",
                size=(32, 32)) as player:
        for name, kind in zip("bcdefa", ["hatch", "model", "hatch", "model", "picture", "model"]):
            player.ctl("next")
            status = player.status()
            assert (status["scene"], status["type"]) == (name, kind)


@needs_shared
def test_the_sample_models_show_their_colours(show):
    for name in "duck.glb", "milk-truck.glb":
        show.write(name, (SHARED / "corpus/models" / name).read_bytes())
    duck, truck = render(show, "duck.glb", "milk-truck.glb")
    assert (duck[..., 0] > duck[..., 2] + 100).mean() > 0.2
    assert len(np.unique(truck.reshape(-1, 3) // 32, axis=0)) > 20
    assert problems(show).endswith('"milk-truck.glb" is shown without its animation')
    assert "duck" not in problems(show)


def test_a_plys_texture_keeps_its_seams(show):
    """Neighbouring triangles take the two ends of the texture, and a smear would cross its red."""
    mesh, skin = ball(), np.zeros((8, 64, 3))
    skin[:, :16, 1], skin[:, 16:48, 0], skin[:, 48:, 2] = 255, 255, 255
    uvs = np.full((len(mesh["triangles"]), 3, 2), 0.1)
    uvs[mesh["POSITION"][mesh["triangles"]].mean(1)[:, 1] < 0, :, 0] = 0.9
    show.write("skin.png", skin)
    encodings = "ascii", "binary_little_endian", "binary_big_endian"
    for encoding in encodings:
        show.write(f"{encoding}.ply", meshlab_ply(mesh, uvs, encoding))
    trace = Trace()
    for picture in render(show, *(f"{name}.ply\nlight = no" for name in encodings)):
        assert picture[trace.inside][:, 0].max() < 20
        assert picture[trace.rings(0, 16)][:, 1].min() > 235
        assert picture[trace.rings(16, 32)][:, 2].min() > 235
    assert show.stats["status"]["problems"] == []
