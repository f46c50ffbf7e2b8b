"""Which move a button makes in a game: a call, a catch, the next deal, or a plain press."""

from rules.common_moves import Call, Catch, Deal, Press
from rules.games import rulebook_of
from rules.state import Game

ButtonMove = Call | Catch | Deal | Press


def move_for(game: Game, player: str | None, *, can_deal: bool) -> ButtonMove:
    """The move that this player's seat button makes now. With no player, it is the big button."""
    if player and (claim := _call_or_catch(game, player)):
        return claim
    is_next_round = bool(game.rounds) and game.phase == "start"
    if can_deal and is_next_round and set(game.undealt) == set(game.players):
        return Deal()
    return Press(player)


def is_between_rounds(game: Game) -> bool:
    """Whether a refereed game waits for scores, for a deal or for its start card."""
    is_waiting = game.phase in ("score", "start") and not game.penalties
    return is_waiting and rulebook_of(game).refereed


def _call_or_catch(game: Game, player: str) -> Call | Catch | None:
    if game.catchable == player or _may_call_unchecked(game, player):
        return Call(player)
    if game.catchable and (player != game.on_button or len(game.players) == 2):
        return Catch(game.catchable)
    return None


def _may_call_unchecked(game: Game, player: str) -> bool:
    """Whether the player has just played, may hold one card, and has not called yet."""
    if not game.last_play or game.last_play.player != player:
        return False
    may_hold_one = game.hands[player] == 1 or player in game.uncertain_players
    return may_hold_one and player not in (*game.protected, *game.caught)
