"""The cards that the camera has seen, and whether each has been entered in the game."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from launcher.camera.reader import Hand, Reading
from rules.cards import Card


class CardStatus(Enum):
    WAITING = auto()
    ENTERED = auto()  # The camera or a phone has entered it.
    IGNORED = auto()  # It did not fit, was taken back or undone, or is not part of a game.
    MISSED = auto()  # It may have been a play, but nobody said which or whose.


@dataclass(frozen=True)
class OwnPlay:
    """A play that the camera entered, with the table's `marks` before and after it."""

    player: str  # This is empty for the start card, and for a correction of the table.
    before: dict[str, int]
    after: dict[str, int]
    has_thrown: bool
    follows_a_call: bool  # The player had called, and has had no cards since.
    called_earlier: bool  # The player had called, but a press may have given them cards since.


@dataclass(eq=False)
class LaidCard:
    """One card that was laid. `card` is None until it is known."""

    reading: Reading
    card: Card | None
    group: list["LaidCard"]  # These were laid with it, without the table being empty in between.
    status: CardStatus = CardStatus.WAITING
    lies_on: "LaidCard | None" = None
    pause_s: float = math.inf  # The pile had been still for this long when the card came.
    was_found: bool = False  # It was there when the camera looked, and was not seen to arrive.
    came_alone: bool = True  # If so, people know which card a question is about.
    was_turned_up: bool = False  # It was offered as the start card.
    # These cards had been entered on a phone, and had yet to be laid when this one came.
    expected: list[Card] = field(default_factory=list)
    play: OwnPlay | None = None
    beneath: int = 0  # This many cards beneath it belong to the same play.
    # These were laid on it, and discarded with it. It is None until it has been entered once.
    discards: "list[LaidCard] | None" = None

    @property
    def candidates(self) -> tuple[Card, ...]:
        return (self.card,) if self.card else self.reading.guesses

    def may_be(self, card: Card | str | None) -> bool:
        return str(card) in map(str, self.candidates)

    def is_like(self, reading: Reading) -> bool:
        return any(map(self.may_be, [reading.card] if reading.card else reading.guesses))

    def can_undo(self, entry: int) -> bool:
        """Whether its play threw nothing, and is the latest move when `marks.entry` is `entry`."""
        return bool(self.play and not self.play.has_thrown and self.play.after["entry"] == entry)

    def on_undone(self, marks: dict[str, int]) -> None:
        """Note that its play was undone, so the play beneath may be the latest move again."""
        below = self.lies_on
        if self.play and below and below.play and below.can_undo(self.play.before["entry"]):
            below.play = replace(below.play, after=marks)


