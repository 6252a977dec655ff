"""What a glTF declares, against its triangles as they are worked out here."""
import json
import re
import subprocess

import models
import numpy as np
import pytest
from gltfs import Answer, Gltf, assert_same_triangles, pebble, turn_about
from harness import RELEASE, ROOT, SHARED, needs_shared
from loader import Loader, Refused
from test_model_colours import (BALL, RAMPS, assert_shows, ball, encoded, linear, problems, render,
                                sample, textured)

PEBBLE = pebble()
AT, TRIANGLES = PEBBLE["POSITION"], PEBBLE["triangles"]
INSTANCING, DRACO = "EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression"
MESHOPT = "EXT_meshopt_compression"


@pytest.fixture(scope="module")
def loader():
    with Loader(program="vitrine-model") as loader:
        yield loader


@pytest.fixture
def read(loader, tmp_path):
    def read(model, **options):
        path = tmp_path / "model"
        path.write_bytes(model.glb() if isinstance(model, Gltf) else model)
        return Answer(loader, path, **options)
    return read


def plain(*required, **members):
    return Gltf(*required, **members).mesh(TRIANGLES, POSITION=AT)


def with_texture(gltf, picture=models.encoded(RAMPS)):
    gltf.update(materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                            "alphaMode": "BLEND"}],
                textures=[{"source": 0}],
                images=[{"bufferView": gltf.view(picture), "mimeType": "image/png"}])
    return gltf


def assert_is_the_pebble(answer, slack):
    match = assert_same_triangles(answer, AT[TRIANGLES], slack)
    assert np.abs(answer.normals - PEBBLE["NORMAL"][TRIANGLES][match]).max() < 0.02
    assert np.abs(answer.uv - PEBBLE["TEXCOORD_0"][TRIANGLES][match]).max() < 0.005
    colours = PEBBLE["COLOR_0"][TRIANGLES][match]
    assert np.abs(answer.colours - np.dstack([encoded(colours[..., :3]), 255 * colours[..., 3]])
                  ).max() < 3
    assert not answer.omitted


def gltfpack(source, target, options):
    subprocess.run(["gltfpack", "-i", source, "-o", target, *options.split()], check=True,
                   capture_output=True)
    return target


@pytest.mark.parametrize("kind, normalized", [
    ("i1", True), ("u1", False), ("i2", True), ("i2", False), ("u2", True), ("u2", False)])
def test_quantised_attributes(read, kind, normalized):
    gltf, most = with_texture(Gltf("KHR_mesh_quantization")), np.iinfo(kind).max
    fractions = AT / 3.2 + (0.5 if kind[0] == "u" else 0)
    gltf.mesh(TRIANGLES, material=0,
              POSITION=gltf.accessor(fractions * (1 if normalized else most), kind, normalized),
              NORMAL=gltf.accessor(PEBBLE["NORMAL"], "i" + kind[1], True),
              TEXCOORD_0=gltf.accessor(PEBBLE["TEXCOORD_0"], kind, True),
              COLOR_0=gltf.accessor(PEBBLE["COLOR_0"], "u" + kind[1], True))
    gltf["nodes"][0]["scale"] = [1 if normalized else 1 / most] * 3
    assert_is_the_pebble(read(gltf, painted=True), 2.5 / most)


def test_sparse_accessors_with_and_without_a_base(read):
    rows = np.arange(3, len(AT), 7)
    for has_base in True, False:
        gltf = Gltf().mesh(TRIANGLES, POSITION=AT * (np.arange(len(AT)) % 7 != 3)[:, None])
        patched = rows if has_base else np.arange(len(AT))
        gltf["accessors"][0]["sparse"] = {
            "count": len(patched),
            "indices": {"bufferView": gltf.view(patched.astype("u2").tobytes()),
                        "componentType": 5123},
            "values": {"bufferView": gltf.view(bytes(4) + AT[patched].astype("f4").tobytes()),
                       "byteOffset": 4}}
        if not has_base:
            del gltf["accessors"][0]["bufferView"]
        assert_same_triangles(read(gltf), AT[TRIANGLES])


