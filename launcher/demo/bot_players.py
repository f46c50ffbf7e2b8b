"""The game that `demo` and `simulate` set their bots to."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import click

from launcher.cli.package_warnings import warn_of_packages
from launcher.cli.targets import Target
from launcher.commands.parsing import click_command
from launcher.commands.quoting import join_words
from launcher.errors import LauncherError, UsageError
from launcher.limits import FULL_TRAY_CARDS
from launcher.machine.rig import Fault
from launcher.views.shapes import ResultJson, StateJson
from rules import Game, Hit, Refusal, apply, moves, new_game
from rules.common_moves import move_words
from rules.engine.seating import MAX_PLAYERS, MIN_PLAYERS
from rules.games import rulebook_of
from rules.parsing.names import find_player
from rules.rulebook import Consequences
from rules.simulation import MAX_DECISIONS_PER_ROUND, BotTable

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")
_GAME_OPTIONS = ("cards", "house", "edition", "target", "odds")


class _BotCommand(click.Command):
    """Bots are refused only when a package's game or bot has gone wrong."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as error:
            raise LauncherError(error.message, error.code) from None


def bot_command(epilog: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that takes a game, its options, the number of bots and a seed."""
    players = click.IntRange(MIN_PLAYERS, MAX_PLAYERS)
    params = [
        click.Argument(["game"], default="extreme"),
        click.Option(["--players"], metavar="N", type=players, default=4, help="How many bots."),
        *(param for param in click_command("new").params if param.name in _GAME_OPTIONS),
        click.Option(["--gentle"], metavar="SEAT", multiple=True, help="Limit this bot's hits."),
        click.Option(["--seed"], metavar="N", type=int, help="The same seed plays the same way."),
    ]
    return click.command(cls=_BotCommand, params=params, epilog=epilog)


def make_game(
    game: str,
    players: int,
    cards: int | None,
    house: tuple[str, ...],
    edition: str | None,
    target: int | None,
    odds: str | None,
    gentle: tuple[str, ...],
) -> Game:
    warn_of_packages()
    try:
        made = new_game(
            game,
            NAMES[:players],
            edition=edition,
            house=house,
            hand_size=cards,
            target=target,
            odds=odds,
        )
        for seat in gentle:
            made, _ = apply(made, moves.Gentle(find_player(made.players, seat)))
        return made
    except Refusal as error:
        raise UsageError(error.message) from None


# JOINED: Bots at a Launcher: they hold real hands, and use the commands and buttons that people do.


HANDS_WITH_NO_RULES = 3


def line_for(move: moves.Move) -> str:
    """A move as it is typed, except that a press goes by way of the button."""
    return ("sim " if isinstance(move, moves.Press) else "") + join_words(move_words(move))


def new_line(game: Game) -> str:
    options = [f"--house {rule}" for rule in game.house]
    options += [f"--edition {game.edition}", f"--cards {game.hand_size}"]
    options += [f"--target {game.target}"] if game.target else []
    options += [f"--odds {game.odds}"] if game.odds else []
    return " ".join(["new", game.name, *game.players, *options])


def opening_lines(game: Game) -> list[str]:
    gentle = (line_for(moves.Gentle(name, most)) for name, most in game.gentle.items())
    return [new_line(game), *gentle]


def deal_a_few_hands(
    target: Target, game: Game, chance: Random, on_result: Callable[[str, ResultJson], None]
) -> None:
    """Where the Launcher knows no rules, bots only draw, and make their points up."""
    lines = opening_lines(game)
    for _ in range(HANDS_WITH_NO_RULES):
        lines += [f"sim tray {FULL_TRAY_CARDS}", "deal", f"sim tray {FULL_TRAY_CARDS}"]
        lines += [line_for(moves.Draw(name, chance.randint(1, 3))) for name in game.players]
        lines += [f"score {name} {chance.randint(-10, 30)}" for name in game.players]
    for line in lines:
        while line:
            result = target.send(line)
            if not result["ok"]:
                error = result["error"]
                raise LauncherError(f"The bots stop at `{line}`: {error['message']}", error["code"])
            if not line.startswith("sim tray"):
                on_result(line, result)
            line = _cure_by_hand(result["state"]) if result["state"]["fault"] else ""


def _cure_by_hand(state: StateJson) -> str:
    """What to do about a fault that has nothing to do with the tray."""
    if state["by_hand"]:
        return "resume --by-hand"
    if state["fault"] == Fault.NEEDS_TURNING:
        return "sim press"
    raise LauncherError(f"The bots stop here. {state['advice']}", state["fault"] or "")


class BotPlayers:
    """`on_result` is told each line that is worth showing, and its result."""

    def __init__(
        self,
        target: Target,
        game: Game,
        chance: Random,
        on_result: Callable[[str, ResultJson], None],
    ) -> None:
        self._target, self._game, self._on_result = target, game, on_result
        self.table = BotTable(game, chance)
        self.seen_seq: int | None = None
        self._cards_came = False

    def play(self) -> None:
        for line in opening_lines(self._game):
            self._send(line)
        refereed = rulebook_of(self._game).refereed
        decisions_this_round = 0
        while self.table.game.phase != "over":
            decisions_this_round = (
                0 if self.table.game.phase == "start" else decisions_this_round + 1
            )
            if decisions_this_round > MAX_DECISIONS_PER_ROUND:
                raise LauncherError("The bots give up: these odds throw too much, or too little")
            move = self.table.next_move()
            if isinstance(move, moves.Start):
                self._match_tray(less_cards=1)  # the one about to be turned up
            effects = self.table.make(move)
            for line in [line_for(move)] if refereed else self._casual_lines(move, effects):
                self._command(line)

    def _casual_lines(self, move: moves.Move, effects: Consequences) -> Iterator[str]:
        """All that a table tells the Launcher when it plays by itself."""
        if isinstance(move, moves.Deal | moves.Reload | moves.Catch | moves.Score):
            yield line_for(move)
            return
        for hit in (effect for effect in effects if isinstance(effect, Hit)):
            if isinstance(move, moves.Press):
                yield f"sim press {hit.player}"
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
        self._cards_came = False
        owed = dict.fromkeys(self._game.players, self._game.hand_size if line == "deal" else 0)
        while True:
            result = self._send(line)
            for step in result["did"]:
                if step["do"] in ("hit", "throw", "draw") and step["player"]:
                    dealt = min(owed[step["player"]], step["cards"])  # those are in hand already
                    owed[step["player"]] -= dealt
                    self._cards_came |= (
                        self.table.receive(step["player"], step["cards"] - dealt) > 0
                    )
            if line == "reload":
                self._match_tray()
            if result["state"]["fault"] is None:
                return
            line = self._cure(result["state"])

    def _cure(self, state: StateJson) -> str:
        if state["fault"] == Fault.NO_CARDS and len(self.table.cards.pile) > 1:
            self.table.make(moves.Reload())
            self._send("reload")
            self._match_tray()
            return "resume"
        if state["fault"] == Fault.NO_CARDS and state["sim"]["tray"] == 0:
            return "resume --skip"
        return _cure_by_hand(state)

    def _match_tray(self, *, less_cards: int = 0) -> None:
        """Give the simulator's tray as many cards as the bots' own has."""
        self._send(f"sim tray {len(self.table.cards.tray) - less_cards}", quietly=True)

    def _send(self, line: str, *, quietly: bool = False) -> ResultJson:
        result = self._target.send(line, self.seen_seq)
        if not result["ok"]:
            error = result["error"]
            why = "somebody else has moved" if error["code"] == "stale" else error["message"]
            raise LauncherError(f"The bots stop at `{line}`: {why}", error["code"])
        self.seen_seq = result["state"]["seq"]
        if not quietly:
            self._on_result(line, result)
        return result
