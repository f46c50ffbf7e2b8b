"""Teaching a deck from the live camera: it names a card, and learns the next one that is laid."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from launcher.camera.appearance import Appearance
from launcher.camera.deck import (
    MOST_LESSONS,
    Lesson,
    cards_to_teach,
    editing_deck,
    load_deck,
    untaught,
)
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Gone, Laid, Returned, Seeing, Sighting
from rules import Card
from rules.cards import card_name
from rules.rulebook import Rulebook
from rules.wording import Message

_MANY_PICTURES = "action"  # The cards of this face have different pictures.


@dataclass(frozen=True)
class Prompt:
    """Something for the owner to hear and read: a message's id, and the card that it names."""

    id: str
    card: Card | None = None

    @property
    def message(self) -> Message:
        return Message(self.id, card=card_name(self.card)) if self.card else Message(self.id)


def has_many_pictures(book: Rulebook) -> bool:
    return _MANY_PICTURES in book.face


class Teacher:
    """One round of teaching: all the cards that the deck lacks, or `only` one more picture.

    Each lesson is saved at once, so teaching may be left at any time.
    """

    def __init__(
        self,
        path: Path,
        book: Rulebook,
        say: Callable[[Prompt], None],
        only: Card | None = None,
    ) -> None:
        self.book, self._path, self._say, self._only = book, path, say, only
        # Faces that were left out before are asked for again.
        self._deck = replace(load_deck(path), left_out=set())
        self._last_old_id = self._deck.last_id
        self._skipped: set[Card] = set()
        self._wants_pictures = has_many_pictures(book) and not only
        self._is_bare = False
        self._warned_of_repeat = self._asked_for_pictures = False
        self.wanted = self._next_card()
        self._ask("camera.teach.first")

    @property
    def last(self) -> Lesson | None:
        """The latest lesson of this round that has not been removed."""
        return next((each for each in self._deck.lessons[-1:] if each.id > self._last_old_id), None)

    @property
    def cards_left(self) -> int:
        if self._only:
            return int(self.wanted is not None)
        return len(cards_to_teach(self._deck, self.book))

    @property
    def wants_any_picture(self) -> bool:
        """Whether the deck is complete, and more pictures of Action cards are being asked for."""
        return self._wants_pictures and self.wanted is None

    @property
    def is_over(self) -> bool:
        """Whether all is taught and the table is bare. A card left there would count as a play."""
        return self.wanted is None and not self._wants_pictures and self._is_bare

    def see(self, sighting: Sighting) -> None:
        if isinstance(sighting, Gone | Seeing):
            self._is_bare = isinstance(sighting, Gone) or sighting.top is None
        elif isinstance(sighting, Laid | Returned):
            self._is_bare = False
            if self.wanted or self._wants_pictures:
                self._learn(sighting.reading if isinstance(sighting, Laid) else sighting.top)

    def skip(self) -> None:
        """Ask for an equivalent of a card that is not in the box. With none, leave its face out."""
        if (card := self.wanted) is None:
            self._wants_pictures = False
        else:
            self._skipped.add(card)
            if not self._only and self._skipped.issuperset(self._alternatives(card)):
                self._give_up_on(card)
        self.review()

    def review(self) -> None:
        """Go on from the deck as it now is, as after a lesson has been removed."""
        self._deck = replace(load_deck(self._path), left_out=self._deck.left_out)
        self.wanted = self._next_card()
        self._ask("camera.teach.next")

    def _next_card(self) -> Card | None:
        if self._only:
            return None if self.last or self._skipped else self._only
        for planned in cards_to_teach(self._deck, self.book)[:1]:
            choices = (planned, *self._alternatives(planned))
            return next((card for card in choices if card not in self._skipped), planned)
        return None

    def _alternatives(self, card: Card) -> list[Card]:
        """The cards that would teach the same: a new face, or else a new colour."""
        if self._is_taught(card.face):
            return [other for other in self.book.deck if other.color == card.color]
        return [other for other in self.book.cards if other.face == card.face]

    def _is_taught(self, face: str) -> bool:
        return face not in untaught(self._deck, self.book)[1]

    def _give_up_on(self, card: Card) -> None:
        if self._is_taught(card.face):
            self._skipped.clear()  # The reader needs every colour, so ask again.
            return
        self._deck.left_out.add(card.face)
        self._wants_pictures &= card.face != _MANY_PICTURES
        with editing_deck(self._path) as deck:
            deck.left_out.add(card.face)

    def _ask(self, prompt_id: str) -> None:
        if self.wanted:
            self._prompt(Prompt(prompt_id, self.wanted))
        elif not self._wants_pictures:
            self._prompt(Prompt("camera.teach.done"))
        else:
            again = self.last and self.last.card.face == _MANY_PICTURES and self._asked_for_pictures
            self._asked_for_pictures = True
            self._prompt(Prompt("camera.teach.picture" if again else "camera.teach.pictures"))

    def _prompt(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self._say(prompt)

    def _learn(self, reading: Reading) -> None:
        crop, appearance = reading.crop, reading.appearance
        if crop is None or appearance is None or not appearance.is_legible:
            return self._prompt(Prompt("camera.teach.unclear"))
        card = self._card_with(appearance)
        if card is None:
            return self._prompt(Prompt("camera.teach.color"))
        if self.last and not self._warned_of_repeat and self.last.appearance.resembles(appearance):
            # This is said only once, since two cards may really be that alike.
            self._warned_of_repeat = True
            return self._prompt(Prompt("camera.teach.same"))
        self._warned_of_repeat = False
        if len(self._deck.lessons) >= MOST_LESSONS:
            return self._prompt(Prompt("camera.teach.full"))
        with editing_deck(self._path) as deck:
            deck.add(card, crop)
        return self.review()

    def _card_with(self, appearance: Appearance) -> Card | None:
        """The card that was laid. Once all colours are taught, any colour of the face will do."""
        wanted = self.wanted
        if wanted and (wanted.color is None or untaught(self._deck, self.book)[0]):
            return wanted
        colors, is_sure = Reader(self._deck, self.book).colors(appearance)
        if is_sure and not self._only:
            return Card(colors[0], wanted.face if wanted else _MANY_PICTURES)
        return wanted
