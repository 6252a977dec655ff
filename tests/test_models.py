"""Users' own models in the hatch scene."""
import os
import re
import signal
import subprocess
from pathlib import Path

import models
import numpy as np
import pytest
from gltfs import Answer, assert_same_triangles
from harness import SHARED, VITRINE, Player, Show, needs_shared, wait_for
from loader import Loader, Refused

VERTICES, TRIANGLES = TORUS = models.torus()


def text_ply(vertices, triangles, number="%.9g"):
    header = models.ply(vertices, triangles).split(b"end_header")[0].decode()
    return (header.replace("binary_little_endian", "ascii") + "end_header\n"
            + models.obj(vertices, triangles.astype(int) - 1, number)
            .replace("v ", "").replace("f", "3"))


def text_stl(vertices, triangles, number="%.9g"):
    facet = ("facet normal 0 0 0\nouter loop\n" + f"vertex {number} {number} {number}\n" * 3
             + "endloop\nendfacet\n")
    return ("solid ring\n" + "".join(facet % tuple(corners.flat) for corners in vertices[triangles])
            + "endsolid ring\n")


TEXT_PLY, TEXT_STL = text_ply(*TORUS), text_stl(*TORUS)


def place(show, name, content, *keys):
    show.write(name, content)
    show.write("show.ini", "\n".join(
        ["[scene pen]", "type = hatch", f"model = {name}", "spin = 0", "up = y", "outline = no",
         *keys, ""]))


def ink(show, name, content, *keys):
    place(show, name, content, *keys)
    return show.render(size=(480, 270))[..., 0] < 128


def assert_alike(one, other, slack=0.02):
    assert one.sum() > 1000
    assert (one != other).sum() < slack * one.sum()


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """The torus as a plain OBJ draws it."""
    scratch = tmp_path_factory.mktemp("ring")
    with pytest.MonkeyPatch.context() as patch:
        for name in "XDG_CACHE_HOME", "XDG_STATE_HOME":
            patch.setenv(name, str(scratch))
        return ink(Show(scratch), "clean.obj", models.obj(*TORUS))


@pytest.mark.parametrize("name, content", [
    ("a.stl", models.stl(*TORUS)),
    ("a.ply", models.ply(*TORUS)),
    ("strips.ply", models.ply(*TORUS, strips=True)),
    ("text.ply", TEXT_PLY),
    ("text.stl", TEXT_STL),
    ("a.gltf", models.gltf(*TORUS)),
    ("a.glb", models.glb(*TORUS)),
    ("Ваза 1.OBJ", "\ufeff" + models.obj(*TORUS).replace("\n", "\r\n")),
    ("materials.obj", "mtllib lost.mtl\nusemtl clay\n" + models.obj(*TORUS)),
    ("far.obj", models.obj(VERTICES * 900 + 5000, TRIANGLES)),
    ("tiny.obj", models.obj(VERTICES * 1e-6, TRIANGLES)),
    ("stray.ply", models.ply(np.vstack([VERTICES, [[99, 0, 0]]]).astype("<f4"), TRIANGLES)),
    ("nan.stl", models.stl(np.vstack([VERTICES, [[np.nan] * 3]]),
                           np.vstack([TRIANGLES, [[0, 1, len(VERTICES)]]]))),
    ("inside-out.obj", models.obj(VERTICES, TRIANGLES[:, ::-1])),
], ids=lambda value: value if len(value) < 20 else "")
def test_one_shape_however_it_is_saved(show, ring, name, content):
    assert_alike(ring, ink(show, name, content))


def test_an_stl_stands_on_its_z_axis_whatever_its_name(show, ring):
    show.write("a.obj", models.stl(VERTICES[:, [0, 2, 1]] * [1, -1, 1], TRIANGLES))
    assert_alike(ring, show.render("--set", "a.outline=no", size=(480, 270))[..., 0] < 128)


def test_a_model_is_known_by_its_bytes(tmp_path):
    small = models.torus(12, 8)
    texts = models.obj(*small), text_ply(*small), text_stl(*small), models.gltf(*small)
    contents = [*(text.encode() for text in texts), *(text.encode("utf-16") for text in texts[:3]),
                models.ply(*small), models.glb(*small), models.stl(*small),
                b"solid" + models.stl(*small)[5:]]
    with Loader(program="vitrine-model") as loader:
        for name in "a.obj", "a.STL", "a.ply", "a.gltf", "a.glb", "download":
            for content in contents:
                (tmp_path / name).write_bytes(content)
                assert_same_triangles(Answer(loader, tmp_path / name), small[0][small[1]])