class PileRecord:
    """The cards that were seen, matched with those that phones enter so that each counts once."""

    def __init__(self) -> None:
        self.top: LaidCard | None = None
        self.lifted: LaidCard | None = None  # This was on top when the pile was last lifted.
        self.latest_play: OwnPlay | None = None
        self.callers: set[str] = set()  # These players have called, and played nothing since.
        self.group: list[LaidCard] = []  # These have come since the table was last empty.
        self.now_s = self.still_since_s = 0.0  # These are timestamps of frames.
        self.moving_since_s: float | None = None
        self._queue: list[LaidCard] = []
        self._expected: list[Card] = []  # These have been entered, but are not on the pile.

    @property
    def waiting(self) -> list[LaidCard]:
        """The cards that have yet to be dealt with, oldest first."""
        self._queue = [laid for laid in self._queue if laid.status is CardStatus.WAITING]
        return self._queue

    def lay(self, reading: Reading) -> LaidCard:
        laid = self._add(reading)
        laid.pause_s = (self.moving_since_s or self.now_s) - self.still_since_s
        laid.lies_on, self.top, self.still_since_s = self.top, laid, self.now_s
        laid.expected, self._expected = self._expected, []
        self._match_expected(laid)
        return laid

    def _add(self, reading: Reading) -> LaidCard:
        laid = LaidCard(reading, reading.card, self.group)
        self._queue.append(laid)
        self.group.append(laid)
        return laid

    def _wait_again(self, laid: LaidCard, card: Card | None) -> None:
        laid.card, laid.status = card, CardStatus.WAITING
        if laid not in self._queue:
            self._queue.append(laid)

    def spread(self, hand: Hand) -> None:
        """Note the cards that lie side by side. Those that were scored already stay scored."""
        readings = sorted(hand.readings, key=lambda reading: reading.card is None)
        readings += [Reading()] if hand.hidden else []  # This stands for what cannot be seen.
        if not readings:
            self.top, self.group = None, []
        absent, before = list(self.group), list(self.waiting)
        for reading in readings:
            if laid := next((laid for laid in absent if laid.is_like(reading)), None):
                absent.remove(laid)
                if laid.status is not CardStatus.ENTERED:
                    self._wait_again(laid, reading.card or laid.card)
            else:
                self._add(reading)
        set_status([laid for laid in absent if laid in before], CardStatus.IGNORED)
        for laid in (new := [laid for laid in self.waiting if laid not in before]):
            laid.came_alone = len(new) == 1

    def enter_again_without(self, discard_all: LaidCard, taken: LaidCard) -> None:
        """Have a Discard All wait again, before any other card, with one discard fewer."""
        discard_all.discards = [laid for laid in discard_all.discards or () if laid is not taken]
        self._queue = [discard_all, *self.waiting]
        discard_all.status, taken.status = CardStatus.WAITING, CardStatus.IGNORED

    def _match_expected(self, laid: LaidCard) -> None:
        """Mark the card as entered if it is one that the table has already."""
        for place, card in enumerate(laid.expected):
            if laid.may_be(card):
                self._expected = laid.expected[place + 1 :] + self._expected
                laid.card, laid.status, laid.expected = card, CardStatus.ENTERED, []
                return

    def start_from(self, reading: Reading | None) -> None:
        """Start again from this top card, after a time when the camera could not see."""
        top, self._expected = self.top, []
        if reading is None:
            self.top, self.group = None, []
        elif not (top and top.status is CardStatus.WAITING and top.may_be(reading.card)):
            self.top = self._add(reading)
            self.top.was_found = True

    def clarify(self, reading: Reading) -> None:
        """Note that the top card, which could not be read, has been shown again."""
        if (top := self.top) and top.status is not CardStatus.ENTERED:
            self._wait_again(top, reading.card)
            self._match_expected(top)

    def take_top(self) -> LaidCard | None:
        taken = self.top
        if taken:
            self.top = taken.lies_on
            if taken.status is not CardStatus.ENTERED:
                taken.status, self._expected = CardStatus.IGNORED, taken.expected + self._expected
        return taken

    def lift(self, *, is_scoring: bool) -> None:
        """Note that the table is empty. A waiting card that lay there alone was taken back."""
        laid = self.lifted = self.top
        if is_scoring:  # Nothing is going to be put back.
            self._expected = []
        elif laid and not laid.lies_on and laid.status is CardStatus.WAITING:
            self.take_top()
            self.lifted = None
        self.top, self.group = None, []

    def expect_back(self, card: Card) -> None:
        """Note that a played card has left the pile, so laying it again is not another play."""
        (self.waiting[0].expected if self.waiting else self._expected).insert(0, card)

    def expect_nothing(self) -> None:
        self._expected = []
        for laid in self.group:
            laid.expected = []

    def follow_play(self, card: Card) -> LaidCard | None:
        """Note that a phone has entered a card. Return the laid card that it is, if any."""
        undecided = self.waiting or ([self.top] if self.top else [])
        for place, laid in enumerate(undecided):
            is_unknown = laid.card is None and laid.status is not CardStatus.IGNORED
            if is_unknown or (laid.card == card and laid.status is not CardStatus.ENTERED):
                set_status(undecided[:place], CardStatus.IGNORED)
                laid.card, laid.status = card, CardStatus.ENTERED
                return laid
        self._expected.append(card)
        return None

    def ignore_undecided(self) -> None:
        """Ignore the cards that were never entered, because their round is over."""
        for laid in (*self.waiting, self.top):
            if laid and laid.status is not CardStatus.ENTERED:
                laid.status = CardStatus.IGNORED

    def follow_undo(self, top: Card | None, *, was_a_play: bool) -> None:
        """Ignore the cards that lie above `top`, which is the table's top card after an undo.

        Undoing a play on an identical card leaves `top` the same, so `was_a_play` must say so.
        """
        for each in self.group if was_a_play else ():
            each.expected = []
        # A card that a phone entered, and that was never laid, is simply no longer waited for.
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
            set_status(above, CardStatus.IGNORED)

    def follow_set(self, top: Card) -> None:
        """Accept the top card that the players have set, since they can see it."""
        self.expect_nothing()
        set_status(self.waiting, CardStatus.IGNORED)
        if self.top:
            self.top.card, self.top.status, self.top.play = top, CardStatus.ENTERED, None


def set_status(cards: list[LaidCard], status: CardStatus) -> None:
    for laid in cards:
        laid.status = status
