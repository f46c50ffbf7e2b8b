"""From a command, as typed, to the referee's move."""

from collections.abc import Sequence
from random import Random
from typing import Any

from launcher.config.settings import Settings
from launcher.errors import UsageError
from launcher.grammar.commands import Command
from rules import Card, Game, Refusal, moves, new_game
from rules.games import rulebook_of
from rules.names import find_player, split_names
from rules.rulebook import Rulebook
from rules.seating import even_angles_deg
from rules.spelling import read_card, read_choice, read_points

_BARE = {"keep": moves.Keep, "reload": moves.Reload}
_ABOUT_A_PLAYER = {
    "uno": moves.Call,
    "mad": moves.Call,
    "catch": moves.Catch,
    "leave": moves.Leave,
    "last": moves.Last,
    "own-up": moves.OwnUp,
    "out": moves.GoOut,
}


def read_new_game(args: dict[str, Any], settings: Settings) -> Game | None:
    """None for `new free`, which puts the last game away."""
    if args["game"].lower() == "free" and not args["players"]:
        return None
    names = split_names(args["players"])
    angles_deg = settings.turntable.seat_angles_deg[: len(names)]
    return new_game(
        args["game"],
        names,
        edition=args["edition"],
        house=args["house"],
        hand_size=args["cards"],
        first=args["first"],
        target=args["target"],
        angles_deg=angles_deg if len(angles_deg) == len(names) else None,
    )


def read_seat(game: Game | None, settings: Settings, word: str) -> tuple[str | None, float]:
    """The player at a seat, if a game is on, and its angle."""
    if game:
        player = find_player(game.players, word)
        return player, game.seats[player].angle_deg
    build = settings.turntable
    angles_deg = build.seat_angles_deg or even_angles_deg(build.seats)
    if word not in map(str, range(1, len(angles_deg) + 1)):
        raise Refusal(
            "unknown-player",
            f"With no game started, seats are 1 to {len(angles_deg)} (see turntable.seats), "
            f"not {word!r}",
        )
    return None, angles_deg[int(word) - 1]


def read_button(game: Game | None, settings: Settings, seat: str | None) -> int:
    """A seat's own button, or 0 for the big one."""
    if seat is None:
        return 0
    player, _ = read_seat(game, settings, seat)
    return game.seats[player].button if game and player else int(seat)


def read_move(game: Game, command: Command, chance: Random, facing: str | None) -> moves.Move:
    book, args = rulebook_of(game), command.args

    def player(key: str = "player") -> Any:
        return None if args[key] is None else find_player(game.players, args[key])

    match command.name:
        case "press":
            return moves.Press(player("by"), facing)
        case "deal":
            return moves.Deal(player("to"), counted=False)
        case "play":
            card, color = _card_and_color(book, args["card"], args["color"])
            to = args["to"] and read_choice(args["to"], ("left", "right"), "a side")
            return moves.Play(
                card, color, player("at"), args["beneath"], to, args["call"], player("by")
            )
        case "start":
            return moves.Start(*_card_and_color(book, args["card"], args["color"]))
        case "score":
            return moves.Score(player(), read_points(book, " ".join(args["items"])))
        case "count":
            return moves.Count(player(), args["cards"])
        case "join":
            return moves.Join(args["name"], player("after"))
        case "hit":
            return moves.HitSeat(player(), args["times"])
        case "roll":
            return moves.Roll(_die_face(book, args["face"], chance))
        case name if name in _BARE:
            return _BARE[name]()
        case name:
            return _ABOUT_A_PLAYER[name](player())


def _card_and_color(
    book: Rulebook, words: Sequence[str], option: str | None
) -> tuple[Card, str | None]:
    card, typed_with_card = read_card(book, " ".join(words))
    color = None if option is None else read_choice(option, book.colors, "a colour")
    if color and typed_with_card and color != typed_with_card:
        raise UsageError(f"Call one colour: {typed_with_card} or {color}")
    return card, color or typed_with_card


def _die_face(book: Rulebook, word: str | None, chance: Random) -> str:
    if not book.die:
        return ""  # the referee says that this game has no die
    return chance.choice(book.die) if word is None else read_choice(word, book.die, "on the die")
