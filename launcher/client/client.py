"""`launcher.connect()`, the Python API for your own programs, and the objects that it returns."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

from launcher.client.daemon import Daemon, find_remote
from launcher.errors import LauncherError, NoAnswerError, NoDaemonError, UsageError
from launcher.paths import find_home
from launcher.views.language import TABLE_LANGUAGE, read_language
from launcher.views.shapes import EventJson, ResultJson


class _Fields(dict[str, Any]):
    """A JSON object whose keys are also attributes. Type checkers see only the declared ones."""

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            try:
                return self[name]
            except KeyError:
                raise AttributeError(f"{type(self).__name__} has no {name!r}") from None


class State(_Fields):
    """The table at one moment. docs/api.md has every field, as in `state["sim"]["tray"]`."""

    seq: int
    game: str
    phase: str
    turn: str | None
    direction: str
    top: str | None
    color: str | None
    hands: dict[str, int]
    scores: dict[str, int]
    drinks: dict[str, int]
    catchable: str | None
    winner: str | None
    can: dict[str, Any]
    prompt: str
    fault: str | None
    advice: str | None
    held: int
    busy: bool


class Event(_Fields):
    """Something that happened. docs/api.md has each type's fields, as in `event["cards"]`."""

    n: int
    type: str

    @property
    def player(self) -> str | None:
        return self.get("player")

    @property
    def text(self) -> str | None:
        return self.get("text")


class Step(_Fields):
    """One thing that the machine did, or that a player must do by hand."""

    do: Literal["aim", "hit", "throw", "draw", "press", "put-back"]
    player: str | None

    @property
    def cards(self) -> int:
        return int(self.get("cards", 0))


class Result(_Fields):
    """The result of a command. It is `unfinished` if a fault holds some of its cards."""

    did: list[Step]
    say: list[str]
    events: list[Event]
    unfinished: bool
    state: State


class RefusedError(LauncherError):
    """The table refused a command, which changed nothing. `code` says why."""


class Backend(Protocol):
    """A daemon, or a private mock."""

    def send(self, line: str, seq: int | None = None) -> ResultJson: ...

    def events_after(self, n: int, timeout_s: float | None) -> Generator[EventJson, None, None]: ...

    def close(self) -> None: ...


class Client:
    """A table's commands, state and events. `connect` makes one, and any thread may use it."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self._is_closed = backend, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(self, line: str, *, seq: int | None = None) -> Result:
        """Run a command, such as `"play red 5"`, and return once its cards are thrown.

        With the `seq` of a state, it is refused as `stale` if the table has moved on since.
        Raises `RefusedError`; `NoDaemonError` if it could not be sent; and `NoAnswerError` if
        it was sent and may have run. It is never sent again.
        """
        if self._is_closed:
            raise NoDaemonError("This client is closed")
        answer = self._backend.send(line, seq)
        if not answer["ok"]:
            code, message = answer["error"]["code"], answer["error"]["message"]
            raise (NoAnswerError if code == NoDaemonError.code else RefusedError)(message, code)
        return Result(
            answer,
            did=[Step(step) for step in answer["did"]],
            events=[Event(event) for event in answer["events"]],
            state=State(answer["state"]),
        )

    def state(self) -> State:
        """The table as it is now, in mid-throw too."""
        return self.run("status").state

    def events(
        self, after: Result | Event | int | None = None, *, timeout: float | None = None
    ) -> Iterator[Event]:
        """Iterate over the events from now on, or `after` a result, an event or an event's `n`.

        It ends once none has come for `timeout` seconds. It waits for a daemon that restarts,
        and raises `NoDaemonError` if there is still none by then. Where events have been lost,
        it gives one of the type `behind`: read the state.
        """
        if after is None:
            after = self.run("status")
        if isinstance(after, Result):
            if "last_event" not in after:
                raise NoDaemonError("The daemon is an older release: upgrade it to follow events")
            after = int(after["last_event"])
        return self._events(after.n if isinstance(after, Event) else after, timeout)

    def close(self) -> None:
        """End a mock, and any wait for events. A daemon and its game go on."""
        self._is_closed = True
        self._backend.close()

    def _events(self, n: int, timeout_s: float | None) -> Iterator[Event]:
        with closing(self._backend.events_after(n, timeout_s)) as events:
            yield from map(Event, events)


def connect(
    url: str | None = None,
    *,
    token: str | None = None,
    mock: bool = False,
    settings: str | None = None,
    language: str | None = None,
) -> Client:
    """A client of this computer's daemon, of the one at `url`, or of a private `mock`.

    `url` and `token` default to `LAUNCHER_URL` and `LAUNCHER_TOKEN`, and `url` may be the page's
    link, with the token in it. A mock takes its `settings` as TOML text, and reads no file.
    Sentences are in English, or in `language`. Raises `NoDaemonError` if none answers.
    """
    if language and language != TABLE_LANGUAGE:
        language = read_language(language)
    if mock:
        if url is not None or token is not None:
            raise UsageError("A mock is private: give it no url or token")
        from launcher.client.mock import MockTable  # This is slow, as it is a whole Launcher.

        return Client(MockTable(settings or "", language))
    if settings is not None:
        raise UsageError("A daemon has its own settings: only a mock takes them")
    remote = find_remote(url, token)
    if token is not None and remote is None:
        raise UsageError("A token is for a remote daemon: give its url too")
    client = Client(Daemon(remote or find_home(), language))
    client.state()
    return client
