"""Seats and chairs as people name them, with or without a game."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from launcher.config.settings import Settings
from launcher.limits import MAX_SEATS
from launcher.table.question import Option
from rules.angles import CIRCLE_DEG, even_angles_deg, go_once_round
from rules.parsing.names import find_player
from rules.refusal import refusal
from rules.state import Game


def find_seat(game: Game | None, settings: Settings, word: str) -> tuple[str | None, float]:
    """The player at a seat, if a game is on, and its angle."""
    if game:
        player = find_player(game.players, word)
        return player, game.seats[player].angle_deg
    build = settings.turntable
    angles_deg = build.seat_angles_deg or even_angles_deg(build.seats)
    if word not in map(str, range(1, len(angles_deg) + 1)):
        raise refusal("unknown-player.free", count=len(angles_deg), text=word)
    return None, angles_deg[int(word) - 1]


def owner_of_button(game: Game | None, button: int) -> str | None:
    if not (game and button):
        return None
    return next((name for name, seat in game.seats.items() if seat.button == button), None)


def find_button(game: Game | None, settings: Settings, seat: str | None) -> int:
    """A seat's own button, or 0 for the big one."""
    if seat is None:
        return 0
    player, _ = find_seat(game, settings, seat)
    return game.seats[player].button if game and player else int(seat)


def read_chairs(text: str) -> list[int]:
    """Chair numbers, as in "1,2,4"."""
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() and len(word) < 4 for word in words):
        raise refusal("bad-chair.numbers", text=text)
    return list(map(int, words))


def read_angles_deg(words: Sequence[str]) -> list[float]:
    """Where the chairs are, clockwise."""
    with suppress(ValueError):
        angles_deg = list(map(float, " ".join(words).replace("°", " ").replace(",", " ").split()))
        on_the_circle = all(0 <= angle_deg <= CIRCLE_DEG for angle_deg in angles_deg)
        if on_the_circle and 2 <= len(angles_deg) <= MAX_SEATS and go_once_round(angles_deg):
            return angles_deg
    raise refusal("bad-chair.angles", most=MAX_SEATS)


def chair_angles_deg(
    settings: Settings, players: int, chairs: Sequence[int] | None
) -> Sequence[float]:
    """The calibrated chairs, or chairs spread evenly where there are none or too few."""
    calibrated = settings.turntable.seat_angles_deg
    if calibrated and (chairs or players <= len(calibrated)):
        return calibrated
    wanted = max(players, settings.turntable.seats, *chairs) if chairs else players
    return even_angles_deg(min(wanted, MAX_SEATS))


def player_options(game: Game, settings: Settings, players: Iterable[str]) -> tuple[Option, ...]:
    """The answers to "who?", each with the player's own button if it is fitted."""
    buttons = {name: game.seats[name].button for name in players}
    fitted = range(1, len(settings.pins.seats) + 1)
    return tuple(Option(name, name, n if n in fitted else None) for name, n in buttons.items())
