"""An assembly as solids, freshly built by OpenSCAD."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from manifold3d import Manifold, Mesh
from numpy.typing import NDArray

HARDWARE = Path(__file__).parent
TURNTABLE = HARDWARE / "turntable" / "turntable.scad"
CLIP = HARDWARE / "recommended" / "clip.scad"
ASSEMBLY = HARDWARE / "recommended" / "assembly.scad"
STL_HEADER_BYTES = 84
STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


@dataclass(frozen=True)
class Part:
    """`solid` lies as it is printed or cut. Parts with the same carrier move together."""

    solid: Manifold
    carrier: str
    position_mm: tuple[float, float, float]
    rotation_deg: tuple[float, float, float]

    def placed(self, servo_deg: float = 0, table_deg: float = 0) -> Manifold:
        """In the assembly. The carriers "servo" and "table" turn, anticlockwise from above."""
        solid = self.solid.rotate(self.rotation_deg)
        solid = solid.rotate((0, 0, servo_deg if self.carrier == "servo" else 0))
        solid = solid.translate(self.position_mm)
        return solid.rotate((0, 0, table_deg if self.carrier == "table" else 0))


@dataclass(frozen=True)
class Model:
    made: dict[str, Part]
    stand_ins: dict[str, Part]
    servo_turns_anticlockwise: bool
    figures: dict[str, Any]  # whatever else the source tells the checks

    @property
    def parts(self) -> dict[str, Part]:
        return self.made | self.stand_ins


def build(source: Path, folder: Path) -> Model:
    echoes = folder / "facts.echo"
    _openscad(source, "assembled", echoes)
    facts = json.loads(echoes.read_text().partition("facts = ")[2])
    made, stand_ins = (
        {name: Part(build_solid(name, folder, source), *pose) for name, *pose in group}
        for group in facts[:2]
    )
    return Model(made, stand_ins, facts[2], dict(*facts[3:]))


def read_stl(path: Path) -> Manifold:
    """An STL that is not manifold gives an empty solid."""
    corners = np.frombuffer(path.read_bytes(), STL_TRIANGLE, offset=STL_HEADER_BYTES)["corners"]
    points, indices = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    return Manifold(Mesh(points, indices.reshape(-1, 3).astype(np.uint32)))


def triangles_mm(solid: Manifold) -> NDArray[np.float64]:
    """Indexed by triangle, corner and axis."""
    mesh = solid.to_mesh()
    return np.asarray(mesh.vert_properties[mesh.tri_verts], np.float64)


def build_solid(name: str, folder: Path, source: Path) -> Manifold:
    path = folder / f"{name}.stl"
    _openscad(source, name, path, "--export-format=binstl")
    return read_stl(path)


def _openscad(source: Path, name: str, output: Path, *options: str) -> None:
    command = ["openscad", "--hardwarnings", *options, f'-Dshow="{name}"', "-o", output, source]
    run = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
