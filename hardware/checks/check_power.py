"""The recommended build's servos have the torque, and its supplies and wires carry the current.

The ratings are read from the parts list. The constants here are estimates, not measurements.
"""

import re

import numpy as np
import pytest
from manifold3d import Manifold

from checks.check_assembly import FINGER_LEAD_MM, clips_on_deck, furthest_mm
from checks.check_bom import listed
from checks.check_turntable import DEFAULTS
from model import Model, triangles_mm

TOY_KG = 0.8  # with its cells and cards
SHEET_KG_MM3 = 0.7e-6  # plywood and card
FITTINGS_KG_MM3 = 3e-6  # the finger's servo, its bolts and the sensor, taken as solid
BEARING_DRAG_N_M = 0.05
STALL_N_M = 1.8  # 18 kgf cm, as sellers give it for a DS3218 at 5 V
BUSY_PI_A = 1.4
COPPER_OHM_M = {22: 0.053, 26: 0.134, 28: 0.213}  # by AWG
WIRE_A = {22: 3.0, 26: 1.0, 28: 0.8}
FUSE_AND_CONTACTS_OHM = 0.1
TURNTABLE_LEADS_M = 1.0  # from the supply's plug to the servo
JUMPER_M = 0.2
MOST_DROP = 0.1  # of the supply's voltage


def rating(name: str, unit: str, column: str = "part") -> float:
    [number] = re.findall(rf"([\d.]+) ?{unit}\b", listed(name)[column])
    return float(number)


def stall_a(servo: str) -> float:
    return rating(servo, "A", "why this rating")


def lead_awg() -> int:
    return int(rating("Servo extension", "AWG"))


def drop_at_stall() -> float:
    """The share of the turntable's voltage that its leads, switch and fuse lose."""
    ohms = 2 * TURNTABLE_LEADS_M * COPPER_OHM_M[lead_awg()] + FUSE_AND_CONTACTS_OHM
    return stall_a("M2") * ohms / rating("PS2", "V")


def inertia_kg_m2(solid: Manifold, kg_mm3: float) -> float:
    """About the z axis, summed over the tetrahedra that join each triangle to the origin."""
    corners = triangles_mm(solid)
    volumes, flat = np.linalg.det(corners) / 6, corners[..., :2]
    mean_squares = ((flat**2).sum(axis=(1, 2)) + (flat.sum(axis=1) ** 2).sum(axis=1)) / 20
    return float(volumes @ mean_squares * kg_mm3 / 1e6)


@pytest.fixture(scope="module")
def torque_n_m(assembly: Model, clip: Model) -> float:
    """What the servo must give to reach the default speed in the default time."""
    turning = [part for part in assembly.made.values() if part.carrier == "table"]
    sheets = [*turning, assembly.parts["other_stops"]]
    kg_m2 = sum(inertia_kg_m2(part.placed(), SHEET_KG_MM3) for part in sheets)
    kg_m2 += inertia_kg_m2(assembly.parts["sensor"].placed(), FITTINGS_KG_MM3)
    kg_m2 += max(
        sum(
            inertia_kg_m2(solid, SHEET_KG_MM3 if name in clip.made else FITTINGS_KG_MM3)
            for name, solid in solids.items()
        )
        for solids in clips_on_deck(assembly, clip)
    )
    # Nobody has weighed the toy, so all its mass is put at its furthest corner.
    kg_m2 += TOY_KG * (furthest_mm(assembly.parts["toy"].placed()) / 1000) ** 2
    ramp_rad_s2 = np.radians(DEFAULTS.table_speed_deg_s) / (DEFAULTS.ramp_ms / 1000)
    return float((kg_m2 * ramp_rad_s2 + BEARING_DRAG_N_M) * DEFAULTS.gear_ratio)


def test_the_inertia_of_a_one_kilogram_cube_is_the_textbooks() -> None:
    cube = Manifold.cube((100, 100, 100), center=True).translate((200, 0, 70))
    assert inertia_kg_m2(cube, 1e-6) == pytest.approx(0.1**2 / 6 + 0.2**2)


def test_turning_takes_at_most_half_the_servos_torque(torque_n_m: float) -> None:
    assert torque_n_m <= STALL_N_M * (1 - drop_at_stall()) / 2


def test_turning_takes_at_most_three_quarters_of_the_fuses_current(torque_n_m: float) -> None:
    assert stall_a("M2") * torque_n_m / STALL_N_M <= 0.75 * rating("F2", "A")


def test_the_turntables_supply_covers_a_stall() -> None:
    assert 1.25 * stall_a("M2") <= rating("PS2", "A")
    assert drop_at_stall() <= MOST_DROP


def test_the_fuse_is_the_weakest_part_and_the_others_carry_the_whole_supply() -> None:
    others_a = [rating("S6", "A"), rating("Screw terminal", "A"), WIRE_A[lead_awg()]]
    assert rating("F2", "A") < rating("PS2", "A") <= min(others_a)


def test_the_pis_supply_and_the_fingers_lead_carry_a_stalled_finger() -> None:
    assert BUSY_PI_A + stall_a("M3") <= rating("Raspberry Pi", "A", "why this rating")
    assert stall_a("M3") <= WIRE_A[28]  # Jumper leads and the servo's own are this thin.
    ohms = 2 * (JUMPER_M + FINGER_LEAD_MM / 1000) * COPPER_OHM_M[28]
    ohms += 2 * rating("Servo extension", "m") * COPPER_OHM_M[lead_awg()]
    assert stall_a("M3") * ohms <= 5 * MOST_DROP
