"""People with real hands, at a table that cannot see what the toy throws."""

from dataclasses import replace

from launcher.demo.bot_players import line_for, opening_lines
from rules import moves
from rules.effects import Hit
from rules.odds import Odds
from rules.simulation import BotTable


class Toy:
    """The toy under people's own fingers. It hands out what the table's events ask for."""

    def __init__(self, hidden, chance):
        self._hidden, self._odds = hidden, Odds("usual", chance)

    def obey(self, event):
        if event["type"] == "press-reported":
            self._hidden.receive(event["player"], self._gamble())
        for player in event.get("players", ()):
            if event["type"] == "take-by-hand":
                self._hidden.receive(player, event["cards"])
            elif event["type"] == "press-by-hand" and event["until_cards"]:
                self._hidden.receive(player, self._gamble(least=1))
            elif event["type"] == "press-by-hand":
                self._hidden.receive(player, sum(self._gamble() for _ in range(event["hits"])))

    def _gamble(self, least=0):
        return self._odds.burst() if least else self._odds.hits(Hit(None))[0]


class People:
    """`hidden` knows the true hands. Only moves, and who is out, reach the table."""

    def __init__(self, table, game, chance):
        self._table, self._game = table, game
        self.hidden = BotTable(game, chance)
        self._toy = Toy(self.hidden, chance)
        self.worst_guess = 0

    def play(self):
        table, hidden = self._table, self.hidden
        table.run(*opening_lines(self._game))
        while not hidden.game.winner:
            move = hidden.next_move()
            player = getattr(move, "by", None) or hidden.game.turn
            is_last = isinstance(move, moves.Play) and hidden.game.hands[player] == 1 + move.beneath
            hidden.make(move)
            if isinstance(move, moves.Play):
                move = replace(move, out=is_last, not_out=not is_last)
            self._tell(line_for(move).removeprefix("sim "), is_deal=isinstance(move, moves.Deal))
            game = table.app.table.game
            assert game.turn == hidden.game.turn
            errors = (abs(game.hands[p] - cards) for p, cards in hidden.game.hands.items())
            self.worst_guess = max(self.worst_guess, *errors)

    def _tell(self, line, is_deal=False):
        table = self._table
        while line:
            if table.sim:
                table.sim.refill()
                landed = table.sim.landed.copy()
            result = table.run(line)
            for event in () if is_deal else result["events"]:  # the bots have dealt already
                self._toy.obey(event)
            for player, cards in (table.sim.landed - landed if table.sim else {}).items():
                self.hidden.receive(player, cards)
            line = "press" if result["state"]["fault"] == "needs-turning" else None
