"""Bots that play at a Launcher. They hold real hands, and use the commands that people use."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import Protocol

from launcher.buttons.presses import AFTER_A_PENALTY_S
from launcher.commands.quoting import join_words
from launcher.errors import LauncherError
from launcher.limits import FULL_TRAY_CARDS
from launcher.machine.rig import Fault
from launcher.views.shapes import EventJson, ResultJson, StateJson
from rules import Game, Hit, moves
from rules.common_moves import move_words
from rules.games import rulebook_of
from rules.odds import Odds
from rules.rulebook import Consequences
from rules.simulation import MAX_DECISIONS_PER_ROUND, BotTable

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")
HANDS_WITH_NO_RULES = 3
_UNTIL_CARDS_HITS = 20


class CommandSender(Protocol):
    """A daemon's client, or a Launcher in this process."""

    def send(self, line: str, seq: int | None = None) -> ResultJson: ...


def line_for(move: moves.Move) -> str:
    """The command line for a move. A press uses the simulated button."""
    return ("sim " if isinstance(move, moves.Press) else "") + join_words(move_words(move))


def opening_lines(game: Game) -> list[str]:
    options = [f"--house {rule}" for rule in game.house]
    options += [f"--edition {game.edition}", f"--cards {game.hand_size}"]
    options += [f"--target {game.target}"] if game.target else []
    options += [f"--odds {game.odds}"] if game.odds else []
    gentle = (line_for(moves.Gentle(name, most)) for name, most in game.gentle.items())
    return [" ".join(["new", game.name, *game.players, *options]), *gentle]


def moves_until_over(table: BotTable) -> Iterator[moves.Move]:
    """Yield the bots' next move until the game ends. The caller makes each move."""
    decisions_this_round = 0
    while table.game.phase != "over":
        decisions_this_round = 0 if table.game.phase == "start" else decisions_this_round + 1
        if decisions_this_round > MAX_DECISIONS_PER_ROUND:
            raise LauncherError("The bots give up: these odds throw too much, or too little")
        yield table.next_move()


def require_ok(line: str, result: ResultJson) -> ResultJson:
    """Stop the bots if their command was refused."""
    if not result["ok"]:
        error = result["error"]
        why = "somebody else has moved" if error["code"] == "stale" else error["message"]
        raise LauncherError(f"The bots stop at `{line}`: {why}", error["code"])
    return result


def deal_a_few_hands(
    target: CommandSender, game: Game, chance: Random, on_result: Callable[[str, ResultJson], None]
) -> None:
    """Demonstrate a game that has no rules: the bots only draw cards and invent their scores."""
    lines = opening_lines(game)
    for _ in range(HANDS_WITH_NO_RULES):
        lines += [f"sim tray {FULL_TRAY_CARDS}", "deal", f"sim tray {FULL_TRAY_CARDS}"]
        lines += [line_for(moves.Draw(name, chance.randint(1, 3))) for name in game.players]
        lines += [f"score {name} {chance.randint(-10, 30)}" for name in game.players]
    state = target.send("status")["state"]
    for line in (line for line in lines if _can_be_sent(line, state)):
        while line:
            result = require_ok(line, target.send(line))
            if not line.startswith("sim tray"):
                on_result(line, result)
            line = _fault_remedy(result["state"]) if result["state"]["fault"] else ""


def _can_be_sent(line: str, state: StateJson) -> bool:
    """Whether this build has a simulated tray, or a way to deal, if the line needs one."""
    if line == "deal":
        return state["wiring"] != "button"
    return "sim" in state or not line.startswith("sim tray")


def _fault_remedy(state: StateJson) -> str:
    """The command that clears a fault, other than an empty tray."""
    if state["by_hand"]:
        return "resume --by-hand"
    if state["fault"] == Fault.NEEDS_TURNING:
        return "sim press"
    raise LauncherError(f"The bots stop here. {state['advice']}", state["fault"] or "")


class Arrivals:
    """The cards that the bots really get, which a table with no sensor can only guess.

    They are those that the simulator throws, and those that the table says to take by hand.
    """

    def __init__(self, table: BotTable, chance: Random) -> None:
        self._table = table
        self._toy = Odds("usual", chance)  # This is the toy when people press it themselves.
        self._landed, self._dealt = Counter[str](), Counter[str]()

    def expect_deal(self) -> None:
        """Note that the next cards are a deal, which the bots hold already."""
        game = self._table.game
        self._dealt = Counter(dict.fromkeys(game.players, game.hand_size))

    def collect(self, events: Iterable[EventJson], state: StateJson) -> bool:
        """Hand out the cards that have come since the last call. Return whether there were any."""
        landed = Counter(state["sim"]["landed"] if "sim" in state else {})
        arrived, self._landed = landed - self._landed, landed
        for event in events:
            arrived += self._taken_by_hand(event)
        extra, self._dealt = arrived - self._dealt, self._dealt - arrived
        return sum(self._table.receive(player, cards) for player, cards in extra.items()) > 0

    def _taken_by_hand(self, event: EventJson) -> Counter[str]:
        match event["type"]:
            case "drawn-by-hand":
                return Counter({event["player"]: event["cards"]})
            case "take-by-hand":
                return Counter(dict.fromkeys(event["players"], event["cards"]))
            case "press-reported":
                return Counter({event["player"]: sum(self._toy.hits(Hit(None)))})
            case "press-by-hand":
                until_cards = event["until_cards"]
                hit = Hit(None, _UNTIL_CARDS_HITS if until_cards else event["hits"], until_cards)
                return Counter({player: sum(self._toy.hits(hit)) for player in event["players"]})
        return Counter()


