"""The cards that lie on the mat, and whether each has been entered at the table."""

from dataclasses import dataclass, field
from enum import Enum, auto

from launcher.camera.reader import Reading
from rules.cards import Card


class CardStatus(Enum):
    WAITING = auto()
    ENTERED = auto()  # The camera or a phone has entered it.
    VOID = auto()  # It did not fit, was cancelled or undone, or is no part of a game.
    MISSED = auto()  # It may have been a play, but nobody said which or whose.


@dataclass(eq=False)
class LaidCard:
    """One card on the mat. `card` is None until it is known."""

    reading: Reading
    card: Card | None
    status: CardStatus = CardStatus.WAITING
    lies_on: "LaidCard | None" = None
    was_found: bool = False  # It was there when the camera looked, and was not seen to arrive.
    # These cards had been entered, and were expected when this one came.
    instead_of: list[Card] = field(default_factory=list)
    was_turned_up: bool = False  # It was offered as the start card.
    was_lifted: bool = False  # The mat has been cleared since.
    undoable_at: int | None = None  # `marks.entry` after its play, if that threw nothing.

    def may_be(self, card: Card | str | None) -> bool:
        return str(card) in map(str, [self.card] if self.card else self.reading.guesses)


class Ledger:
    """The matching of the cards that are seen with those that phones enter, so each counts once."""

    def __init__(self) -> None:
        self.top: LaidCard | None = None
        self.lifted: LaidCard | None = None
        self._queue: list[LaidCard] = []
        self._on_mat: list[LaidCard] = []  # These were laid since the mat was last bare.
        self._expected: list[Card] = []  # These have been entered, but are not on the mat.

    @property
    def waiting(self) -> list[LaidCard]:
        """The cards that have yet to be dealt with, oldest first."""
        self._queue = [laid for laid in self._queue if laid.status is CardStatus.WAITING]
        return self._queue

    def lay(self, reading: Reading) -> LaidCard:
        laid = self.top = LaidCard(reading, reading.card, lies_on=self.top)
        self._queue.append(laid)
        self._on_mat.append(laid)
        laid.instead_of, self._expected = self._expected, []
        self._match_expected(laid)
        return laid

    def _match_expected(self, laid: LaidCard) -> None:
        """Mark the card as entered if it is one that the table has already."""
        for place, card in enumerate(laid.instead_of):
            if laid.may_be(card):
                self._expected = laid.instead_of[place + 1 :] + self._expected
                laid.card, laid.status, laid.instead_of = card, CardStatus.ENTERED, []
                return

    def find(self, reading: Reading | None) -> None:
        """Start again from this top card, after a time when the camera could not see."""
        top, self._expected = self.top, []
        if reading is None:
            self._clear_mat()
        elif not (top and top.status is CardStatus.WAITING and top.may_be(reading.card)):
            self.top = LaidCard(reading, reading.card, was_found=True)
            self._queue.append(self.top)

    def clarify(self, reading: Reading) -> None:
        if (top := self.top) and top.status is not CardStatus.ENTERED:
            top.card, top.status = reading.card, CardStatus.WAITING
            self._queue = [*(laid for laid in self._queue if laid is not top), top]
            self._match_expected(top)

    def take_top(self) -> LaidCard | None:
        taken = self.top
        if taken:
            self.top = taken.lies_on
            if taken.status is not CardStatus.ENTERED:
                taken.status, self._expected = CardStatus.VOID, taken.instead_of + self._expected
        return taken

    def lift(self, *, in_play: bool) -> None:
        """Note that the mat is bare. A waiting card that lay alone on it was taken back."""
        laid = self.lifted = self.top
        if laid and not laid.lies_on and laid.status is CardStatus.WAITING:
            self.take_top()
            self.lifted = None
        if not in_play:  # Outside a round, nothing is going to be put back.
            self.lifted, self._expected = None, []
        self._clear_mat()

    def _clear_mat(self) -> None:
        for laid in self._on_mat:
            laid.was_lifted = True
        self.top, self._on_mat = None, []

    def expect_back(self, card: Card) -> None:
        """Note that a played card has left the mat, so laying it again is not another play."""
        if not self.waiting:
            self._expected.insert(0, card)
        else:
            self.waiting[0].instead_of.insert(0, card)

    def expects(self, card: str | None) -> bool:
        return any(str(unseen) == card for unseen in self._expected)

    def expect_nothing(self) -> None:
        self._expected = []
        self._clear_instead_of()

    def _clear_instead_of(self) -> None:
        for laid in self._on_mat:
            laid.instead_of = []

    def enter(self, card: Card) -> LaidCard | None:
        """Note that a phone has entered a card. Return the card on the mat that it is, if any."""
        undecided = self.waiting or ([self.top] if self.top else [])
        for place, laid in enumerate(undecided):
            is_unknown = laid.card is None and laid.status in (
                CardStatus.WAITING,
                CardStatus.MISSED,
            )
            if is_unknown or (laid.card == card and laid.status is not CardStatus.ENTERED):
                for earlier in undecided[:place]:
                    earlier.status = CardStatus.VOID
                laid.card, laid.status = card, CardStatus.ENTERED
                return laid
        self._expected.append(card)
        return None

    def void_undecided(self) -> None:
        """Give up the cards that were never entered, because their round is over."""
        for laid in (*self.waiting, self.top):
            if laid and laid.status is not CardStatus.ENTERED:
                laid.status = CardStatus.VOID

    def agree_after_undo(self, top: Card | None, *, was_a_play: bool) -> None:
        """Void the cards that lie above `top`, which is the table's top card after an undo.

        Undoing a play on an identical card leaves `top` the same, so `was_a_play` must say so.
        """
        if was_a_play:
            self._clear_instead_of()
        if self._expected:
            if was_a_play or self._expected[-1] != top:
                self._expected.pop()
            return
        above, laid = [], self.top
        while laid and (was_a_play or laid.status is not CardStatus.ENTERED or laid.card != top):
            was_a_play &= laid.status is not CardStatus.ENTERED
            above.append(laid)
            laid = laid.lies_on
        if any(laid.status is CardStatus.ENTERED for laid in above):
            for laid in above:
                laid.status = CardStatus.VOID

    def agree_after_set(self, top: Card) -> None:
        """Accept the top card that the players have set, since they can see it."""
        self.expect_nothing()
        for laid in self.waiting:
            laid.status = CardStatus.VOID
        if self.top:
            self.top.card, self.top.status, self.top.undoable_at = top, CardStatus.ENTERED, None
