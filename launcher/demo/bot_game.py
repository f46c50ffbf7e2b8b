"""The game that `demo` and `simulate` set their bots to."""

from collections.abc import Callable
from typing import Any

import click

from launcher.cli.package_warnings import warn_of_packages
from launcher.commands.parsing import click_command
from launcher.errors import LauncherError, UsageError
from rules import Game, Refusal, apply, moves, new_game
from rules.engine.seating import MAX_PLAYERS, MIN_PLAYERS
from rules.parsing.names import find_player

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
