"""Entering a card that was laid: as the start card, as a play, or as a correction of the table."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

from launcher.camera.play.connection import TableConnection, card_named, next_message
from launcher.camera.play.pile_record import CardStatus, LaidCard, OwnPlay, PileRecord, set_status
from launcher.views.shapes import StateJson
from rules.cards import ANY_COLOR
from rules.common_moves import Play, SetTable, Start, move_words
from rules.effects import Hit, Throw
from rules.games import rulebook_of
from rules.referee import decide, new_game
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.state import LEFT, RIGHT, Phase

BEFORE_A_PENALTY_S = 0.7  # A card that is reached for within this time throws nothing.
IN_DOUBT_S = 3.0  # People get this long to take back a card that may be a mistake.
NEXT_DISCARD_S = 3.0  # A card that follows a Discard All within this time is discarded with it.
ONE_PLAYER_S = 1.5  # Cards that follow each other this quickly may be one player's.
BRIEF_QUESTION_S = 8.0
MOST_BENEATH = 20  # Above this, the buttons would count in tens.


class _UnansweredError(Exception):
    """Nobody answered a question without which the card cannot be entered."""


class CardEntry:
    """The questions and the move for one card, during one turn."""

    def __init__(self, table: TableConnection, book: Rulebook, pile: PileRecord) -> None:
        laid = pile.waiting[0]
        assert laid.card
        self._table, self._pile, self._laid, self._card = table, pile, laid, laid.card
        self._face = book.face[laid.card.face]
        self._needs = self._face.needs_under(table.state["house"])
        self._color = ANY_COLOR if self._face.wild else None

    async def run(self) -> CardStatus:
        """Return the card's new status."""
        try:
            if self._table.state["phase"] == "start":
                return await self._start()
            if self._has_lost_track():
                return await self._recover()
            return await self._play()
        except _UnansweredError:
            self._table.say("camera.play.not-entered", card=self._card)
            return CardStatus.MISSED

    async def _start(self) -> CardStatus:
        table, laid, card = self._table, self._laid, self._card
        laid.was_turned_up = True
        on_old_pile = laid.lies_on and not laid.lies_on.was_turned_up
        if on_old_pile and await table.ask("yes-no", "camera.play.is-start", card=card) != "yes":
            laid.was_turned_up = False
            return CardStatus.IGNORED
        if not self._face.may_start:
            table.say("camera.play.cannot-start", card=card)
            return CardStatus.IGNORED
        move = Start(card, self._color)
        if victims := _thrown_at(table.state, move):
            await self._announce("camera.play.hits", victims[0], BEFORE_A_PENALTY_S, victims)
        return await self._enter(move)

    def _has_lost_track(self) -> bool:
        """Whether play has evidently gone on without being entered."""
        below = self._laid.lies_on
        if self._laid.was_found or (below and below.status is CardStatus.MISSED):
            return True
        return self._pile_differs_from_table() and not self._possible_players()

    def _pile_differs_from_table(self) -> bool:
        below = self._laid.lies_on
        return bool(self._laid.expected) or not below or below.status is not CardStatus.ENTERED

    async def _recover(self) -> CardStatus:
        """Ask whose turn it is, and go on from this card. A later card makes that pointless."""
        player = await self._table.ask(
            "who", "camera.play.lost", card=self._card, read_back=True, unless=self._is_covered
        )
        if self._is_covered():
            return CardStatus.MISSED
        if player is None:
            raise _UnansweredError
        return await self._enter(SetTable(self._card, self._color, player, seen=True))

    def _is_covered(self) -> bool:
        return len(self._pile.waiting) > 1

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
        if "with" in self._needs and await self._undo_earlier_discards():
            return CardStatus.WAITING  # It is played again, by the player who laid those.
        player = await self._choose("who", "camera.play.whose", players, card=card)
        beneath, later = self._laid.beneath, self._laid.discards or []
        if "with" in self._needs and not beneath and self._laid.discards is None:
            later = await self._later_discards(player)
        move = Play(card, self._color, beneath=beneath + len(later), by=player, seen=True)
        move = await self._with_choices(move, player)
        victims, is_in_doubt = _thrown_at(self._table.state, move), self._pile_differs_from_table()
        seconds = IN_DOUBT_S if is_in_doubt else BEFORE_A_PENALTY_S
        if victims == [player]:
            await self._announce("camera.play.last-card", player, IN_DOUBT_S, victims)
        elif len(victims) == 1:
            await self._announce("camera.play.hits", victims[0], seconds, victims)
        elif victims or is_in_doubt:
            await self._announce("event.played", player, seconds, victims)
        status = await self._enter(move)
        set_status(later, status)
        self._laid.discards = later
        return status

    def _is_discard(self, laid: LaidCard) -> bool:
        return {card.color for card in laid.candidates} == {self._card.color}

    async def _undo_earlier_discards(self) -> bool:
        """Ask whether the quick plays before a Discard All were part of it. If so, undo them."""
        table, laid, plays = self._table, self._laid, list[OwnPlay]()
        entry = table.state["marks"]["entry"]
        while laid.pause_s < ONE_PLAYER_S and (below := laid.lies_on) and not self._laid.beneath:
            play = below.play
            if not (play and play.player and below.can_undo(entry) and self._is_discard(below)):
                break
            laid, plays, entry = below, [play, *plays], play.before["entry"]
        if not plays:
            return False
        answer = await table.ask(
            "yes-no",
            "camera.play.all-from",
            player=plays[0].player,
            count=len(plays) + 1,
            seconds=BRIEF_QUESTION_S,
            unless=self._is_covered,
        )
        entry = plays[-1].after["entry"]
        for _ in plays if answer == "yes" else ():
            result = table.try_run("undo", expect={"marks": {"entry": entry}})
            if result and result["ok"]:
                entry = result["state"]["marks"]["entry"]
                self._laid.beneath += 1
        return self._laid.beneath > 0

    async def _later_discards(self, player: str) -> list[LaidCard]:
        """Wait for the cards of its colour that are laid one at a time on a Discard All.

        Taking one back ends the wait, so the next player can lay a card again that came too soon.
        """

        def belongs(laid: LaidCard) -> bool:
            return laid.pause_s < NEXT_DISCARD_S and self._is_discard(laid)

        pile, later, most = self._pile, list[LaidCard](), self._most_beneath(player)
        if most and not self._is_covered():
            self._table.say("camera.play.discard-more", player=player)
            pile.still_since_s = pile.now_s
        while len(later) < most:
            await self._hold(NEXT_DISCARD_S, [], until=lambda: pile.waiting[1:] != later)
            now = list(takewhile(belongs, pile.waiting[1:]))[:most]
            if len(now) <= len(later):
                return now
            later[:] = now
        return later

    async def _with_choices(self, move: Play, player: str) -> Play:
        """Ask for what the card needs: the number of discards for the die, a player or a side."""
        state = self._table.state
        most = self._most_beneath(player) if state["counted"] else 0
        if state["phase"] == "discard" and most:
            beneath = await self._table.ask(
                "how-many", "camera.play.beneath", most=most, seconds=BRIEF_QUESTION_S
            )
            move, state = replace(move, beneath=beneath or 0), self._table.state
        is_last = state["counted"] and state["hands"][player] == 1 + move.beneath
        if "at" in self._face.needs or ("at" in self._needs and not is_last):
            others = [name for name in state["hands"] if name != player]
            question = "camera.play.at" if "at" in self._face.needs else "camera.play.swap"
            move = replace(move, at=await self._choose("who", question, others, card=move.card))
        if "to" in self._needs:
            side = await self._choose("which", "camera.play.side", ["side.left", "side.right"])
            move = replace(move, to=side.removeprefix("side."))
        return move

    def _most_beneath(self, player: str) -> int:
        state = self._table.state
        return min(state["hands"][player] - 1, MOST_BENEATH) if state["counted"] else MOST_BENEATH

    async def _reject(self) -> CardStatus:
        """Name a card that does not fit. If it is a forbidden last card, its player owns up."""
        state = self._table.state
        player = _next_player(state) if state["phase"] == "drawn" else state["turn"]
        has_one_card = state["counted"] and player in state["can"]["own-up"]
        if player and has_one_card and not self._face.may_be_last and state["phase"] != "discard":
            await self._announce("camera.play.last-card", player, IN_DOUBT_S, [player])
            await self._table.run("own-up", player)
            self._table.say("camera.play.take-back", player=player)
        else:
            self._table.say("camera.play.misfit", card=self._card)
        return CardStatus.IGNORED

    async def _choose(self, kind: str, message_id: str, options: list[str], **params: Any) -> str:
        """Return the only option, or else ask. Without an answer, the card is not entered."""
        if len(options) == 1:
            return options[0]
        if (answer := await self._table.ask(kind, message_id, options, **params)) is None:
            raise _UnansweredError
        return str(answer)

    async def _announce(self, message_id: str, player: str, seconds: float, hit: list[str]) -> None:
        """Name the move, and wait. No button cancels it, but taking the card back ends the step."""
        self._table.say(message_id, card=self._card, player=player)
        await self._hold(seconds, hit, until=self._is_covered)

    async def _hold(self, seconds: float, hit: list[str], until: Callable[[], bool]) -> None:
        """Wait for some seconds, and then for any hand to leave. The Launcher turns to `hit`."""
        pile, began_s, due_s = self._pile, self._pile.now_s, math.inf
        while (hit and self._table.state["question"]) or (  # Nothing is thrown during the menu.
            not until() and (pile.now_s < due_s or pile.moving_since_s is not None)
        ):
            self._table.entering = ["entering", *(f"--at={player}" for player in hit[:1])]
            await next_message()
            if pile.now_s != began_s:  # The time may have been out of date until this frame.
                due_s = min(due_s, pile.now_s + seconds)
        self._table.entering = []

    async def _enter(self, move: Play | Start | SetTable) -> CardStatus:
        result = await self._table.run(*move_words(move))
        if not result["ok"]:
            self._table.say("camera.play.not-entered", card=self._card)
            return CardStatus.IGNORED
        if owned_up := [event for event in result["events"] if event["type"] == "owned-up"]:
            self._table.say("camera.play.take-back", player=owned_up[0]["player"])
            return CardStatus.IGNORED
        before, after = self._table.state, result["state"]
        has_thrown = bool(after["held"]) or any(step["do"] != "aim" for step in result["did"])
        if not has_thrown:
            self._table.play_tick()
        player = (move.by if isinstance(move, Play) else None) or ""
        called_earlier = player in self._pile.callers and self._face.may_be_last
        has_called = called_earlier and player in before["called"]
        marks = before["marks"], after["marks"]
        play = OwnPlay(player, *marks, has_thrown, has_called, called_earlier)
        self._laid.play = self._pile.latest_play = play
        return CardStatus.ENTERED


def _next_player(state: StateJson) -> str:
    players = list(state["hands"])
    step = 1 if state["direction"] == "left" else -1
    return players[(players.index(state["turn"] or "") + step) % len(players)]


def _thrown_at(state: StateJson, move: Play | Start) -> list[str]:
    """The players who would get cards at once, found by trying the move on a copy of the game."""
    players = list(state["hands"])
    try:
        game = replace(
            new_game(state["game"], players, edition=state["edition"]),
            house=tuple(state["house"]),
            hands=state["hands"],
            uncounted=not state["counted"],
            dealer=state["dealer"] or players[-1],
            step=LEFT if state["direction"] == "left" else RIGHT,
        )
        if isinstance(move, Play):  # No colour is in force in the copy, so any card matches.
            phase: Phase = "discard" if state["phase"] == "discard" else "play"
            top = card_named(rulebook_of(game), state["top"])
            game = replace(game, phase=phase, turn=move.by, top=top)
        _, consequences = decide(game, move)
    except Refusal:
        return []
    return [item.player for item in consequences if isinstance(item, Hit | Throw) and item.player]