def test_strips_fans_bare_lists_and_parts_of_one_array(read):
    gltf = Gltf()
    strip, fan = np.arange(30).reshape(2, 15).T.ravel(), np.array([200, 100, 101, 102, 103])
    shared = gltf.accessor(AT)
    gltf["meshes"] = [{"primitives": [
        gltf.primitive(strip, POSITION=shared, mode=5), gltf.primitive(POSITION=AT[fan], mode=6),
        gltf.primitive(POSITION=AT[TRIANGLES[400:420].ravel()]),
        gltf.primitive(TRIANGLES[500:], POSITION=shared)]}]
    wanted = [*([strip[i + i % 2], strip[i + 1 - i % 2], strip[i + 2]] for i in range(28)),
              *([200, i, i + 1] for i in (100, 101, 102)), *TRIANGLES[400:420], *TRIANGLES[500:]]
    assert_same_triangles(read(gltf), AT[np.array(wanted)])


def test_the_default_scene_and_its_visible_nodes(read):
    hidden = {"extensions": {"KHR_node_visibility": {"visible": False}}, "children": [3]}
    nodes = [{"mesh": 0, "scale": [1, 3, 1]}, {"mesh": 0}, hidden,
             {"mesh": 0, "translation": [9, 0, 0]}]
    gltf = plain("KHR_node_visibility", nodes=nodes, scene=1,
                 scenes=[{"nodes": [0]}, {"nodes": [1, 2]}])
    assert_same_triangles(read(gltf), AT[TRIANGLES])
    del gltf["scene"]
    assert_same_triangles(read(gltf), AT[TRIANGLES] * [1, 3, 1])
    del gltf["scenes"], nodes[1]["mesh"]
    assert_same_triangles(read(gltf), AT[TRIANGLES] * [1, 3, 1])


def test_a_mirror_keeps_the_outside_out(read):
    gltf = Gltf(nodes=[{"mesh": 0, "scale": [-1, 1, 1]}])
    answer = read(gltf.mesh(TRIANGLES, POSITION=AT, NORMAL=PEBBLE["NORMAL"]), painted=True)
    match = assert_same_triangles(answer, AT[TRIANGLES[:, ::-1]] * [-1, 1, 1])
    assert np.allclose(answer.normals, PEBBLE["NORMAL"][TRIANGLES[:, ::-1]][match] * [-1, 1, 1],
                       atol=1e-5)


def test_instances_stand_within_their_node_far_from_the_origin(read):
    (own, turn), turns = turn_about([1, 1, 0], 1), [turn_about([1, 2, i], i) for i in range(3)]
    moves, scales = np.array([[0, 0, 0], [4, 0, 1], [0, 5, 0]]), [[1, 1, 1], [1, 2, 1], [2, 1, 3]]
    gltf = plain(INSTANCING)
    instances = {"TRANSLATION": gltf.accessor(moves), "SCALE": gltf.accessor(scales),
                 "ROTATION": gltf.accessor([each for each, _ in turns], "i2", True)}
    gltf["nodes"] = [
        {"children": [1, 2], "translation": [3978000.25, 4968000.5, -8000.125]},
        {"mesh": 0, "rotation": own, "extensions": {INSTANCING: {"attributes": instances}}},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, -7.01, 0, 0, 1]}]
    wanted = [((AT * scale) @ matrix + move) @ turn
              for scale, (_, matrix), move in zip(scales, turns, moves)]
    wanted.append(AT + AT[:, 1:2] * [0.5, 0, 0] - [7.01, 0, 0])
    assert_same_triangles(read(gltf), np.vstack([at[TRIANGLES] for at in wanted]), 1e-4)


