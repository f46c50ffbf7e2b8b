"""What each command decides. Deciding takes no time; the dealer then does what takes time."""

from collections.abc import Callable
from random import Random

from launcher.config.settings import Settings
from launcher.errors import LauncherError, UsageError
from launcher.grammar.commands import Command
from launcher.journal.rows import Job
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.table import reading
from launcher.table.advice import advice, cure
from launcher.table.dealer import Dealer
from launcher.table.outcome import Outcome
from launcher.table.planning import Planner
from launcher.table.record import Record
from rules import Effect, Game, Hit, Say, Throw, apply, moves
from rules.games import rulebook_of
from rules.refusal import counted, listed, plural
from rules.seating import nearest_player

# These put the record right, or cannot wait, so held cards do not stand in their way.
_WHILE_HELD = {"uno", "mad", "catch", "last", "count", "join", "leave", "reload"}


class Decisions:
    """Each method either raises, having changed nothing, or returns the jobs to start on."""

    def __init__(
        self,
        settings: Settings,
        record: Record,
        machine: Machine,
        dealer: Dealer,
        planner: Planner,
        chance: Random,
    ) -> None:
        self._settings, self._record, self._machine = settings, record, machine
        self._dealer, self._planner, self._chance = dealer, planner, chance
        self._special: dict[str, Callable[[Command, Outcome], list[Job]]] = {
            "fire": self._fire,
            "press": self._press,
            "resume": self._resume,
            "reload": self._reload,
            "new": self._new,
            "undo": self._undo,
        }

    def decide(self, command: Command, outcome: Outcome) -> list[Job]:
        return self._special.get(command.name, self._move)(command, outcome)

    def advice(self) -> str | None:
        fault = self._dealer.fault
        return fault and advice(
            fault,
            persists=fault is self._machine.fault,
            reach=self._reach(),
            held=[] if self._dealer.busy else self._dealer.jobs,
            game=self._record.game,
            settings=self._settings,
        )

    def facing(self) -> str | None:
        game = self._record.game
        if game is None or not self._machine.can_rotate:
            return None
        return nearest_player(game.seats, self._machine.heading_deg)

    def aim(self, command: Command) -> tuple[str | None, float]:
        seat, angle_deg = command.args["seat"], command.args["angle"]
        if (seat is None) == (angle_deg is None):
            raise UsageError("aim: give either a seat or --angle")
        player, angle_deg = (None, angle_deg) if seat is None else self._seat(seat)
        self._require_reach(angle_deg)
        self._require_no_fault()
        return player, angle_deg

    def _fire(self, command: Command, outcome: Outcome) -> list[Job]:
        args = command.args
        player, angle_deg = (None, None) if args["at"] is None else self._seat(args["at"])
        if angle_deg is not None:
            self._require_reach(angle_deg)
        self._require_no_fault()
        return self._planner.bursts(args["times"], args["cards"], player, angle_deg)

    def _press(self, command: Command, outcome: Outcome) -> list[Job]:
        if self._dealer.jobs and not (self._machine.fault or self._dealer.needs_hands):
            return self._release_held()
        self._require_no_fault()
        if self._record.game:
            return self._move(command, outcome)
        by = command.args["by"]
        return self._planner.hits(Hit(None), None, None if by is None else self._seat(by)[1], None)

    def _resume(self, command: Command, outcome: Outcome) -> list[Job]:
        by_hand, skip = command.args["by_hand"], command.args["skip"]
        if by_hand and skip:
            raise UsageError("resume: give --by-hand or --skip, not both")
        # Drawing by hand means opening the lid, so only a throw has to wait for it.
        obstacle = self._machine.rig.obstacle
        if obstacle and not ((by_hand or skip) and self._dealer.jobs):
            raise LauncherError(cure(obstacle), obstacle)
        if self._dealer.needs_hands and not (by_hand or skip or self._machine.stopped):
            self._require_no_fault()
        self._machine.stopped = False
        if by_hand:
            self._dealer.count_by_hand(outcome)
        elif skip:
            self._dealer.jobs.clear()
        return self._release_held()

    def _release_held(self) -> list[Job]:
        held, self._dealer.jobs, self._dealer.halted_by = self._dealer.jobs, [], None
        return held

    def _reload(self, command: Command, outcome: Outcome) -> list[Job]:
        game = self._record.game
        if game and game.phase != "over":
            self._move(command, outcome)
        if self._dealer.halted_by is Fault.NO_CARDS and not self._dealer.jobs:
            self._dealer.halted_by = None
        return []

    def _new(self, command: Command, outcome: Outcome) -> list[Job]:
        game = reading.read_new_game(command.args, self._settings)
        if game and (book := rulebook_of(game)).draws_exactly:
            self._planner.require_exact_throws(book.title, "it needs mosfet or h-bridge wiring")
        self._record.add(command.line, game, self._dealer.drop(lambda job: True), begins_game=True)
        if game:
            self._report_reach(game, game.players, outcome)
        return []

    def _undo(self, command: Command, outcome: Outcome) -> list[Job]:
        entry = self._record.undo()
        self._dealer.drop(lambda job: job.entry_id == entry.id)
        self._dealer.hold_again(entry.dropped)
        outcome.say.append(f"Undone: {entry.line}")
        for player, cards in entry.thrown.items():
            outcome.did.append({"do": "put-back", "player": player, "cards": cards})
        return []

    def _move(self, command: Command, outcome: Outcome) -> list[Job]:
        before = self._record.game
        if before is None:
            raise LauncherError("No game is on: start one, as in `new extreme Ana Ben`", "no-game")
        move = reading.read_move(before, command, self._chance, self.facing())
        if self._dealer.jobs and command.name not in _WHILE_HELD:
            self._require_no_fault()
        game, effects = apply(before, move)
        if isinstance(move, moves.Deal):
            self._planner.require_exact_throws("That", "take them from the deck by hand")
        jobs = [job for effect in effects for job in self._jobs_for(effect, game)]
        if jobs or game != before:
            self._record.add(command.line, game, self._drop_moot(move, before, game))
        drink = self._settings.table.drink
        for effect in effects:
            if isinstance(effect, Say):
                words = {"player": effect.player, "drink": drink, "drinks": plural(drink)}
                outcome.say.append(effect.text.format_map(words))
        if isinstance(move, moves.Join):
            self._report_reach(game, tuple(game.hands.keys() - before.hands.keys()), outcome)
        return jobs

    def _jobs_for(self, effect: Effect, game: Game) -> list[Job]:
        entry_id = self._record.next_id
        if isinstance(effect, Throw):
            return [self._planner.throw(effect, game.seats[effect.player].angle_deg, entry_id)]
        if not isinstance(effect, Hit):
            return []
        if effect.player:
            return self._planner.hits(
                effect, effect.player, game.seats[effect.player].angle_deg, entry_id
            )
        angle_deg = self._machine.heading_deg if self._machine.can_rotate else None
        return self._planner.hits(effect, self.facing(), angle_deg, entry_id)

    def _drop_moot(self, move: moves.Move, before: Game, game: Game) -> list[Job]:
        if not isinstance(move, moves.Leave):
            return []
        round_ended = game.phase == "over" or before.phase == "score" != game.phase
        return self._dealer.drop(lambda job: round_ended or job.player == move.player)

    def _seat(self, word: str) -> tuple[str | None, float]:
        return reading.read_seat(self._record.game, self._settings, word)

    def _require_no_fault(self) -> None:
        if fault := self._dealer.fault:
            raise LauncherError(self.advice() or "", fault)

    def _require_reach(self, angle_deg: float) -> None:
        if not self._machine.can_rotate:
            raise LauncherError("This build has no servo: turn it by hand", "not-fitted")
        if not self._machine.turntable.reaches(angle_deg):
            raise LauncherError(f"{angle_deg:g}° is out of reach. {self._reach()}", "out-of-reach")

    def _report_reach(self, game: Game, players: tuple[str, ...], outcome: Outcome) -> None:
        turntable = self._machine.turntable
        beyond = [name for name in players if not turntable.reaches(game.seats[name].angle_deg)]
        if beyond and self._machine.can_rotate:
            seats = counted(len(beyond), "seat")
            outcome.say.append(f"{seats} out of reach: {listed(beyond, 'and')}. {self._reach()}")

    def _reach(self) -> str:
        reach_deg = self._settings.turntable.reach_deg
        return f"The turntable covers 0° to {reach_deg:g}°: see turntable.seat_angles_deg."
