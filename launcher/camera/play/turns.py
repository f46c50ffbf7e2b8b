"""Entering a card that was laid: as the start card, as a play, or as a correction of the table."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from launcher.camera.play.connection import TableConnection, phrase
from launcher.camera.play.ledger import CardStatus, LaidCard
from launcher.views.shapes import StateJson
from rules.cards import ANY_COLOR, Card
from rules.common_moves import Play, SetTable, Start, move_words
from rules.effects import Hit, Throw
from rules.referee import decide, new_game
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.state import LEFT, RIGHT, Phase

CHANCE_TO_CANCEL_S = 3.0
BENEATH_WAIT_S = 8.0
MOST_BENEATH = 20  # Above this, the buttons would count in tens.


class _NotEntered(Exception):
    """Nobody answered a question about the card, or its move was cancelled or refused."""

    def __init__(self, status: CardStatus) -> None:
        self.status = status


class CardEntry:
    """The questions and the move for one card, during one turn."""

    def __init__(self, table: TableConnection, book: Rulebook, laid: LaidCard, card: Card) -> None:
        self._table, self._laid, self._card = table, laid, card
        self._face = book.face[card.face]
        self._needs = self._face.needs_under(table.state["house"])
        self._color = ANY_COLOR if self._face.wild else None

    async def run(self, is_covered: Callable[[], bool]) -> CardStatus:
        """Return the card's new status. `is_covered` says whether a later card lies on it."""
        try:
            if self._table.state["phase"] == "start":
                return await self._start()
            if self._has_lost_track():
                return await self._recover(is_covered)
            return await self._play()
        except _NotEntered as error:
            self._table.say("camera.play.not-entered", card=self._card)
            return error.status

    async def _start(self) -> CardStatus:
        laid, card = self._laid, self._card
        laid.was_turned_up = True
        if laid.lies_on and not laid.lies_on.was_turned_up:  # It lies on last round's cards.
            words = phrase("camera.play.is-start", card=card)
            if await self._table.ask("yes-no", words) != "yes":
                laid.was_turned_up = False
                return CardStatus.VOID
        if not self._face.may_start:
            self._table.say("camera.play.cannot-start", card=card)
            return CardStatus.VOID
        move = Start(card, self._color)
        if victims := _thrown_at(self._table.state, move):
            await self._offer_to_cancel("camera.play.hits", victims[0])
        return await self._enter(move)

    def _has_lost_track(self) -> bool:
        """Whether play has evidently gone on without being entered."""
        below = self._laid.lies_on
        if self._laid.was_found or (below and below.status is CardStatus.MISSED):
            return True
        return self._pile_differs_from_table() and not self._possible_players()

    def _pile_differs_from_table(self) -> bool:
        below = self._laid.lies_on
        return bool(self._laid.instead_of) or not below or below.status is not CardStatus.ENTERED

    async def _recover(self, is_covered: Callable[[], bool]) -> CardStatus:
        """Ask whose turn it is, and go on from this card. A later card makes that pointless."""
        words = phrase("camera.play.lost", card=self._card)
        player = await self._table.ask("who", words, read_back=True, unless=is_covered)
        if is_covered():
            self._table.withdraw_question()
            return CardStatus.MISSED
        if player is None:
            raise _NotEntered(CardStatus.MISSED)
        return await self._enter(SetTable(self._card, self._color, player, seen=True))

    def _possible_players(self) -> list[str]:
        """The player on turn, the next player after a draw, and anybody who can jump in."""
        state, card = self._table.state, str(self._card)
        can = state["can"]
        offers = {state["turn"] or "": can["play"], _next_player(state): can["play_next"]}
        players = [player for player, cards in offers.items() if card in cards]
        return list(dict.fromkeys([*players, *(can["jump_in"] if card == state["top"] else [])]))

    async def _play(self) -> CardStatus:
        state, card, players = self._table.state, self._card, self._possible_players()
        if not state["can"]["play"] and (state["owes"] or state["phase"] == "roll"):
            return CardStatus.WAITING
        if not players:
            return await self._reject()
        player = players[0]
        if len(players) > 1:
            player = await self._require("who", phrase("camera.play.whose", card=card), players)
        move = await self._with_choices(Play(card, self._color, by=player, seen=True), player)
        victims = _thrown_at(self._table.state, move)
        if victims == [player]:
            await self._offer_to_cancel("camera.play.last-card", player)
        elif len(victims) == 1:
            await self._offer_to_cancel("camera.play.hits", victims[0])
        elif victims or self._pile_differs_from_table():
            await self._offer_to_cancel("event.played", player)
        return await self._enter(move)

    async def _with_choices(self, move: Play, player: str) -> Play:
        """Ask for what the card needs: the number of cards beneath it, a player, or a side."""
        if most := min(self._most_beneath(player), MOST_BENEATH):
            words = [*phrase("camera.play.beneath"), f"--most={most}"]
            beneath = await self._table.ask("how-many", words, seconds=BENEATH_WAIT_S)
            move = replace(move, beneath=beneath or 0)
        state = self._table.state
        is_last = state["counted"] and state["hands"][player] == 1 + move.beneath
        if "at" in self._face.needs or ("at" in self._needs and not is_last):
            others = [name for name in state["hands"] if name != player]
            move = replace(move, at=others[0])
            if len(others) > 1:
                about = "camera.play.at" if "at" in self._face.needs else "camera.play.swap"
                # A card that throws gets its own chance to cancel, so that needs no reading back.
                words, read_back = phrase(about, card=move.card), not _thrown_at(state, move)
                target = await self._require("who", words, others, read_back=read_back)
                move = replace(move, at=target)
        if "to" in self._needs:
            sides = "side.left", "side.right"
            side = await self._require("which", phrase("camera.play.side"), sides)
            move = replace(move, to=side.removeprefix("side."))
        return move

    def _most_beneath(self, player: str) -> int:
        """The most cards that may lie under this one. `can` says so only for the player on turn."""
        state = self._table.state
        if player == state["turn"]:
            return int(max(state["can"]["beneath"].get(str(self._card), [0])))
        most = state["hands"][player] - 1 if state["counted"] else MOST_BENEATH
        return most if "with" in self._needs else 0

    async def _reject(self) -> CardStatus:
        """Name a card that does not fit. If it is a forbidden last card, its player owns up."""
        state = self._table.state
        player = _next_player(state) if state["phase"] == "drawn" else state["turn"]
        has_one_card = state["counted"] and player in state["can"]["own-up"]
        if player and has_one_card and not self._face.may_be_last and state["phase"] != "discard":
            await self._offer_to_cancel("camera.play.last-card", player)
            await self._table.run("own-up", player)
            self._table.say("camera.play.take-back", player=player)
        else:
            self._table.say("camera.play.misfit", card=self._card)
        return CardStatus.VOID

    async def _require(self, *question: Any, read_back: bool = False) -> str:
        """Ask a question without whose answer the card cannot be entered."""
        answer = await self._table.ask(*question, read_back=read_back)
        if answer is None:
            raise _NotEntered(CardStatus.MISSED)
        return str(answer)

    async def _offer_to_cancel(self, message_id: str, player: str) -> None:
        """Announce the move. Only a hold cancels it, as a player who is hit presses from habit."""
        words = [*phrase(message_id, card=self._card, player=player), "--by-hold"]
        if not await self._table.ask("cancel", words, seconds=CHANCE_TO_CANCEL_S):
            raise _NotEntered(CardStatus.VOID)

    async def _enter(self, move: Play | Start | SetTable) -> CardStatus:
        result = await self._table.run(*move_words(move))
        if not result["ok"]:
            raise _NotEntered(CardStatus.VOID)
        if owned_up := [event for event in result["events"] if event["type"] == "owned-up"]:
            self._table.say("camera.play.take-back", player=owned_up[0]["player"])
            return CardStatus.VOID
        has_thrown = result["state"]["held"] or any(step["do"] != "aim" for step in result["did"])
        if not has_thrown:
            self._table.play_tick()
            self._laid.undoable_at = result["state"]["marks"]["entry"]
        return CardStatus.ENTERED


def _next_player(state: StateJson) -> str:
    players = list(state["hands"])
    step = 1 if state["direction"] == "left" else -1
    return players[(players.index(state["turn"] or "") + step) % len(players)]


def _thrown_at(state: StateJson, move: Play | Start) -> list[str]:
    """The players who would get cards at once, found by trying the move on a copy of the game."""
    players = list(state["hands"])
    game = replace(
        new_game(state["game"], players, edition=state["edition"], house=state["house"]),
        hands=state["hands"],
        uncounted=not state["counted"],
        dealer=state["dealer"] or players[-1],
        step=LEFT if state["direction"] == "left" else RIGHT,
    )
    if isinstance(move, Play):
        phase: Phase = "discard" if state["phase"] == "discard" else "play"
        game = replace(game, phase=phase, turn=move.by, top=move.card)  # Now the card matches.
    try:
        _, consequences = decide(game, move)
    except Refusal:
        return []
    return [item.player for item in consequences if isinstance(item, Hit | Throw) and item.player]