def bent():
    """A skinned and morphed pebble, and where its vertices are."""
    quaternion, turn = turn_about([0, 1, 3], 0.8)
    share = np.clip(AT[:, :1] / 2 + 0.5, 0, 1)
    bulge, lean = 0.3 * PEBBLE["NORMAL"] * (AT[:, 1:2] > 0), AT[:, 1:2] * [0, 0, 1]
    unbind = np.eye(4)
    unbind[3, :3] = -0.5, 0, 0
    gltf = Gltf(scenes=[{"nodes": [0, 1]}], nodes=[
        {"mesh": 0, "skin": 0, "scale": [1, 5, 1]}, {"children": [2], "translation": [0, 1, 0]},
        {"translation": [0.5, 0, 0], "rotation": quaternion}])
    gltf["skins"] = [{"joints": [1, 2],
                      "inverseBindMatrices": gltf.accessor([np.eye(4), unbind])}]
    gltf.mesh(TRIANGLES, POSITION=AT, JOINTS_0=gltf.accessor([[0, 0, 1, 0]] * len(AT), "u1"),
              WEIGHTS_0=np.hstack([1 - share, 0 * share, share, 0 * share]),
              targets=[{"POSITION": gltf.accessor(each)} for each in (bulge, 9 * AT ** 2, lean)])
    gltf["meshes"][0]["weights"] = [0.5, 0, -0.25]
    at = AT + 0.5 * bulge - 0.25 * lean
    return gltf, (1 - share) * at + share * ((at - [0.5, 0, 0]) @ turn + [0.5, 0, 0])


def test_joints_and_morph_weights_give_the_pose(read, tmp_path):
    gltf, at = bent()
    assert_same_triangles(read(gltf), at[TRIANGLES])
    source = tmp_path / "bent.glb"
    source.write_bytes(gltf.glb())
    for options in "", "-cc":
        packed = gltfpack(source, tmp_path / "packed.glb", options)
        assert_same_triangles(read(packed.read_bytes()), at[TRIANGLES], 0.005)
    gltf["nodes"][0] = {"mesh": 0, "weights": [0, 0.01, 0]}
    assert_same_triangles(read(gltf), (AT + 0.09 * AT ** 2)[TRIANGLES])


def test_gltfpack_keeps_every_attribute(read, tmp_path):
    source = tmp_path / "pebble.glb"
    source.write_bytes(with_texture(Gltf()).mesh(material=0, **PEBBLE).glb())
    for options in "", "-c", "-cc", "-cf", "-noq", "-noq -cc", "-vpn -vn 12 -vt 16 -vc 12 -cc":
        packed = gltfpack(source, tmp_path / "packed.glb", options)
        assert_is_the_pebble(read(packed.read_bytes(), painted=True), 3e-4)


@pytest.mark.parametrize("name", ["whole-numbers", "floats", "deep-colours"])
def test_the_khr_streams_of_a_later_gltfpack(read, name):
    """The same pebble, by gltfpack 1.3 with -cz, -cz -noq, and -cz -vc 12."""
    packed = (ROOT / f"tests/packed/{name}.glb").read_bytes()
    assert b"KHR_meshopt_compression" in packed
    assert_is_the_pebble(read(packed, painted=True), 3e-4)


def assert_packed_alike(show, source, packings):
    names = [gltfpack(source, source.with_name(f"{source.stem}{i}.{('glb', 'gltf')[i % 2]}"),
                      options).name for i, options in enumerate(packings)]
    for fallback in show.folder.glob("*.fallback.bin"):
        fallback.unlink()
    original, *pictures = render(show, source.name, *names, side=96)
    assert original.std((0, 1)).min() > 10
    for picture, options in zip(pictures, packings):
        assert np.abs(picture - original).mean() < (3 if "-si" in options else 0.3), options