class BotPlayers:
    """Bots that play one game. `on_result` gets each line that is worth showing, and its result."""

    def __init__(
        self,
        target: CommandSender,
        game: Game,
        chance: Random,
        on_result: Callable[[str, ResultJson], None],
    ) -> None:
        self._target, self._game, self._on_result = target, game, on_result
        self.table = BotTable(game, chance)
        self.seen_seq: int | None = None
        self._arrivals = Arrivals(self.table, chance)
        self._state = target.send("status")["state"]
        self._cards_came = False

    def play(self) -> None:
        for line in opening_lines(self._game):
            self._send(line)
        refereed = rulebook_of(self._game).refereed
        for move in moves_until_over(self.table):
            if isinstance(move, moves.Start):
                self._match_tray(less_cards=1)  # One card is about to be turned up.
            if isinstance(move, moves.Deal) and _can_be_sent("deal", self._state):
                self._arrivals.expect_deal()
            told, effects = line_for(self._as_told(move)), self.table.make(move)
            for line in [told] if refereed else self._casual_lines(move, effects):
                self._command(line)

    def _as_told(self, move: moves.Move) -> moves.Move:
        """The move, with whether it is a last card if the table does not count the hands."""
        if not isinstance(move, moves.Play) or self._state["counted"]:
            return move
        game = self.table.game
        is_last = game.hands[move.by or game.turn or ""] == 1 + move.beneath
        return replace(move, out=is_last, not_out=not is_last)

    def _casual_lines(self, move: moves.Move, effects: Consequences) -> Iterator[str]:
        """The commands that players would send for this move in a game with no referee."""
        if isinstance(move, moves.Deal | moves.Reload | moves.Catch | moves.Score):
            yield line_for(move)
            return
        for hit in (effect for effect in effects if isinstance(effect, Hit)):
            if isinstance(move, moves.Press):
                has_button = self._state["everybody_has_a_button"]
                yield f"{'sim press' if has_button else 'press --by'} {hit.player}"
            elif not hit.until_cards:
                yield f"hit {hit.player} --times {hit.times}"
            else:
                for _ in range(hit.times):
                    yield f"hit {hit.player}"
                    if self._cards_came:
                        break
        if self.table.game.went_out:
            yield f"out {self.table.game.went_out}"

    def _command(self, line: str) -> None:
        """Send a line, give the bots the cards that were thrown, and clear any faults."""
        self._cards_came = False
        if "sim" not in self._state:
            line = line.removeprefix("sim ")
        while _can_be_sent(line, self._state):
            result = self._send(line)
            self._cards_came |= self._arrivals.collect(result["events"], result["state"])
            if line == "reload":
                self._match_tray()
            if result["state"]["fault"] is None:
                return
            line = self._clear_fault(result["state"])

    def _clear_fault(self, state: StateJson) -> str:
        if state["fault"] == Fault.NO_CARDS and len(self.table.cards.pile) > 1:
            self.table.make(moves.Reload())
            self._send("reload")
            self._match_tray()
            return "resume"
        if state["fault"] == Fault.NO_CARDS and state["sim"]["tray"] == 0:
            return "resume --skip"
        return _fault_remedy(state)

    def _match_tray(self, *, less_cards: int = 0) -> None:
        """Give the simulator's tray as many cards as the bots' own has."""
        if "sim" in self._state:
            self._send(f"sim tray {len(self.table.cards.tray) - less_cards}", quietly=True)

    def _send(self, line: str, *, quietly: bool = False) -> ResultJson:
        result = self._target.send(line, self.seen_seq)
        if any(event["type"] == "refused" for event in result["events"]):
            self._target.send(f"wait {AFTER_A_PENALTY_S}")  # The press was taken for a habit.
            result = self._target.send(line, self.seen_seq)
        require_ok(line, result)
        self._state, self.seen_seq = result["state"], result["state"]["seq"]
        if not quietly:
            self._on_result(line, result)
        return result
