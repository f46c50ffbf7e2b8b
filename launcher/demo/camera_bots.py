"""Bots that play under a simulated camera. After `new`, they use only cards and buttons."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random

from launcher.app import App
from launcher.buttons.presses import AFTER_A_PENALTY_S
from launcher.camera.reader import Reader, Reading
from launcher.camera.simulated.pile import SimulatedPile, taught_deck
from launcher.camera.sources import FRAMES_PER_S
from launcher.camera.watcher import Watcher
from launcher.commands.quoting import join_words, split_line
from launcher.demo.bot_players import Arrivals, moves_until_over, opening_lines, require_ok
from launcher.demo.followed_table import FollowedTable
from launcher.errors import LauncherError, UsageError
from launcher.machine.rig import Fault
from launcher.views.shapes import EventJson
from rules import Card, Game, moves
from rules.cards import die_face_name
from rules.common_moves import move_words
from rules.engine.plays import matching_cards, may_jump_in
from rules.games import rulebook_of
from rules.rulebook import Rulebook
from rules.simulation import BotTable

HOLD_S = 1.2
THINKING_S, PUTTING_AWAY_S = 1.6, 0.6
MOST_SPREAD = 8  # A larger hand does not fit in the picture, and is laid one card at a time.
_PENALTIES = ("penalized", "caught", "owned-up")
# One of these events shows that the table accepted a card that was laid.
_CARD_ACCEPTED = ("started", "played", "owned-up")


class SimulatedCamera:
    """The real watcher, with a deck taught from the simulator's own cards."""

    home = None  # A demo stores nothing, so answers teach nothing.

    def __init__(self, book: Rulebook) -> None:
        self.watcher = Watcher(Reader(taught_deck(book), book))

    def top(self) -> Reading | None:
        return self.watcher.top()

    def watch_hands(self, on: bool) -> None:
        self.watcher.is_scoring = on


class BotControls:
    """What players do: they lay cards and press buttons, and use a phone only for what has none.

    `presses` counts the presses of buttons by their purpose, and `on_phone` lists the commands.
    """

    def __init__(
        self,
        app: App,
        book: Rulebook,
        seed: int,
        on_event: Callable[[EventJson], None],
        language: str | None = None,
    ) -> None:
        self._camera, self.pile = SimulatedCamera(book), SimulatedPile(seed)
        self.table = FollowedTable(app, self._camera, on_event, language)
        self.presses, self.on_phone = Counter[str](), list[str]()
        self.frames = 0  # The camera has been shown this many.
        self._settings = app.settings
        self._is_in_menu = False

    @property
    def asked(self) -> str | None:
        """The kind of the open question."""
        question = self.table.state["question"]
        return question["kind"] if question else None

    @property
    def options(self) -> list[str | int]:
        question = self.table.state["question"]
        return [option["value"] for option in question["options"]] if question else []

    def watch(self) -> None:
        """Show the camera whatever has been done to the pile."""
        for frame in self.pile:
            self.frames += 1
            if sighting := self._camera.watcher.see(frame):
                self.table.follower.see(sighting)
            self.table.wait(1 / FRAMES_PER_S)

    def do(self, *words: str) -> None:
        line = join_words(list(words))
        require_ok(line, self.table.send(line))
        self.table.wait()

    def tap(self, *words: str) -> None:
        self.on_phone.append(" ".join(words))
        self.do(*words)

    def set_tray(self, cards: int) -> None:
        if self._settings.has_wires:
            self.do("sim", "tray", str(cards))

    def move_lid(self, position: str) -> None:
        if self._settings.has_wires and self._settings.pins.lid is not None:
            self.do("sim", "lid", position)

    def press(self, purpose: str, player: str | None = None, *, hold: bool = False) -> None:
        """Press the player's own button, if they have one, or else the big one."""
        if not self._settings.has_wires:
            self.tap("press")
            return
        self.presses[purpose] += 1
        seat = ["--menu"] if self._is_in_menu else []
        seat = [player] if player and self.has_button(player) else seat
        self.do("sim", "press", *seat, *([f"--hold={HOLD_S}"] if hold else []))

    def answer(self, purpose: str, value: str | int) -> None:
        if self.asked != "how-many" and value not in self.options:
            raise LauncherError(f"The bots stop here: nothing offers {value}")
        if not self._settings.has_wires:
            self.tap("answer", str(value))
        elif self.asked == "who" and self.has_button(str(value)):
            self.press(purpose, str(value))
        else:
            while (question := self.table.state["question"]) and question["offered"] != value:
                self.press(purpose)
            self.press(purpose, hold=True)

    def wait_until_idle(self) -> None:
        """Wait until a chance to cancel has passed, and the camera and the machine are idle."""
        while self.asked == "cancel" or self.table.state["busy"] or self.table.follower.is_pausing:
            self.table.wait(1 / FRAMES_PER_S)

    def use_menu(self, entry: str, *words: str) -> None:
        """Choose an entry of the spoken menu. With no way to open it, tap the same command."""
        pins, is_between_rounds = self._settings.pins, self.table.state["phase"] == "start"
        if not self._settings.has_wires or not (pins.menu or pins.lid or is_between_rounds):
            self.tap(*words)
            return
        self._is_in_menu = pins.menu is not None
        self.move_lid("close" if is_between_rounds or pins.menu else "open")
        self.table.wait(1)  # A press just after a question would be ignored.
        self.press(entry, hold=not pins.menu)
        self.move_lid("close")
        self.answer(entry, entry)
        if self.asked == "who":
            self.answer(entry, words[-1])
        self._is_in_menu = False
        self.wait_until_idle()

    def has_button(self, player: str) -> bool:
        seats, fitted = self.table.state["seats"], len(self._settings.pins.seats)
        is_seated = any(seat["name"] == player and seat["button"] <= fitted for seat in seats)
        return is_seated and self._settings.has_wires