def test_gltfpacks_output_looks_like_its_source(show):
    gltf = with_texture(Gltf(scenes=[{"nodes": [0, 1, 2]}], nodes=[
        {"mesh": 0, "name": f"pebble {i}", "translation": [i - 1, 0.8 * i, -i],
         "rotation": turn_about([1, i, 0], i)[0], "scale": [1 - i / 8] * 3} for i in range(3)]))
    del gltf["materials"][0]["alphaMode"]
    gltf.mesh(TRIANGLES, material=0, POSITION=AT, NORMAL=PEBBLE["NORMAL"],
              TEXCOORD_0=PEBBLE["TEXCOORD_0"] * 3 - 1)
    assert_packed_alike(show, show.write("a.glb", gltf.glb()),
                        ["", "", "-mi -cc", "-cf", "-mi -noq", "-kn -cc", "-si 0.6"])
    assert INSTANCING.encode() in (show.folder / "a2.glb").read_bytes() and not problems(show)


@needs_shared
@pytest.mark.parametrize("name", ["duck.glb", "milk-truck.glb", "spot.obj"])
def test_the_sample_models_through_gltfpack(show, name):
    source = show.write(name, (SHARED / "corpus/models" / name).read_bytes())
    assert_packed_alike(show, source, ["", "-cc -mi"])


def packed_triangle(first_byte, rest=bytes(12 + 32), **more):
    """Its positions are a stream of meshopt's."""
    gltf = Gltf(MESHOPT)
    stream = bytes([first_byte]) + rest
    packing = {"buffer": 0, "byteLength": len(stream), "mode": "ATTRIBUTES", "count": 3,
               "byteStride": 12, **more}
    gltf.buffer += stream
    gltf["buffers"] = [{"byteLength": 36, "extensions": {MESHOPT: {"fallback": True}}}]
    view = gltf.add("bufferViews", {"buffer": 1, "byteLength": 36,
                                    "extensions": {MESHOPT: packing}})
    return gltf.mesh(POSITION=gltf.describe(3, 3, bufferView=view))


def test_rotated_xor_deltas_in_groups_of_single_bits(read):
    """Which gltfpack chose for none of those."""
    words, rotations = AT[:3].astype("f4").view("u4").astype(int), np.array([0, 5, 15])
    deltas = words ^ words[[0, 0, 1]]
    lanes = (deltas << rotations | deltas >> 32 - rotations).astype("u4").view("u1").T
    stream = bytes(3) + b"".join(
        bytes([1, *np.packbits(lane > 0, bitorder="little"), 0, *lane[lane > 0]]) for lane in lanes)
    tail = words[0].astype("u4").tobytes() + bytes([*(rotations * 16 + 2)])
    gltf = packed_triangle(0xa1, stream + tail.rjust(24, b"\0"))
    assert_same_triangles(read(gltf.text().encode()), [AT[:3]])


def test_a_stream_from_the_future_falls_back_or_is_refused_by_name(read):
    for gltf in packed_triangle(0xa2), packed_triangle(0xa0, filter="WAVELET"):
        with pytest.raises(Refused, match=f"^it needs a later kind of {MESHOPT}"):
            read(gltf.text().encode())
        gltf["buffers"][0]["uri"] = models.data_uri(AT[:3].astype("f4").tobytes())
        assert_same_triangles(read(gltf.text().encode()), [AT[:3]])


def in_draco(folder, at, triangles, colours, declared):
    rows = np.zeros(len(at), [("at", "<f4", 3), ("colour", "u1", 3)])
    rows["at"], rows["colour"] = at, colours
    (folder / "a.ply").write_bytes(models.ply(rows, triangles).replace(
        b"float z\n", b"float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"))
    subprocess.run(["draco_encoder", "-i", "a.ply", "-o", "a.drc", "-qp", "16", "-cl", "1"],
                   cwd=folder, check=True, capture_output=True)
    gltf = Gltf(DRACO)
    compression = {"bufferView": gltf.view((folder / "a.drc").read_bytes()),
                   "attributes": {"POSITION": 0, "COLOR_0": 1}}
    return gltf.mesh(POSITION=gltf.describe(declared, 3), extensions={DRACO: compression},
                     COLOR_0=gltf.describe(declared, 3, "u1", normalized=True),
                     indices=gltf.describe(triangles.size, 1, "u4"))


