"""Making glTF files part by part, and reading what vitrine-model makes of any model."""
import json
import struct

import models
import numpy as np
from loader import REQUEST

COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
NOTES, LOOK, MESH = 564, 34584, 1940  # the sizes of an answer's parts


class Gltf(dict):
    """The JSON, with one buffer. Its scene is its first node, unless that is changed."""

    def __init__(self, *required, **members):
        super().__init__({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                          "nodes": [{"mesh": 0}], "extensionsUsed": list(required),
                          "extensionsRequired": list(required), **members})
        self.buffer = bytearray()

    def add(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data, **more):
        at = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews",
                        {"buffer": 0, "byteOffset": at, "byteLength": len(data), **more})

    def describe(self, count, width, kind="f4", **more):
        name = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
        return self.add("accessors",
                        {"count": count, "type": name, "componentType": COMPONENTS[kind], **more})

    def accessor(self, rows, kind="f4", normalized=False):
        """Vectors are padded to four bytes. If `normalized`, `rows` are the fractions."""
        rows = np.reshape(rows, (len(rows), -1)) * (np.iinfo(kind).max if normalized else 1)
        rows = (rows if kind == "f4" else rows.round()).astype(kind)
        count, width = rows.shape
        padding = -rows[0].nbytes % 4 // rows.itemsize if width > 1 else 0
        rows = np.pad(rows, ((0, 0), (0, padding)))
        view = self.view(rows.tobytes(), **({"byteStride": rows[0].nbytes} if padding else {}))
        return self.describe(count, width, kind, bufferView=view, normalized=normalized)

    def primitive(self, triangles=None, **members):
        """Members in capitals are attributes, as rows or as the numbers of accessors."""
        primitive = {name: value for name, value in members.items() if not name.isupper()}
        primitive["attributes"] = {name: rows if isinstance(rows, int) else self.accessor(rows)
                                   for name, rows in members.items() if name.isupper()}
        if triangles is not None:
            primitive["indices"] = self.accessor(np.ravel(triangles), "u4")
        return primitive

    def mesh(self, triangles=None, **members):
        self.add("meshes", {"primitives": [self.primitive(triangles, **members)]})
        return self

    def glb(self):
        return models.packed(self, bytes(self.buffer))

    def text(self):
        buffer = {"byteLength": len(self.buffer), "uri": models.data_uri(self.buffer)}
        return json.dumps({**self, "buffers": [buffer, *self.get("buffers", [])]})


class Answer:
    """`corners`, `normals`, and if it is painted `uv` and `colours`, are by triangle and corner."""

    def __init__(self, loader, path, painted=False, most_triangles=100000):
        answer = loader.send(struct.pack("=2I2H1600s", REQUEST, most_triangles, painted, False,
                                         path.suffix.encode()), path)
        self.z_is_up, omitted = struct.unpack_from("=I560s", answer)
        self.omitted = omitted.rstrip(b"\0").decode()
        at = NOTES + LOOK * painted
        count, index_count, part_count = struct.unpack_from("=3I", answer, at + 8)
        parts = np.frombuffer(answer, "u4", 3 * part_count, at + 20).reshape(-1, 3).astype(int)
        indices = (np.frombuffer(answer[-2 * index_count:], "u2")
                   + (parts[:, 0].cumsum() - parts[:, 0]).repeat(parts[:, 1])).reshape(-1, 3)
        vertices = np.frombuffer(answer, "f4", 6 * count, at + MESH).reshape(-1, 6)
        self.corners, self.normals = vertices[indices, :3], vertices[indices, 3:]
        if painted:
            paints = np.frombuffer(answer, "2f4, 4u1, u4", count, at + MESH + 24 * count)[indices]
            self.uv, self.colours = paints["f0"], paints["f1"].astype(int)


def fitted(corners):
    """Triangles, centred and scaled to the unit sphere."""
    corners = np.asarray(corners, float)
    corners = corners - (corners.min((0, 1)) + corners.max((0, 1))) / 2
    return corners / np.linalg.norm(corners, axis=-1).max()


def assert_same_triangles(answer, corners, slack=1e-5):
    """In any order, and from any corner, but with the same front. Gives, for each of the answer's
    corners, the index of its match."""
    corners = fitted(corners)
    assert answer.corners.shape == corners.shape
    middles, wanted = answer.corners.mean(1).astype(float), corners.mean(1)
    nearest = ((wanted ** 2).sum(1) - 2 * middles @ wanted.T).argmin(1)
    assert len(set(nearest)) == len(corners)
    turns = (np.arange(3)[:, None] + np.arange(3)) % 3
    errors = np.abs(corners[nearest][:, turns] - answer.corners[:, None]).max((2, 3))
    assert errors.min(1).max() < slack
    return nearest[:, None], turns[errors.argmin(1)]


def turn_about(axis, angle):
    """As a quaternion, and as a matrix for rows."""
    axis = np.array(axis) / np.linalg.norm(axis)
    cross = np.cross(axis, np.eye(3))
    return ([*(axis * np.sin(angle / 2)), np.cos(angle / 2)],
            np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def pebble(rings=20, sides=15):
    """A lumpy ring with no symmetry, and with every attribute."""
    at, triangles = models.torus(rings, sides)
    outward = (at - at * [1, 1, 0] / np.hypot(*at.T[:2])[:, None]) / 0.4
    at = at * [1, 0.7, 1] + 0.1 * np.sin(2 * at[:, ::-1] + 1)
    return {"POSITION": at, "NORMAL": outward, "TEXCOORD_0": 0.5 + at[:, :2] / 3.2,
            "COLOR_0": np.c_[0.55 + 0.4 * np.sin(2 * at), 0.7 + at[:, 2] / 2],
            "triangles": triangles.astype(int)}
