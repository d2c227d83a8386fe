"""Collects colored quads and named empties, and writes them as a binary glTF."""

import json
import math
import struct
from pathlib import Path

Vector = tuple[float, float, float]

# The corners of each face of a box but its underside, counterclockwise from outside. Bits 4, 2 and 1 are x, y and z.
FACES = {"top": (2, 3, 7, 6), "south": (1, 5, 7, 3), "east": (5, 4, 6, 7), "north": (4, 0, 2, 6), "west": (0, 1, 3, 2)}


class Model:
    def __init__(self) -> None:
        self.vertices: dict[bool, list[tuple[Vector, Vector]]] = {}
        self.empties: list[dict[str, object]] = []

    def box(self, low: Vector, high: Vector, color: Vector, faces: str = "", fade: float = 1, unlit: bool = False) -> None:
        """Adds the named faces of a box, or else all. Its color, in sRGB, is multiplied by `fade` at the bottom."""
        for face in faces.split() or FACES:
            for bits in FACES[face]:
                x, y, z = ((high if bits & (4 >> axis) else low)[axis] for axis in range(3))
                r, g, b = (min(1, part * (1 if bits & 2 else fade)) ** 2.2 for part in color)
                self.vertices.setdefault(unlit, []).append(((x, y, z), (r, g, b)))

    def empty(self, name: str, position: Vector, degrees: float = 0) -> None:
        """It faces south, or is turned from there toward the east."""
        half = math.radians(degrees) / 2
        rotation = (0, math.sin(half), 0, math.cos(half))
        self.empties.append({"name": f"{name}.{len(self.empties):03}", "translation": position, "rotation": rotation})

    def bake(self, ambient: Vector, lamps: list[tuple[Vector, Vector, float]]) -> None:
        """Multiplies each color by the light at its vertex. A lamp is a position, a color and a reach."""
        for index, (point, color) in enumerate(self.vertices[False]):
            near = [(tint, max(0, 1 - math.dist(point, position) / reach) ** 2) for position, tint, reach in lamps]
            r, g, b = (min(1, color[i] * (ambient[i] + sum(tint[i] * share for tint, share in near))) for i in range(3))
            self.vertices[False][index] = point, (r, g, b)

    def write(self, path: Path) -> None:
        data = bytearray()
        views: list[object] = []
        accessors: list[object] = []

        def add(code: str, values: list[float] | list[int], width: int, **fields: object) -> int:
            packed = struct.pack(f"<{len(values)}{code}", *values)
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
            data.extend(packed)
            shape = {"componentType": {"f": 5126, "H": 5123}[code], "type": f"VEC{width}" if width > 1 else "SCALAR"}
            accessors.append({"bufferView": len(accessors), "count": len(values) // width, **shape, **fields})
            return len(accessors) - 1

        primitives = []
        for unlit, vertices in self.vertices.items():
            points, colors = zip(*vertices)
            bounds = {"min": [min(axis) for axis in zip(*points)], "max": [max(axis) for axis in zip(*points)]}
            attributes = {
                "POSITION": add("f", [part for point in points for part in point], 3, **bounds),
                "COLOR_0": add("H", [round(part * 65535) for color in colors for part in (*color, 1)], 4, normalized=True),
            }
            indices = add("H", [quad + corner for quad in range(0, len(points), 4) for corner in (0, 1, 2, 0, 2, 3)], 1)
            primitives.append({"attributes": attributes, "indices": indices, "material": int(unlit)})

        nodes = [{"name": "rooms", "mesh": 0}, *self.empties]
        document = {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_unlit"],
            "scenes": [{"nodes": list(range(len(nodes)))}],
            "nodes": nodes,
            "meshes": [{"primitives": primitives}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}, {"extensions": {"KHR_materials_unlit": {}}}],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"byteLength": len(data)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
