"""Playing a card in any refereed game: checking it, laying it down, and running its action."""

from collections.abc import Iterable, Mapping

from rules.cards import ANY_COLOR, Card, card_name, color_name
from rules.common_moves import Play, Start
from rules.effects import Consequence
from rules.engine import calls
from rules.events import (
    AlreadySeen,
    Called,
    ColorCalled,
    HandsPassed,
    JumpedIn,
    Played,
    Reversed,
    Skipped,
    Started,
)
from rules.house_rules import JUMP_IN, SEVEN_ZERO
from rules.refusal import refusal
from rules.rulebook import Consequences, Face, Rulebook
from rules.state import BaseGame, Draft, FrozenDict, LastPlay
from rules.wording import Message, WordList, Words


def require_turn(game: Draft, by: str | None, phases: tuple[str, ...] = ("play",)) -> str:
    """Return the player on turn. Refuse in any other phase, or if `by` is somebody else."""
    if game.turn is None or game.phase not in phases:
        raise refusal(f"wrong-phase.{game.phase}")
    if by and by != game.turn:
        raise refusal("out-of-turn", player=game.turn, other=by)
    return game.turn


def confirm_seen_card(game: Draft, book: Rulebook, move: Play) -> Consequences:
    """Handle a person repeating the camera's last entry. They may add a wild's colour."""
    game.just_seen = False
    events: list[Consequence] = [AlreadySeen(move.card)]
    if game.color is None and move.color in book.colors:
        game.color = move.color
        events.append(ColorCalled(move.color))
    return events


def prepare_for_missed_card(game: Draft, book: Rulebook, move: Play) -> None:
    """Make the game accept a card that was played earlier and not entered."""
    calls.require_play(game)
    player, face = move.by or game.turn, face_of(book, move.card)
    if game.phase != "discard" or player != game.turn:
        game.phase = "play"
    if game.stack and (game.stack.player != player or game.stack.unit not in face.answers):
        game.stack = None
    game.turn, game.penalties = player, ()


def may_jump_in(game: BaseGame) -> bool:
    """Whether a card that is identical to the top card could be played out of turn now."""
    is_waiting = game.penalties or game.stack or game.phase not in ("play", "drawn")
    return JUMP_IN in game.house and not is_waiting and bool(game.top and game.top.color)


def jump_in(game: Draft, book: Rulebook, move: Play) -> Consequences:
    """If the move is a valid jump-in, give the turn to its player."""
    player = move.by
    if player is None or player == game.turn or not may_jump_in(game):
        return ()
    if move.card != game.top:
        raise refusal("out-of-turn.jump-in", player=game.turn or "", other=player)
    if is_last_card(game, player, move) and not book.face[move.card.face].may_be_last:
        return ()
    game.phase, game.turn = "play", player
    return [JumpedIn(player)]


def take_turn(game: Draft) -> None:
    """Begin a turn. Calls and catches that belong to the previous turn expire."""
    if game.turn:
        game.mark_dealt(game.turn)
    game.catchable = game.called = game.last_play = None
    game.just_seen = False
    if game.own:
        game.own = game.own.after_turn()


def matching_cards(game: BaseGame, book: Rulebook, cards: Iterable[Card]) -> list[Card]:
    """Those of `cards` that match the pile, or that answer the stack if there is one."""
    if game.stack:
        return [card for card in cards if game.stack.unit in book.face[card.face].answers]
    if game.top and game.color is None:
        return list(cards)
    colors, face = (game.color, None), game.top and game.top.face
    return [card for card in cards if card.color in colors or card.face == face]


def require_match(game: Draft, book: Rulebook, card: Card) -> None:
    if matching_cards(game, book, [card]):
        return
    if stack := game.stack:
        answers = WordList(face.title for face in book.faces if stack.unit in face.answers)
        raise refusal("owed.stack", player=stack.player, count=stack.amount, answers=answers)
    top, color = game.top or card, color_name(game.color or "")
    fits: list[Words] = [color, book.face[top.face].title] if top.color else [color]
    pile = card_name(top)
    raise refusal(
        "no-match",
        card=card_name(card),
        top=pile if top.color else Message("card.called", card=pile, color=color),
        choices=WordList(Message("card.any", kind=kind) for kind in (*fits, book.wild_word)),
    )


