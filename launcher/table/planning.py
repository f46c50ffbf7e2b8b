"""From the referee's effects to jobs for the machine. Every gamble is settled here, up front."""

from launcher.config.settings import Settings
from launcher.errors import LauncherError
from launcher.journal.rows import Job
from rules import Hit, Throw
from rules.odds import Odds


class Planner:
    """With button wiring the toy gambles, and a job's one card stands for one press."""

    def __init__(self, settings: Settings, odds: Odds) -> None:
        self._toy_picks_count, self._odds = settings.toy_picks_count, odds

    def require_exact_throws(self, what: str, instead: str) -> None:
        if self._toy_picks_count:
            raise LauncherError(
                f"{what} needs exact numbers of cards, and with button wiring the toy picks "
                f"the number: {instead}",
                "not-exact",
            )

    def hits(
        self, hit: Hit, player: str | None, angle_deg: float | None, entry_id: int | None
    ) -> list[Job]:
        presses = self._toy_picks_count
        drawn = [1] * hit.times if presses else self._odds.hits(hit)
        return [
            Job("hit", cards, player, angle_deg, entry_id, "all", True, hit.until_cards, presses)
            for cards in drawn
        ]

    def throw(self, throw: Throw, angle_deg: float, entry_id: int) -> Job:
        return Job("throw", throw.cards, throw.player, angle_deg, entry_id, "all", presses=False)

    def bursts(
        self, times: int, cards: int | None, player: str | None, angle_deg: float | None
    ) -> list[Job]:
        if cards:
            self.require_exact_throws("--cards", "leave it out")
        sizes = (
            cards or (1 if self._toy_picks_count else self._odds.burst()) for _ in range(times)
        )
        return [
            Job("throw", size, player, angle_deg, holdable=False, presses=self._toy_picks_count)
            for size in sizes
        ]
