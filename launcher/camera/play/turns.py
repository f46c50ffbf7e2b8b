"""Trying a card on a copy of the table, to learn whether it throws, and at whom."""

from dataclasses import replace

from launcher.camera.play.connection import NotYet, TableConnection, phrase, question
from launcher.camera.play.ledger import CardStatus, LaidCard
from launcher.views.shapes import ResultJson, StateJson
from rules.cards import ANY_COLOR, Card
from rules.common_moves import Play, SetTable, Start, move_words
from rules.effects import Hit, Throw
from rules.engine import house_rules
from rules.games.madone import die_face_name
from rules.referee import decide, new_game
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.state import LEFT, RIGHT, Phase


def thrown_at(state: StateJson, move: Play | Start) -> list[str]:
    """The players who would get cards at once. That the card fits is taken for granted."""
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
        game = replace(game, phase=phase, turn=move.by, top=move.card)
    try:
        _, consequences = decide(game, move)
    except Refusal:
        return []
    return [item.player for item in consequences if isinstance(item, Hit | Throw) and item.player]


# JOINED: Asking for the moves that no card shows: a die, keeping one's cards, and who was last.


BETWEEN_CARDS = "between cards"
"""What these questions are about. Each is put once a turn, until that is forgotten."""

RACE_WAIT_S = 8.0
_ROLL_FOR_ME = "camera.play.roll-for-me"


def ask_for_the_die(line: TableConnection, book: Rulebook) -> bool:
    """Like the next, it says whether a move was made."""
    if not line.state["can"]["roll"]:
        return False
    faces = {_ROLL_FOR_ME: [], **{die_face_name(face).id: [face] for face in book.die}}
    answer = line.ask(BETWEEN_CARDS, question("which", phrase("camera.play.die"), faces))
    return answer is not None and line.run("roll", *faces[answer])["ok"]


def ask_while_no_card_waits(line: TableConnection) -> bool:
    state = line.state
    if state["phase"] == "discard":
        words = phrase("camera.play.keep", player=state["turn"] or "")
        keeps = line.ask(BETWEEN_CARDS, question("yes-no", words)) == "yes"
        return keeps and line.run("keep")["ok"]
    if state["can"]["last"]:
        asked = question("who", phrase("camera.play.slowest"), seconds=RACE_WAIT_S)
        slowest = line.ask(BETWEEN_CARDS, asked)
        return slowest is not None and line.run("last", slowest)["ok"]
    return False


# JOINED: What a card on the pile comes to: the start card, a play, a misfit, or a lost thread.


BENEATH_WAIT_S = 8.0
MOST_BENEATH = 20  # past this, the buttons would count in tens


class Unanswered(Exception):
    """Nobody said what the card needs, or somebody cancelled it."""

    def __init__(self, fate: CardStatus) -> None:
        self.fate = fate


