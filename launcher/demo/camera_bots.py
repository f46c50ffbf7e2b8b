"""Bots at a Launcher with a camera. Once the game is made, it gets only frames and pins."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random

from launcher.app import App
from launcher.commands.words import split_line
from launcher.demo.bot_hands import BotHands
from launcher.demo.bot_players import opening_lines
from launcher.errors import LauncherError, UsageError
from launcher.machine.rig import Fault
from launcher.views.shapes import EventJson
from rules import Card, Game, moves
from rules.bots.simulation import MOST_DECISIONS_A_ROUND
from rules.bots.table import BotTable
from rules.engine import house
from rules.engine.plays import fitting
from rules.games import rulebook_of
from rules.games.madone.events import die_face_name
from rules.move import move_words

_TAKEN = ("started", "played", "owned-up")


class CameraBots:
    """`taps` are the moves that the camera missed, which a bot then entered as a phone would."""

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
        self.hands = BotHands(app, self.table.book, chance.getrandbits(32), self._hear, language)
        self.taps: list[str] = []
        self._heard = Counter[str]()
        self._is_dealing = False

    def play(self, after_each_move: Callable[[], None] = lambda: None) -> None:
        for line in opening_lines(self._game):
            self.hands.do(*split_line(line))
        self.hands.watch()
        decisions = 0
        while self.table.game.phase != "over":
            decisions = 0 if self.table.game.phase == "start" else decisions + 1
            if decisions > MOST_DECISIONS_A_ROUND:
                raise LauncherError("The bots give up: these odds throw too much, or too little")
            self._make(self.table.next_move())
            self._see_to_faults()
            after_each_move()

    def _make(self, move: moves.Move) -> None:
        hands = self.hands
        if isinstance(move, moves.OwnUp):  # the referee may not know the colour that was called
            self.table.game = replace(self.table.game, color=hands.table.state["color"])
        before = self.table.game
        held = {player: list(cards) for player, cards in self.table.cards.hands.items()}
        # Under a camera, owning up is laying the card. Where it fits, that is trying to play it.
        if isinstance(move, moves.OwnUp) and fitting(before, self.table.book, held[move.player]):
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
            case moves.Last(player) if hands.asked:  # it is asked for only a moment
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
        hands, earlier = self.hands, self._heard.copy()
        self._show(card)
        for purpose, kind, value in _answers(move, before, hands.table.state["phase"]):
            hands.let_it_go_ahead()
            if hands.asked == kind and not self._was_taken(earlier):
                hands.answer(purpose, value)
        hands.let_it_go_ahead()
        if not self._was_taken(earlier):
            self._tap(move)
        if self._heard["owned-up"] > earlier["owned-up"]:
            hands.pile.take_back()
            hands.watch()

    def _was_taken(self, earlier: Counter[str]) -> bool:
        return any(self._heard[kind] > earlier[kind] for kind in _TAKEN)

    def _show(self, card: Card) -> None:
        hands = self.hands
        hands.pile.lay(card)
        hands.watch()
        if str(card) in hands.options:
            hands.answer("card", str(card))
            hands.let_it_go_ahead()

    def _lay_hand(self, cards: list[Card], move: moves.Score) -> None:
        scored = self._heard["hand-scored"]
        for card in cards:
            self._show(card)
        self._clear_the_mat()
        if self._heard["hand-scored"] == scored:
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

    def _see_to_faults(self) -> None:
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

    def _hear(self, event: EventJson) -> None:
        self._heard[event["type"]] += 1
        if event["type"] in ("thrown", "drawn-by-hand") and not self._is_dealing:
            self.table.receive(event["player"], event["cards"])
        self._on_event(event)


def _answers(move: moves.Move, before: Game, phase: str) -> list[tuple[str, str, str | int]]:
    """What a card may be asked about, in order: the purpose, the kind of question, the answer."""
    if not isinstance(move, moves.Play):
        return []
    answers: list[tuple[str, str, str | int]] = []
    is_a_twin = move.card == before.top and house.may_jump_in(before)
    if (phase == "drawn" or is_a_twin) and before.turn:
        answers.append(("whose", "who", move.by or before.turn))
    answers.append(("beneath", "how-many", move.beneath))
    if move.at:
        answers.append(("victim", "who", move.at))
    if move.to:
        answers.append(("side", "which", f"side.{move.to}"))
    return answers
