"""A table of bots: the referee's record and the hidden cards, kept in step."""

from dataclasses import replace
from functools import partial
from random import Random

from rules import moves
from rules.bots import strategy
from rules.bots.cards import HiddenCards
from rules.engine.referee import decide, decide_by
from rules.engine.rounds import needs_reload
from rules.events import HandsPassed
from rules.games import rulebook_of
from rules.rulebook import Consequences
from rules.state import Game


class BotTable:
    """Whoever runs it carries out the hits and throws of each move, and reports with `receive`."""

    def __init__(self, game: Game, chance: Random) -> None:
        if played_as := rulebook_of(game).played_as:
            game = replace(game, name=played_as, phase="start")
        self.game = game
        self.book = rulebook_of(game)
        self._decide = decide if self.book.package else partial(decide_by, self.book)
        self._chance = chance
        self._shuffle_and_deal()

    def next_move(self) -> moves.Move:
        if len(self.cards.pile) > len(self.cards.tray) and needs_reload(self.game, self.book):
            return moves.Reload()
        return (self.book.bot or strategy.choose)(self.game, self.book, self.cards, self._chance)

    def make(self, move: moves.Move) -> Consequences:
        before = self.game
        self.game, consequences = self._decide(before, move)
        if not isinstance(move, moves.Play):
            self._move_cards(before, move)
        elif before.turn and self.game.discards > before.discards:
            self.cards.discard(move.by or before.turn, move.card, move.beneath)
        for item in consequences:
            if type(item) is HandsPassed:
                self.cards.pass_hands(item.receivers)
        if before.phase == "score" and self.game.phase == "start":
            self._shuffle_and_deal()
        return consequences

    def receive(self, player: str, cards: int) -> int:
        """Draw what the tray has, up to `cards`, and tell the referee."""
        drawn = self.cards.draw(player, cards)
        if drawn:
            self.game, _ = self._decide(self.game, moves.Receive(player, drawn))
        return drawn

    def _shuffle_and_deal(self) -> None:
        while True:
            self.cards = HiddenCards(self.book.deck, self._chance)
            for player in self.game.players:
                self.cards.draw(player, self.game.hand_size)
            if any(self.book.face[card.face].may_start for card in self.cards.tray):
                return

    def _move_cards(self, before: Game, move: moves.Move) -> None:
        match move:
            case moves.Start(card):
                self.cards.tray.remove(card)
                self.cards.pile.append(card)
            case moves.Reload():
                self.cards.reload()
            case moves.Join(name):
                self.cards.draw(name, before.hand_size)
            case moves.Leave(player):
                self.cards.give_up(player)
