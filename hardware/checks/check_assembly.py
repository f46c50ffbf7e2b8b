"""The recommended build turns as the default settings expect, and nothing is in its way."""

import itertools
import re
from collections.abc import Iterator

import numpy as np
import pytest
from manifold3d import CrossSection, Manifold

from checks.check_bom import GUIDE, listed
from checks.check_clip import Solids, adjusted
from checks.check_turntable import DEFAULTS, collide
from launcher.limits import MAX_SEATS
from model import Model, triangles_mm
from rules.angles import even_angles_deg

DRUMS = ("table_drum", "servo_drum")
SAWING_MM = 1  # how far a drum's diameter may be out
SPARE_WRAP_DEG = 90
KNOTS_MM = 300
CLEARANCE_MM = 5  # between what turns and what does not
ROCK_DEG = 1.5  # a guess at how far a cheap bearing lets the deck tilt
HAND_MM = 50
FUSE_LEADS_MM = 150
PLUG_MM = (11, 4.5)  # across an extension lead's wider end
FINGER_LEAD_MM, SPARE_LEAD_MM = 200, 200  # an SG90's own, and what knots and detours may take
MOST_STRETCH = 0.002  # copper stretched further than this does not spring back


def radius_mm(assembly: Model, drum: str) -> float:
    """To the middle of the cord."""
    return float(furthest_mm(assembly.made[drum].solid) + assembly.figures["cord_mm"] / 2)


def apart_mm(assembly: Model) -> float:
    return float(np.linalg.norm(assembly.made["servo_drum"].position_mm[:2]))


def crossing_deg(assembly: Model) -> float:
    """From the line between the axes to where the cord leaves either drum."""
    return float(
        np.degrees(np.arccos(sum(radius_mm(assembly, d) for d in DRUMS) / apart_mm(assembly)))
    )


def wraps_deg(assembly: Model, drum: str) -> tuple[float, float]:
    """How far each half of the cord goes round a drum from its saw cut, at mid-travel."""
    part, other = assembly.made[drum], assembly.made[DRUMS[1 - DRUMS.index(drum)]]
    outline = part.solid.project()
    cut = outline.hull() - outline - CrossSection.circle(radius_mm(assembly, drum) - 5)
    x, y = max(cut.decompose(), key=CrossSection.area).to_polygons()[0].mean(axis=0)
    to_x, to_y, _ = np.subtract(other.position_mm, part.position_mm)
    cut_deg = np.degrees(np.arctan2(y, x) - np.arctan2(to_y, to_x)) + part.rotation_deg[2]
    return (cut_deg - crossing_deg(assembly)) % 360, (-cut_deg - crossing_deg(assembly)) % 360


def clips_on_deck(assembly: Model, clip: Model) -> Iterator[Solids]:
    """The clip at the toy's back and at each side, slid to each end of both its slots."""
    places = itertools.product(
        assembly.figures["clip_poses"], clip.figures["in_range_mm"], clip.figures["height_range_mm"]
    )
    for (position_mm, turn_deg), in_mm, height_mm in places:
        yield {
            name: solid.rotate((0, 0, turn_deg)).translate(position_mm)
            for name, solid in adjusted(clip, in_mm, height_mm).items()
            if name != "toy"
        }


def above_the_drums(assembly: Model, clip: Model) -> list[Manifold]:
    """The deck and all that it may carry."""
    names = ("deck", "gate", "sensor", "toy", "lead")
    clips = [solid for solids in clips_on_deck(assembly, clip) for solid in solids.values()]
    return [*(assembly.parts[name].placed() for name in names), *clips]


def furthest_mm(solid: Manifold) -> float:
    """From the turntable's axis."""
    return float(np.linalg.norm(triangles_mm(solid)[..., :2], axis=-1).max())


def test_each_piece_is_one_solid(assembly: Model) -> None:
    assert [name for name, part in assembly.made.items() if len(part.solid.decompose()) != 1] == []
    assert [name for name, part in assembly.stand_ins.items() if part.solid.is_empty()] == []


def test_the_drums_give_the_default_ratio_and_direction(assembly: Model) -> None:
    ratio = radius_mm(assembly, "servo_drum") / radius_mm(assembly, "table_drum")
    assert ratio == pytest.approx(DEFAULTS.gear_ratio, abs=1e-3)
    table_turns_clockwise = assembly.servo_turns_anticlockwise  # a crossed cord reverses it
    assert table_turns_clockwise != DEFAULTS.reversed


def test_badly_sawn_drums_still_reach_every_seat(assembly: Model) -> None:
    table_mm, servo_mm = (2 * radius_mm(assembly, drum) for drum in DRUMS)
    reach_deg = DEFAULTS.travel_deg * (servo_mm - SAWING_MM) / (table_mm + SAWING_MM)
    assert reach_deg >= 360 > max(even_angles_deg(MAX_SEATS))


@pytest.mark.parametrize(
    ("drum", "travel_deg"),
    [("servo_drum", DEFAULTS.travel_deg), ("table_drum", DEFAULTS.reach_deg)],
)
def test_the_cord_never_unwinds_to_its_knot(assembly: Model, drum: str, travel_deg: float) -> None:
    assert min(wraps_deg(assembly, drum)) >= travel_deg / 2 + SPARE_WRAP_DEG


