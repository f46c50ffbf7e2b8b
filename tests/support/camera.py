"""A watcher over a simulated pile."""

from functools import cache

from launcher.camera.reader import Reader
from launcher.camera.sightings import Arriving, Settled
from launcher.camera.simulated.pile import taught_deck
from launcher.camera.watcher import Watcher
from rules.games import find_rulebook
from rules.parsing.spelling import read_card
from tests.support.untidy_pile import UntidyPile

EXTREME, MADONE = find_rulebook("extreme"), find_rulebook("madone")


def card(text, book=EXTREME):
    return read_card(book, text)[0]


deck_of = cache(taught_deck)


@cache
def reader_of(book):
    return Reader(deck_of(book), book)


def outcomes(sightings):
    """The sightings, without those that only say that something is moving."""
    return [each for each in sightings if each and not isinstance(each, Arriving | Settled)]


def in_words(sighting):
    """As in "Laid red 5", "Laid ?" or "Blind dark"."""
    reading = getattr(sighting, "reading", None) or getattr(sighting, "top", None)
    what = (reading.card or "?") if reading else getattr(sighting, "reason", "")
    return f"{type(sighting).__name__} {what}".strip()


class WatchedPile:
    def __init__(self, book=EXTREME, seed=0, spread_px=30):
        self.book = book
        self.pile, self.watcher = UntidyPile(seed, spread_px), Watcher(reader_of(book))
        assert self.seen() == ["Seeing"]

    def seen(self):
        self.sightings = outcomes(map(self.watcher.see, self.pile))
        return [in_words(sighting) for sighting in self.sightings]

    def do(self, action, *args, **more):
        getattr(self.pile, action)(*args, **more)
        return self.seen()

    def lay(self, *cards, **more):
        for text in cards:
            self.pile.lay(card(text, self.book), **more)
        return self.seen()
