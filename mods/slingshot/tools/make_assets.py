#!/usr/bin/env python3
"""Writes this pack's ship model and gate sound into assets/. It needs only Python's standard library."""

import json
import math
import struct
import wave
from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent / "assets"

# The game tints the material named "team" with the ship's colour.
MATERIALS = {"hull": (0.85, 0.87, 0.92), "team": (1, 1, 1), "glass": (0.02, 0.06, 0.14)}


def spindle(x, y, rings, sides=6):
    """The triangles of a tube along z, from rings of (z, half width, half height)."""
    angles = [2 * math.pi * side / sides for side in range(sides)]
    loops = [[(x + w * math.cos(a), y + h * math.sin(a), z) for a in angles] for z, w, h in rings]
    for back, front in zip(loops, loops[1:]):
        for side in range(sides):
            after = (side + 1) % sides
            yield back[side], back[after], front[after]
            yield back[side], front[after], front[side]


def ship():
    """Triangles by material: a hull between two pods. The nose is toward +z."""
    pod = [(-2.4, 0, 0), (-2.4, 0.45, 0.45), (-1.4, 0.65, 0.65), (1.4, 0.55, 0.55), (3.4, 0, 0)]
    wing = [(-1.8, 0, 0), (-1.5, 2.4, 0.16), (-0.5, 2.4, 0.16), (0.9, 0, 0)]
    fin = [(-3.1, 0, 0), (-2.7, 0.08, 0.9), (-0.9, 0, 0)]
    return {
        "hull": [*spindle(0, 0, [(-3, 0, 0), (-1.6, 0.8, 0.6), (0.4, 0.7, 0.5), (2.4, 0, 0)]), *spindle(0, 0, wing, 4)],
        "team": [*spindle(2.3, 0, pod), *spindle(-2.3, 0, pod), *spindle(0, 0.8, fin, 4)],
        "glass": [*spindle(0, 0.42, [(-1.2, 0, 0), (-0.4, 0.45, 0.45), (1.3, 0, 0)])],
    }


def normal(a, b, c):
    """A triangle's unit normal, or None if it has no area."""
    u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
    cross = (u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0])
    length = math.hypot(*cross)
    return tuple(part / length for part in cross) if length > 1e-9 else None


def write_model(path):
    data, views, accessors, primitives = bytearray(), [], [], []

    def add(vectors):
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 12 * len(vectors)})
        data.extend(b"".join(struct.pack("<3f", *vector) for vector in vectors))
        bounds = {"min": [*map(min, zip(*vectors))], "max": [*map(max, zip(*vectors))]}
        accessors.append({"bufferView": len(views) - 1, "componentType": 5126, "type": "VEC3", "count": len(vectors), **bounds})
        return len(accessors) - 1

    for material, triangles in ship().items():
        faces = [triangle for triangle in triangles if normal(*triangle)]
        positions = add([corner for face in faces for corner in face])
        normals = add([normal(*face) for face in faces for _ in face])
        primitives.append({"attributes": {"POSITION": positions, "NORMAL": normals}, "material": [*MATERIALS].index(material)})

    text = json.dumps({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "racer", "mesh": 0}],
        "meshes": [{"primitives": primitives}],
        "materials": [{"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*color, 1]}} for name, color in MATERIALS.items()],
        "buffers": [{"byteLength": len(data)}],
        "bufferViews": views,
        "accessors": accessors,
    }).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_sound(path, rate=22050, seconds=0.7):
    """Three bell notes, rising."""

    def bell(time, pitch):
        if time < 0:
            return 0
        phase = 2 * math.pi * pitch * time
        return min(1, time * 300) * math.exp(-9 * time) * (math.sin(phase) + 0.3 * math.sin(2 * phase))

    notes = [(0, 659.3), (0.06, 830.6), (0.12, 1318.5)]
    samples = (sum(bell(at / rate - start, pitch) for start, pitch in notes) for at in range(int(rate * seconds)))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample * 11000)) for sample in samples))


write_model(ASSETS / "racer.glb")
write_sound(ASSETS / "gate.wav")
