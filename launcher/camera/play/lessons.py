"""Learning from the players' answers, and forgetting those that turn out to be mistakes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from launcher.camera import CameraError
from launcher.camera.pictures import Picture
from launcher.camera.play.ledger import CardStatus, LaidCard
from rules.cards import Card

Forget = Callable[[], None]
"""A function that removes one lesson from the deck."""


class Learner(Protocol):
    def learn(self, card: Card, crop: Picture) -> Forget | None:
        """Add a lesson to the deck, and return the way to remove it, if there is one."""


@dataclass(frozen=True)
class _Answer:
    card: Card
    moves_before: int
    forget: Forget


class AnswerLessons:
    """The lessons that answers have taught. Each is kept only while its card counts in the game."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._answers: dict[LaidCard, _Answer] = {}
        self._moves = 0  # This counts the moves that stand, to show how far back an undo reaches.
        self._has_undone = False

    def learn(self, laid: LaidCard) -> None:
        """Learn a card that the reader was unsure of, and that a player has named."""
        reading = laid.reading
        if laid.card and not reading.card and reading.crop is not None:
            self.forget(laid)
            with suppress(CameraError):  # A full deck is no reason to stop a game.
                if forget := self._learner.learn(laid.card, reading.crop):
                    self._answers[laid] = _Answer(laid.card, self._moves, forget)

    def forget(self, laid: LaidCard) -> None:
        if answer := self._answers.pop(laid, None):
            answer.forget()

    def forget_corrected(self) -> None:
        """Forget each card that did not fit, was cancelled, or has been given another name."""
        for laid, answer in list(self._answers.items()):
            if laid.card != answer.card or laid.status in (CardStatus.VOID, CardStatus.MISSED):
                self.forget(laid)

    def on_undone(self) -> None:
        """Forget each answer whose move is undone, even if its card has left the mat."""
        self._moves, self._has_undone = self._moves - 1, True
        for laid, answer in list(self._answers.items()):
            if answer.moves_before >= self._moves:
                self.forget(laid)

    def on_entry_changed(self) -> None:
        """Count a move, unless it was an undo that changed the table's `entry` mark."""
        if not self._has_undone:
            self._moves += 1
        self._has_undone = False
