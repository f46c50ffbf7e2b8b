"""What the commands that change the game decide: `new`, `undo` and every move."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from launcher.commands.types import MakeMove, New
from launcher.config.overrides import SettingsOverrides
from launcher.machine.jobs import Job
from launcher.table import events
from launcher.table.by_hand import still_owed
from launcher.table.planning import Planner
from launcher.table.readiness import Readiness
from launcher.table.requests import CommandRequest
from launcher.table.seats import chair_angles_deg, read_chairs
from launcher.table.throw_queue import ThrowQueue
from launcher.table.undo_history import UndoHistory, as_undoable
from rules.common_moves import Count, Deal, Recalibrate, StopCounting
from rules.effects import Hit, Throw
from rules.engine.gentle import Gentle, GentleForAll, GentleSet, at_the_table, most_cards, respelled
from rules.engine.referee import decide, new_game
from rules.engine.seating import same_person
from rules.event import Event
from rules.events import HandsPassed
from rules.games import rulebook_of
from rules.move import Move
from rules.odds import PRESETS
from rules.parsing.names import split_names
from rules.parsing.reading import Reader
from rules.refusal import Refusal, refusal
from rules.state import Game
from rules.wording import ENGLISH, Message


class GameDecisions:
    """Each method either raises, having changed nothing, or returns the jobs to start on."""

    def __init__(
        self,
        choices: SettingsOverrides,
        record: UndoHistory,
        readiness: Readiness,
        dealer: ThrowQueue,
        planner: Planner,
        chance: Random,
        tell: Callable[[Event], object],
    ) -> None:
        self._choices, self._record, self._readiness = choices, record, readiness
        self._dealer, self._planner, self._chance, self._tell = dealer, planner, chance, tell
        self._follow_wiring()

    def new(self, new: New, request: CommandRequest) -> list[Job]:
        game = None if new.game.lower() == "free" and not new.players else self._game(new, request)
        summary = Message("undo.new") if game else Message("undo.new.free")
        dropped = self._dealer.drop(lambda job: True)
        self._record.add(request.line, summary, game, dropped, begins_game=True)
        self._follow_wiring()
        self._tell(events.GameStarted(game.name, game.players) if game else events.GameEnded())
        if game:
            if not rulebook_of(game).draws_exactly:
                for player, most in at_the_table(game).items():
                    self._tell(GentleSet(player, most))
                self._report_blind_hits(game)
            self._readiness.report_reach(game, game.players)
        return []

    def undo(self, *, confirmed: bool) -> list[Job]:
        entry = self._record.undo(confirmed=confirmed)
        self._dealer.drop(lambda job: job.entry_id == entry.id)
        if self._dealer.held and entry.game and self._record.game:
            self._dealer.follow_people(entry.game, self._record.game)
        self._dealer.hold_again(entry.dropped)
        self.follow_calibration()
        self._follow_wiring()
        self._tell(events.Undone(*as_undoable(entry)))
        for player, cards in entry.thrown.items():
            self._tell(events.PutBack(player, cards, bool(entry.game and entry.game.uncounted)))
        if entry.passed:
            self._tell(events.GivenBack({to: giver for giver, to in entry.passed.items()}))
        return []

    def move(self, typed: MakeMove, request: CommandRequest) -> list[Job]:
        before = self._record.game
        if before is None:
            raise refusal("no-game")
        move = self._read(typed, before, request)
        if self._dealer.held and not move.while_held:
            self._readiness.require_no_fault()
        game, consequences = decide(before, move)
        if self._dealer.held and isinstance(move, Count) and game.phase != before.phase:
            self._readiness.require_no_fault()  # Going out would drop the cards of a last Hit 2.
        if isinstance(move, Deal) and not self._choices.settings.can_deal:
            that, instead = Message("not-exact.that"), Message("not-exact.by-hand")
            self._planner.require_exact_throws(that, instead)
        elif isinstance(move, Gentle) and not move.off:
            self._require_own_odds()
        jobs: list[Job] = []
        passed: dict[str, str] = {}
        for item in consequences:
            if not isinstance(item, Event):
                jobs += self._jobs_for(item, game)
                continue
            self._tell(item)
            if isinstance(item, HandsPassed):
                passed = dict(item.receivers)
        if isinstance(move, Gentle):
            self._report_blind_hits(game)
        if jobs or game != before:
            dropped = self._drop_moot(before, game)
            to_do = still_owed(self._record.to_do, move, consequences)
            summary = move.summary(before)
            self._record.add(request.line, summary, game, dropped, passed=passed, to_do=to_do)
            self._follow_wiring()
        if game.seats is not before.seats:
            self._follow_people(before, game)
        return jobs

    def use_odds(self, name: str, request: CommandRequest) -> None:
        """Replace the odds of a game that has its own. It can be undone."""
        game, odds = self._record.game, name if name in PRESETS else None
        if game and not game.winner and game.odds not in (None, odds):
            changed, to_do = replace(game, odds=odds), self._record.to_do
            self._record.add(request.line, Message("undo.odds"), changed, [], to_do=to_do)

    def follow_calibration(self, *, again: bool = False) -> bool:
        """Move the game's chairs to where the table's now are. Say whether they were elsewhere.

        A game that began with too few chairs has its own, and takes the table's only if `again`.
        """
        before, angles_deg = self._record.game, self._choices.settings.turntable.seat_angles_deg
        if before is None or (before.calibration == angles_deg and not again):
            return False
        self._record.amend(Recalibrate(angles_deg))
        game = self._record.game or before
        self._follow_people(before, game)
        return game.seats != before.seats

    def _follow_wiring(self) -> None:
        """Only a new round is counted again, so a better build takes over no guesses."""
        if not self._choices.settings.counts_cards:
            game = self._record.game
            if game and not game.uncounted:
                self._record.amend(StopCounting())

    def _game(self, new: New, request: CommandRequest) -> Game:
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
            angles_deg=chair_angles_deg(self._choices.settings, len(names), chairs),
            in_chairs=chairs,
            odds=new.odds,
        )
        if (book := rulebook_of(game)).draws_exactly and not self._choices.settings.can_deal:
            self._planner.require_exact_throws(book.title, Message("not-exact.rewire"))
        if game.odds:
            self._require_own_odds()
        settings = self._choices.settings
        limits = {} if settings.toy_picks_count else self._record.gentle
        gentle = respelled(limits, game.players)
        return replace(game, calibration=settings.turntable.seat_angles_deg, gentle=gentle)

    def _report_blind_hits(self, game: Game) -> None:
        is_blind = self._readiness.heading_deg is None and not rulebook_of(game).refereed
        if is_blind and (most := most_cards(game, None)):
            self._tell(GentleForAll(most))

    def _require_own_odds(self) -> None:
        that, instead = Message("not-exact.that"), Message("not-exact.cannot-choose")
        self._planner.require_exact_throws(that, instead)

    def _read(self, typed: MakeMove, game: Game, request: CommandRequest) -> Move:
        book = rulebook_of(game)
        # A referee knows whose press it is.
        facing = None if book.refereed else self._readiness.facing()
        reader = partial(Reader, game, book, self._chance, facing=facing)
        if request.english_first:
            with suppress(Refusal):
                return reader(ENGLISH).move(typed.kind, typed.words)
        return reader(request.language).move(typed.kind, typed.words)

    def _follow_people(self, before: Game, game: Game) -> None:
        self._dealer.follow_people(before, game)
        earlier_deg = {name: seat.angle_deg for name, seat in before.seats.items()}
        self._readiness.report_reach(
            game,
            (
                name
                for name, seat in game.seats.items()
                if seat.angle_deg != earlier_deg.get(same_person(name, game, before) or "")
            ),
        )

    def _jobs_for(self, order: Hit | Throw, game: Game) -> list[Job]:
        entry_id = self._record.next_id
        player = order.player
        angle_deg = game.seats[player].angle_deg if player else self._readiness.heading_deg
        if isinstance(order, Throw):
            return [self._planner.throw(order, angle_deg, entry_id)]
        player = player or self._readiness.facing()
        return self._planner.hits(order, player, angle_deg, entry_id, game)

    def _drop_moot(self, before: Game, game: Game) -> list[Job]:
        """Held cards go with whoever leaves, and all of them with a round that ends.

        A hit on somebody who has just become gentle loses the cards that are too many.
        """
        if not self._dealer.held:
            return []
        if game.gentle != before.gentle and game.players == before.players:
            return self._dealer.cut_hits(partial(most_cards, game))
        round_ended = before.phase != game.phase and {before.phase, game.phase} & {"score", "over"}
        return self._dealer.drop(lambda job: bool(round_ended) or job.player in game.absent)
