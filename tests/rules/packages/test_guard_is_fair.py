"""The checks on packages accept all that the built-in games do, so packages can reuse it."""

from random import Random

import pytest

from rules.games import find_rulebook
from rules.odds import Odds
from tests.support.house import play_to_the_end, seeded_table
from tests.support.packages import add_edition


@pytest.mark.parametrize(
    ("game", "edition"), [("extreme", "classic"), ("extreme", "modern"), ("madone", "standard")]
)
def test_a_copy_of_a_built_in_game_is_never_set_aside(site, game, edition):
    copy = f"BOOK = replace(find_rulebook({game!r}, {edition!r}), edition='odd')"
    add_edition(site, before=f"from rules.games import find_rulebook\n{copy}")
    book, chance = find_rulebook(game, "odd"), Random(1)
    for players in (2, 2, 3, 3, 4, 7):
        table = seeded_table(book, players, chance)
        assert table.book is book
        play_to_the_end(table, Odds("usual", chance), chance)
    assert book.package.problem is None