def test_draco_keeps_every_attribute(read, tmp_path):
    (tmp_path / "a.glb").write_bytes(with_texture(Gltf()).mesh(material=0, **PEBBLE).glb())
    subprocess.run("draco_transcoder -i a.glb -o b.glb -qp 16 -qn 12 -qt 16 -qc 12".split(),
                   cwd=tmp_path, check=True, capture_output=True)
    packed = (tmp_path / "b.glb").read_bytes()
    assert DRACO.encode() in packed
    assert_is_the_pebble(read(packed, painted=True), 3e-4)


def test_draco_up_to_its_limit_whatever_count_is_declared(read, tmp_path):
    colours = (255 * PEBBLE["COLOR_0"][:, :3]).round()
    for declared in len(AT), 100, 1000:
        answer = read(in_draco(tmp_path, AT, TRIANGLES, colours, declared), painted=True)
        match = assert_same_triangles(answer, AT[TRIANGLES], 1e-4)
        assert np.abs(answer.colours[..., :3] - encoded(colours / 255)[TRIANGLES][match]).max() < 1
    at, triangles = models.torus(330, 200)
    for declared in len(at), 1000:
        with pytest.raises(Refused, match=f"^a mesh in {DRACO} has more than 65,535 vertices"):
            read(in_draco(tmp_path, at, triangles, 0, declared))
    at, triangles = models.torus(320, 200)
    answer = read(in_draco(tmp_path, at, triangles, 0, len(at)), most_triangles=len(triangles))
    x, y, z = 1.4 * answer.corners.mean(1).T
    assert len(x) == len(triangles) and np.allclose(np.hypot(np.hypot(x, y) - 1, z), 0.4, atol=1e-3)


def test_json_as_tools_write_it(read):
    text = plain(extras={"note": '<img src="data:image/png;base64,AAAA">'}).text()
    escaped = text.replace("+", "\\u002B").replace("=", "\\u003d").replace("/", "\\/")
    for variant in (escaped.encode(),
                    b"\xef\xbb\xbf\r\n" + json.dumps(json.loads(text), indent=1).encode(),
                    text.replace("note", "Zoë").encode("latin-1") + bytes(3)):
        assert_same_triangles(read(variant), AT[TRIANGLES])


def test_the_first_version_still_plays(read):
    def accessor(count, kind, name, at=0):
        return {"bufferView": "v", "byteOffset": at, "byteStride": 0, "componentType": kind,
                "count": count, "type": name}
    data = AT.astype("f4").tobytes() + TRIANGLES.astype("u2").tobytes()
    answer = read(json.dumps({
        "asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["n"]}},
        "animations": {"a": {}}, "extensionsUsed": ["ACME_fur"],
        "nodes": {"n": {"meshes": ["m"], "scale": [1, 2, 1]}},
        "meshes": {"m": {"primitives": [
            {"attributes": {"POSITION": "p"}, "indices": "i", "material": "red"}]}},
        "materials": {"red": {"values": {"diffuse": [1, 0.2, 0, 1]}}},
        "accessors": {"p": accessor(len(AT), 5126, "VEC3"),
                      "i": accessor(TRIANGLES.size, 5123, "SCALAR", 12 * len(AT))},
        "bufferViews": {"v": {"buffer": "b", "byteOffset": 0, "byteLength": len(data)}},
        "buffers": {"b": {"byteLength": len(data), "uri": models.data_uri(data)}}}).encode(),
        painted=True)
    assert_same_triangles(answer, AT[TRIANGLES] * [1, 2, 1])
    assert (answer.colours == [255, 124, 0, 255]).all()
    assert answer.omitted == "its animation and the glTF extension ACME_fur"


