#!/usr/bin/env python3
"""Builds each plan in plans/ as two models in assets/: one to look at, and a simpler one to collide with.

A cell of a plan is two characters and 2 m wide. The first is its floor: `.` low, `:` high, `=` and `+` the same with a
carpet, `^` stairs up to the north, or `~` a pool. The second is `|` for a pillar, `t` for a tomb, or one of EMPTIES.
"""

import random
from pathlib import Path

from glb import Model, Vector

TOOLS = Path(__file__).resolve().parent
EMPTIES = {
    "@": "start", ">": "exit", "k": "keeper", "D": "door", "G": "gate", "C": "chest", "u": "urn", "b": "brazier",
    "T": "throne", "g": "grave", "r": "rat", "s": "skeleton", "c": "cultist", "J": "jailer", "K": "king",
}
# The colors of the floor, the walls, the carpet and the pools.
PALETTES = {
    "cellar": ((0.56, 0.54, 0.52), (0.54, 0.48, 0.46), (0.55, 0.15, 0.18), (0.16, 0.5, 0.56)),
    "crypt": ((0.46, 0.54, 0.58), (0.4, 0.5, 0.52), (0.3, 0.22, 0.58), (0.16, 0.68, 0.55)),
    "throne": ((0.52, 0.48, 0.54), (0.52, 0.43, 0.48), (0.66, 0.12, 0.2), (1, 0.45, 0.1)),
}
HIGH, STEPS, DEPTH = 1.2, 5, -5
# Only a few lamps are lit in a frame, so the light of the many torches is baked into the model.
AMBIENT, FIRELIGHT = (0.18, 0.21, 0.36), (3, 1.25, 0.2)
VOID, GOLD = (0.06, 0.055, 0.1), (0.85, 0.65, 0.25)


def shade(color: Vector, least: float, most: float = 0) -> Vector:
    factor = random.uniform(least, most or least)
    return color[0] * factor, color[1] * factor, color[2] * factor