def test_a_bare_folder_knows_models_by_their_bytes(show, tmp_path):
    for name, content in {"a": models.glb(*TORUS), "b.dat": models.stl(*TORUS), "c.scan": TEXT_PLY,
                          "d.stl": models.gltf(*TORUS), "e.json": '{"a": 1}',
                          "f.note": "Solid gold, 1820\nv 2 of the label\n"}.items():
        show.write(name, content)
    with Player(tmp_path, show.folder, "--set", "show.transition=none", "--set", "show.duration=1h",
                size=(32, 32)) as player:
        for name, kind in zip("bcda", ["hatch", "hatch", "model", "model"]):
            player.ctl("next")
            status = player.status()
            assert (status["scene"], status["type"]) == (name, kind)


def double_ply(vertices, triangles, order):
    """With other properties before, between and after the coordinates."""
    rows = np.zeros(len(vertices), [(name, order + kind) for name, kind in [
        ("quality", "f8"), ("x", "f8"), ("y", "f8"), ("count", "u1"), ("tag", "i2"), ("z", "f8")]])
    rows["x"], rows["y"], rows["z"], rows["count"] = *vertices.T, 1
    faces = np.insert(triangles, 0, 3, 1).astype(order + "i4")
    return (f"ply\nformat binary_{'big' if order == '>' else 'little'}_endian 1.0\n"
            f"element vertex {len(rows)}\nproperty double quality\nproperty double x\n"
            "property float64 y\nproperty list uchar short tags\nproperty double z\n"
            f"element face {len(triangles)}\nproperty list int int vertex_indices\nend_header\n"
            ).encode() + rows.tobytes() + faces.tobytes()


@pytest.mark.parametrize("origin, size", [
    ((512345.678, 5412345.678, 231.5), 1), ((-2694045.1, -4293642.2, 3857878.3), 0.02),
    ((0, 0, 3e10), 1), ((900, 0, 0), 0.01)], ids=["UTM", "ECEF", "very far", "small"])
def test_far_off_coordinates_keep_their_shape(tmp_path, origin, size):
    ring, triangles = models.torus(12, 8)
    far = ring.astype(float) * size + origin
    with_stray = np.vstack([far, [[0, 0, 0]]])
    obj = models.obj(with_stray, triangles, "%.7f")
    contents = [obj, obj.replace(".", ","),
                "\ufeff" + obj.replace("\n", "\r\n").replace("v ", "v\t"),
                re.sub("(?m)^(v .*)", r"\1 0.2 0.4 0.6", obj), models.obj(far, triangles, "%.16e"),
                text_stl(far, triangles, "%.16E"), text_ply(with_stray, triangles, "%.7f"),
                *(double_ply(with_stray, triangles, order) for order in "<>")]
    with Loader(program="vitrine-model") as loader:
        for content in contents:
            (tmp_path / "a").write_bytes(content.encode() if isinstance(content, str) else content)
            assert_same_triangles(Answer(loader, tmp_path / "a"), ring[triangles], 2e-5)


def test_what_is_no_face_is_named(tmp_path):
    with Loader(program="vitrine-model") as loader:
        for more, omitted in [("", ""), ("l 1 2 3\n", "its points and lines"),
                              ("v nan 0 0\nf 1 2 -1\n", "the faces whose corners are missing"),
                              ("cstype bezier\ndeg 1\ncurv 0 1 1 2\nend\n", "its free-form")]:
            (tmp_path / "a.obj").write_text(models.obj(*TORUS) + more)
            answer = Answer(loader, tmp_path / "a.obj")
            assert answer.omitted.startswith(omitted) and bool(answer.omitted) == bool(more)


def test_a_file_is_outlined_unless_told_otherwise(show, ring):
    place(show, "ring.obj", models.obj(*TORUS))
    outlined = show.render("--set", "pen.outline=yes", size=(480, 270))
    text = (show.folder / "show.ini").read_text()
    show.write("show.ini", text.replace("outline = no", ""))
    assert np.array_equal(show.render(size=(480, 270)), outlined)
    assert (outlined[..., 0] < 128).sum() > ring.sum() * 1.05


