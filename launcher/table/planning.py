"""From the referee's effects to jobs for the machine. Every gamble is settled here, up front."""

from collections.abc import Mapping

from launcher.config.settings import Settings
from launcher.machine.jobs import Job
from rules.effects import Hit, Throw
from rules.engine import gentle
from rules.odds import Odds
from rules.refusal import refusal
from rules.state import Game
from rules.wording import Message, Words


class Planner:
    """The maker of jobs. Where the toy does its own gambling, a job's one card is one press."""

    def __init__(self, settings: Settings, odds: Odds) -> None:
        self._toy_picks_count, self._odds = settings.toy_picks_count, odds

    def use_odds(self, weights: Mapping[int, float]) -> None:
        """The table's odds have changed. The dealer shares them."""
        self._odds.use(weights)

    def require_exact_throws(self, what: Words, instead: Message) -> None:
        if self._toy_picks_count:
            raise refusal("not-exact", what=what, instead=instead)

    def hits(
        self,
        hit: Hit,
        player: str | None,
        angle_deg: float | None,
        entry_id: int | None,
        game: Game | None,
    ) -> list[Job]:
        presses = self._toy_picks_count
        odds, most_cards = self._odds_in(game), gentle.most_cards(game, player) if game else None
        drawn = [1] * hit.times if presses else odds.hits(hit, most_cards)
        return [
            Job("hit", cards, player, angle_deg, entry_id, "all", True, hit.until_cards, presses)
            for cards in drawn
        ]

    def throw(self, throw: Throw, angle_deg: float | None, entry_id: int) -> Job:
        return Job("throw", throw.cards, throw.player, angle_deg, entry_id, "all", presses=False)

    def bursts(
        self,
        times: int,
        cards: int | None,
        player: str | None,
        angle_deg: float | None,
        game: Game | None,
    ) -> list[Job]:
        odds = self._odds_in(game)
        most_cards = gentle.most_cards(game, player) if game and player else None
        if cards:
            self.require_exact_throws("--cards", Message("not-exact.leave-out"))
        sizes = (
            cards or (1 if self._toy_picks_count else odds.burst(most_cards)) for _ in range(times)
        )
        return [
            Job("throw", size, player, angle_deg, holdable=False, presses=self._toy_picks_count)
            for size in sizes
        ]

    def _odds_in(self, game: Game | None) -> Odds:
        return self._odds.preset(game.odds) if game else self._odds