class Level:
    def __init__(self, name: str) -> None:
        self.look, self.collider = Model(), Model()
        self.stone, self.brick, self.carpet, self.liquid = PALETTES[name]
        self.lamps: list[tuple[Vector, Vector, float]] = []

    def solid(self, low: Vector, high: Vector, color: Vector, faces: str = "", fade: float = 1) -> None:
        self.look.box(low, high, color, faces, fade)
        self.collider.box(low, high, color, faces)

    def block(self, x: float, y: float, z: float, width: float, height: float, length: float, color: Vector) -> None:
        """A solid box that stands on a point."""
        self.solid((x - width / 2, y, z - length / 2), (x + width / 2, y + height, z + length / 2), color, fade=0.75)

    def floor(self, kind: str, x: int, y: float, z: int) -> None:
        self.solid((x - 1, 0, z - 1), (x + 1, y, z + 1), shade(self.stone, 0.6), "" if y else "top")
        if kind == "^":
            for step in range(STEPS):
                front, top = z + 1 - step * 2 / STEPS, HIGH * (step + 1) / STEPS
                self.solid((x - 1, 0, z - 1), (x + 1, top, front), shade(self.stone, 0.65))
                self.look.box((x - 1, 0, front - 0.33), (x + 1, top + 0.01, front), shade(self.stone, 1.1), "top")
        elif kind == "~":
            self.block(x, 0, z, 2, 0.5, 2, self.brick)
            self.lamps.append(((x, 1, z), shade(self.liquid, 1.1), 5.5))
        for left, back in ((x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)):
            if kind == "~":
                self.look.box((left, 0, back), (left + 1, 0.52, back + 1), shade(self.liquid, 0.94, 1.02), "top", unlit=True)
            else:
                self.look.box((left + 0.035, 0, back + 0.035), (left + 0.965, y + 0.01, back + 0.965), shade(self.stone, 0.84, 1.08), "top")
        if kind in "=+":
            self.look.box((x - 1, 0, z - 1), (x + 1, y + 0.02, z + 1), self.carpet, "top")
            self.look.box((x - 0.12, 0, z - 0.12), (x + 0.12, y + 0.03, z + 0.12), GOLD, "top")

    def wall(self, x: int, y: float, z: int, dx: int, dz: int) -> None:
        """A wall on one side of a cell. Those that would hide the room from the camera are low."""
        def span(start: float, end: float, bottom: float, top: float, proud: float = 0) -> tuple[Vector, Vector]:
            near, far = sorted(((dx + dz) * (1 - proud), (dx + dz) * (1.5 + proud)))
            if dx:
                return (x + near, bottom, z + start), (x + far, top, z + end)
            return (x + start, bottom, z + near), (x + end, top, z + far)

        is_tall, front = dx + dz < 0, "east" if dx else "south"
        top = y + (2.5 if is_tall else 0.5)
        self.solid(*span(-1, 1, 0, top), shade(self.brick, 0.45))
        self.look.box(*span(-1, 1, DEPTH, 0), shade(self.brick, 0.6), "south east", fade=0.1)
        for row in range(round(top * 2)):
            joints, height = (-1, 0, 1) if row % 2 else (-1, -0.5, 0.5, 1), top / round(top * 2)
            for start, end in zip(joints, joints[1:]):
                brick = span(start + 0.025, end - 0.025, row * height + 0.025, (row + 1) * height - 0.025, 0.01)
                self.look.box(*brick, shade(self.brick, 0.8, 1.12), front)
        self.look.box(*span(-1, 1, top, top + 0.12, 0.05), shade(self.brick, 0.85, 1), f"top {front}")
        # Where posts of two heights meet, their faces must not lie in one plane.
        half = 0.2 + top / 100
        for end in (-1, 1):
            self.look.box(*span(end - half, end + half, 0, top + 0.3, 0.1 + top / 100), shade(self.stone, 0.95), "top south east", fade=0.7)
        if is_tall and (z if dx else x) % 8 == 4:
            self.look.empty("torch", (x + dx * 0.8, y + 1.5, z + dz * 0.8))
            self.lamps.append(((x + dx * 0.3, y + 1.6, z + dz * 0.3), FIRELIGHT, 6.5))

    def furnish(self, mark: str, x: int, y: float, z: int, degrees: float) -> None:
        if mark == "|":
            for width, bottom, height in ((1.2, 0, 0.35), (0.8, 0.35, 1.9), (1.1, 2.25, 0.25)):
                self.block(x, y + bottom, z, width, height, width, shade(self.brick, 1.15))
        elif mark == "t":
            for width, length, bottom, height in ((1, 1.8, 0, 0.6), (1.2, 2, 0.6, 0.18), (0.16, 1.3, 0.78, 0.06), (0.7, 0.16, 0.78, 0.07)):
                self.block(x, y + bottom, z, width, height, length, GOLD if bottom > 0.7 else shade(self.stone, 1.25))
        elif mark in EMPTIES:
            self.look.empty(EMPTIES[mark], (x, y, z), degrees)
        if mark == "b":
            self.lamps.append(((x, y + 1.5, z), FIRELIGHT, 4))


def build(plan: Path) -> None:
    random.seed(plan.stem)
    level = Level(plan.stem)
    cells = {
        (x, 2 * row): line[x : x + 2].ljust(2)
        for row, line in enumerate(plan.read_text().splitlines())
        for x in range(0, len(line), 2)
        if line[x] != " "
    }
    for (x, z), (kind, mark) in ((place, tuple(cell)) for place, cell in cells.items()):
        y = HIGH if kind in ":+" else 0
        level.floor(kind, x, y, z)
        # Nothing faces a wall, which also turns a door across its passage.
        level.furnish(mark, x, y, z, 0 if (x, z + 2) in cells else 90)
        for dx, dz in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            if (x + 2 * dx, z + 2 * dz) not in cells:
                level.wall(x, HIGH if kind == "^" else y, z, dx, dz)
            elif kind == "~" and cells[x + 2 * dx, z + 2 * dz][0] != "~":
                level.block(x + dx * 0.85, 0, z + dz * 0.85, 0.3 if dx else 2, 0.64 + 0.01 * abs(dx), 0.3 if dz else 2, level.brick)
    # This hides the stars.
    level.look.box((-100, DEPTH, -100), (140, DEPTH, 140), VOID, "top", unlit=True)
    level.look.bake(AMBIENT, level.lamps)
    level.look.write(TOOLS.parent / "assets" / f"{plan.stem}.glb")
    level.collider.write(TOOLS.parent / "assets" / f"{plan.stem}_collider.glb")


if __name__ == "__main__":
    for path in sorted(TOOLS.glob("plans/*.txt")):
        build(path)