def test_nodes_place_scale_and_mirror_their_meshes(show):
    normals = VERTICES - VERTICES * [1, 1, 0] / np.hypot(*VERTICES.T[:2])[:, None]
    nodes = [{"children": [1, 2], "scale": [1, 2, 1]}, {"mesh": 0, "translation": [2, 0, 0]},
             {"mesh": 0, "translation": [-2, 0, 0], "scale": [-1, 0.5, 1]}]
    placed = np.vstack([(VERTICES + [2, 0, 0]) * [1, 2, 1], VERTICES - [2, 0, 0]])
    flat = models.obj(placed, np.vstack([TRIANGLES, TRIANGLES + len(VERTICES)]))
    assert_alike(ink(show, "flat.obj", flat),
                 ink(show, "a.gltf", models.gltf(*TORUS, normals.astype("<f4"), nodes=nodes)), 0.05)


def test_normals_are_kept_if_given_and_creased_if_not(show):
    square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
    lit = ink(show, "a.obj", square + "vn 1 1 1\nf 1//1 2//1 3//1 4//1\n")
    dark = ink(show, "b.obj", square + "vn -1 -1 0.2\nf 1//1 2//1 3//1 4//1\n")
    assert not lit.any() and dark[120:150, 225:255].mean() > 0.5
    # The square's shade stays even right up to a fold.
    alone = ink(show, "c.obj", square + "f 1 2 3 4\n")[90:180, 210:270]
    fold = "v -1 -1 -0.2\nv 1 -1 -0.2\nf 2 1 5 6\n"
    folded = ink(show, "d.obj", square + "f 1 2 3 4\n" + fold)[90:180, 210:270]
    assert alone.any() and np.array_equal(alone, folded)


def test_a_heavy_scan_is_simplified_for_each_tier(show, ring, tmp_path):
    assert_alike(ring, ink(show, "scan.ply", models.ply(*models.torus(360, 180))), 0.08)
    with Player(tmp_path, show.folder, "--set", "display.quality=full") as player:
        assert 90000 < wait_for(lambda: player.status().get("triangles")) <= 100000
        player.ctl("set", "display.quality=light")
        wait_for(lambda: 20000 < player.status().get("triangles", 0) <= 24000)


def test_many_vertices_are_split_for_16_bit_indices(show, ring):
    vertices, triangles = models.torus(160, 80)
    corners = vertices[triangles]
    apart = (corners + (corners - corners.mean(1, keepdims=True)) / 100).reshape(-1, 3)
    split = ink(show, "a.ply", models.ply(apart, np.arange(len(apart)).reshape(-1, 3)))
    assert [each["draws"] for each in show.stats["passes"] if "surface" in each["shader"]] == [2]
    assert_alike(ring, split, 0.1)


def test_a_gltf_finds_its_buffer_and_notices_it_change(show, ring):
    show.write("parts/My Data.BIN", models.gltf_buffer(*TORUS))
    first = ink(show, "parts/a.gltf", models.gltf(*TORUS, uri="my%20data.bin"))
    show.write("parts/My Data.BIN", models.gltf_buffer(VERTICES[:, ::-1].copy(), TRIANGLES))
    assert not np.array_equal(first, show.render(size=(480, 270))[..., 0] < 128)
    assert_alike(ring, first)


@pytest.mark.parametrize("uri", ["../secret.bin", "link.bin", "ABSOLUTE"])
def test_a_model_reaches_nothing_outside_the_show(show, uri):
    secret = show.scratch / "secret.bin"
    secret.write_bytes(models.gltf_buffer(*TORUS))
    (show.folder / "link.bin").symlink_to(secret)
    place(show, "a.gltf", models.gltf(*TORUS, uri=uri.replace("ABSOLUTE", str(secret))))
    assert "outside the show's folder" in show.check()