class CardEntry:
    """One attempt to settle one card. `NotYet` ends it, and the answers are kept for the next."""

    def __init__(self, line: TableConnection, book: Rulebook, laid: LaidCard, card: Card) -> None:
        self._line, self._state, self._laid, self._card = line, line.state, laid, card
        self._face = book.face[card.face]
        self._needs = house_rules.needs(self._state["house"], self._face)
        self._color = ANY_COLOR if self._face.wild else None

    def settle(self, *, is_covered: bool) -> CardStatus:
        """`is_covered` says that another card is waiting on top of it."""
        try:
            if self._state["phase"] == "start":
                return self._start()
            if self._is_astray():
                return CardStatus.MISSED if is_covered else self._recover()
            return self._play()
        except Unanswered as unanswered:
            self._line.say("camera.play.not-entered", card=self._card)
            return unanswered.fate

    def _start(self) -> CardStatus:
        laid, card = self._laid, self._card
        laid.was_turned_up = True
        if laid.lies_on and not laid.lies_on.was_turned_up:  # the last round's cards are there
            asked = question("yes-no", phrase("camera.play.is-start", card=card))
            if self._line.ask(laid, asked) != "yes":
                laid.was_turned_up = False
                return CardStatus.VOID
        if not self._face.may_start:
            self._line.say("camera.play.cannot-start", card=card)
            return CardStatus.VOID
        move = Start(card, self._color)
        if victims := thrown_at(self._state, move):
            self._warn("camera.play.hits", victims[0])
        return self._enter(move)

    def _is_astray(self) -> bool:
        """Whether the pile has evidently gone on without the table."""
        below = self._laid.lies_on
        if self._laid.was_found or (below and below.fate is CardStatus.MISSED):
            return True
        return self._is_out_of_step() and not self._may_play()

    def _is_out_of_step(self) -> bool:
        below = self._laid.lies_on
        return bool(self._laid.instead_of) or below is None or below.fate is not CardStatus.ENTERED

    def _recover(self) -> CardStatus:
        words = phrase("camera.play.lost", card=self._card)
        player = self._needed(question("who", words, read_back=True))
        return self._enter(SetTable(self._card, self._color, player, seen=True))

    def _may_play(self) -> list[str]:
        """Whose card it could be. After a draw, that is the drawer's or the next player's.

        The top card's twin may be anybody's who can jump in.
        """
        turn, can = self._state["turn"] or "", self._state["can"]
        offers = {turn: can["play"], _next_player(self._state): can["play_next"]}
        players = [player for player, cards in offers.items() if str(self._card) in cards]
        jumpers = can["jump_in"] if str(self._card) == self._state["top"] else []
        return list(dict.fromkeys([*players, *jumpers]))

    def _play(self) -> CardStatus:
        state, card, players = self._state, self._card, self._may_play()
        if not state["can"]["play"] and (state["owes"] or state["phase"] == "roll"):
            raise NotYet
        if not players:
            return self._misfit()
        player = players[0]
        if len(players) > 1:
            player = self._needed(question("who", phrase("camera.play.whose", card=card), players))
        move = self._with_choices(Play(card, self._color, by=player, seen=True), player)
        victims = thrown_at(state, move)
        if victims == [player]:
            self._warn("camera.play.last-card", player)
        elif len(victims) == 1:
            self._warn("camera.play.hits", victims[0])
        elif victims or self._is_out_of_step():
            self._warn("event.played", player)
        return self._enter(move)

    def _with_choices(self, move: Play, player: str) -> Play:
        state, needs = self._state, self._needs
        if most := min(self._most_beneath(player), MOST_BENEATH):
            words = phrase("camera.play.beneath")
            asked = question("how-many", words, most=most, seconds=BENEATH_WAIT_S)
            move = replace(move, beneath=self._line.ask(self._laid, asked) or 0)
        is_last = state["counted"] and state["hands"][player] == 1 + move.beneath
        if "at" in self._face.needs or ("at" in needs and not is_last):
            others = [name for name in state["hands"] if name != player]
            move = replace(move, at=others[0])
            if len(others) > 1:
                about = "camera.play.at" if "at" in self._face.needs else "camera.play.swap"
                words = phrase(about, card=move.card)
                # A card that throws gets its own chance to cancel.
                asked = question("who", words, others, read_back=not thrown_at(state, move))
                move = replace(move, at=self._needed(asked))
        if "to" in needs:
            sides = "side.left", "side.right"
            side = self._needed(question("which", phrase("camera.play.side"), sides))
            move = replace(move, to=side.removeprefix("side."))
        return move

    def _most_beneath(self, player: str) -> int:
        """`can` tells it only for the player on turn."""
        state = self._state
        if player == state["turn"]:
            return int(max(state["can"]["beneath"].get(str(self._card), [0])))
        most = state["hands"][player] - 1 if state["counted"] else MOST_BENEATH
        return most if "with" in self._needs else 0

    def _misfit(self) -> CardStatus:
        state = self._state
        player = _next_player(state) if state["phase"] == "drawn" else state["turn"]
        has_one_card = state["counted"] and player in state["can"]["own-up"]
        is_stuck = has_one_card and not self._face.may_be_last
        if player and is_stuck and state["phase"] != "discard":
            self._warn("camera.play.last-card", player)
            self._line.run("own-up", player)
            self._line.say("camera.play.take-back", player=player)
        else:
            self._line.say("camera.play.misfit", card=self._card)
        return CardStatus.VOID

    def _needed(self, asked: tuple[str, ...]) -> str:
        answer = self._line.ask(self._laid, asked)
        if answer is None:
            raise Unanswered(CardStatus.MISSED)
        return str(answer)

    def _warn(self, message_id: str, player: str) -> None:
        words = phrase(message_id, card=self._card, player=player)
        if not self._line.is_let_through(self._laid, words):
            raise Unanswered(CardStatus.VOID)

    def _enter(self, move: Play | Start | SetTable) -> CardStatus:
        result = self._line.run(*move_words(move))
        if not result["ok"]:
            raise Unanswered(CardStatus.VOID)
        if owned_up := [event for event in result["events"] if event["type"] == "owned-up"]:
            self._line.say("camera.play.take-back", player=owned_up[0]["player"])
            return CardStatus.VOID
        if not _has_thrown(result):
            self._line.confirm()
            self._laid.undoable_at = result["state"]["marks"]["entry"]
        return CardStatus.ENTERED


def _next_player(state: StateJson) -> str:
    players = list(state["hands"])
    step = 1 if state["direction"] == "left" else -1
    return players[(players.index(state["turn"] or "") + step) % len(players)]


def _has_thrown(result: ResultJson) -> bool:
    return bool(result["state"]["held"]) or any(step["do"] != "aim" for step in result["did"])
