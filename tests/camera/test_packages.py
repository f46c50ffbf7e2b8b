"""A game from a package, under the camera."""

from launcher.camera.deck import Deck, cards_to_teach
from rules.games import find_rulebook
from tests.support.camera import WatchedPile
from tests.support.packages import add_example


def test_the_example_is_taught_and_read(site):
    add_example(site)
    book = find_rulebook("weather")
    lessons = cards_to_teach(Deck(), book)
    assert [card.face for card in lessons] == list(book.face)
    assert {card.color for card in lessons} == {*book.colors, None}
    pile = WatchedPile(book)
    for card in ("teal rain", "orange sun", "purple fog", "rainbow"):
        assert pile.lay(card) == [f"Laid {card}"]
