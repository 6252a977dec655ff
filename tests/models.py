"""Making 3D files, for the tests and the benchmarks."""
import base64
import io
import json
import struct

import numpy as np
from PIL import Image


def torus(rings=48, sides=24):
    """Vertices and triangles of a ring that stands facing the viewer."""
    around, through = np.meshgrid(np.arange(rings) * 2 * np.pi / rings,
                                  np.arange(sides) * 2 * np.pi / sides, indexing="ij")
    radius = 1 + 0.4 * np.cos(through)
    vertices = np.stack([radius * np.cos(around), radius * np.sin(around), 0.4 * np.sin(through)])
    a = np.arange(rings * sides).reshape(rings, sides)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    return (vertices.reshape(3, -1).T.astype("<f4"),
            np.stack([a, b, c, a, c, d], -1).reshape(-1, 3).astype("<u4"))


def obj(vertices, triangles, number="%.9g"):
    return ("".join(f"v {number} {number} {number}\n" % tuple(vertex) for vertex in vertices)
            + "".join("f %d %d %d\n" % tuple(corners + 1) for corners in triangles))


def stl(vertices, triangles):
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("at", "<f4", (3, 3)), ("", "<u2")])
    facets["at"] = vertices[triangles]
    return bytes(80) + struct.pack("<I", len(facets)) + facets.tobytes()


def ply(vertices, triangles, strips=False):
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
              "property float x\nproperty float y\nproperty float z\nelement "
              + ("tristrips 1" if strips else f"face {len(triangles)}")
              + "\nproperty list int int vertex_indices\nend_header\n")
    lists = np.insert(triangles.astype("<i4"), 3 if strips else 0, -1 if strips else 3, axis=1)
    return (header.encode() + vertices.tobytes()
            + (struct.pack("<i", lists.size) if strips else b"") + lists.tobytes())


def gltf_buffer(vertices, triangles, normals=None):
    return b"".join(part.tobytes() for part in (vertices, triangles, normals) if part is not None)


def gltf(vertices, triangles, normals=None, uri=None, nodes=({"mesh": 0},)):
    """The first node is the root. With no `uri`, the buffer is embedded."""
    buffer = gltf_buffer(vertices, triangles, normals)
    points = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(vertices)}
    accessors = [points, {"bufferView": 0, "byteOffset": vertices.nbytes, "componentType": 5125,
                          "type": "SCALAR", "count": triangles.size}]
    attributes = {"POSITION": 0}
    if normals is not None:
        attributes["NORMAL"] = 2
        accessors.append({**points, "byteOffset": vertices.nbytes + triangles.nbytes})
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 1}]}],
        "accessors": accessors, "bufferViews": [{"buffer": 0, "byteLength": len(buffer)}],
        "buffers": [{"byteLength": len(buffer), "uri": uri}]})


def packed(document, buffer):
    """As a GLB."""
    text = json.dumps({**document, "buffers": [{"byteLength": len(buffer)}]}).encode()
    text += b" " * (-len(text) % 4)
    body = (struct.pack("<I4s", len(text), b"JSON") + text
            + struct.pack("<I4s", len(buffer), b"BIN") + buffer)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def glb(vertices, triangles):
    return packed(json.loads(gltf(vertices, triangles)), gltf_buffer(vertices, triangles))


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, kind, **options)
    return file.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def painted(meshes, images=(), samplers=(), binary=True, nodes=None):
    """A GLB, or else a glTF. Each mesh is a dict of "triangles", attributes and perhaps "material".
    Each image, as bytes or a URI, is a texture, with the sampler of its number if there is one."""
    buffer, views, accessors, primitives, materials = bytearray(), [], [], [], []

    def view(data):
        views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)})
        buffer.extend(data + bytes(-len(data) % 4))
        return len(views) - 1

    def accessor(rows, kind="<f4"):
        rows = np.asarray(rows).astype(kind)
        accessors.append({"bufferView": view(rows.tobytes()), "count": len(rows),
                          "componentType": 5126 if kind == "<f4" else 5125,
                          "type": f"VEC{rows.shape[1]}" if rows.ndim > 1 else "SCALAR"})
        return len(accessors) - 1

    for mesh in meshes:
        primitives.append({"indices": accessor(np.ravel(mesh["triangles"]), "<u4"), "attributes": {
            name: accessor(rows) for name, rows in mesh.items() if name.isupper()}})
        if "material" in mesh:
            primitives[-1]["material"] = len(materials)
            materials.append(mesh["material"])
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "extensionsUsed": ["KHR_materials_unlit", "KHR_texture_transform"],
        "nodes": nodes or [{"mesh": 0}], "meshes": [{"primitives": primitives}],
        "images": [{"uri": image} if isinstance(image, str)
                   else {"bufferView": view(image), "mimeType": "image/png"} for image in images],
        "textures": [{"source": i, **({"sampler": i} if i < len(samplers) else {})}
                     for i in range(len(images))],
        "samplers": samplers, "materials": materials, "accessors": accessors, "bufferViews": views}
    if binary:
        return packed(document, bytes(buffer))
    document["buffers"] = [{"byteLength": len(buffer), "uri": data_uri(buffer)}]
    return json.dumps(document)


def on_sphere(tilt, turn):
    return np.stack([np.sin(tilt) * np.sin(turn), np.cos(tilt), np.sin(tilt) * np.cos(turn)], -1)


def scan(charts, cells, side, lumps=0.06):
    """As photogrammetry gives it: a boulder that is open underneath, its texture cut into charts x
    charts pieces of cells x cells squares, which lie shuffled in an atlas of that side.

    Gives the mesh and the atlas. The colour at a place is 128 + 120 times its direction."""
    def direction(across, down):
        turn, tilt = across % 1 * 2 * np.pi, down * 0.9 * np.pi
        return on_sphere(tilt, turn)

    places = np.random.default_rng(1).permutation(charts ** 2)
    chart, down, across = np.indices((charts ** 2, cells + 1, cells + 1)).reshape(3, -1)
    at = direction((chart % charts + across / cells) / charts,
                   (chart // charts + down / cells) / charts)
    uv = np.stack([places[chart] % charts + 0.1 + 0.8 * across / cells,
                   places[chart] // charts + 0.1 + 0.8 * down / cells], -1) / charts
    grid = np.arange(len(at)).reshape(-1, cells + 1, cells + 1)
    a, b, c, d = grid[:, :-1, :-1], grid[:, 1:, :-1], grid[:, 1:, 1:], grid[:, :-1, 1:]
    cell, within = np.divmod((np.arange(side, dtype="f4") + 0.5) / side * charts, 1)
    within = (within - 0.1) / 0.8
    owner = np.argsort(places).astype("f4")[cell.astype(int)[:, None] * charts + cell.astype(int)]
    atlas = 128 + 120 * direction((owner % charts + within) / charts,
                                  (owner // charts + within[:, None]) / charts)
    return {"POSITION": at * (1 + lumps * np.sin(7 * at).sum(-1, keepdims=True)) + 0.0,
            "TEXCOORD_0": uv, "triangles": np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)}, atlas


def scan_glb(charts, cells, side):
    """Lit, and two-sided."""
    mesh, atlas = scan(charts, cells, min(side, 2048))
    atlas = atlas.astype(np.uint8).repeat(side // len(atlas), 0).repeat(side // len(atlas), 1)
    material = {"doubleSided": True, "pbrMetallicRoughness": {
        "baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.6}}
    return painted([{**mesh, "material": material}], [encoded(atlas, "JPEG")])
