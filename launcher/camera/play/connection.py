"""The follower's line to the table: its state, commands, announcements and questions."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from launcher.commands.quoting import join_words
from launcher.views.shapes import EventJson, ResultJson, StateJson
from rules.cards import Card
from rules.games import GAMES
from rules.rulebook import Rulebook

Send = Callable[[str, Mapping[str, object] | None], ResultJson]
"""Runs a command line if the state is as expected."""

WAIT_S = 60.0
CHANCE_TO_CANCEL_S = 3.0


class NotYet(Exception):
    """The table has to answer, or to settle. The same step is tried again after any news."""


def phrase(message_id: str, **params: str | int | Card) -> tuple[str, ...]:
    """A message of the catalogue, as `ask` and `announce` take it."""
    words = [message_id]
    for name, value in params.items():
        flag = {Card: "--card", int: "--number"}.get(type(value), "--text")
        words += [flag, f"{name}={value}"]
    return tuple(words)


def question(
    kind: str,
    words: tuple[str, ...],
    options: Iterable[object] = (),
    *,
    most: int | None = None,
    seconds: float = WAIT_S,
    read_back: bool = False,
) -> tuple[str, ...]:
    """The command that asks it."""
    asked = ["ask", kind, *words, f"--seconds={seconds}", *(f"--option={o}" for o in options)]
    asked += [] if most is None else [f"--most={most}"]
    return (*asked, *([] if read_back else ["--at-once"]))


class _Asked(NamedTuple):
    about: Hashable
    words: tuple[str, ...]


class TableConnection:
    """Its state comes from the stream alone, so that it is never ahead of the events heard."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._state: StateJson | None = None
        self._awaited_seq = 0
        self._own_events: set[int] = set()
        self._open: tuple[int, _Asked] | None = None
        self._is_still_wanted = False
        self._answers: dict[_Asked, Any] = {}

    @property
    def state(self) -> StateJson:
        assert self._state
        return self._state

    @property
    def book(self) -> Rulebook | None:
        """None in free play."""
        state = self._state
        return state and GAMES.get(state["game"], {}).get(state["edition"] or "")

    @property
    def is_up_to_date(self) -> bool:
        return self._state is not None and self._state["seq"] >= self._awaited_seq

    def stop_awaiting(self) -> None:
        """A daemon that lost power may never reach the `seq` of its last answer."""
        self._awaited_seq = 0

    def hear_state(self, state: StateJson) -> None:
        if self._state and self._state["marks"]["turn"] != state["marks"]["turn"]:
            self._answers.clear()
        self._state = state

    def hear_answer(self, event: EventJson) -> None:
        if self._open and self._open[0] == event["question"]:
            if event["why"] != "outdated":
                self._answers[self._open[1]] = event["answer"]
            self._open = None

    def is_own(self, event: EventJson) -> bool:
        """Whether one of its own commands caused the event. Ask once for each."""
        own = event["n"] in self._own_events
        self._own_events.discard(event["n"])
        return own

    def lose_track(self) -> None:
        """Events were missed, perhaps an answer among them."""
        self.withdraw()
        self._own_events.clear()

    def run(self, *words: str, expect: Mapping[str, object] | None = None) -> ResultJson:
        """Raises `NotYet` if the table has moved on, or holds cards. Other refusals come back."""
        turn = {"marks": {"turn": self.state["marks"]["turn"]}}
        result = self._send(join_words(list(words)), expect or turn)
        if not result["ok"]:
            now = result["state"]
            if not now or now["held"] or result["error"]["code"] in ("stale", "busy"):
                raise NotYet
            return result
        self._own_events.update(event["n"] for event in result["events"])
        self._awaited_seq = result["state"]["seq"]
        return result

    def say(self, message_id: str, **params: str | int | Card) -> None:
        self._send(join_words(["announce", *phrase(message_id, **params)]), None)

    def confirm(self) -> None:
        self._send("announce --effect tick", None)

    def ask(self, about: Hashable, words: tuple[str, ...]) -> Any:
        """The answer, or None if it lapsed or was cancelled. Until then it raises `NotYet`."""
        asked = _Asked(about, words)
        if asked in self._answers:
            return self._answers[asked]
        if self.state["fault"] == "lid-open":  # the way to the menu, which needs the buttons
            raise NotYet
        if not (self._open and self._open[1] == asked):
            self.withdraw()
            result = self.run(*words)
            if not result["ok"]:
                return None
            self._open = result["events"][0]["question"], asked
        self._is_still_wanted = True
        raise NotYet

    def is_let_through(self, about: Hashable, words: tuple[str, ...]) -> bool:
        """Announce something, which a hold cancels. A press must not: victims press by habit."""
        asked = question("cancel", words, seconds=CHANCE_TO_CANCEL_S)
        return bool(self.ask(about, (*asked, "--by-hold")))

    def forget_answers(self, about: Hashable) -> None:
        self._answers = {
            asked: answer for asked, answer in self._answers.items() if asked.about != about
        }

    def withdraw_unless_asked_again(self) -> None:
        """Call it after each attempt: a question that the attempt did not reach is moot."""
        if not self._is_still_wanted:
            self.withdraw()
        self._is_still_wanted = False

    def withdraw(self) -> None:
        was_open, self._open = self._open, None
        if was_open:
            self._send(f"answer --cancel --question {was_open[0]}", None)
