"""The parts print, fit together, and turn as the software expects."""

import itertools

import numpy as np
import pytest
from manifold3d import CrossSection, Manifold

from checks.repository import HARDWARE, STALE
from launcher.config.settings import TurntableSettings
from model import Model, read_stl, triangles_mm

BED_MM = 220
TOUCHING_MM3 = 0.05  # faces that rest on each other overlap this little, by rounding
HOLE_ROOFS_MM2 = 150  # the roofs of a part's screw holes, which are narrow enough to bridge
MOST_PLAY_DEG = 1.5
DEFAULTS = TurntableSettings()


def teeth(gear: Manifold) -> int:
    """Counts the tips that stand out of a circle, just below the gear's top face."""
    outline = gear.slice(gear.bounding_box()[5] - 1)
    tip_mm = max(np.linalg.norm(polygon, axis=1).max() for polygon in outline.to_polygons())
    return len((outline - CrossSection.circle(tip_mm - 1, 360)).decompose())


def overhang_mm2(solid: Manifold) -> float:
    """The area above the bed that faces down by more than 50 degrees from vertical."""
    corners = triangles_mm(solid)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    sizes = np.linalg.norm(areas, axis=1)
    hanging = (-areas[:, 2] > sizes * np.sin(np.radians(50))) & (corners[..., 2].max(axis=1) > 0.01)
    return float(sizes[hanging].sum())


def collide(one: Manifold, other: Manifold) -> bool:
    return bool((one ^ other).volume() > TOUCHING_MM3)


def test_each_part_is_one_manifold_solid(model: Model) -> None:
    assert [n for n, part in model.made.items() if len(part.solid.decompose()) != 1] == []
    assert [n for n, part in model.stand_ins.items() if part.solid.is_empty()] == []


def test_each_part_lies_on_the_bed_and_fits_it(model: Model) -> None:
    for name, part in model.made.items():
        low_mm, high_mm = np.reshape(part.solid.bounding_box(), (2, 3))
        assert low_mm[2] == pytest.approx(0, abs=1e-3), name
        assert max(high_mm - low_mm) <= BED_MM, name


def test_each_part_prints_without_support(model: Model) -> None:
    for name, part in model.made.items():
        assert overhang_mm2(part.solid) <= HOLE_ROOFS_MM2, name


def test_the_gears_have_the_default_ratio_and_reach_the_whole_table(model: Model) -> None:
    ratio = teeth(model.made["servo_gear"].solid) / teeth(model.made["hub"].solid)
    assert ratio == pytest.approx(DEFAULTS.gear_ratio)
    assert ratio * DEFAULTS.travel_deg >= 360


def test_the_table_turns_the_default_way(model: Model) -> None:
    table_turns_clockwise = model.servo_turns_anticlockwise  # one pair of gears reverses it
    assert table_turns_clockwise != DEFAULTS.reversed


def test_nothing_collides_over_the_whole_travel(model: Model) -> None:
    parts = model.parts
    # 38 steps meet the teeth at a different point of their pitch each time.
    for servo_deg in np.linspace(0, DEFAULTS.travel_deg, 38):
        table_deg = -servo_deg * DEFAULTS.gear_ratio
        placed = {name: part.placed(servo_deg, table_deg) for name, part in parts.items()}
        hits = [
            (one, other)
            for one, other in itertools.combinations(parts, 2)
            if (servo_deg == 0 or parts[one].carrier != parts[other].carrier)
            and collide(placed[one], placed[other])
        ]
        assert hits == [], f"with the servo at {servo_deg:.0f} degrees"


@pytest.mark.parametrize("table_deg", [-MOST_PLAY_DEG / 2, MOST_PLAY_DEG / 2])
def test_a_still_servo_holds_the_table(model: Model, table_deg: float) -> None:
    assert collide(model.made["servo_gear"].placed(), model.made["hub"].placed(0, table_deg))


def test_the_stl_files_are_current(model: Model) -> None:
    files = {path.stem: read_stl(path) for path in (HARDWARE / "stl").glob("*.stl")}
    assert files.keys() == model.made.keys()
    for name, part in model.made.items():
        difference_mm3 = (part.solid - files[name]).volume() + (files[name] - part.solid).volume()
        assert difference_mm3 < 1, f"{name}.stl {STALE}"
