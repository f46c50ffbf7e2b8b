"""The handlers of the commands that change the game: `new`, `undo`, `done` and every move."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from launcher.commands.types import Done, MakeMove, New, Undo
from launcher.machine.jobs import Job
from launcher.table import events
from launcher.table.by_hand import still_owed
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.seats import chair_angles_deg, find_seat, read_chairs
from launcher.table.table import Table, Work
from launcher.table.throw_queue import Cause
from launcher.table.undo_history import as_undoable
from rules.common_moves import Count, Deal, Move, Play, Press, Reload
from rules.effects import Hit, Throw
from rules.engine.gentle import (
    Gentle,
    GentleForAll,
    GentleSet,
    limits_of_players,
    most_cards,
)
from rules.events import BaseEvent, HandsPassed
from rules.games import rulebook_of
from rules.parsing.names import split_names
from rules.parsing.spelling import MoveParser
from rules.referee import decide, new_game
from rules.refusal import Refusal, refusal
from rules.state import Game
from rules.wording import ENGLISH, Message


class GameCommands:
    """The handlers that ask the referee, record its answer and plan the throws."""

    def __init__(self, table: Table) -> None:
        self._table, self._bus = table, table.bus
        self._history, self._queue = table.history, table.queue
        table.add_queued(New, self._new)
        table.add_queued(Undo, self._undo)
        table.add_queued(Done, self._done)
        table.add_immediate(MakeMove, self._queue_move)

    async def _new(self, new: New, request: CommandRequest) -> Work:
        is_free_play = new.game.lower() == "free" and not new.players
        game = None if is_free_play else self._new_game(new, request)
        summary = Message("undo.new") if game else Message("undo.new.free")
        dropped = self._queue.drop(lambda job: True)
        self._history.add(request.line, summary, game, dropped, begins_game=True)
        game = self._history.game  # The history has added the players' stored limits.
        self._bus.emit(events.GameStarted(game.name, game.players) if game else events.GameEnded())
        if game:
            if not rulebook_of(game).draws_exactly:
                for player, most in limits_of_players(game).items():
                    self._bus.emit(GentleSet(player, most))
                self._report_shared_limit(game)
            self._table.seating.report_out_of_reach(game, game.players)
        return Work(then_face_next_player=True)

    async def _undo(self, undo: Undo, request: CommandRequest) -> Work:
        await self._table.journal.prepare_pop()
        entry = self._history.undo(confirmed=undo.yes)
        self._queue.drop(lambda job: job.entry_id == entry.id)
        if self._queue.held and entry.game and self._history.game:
            self._queue.update_for_seat_changes(entry.game, self._history.game)
        self._queue.hold_again(entry.dropped)
        self._table.seating.apply_calibration()
        self._history.stop_counting_if_needed()
        undone = as_undoable(entry)
        self._bus.emit(events.Undone(undone.line, undone.what))
        for player, cards in entry.thrown.items():
            self._bus.emit(events.PutBack(player, cards, bool(entry.game and entry.game.uncounted)))
        if entry.passed:
            self._bus.emit(events.GivenBack({to: giver for giver, to in entry.passed.items()}))
        return Work(then_face_next_player=True)

    async def _done(self, done: Done, request: CommandRequest) -> None:
        self._history.to_do = ()
        self._bus.emit(events.TasksDone())

    async def _queue_move(self, typed: MakeMove, request: CommandRequest) -> CommandResult:
        # A press is refused during a throw. If queued, it would restart a throw that then faults.
        if typed.kind is Press and self._table.busy and not request.waits_for_throw:
            raise refusal("busy")
        return await self._table.run_queued(self._make_move, typed, request)

    async def _make_move(self, typed: MakeMove, request: CommandRequest) -> Work:
        """Make any move. A press and a reload also work when no game has been started."""
        if typed.kind is Press:
            return self._press(typed, request)
        game = self._history.game
        if typed.kind is Reload and (game is None or game.winner):
            self._bus.emit(events.Refilled())
            jobs = []
        else:
            jobs = self._decide(typed, request)
        if typed.kind is Reload:
            self._queue.tray_reloaded()
        return Work(jobs, then_face_next_player=not typed.kind.keeps_aim)

    def _press(self, press: MakeMove, request: CommandRequest) -> Work:
        table, queue = self._table, self._queue
        if queue.held and not (table.machine.fault or queue.manual_draw_reason):
            return Work(queue.release(), Cause.RESUME, then_face_next_player=True)
        queue.require_no_fault()
        if table.game:
            return Work(self._decide(press, request), Cause.PRESS, then_face_next_player=True)
        seat = press.words.get("by")
        angle_deg = find_seat(None, table.settings, seat)[1] if isinstance(seat, str) else None
        return Work(table.planner.hits(Hit(None), None, angle_deg, None, None), Cause.PRESS)

    def _decide(self, typed: MakeMove, request: CommandRequest) -> list[Job]:
        """Have the referee decide a move, record the outcome, and return the cards to throw."""
        before = self._history.game
        if before is None:
            raise refusal("no-game")
        move = self._read_move(typed, before, request)
        if isinstance(move, Play) and move.seen and self._table.everybody_has_a_button:
            move = replace(move, calls_heard=True)
        if self._queue.held and not move.while_held:
            self._queue.require_no_fault()
        game, consequences = decide(before, move)
        self._require_machine_can_do(move, before, game)
        jobs: list[Job] = []
        passed: dict[str, str] = {}
        for item in consequences:
            if isinstance(item, BaseEvent):
                self._bus.emit(item)
                passed = dict(item.receivers) if isinstance(item, HandsPassed) else passed
            else:
                jobs += self._jobs_for(item, game)
        if isinstance(move, Gentle):
            self._report_shared_limit(game)
        if jobs or game != before:
            dropped = self._drop_obsolete_jobs(before, game)
            refereed = rulebook_of(game).refereed
            to_do = still_owed(self._history.to_do, move, consequences, refereed=refereed)
            summary = move.summary(before)
            self._history.add(request.line, summary, game, dropped, passed=passed, to_do=to_do)
        if game.seats != before.seats:
            self._table.seating.update_for_seat_changes(before, game)
        return jobs

    def _read_move(self, typed: MakeMove, game: Game, request: CommandRequest) -> Move:
        book = rulebook_of(game)
        # In a refereed game the turn says whose press it is, wherever the Launcher faces.
        facing = None if book.refereed else self._table.seating.facing()
        make_parser = partial(MoveParser, game, book, self._table.rng, facing=facing)
        if request.english_first:
            with suppress(Refusal):
                return make_parser(ENGLISH).move(typed.kind, typed.words)
        return make_parser(request.language).move(typed.kind, typed.words)

    def _require_machine_can_do(self, move: Move, before: Game, game: Game) -> None:
        """Refuse a move that the rules allow, but that this machine cannot carry out now."""
        if self._queue.held and isinstance(move, Count) and game.phase != before.phase:
            self._queue.require_no_fault()  # Going out would drop the cards of a last Hit 2.
        if isinstance(move, Deal) and not self._table.settings.can_deal:
            that, instead = Message("not-exact.that"), Message("not-exact.by-hand")
            self._table.planner.require_exact_throws(that, instead)
        elif isinstance(move, Gentle) and not move.off:
            self._require_control_of_odds()

    def _new_game(self, new: New, request: CommandRequest) -> Game:
        settings = self._table.settings
        is_exact = request.exact_names or new.exact_names
        names = new.players if is_exact else split_names(new.players, request.language)
        chairs = None if new.chairs is None else read_chairs(new.chairs)
        game = new_game(
            new.game,
            names,
            edition=new.edition,
            house=new.house,
            hand_size=new.cards,
            first=new.first,
            target=new.target,
            angles_deg=chair_angles_deg(settings, len(names), chairs),
            in_chairs=chairs,
            odds=new.odds,
        )
        if (book := rulebook_of(game)).draws_exactly and not settings.can_deal:
            self._table.planner.require_exact_throws(book.title, Message("not-exact.rewire"))
        if game.odds:
            self._require_control_of_odds()
        return replace(game, calibration=settings.turntable.seat_angles_deg)

    def _report_shared_limit(self, game: Game) -> None:
        """With no turntable and no turns, anybody may be hit, so the lowest limit applies."""
        hits_anybody = not self._table.machine.can_rotate and not rulebook_of(game).refereed
        if hits_anybody and (most := most_cards(game, None)):
            self._bus.emit(GentleForAll(most))

    def _require_control_of_odds(self) -> None:
        that, instead = Message("not-exact.that"), Message("not-exact.cannot-choose")
        self._table.planner.require_exact_throws(that, instead)

    def _jobs_for(self, effect: Hit | Throw, game: Game) -> list[Job]:
        seating, entry_id, player = self._table.seating, self._history.next_id, effect.player
        angle_deg = game.seats[player].angle_deg if player else seating.heading_deg
        if isinstance(effect, Throw):
            cards = effect.cards
            return [
                Job("throw", cards, player, angle_deg, entry_id, "all", cards_are_presses=False)
            ]
        victim = player or seating.facing()
        return self._table.planner.hits(effect, victim, angle_deg, entry_id, game)

    def _drop_obsolete_jobs(self, before: Game, game: Game) -> list[Job]:
        """Drop held cards whose player has left or whose round is over, or that exceed a limit."""
        if not self._queue.held:
            return []
        round_ended = before.phase != game.phase and {before.phase, game.phase} & {"score", "over"}
        dropped = self._queue.drop(lambda job: bool(round_ended) or job.player in game.absent)
        return dropped + self._queue.limit_hits(before, game)
