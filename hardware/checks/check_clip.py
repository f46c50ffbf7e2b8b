"""The finger's clip prints, and its horn presses any button that the slots are meant to reach."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from manifold3d import Manifold

from checks.check_turntable import collide, overhang_mm2
from checks.repository import HARDWARE, RECOMMENDED, STALE
from launcher.config.settings import FINGER_REACH_US
from model import Model, read_stl

BED_MM = 150
DEG_PER_US = 180 / 2000
FURTHEST_DEG = math.ceil(FINGER_REACH_US * DEG_PER_US)  # from rest, either way
SPLINE_DEG = 360 / 20  # a horn fits only so finely
STALL_N_MM = 118  # 1.2 kgf cm, the lowest figure that sellers give for an SG90
FRICTION = 0.5  # of the tip on the pad
CLEARANCE_MM = 1
Solids = dict[str, Manifold]


def adjusted(clip: Model, in_mm: float, height_mm: float) -> Solids:
    """The assembly, slid along its slots to suit a button."""
    drawn_mm = clip.parts["pad"].position_mm
    x, z = -in_mm - drawn_mm[0], height_mm - drawn_mm[2]
    slides = {"arm": (x, 0, z), "button": (x, 0, z), "bolts": (0, 0, z), "fixed": (0, 0, 0)}
    parts = clip.parts
    toy = parts.pop("toy").placed().scale((1, 1, height_mm / drawn_mm[2]))
    return {n: part.placed().translate(slides[part.carrier]) for n, part in parts.items()} | {
        "toy": toy
    }


def horn_at(clip: Model, down_deg: float) -> Manifold:
    horn = clip.parts["horn"]
    return replace(horn, solid=horn.solid.rotate((0, 0, down_deg))).placed()


def tip_mm(clip: Model, down_deg: float) -> tuple[float, float]:
    """The x and z of the horn's lowest point."""
    corners = horn_at(clip, down_deg).to_mesh().vert_properties
    x, _, z = corners[corners[:, 2].argmin()]
    return x, z


def pressed_mm(clip: Model, down_deg: float) -> float:
    return float(clip.parts["pad"].placed().bounding_box()[5] - tip_mm(clip, down_deg)[1])


def test_each_piece_prints_on_a_small_bed_and_its_file_is_current(clip: Model) -> None:
    files = {path.stem: read_stl(path) for path in (HARDWARE / "stl" / "clip").glob("*.stl")}
    assert files.keys() == clip.made.keys()
    for name, file in files.items():
        solid = clip.made[name].solid
        low_mm, high_mm = np.reshape(solid.bounding_box(), (2, 3))
        assert len(solid.decompose()) == 1, name
        assert low_mm[2] == pytest.approx(0, abs=1e-3), name
        assert max(high_mm - low_mm) <= BED_MM, name
        assert overhang_mm2(solid) == 0, name
        assert (solid - file).volume() + (file - solid).volume() < 1, f"{name}.stl {STALE}"


def hits(solids: Solids) -> list[tuple[str, str]]:
    pairs = itertools.combinations(solids, 2)
    return [(one, other) for one, other in pairs if collide(solids[one], solids[other])]


def test_it_fits_at_both_ends_of_both_slots(clip: Model) -> None:
    for button_mm in itertools.product(
        clip.figures["in_range_mm"], clip.figures["height_range_mm"]
    ):
        solids = adjusted(clip, *button_mm)
        assert hits(solids) == [], button_mm
        for name in ("arm", "servo"):
            assert not collide(solids[name], solids["toy"].translate((0, 0, CLEARANCE_MM))), name
        assert solids["foot"].bounding_box()[0] < solids["pad"].bounding_box()[0]


def test_a_button_beyond_the_slots_does_not_fit(clip: Model) -> None:
    in_mm, height_mm = clip.figures["in_range_mm"][1], clip.figures["height_range_mm"][1]
    assert ("arm", "far_bolt") in hits(adjusted(clip, in_mm + 2, height_mm))
    assert ("post", "far_bolt") in hits(adjusted(clip, in_mm, height_mm + 2))


def test_the_default_pulses_clear_the_button_and_then_press_it(clip: Model) -> None:
    down_deg = (RECOMMENDED.finger.down_us - RECOMMENDED.finger.up_us) * DEG_PER_US
    down_deg *= 1 if clip.servo_turns_anticlockwise else -1
    assert pressed_mm(clip, 0) <= -CLEARANCE_MM
    assert pressed_mm(clip, down_deg) >= clip.figures["button_travel_mm"]
    pad = clip.parts["pad"].placed().bounding_box()
    assert all(pad[0] < tip_mm(clip, deg)[0] < pad[3] for deg in (0, down_deg))


@pytest.mark.parametrize("fitted_deg", [-SPLINE_DEG / 2, 0, SPLINE_DEG / 2])
def test_however_the_horn_fits_it_has_the_reach_and_the_torque(
    clip: Model, fitted_deg: float
) -> None:
    sweep_deg = fitted_deg + np.arange(FURTHEST_DEG + 1)
    # The arm is then slid up or down, so that the gap at rest is as drawn.
    slid_mm = pressed_mm(clip, fitted_deg) - pressed_mm(clip, 0)
    pressed = [pressed_mm(clip, deg) - slid_mm for deg in sweep_deg]
    assert pressed[-1] >= clip.figures["button_travel_mm"] + CLEARANCE_MM
    shaft_x, _, shaft_z = clip.parts["horn"].position_mm
    for x, z in (tip_mm(clip, deg) for deg in sweep_deg):
        lever_mm = shaft_x - x + FRICTION * (shaft_z - z)
        assert clip.figures["button_force_n"] * lever_mm <= STALL_N_MM * 2 / 3


def test_the_horn_swings_clear_of_the_clip(clip: Model) -> None:
    others = {
        name: part.placed()
        for name, part in clip.parts.items()
        if name not in ("horn", "pad", "toy")
    }
    for deg in range(-FURTHEST_DEG, FURTHEST_DEG + 1, 5):
        assert [name for name in others if collide(horn_at(clip, deg), others[name])] == [], deg
