"""The turntable as solids, freshly built by OpenSCAD."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from manifold3d import Manifold, Mesh
from numpy.typing import NDArray

from checks.repository import HARDWARE

SOURCE = HARDWARE / "turntable" / "turntable.scad"
STL_HEADER_BYTES = 84
STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


@dataclass(frozen=True)
class Part:
    """`solid` lies as it prints. Its carrier is "fixed", "servo" or "table"."""

    solid: Manifold
    carrier: str
    position_mm: tuple[float, float, float]
    rotation_deg: tuple[float, float, float]

    def placed(self, servo_deg: float = 0, table_deg: float = 0) -> Manifold:
        """In the assembly. Both angles are anticlockwise from above."""
        solid = self.solid.rotate(self.rotation_deg)
        solid = solid.rotate((0, 0, servo_deg if self.carrier == "servo" else 0))
        solid = solid.translate(self.position_mm)
        return solid.rotate((0, 0, table_deg if self.carrier == "table" else 0))


@dataclass(frozen=True)
class Model:
    printed: dict[str, Part]
    stand_ins: dict[str, Part]
    servo_turns_anticlockwise: bool


def build(folder: Path) -> Model:
    echoes = folder / "facts.echo"
    _openscad(SOURCE, "cap", echoes)
    *groups, anticlockwise = json.loads(echoes.read_text().partition("facts = ")[2])
    printed, stand_ins = (
        {name: Part(build_solid(name, folder), *pose) for name, *pose in group} for group in groups
    )
    return Model(printed, stand_ins, anticlockwise)


def read_stl(path: Path) -> Manifold:
    """An STL that is not manifold gives an empty solid."""
    corners = np.frombuffer(path.read_bytes(), STL_TRIANGLE, offset=STL_HEADER_BYTES)["corners"]
    points, indices = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    return Manifold(Mesh(points, indices.reshape(-1, 3).astype(np.uint32)))


def triangles_mm(solid: Manifold) -> NDArray[np.float64]:
    """Indexed by triangle, corner and axis."""
    mesh = solid.to_mesh()
    return np.asarray(mesh.vert_properties[mesh.tri_verts], np.float64)


def build_solid(name: str, folder: Path, source: Path = SOURCE) -> Manifold:
    path = folder / f"{name}.stl"
    _openscad(source, name, path, "--export-format=binstl")
    return read_stl(path)


def _openscad(source: Path, name: str, output: Path, *options: str) -> None:
    command = ["openscad", "--hardwarnings", *options, f'-Dshow="{name}"', "-o", output, source]
    run = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