def test_the_listed_cord_is_long_enough(assembly: Model) -> None:
    cord = listed("1 mm braided")
    wound_mm = sum(np.radians(sum(wraps_deg(assembly, d))) * radius_mm(assembly, d) for d in DRUMS)
    straight_mm = 2 * apart_mm(assembly) * np.sin(np.radians(crossing_deg(assembly)))
    assert wound_mm + straight_mm + KNOTS_MM <= 1000 * float(cord["quantity"].removesuffix(" m"))
    assert re.match(rf"{assembly.figures['cord_mm']} mm ", cord["part"])


def test_the_drums_are_level_enough_for_five_turns_of_cord(assembly: Model) -> None:
    boxes = np.array([assembly.made[drum].placed().bounding_box() for drum in DRUMS])
    assert boxes[:, 5].min() - boxes[:, 2].max() >= 5 * assembly.figures["cord_mm"]


def test_a_screwdriver_reaches_the_bearings_top_screws(assembly: Model) -> None:
    shaft = Manifold.cylinder(100, 2.5, center=True).translate(
        (assembly.figures["susan_screws_mm"], 0, 0)
    )
    assert not any(collide(shaft, assembly.parts[n].placed()) for n in ("base", "bearing", "legs"))
    assert collide(shaft, assembly.parts["bearing"].placed(0, 45))
    assert collide(shaft, assembly.parts["lower_disc"].placed())


def test_nothing_collides_over_the_whole_travel(assembly: Model) -> None:
    parts = assembly.parts
    for servo_deg in np.linspace(-DEFAULTS.travel_deg / 2, DEFAULTS.travel_deg / 2, 37):
        placed = {
            n: p.placed(servo_deg, -servo_deg * DEFAULTS.gear_ratio) for n, p in parts.items()
        }
        hits = [
            (one, other)
            for one, other in itertools.combinations(parts, 2)
            if (servo_deg == 0 or parts[one].carrier != parts[other].carrier)
            and collide(placed[one], placed[other])
        ]
        assert hits == [], f"with the servo {servo_deg:.0f} degrees from its middle"


def test_the_clip_stands_on_the_deck_and_level_with_the_packer(
    assembly: Model, clip: Model
) -> None:
    deck, packer = (assembly.parts[name].placed() for name in ("deck", "packer"))
    for solids in clips_on_deck(assembly, clip):
        foot = solids["foot"]
        assert foot.bounding_box()[2::3] == pytest.approx(packer.bounding_box()[2::3], abs=0.01)
        assert (foot.project() ^ deck.project()).area() >= foot.project().area() / 3
        for name in ("deck", "packer", "gate", "sensor", "card_path"):
            other = assembly.parts[name].placed()
            assert [part for part in solids if collide(solids[part], other)] == [], name


def test_a_rocking_deck_clears_everything_below_it(assembly: Model, clip: Model) -> None:
    turning = above_the_drums(assembly, clip)
    lowest_mm = min(solid.bounding_box()[2] for solid in turning)
    for name, part in assembly.parts.items():
        if part.carrier != "table" and name != "twisting_lead":
            solid = part.placed()
            dip_mm = min(furthest_mm(solid), max(map(furthest_mm, turning)))
            dip_mm *= np.tan(np.radians(ROCK_DEG))
            assert lowest_mm - dip_mm - solid.bounding_box()[5] >= CLEARANCE_MM, name


def test_the_guides_circle_holds_all_that_turns_and_the_switch_is_outside_it(
    assembly: Model, clip: Model
) -> None:
    [across_cm] = re.findall(r"a circle (\d+) cm across", " ".join(GUIDE.split()))
    swept_mm = max(map(furthest_mm, above_the_drums(assembly, clip)))
    assert swept_mm + CLEARANCE_MM <= int(across_cm) * 10 / 2
    switch, strip = (np.array(assembly.parts[name].position_mm) for name in ("switch", "strip"))
    assert np.linalg.norm(switch[:2]) >= swept_mm + HAND_MM
    # The switch is halfway along its lead, which plugs into the socket on the fuse's leads.
    [lead_cm] = re.findall(r"(\d+) cm lead", listed("S6")["part"])
    assert np.linalg.norm(switch - strip) <= int(lead_cm) * 10 / 2 + FUSE_LEADS_MM


def test_the_leads_plug_passes_down_the_middle(assembly: Model) -> None:
    way = Manifold.cylinder(200, np.hypot(*PLUG_MM) / 2, center=True)
    names = [*assembly.made, "bearing", "legs"]
    assert [name for name in names if collide(way, assembly.parts[name].placed())] == []


def test_the_fingers_lead_is_long_enough_and_clear_of_the_clip(
    assembly: Model, clip: Model
) -> None:
    path_mm = np.linalg.norm(np.diff(assembly.figures["lead_path_mm"], axis=0), axis=1).sum()
    [extension_m] = re.findall(r"([\d.]+) m\b", listed("Servo extension")["part"])
    assert path_mm + SPARE_LEAD_MM <= FINGER_LEAD_MM + 1000 * float(extension_m)
    at_the_back = next(clips_on_deck(assembly, clip))
    lead = assembly.parts["lead"].placed()
    assert [name for name in ("foot", "post", "brace") if collide(lead, at_the_back[name])] == []


def test_twisting_does_not_stretch_the_fingers_lead(assembly: Model) -> None:
    """The lead is tied at mid-travel. Twisting it winds its two outer wires into helices."""
    low_mm, high_mm = assembly.parts["twisting_lead"].placed().bounding_box()[2::3]
    around_mm = assembly.figures["lead_mm"] / 3 * np.radians(DEFAULTS.reach_deg / 2)
    assert np.hypot(1, around_mm / (high_mm - low_mm)) - 1 <= MOST_STRETCH
