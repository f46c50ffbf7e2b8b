"""The cards that lie on the mat, and what the table has made of each."""

from dataclasses import dataclass
from enum import Enum, auto

from launcher.camera.reader import Reading
from rules.cards import Card


class Fate(Enum):
    WAITING = auto()
    ENTERED = auto()  # the table has it, from the camera or from a phone
    VOID = auto()  # a misfit, a cancelled or undone play, or no part of a game
    MISSED = auto()  # it may have been a play, but nobody said what or whose


@dataclass(eq=False)
class LaidCard:
    """One card on the mat. `card` is None until it is known."""

    reading: Reading
    card: Card | None
    fate: Fate = Fate.WAITING
    lies_on: "LaidCard | None" = None
    was_found: bool = False  # it was there when the camera looked, and not seen to arrive
    is_surprise: bool = False  # the table has a card before it which the camera never saw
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
        self._unseen: list[Card] = []  # the table has them, and the mat has not

    @property
    def waiting(self) -> list[LaidCard]:
        """Oldest first."""
        self._queue = [laid for laid in self._queue if laid.fate is Fate.WAITING]
        return self._queue

    def lay(self, reading: Reading) -> LaidCard:
        laid = self.top = LaidCard(reading, reading.card, lies_on=self.top)
        self._queue.append(laid)
        unseen, self._unseen = self._unseen, []
        place = next((n for n, card in enumerate(unseen) if laid.may_be(card)), None)
        if place is None:
            laid.is_surprise = bool(unseen)
        else:
            laid.card, laid.fate, self._unseen = unseen[place], Fate.ENTERED, unseen[place + 1 :]
        return laid

    def find(self, reading: Reading | None) -> None:
        """The camera looks afresh, and cannot know what happened meanwhile."""
        top, self._unseen = self.top, []
        if reading is None:
            self.top = None
        elif not (top and top.fate is Fate.WAITING and top.may_be(reading.card)):
            self.top = LaidCard(reading, reading.card, was_found=True)
            self._queue.append(self.top)

    def clarify(self, reading: Reading) -> None:
        if (top := self.top) and top.fate is not Fate.ENTERED:
            top.card, top.fate = reading.card, Fate.WAITING
            self._queue = [*(laid for laid in self._queue if laid is not top), top]

    def take_top(self) -> LaidCard | None:
        taken = self.top
        if taken:
            self.top = taken.lies_on
            if taken.fate is Fate.WAITING:
                taken.fate = Fate.VOID
        return taken

    def lift(self) -> None:
        """The mat is bare. If it held only one card, that may have been taken back."""
        laid = self.lifted = self.top
        if laid and not laid.lies_on and laid.fate is Fate.WAITING:
            laid.fate, self.lifted = Fate.VOID, None
        self.top = None
        while laid:
            laid.was_lifted, laid = True, laid.lies_on

    def expect(self, card: Card) -> None:
        """When this card is next laid, that is no play."""
        self._unseen.append(card)

    def expect_nothing(self) -> None:
        self._unseen = []

    def enter(self, card: Card) -> LaidCard | None:
        """A phone has entered a card. Gives the one on the mat that it must be, if any."""
        undecided = self.waiting or ([self.top] if self.top else [])
        for place, laid in enumerate(undecided):
            is_unknown = laid.card is None and laid.fate in (Fate.WAITING, Fate.MISSED)
            if is_unknown or (laid.card == card and laid.fate is not Fate.ENTERED):
                for earlier in undecided[:place]:
                    earlier.fate = Fate.VOID
                laid.card, laid.fate = card, Fate.ENTERED
                return laid
        self.expect(card)
        return None

    def agree_after_undo(self, top: Card | None, *, was_a_play: bool) -> None:
        """Whatever lies above the table's top card no longer counts.

        After a twin, that card is the same as before, so `was_a_play` has to say that one came off.
        """
        if self._unseen:
            if was_a_play or self._unseen[-1] != top:
                self._unseen.pop()
            return
        above, laid = [], self.top
        while laid and (was_a_play or laid.fate is not Fate.ENTERED or laid.card != top):
            was_a_play &= laid.fate is not Fate.ENTERED
            above.append(laid)
            laid = laid.lies_on
        if any(laid.fate is Fate.ENTERED for laid in above):
            for laid in above:
                laid.fate = Fate.VOID

    def agree_after_set(self, top: Card) -> None:
        """People have said which card is on top, and they can see it."""
        self._unseen = []
        for laid in self.waiting:
            laid.fate = Fate.VOID
        if self.top:
            self.top.card, self.top.fate, self.top.undoable_at = top, Fate.ENTERED, None