def face_of(book: Rulebook, card: Card) -> Face:
    face = book.face.get(card.face)
    if face is None or (card.color is not None if face.wild else card.color not in book.colors):
        raise refusal("unknown-card", card=str(card), game=book.title)
    return face


def require_color(book: Rulebook, face: Face, card: Card, color: str | None) -> None:
    if face.wild and color not in (*book.colors, ANY_COLOR):
        raise refusal("needs-color", face=face.title, colors=WordList(map(color_name, book.colors)))
    if not face.wild and color not in (None, card.color):
        raise refusal("not-wild", wild=book.wild_word)


def color_in_force(card: Card, called: str | None) -> str | None:
    return card.color or (None if called == ANY_COLOR else called)


def is_last_card(game: BaseGame, player: str, move: Play) -> bool:
    """Whether this play is known to empty the player's hand."""
    return move.out or game.known_hand_size(player) == 1 + move.beneath


def may_cover_others(game: BaseGame, face: Face) -> bool:
    """Whether more cards may be laid down beneath this one."""
    return game.phase == "discard" or "with" in face.needs


def require_choices(game: Draft, book: Rulebook, player: str, move: Play) -> None:
    """Check the options of a play: its colour, player, side and number of cards."""
    face = book.face[move.card.face]
    require_color(book, face, move.card, move.color)
    _require_player_and_side(game, player, move, face)
    if move.beneath and not may_cover_others(game, face):
        raise refusal("no-choice.beneath", face=face.title)
    _require_out_or_not_out(game, player, move, face)
    cards = None if move.out else game.known_hand_size(player)
    if cards is None:
        if not 0 <= move.beneath < len(book.deck):
            raise refusal("too-many.deck", most=len(book.deck) - 1)
    elif not cards:
        raise refusal("too-many.empty", player=player)
    elif not 0 <= move.beneath < cards:
        raise refusal("too-many", player=player, count=cards, most=cards - 1)


def _require_out_or_not_out(game: Draft, player: str, move: Play, face: Face) -> None:
    """After a call, require `out` or `not_out` for a card that acts differently when last."""
    if move.out and move.not_out:
        raise refusal("usage.out")
    it_matters = calls.passes_hands(game, face.name) or not face.may_be_last
    if it_matters and _may_be_last(game, player, move) and not move.seen:
        raise refusal("needs-out", player=player)


def _may_be_last(game: Draft, player: str, move: Play) -> bool:
    """Whether the player has called, and nobody has said if this card is their last."""
    return game.uncounted and player in game.protected and not (move.out or move.not_out)


def _require_player_and_side(game: Draft, player: str, move: Play, face: Face) -> None:
    """Check that a player and a side are given if, and only if, the card needs them."""
    picks = "at" in face.needs_under(game.house)
    if picks and move.at in (None, player):
        # A last 7 swaps nothing, so it may name a player or not.
        may_be_last = (game.uncounted and not move.not_out) or is_last_card(game, player, move)
        if "at" in face.needs or not may_be_last:
            others = [name for name in game.players if name != player]
            raise refusal("needs-player", face=face.title, players=WordList(others))
    if "to" in face.needs and move.to not in ("left", "right"):
        raise refusal("needs-direction", face=face.title)
    if move.at and not picks:
        raise refusal("no-choice.player", face=face.title)
    if move.to and "to" not in face.needs:
        raise refusal("no-choice.direction", face=face.title)


