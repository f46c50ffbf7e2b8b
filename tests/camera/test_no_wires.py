"""The camera follows a game on the toy as it is sold. All else is said on a phone."""

from random import Random

import pytest

from launcher.demo.camera_bots import BotControls, CameraBots
from rules import moves, new_game
from tests.support.uncounted import Toy


class PhoneHands(BotControls):
    def do(self, *words):
        if words[0] != "sim":  # There is no simulated tray or lid.
            super().do(*words)

    def press(self, purpose, player=None, *, hold=False):
        self.do("press")

    def answer(self, purpose, value):
        self.do("answer", str(value))

    def use_menu(self, entry, player=None):
        self.do(entry, *filter(None, [player]))


class People(CameraBots):
    def __init__(self, app, game, chance):
        super().__init__(app, game, chance, lambda event: None)
        self.hands = PhoneHands(app, self.table.book, 1, self._handle_event)
        self._toy = Toy(self.table, chance)

    def _handle_event(self, event):
        super()._handle_event(event)
        if not self._is_dealing:
            self._toy.obey(event)

    def _lay(self, card, move, before):
        if isinstance(move, moves.OwnUp):
            self.hands.do("own-up", move.player)
            return
        super()._lay(card, move, before)
        for player, cards in self.table.game.hands.items():
            if not cards:
                self.hands.do("out", player)

    def _attempt(self, card):
        # The referee cannot tell that the card is the last.
        return moves.OwnUp(self.table.game.turn)


@pytest.mark.parametrize(("name", "target"), [("extreme", 1), ("madone", None)])
def test_a_whole_game(make_table, name, target):
    table = make_table('machine.wiring = "none"', odds=None)
    game = new_game(name, ["Ana", "Ben", "Cy"], hand_size=5, target=target)
    people = People(table.app, game, Random(3))
    tops = set()

    def compare():
        if people.table.game.turn:
            assert table.top == str(people.table.cards.pile[-1])
            tops.add(table.top)

    people.play(compare)
    hidden = people.table.game
    assert (people.taps, table.winner, table.scores) == ([], hidden.winner, hidden.scores)
    assert len(tops) > 5
