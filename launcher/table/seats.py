"""Finding a seat as people name one, with or without a game."""

from launcher.config.settings import Settings
from rules.angles import even_angles_deg
from rules.names import find_player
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


def find_button(game: Game | None, settings: Settings, seat: str | None) -> int:
    """A seat's own button, or 0 for the big one."""
    if seat is None:
        return 0
    player, _ = find_seat(game, settings, seat)
    return game.seats[player].button if game and player else int(seat)
