"""The follower's connection to the table: its state, commands, announcements and questions."""

import types
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any

from launcher.commands.quoting import join_words
from launcher.views.shapes import EventJson, ResultJson, StateJson
from rules.cards import Card
from rules.games import GAMES
from rules.rulebook import Rulebook

Send = Callable[[str, Mapping[str, object] | None], ResultJson]
"""A function that runs a command line, provided that the state has the expected values."""

Step = tuple[Any, ...]
"""A piece of the follower's work: an async function, followed by its arguments."""

_QUESTION_S = 60.0


@types.coroutine
def next_message() -> Generator[None, None, None]:
    """Suspend a step until the follower has handled another message, sighting or retry."""
    yield


def _message_words(message_id: str, params: Mapping[str, str | int | Card]) -> list[str]:
    """A message of the catalogue, as words for the commands `ask` and `announce`."""
    words = [message_id]
    for name, value in params.items():
        flag = {Card: "--card", int: "--number"}.get(type(value), "--text")
        words += [flag, f"{name}={value}"]
    return words


def card_named(book: Rulebook | None, name: str | None) -> Card | None:
    return next((card for card in book.cards if str(card) == name), None) if book else None


class TableConnection:
    """The table as the follower knows it. The state comes only from the event stream."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._state: StateJson | None = None
        self._awaited_seq = 0
        self._own_events: set[int] = set()
        self._question_id: int | None = None
        self._question: list[str] = []  # This is the command that asked it.
        self._is_awaited = False
        self._answered: EventJson | None = None
        self._stage = ["settled"]
        self.entering: list[str] = []  # These are the words of `sighting` while a card is delayed.

    @property
    def state(self) -> StateJson:
        assert self._state
        return self._state

    @property
    def book(self) -> Rulebook | None:
        """The game's rulebook. There is none in free play, or before the first state."""
        state = self._state
        return state and GAMES.get(state["game"], {}).get(state["edition"] or "")

    @property
    def is_up_to_date(self) -> bool:
        """Whether the state includes the effect of the follower's latest command."""
        return self._state is not None and self._state["seq"] >= self._awaited_seq

    def stop_awaiting(self) -> None:
        """Take the state as up to date. A daemon that lost power may never reach that `seq`."""
        self._awaited_seq = 0

    def on_state(self, state: StateJson) -> None:
        self._state = state

    def on_answered(self, event: EventJson) -> None:
        if self._question_id == event["question"]:
            self._question_id = None
            self._answered = None if event["why"] == "outdated" else event

    def on_missed_events(self) -> None:
        """Withdraw the question, since its answer may have been missed. It is then asked again."""
        self.withdraw_question()
        self._own_events.clear()

    def is_own(self, event: EventJson) -> bool:
        """Whether one of the follower's commands caused the event. Call this once for each."""
        own = event["n"] in self._own_events
        self._own_events.discard(event["n"])
        return own

    def try_run(self, *words: str, expect: Mapping[str, object] | None = None) -> ResultJson | None:
        """Run a command. Return None if the table is busy, holds cards or has moved on."""
        same_turn = {"marks": {"turn": self.state["marks"]["turn"]}}
        result = self._send(join_words(list(words)), expect or same_turn)
        if not result["ok"]:
            now = result["state"]
            is_temporary = not now or now["held"] or result["error"]["code"] in ("stale", "busy")
            return None if is_temporary else result
        self._own_events.update(event["n"] for event in result["events"])
        self._awaited_seq = result["state"]["seq"]
        return result

    async def run(self, *words: str, expect: Mapping[str, object] | None = None) -> ResultJson:
        """Run a command as soon as the table is ready for it. The result may be a refusal."""
        while (result := self.try_run(*words, expect=expect)) is None:
            await next_message()
        return result

    def say(self, message_id: str, **params: str | int | Card) -> None:
        self._send(join_words(["announce", *_message_words(message_id, params)]), None)

    def report_stage(self, words: list[str], *, again: bool = False) -> None:
        """Send `sighting` if the stage has changed. The table uses it to interpret presses."""
        if words != self._stage or (again and words != ["settled"]):
            self._stage = words
            self._send(join_words(["sighting", *words]), None)

    def play_tick(self) -> None:
        self._send("announce --effect tick", None)

    async def ask(
        self,
        kind: str,
        message_id: str,
        options: Iterable[object] = (),
        *,
        most: int | None = None,
        seconds: float = _QUESTION_S,
        read_back: bool = False,
        unless: Callable[[], bool] = lambda: False,
        **params: str | int | Card,
    ) -> Any:
        """Wait for the answer. It is None if the question expires, or `unless` becomes true.

        While the lid is open the question is withdrawn, because the menu needs the buttons.
        """
        command = ["ask", kind, *_message_words(message_id, params), f"--seconds={seconds}"]
        command += [f"--option={option}" for option in options]
        command += [f"--most={most}"] if most else []
        command += [] if read_back else ["--at-once"]
        self._answered = None
        if command != self._question:  # An abandoned step may have left this very question open.
            self.withdraw_question()
            self._question = command
        while not (self._answered or unless()):
            self._is_awaited = self.state["fault"] != "lid-open"
            must_ask = self._is_awaited and self._question_id is None
            if must_ask and (result := self.try_run(*command)):
                if not result["ok"]:
                    return None
                self._question_id = result["events"][0]["question"]
            await next_message()
        self.withdraw_question()
        return self._answered and self._answered["answer"]

    def withdraw_unless_awaited(self) -> None:
        """Withdraw the open question, unless a step has waited for it since the last call."""
        if not self._is_awaited:
            self.withdraw_question()
        self._is_awaited = False

    def withdraw_question(self) -> None:
        question_id, self._question_id = self._question_id, None
        if question_id is not None:
            self._send(f"answer --cancel --question {question_id}", None)
