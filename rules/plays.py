"""What every refereed game does with a card: check it, lay it down, let it act."""

from collections.abc import Iterable

from rules import calls
from rules.cards import Card
from rules.effects import Effect, PassHands
from rules.moves import Play, Start
from rules.refusal import Refusal, counted, listed
from rules.rulebook import Effects, Face, Rulebook
from rules.state import Game

_WHY_NOT_NOW = {
    "start": "Turn up a card first, and enter it with start",
    "score": "The round is over: score the hands",
    "roll": "The die comes first: roll",
    "discard": "Discard the colour that was rolled, or keep",
}


def require_turn(game: Game, by: str | None, phases: tuple[str, ...] = ("play",)) -> str:
    """Return the player on turn, if a move can be made and `by` allows it."""
    if game.turn is None or game.phase not in phases:
        raise Refusal("wrong-phase", _WHY_NOT_NOW[game.phase])
    if by and by != game.turn:
        raise Refusal("out-of-turn", f"It is {game.turn}'s turn, not {by}'s")
    return game.turn


def take_turn(game: Game) -> None:
    """A turn is being taken: whatever could be claimed about the last one lapses."""
    if game.undealt and game.turn:
        game.has_a_hand(game.turn)
    game.catchable = game.called = game.die = None
    game.racing = False


def fitting(game: Game, book: Rulebook, cards: Iterable[Card]) -> list[Card]:
    """Those that go on the pile, or answer the stack if there is one."""
    if game.stack:
        return [card for card in cards if game.stack.unit in book.face[card.face].answers]
    colors, face = (game.color, None), game.top and game.top.face
    return [card for card in cards if card.color in colors or card.face == face]


def require_fit(game: Game, book: Rulebook, card: Card) -> None:
    if fitting(game, book, (card,)):
        return
    if stack := game.stack:
        answers = [face.title for face in book.faces if stack.unit in face.answers]
        owed = f"a stack of {stack.amount}"
        raise Refusal(
            "owed", f"{stack.player} faces {owed}: answer with {listed(answers)}, or press"
        )
    top = game.top or card
    if top.color:
        pile, options = book.name_of(top), [top.color, book.face[top.face].title]
    else:
        pile, options = f"{book.name_of(top)} called {game.color}", [str(game.color)]
    name = book.name_of(card)
    raise Refusal(
        "no-match",
        f"{name[0].upper()}{name[1:]} does not go on {pile}: "
        f"play {listed(map(_with_article, [*options, book.wild_word]))}, or press",
    )


def _with_article(word: str) -> str:
    return f"an {word}" if word[0] in "AEIOU8" else f"a {word}"


def face_of(book: Rulebook, card: Card) -> Face:
    face = book.face.get(card.face)
    if face is None or (card.color is not None if face.wild else card.color not in book.colors):
        raise Refusal("unknown-card", f"{card} is not a card in {book.title}")
    return face


def _require_color(book: Rulebook, face: Face, card: Card, color: str | None) -> None:
    if face.wild and color not in book.colors:
        raise Refusal(
            "needs-color", f"{face.title} calls a colour: add --color {listed(book.colors)}"
        )
    if not face.wild and color not in (None, card.color):
        raise Refusal("not-wild", f"Only a {book.wild_word} calls a colour")


def require_choices(game: Game, book: Rulebook, player: str, move: Play, *, shed: bool) -> None:
    """Check all that comes with a card. With `shed`, any card may have others beneath it."""
    face = book.face[move.card.face]
    _require_color(book, face, move.card, move.color)
    if "at" in face.needs and move.at in (None, player):
        others = [name for name in game.players if name != player]
        raise Refusal("needs-player", f"{face.title} picks another player: --at {listed(others)}")
    if "to" in face.needs and move.to not in ("left", "right"):
        raise Refusal("needs-direction", f"{face.title} needs --to left or --to right")
    if move.at and "at" not in face.needs:
        raise Refusal("no-choice", f"{face.title} does not pick a player: drop --at")
    if move.to and "to" not in face.needs:
        raise Refusal("no-choice", f"{face.title} does not pick a direction: drop --to")
    if move.beneath and not shed and "with" not in face.needs:
        raise Refusal("no-choice", f"{face.title} is played alone: drop --with")
    if not game.hands[player]:
        raise Refusal("too-many", f"{player} holds no cards: deal some, or put the count right")
    if not 0 <= move.beneath < game.hands[player]:
        raise Refusal(
            "too-many",
            f"{player} holds {counted(game.hands[player], 'card')}, so at most "
            f"{game.hands[player] - 1} can go beneath; if that is wrong, use count",
        )


def lay_down(game: Game, book: Rulebook, player: str, move: Play) -> list[Effect]:
    called = move.call or game.called == player
    take_turn(game)
    left = game.hands[player] - 1 - move.beneath
    game.set_hand(player, left)
    game.discards += 1 + move.beneath
    game.top, game.color = move.card, move.card.color or move.color
    game.phase, game.turn = "play", game.after(player)
    if left == 1 and not called:
        game.catchable = player
    effects: list[Effect] = [calls.announcement(book, player)] if left == 1 and move.call else []
    if action := book.face[move.card.face].action:
        effects += action(game, player, move)
    return effects


def start(game: Game, book: Rulebook, move: Start) -> Effects:
    """A start card acts as if the dealer had played it."""
    if game.phase != "start":
        raise Refusal("wrong-phase", "This round has its start card already")
    face = face_of(book, move.card)
    if not face.may_start:
        raise Refusal("bad-start", f"{face.title} cannot start a round: turn up another card")
    _require_color(book, face, move.card, move.color)
    game.top, game.color = move.card, move.card.color or move.color
    game.phase, game.turn = "play", game.after(game.dealer)
    game.discards, game.tray = 1, max(0, game.tray - 1)
    game.play_has_begun()
    if face.action is None or face.needs:
        return ()
    effects = face.action(game, game.dealer, Play(move.card, move.color))
    if face.action is reverse:
        game.turn = game.dealer
    return effects


def skip(game: Game, player: str, move: Play) -> Effects:
    game.turn = game.after(player, 2)
    return ()


def reverse(game: Game, player: str, move: Play) -> Effects:
    game.step = -game.step
    game.turn = player if len(game.players) == 2 else game.after(player)
    return ()


def pass_hands(game: Game, receivers: dict[str, str]) -> Effects:
    game.hands = game.hands | {to: game.hands[giver] for giver, to in receivers.items()}
    game.catchable = None
    for giver in receivers:
        game.has_a_hand(giver)
    return [PassHands(receivers)]
