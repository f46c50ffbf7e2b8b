"""Bots that play under a simulated camera. After `new`, they use only cards and buttons."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random

from launcher.app import App
from launcher.camera.pictures import Picture
from launcher.camera.reader import Reader, Reading
from launcher.camera.simulated.pile import SimulatedPile, taught_deck
from launcher.camera.sources import FRAMES_PER_S
from launcher.camera.watcher import Watcher
from launcher.commands.quoting import join_words, split_line
from launcher.demo.bot_players import moves_until_over, opening_lines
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
_POLL_S = 0.25
# One of these events shows that the table accepted a card that was laid.
_CARD_ACCEPTED = ("started", "played", "owned-up")


class SimulatedCamera:
    """The real watcher, with a deck taught from the simulator's own cards."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self._deck = book, taught_deck(book)
        self.watcher = Watcher(Reader(self._deck, book))

    def top(self) -> Reading | None:
        return self.watcher.top()

    def learn(self, card: Card, crop: Picture) -> None:
        self._deck.add(card, crop)
        self.watcher.use(Reader(self._deck, self._book))


class BotControls:
    """What a player with no phone can do: lay cards, press buttons and lift the lid.

    `presses` counts the presses of buttons by their purpose.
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
        self.presses = Counter[str]()
        self._seat_buttons = len(app.settings.pins.seats)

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
            if sighting := self._camera.watcher.see(frame):
                self.table.follower.see(sighting)
            self.table.wait(1 / FRAMES_PER_S)

    def do(self, *words: str) -> None:
        result = self.table.send(join_words(list(words)))
        if not result["ok"]:
            error = result["error"]
            raise LauncherError(f"The bots stop at `{' '.join(words)}`: {error['message']}")
        self.table.wait()

    def press(self, purpose: str, player: str | None = None, *, hold: bool = False) -> None:
        """Press the player's own button, if they have one, or else the big one."""
        self.presses[purpose] += 1
        seat = [player] if player and self._has_button(player) else []
        self.do("sim", "press", *seat, *([f"--hold={HOLD_S}"] if hold else []))

    def answer(self, purpose: str, value: str | int) -> None:
        if self.asked == "who" and self._has_button(str(value)) and value in self.options:
            self.press(purpose, str(value))
            return
        if self.asked != "how-many" and value not in self.options:
            raise LauncherError(f"The bots stop here: nothing offers {value}")
        while (question := self.table.state["question"]) and question["offered"] != value:
            self.press(purpose)
        self.press(purpose, hold=True)

    def wait_until_idle(self) -> None:
        """Wait until the chance to cancel has passed and the machine is idle."""
        while self.asked == "cancel" or self.table.state["busy"]:
            self.table.wait(_POLL_S)

    def use_menu(self, entry: str, player: str | None = None) -> None:
        self.do("sim", "lid", "open")
        self.table.wait(1)  # A press just after a question would be ignored.
        self.press(entry, hold=True)
        self.do("sim", "lid", "close")
        self.answer(entry, entry)
        if player and self.asked == "who":
            self.answer(entry, player)
        self.wait_until_idle()

    def _has_button(self, player: str) -> bool:
        seats = self.table.state["seats"]
        return any(s["name"] == player and s["button"] <= self._seat_buttons for s in seats)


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
        self._game, self._on_event = game, on_event
        self.table = BotTable(game, chance)
        self.hands = BotControls(
            app, self.table.book, chance.getrandbits(32), self._handle_event, language
        )
        self.taps: list[str] = []
        self._event_counts = Counter[str]()
        self._is_dealing = False

    def play(self, after_each_move: Callable[[], None] = lambda: None) -> None:
        for line in opening_lines(self._game):
            self.hands.do(*split_line(line))
        self.hands.watch()
        for move in moves_until_over(self.table):
            self._make(move)
            self._clear_faults()
            after_each_move()

    def _make(self, move: moves.Move) -> None:
        hands = self.hands
        if isinstance(move, moves.OwnUp):  # The referee may not know the colour that was called.
            self.table.game = replace(self.table.game, color=hands.table.state["color"])
        before = self.table.game
        held = {player: list(cards) for player, cards in self.table.cards.hands.items()}
        # A player owns up by laying the card. If the card matches, the camera sees a play instead.
        if isinstance(move, moves.OwnUp) and matching_cards(
            before, self.table.book, held[move.player]
        ):
            move = self._attempt(held[move.player][0])
        if isinstance(move, moves.Deal | moves.Start):
            hands.do("sim", "tray", str(self._cards_in_tray(move)))
        self._is_dealing = isinstance(move, moves.Deal)
        self.table.make(move)
        match move:
            case moves.Deal():
                hands.use_menu("deal")
            case moves.Start(card) | moves.Play(card):
                self._lay(card, move, before)
            case moves.OwnUp(player):
                self._lay(held[player][0], move, before)
            case moves.Press():
                hands.press("turn", before.on_button)
            case moves.Catch(player):
                hands.use_menu("catch", player)
            case moves.Score(player):
                self._lay_hand(held[player], move)
            case moves.Reload():
                self._reload()
            case moves.Roll(face):
                hands.answer("die", die_face_name(face).id)
            case moves.Last(player) if hands.asked:  # This question stays open only briefly.
                hands.answer("last", player)
            case moves.Keep() if before.phase == "discard":
                hands.answer("keep", "yes")
        if before.phase != "score" and self.table.game.phase == "score":
            self._clear_the_mat()

    def _attempt(self, card: Card) -> moves.Play:
        side = "left" if "to" in self.table.book.face[card.face].needs else None
        return moves.Play(card, card.color or self.table.book.colors[0], to=side)

    def _cards_in_tray(self, move: moves.Move) -> int:
        is_deal = isinstance(move, moves.Deal)
        return len(self.table.book.deck) if is_deal else len(self.table.cards.tray) - 1

    def _lay(self, card: Card, move: moves.Move, before: Game) -> None:
        hands, earlier = self.hands, self._event_counts.copy()
        self._show(card)
        for purpose, kind, value in _answers(move, before, hands.table.state["phase"]):
            hands.wait_until_idle()
            if hands.asked == kind and not self._was_accepted(earlier):
                hands.answer(purpose, value)
        hands.wait_until_idle()
        if not self._was_accepted(earlier):
            self._tap(move)
        if self._event_counts["owned-up"] > earlier["owned-up"]:
            hands.pile.take_back()
            hands.watch()

    def _was_accepted(self, earlier: Counter[str]) -> bool:
        return any(self._event_counts[kind] > earlier[kind] for kind in _CARD_ACCEPTED)

    def _show(self, card: Card) -> None:
        hands = self.hands
        hands.pile.lay(card)
        hands.watch()
        if str(card) in hands.options:
            hands.answer("card", str(card))
            hands.wait_until_idle()

    def _lay_hand(self, cards: list[Card], move: moves.Score) -> None:
        scored = self._event_counts["hand-scored"]
        for card in cards:
            self._show(card)
        self._clear_the_mat()
        if self._event_counts["hand-scored"] == scored:
            self._tap(move)

    def _clear_the_mat(self) -> None:
        self.hands.pile.lift()
        self.hands.watch()

    def _reload(self) -> None:
        hands = self.hands
        self._clear_the_mat()
        hands.pile.put_back()
        hands.do("sim", "lid", "open")
        hands.watch()
        hands.do("sim", "lid", "close")
        hands.do("sim", "tray", str(len(self.table.cards.tray)))

    def _clear_faults(self) -> None:
        hands = self.hands
        while (state := hands.table.state)["fault"]:
            if state["by_hand"]:
                hands.use_menu("by-hand")
            elif state["fault"] == Fault.NEEDS_TURNING:
                hands.press("fault")
            elif state["fault"] != Fault.NO_CARDS or state["sim"]["tray"]:
                raise LauncherError(f"The bots stop here. {state['advice']}", state["fault"])
            elif len(self.table.cards.pile) > 1 and state["turn"]:
                self._make(moves.Reload())
                hands.press("fault")
            else:
                hands.use_menu("skip-held")

    def _tap(self, move: moves.Move) -> None:
        self.taps.append(" ".join(move_words(move)))
        self.hands.do(*move_words(move))

    def _handle_event(self, event: EventJson) -> None:
        self._event_counts[event["type"]] += 1
        if event["type"] in ("thrown", "drawn-by-hand") and not self._is_dealing:
            self.table.receive(event["player"], event["cards"])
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
