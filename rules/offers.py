"""What can be done now. Found by asking the referee, so it cannot disagree with it."""

from collections.abc import Callable
from typing import Any

from rules import moves, plays, scoring
from rules.cards import Card
from rules.effects import Throw
from rules.games import rulebook_of
from rules.referee import allows, apply
from rules.refusal import Refusal, counted, listed
from rules.state import Game

_ABOUT_A_PLAYER: dict[str, Callable[[str], moves.Move]] = {
    "uno": moves.Call,
    "catch": moves.Catch,
    "last": moves.Last,
    "own-up": moves.OwnUp,
    "hit": moves.HitSeat,
    "out": moves.GoOut,
    "score": lambda player: moves.Score(player, 0),
}


def offers(game: Game) -> dict[str, Any]:
    """For each command: whether it is allowed, or the cards or players it is allowed for."""
    book = rulebook_of(game)
    can: dict[str, Any] = {
        "deal": allows(game, moves.Deal()),
        "press": allows(game, moves.Press()),
        "keep": allows(game, moves.Keep()),
        "roll": game.phase == "roll",
        "start": [
            str(card)
            for card in book.cards
            if game.phase == "start" and book.face[card.face].may_start
        ],
        "play": [str(card) for card in playable(game)],
        "play_next": [str(card) for card in _playable_after_keep(game)],
    }
    for command, move in _ABOUT_A_PLAYER.items():
        known = type(move("")) in book.handlers
        can[command] = [name for name in game.players if known and allows(game, move(name))]
    # A call is always heard, but is worth a button only when it can change something.
    can["uno"] = [
        name
        for name in can["uno"]
        if name == game.catchable or (game.hands[name] == 2 and name != game.called)
    ]
    return can


def dealt_to(game: Game) -> list[str]:
    """Who would get cards from a deal."""
    try:
        _, effects = apply(game, moves.Deal())
    except Refusal:
        return []
    return [effect.player for effect in effects if isinstance(effect, Throw)]


def playable(game: Game) -> list[Card]:
    if game.turn is None:
        return []
    book = rulebook_of(game)
    other = game.after(game.turn)

    def allowed(card: Card) -> bool:
        face = book.face[card.face]
        at = other if "at" in face.needs else None
        to = "left" if "to" in face.needs else None
        return allows(game, moves.Play(card, card.color or book.colors[0], at=at, to=to))

    cards = book.cards if game.phase == "discard" else plays.fitting(game, book, book.cards)
    return list(filter(allowed, cards))


def _playable_after_keep(game: Game) -> list[Card]:
    return playable(apply(game, moves.Keep())[0]) if game.phase == "drawn" else []


def prompt(game: Game, drink: str) -> str:
    """One sentence: what the table is waiting for."""
    if game.penalties:
        owed = game.penalties[0]
        hits = "until cards come" if owed.until_cards else f"for {counted(owed.hits, 'hit')}"
        return f"{owed.player} must press {hits}."
    if stack := game.stack:
        noun = drink if stack.unit == "shots" else stack.unit.removesuffix("s")
        return f"{stack.player} faces {counted(stack.amount, noun)}: answer, or press."
    match game.phase:
        case "start":
            waiting = dealt_to(game)
            to = "" if len(waiting) in (0, len(game.players)) else f" to {listed(waiting, 'and')}"
            first = f"Deal{to}, then turn" if waiting else "Turn"
            return f"{first} up a card. {game.beside(game.dealer, 1)} starts."
        case "drawn":
            return f"{game.turn} has drawn: play that card if it fits, or keep it."
        case "roll":
            return f"{game.turn} rolls the die."
        case "discard":
            color = "any one colour" if game.die not in rulebook_of(game).colors else game.die
            return f"{game.turn} may discard {color}, or keep."
        case "score":
            ending = f"{game.went_out} is out" if game.went_out else "The round is over"
            return f"{ending}. Score {listed(scoring.unscored(game), 'and')}."
        case "over":
            return f"{game.winner} wins!"
        case "play":
            return f"{game.turn} to play." if game.turn else "Play on."
