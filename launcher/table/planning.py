"""Turning hits into jobs for the machine. The number of cards is chosen before anything moves."""

from random import Random

from launcher.config.overrides import SettingsOverrides
from launcher.machine.jobs import Job
from launcher.table.undo_history import UndoHistory
from rules.effects import Hit
from rules.engine.gentle import most_cards
from rules.odds import Odds
from rules.refusal import refusal
from rules.state import Game
from rules.wording import Message, Words


class Planner:
    """Makes jobs. If the toy picks the number of cards, each job is one press of its button."""

    def __init__(self, overrides: SettingsOverrides, history: UndoHistory, rng: Random) -> None:
        self._overrides, self._history, self._rng = overrides, history, rng

    @property
    def guessed_cards(self) -> int:
        """The number of cards that is assumed for a press that nobody counted."""
        return max(1, round(self._odds(None).mean_cards))

    def require_exact_throws(self, what: Words, instead: Message) -> None:
        if self._overrides.settings.toy_picks_count:
            raise refusal("not-exact", what=what, instead=instead)

    def hits(
        self,
        hit: Hit,
        player: str | None,
        angle_deg: float | None,
        entry_id: int | None,
        game: Game | None,
    ) -> list[Job]:
        """One job for each hit."""
        presses = self._overrides.settings.toy_picks_count
        if presses:
            drawn = [1] * hit.times
        else:
            odds = self._odds(game)
            drawn = odds.hits(hit, most_cards(game, player) if game else None)
            self._history.remember_blanks(odds.blanks, entry_id)
        return [
            Job("hit", cards, player, angle_deg, entry_id, "all", True, hit.until_cards, presses)
            for cards in drawn
        ]

    def bursts(
        self, times: int, cards: int | None, player: str | None, angle_deg: float | None
    ) -> list[Job]:
        """The jobs of `fire`, each of which throws at least one card."""
        game, presses = self._history.game, self._overrides.settings.toy_picks_count
        most = most_cards(game, player) if game and player else None
        if cards:
            self.require_exact_throws("--cards", Message("not-exact.leave-out"))
        sizes = (cards or (1 if presses else self._odds(game).burst(most)) for _ in range(times))
        return [
            Job("throw", size, player, angle_deg, holdable=False, cards_are_presses=presses)
            for size in sizes
        ]

    def _odds(self, game: Game | None) -> Odds:
        in_force = (game and game.odds) or self._overrides.settings.odds
        return Odds(in_force, self._rng, self._history.blanks)