def test_textures_and_materials_by_their_extensions(show):
    def write(name, texture, images, material=textured(), mesh=ball()):
        gltf = Gltf(*texture.get("extensions", {}), materials=[material], textures=[texture])
        gltf["images"] = [{"bufferView": gltf.view(image)} for image in images]
        return show.write(name, gltf.mesh(material=0, **mesh).glb()).name

    png, webp = models.encoded(RAMPS), models.encoded(RAMPS, "WEBP", lossless=True)
    subprocess.run(["vips", "copy", show.write("a.png", png),
                    f"{show.scratch}/a.avif[Q=95,effort=0]"], check=True)
    avif, ktx = (show.scratch / "a.avif").read_bytes(), b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80)
    basis = {"extensions": {"KHR_texture_basisu": {"source": 0}}}
    other_set = textured(extensions={"KHR_texture_transform": {"texCoord": 2}})
    older = {"extensions": {**textured()["extensions"], "KHR_materials_pbrSpecularGlossiness": {
        "diffuseTexture": {"index": 0}}}}
    tinted, glowing = textured(), {
        "pbrMetallicRoughness": {"baseColorFactor": [0.1] * 4, "metallicFactor": 0},
        "emissiveFactor": [0.1, 0.05, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 6}}}
    tinted["pbrMetallicRoughness"]["baseColorFactor"] = [*linear(np.array([200, 90, 60])), 1]
    *pictures, bare, glow = render(
        show,
        write("webp.glb", {"extensions": {"EXT_texture_webp": {"source": 0}}}, [webp]),
        write("avif.glb", {"source": 1, "extensions": {"EXT_texture_avif": {"source": 0}}},
              [avif, models.encoded(0 * RAMPS)]),
        write("fallback.glb", {**basis, "source": 1}, [ktx, png]),
        write("set.glb", {"source": 0}, [png], other_set,
              {**ball(), "TEXCOORD_2": ball()["TEXCOORD_0"],
               "TEXCOORD_0": ball()["NORMAL"][:, 1:]}),
        write("older.glb", {"source": 0}, [png], older),
        write("basis.glb", basis, [ktx], tinted), write("glow.glb", {}, [], glowing))
    for picture in pictures:
        assert_shows(picture, sample(RAMPS, BALL.uv), slack=6)
    matte = linear(BALL.lit([200, 90, 60])) - linear(BALL.lit([0, 0, 0]))
    assert_shows(bare, encoded(matte), slack=7)
    assert_shows(glow, BALL.lit(encoded(np.full(3, 0.1)), 0, 1, np.array([0.6, 0.3, 0])), slack=7)
    assert re.fullmatch(r'.*"basis.glb" is shown without its textures in KHR_texture_basisu .*',
                        problems(show))


def test_what_is_dropped_is_named_in_colour_and_in_pen(show):
    gltf = plain("KHR_lights_punctual", animations=[{"channels": [], "samplers": []}])
    gltf["extensionsUsed"] += ["KHR_materials_sheen", "KHR_xmp_json_ld", "ACME_fur", "ACME_wind"]
    gltf["meshes"][0]["primitives"] += [gltf.primitive(POSITION=AT, mode=1),
                                        gltf.primitive([[0, 1, 9999]], POSITION=AT)]
    show.write("a.glb", gltf.glb())
    show.write("show.ini", "[scene a]\ntype = hatch\nmodel = a.glb\n"
                           "[zone b]\ntype = model\nat = 0, 0, 0.5, 0.5\nmodel = a.glb\n")
    both = ('"a.glb" is shown without the faces whose corners are missing or are not numbers, '
            "its points and lines, its animation%s and the glTF extensions ACME_fur, ACME_wind")
    show.render(size=(32, 32))
    for listed in problems(show), show.check():
        assert "show.ini:3: " + both % "" in listed
        assert "show.ini:7: " + both % (
            ", its own lights (KHR_lights_punctual), its sheen (KHR_materials_sheen)") in listed


def changed(path, value):
    gltf = member = plain()
    for key in path[:-1]:
        member = member[key]
    member[path[-1]] = value
    return gltf


