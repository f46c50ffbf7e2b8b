"""Games that the release of format 1 left in an awkward place. It wrote these fixtures itself."""

import shutil
from pathlib import Path

import pytest

from tests.support.journals import FIXTURES

FOUR_CHAIRS = "turntable.seat_angles_deg = [0, 50, 100, 150]"


@pytest.fixture
def reopen(make_table, home):
    def reopen(name, config=""):
        fixture = FIXTURES / f"format-1-{name}.sqlite"
        return make_table(config, journal=Path(shutil.copy(fixture, home / "journal.sqlite")))

    return reopen


@pytest.mark.parametrize("lines", [["undo", "resume"], ["resume", "undo"]])
def test_held_cards_stay_with_their_player_when_a_join_is_undone(reopen, lines):
    """Ana's Hit 2 on Ben was stopped, and then Dee joined between them."""
    table = reopen("held-hit-and-joiner")
    assert table.deal_to == ["Dee"]
    table.run(*lines)
    assert (table.landed, table.hands) == ({"Ben": 4}, {"Ana": 6, "Ben": 11, "Cy": 7})


def test_a_held_deal_counts_only_what_has_arrived(reopen):
    """The tray ran out after Ana's 7 and Ben's 3, and then Ben left."""
    table = reopen("held-deal-and-leaver", FOUR_CHAIRS)
    assert table.hands == {"Ana": 7, "Cy": 0, "Dee": 0}
    table.run("undo", "resume")
    assert table.hands == {"Ana": 7, "Ben": 7, "Cy": 7, "Dee": 7}
    assert table.landed == {"Ben": 4, "Cy": 7, "Dee": 7}


def test_players_are_found_in_the_tables_chairs(reopen):
    table = reopen("held-deal-and-leaver", FOUR_CHAIRS)
    table.run("chairs 0 52 104 150")
    assert [(seat["chair"], seat["angle"]) for seat in table.seats] == [(1, 0), (3, 104), (4, 150)]
