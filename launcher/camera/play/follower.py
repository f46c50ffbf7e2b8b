"""Following a game: sightings and the table's news go in, and commands come out."""

from contextlib import suppress
from typing import Any, Protocol

from launcher.camera import CameraError, sightings
from launcher.camera.pictures import Picture
from launcher.camera.play import turns
from launcher.camera.play.connection import NotYet, Send, TableConnection, phrase, question
from launcher.camera.play.ledger import CardStatus, LaidCard, Ledger
from launcher.camera.play.scoring import HandScorer
from launcher.camera.play.turns import CardEntry
from launcher.camera.reader import Reading
from launcher.views.shapes import EventJson, StateJson
from rules.cards import Card
from rules.rulebook import Rulebook

RETRY_S = 2.0
_ANOTHER_CARD = "camera.play.another-card"


class PileViewer(Protocol):
    """What the follower may ask of whoever watches the frames."""

    def top(self) -> Reading | None: ...
    def learn(self, card: Card, crop: Picture) -> None: ...


class Follower:
    """Cards wait in the order that they were laid, and each is settled once the table is ready.

    It has no thread, clock or socket of its own. `send` may block until a throw is over.
    """

    def __init__(self, send: Send, eyes: PileViewer) -> None:
        self._line, self._eyes, self._ledger = TableConnection(send), eyes, Ledger()
        self._tally = HandScorer(self._line)
        self._has_looked = False
        self._corrections: list[EventJson] = []  # events that the next state will explain
        self._taken_back: list[LaidCard] = []
        self._pile_was_lifted = self._lid_was_open = False
        self._quiet_since_s: float | None = None

    def hear(self, name: str, data: Any) -> None:
        """A message of the event stream."""
        if name == "state":
            self._hear_state(data)
            self._go_on()
        elif name == "event":
            self._hear_event(data)
        elif name == "behind":
            self._line.lose_track()
            self._has_looked = False

    def see(self, sighting: sightings.Sighting) -> None:
        ledger, self._has_looked = self._ledger, True
        match sighting:
            case sightings.Returned() if self._is_in_play() and ledger.lifted:
                ledger.top = ledger.lifted
            # Between rounds, the card that was lifted may well be followed by its twin.
            case sightings.Laid(reading) | sightings.Returned(reading):
                if self._is_put_back(reading):
                    ledger.top = self._taken_back.pop()  # put back before anything was made of it
                elif ledger.lay(reading).fate is CardStatus.ENTERED:
                    self._line.confirm()
            case sightings.Clarified(reading):
                if ledger.top:
                    self._line.forget_answers(ledger.top)
                ledger.clarify(reading)
            case sightings.TakenBack():
                self._take_back()
            case sightings.Gone():
                self._pile_was_lifted = self._is_in_play()
                ledger.lift(in_play=self._is_in_play())
            case sightings.Seeing(top):
                ledger.find(top)
        self._go_on()

    def tick(self, now_s: float) -> None:
        """Only for what no news will come of."""
        if self._quiet_since_s is None:
            self._quiet_since_s = now_s
        elif now_s - self._quiet_since_s >= RETRY_S:
            self._line.stop_awaiting()
            if not self._has_looked:
                self._has_looked = True
                self._ledger.find(self._eyes.top())
            self._go_on()

    def _hear_state(self, state: StateJson) -> None:
        before = self._line.state if self._line.book else state
        self._line.hear_state(state)
        top = self._card_named(state["top"])
        a_hand_grew = any(n > before["hands"].get(p, n) for p, n in state["hands"].items())
        # A guess stays at one card, however many are played.
        a_hand_grew |= not state["counted"] and state["top"] != before["top"]
        for event in self._corrections:
            if event["type"] == "undone":
                was_a_play = a_hand_grew and event["line"].startswith("play")
                self._ledger.agree_after_undo(top, was_a_play=was_a_play)
            elif top and state["top"] != before["top"]:
                self._ledger.agree_after_set(top)
        self._corrections = []
        self._lid_was_open |= state["fault"] == "lid-open"

    def _hear_event(self, event: EventJson) -> None:
        kind, is_own = event["type"], self._line.is_own(event)
        if kind in ("played", "reloaded", "round-started", "game-started"):
            self._pile_was_lifted = self._lid_was_open = False
        match kind:
            case "answered":
                self._line.hear_answer(event)
            case "refused":  # somebody pressed, and wants to know what the table waits for
                self._line.forget_answers(turns.BETWEEN_CARDS)
                self._go_on()
            case "round-started" | "game-started":
                self._ledger.expect_nothing()
            case "undone" | "table-set" if not is_own:
                self._corrections.append(event)
            case "played" | "started" if not is_own:
                card = self._card_named(event["card"])
                laid = card and self._ledger.enter(card)
                if laid and laid.card in laid.reading.guesses:
                    self._learn(laid)

    def _is_put_back(self, reading: Reading) -> bool:
        if not self._taken_back or self._taken_back[-1].lies_on is not self._ledger.top:
            return False
        return self._taken_back[-1].card in ([reading.card] if reading.card else reading.guesses)

    def _take_back(self) -> None:
        laid = self._ledger.take_top()
        if not (laid and laid.card and laid.fate is CardStatus.ENTERED):
            return
        if self._is_in_play():
            self._taken_back.append(laid)
        elif self._line.state["phase"] == "score" and not self._tally.remove(laid):
            self._ledger.expect_back(laid.card)  # it has counted, and is not the next loser's

    def _go_on(self) -> None:
        line, self._quiet_since_s = self._line, None
        if self._corrections or not line.is_up_to_date:
            return
        with suppress(NotYet):
            while line.is_up_to_date and self._step():
                pass
        line.withdraw_unless_asked_again()

    def _step(self) -> bool:
        """Do the next thing that needs doing, and say whether there was one."""
        line, book, waiting = self._line, self._line.book, self._ledger.waiting
        state = line.state
        is_scoring = state["phase"] == "score"
        if book is None or state["winner"] or not (book.refereed or is_scoring):
            for laid in waiting:
                laid.fate = CardStatus.VOID
            return False
        if self._is_reloaded():
            line.run("reload")
            self._pile_was_lifted = False
            return True
        if state["busy"] or state["held"]:
            return False
        if self._taken_back:
            self._answer_taking_back(self._taken_back[0])
            del self._taken_back[0]
            return True
        if is_scoring and self._tally.close_hand_if_complete(book):
            return True
        if turns.ask_for_the_die(line, book):
            return True
        if waiting:
            waiting[0].fate = self._settle(book, waiting[0], is_covered=len(waiting) > 1)
            return True
        if is_scoring:
            self._tally.invite(book)
        return turns.ask_while_no_card_waits(line)

    def _settle(self, book: Rulebook, laid: LaidCard, *, is_covered: bool) -> CardStatus:
        state = self._line.state
        if laid.was_found and not self._is_in_play():
            return CardStatus.VOID
        # A card that was not seen to go on another may be the table's top card, back again.
        if self._is_in_play() and not laid.lies_on and laid.may_be(state["top"]):
            laid.card = self._card_named(state["top"])
            return CardStatus.ENTERED
        card = laid.card = laid.card or self._identify(laid)
        if card is None or card not in book.cards:
            self._line.say("camera.play.show-again")
            return CardStatus.MISSED
        if state["phase"] == "score":
            self._tally.add(laid, book.face[card.face].points)
            return CardStatus.ENTERED
        return CardEntry(self._line, book, laid, card).settle(is_covered=is_covered)

    def _identify(self, laid: LaidCard) -> Card | None:
        if not laid.reading.guesses:
            return None
        options = (*laid.reading.guesses, _ANOTHER_CARD)
        asked = question("which", phrase("camera.play.which-card"), options, read_back=True)
        laid.card = self._card_named(self._line.ask(laid, asked))
        self._learn(laid)
        return laid.card

    def _learn(self, laid: LaidCard) -> None:
        if laid.card and not laid.reading.card and laid.reading.crop is not None:
            with suppress(CameraError):  # a deck that is full is no reason to stop a game
                self._eyes.learn(laid.card, laid.reading.crop)

    def _answer_taking_back(self, laid: LaidCard) -> None:
        """The latest move is undone if it threw nothing. Any other card stays played."""
        line = self._line
        entry = line.state["marks"]["entry"]
        if laid.undoable_at == entry:
            line.run("undo", expect={"marks": {"entry": entry}})
        elif laid.card and laid.may_be(line.state["top"]):
            self._ledger.expect_back(laid.card)
            line.say("camera.play.put-back", card=laid.card)
        elif laid.card and self._ledger.expects(line.state["top"]):  # somebody is digging deeper
            self._ledger.expect_back(laid.card)

    def _is_reloaded(self) -> bool:
        """The pile was lifted and has a top card again, and the rest can only be in the tray."""
        state = self._line.state
        if not (self._pile_was_lifted and self._ledger.top) or state["fault"] == "lid-open":
            return False
        return self._lid_was_open or state["reload"] or not state["counted"]

    def _is_in_play(self) -> bool:
        return self._line.book is not None and self._line.state["turn"] is not None

    def _card_named(self, name: str | None) -> Card | None:
        book = self._line.book
        return next((card for card in book.cards if str(card) == name), None) if book else None
