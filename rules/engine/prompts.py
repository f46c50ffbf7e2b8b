"""What the table is waiting for."""

from rules.engine import scoring
from rules.engine.offers import dealt_to
from rules.games import rulebook_of
from rules.state import Game
from rules.wording import Listed, Message


def prompt(game: Game) -> Message:
    if game.paused and game.phase != "score":
        return Message("prompt.paused", player=game.players[0])
    if game.penalties:
        owed = game.penalties[0]
        if owed.until_cards:
            return Message("prompt.owes.until-cards", player=owed.player)
        return Message("prompt.owes", player=owed.player, count=owed.hits)
    if stack := game.stack:
        unit = "drinks" if stack.unit == "shots" else stack.unit
        return Message("prompt.stack", player=stack.player, debt=Message(unit, count=stack.amount))
    own_prompt = rulebook_of(game).prompt
    if message := own_prompt and own_prompt(game):
        return message
    if game.phase == "start":
        return _before_the_start(game)
    if game.phase == "score":
        losers = Listed(scoring.unscored(game), "and")
        if game.went_out:
            return Message("prompt.score", player=game.went_out, players=losers)
        return Message("prompt.score.nobody", players=losers)
    if game.winner:
        return Message("event.won", player=game.winner)
    return Message("prompt.turn", player=game.turn) if game.turn else Message("prompt.play-on")


def _before_the_start(game: Game) -> Message:
    first, waiting = game.beside(game.dealer, 1), dealt_to(game)
    if not waiting:
        return Message("prompt.start", player=first)
    if len(waiting) == len(game.players):
        return Message("prompt.deal", player=first)
    return Message("prompt.deal-to", player=first, players=Listed(waiting, "and"))
