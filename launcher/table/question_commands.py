"""The handlers of `ask`, `answer`, `announce` and `sighting`, by which programs tell the table."""

import re
from collections.abc import Callable, Sequence

from launcher.commands import types as commands
from launcher.limits import MAX_OPTIONS
from launcher.table.question_types import (
    ChanceToCancel,
    HoldToCancel,
    HowMany,
    Option,
    Question,
    Which,
    Who,
    YesNo,
)
from launcher.table.questions import READ_BACK_S, QuestionOptions
from launcher.table.requests import CommandRequest, CommandResult, Snapshot
from launcher.table.seats import find_seat
from launcher.table.table import Table
from rules.cards import card_name
from rules.games import every_rulebook
from rules.parsing.names import find_player
from rules.refusal import refusal
from rules.wording import ENGLISH, Message, WordList, Words
from rules.wording.catalogue import catalogue
from rules.wording.messages import PARAMETER

USUAL_WAIT_S = 20.0
_IMPLIED = {"drink", "drinks"}  # The translator fills these parameters in.


class QuestionCommands:
    """The handlers of these commands. None of them is queued, or kept in the journal."""

    def __init__(self, table: Table) -> None:
        self._table, self._questions = table, table.questions
        table.add_immediate(commands.Ask, self._ask)
        table.add_immediate(commands.GiveAnswer, self._answer)
        table.add_immediate(commands.Announce, self._announce)
        table.add_immediate(commands.Sighting, self._sighting)

    async def _ask(self, ask: commands.Ask, request: CommandRequest) -> CommandResult:
        with self._table.record_immediate(request) as events:
            now = self._table.snapshot()
            self._questions.ask(_question(ask, now), _question_options(ask, now))
        return CommandResult(self._table.snapshot(), tuple(events))

    async def _answer(self, answer: commands.GiveAnswer, request: CommandRequest) -> CommandResult:
        with self._table.record_immediate(request) as events:
            question = self._questions.open
            if answer.cancel == (answer.value is not None):
                raise refusal("usage.answer")
            if not question or answer.question_id not in (None, question.id):
                raise refusal("stale.question")
            if answer.value is None:
                self._questions.cancel()
            else:
                self._questions.answer(answer.value)
        return CommandResult(self._table.snapshot(), tuple(events))

    async def _announce(
        self, announce: commands.Announce, request: CommandRequest
    ) -> CommandResult:
        message_id, effect = announce.message_id, announce.effect
        with self._table.record_immediate(request) as events:
            if effect is not None and not re.fullmatch(r"[a-z0-9-]{1,32}", effect):
                raise refusal("usage.effect")
            if not (message_id or effect):
                raise refusal("usage.announce")
            self._questions.announce(
                _message_with_parameters(message_id, announce) if message_id else None, effect
            )
        return CommandResult(self._table.snapshot(), tuple(events))

    async def _sighting(
        self, sighting: commands.Sighting, request: CommandRequest
    ) -> CommandResult:
        """Note a card that the camera has yet to enter, and turn to its victim meanwhile."""
        table, card = self._table, self._table.sighted_card
        with table.record_immediate(request):
            if sighting.at and table.game is None:
                raise refusal("no-game")
            seat = find_seat(table.game, table.settings, sighting.at) if sighting.at else None
            had_victim = card.victim is not None
            card.report(sighting.stage, seat[0] if seat else None)
            if not (table.busy or table.queue.fault or table.host_status.switching_off):
                if seat:
                    table.machine.aim_soon(seat[1], warn=True)
                elif had_victim:
                    table.seating.face_next_player(warn=True)
                table.machine_changed()
        return CommandResult(table.snapshot())


def _question(ask: commands.Ask, now: Snapshot) -> Question:
    message, given = _message_with_parameters(ask.message_id, ask), list(dict.fromkeys(ask.options))
    if len(given) > MAX_OPTIONS or (ask.kind == "which" and not given):
        raise refusal("usage.options", most=MAX_OPTIONS)
    match ask.kind:
        case "who":
            if now.game is None:
                raise refusal("no-game")
            named = dict.fromkeys(find_player(now.game.players, word) for word in given)
            return Who(message, now.player_options(named or now.game.players))
        case "which":
            return Which(message, tuple(Option(word, _label(word)) for word in given))
        case "how-many":
            if ask.least > ask.most:
                raise refusal("usage.least")
            return HowMany(message, ask.least, ask.most)
        case "yes-no":
            return YesNo(message)
    return HoldToCancel(message) if ask.by_hold else ChanceToCancel(message)


def _question_options(ask: commands.Ask, asked_at: Snapshot) -> QuestionOptions:
    mark = ask.mark or "turn"

    def applies(now: Snapshot) -> bool:
        return mark == "open" or getattr(now.marks, mark) == getattr(asked_at.marks, mark)

    usual_s = READ_BACK_S if ask.kind == "cancel" else USUAL_WAIT_S
    return QuestionOptions(ask.seconds or usual_s, applies, read_back=not ask.at_once)


def _message_with_parameters(message_id: str, command: commands.WithParameters) -> Message:
    params = {
        **_read_pairs(command.texts, str),
        **_read_pairs(command.numbers, _number),
        **_read_pairs(command.cards, _card),
        **_read_pairs(command.messages, _message),
    }
    return _message(message_id, params)


def _read_pairs(pairs: Sequence[str], value_of: Callable[[str], Words]) -> dict[str, Words]:
    params = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise refusal("usage.parameter", text=pair[:40])
        params[name] = value_of(value)
    return params


def _message(message_id: str, params: dict[str, Words] | None = None) -> Message:
    text, params = catalogue(ENGLISH).texts.get(message_id), params or {}
    if text is None:
        raise refusal("usage.message", text=message_id[:40])
    needed = {name for name, _ in PARAMETER.findall("".join(text))}
    if missing := sorted(needed - _IMPLIED - params.keys()):
        raise refusal("usage.parameters", text=message_id, names=WordList(missing, "and"))
    return Message(message_id, **params)


def _number(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        raise refusal("usage.number", text=text[:40])
    return int(text)


def _card(text: str) -> Words:
    """The name of a card of any game, since the camera can be taught with no game started."""
    for book in every_rulebook():
        for card in book.cards:
            if str(card) == text:
                return card_name(card)
    raise refusal("usage.card", text=text[:40])


def _label(option: str) -> Words:
    return _message(option) if "." in option else _card(option)
