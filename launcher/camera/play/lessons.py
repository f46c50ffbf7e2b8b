"""Asking players to name a card that the reader is unsure of, and learning from the answer.

A lesson is a labelled example of a card, which is stored in the deck.
"""

import hashlib
import json
import logging
from collections.abc import Callable

from launcher.camera import CameraError
from launcher.camera.deck import Lesson, deck_path, editing_deck, load_deck
from launcher.camera.play.connection import TableConnection
from launcher.camera.play.pile_record import CardStatus, LaidCard
from launcher.paths import Home
from launcher.views.shapes import StateJson
from rules.cards import Card

log = logging.getLogger(__name__)


class AnswerLessons:
    """The lessons that answers have taught. Each is kept only while its card counts in the game.

    With no `home`, as in a demo, nothing is learnt. A failure to change the deck is only logged.
    """

    def __init__(self, table: TableConnection, home: Home | None) -> None:
        self._table, self._home = table, home
        self._learnt: dict[LaidCard, Lesson] = {}

    async def identify(self, laid: LaidCard) -> Card | None:
        """Offer the reader's guesses, and learn from the answer."""
        if guesses := laid.reading.guesses:
            question, other = "camera.play.which-card", "camera.play.another-card"
            answer = await self._table.ask("which", question, [*guesses, other], read_back=True)
            laid.card = next((card for card in guesses if str(card) == answer), None)
            self.learn(laid)
        return laid.card

    def learn(self, laid: LaidCard) -> None:
        """Learn a card that the reader was unsure of, and that a player has named."""
        book, card, crop = self._table.book, laid.card, laid.reading.crop
        if not (self._home and book and card) or laid.reading.card or crop is None:
            return
        self.forget_card(laid)
        try:
            with editing_deck(deck_path(self._home, book)) as deck:
                self._learnt[laid] = deck.add(card, crop, _position(self._table.state))
        except (CameraError, OSError) as error:
            log.warning("The answer taught nothing: %s", error)

    def forget_mistakes(self) -> None:
        """Forget each card that did not count, or that has another name now."""
        for laid, lesson in list(self._learnt.items()):
            if laid.card != lesson.card or laid.status in (CardStatus.IGNORED, CardStatus.MISSED):
                self.forget_card(laid)

    def forget_card(self, laid: LaidCard) -> None:
        if learnt := self._learnt.pop(laid, None):
            self._forget(lambda lesson: lesson == learnt)

    def forget_undone(self) -> None:
        """After an undo, forget the answers that were given in the position that it restored.

        The deck stores each answer's position, so this also works after the camera has restarted.
        """
        position = _position(self._table.state)
        self._forget(lambda lesson: lesson.answered_at == position)

    def _forget(self, is_mistaken: Callable[[Lesson], bool]) -> None:
        if not (self._home and self._table.book):
            return
        path = deck_path(self._home, self._table.book)
        try:
            if any(map(is_mistaken, load_deck(path).lessons)):
                with editing_deck(path) as deck:
                    deck.forget(is_mistaken)
        except (CameraError, OSError) as error:
            log.warning("A mistaken answer's lesson was not removed: %s", error)


def _position(state: StateJson) -> str:
    """A digest of the game's position. Unlike `marks`, an undo brings back its earlier value."""
    fields = "round", "scores", "entered", "hands", "turn", "top", "undo", "undo_id"
    text = json.dumps([state.get(name) for name in fields], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
