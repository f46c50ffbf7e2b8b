"""Following a game, by turning the camera's sightings and the table's messages into commands."""

from collections.abc import Coroutine
from typing import Any, Protocol

from launcher.camera import sightings
from launcher.camera.play.card_entry import BRIEF_QUESTION_S, CardEntry
from launcher.camera.play.connection import Send, Step, TableConnection, card_named
from launcher.camera.play.lessons import AnswerLessons
from launcher.camera.play.pile_record import CardStatus, LaidCard, PileRecord, set_status
from launcher.camera.play.scoring import HandScorer
from launcher.camera.reader import Reading
from launcher.paths import Home
from launcher.views.shapes import EventJson, StateJson
from rules.cards import Card, die_face_name
from rules.rulebook import Rulebook

RETRY_S = 2.0


class PileViewer(Protocol):
    """What the follower needs from the code that watches the frames.

    Lessons are added to the decks in `home`, and the viewer loads a deck again when it changes.
    """

    @property
    def home(self) -> Home | None: ...
    def top(self) -> Reading | None: ...
    def watch_hands(self, on: bool, /) -> None: ...


class Follower:
    """The follower of a game, which enters the cards in the order in which they were laid.

    Its work is done in steps, such as entering one card. A step is a coroutine that awaits the
    answers to its questions. The follower has no thread, clock or event loop, so it resumes the
    step itself after each message or sighting. It abandons the step when the turn changes, or when
    another step is due. `send` may block until a throw is over.
    """

    def __init__(self, send: Send, viewer: PileViewer) -> None:
        self._table, self._viewer, self._pile = TableConnection(send), viewer, PileRecord()
        self._lessons = AnswerLessons(self._table, viewer.home)
        self._scorer = HandScorer(self._table, self._pile, self._lessons)
        self._knows_pile = False  # This is false until a sighting comes, and after missed events.
        self._reads_spread_hands = False
        # These events are handled once the next state has come.
        self._corrections: list[EventJson] = []
        self._taken_back: list[LaidCard] = []  # Their plays have yet to be undone.
        self._pile_was_lifted = self._lid_was_open = False
        self._quiet_since_s: float | None = None
        self._step: Step | None = None
        self._coroutine: Coroutine[None, None, None] | None = None  # The coroutine of `_step`.
        self._finished: set[object] = set()  # The steps of these functions have run in this turn.

    @property
    def is_pausing(self) -> bool:
        """Whether a card is about to be entered, once its announcement or its discards are over."""
        return bool(self._table.entering)

    def hear(self, name: str, data: Any) -> None:
        """Handle a message of the event stream."""
        if name == "state":
            self._on_state(data)
            self._advance()
        elif name == "event":
            self._on_event(data)
        elif name == "behind":
            self._table.on_missed_events()
            self._knows_pile = False

    def see(self, sighting: sightings.Sighting) -> None:
        pile, self._knows_pile = self._pile, True
        match sighting:
            case sightings.Spread(hand):
                pile.spread(hand)
            case sightings.Returned() if self._pile_was_lifted and pile.lifted:
                pile.top, pile.group = pile.lifted, pile.lifted.group
            # Between rounds, a card like the one that was lifted is usually another card.
            case sightings.Laid(reading) | sightings.Returned(reading):
                if self._is_put_back(reading):
                    pile.top = self._taken_back.pop()  # It came back before anything was undone.
                elif pile.lay(reading).status is CardStatus.ENTERED:
                    self._table.play_tick()
            case sightings.Clarified(reading):
                pile.clarify(reading)
            case sightings.TakenBack(_, count):
                for _ in range(count):
                    self._on_taken_back()
            case sightings.Gone():
                self._pile_was_lifted = self._is_in_play()
                pile.lift(is_scoring=self._table.state["phase"] == "score")
            case sightings.Seeing(top) if not self._reads_spread_hands:
                pile.start_from(top)
                self._begin(None)  # A penalty that was about to fire is announced again.
        pile.moving_since_s = pile.now_s if isinstance(sighting, sightings.Arriving) else None
        self._report_stage(again=True)
        self._advance()

    def tick(self, now_s: float) -> None:
        """Note a frame's time, and retry the pending step after `RETRY_S` with no message."""
        self._pile.now_s = now_s
        if self._table.entering and self._table.is_up_to_date:
            self._advance()
        elif self._quiet_since_s is None:
            self._quiet_since_s = now_s
        elif now_s - self._quiet_since_s >= RETRY_S:
            self._table.stop_awaiting()
            if not self._knows_pile:
                self.see(sightings.Seeing(self._viewer.top()))
            self._advance()

    def close(self) -> None:
        """Withdraw any open question, since nothing would act on its answer."""
        self._read_spread_hands(on=False)
        self._table.withdraw_question()
        self._table.report_stage(["settled"])

    def _on_state(self, state: StateJson) -> None:
        before = self._table.state if self._table.book else state
        self._table.on_state(state)
        if state["marks"]["turn"] != before["marks"]["turn"]:
            self._begin(None)
            self._finished.clear()
        top = card_named(self._table.book, state["top"])
        a_hand_grew = any(n > before["hands"].get(p, n) for p, n in state["hands"].items())
        # An estimated hand never goes below one card, so undoing a play may not change it.
        a_hand_grew |= not state["counted"] and state["top"] != before["top"]
        for event in self._corrections:
            if event["type"] == "undone":
                self._lessons.forget_undone()
                was_a_play = a_hand_grew and event["line"].startswith("play")
                self._pile.follow_undo(top, was_a_play=was_a_play)
                if state["marks"]["round"] != before["marks"]["round"]:
                    self._pile.ignore_undecided()
            elif top and state["top"] != before["top"]:
                self._pile.follow_set(top)
        self._corrections = []
        self._pile.callers.update(state["called"])
        self._lid_was_open |= state["fault"] == "lid-open"

    def _on_event(self, event: EventJson) -> None:
        table, kind, is_own = self._table, event["type"], self._table.is_own(event)
        if kind in ("played", "reloaded", "went-out", "round-started", "game-started"):
            self._pile_was_lifted = self._lid_was_open = False
        if kind in ("went-out", "round-started", "game-started") and not is_own:
            self._pile.ignore_undecided()
        if kind == "played":
            self._pile.callers.discard(event["player"])
        elif kind in ("undone", "round-started", "game-started"):
            self._pile.callers.clear()
        match kind:
            case "answered":
                table.on_answered(event)
            case "refused":  # Somebody pressed, so ask again for what the table is waiting for.
                self._finished.clear()
                self._advance()
            case "round-started" | "game-started":
                self._pile.expect_nothing()
            case "hand-scored" if not is_own and event["player"] in table.state["unscored"][:1]:
                # A phone has scored these cards, so they must not be scored for the next player.
                set_status(self._pile.waiting, CardStatus.ENTERED)
            case "undone" | "table-set" if not is_own:
                self._corrections.append(event)
            case "played" | "started" if not is_own:
                card = card_named(table.book, event["card"])
                laid = card and self._pile.follow_play(card)
                if laid and laid.card in laid.reading.guesses:
                    self._lessons.learn(laid)
                if laid:  # The cards that were discarded with it may have been laid after it.
                    set_status(self._pile.waiting[: event.get("beneath", 0)], CardStatus.ENTERED)

    def _is_put_back(self, reading: Reading) -> bool:
        last = self._taken_back[-1] if self._taken_back else None
        return bool(last and last.lies_on is self._pile.top and last.is_like(reading))

    def _on_taken_back(self) -> None:
        laid = self._pile.take_top()
        if laid and laid.card and laid.status is CardStatus.ENTERED:
            if self._is_in_play():
                self._taken_back.append(laid)
            elif self._table.state["phase"] == "score":  # It must not be scored in a hand.
                self._pile.expect_back(laid.card)

    def _advance(self) -> None:
        self._quiet_since_s = None
        if self._corrections or not self._table.is_up_to_date:
            return
        # The camera reads hands of cards for scoring only once the pile has been removed, and until
        # the last hand has been cleared away.
        if self._is_in_play() or (self._knows_pile and not self._pile.group):
            self._read_spread_hands(on=self._table.state["phase"] == "score")
        while self._table.is_up_to_date and self._run_step():
            pass
        self._table.withdraw_unless_awaited()
        self._lessons.forget_mistakes()
        self._report_stage()

    def _read_spread_hands(self, *, on: bool) -> None:
        if on != self._reads_spread_hands:
            self._reads_spread_hands = on
            self._viewer.watch_hands(on)

    def _report_stage(self, *, again: bool = False) -> None:
        stage = "settled"
        if self._is_in_play() and self._pile.moving_since_s is not None:
            stage = "arriving"
        elif self._is_in_play() and self._pile.waiting:
            stage = "laid"
        self._table.report_stage(self._table.entering or [stage], again=again)

    def _begin(self, step: Step | None) -> None:
        self._step, self._coroutine = step, step[0](*step[1:]) if step else None
        self._table.entering = []

    def _run_step(self) -> bool:
        """Begin or resume the step that is due. Return whether another may follow at once."""
        book, state = self._table.book, self._table.state
        if book is None or state["winner"] or not (book.refereed or state["phase"] == "score"):
            set_status(self._pile.waiting, CardStatus.IGNORED)
            self._begin(None)
            return False
        if self._is_reloaded():
            self._pile_was_lifted = self._table.try_run("reload") is None
            return not self._pile_was_lifted
        if state["busy"] or state["held"]:
            self._table.entering = []  # The buttons are needed for the cards that are held.
            return False
        step = self._next_step(book)
        if step != self._step:
            self._begin(step)
        if step and self._coroutine:
            try:
                self._coroutine.send(None)  # This runs the step until it has to wait.
            except StopIteration:
                self._finished.add(step[0])
                self._begin(None)
                return self._next_step(book) != step
        return False

    def _next_step(self, book: Rulebook) -> Step | None:
        """The step that is due now. It replaces the running one if any argument differs."""
        state, waiting = self._table.state, self._pile.waiting
        if self._taken_back:
            return self._undo_or_expect_back, self._taken_back[0], state["marks"]["entry"]
        if state["phase"] == "score":
            set_status([laid for laid in waiting if laid.was_found], CardStatus.IGNORED)
            return self._scorer.next_step(book)
        if state["can"]["roll"] and self._ask_for_die not in self._finished:
            return self._ask_for_die, book
        if waiting:
            return self._handle_card, book, waiting[0], waiting[0].card, state["hands"]
        if state["phase"] == "discard" and self._ask_to_keep not in self._finished:
            return self._ask_to_keep, state["turn"]
        if state["can"]["last"] and self._ask_for_slowest not in self._finished:
            return self._ask_for_slowest, list(state["hands"])
        return None if self._ask_if_out in self._finished else self._step_for_going_out()

    def _step_for_going_out(self) -> Step | None:
        """End the round, or ask whether it has ended, when the last player's count is uncertain.

        Two signs suggest that a card was a player's last: they had called UNO before it, and the
        pile was then taken away. With both the round ends, and with one the players are asked.
        A sign is weaker if it has another explanation: a press since the call may have given them
        cards, or a reload may be due. A weak sign counts only beside a strong one.
        """
        state, play, is_lifted = self._table.state, self._pile.latest_play, self._pile.top is None
        is_latest = play and play.after["turn"] == state["marks"]["turn"]
        if not (play and is_latest and play.player in state["can"]["out"]):
            return None
        is_cleared = is_lifted and not state["reload"]
        if (play.follows_a_call and is_lifted) or (play.called_earlier and is_cleared):
            return self._table.run, "out", play.player
        return (self._ask_if_out, play.player) if play.follows_a_call or is_cleared else None

    async def _ask_if_out(self, player: str) -> None:
        if await self._table.ask("yes-no", "prompt.was-last", player=player) == "yes":
            await self._table.run("out", player)

    async def _ask_for_die(self, book: Rulebook) -> None:
        faces = {"camera.play.roll-for-me": [], **{die_face_name(f).id: [f] for f in book.die}}
        if answer := await self._table.ask("which", "camera.play.die", faces):
            await self._table.run("roll", *faces[answer])

    async def _ask_to_keep(self, player: str) -> None:
        if await self._table.ask("yes-no", "camera.play.keep", player=player) == "yes":
            await self._table.run("keep")

    async def _ask_for_slowest(self, players: list[str]) -> None:
        question = "camera.play.slowest"
        if player := await self._table.ask("who", question, players, seconds=BRIEF_QUESTION_S):
            await self._table.run("last", player)

    async def _handle_card(
        self, book: Rulebook, laid: LaidCard, card: Card | None, hands: object
    ) -> None:
        """Deal with a waiting card. `hands` only makes the step begin again if a count changes."""
        state = self._table.state
        if laid.was_found and not self._is_in_play():
            laid.status = CardStatus.IGNORED
        elif self._reads_spread_hands:
            self._table.say("camera.play.clear-first")
            set_status(self._pile.waiting, CardStatus.IGNORED)
        # A card that was not seen to land on another may be the table's top card, put back.
        elif self._is_in_play() and not laid.lies_on and laid.may_be(state["top"]):
            laid.card, laid.status = card_named(self._table.book, state["top"]), CardStatus.ENTERED
        elif card is None and await self._lessons.identify(laid):
            return  # The next step enters the card.
        elif card is None or card not in book.cards:
            self._table.say("camera.play.show-again")
            laid.status = CardStatus.MISSED
        else:
            laid.status = await CardEntry(self._table, book, self._pile).run()

    async def _undo_or_expect_back(self, laid: LaidCard, entry: int) -> None:
        """Handle a played card that was taken back. `entry` is the table's `marks.entry`.

        Its play is undone if that was the latest move and threw nothing. Otherwise it stands.
        If the card was one of a Discard All's discards, the rest of that play is entered again.
        """
        played = next((one for one in laid.group if laid in (one.discards or ())), laid)
        if played.can_undo(entry):
            result = await self._table.run("undo", expect={"marks": {"entry": entry}})
            if result["ok"]:
                played.on_undone(result["state"]["marks"])
                self._lessons.forget_card(laid)
            self._pile.expect_nothing()
            if played is not laid:
                self._pile.enter_again_without(played, laid)
        elif laid.card:
            self._pile.expect_back(laid.card)
            self._table.say("camera.play.put-back", card=laid.card)
        del self._taken_back[0]

    def _is_reloaded(self) -> bool:
        """Whether the pile was lifted and only its top card is back, so the rest is in the tray."""
        state = self._table.state
        if not (self._pile_was_lifted and self._pile.top) or state["fault"] == "lid-open":
            return False
        return self._lid_was_open or state["reload"] or not state["counted"]

    def _is_in_play(self) -> bool:
        return self._table.book is not None and self._table.state["turn"] is not None
