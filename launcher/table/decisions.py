"""What each command decides. Deciding takes no time; the dealer then does what takes time."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from launcher.commands.types import (
    Aim,
    ChangeSettings,
    Done,
    Fire,
    MakeMove,
    New,
    PlaceChairs,
    Resume,
    SetSound,
    SwitchOff,
    Undo,
)
from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.host import Host
from launcher.machine.jobs import Job
from launcher.machine.machine import Machine
from launcher.table import events
from launcher.table.advice import trouble
from launcher.table.game_decisions import GameDecisions
from launcher.table.planning import Planner
from launcher.table.preferences import change_settings, set_sound
from launcher.table.readiness import Readiness
from launcher.table.requests import CommandRequest
from launcher.table.seats import find_seat, read_angles_deg
from launcher.table.throw_queue import ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.common_moves import Press, Reload
from rules.effects import Hit
from rules.event import Event
from rules.refusal import Refusal, refusal


class Decisions:
    """Each method either raises, having changed nothing, or returns the jobs to start on."""

    def __init__(
        self,
        choices: SettingsOverrides,
        record: UndoHistory,
        machine: Machine,
        dealer: ThrowQueue,
        planner: Planner,
        computer: Host,
        chance: Random,
        tell: Callable[[Event], object],
    ) -> None:
        self._choices, self._record, self._machine = choices, record, machine
        self._computer = computer
        self._dealer, self._planner, self._tell = dealer, planner, tell
        self._readiness = readiness = Readiness(choices, record, machine, dealer, tell)
        self._games = GameDecisions(choices, record, readiness, dealer, planner, chance, tell)
        self.advice, self.facing = readiness.advice, readiness.facing
        self.follow_calibration = self._games.follow_calibration

    def decide(self, request: CommandRequest) -> list[Job]:
        match request.command:
            case MakeMove() as move if move.kind is Press:
                return self._press(move, request)
            case MakeMove() as move if move.kind is Reload:
                return self._reload(move, request)
            case MakeMove() as move:
                return self._games.move(move, request)
            case Fire() as fire:
                return self._fire(fire)
            case Resume() as resume:
                return self._resume(resume)
            case New() as new:
                return self._games.new(new, request)
            case Undo(yes):
                return self._games.undo(confirmed=yes)
            case PlaceChairs(words):
                return self._place_chairs(read_angles_deg(words))
            case SetSound() as sound:
                self._tell(set_sound(self._choices, sound))
                return []
            case ChangeSettings() as change:
                return self._change_settings(change, request)
            case SwitchOff():
                self._tell(self._computer.switch_off(aloud=self._settings.voice.level != "off"))
                return []
            case Done():
                self._record.clear_tasks()
                self._tell(events.TasksDone())
                return []
        raise TypeError(f"the table does not decide {request.line!r}")

    def where_to_aim(self, aim: Aim) -> tuple[str | None, float]:
        if aim.seat is not None and aim.angle_deg is None:
            player, angle_deg = self._seat(aim.seat)
        elif aim.angle_deg is not None and aim.seat is None:
            player, angle_deg = None, aim.angle_deg
        else:
            raise refusal("usage.aim")
        self._readiness.require_reach(angle_deg)
        self._readiness.require_no_fault()
        return player, angle_deg

    @property
    def _settings(self) -> Settings:
        return self._choices.settings

    def _change_settings(self, change: ChangeSettings, request: CommandRequest) -> list[Job]:
        event = change_settings(self._choices, change)
        self._planner.use_odds(self._settings.odds)
        if change.odds:
            self._games.use_odds(change.odds, request)
        game = self._record.game
        in_force = game.odds if game and game.odds and not game.winner else event.odds
        self._tell(replace(event, odds=in_force))
        return []

    def _place_chairs(self, angles_deg: list[float]) -> list[Job]:
        self._choices.choose({"turntable.seat_angles_deg": angles_deg})
        self._tell(events.ChairsPlaced(tuple(angles_deg)))
        self.follow_calibration(again=True)
        return []

    def _fire(self, fire: Fire) -> list[Job]:
        if not self._settings.has_wires:
            raise refusal("not-fitted.wires")
        player, angle_deg = (None, None) if fire.at is None else self._seat(fire.at)
        if angle_deg is not None:
            self._readiness.require_reach(angle_deg)
        self._readiness.require_no_fault()
        return self._planner.bursts(fire.times, fire.cards, player, angle_deg, self._record.game)

    def _press(self, press: MakeMove, request: CommandRequest) -> list[Job]:
        if self._dealer.held and not (self._machine.fault or self._dealer.needs_hands):
            return self._dealer.release()
        self._readiness.require_no_fault()
        if self._record.game:
            return self._games.move(press, request)
        seat = press.words.get("by")
        angle_deg = self._seat(seat)[1] if isinstance(seat, str) else None
        return self._planner.hits(Hit(None), None, angle_deg, None, None)

    def _resume(self, resume: Resume) -> list[Job]:
        if resume.by_hand and resume.skip:
            raise refusal("usage.resume")
        throws = not (resume.by_hand or resume.skip)
        # Drawing by hand means opening the lid, so only a throw has to wait for it.
        obstacle = self._machine.rig.obstacle
        if obstacle and (throws or not self._dealer.held):
            raise Refusal(obstacle, trouble(obstacle))
        if throws and self._dealer.needs_hands and not self._machine.stopped:
            self._readiness.require_no_fault()
        self._machine.stopped = False
        if resume.by_hand:
            self._dealer.count_by_hand()
        held = self._dealer.release()
        return held if throws else []

    def _reload(self, reload: MakeMove, request: CommandRequest) -> list[Job]:
        game = self._record.game
        if game and not game.winner:
            self._games.move(reload, request)
        else:
            self._tell(events.Refilled())
        self._dealer.tray_reloaded()
        return []

    def _seat(self, word: str) -> tuple[str | None, float]:
        return find_seat(self._record.game, self._settings, word)