def lay_down(game: Draft, book: Rulebook, player: str, move: Play) -> list[Consequence]:
    """Move a checked card from the hand to the pile, pass the turn on, and run its action."""
    called = move.call or game.called == player
    may_be_last = _may_be_last(game, player, move)
    take_turn(game)
    face = book.face[move.card.face]
    game.just_seen, game.seen_from = move.seen, player if move.seen else None
    if move.seen and may_cover_others(game, face) and player not in game.in_doubt:
        game.in_doubt = (*game.in_doubt, player)  # The camera cannot count the cards beneath.
    left = game.hands[player] - 1 - move.beneath
    if move.out:
        game.tray, left = max(0, game.tray + left), 0  # The surplus goes back to the tray.
    elif game.uncounted:
        left = max(1, left)  # Nobody goes out on a guessed count.
    game.set_hand(player, left)
    # Cards hidden beneath another make a count too high, never too low, so a count of one is right.
    is_count_known = not game.uncounted and (left == 1 or player not in game.in_doubt)
    game.watched = move.seen and not (move.calls_heard and is_count_known)
    game.end_protection(player)
    if player in game.caught:
        game.caught = tuple(name for name in game.caught if name != player)
    if game.uncounted or game.watched:
        game.last_play = LastPlay(player, may_be_last)
        if called and left:
            calls.protect(game, player)
    game.discards += 1 + move.beneath
    game.top, game.color = move.card, color_in_force(move.card, move.color)
    game.phase, game.turn = "play", game.after(player)
    if left == 1 and not (called or game.watched or game.uncounted):
        game.catchable = player
    played: list[Consequence] = [Played(player, move.card, game.color, move.beneath)]
    if game.color and not move.card.color:
        played.append(ColorCalled(game.color))
    if move.call and left and (left == 1 or game.uncounted):
        played.append(Called(player, book.call_word))
    if face.action:
        played += face.action(game, player, move)
    elif SEVEN_ZERO in game.house and game.hands[player]:
        played += _seven_or_zero(game, player, move)
    return played


def _seven_or_zero(game: Draft, player: str, move: Play) -> Consequences:
    if move.card.face == "7" and move.at:
        return pass_hands(game, {player: move.at, move.at: player})
    if move.card.face != "0":
        return ()
    if player in game.in_doubt:
        # If this was really their last card, no hands were passed. So every count is uncertain.
        game.in_doubt = game.players
    return pass_hands(game, {name: game.after(name) for name in game.players})


def start(game: Draft, book: Rulebook, move: Start) -> Consequences:
    """Turn up the start card, which acts as if the dealer had played it."""
    if game.phase != "start":
        raise refusal("wrong-phase.started")
    face = face_of(book, move.card)
    if not face.may_start:
        raise refusal("bad-start", face=face.title)
    require_color(book, face, move.card, move.color)
    game.top, game.color = move.card, color_in_force(move.card, move.color)
    game.phase, game.turn = "play", game.after(game.dealer)
    game.discards, game.tray = 1, max(0, game.tray - 1)
    game.mark_play_begun()
    started: list[Consequence] = [Started(move.card, game.color)]
    if game.color and face.wild:
        started.append(ColorCalled(game.color))
    if face.action and not face.needs:
        started += face.action(game, game.dealer, Play(move.card, move.color))
    if face.action is reverse:
        game.turn = game.dealer
    return started


def skip(game: Draft, player: str, move: Play) -> Consequences:
    game.turn = game.after(player, 2)
    return [Skipped(game.after(player))]


def reverse(game: Draft, player: str, move: Play) -> Consequences:
    game.step = -game.step
    game.turn = player if len(game.players) == 2 else game.after(player)
    return [Reversed(game.direction)]


def pass_hands(game: Draft, receivers: Mapping[str, str]) -> Consequences:
    game.hands = {**game.hands, **{to: game.hands[giver] for giver, to in receivers.items()}}
    game.catchable = None
    game.in_doubt = tuple(receivers.get(name, name) for name in game.in_doubt)
    for giver in receivers:
        game.mark_dealt(giver)
        game.end_protection(giver)
    return [HandsPassed(FrozenDict(receivers))]