class CameraBots:
    """Bots that play one game. `taps` lists the moves that the camera missed and they typed."""

    def __init__(
        self,
        app: App,
        game: Game,
        chance: Random,
        on_event: Callable[[EventJson], None],
        language: str | None = None,
    ) -> None:
        if not rulebook_of(game).refereed:
            raise UsageError("The camera follows only a refereed game, such as extreme or madone")
        self._game, self._on_event, self._can_deal = game, on_event, app.settings.can_deal
        self.table = BotTable(game, chance)
        self.hands = BotControls(
            app, self.table.book, chance.getrandbits(32), self._handle_event, language
        )
        self.taps: list[str] = []
        self._arrivals, self._new_events = Arrivals(self.table, chance), list[EventJson]()
        self._event_counts = Counter[str]()
        self._thinking_s = THINKING_S

    def play(self, after_each_move: Callable[[], None] = lambda: None) -> None:
        for line in opening_lines(self._game):
            self.hands.do(*split_line(line))
        self.hands.watch()
        for move in moves_until_over(self.table):
            self._make(move)
            self._clear_faults()
            after_each_move()

    def _make(self, move: moves.Move) -> None:
        hands, state = self.hands, self.hands.table.state
        if isinstance(move, moves.OwnUp):  # The referee may not know the colour that was called.
            self.table.game = replace(self.table.game, color=state["color"])
        before = self.table.game
        held = {player: list(cards) for player, cards in self.table.cards.hands.items()}
        # A player owns up by laying the card. If the card matches, the camera sees a play instead.
        is_laid = isinstance(move, moves.OwnUp) and state["counted"]
        if is_laid and matching_cards(before, self.table.book, held[before.turn or ""]):
            move = self._attempt(held[before.turn or ""][0])
        if isinstance(move, moves.Deal):
            hands.set_tray(len(self.table.book.deck))
        elif isinstance(move, moves.Start):
            hands.set_tray(len(self.table.cards.tray) - 1)
        self.table.make(move)
        if isinstance(move, moves.Play | moves.Press | moves.Catch | moves.OwnUp):
            seconds, self._thinking_s = self._thinking_s, THINKING_S
            hands.table.wait(seconds)
        match move:
            case moves.Deal() if self._can_deal:
                self._arrivals.expect_deal()
                if state["rounds"] and state["wiring"] != "none":
                    hands.press("deal")
                else:
                    hands.use_menu("deal", "deal")
            case moves.Start(card) | moves.Play(card):
                self._lay(card, move, before)
            case moves.OwnUp(player) if is_laid:
                self._lay(held[player][0], move, before)
            case moves.OwnUp(player):
                hands.tap("own-up", player)
            case moves.Press():  # The big button is used if the player's own would call or catch.
                is_own = before.on_button in self._seats_whose_button("press")
                hands.press("turn", before.on_button if is_own else None)
            case moves.Catch() if catchers := self._seats_whose_button("catch"):
                hands.press("catch", catchers[0])
            case moves.Catch(player):
                hands.use_menu("catch", "catch", player)
            case moves.Score(player):
                self._show_hand(held[player], move)
            case moves.Reload():
                self._reload()
            case moves.Roll(face):
                hands.answer("die", die_face_name(face).id)
            case moves.Last(player) if hands.asked:  # This question stays open only briefly.
                hands.answer("last", player)
            case moves.Keep() if before.phase == "discard":
                hands.answer("keep", "yes")
        self._collect_cards()
        if before.turn and not self.table.game.turn:
            self._end_round()

    def _collect_cards(self) -> None:
        self._arrivals.collect(self._new_events, self.hands.table.state)
        self._new_events.clear()

    def _attempt(self, card: Card) -> moves.Play:
        side = "left" if "to" in self.table.book.face[card.face].needs else None
        return moves.Play(card, card.color or self.table.book.colors[0], to=side)

    def _seats_whose_button(self, does: str) -> list[str]:
        seats = self.hands.table.state["seats"]
        return [s["name"] for s in seats if s["does"] == does and self.hands.has_button(s["name"])]

    def _lay(self, card: Card, move: moves.Move, before: Game) -> None:
        hands, earlier = self.hands, self._event_counts.copy()
        self._show(card)
        for purpose, kind, value in _answers(move, before, hands.table.state["phase"]):
            if hands.asked == kind and not self._was_accepted(earlier):
                hands.answer(purpose, value)
        if isinstance(move, moves.Play) and "with" in self.table.book.face[card.face].needs:
            for discard in self.table.cards.pile[-1 - move.beneath : -1]:
                self._show(discard, is_discard=True)
        hands.wait_until_idle()
        if not self._was_accepted(earlier):
            self._tap(move)
        if self._event_counts["owned-up"] > earlier["owned-up"]:
            hands.pile.take_back()
            hands.watch()
        elif isinstance(move, moves.Play):
            player = move.by or before.turn
            if hands.asked == "yes-no" and self.table.game.turn:  # The player is not out.
                hands.answer("out", "no")
            if move.call and player in self._seats_whose_button("call") and not hands.asked:
                hands.press("call", player)

    def _was_accepted(self, earlier: Counter[str]) -> bool:
        return any(self._event_counts[kind] > earlier[kind] for kind in _CARD_ACCEPTED)

    def _show(self, card: Card, *, is_discard: bool = False) -> None:
        hands = self.hands
        hands.pile.lay(card)
        hands.watch()
        if str(card) in hands.options and not is_discard:
            hands.answer("card", str(card))
            while hands.asked == "cancel":  # The answer is read back.
                hands.table.wait(1 / FRAMES_PER_S)

    def _end_round(self) -> None:
        """Take the pile away. If the referee cannot tell from that who is out, use the menu."""
        hands, game = self.hands, self.table.game
        self._clear_faults()
        self._take_cards_away()
        if hands.asked == "yes-no":
            hands.answer("out", "yes")
        if hands.table.state["turn"]:
            hands.use_menu("out", "out", game.went_out or game.winner or "")

    def _show_hand(self, cards: list[Card], move: moves.Score) -> None:
        hands, scored = self.hands, self._event_counts["hand-scored"]
        if len(cards) <= MOST_SPREAD:
            hands.pile.spread(cards)
            hands.watch()
        else:
            for card in cards:
                self._show(card)
        while hands.asked == "which" and (named := set(map(str, cards)) & set(hands.options)):
            hands.answer("card", min(named))
            hands.wait_until_idle()
        self._take_cards_away()
        if hands.asked == "yes-no":
            hands.answer("hand", "yes")
        if self._event_counts["hand-scored"] == scored:
            self._tap(move)

    def _take_cards_away(self) -> None:
        self.hands.pile.lift()
        self.hands.pile.wait(PUTTING_AWAY_S)
        self.hands.watch()

    def _reload(self) -> None:
        hands = self.hands
        self._take_cards_away()
        hands.pile.put_back()
        hands.move_lid("open")
        hands.watch()
        hands.move_lid("close")
        hands.set_tray(len(self.table.cards.tray))

    def _clear_faults(self) -> None:
        hands = self.hands
        while (state := hands.table.state)["fault"]:
            if state["by_hand"]:
                hands.use_menu("by-hand", "resume", "--by-hand")
            elif state["fault"] == Fault.NEEDS_TURNING:
                hands.press("fault")
            elif state["fault"] != Fault.NO_CARDS or state["sim"]["tray"]:
                raise LauncherError(f"The bots stop here. {state['advice']}", state["fault"])
            elif len(self.table.cards.pile) > 1 and state["turn"]:
                self._make(moves.Reload())
                hands.press("fault")
            else:
                hands.use_menu("skip-held", "resume", "--skip")
            self._collect_cards()

    def _tap(self, move: moves.Move) -> None:
        self.taps.append(" ".join(move_words(move)))
        self.hands.do(*move_words(move))

    def _handle_event(self, event: EventJson) -> None:
        self._event_counts[event["type"]] += 1
        self._new_events.append(event)
        if event["type"] in _PENALTIES:  # A quicker press would be taken for the victim's habit.
            self._thinking_s = AFTER_A_PENALTY_S + 0.1
        self._on_event(event)


def _answers(move: moves.Move, before: Game, phase: str) -> list[tuple[str, str, str | int]]:
    """The purpose, kind and answer of each question that a card may raise, in order."""
    if not isinstance(move, moves.Play):
        return []
    answers: list[tuple[str, str, str | int]] = []
    may_be_jump_in = move.card == before.top and may_jump_in(before)
    if (phase == "drawn" or may_be_jump_in) and before.turn:
        answers.append(("whose", "who", move.by or before.turn))
    answers.append(("beneath", "how-many", move.beneath))
    if move.at:
        answers.append(("victim", "who", move.at))
    if move.to:
        answers.append(("side", "which", f"side.{move.to}"))
    return answers
