"""Asking which card an unsure one is, learning the answer, and forgetting a mistaken one."""

from collections.abc import Callable

from launcher.camera.pictures import Picture
from launcher.camera.play.connection import TableConnection
from launcher.camera.play.pile_record import CardStatus, LaidCard
from rules.cards import Card

Forget = Callable[[], None]
Learn = Callable[[Card, Picture], Forget | None]
"""A function that adds a lesson to the deck, and returns a function that removes it again."""


class AnswerLessons:
    """The lessons that answers have taught. Each is kept only while its card counts in the game."""

    def __init__(self, table: TableConnection, learn: Learn) -> None:
        self._table, self._learn = table, learn
        self._lessons: dict[LaidCard, tuple[Card, int, Forget]] = {}  # With `_moves` at the time.
        self._moves = 0  # This counts the moves that stand, to show how far back an undo reaches.

    async def identify(self, laid: LaidCard) -> Card | None:
        """Offer the reader's guesses, and learn from the answer."""
        if guesses := laid.reading.guesses:
            options = [*guesses, "camera.play.another-card"]
            answer = await self._table.ask(
                "which", "camera.play.which-card", options, read_back=True
            )
            laid.card = next((card for card in guesses if str(card) == answer), None)
            self.learn(laid)
        return laid.card

    def learn(self, laid: LaidCard) -> None:
        """Learn a card that the reader was unsure of, and that a player has named."""
        if laid.card and not laid.reading.card and laid.reading.crop is not None:
            if laid in self._lessons:
                self._lessons.pop(laid)[2]()
            if forget := self._learn(laid.card, laid.reading.crop):
                self._lessons[laid] = laid.card, self._moves, forget

    def count_moves(self, change: int) -> None:
        self._moves += change

    def forget_mistakes(self, *, after_undo: bool = False) -> None:
        """Forget each card that did not count, has another name now, or whose move is undone."""
        for laid, (card, moves, forget) in list(self._lessons.items()):
            is_ignored = laid.status in (CardStatus.IGNORED, CardStatus.MISSED)
            if laid.card != card or is_ignored or (after_undo and moves >= self._moves):
                del self._lessons[laid]
                forget()
