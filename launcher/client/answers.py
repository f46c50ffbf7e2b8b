"""What `connect()` gives back: the API's JSON objects, whose fields are also attributes."""

from typing import TYPE_CHECKING, Any, Literal

from launcher.errors import LauncherError


class _Fields(dict[str, Any]):
    """A dict. Hidden from type checkers, any key is an attribute: they know the declared ones."""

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
    """Something that happened. docs/events.md has each type's fields, as in `event["cards"]`."""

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
    """What a command came to. It is `unfinished` if a fault holds some of its cards."""

    did: list[Step]
    say: list[str]
    events: list[Event]
    unfinished: bool
    state: State


class RefusedError(LauncherError):
    """The table refused a command, which changed nothing. `code` says why."""
