"""Where the machine stands, and whether it can do what is asked."""

from collections.abc import Callable, Iterable

from launcher.config.overrides import SettingsOverrides
from launcher.machine.machine import Machine
from launcher.table import events
from launcher.table.advice import advice, reach
from launcher.table.throw_queue import ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.angles import nearest_player
from rules.event import Event
from rules.refusal import Refusal, refusal
from rules.state import Game
from rules.wording import Message


class Readiness:
    """The questions that deciding a command puts to the machine. It moves nothing."""

    def __init__(
        self,
        choices: SettingsOverrides,
        record: UndoHistory,
        machine: Machine,
        dealer: ThrowQueue,
        tell: Callable[[Event], object],
    ) -> None:
        self._choices, self._record, self._machine = choices, record, machine
        self._dealer, self._tell = dealer, tell

    def advice(self) -> Message | None:
        if not (fault := self._dealer.fault):
            return None
        return advice(
            fault,
            persists=fault is self._machine.fault,
            held=self._dealer.held,
            game=self._record.game,
            settings=self._choices.settings,
        )

    def facing(self) -> str | None:
        game = self._record.game
        if game is None or not self._machine.can_rotate:
            return None
        return nearest_player(game.seats, self._machine.heading_deg)

    def require_no_fault(self) -> None:
        if fault := self._dealer.fault:
            raise Refusal(fault, self.advice() or "")

    def require_reach(self, angle_deg: float) -> None:
        if not self._machine.can_rotate:
            raise refusal("not-fitted.servo")
        if not self._machine.turntable.reaches(angle_deg):
            raise refusal(
                "out-of-reach", degrees=f"{angle_deg:g}", reach=reach(self._choices.settings)
            )

    def report_reach(self, game: Game, players: Iterable[str]) -> None:
        reaches = self._machine.turntable.reaches
        beyond = tuple(name for name in players if not reaches(game.seats[name].angle_deg))
        if beyond and self._machine.can_rotate:
            self._tell(events.BeyondReach(beyond, reach(self._choices.settings)))

    @property
    def heading_deg(self) -> float | None:
        return self._machine.heading_deg if self._machine.can_rotate else None