BAD_MODELS = [
    ("empty.obj", "", "empty"),
    ("words.obj", "Dear colleague,\nthe model follows by post.\n", "no faces"),
    ("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\np 1 2 3\n", "no faces"),
    ("speck.obj", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", "no size"),
    ("index.ply", models.ply(VERTICES, TRIANGLES + 7), "vertex that the file does not have"),
    ("short.stl", models.stl(*TORUS)[:9000], "cut short"),
    ("short.glb", models.glb(*TORUS)[:9000], "cut short"),
    ("short.ply", models.ply(*TORUS)[:20000], "cut short"),
    ("faces.ply", models.ply(*TORUS)[:-5], "cut short"),
    ("strip.ply", models.ply(*TORUS, strips=True)[:-400], "cut short"),
    ("short.gltf", models.gltf(*TORUS)[:-9], "cut short"),
    ("face.obj", models.obj(*TORUS) + "f 17 1", "cut short"),
    ("corner.obj", models.obj(*TORUS) + "vn 0 0 1\nf 1//1 2//1 3/", "cut short"),
    ("vertex.obj", models.obj(*TORUS) + "v 0.25 0.", "cut short"),
    ("header.ply", models.ply(*TORUS)[:60], "cut short"),
    ("text.ply", TEXT_PLY[:-30], "cut short"),
    ("text.stl", TEXT_STL[:-20], "cut short"),
    ("half.gltf", models.gltf(*TORUS, uri="half.bin"), '"half.bin" is cut short'),
    ("lost.gltf", models.gltf(*TORUS, uri="lost.bin"), 'no file "lost.bin"'),
    ("crowd.gltf", models.gltf(*TORUS, nodes=[{"children": list(range(1, 2300))}]
                               + [{"mesh": 0}] * 2299), "more than 5 million triangles"),
    ("a.blend", "BLENDER", "it is a Blender file, and a model must be an OBJ"),
    ("fbx.obj", b"Kaydara FBX Binary  \0\x1a\0" + bytes(99), "it is an FBX file"),
    ("a.dae", '<?xml version="1.0"?>\n<COLLADA version="1.4.1">', "it is a COLLADA file"),
    ("lfs.stl", "version https://git-lfs.github.com/spec/v1\n", "Git LFS's pointer"),
    ("photo.glb", models.encoded(np.zeros((40, 40, 3))), "it is not an OBJ, STL, PLY, glTF or GLB"),
    ("nurbs.obj", "v 0 0 0\nv 1 0 0\ncstype bspline\ndeg 1\ncurv 0 1 1 2\nend\n", "free-form"),
]


def test_each_bad_model_is_named(show):
    show.write("half.bin", models.gltf_buffer(*TORUS)[:9000])
    for name, content, _ in BAD_MODELS:
        show.write(name, content)
    show.write("show.ini", "".join(f"[scene s{i}]\ntype = hatch\nmodel = {name}\n"
                                   for i, (name, *_) in enumerate(BAD_MODELS)))
    problems = show.check()
    for i, (name, _, cause) in enumerate(BAD_MODELS):
        assert re.search(f'show.ini:{3 * i + 3}: cannot show "{name}": .*{cause}', problems)


def test_an_obj_needs_no_last_line_end(tmp_path):
    with Loader(program="vitrine-model") as loader:
        for ending in "", "\r", " ", "\n# the end", "\nf 1 2 \\\n3", "\nvn 0 0 1\nf 1//1 2//1 3//1":
            (tmp_path / "a.obj").write_text(models.obj(*TORUS).rstrip() + ending)
            assert len(loader.mesh(tmp_path / "a.obj")) > VERTICES.nbytes


@needs_shared
def test_sample_models_pass_whole_and_are_refused_by_half(tmp_path):
    with Loader(program="vitrine-model") as loader:
        for path in (SHARED / "corpus/models").iterdir():
            assert loader.mesh(path)
            (tmp_path / path.name).write_bytes(path.read_bytes()[:path.stat().st_size // 2])
            with pytest.raises(Refused, match="cut short"):
                loader.mesh(tmp_path / path.name)


def test_an_oversized_file_is_refused_unread(show):
    place(show, "huge.stl", b"x")
    os.truncate(show.folder / "huge.stl", 300 << 20)
    assert "it is 300 MB, and the limit is 256 MB" in show.check()


def test_a_crashing_decoder_never_reaches_the_screen(show, tmp_path):
    show.write("scan.ply", models.ply(*models.torus(1000, 500)))
    show.write("show.ini", "[scene first]\ntype = picture\nbackground = #336699\n"
                           "[scene pen]\ntype = hatch\nmodel = scan.ply\n")
    with Player(tmp_path, show.folder) as player:
        goto = subprocess.Popen([VITRINE, "ctl", "--socket", player.socket, "goto", "pen"])
        pid = player.process.pid

        def crash_helper():
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                os.kill(int(child), signal.SIGKILL)
            return player.status()["problems"]

        assert 'cannot show "scan.ply"' in wait_for(crash_helper)[0]
        assert goto.wait(60) == 1
        assert (player.screenshot()[0, 0] == (0x33, 0x66, 0x99)).all()


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("corpus/models/*")), ids=lambda path: path.name)
def test_every_sample_model_draws(show, path):
    show.write(path.name, path.read_bytes())
    show.write("show.ini", f"[scene pen]\ntype = hatch\nmodel = {path.name}\n")
    rows, columns = np.nonzero(show.render(size=(480, 270))[..., 0] < 128)
    assert len(rows) > 300
    assert max(np.ptp(rows), np.ptp(columns)) > 120
    assert 0 < rows.min() and rows.max() < 269