def test_each_refusal_gives_its_true_cause(read):
    draco = {DRACO: {"bufferView": 0, "attributes": {"POSITION": 0}}}
    for model, cause in [
        (plain("KHR_materials_unlit", "ACME_voxels"),
         "it requires the glTF extension ACME_voxels,"),
        (plain("KHR_gaussian_splatting", "KHR_accessor_float64"),
         "it requires the glTF extensions KHR_gaussian_splatting, KHR_accessor_float64,"),
        (plain(asset={"version": "2.1", "minVersion": "2.1"}), "it needs glTF 2.1"),
        (b'{"accessors": []}', "it is JSON, but not glTF"),
        (plain().text().encode("utf-16"), "this text is not UTF-8"),
        (plain().text()[:-30].encode(), "the file is cut short"),
        (plain().text().replace('"scene"', "\nscene").encode(),
         "it is damaged: line 2 of its JSON"),
        (Gltf().mesh(POSITION=AT, mode=0), "it has no faces; points and lines"),
        (changed(["nodes", 0, "children"], [0]), "it is damaged: node 0 is nested within itself"),
        (changed(["nodes", 0, "mesh"], 4), 'it is damaged: it refers to number 4 of its "meshes"'),
        (changed(["accessors", 0, "count"], 301), "it is damaged: accessor 0 runs past"),
        (changed(["accessors", 1, "byteOffset"], -4), "it is damaged: accessor 1 runs past"),
        (changed(["bufferViews", 1, "byteLength"], 1 << 20), "it is damaged: a buffer view runs"),
        (changed(["meshes", 0, "primitives", 0, "extensions"], draco), f"it is damaged: .*{DRACO}"),
        (packed_triangle(0xa1).text().encode(), f"it is damaged: .*{MESHOPT}"),
        (packed_triangle(0xa0, filter="QUATERNION").text().encode(), f"it is damaged: .*{MESHOPT}"),
    ]:
        with pytest.raises(Refused, match="^" + cause):
            read(model)


def bombs():
    crowd, morphs = plain(INSTANCING), Gltf()
    crowd["nodes"][0]["extensions"] = {
        INSTANCING: {"attributes": {"TRANSLATION": crowd.describe(4_000_000_000, 3)}}}
    zeros = morphs.describe(3_000_000, 3)
    morphs.mesh(POSITION=zeros, targets=[{"POSITION": zeros}] * 5000)
    morphs["nodes"][0]["weights"] = [1] * 5000
    empty = Gltf()
    return [
        (crowd, "more than 5 million triangles"),
        (empty.mesh(POSITION=empty.describe(3_000_000_000, 3)), "more than 5 million triangles"),
        (morphs, "morph targets move more than 100 million vertices"),
        (plain(nodes=[{"children": [i + 1]} for i in range(20000)] + [{"mesh": 0}]),
         "nested more than 1000 deep"),
        (plain(nodes=[{"children": [i + 1, i + 1]} for i in range(60)] + [{"mesh": 0}]),
         "more than a million nodes"),
        (packed_triangle(0xa0, count=1_000_000_000), "unpacks to more than 512 MB"),
        (packed_triangle(0xa1, count=40_000_000), "cannot be unpacked"),
    ]


def test_limits_are_refused_in_little_memory_and_time(tmp_path):
    path = tmp_path / "bomb.gltf"
    texts = [(gltf.text(), cause) for gltf, cause in bombs()]
    loader = Loader(RELEASE, 128 << 20, "vitrine-model")
    loader.command[:0] = "/usr/bin/prlimit", "--cpu=10"
    with loader:
        for text, cause in [*texts, ('{"asset":' + "[" * 1000000, "nested too deep")]:
            path.write_text(text)
            with pytest.raises(Refused, match=cause):
                Answer(loader, path)
        deepest = [{"children": [i + 1]} for i in range(999)] + [{"mesh": 0}]
        path.write_text(plain(nodes=deepest).text())
        assert_same_triangles(Answer(loader, path), AT[TRIANGLES])
