"""The players' seats: reading them as people name them, aiming at them, and their buttons.

A chair is a numbered place at the table. A seat is a player's angle and button. The button is
either a wired one, or a phone that holds the seat.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress

from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.limits import MAX_SEATS
from launcher.machine.machine import Machine
from launcher.table.advice import describe_reach
from launcher.table.event_bus import EventBus
from launcher.table.events import BeyondReach
from launcher.table.question_types import OpenQuestion
from launcher.table.throw_queue import ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.angles import CIRCLE_DEG, even_angles_deg, in_clockwise_order, nearest_player
from rules.common_moves import Call, Catch, Recalibrate
from rules.engine.seating import same_person
from rules.events import BaseEvent, Renamed
from rules.offers import move_for
from rules.parsing.names import find_player
from rules.refusal import refusal
from rules.state import Game

# A locked phone sends nothing, so a seat is kept for much longer than a turn takes.
PHONE_TIMEOUT_S = 10 * 60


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


def answers_question(game: Game, player: str, asked: OpenQuestion | None) -> bool:
    """Whether a seat's press goes to a question that is open, or that has only just closed.

    A call or a catch cannot wait, so it comes first unless the question names this seat.
    """
    button = game.seats[player].button
    if asked and any(option.button == button for option in asked.question.options):
        return True
    is_claim = isinstance(move_for(game, player, can_deal=False), Call | Catch)
    return not is_claim or (game.catchable is None and player in game.uncertain_players)


class WiredSeats:
    """How many wired seat buttons are known to be fitted.

    The settings cannot tell, because they list ten by default. Buttons are fitted in order from
    seat 1, so a press of one shows that those before it are there too.
    """

    def __init__(
        self, settings: Settings, bus: EventBus, highest_pressed: int, *, is_simulated: bool
    ) -> None:
        self._listed, self._bus, self._is_simulated = len(settings.pins.seats), bus, is_simulated
        self.highest_pressed = highest_pressed

    @property
    def fitted(self) -> int:
        """The simulator has every button that is listed."""
        return self._listed if self._is_simulated else min(self._listed, self.highest_pressed)

    def note_press(self, button: int) -> None:
        if self.fitted < button <= self._listed:
            self.highest_pressed = button
            self._bus.changed(is_move=False)


class PhoneSeats:
    """The names of the players whose seats are held by phones. Nothing here is saved."""

    def __init__(self, loop: asyncio.AbstractEventLoop, bus: EventBus) -> None:
        self._loop, self._bus = loop, bus
        self._timeouts: dict[str, asyncio.TimerHandle] = {}
        bus.on_event.append(self._follow_rename)

    @property
    def players(self) -> frozenset[str]:
        return frozenset(self._timeouts)

    def take(self, player: str) -> None:
        earlier = self._timeouts.get(player)
        self._timeouts[player] = self._loop.call_later(PHONE_TIMEOUT_S, self.give_up, player)
        if earlier:
            earlier.cancel()
        else:
            self._bus.changed_without_saving()

    def keep(self, player: str) -> None:
        """Restart the timeout, if a phone holds this player's seat."""
        if player in self._timeouts:
            self.take(player)

    def give_up(self, player: str) -> None:
        if timeout := self._timeouts.pop(player, None):
            timeout.cancel()
            self._bus.changed_without_saving()

    def _follow_rename(self, event: BaseEvent) -> None:
        if isinstance(event, Renamed) and event.old in self._timeouts:
            self.give_up(event.old)
            self.take(event.player)
