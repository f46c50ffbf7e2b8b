"""Following a game: sightings and the table's messages go in, and commands come out."""

from collections.abc import Coroutine
from typing import Any, Protocol

from launcher.camera import sightings
from launcher.camera.play.connection import Send, TableConnection, phrase
from launcher.camera.play.ledger import CardStatus, LaidCard, Ledger
from launcher.camera.play.lessons import AnswerLessons, Learner
from launcher.camera.play.scoring import HandScorer
from launcher.camera.play.turns import CardEntry
from launcher.camera.reader import Reading
from launcher.views.shapes import EventJson, StateJson
from rules.cards import Card, die_face_name
from rules.rulebook import Rulebook

RETRY_S = 2.0
SLOWEST_WAIT_S = 8.0
_Step = tuple[Any, ...]
"""An async function, followed by its arguments."""


class PileViewer(Learner, Protocol):
    """What the follower needs from the code that watches the frames."""

    def top(self) -> Reading | None: ...


class Follower:
    """The part that enters the cards that the camera sees, in the order in which they were laid.

    Its work is done in steps, such as entering one card. A step is a coroutine that awaits the
    answers to its questions. The follower has no thread, clock or event loop, so it resumes the
    step itself after each message or sighting. It abandons the step when the turn changes, or when
    another step is due. `send` may block until a throw is over.
    """

    def __init__(self, send: Send, viewer: PileViewer) -> None:
        self._table, self._viewer, self._ledger = TableConnection(send), viewer, Ledger()
        self._scorer, self._lessons = HandScorer(self._table), AnswerLessons(viewer)
        self._has_looked = False
        # These events are handled once the next state has come.
        self._corrections: list[EventJson] = []
        self._taken_back: list[LaidCard] = []
        self._pile_was_lifted = self._lid_was_open = False
        self._quiet_since_s: float | None = None
        self._step: _Step | None = None
        self._coroutine: Coroutine[None, None, None] | None = None  # The coroutine of `_step`.
        self._asked: set[str] = set()  # These moves have been asked for during this turn.

    def hear(self, name: str, data: Any) -> None:
        """Handle a message of the event stream."""
        if name == "state":
            self._on_state(data)
            self._advance()
        elif name == "event":
            self._on_event(data)
        elif name == "behind":
            self._table.on_missed_events()
            self._has_looked = False

    def see(self, sighting: sightings.Sighting) -> None:
        ledger, self._has_looked = self._ledger, True
        match sighting:
            case sightings.Returned() if self._is_in_play() and ledger.lifted:
                ledger.top = ledger.lifted
            # Between rounds, a card like the one that was lifted is usually another card.
            case sightings.Laid(reading) | sightings.Returned(reading):
                if self._is_put_back(reading):
                    ledger.top = self._taken_back.pop()  # It came back before anything was undone.
                elif ledger.lay(reading).status is CardStatus.ENTERED:
                    self._table.play_tick()
            case sightings.Clarified(reading):
                ledger.clarify(reading)
            case sightings.TakenBack():
                self._on_taken_back()
            case sightings.Gone():
                self._pile_was_lifted = self._is_in_play()
                ledger.lift(in_play=self._is_in_play())
            case sightings.Seeing(top):
                ledger.find(top)
        self._advance()

    def tick(self, now_s: float) -> None:
        """Retry the pending step after `RETRY_S` with no message."""
        if self._quiet_since_s is None:
            self._quiet_since_s = now_s
        elif now_s - self._quiet_since_s >= RETRY_S:
            self._table.stop_awaiting()
            if not self._has_looked:
                self._has_looked = True
                self._ledger.find(self._viewer.top())
            self._advance()

    def close(self) -> None:
        """Withdraw any open question, since nothing would act on its answer."""
        self._table.withdraw_question()

    def _on_state(self, state: StateJson) -> None:
        before = self._table.state if self._table.book else state
        self._table.on_state(state)
        if state["marks"]["turn"] != before["marks"]["turn"]:
            self._step = self._coroutine = None
            self._asked.clear()
        if state["marks"]["entry"] != before["marks"]["entry"]:
            self._lessons.on_entry_changed()
        top = self._card_named(state["top"])
        a_hand_grew = any(n > before["hands"].get(p, n) for p, n in state["hands"].items())
        # An estimated hand never goes below one card, so undoing a play may not change it.
        a_hand_grew |= not state["counted"] and state["top"] != before["top"]
        for event in self._corrections:
            if event["type"] == "undone":
                was_a_play = a_hand_grew and event["line"].startswith("play")
                self._ledger.agree_after_undo(top, was_a_play=was_a_play)
                if state["marks"]["round"] != before["marks"]["round"]:
                    self._ledger.void_undecided()
            elif top and state["top"] != before["top"]:
                self._ledger.agree_after_set(top)
        self._corrections = []
        self._lid_was_open |= state["fault"] == "lid-open"

    def _on_event(self, event: EventJson) -> None:
        kind, is_own = event["type"], self._table.is_own(event)
        if kind in ("played", "reloaded", "round-started", "game-started"):
            self._pile_was_lifted = self._lid_was_open = False
        if kind in ("went-out", "round-started", "game-started") and not is_own:
            self._ledger.void_undecided()
        if kind == "undone":
            self._lessons.on_undone()
        match kind:
            case "answered":
                self._table.on_answered(event)
            case "refused":  # Somebody pressed, so ask again for what the table is waiting for.
                self._asked.clear()
                self._advance()
            case "round-started" | "game-started":
                self._ledger.expect_nothing()
            case "undone" | "table-set" if not is_own:
                self._corrections.append(event)
            case "played" | "started" if not is_own:
                card = self._card_named(event["card"])
                laid = card and self._ledger.enter(card)
                if laid and laid.card in laid.reading.guesses:
                    self._lessons.learn(laid)

    def _is_put_back(self, reading: Reading) -> bool:
        if not self._taken_back or self._taken_back[-1].lies_on is not self._ledger.top:
            return False
        return self._taken_back[-1].card in ([reading.card] if reading.card else reading.guesses)

    def _on_taken_back(self) -> None:
        laid = self._ledger.take_top()
        if not (laid and laid.card and laid.status is CardStatus.ENTERED):
            return
        if self._is_in_play():
            self._taken_back.append(laid)
        elif self._table.state["phase"] == "score":
            if self._scorer.remove(laid):
                laid.status = CardStatus.VOID
            else:  # It has been scored, and is not the next loser's.
                self._ledger.expect_back(laid.card)

    def _advance(self) -> None:
        self._quiet_since_s = None
        if self._corrections or not self._table.is_up_to_date:
            return
        while self._table.is_up_to_date and self._act():
            pass
        self._table.withdraw_unless_awaited()
        self._lessons.forget_corrected()

    def _act(self) -> bool:
        """Do the next thing that needs doing. Return whether another may follow at once."""
        book, state = self._table.book, self._table.state
        if book is None or state["winner"] or not (book.refereed or state["phase"] == "score"):
            for laid in self._ledger.waiting:
                laid.status = CardStatus.VOID
            self._step = self._coroutine = None
            return False
        if self._is_reloaded():
            self._pile_was_lifted = self._table.try_run("reload") is None
            return not self._pile_was_lifted
        if state["busy"] or state["held"]:
            return False
        if self._taken_back:
            return self._undo_or_expect_back()
        step = self._next_step(book)
        if step != self._step:
            self._step, self._coroutine = step, step[0](*step[1:]) if step else None
        if self._coroutine:
            try:
                self._coroutine.send(None)  # This runs the step until it has to wait.
            except StopIteration:
                self._step = self._coroutine = None
                return self._next_step(book) != step
        return False

    def _next_step(self, book: Rulebook) -> _Step | None:
        """The step that is due now. It replaces the running one if any argument differs."""
        state, scorer, waiting = self._table.state, self._scorer, self._ledger.waiting
        loser = size = None
        if state["phase"] == "score":
            if not (loser := scorer.next_loser()):
                return None
            if scorer.is_complete(size := scorer.hand_size(book, loser)):
                return scorer.enter_hand, loser, size
        if state["can"]["roll"] and "roll" not in self._asked:
            return self._ask_for_die, book
        if waiting:
            return self._handle_card, book, waiting[0], waiting[0].card, state["hands"]
        if loser and not (scorer.has_begun or state["question"]):
            return scorer.ask_for_hand, loser, size
        if state["phase"] == "discard":
            return None if "keep" in self._asked else (self._ask_whether_to_keep,)
        return (
            (self._ask_for_slowest,) if state["can"]["last"] and "last" not in self._asked else None
        )

    async def _ask_for_die(self, book: Rulebook) -> None:
        faces = {"camera.play.roll-for-me": [], **{die_face_name(f).id: [f] for f in book.die}}
        if answer := await self._table.ask("which", phrase("camera.play.die"), faces):
            await self._table.run("roll", *faces[answer])
        self._asked.add("roll")

    async def _ask_whether_to_keep(self) -> None:
        words = phrase("camera.play.keep", player=self._table.state["turn"] or "")
        if await self._table.ask("yes-no", words) == "yes":
            await self._table.run("keep")
        self._asked.add("keep")

    async def _ask_for_slowest(self) -> None:
        words = phrase("camera.play.slowest")
        if slowest := await self._table.ask("who", words, seconds=SLOWEST_WAIT_S):
            await self._table.run("last", slowest)
        self._asked.add("last")

    async def _handle_card(
        self, book: Rulebook, laid: LaidCard, card: Card | None, hands: object
    ) -> None:
        """Deal with a waiting card. `hands` only makes the step begin again if a count changes."""
        state = self._table.state
        if laid.was_found and not self._is_in_play():
            laid.status = CardStatus.VOID
        # A card that was not seen to land on another may be the table's top card, put back.
        elif self._is_in_play() and not laid.lies_on and laid.may_be(state["top"]):
            laid.card, laid.status = self._card_named(state["top"]), CardStatus.ENTERED
        elif card is None and await self._identify(laid):
            return  # The next step enters the card.
        elif card is None or card not in book.cards:
            self._table.say("camera.play.show-again")
            laid.status = CardStatus.MISSED
        elif state["phase"] == "score":
            self._scorer.add(laid, book.face[card.face].points)
            laid.status = CardStatus.ENTERED
        else:
            entry = CardEntry(self._table, book, laid, card)
            laid.status = await entry.run(is_covered=lambda: len(self._ledger.waiting) > 1)

    async def _identify(self, laid: LaidCard) -> Card | None:
        """Offer the reader's guesses, and learn from the answer."""
        if laid.reading.guesses:
            words = phrase("camera.play.which-card")
            options = (*laid.reading.guesses, "camera.play.another-card")
            laid.card = self._card_named(
                await self._table.ask("which", words, options, read_back=True)
            )
            self._lessons.learn(laid)
        return laid.card

    def _undo_or_expect_back(self) -> bool:
        """Handle a played card that was taken back. Return False if the table is not ready.

        Its play is undone if that was the latest move and threw nothing. Otherwise it stands.
        """
        table, laid = self._table, self._taken_back[0]
        entry, top = table.state["marks"]["entry"], table.state["top"]
        if laid.undoable_at == entry:
            if not table.try_run("undo", expect={"marks": {"entry": entry}}):
                return False
        elif laid.card and laid.may_be(top):
            self._ledger.expect_back(laid.card)
            table.say("camera.play.put-back", card=laid.card)
        elif laid.card and self._ledger.expects(top):  # Somebody is looking further down the pile.
            self._ledger.expect_back(laid.card)
        del self._taken_back[0]
        return True

    def _is_reloaded(self) -> bool:
        """Whether the pile was lifted and only its top card is back, so the rest is in the tray."""
        state = self._table.state
        if not (self._pile_was_lifted and self._ledger.top) or state["fault"] == "lid-open":
            return False
        return self._lid_was_open or state["reload"] or not state["counted"]

    def _is_in_play(self) -> bool:
        return self._table.book is not None and self._table.state["turn"] is not None

    def _card_named(self, name: str | None) -> Card | None:
        book = self._table.book
        return next((card for card in book.cards if str(card) == name), None) if book else None
