"""The cards that lie on the mat, and what the table has made of each."""

from dataclasses import dataclass, field
from enum import Enum, auto

from launcher.camera.reader import Reading
from rules.cards import Card


class CardStatus(Enum):
    WAITING = auto()
    ENTERED = auto()  # the table has it, from the camera or from a phone
    VOID = auto()  # a misfit, a cancelled or undone play, or no part of a game
    MISSED = auto()  # it may have been a play, but nobody said what or whose


@dataclass(eq=False)
class LaidCard:
    """One card on the mat. `card` is None until it is known."""

    reading: Reading
    card: Card | None
    fate: CardStatus = CardStatus.WAITING
    lies_on: "LaidCard | None" = None
    was_found: bool = False  # it was there when the camera looked, and not seen to arrive
    instead_of: list[Card] = field(default_factory=list)  # the table has them, and the mat has not
    was_turned_up: bool = False  # it was offered as the start card
    was_lifted: bool = False  # the mat was cleared of it
    undoable_at: int | None = None  # the entry mark of its play, if that threw nothing

    def may_be(self, card: Card | str | None) -> bool:
        return str(card) in map(str, [self.card] if self.card else self.reading.guesses)


class Ledger:
    """It matches the cards that are seen with those that phones enter, so that each counts once."""

    def __init__(self) -> None:
        self.top: LaidCard | None = None
        self.lifted: LaidCard | None = None
        self._queue: list[LaidCard] = []
        self._on_mat: list[LaidCard] = []  # laid since it was last bare, across any blind spell
        self._unseen: list[Card] = []  # the table has them, and the mat has not

    @property
    def waiting(self) -> list[LaidCard]:
        """Oldest first."""
        self._queue = [laid for laid in self._queue if laid.fate is CardStatus.WAITING]
        return self._queue

    def lay(self, reading: Reading) -> LaidCard:
        laid = self.top = LaidCard(reading, reading.card, lies_on=self.top)
        self._queue.append(laid)
        self._on_mat.append(laid)
        laid.instead_of, self._unseen = self._unseen, []
        self._match(laid)
        return laid

    def _match(self, laid: LaidCard) -> None:
        """It is no play if it is a card that the table has already."""
        for place, card in enumerate(laid.instead_of):
            if laid.may_be(card):
                self._unseen = laid.instead_of[place + 1 :] + self._unseen
                laid.card, laid.fate, laid.instead_of = card, CardStatus.ENTERED, []
                return

    def find(self, reading: Reading | None) -> None:
        """The camera looks afresh, and cannot know what happened meanwhile."""
        top, self._unseen = self.top, []
        if reading is None:
            self._clear_mat()
        elif not (top and top.fate is CardStatus.WAITING and top.may_be(reading.card)):
            self.top = LaidCard(reading, reading.card, was_found=True)
            self._queue.append(self.top)

    def clarify(self, reading: Reading) -> None:
        if (top := self.top) and top.fate is not CardStatus.ENTERED:
            top.card, top.fate = reading.card, CardStatus.WAITING
            self._queue = [*(laid for laid in self._queue if laid is not top), top]
            self._match(top)

    def take_top(self) -> LaidCard | None:
        taken = self.top
        if taken:
            self.top = taken.lies_on
            if taken.fate is not CardStatus.ENTERED:
                taken.fate, self._unseen = CardStatus.VOID, taken.instead_of + self._unseen
        return taken

    def lift(self, *, in_play: bool) -> None:
        """The mat is bare. If it held only one card, that may have been taken back."""
        laid = self.lifted = self.top
        if laid and not laid.lies_on and laid.fate is CardStatus.WAITING:
            self.take_top()
            self.lifted = None
        if not in_play:  # nothing is going to be put back
            self.lifted, self._unseen = None, []
        self._clear_mat()

    def _clear_mat(self) -> None:
        for laid in self._on_mat:
            laid.was_lifted = True
        self.top, self._on_mat = None, []

    def expect_back(self, card: Card) -> None:
        """The card has left the mat, and stays played. When it is next laid, that is no play."""
        if not self.waiting:
            self._unseen.insert(0, card)
        else:
            self.waiting[0].instead_of.insert(0, card)

    def expects(self, card: str | None) -> bool:
        return any(str(unseen) == card for unseen in self._unseen)

    def expect_nothing(self) -> None:
        self._unseen = []
        self._forget_displaced()

    def _forget_displaced(self) -> None:
        for laid in self._on_mat:
            laid.instead_of = []

    def enter(self, card: Card) -> LaidCard | None:
        """A phone has entered a card. Gives the one on the mat that it must be, if any."""
        undecided = self.waiting or ([self.top] if self.top else [])
        for place, laid in enumerate(undecided):
            is_unknown = laid.card is None and laid.fate in (CardStatus.WAITING, CardStatus.MISSED)
            if is_unknown or (laid.card == card and laid.fate is not CardStatus.ENTERED):
                for earlier in undecided[:place]:
                    earlier.fate = CardStatus.VOID
                laid.card, laid.fate = card, CardStatus.ENTERED
                return laid
        self._unseen.append(card)
        return None

    def agree_after_undo(self, top: Card | None, *, was_a_play: bool) -> None:
        """Whatever lies above the table's top card no longer counts.

        After a twin, that card is the same as before, so `was_a_play` has to say that one came off.
        """
        if was_a_play:
            self._forget_displaced()
        if self._unseen:
            if was_a_play or self._unseen[-1] != top:
                self._unseen.pop()
            return
        above, laid = [], self.top
        while laid and (was_a_play or laid.fate is not CardStatus.ENTERED or laid.card != top):
            was_a_play &= laid.fate is not CardStatus.ENTERED
            above.append(laid)
            laid = laid.lies_on
        if any(laid.fate is CardStatus.ENTERED for laid in above):
            for laid in above:
                laid.fate = CardStatus.VOID

    def agree_after_set(self, top: Card) -> None:
        """People have said which card is on top, and they can see it."""
        self.expect_nothing()
        for laid in self.waiting:
            laid.fate = CardStatus.VOID
        if self.top:
            self.top.card, self.top.fate, self.top.undoable_at = top, CardStatus.ENTERED, None
