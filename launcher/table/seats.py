"""Reading seats and chairs as people name them, and pointing the Launcher at them.

A chair is a numbered place at the table. A seat is a player's angle and button.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.limits import MAX_SEATS
from launcher.machine.machine import Machine
from launcher.table.advice import describe_reach
from launcher.table.event_bus import EventBus
from launcher.table.events import BeyondReach
from launcher.table.throw_queue import ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.angles import CIRCLE_DEG, even_angles_deg, in_clockwise_order, nearest_player
from rules.common_moves import Recalibrate
from rules.engine.seating import same_person
from rules.parsing.names import find_player
from rules.refusal import refusal
from rules.state import Game


class Seating:
    """Aims the turntable at players, and handles changes to where they sit."""

    def __init__(
        self,
        machine: Machine,
        overrides: SettingsOverrides,
        history: UndoHistory,
        queue: ThrowQueue,
        bus: EventBus,
    ) -> None:
        self._machine, self._overrides, self._history = machine, overrides, history
        self._queue, self._bus = queue, bus

    @property
    def heading_deg(self) -> float | None:
        """Where the Launcher points, or None if it has no turntable."""
        return self._machine.heading_deg if self._machine.can_rotate else None

    def facing(self) -> str | None:
        """The player who sits nearest to where the Launcher points."""
        game, heading_deg = self._history.game, self.heading_deg
        return nearest_player(game.seats, heading_deg) if game and heading_deg is not None else None

    def face_next_player(self, *, warn: bool) -> None:
        game, follows = self._history.game, self._overrides.settings.turntable.follow
        if game and game.on_button and follows and not self._queue.fault:
            self._machine.aim_soon(game.seats[game.on_button].angle_deg, warn=warn)

    def require_reach(self, angle_deg: float) -> None:
        if not self._machine.can_rotate:
            raise refusal("not-fitted.servo")
        if not self._machine.turntable.reaches(angle_deg):
            reach = describe_reach(self._overrides.settings)
            raise refusal("out-of-reach", degrees=f"{angle_deg:g}", reach=reach)

    def report_out_of_reach(self, game: Game, players: Iterable[str]) -> None:
        reaches = self._machine.turntable.reaches
        beyond = tuple(name for name in players if not reaches(game.seats[name].angle_deg))
        if beyond and self._machine.can_rotate:
            self._bus.emit(BeyondReach(beyond, describe_reach(self._overrides.settings)))

    def apply_calibration(self, *, always: bool = False) -> bool:
        """Move the game's chairs to the calibrated angles, and return whether anybody moved.

        Unless `always`, this is done only if the calibration differs from the game's copy.
        """
        before, angles_deg = self._history.game, self._overrides.settings.turntable.seat_angles_deg
        if before is None or (before.calibration == angles_deg and not always):
            return False
        self._history.amend(Recalibrate(angles_deg))
        game = self._history.game or before
        self.update_for_seat_changes(before, game)
        return game.seats != before.seats

    def update_for_seat_changes(self, before: Game, game: Game) -> None:
        """After people have moved, redirect their held cards and say who is out of reach."""
        self._queue.update_for_seat_changes(before, game)
        earlier_deg = {name: seat.angle_deg for name, seat in before.seats.items()}
        moved = (
            name
            for name, seat in game.seats.items()
            if seat.angle_deg != earlier_deg.get(same_person(name, game, before) or "")
        )
        self.report_out_of_reach(game, moved)


def find_seat(game: Game | None, settings: Settings, word: str) -> tuple[str | None, float]:
    """Read a seat's name or number. Return its player, if there is a game, and its angle."""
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
    """Read chair numbers, as in "1,2,4"."""
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() and len(word) < 4 for word in words):
        raise refusal("bad-chair.numbers", text=text)
    return list(map(int, words))


def read_angles_deg(words: Sequence[str]) -> list[float]:
    """Read the angles of the chairs, which must go clockwise."""
    with suppress(ValueError):
        angles_deg = list(map(float, " ".join(words).replace("°", " ").replace(",", " ").split()))
        on_the_circle = all(0 <= angle_deg <= CIRCLE_DEG for angle_deg in angles_deg)
        if on_the_circle and 2 <= len(angles_deg) <= MAX_SEATS and in_clockwise_order(angles_deg):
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
