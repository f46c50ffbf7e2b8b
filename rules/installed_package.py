"""One installed package of games, and what has become of it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, ClassVar

from rules.refusal import Refusal, refusal
from rules.wording import Message

_MOST_PROBLEM_CHARS = 300


class InvalidPackageError(Exception):
    """A package has broken a rule of docs/games.md. The text is for its programmer."""


class Supervisor:
    """How a program guards against packages that hang. This one does nothing."""

    def hang_record(self, package: "Package") -> str | None:
        """The file that says that it has hung before, in which case it is not imported."""
        return None

    def running(self, package: "Package") -> AbstractContextManager[None]:
        """Entered around each call into its code, on any thread."""
        return nullcontext()


class Package:
    """One entry point, as `MODULE:NAME`. With a `problem` it is set aside until a restart."""

    supervisor: ClassVar[Supervisor] = Supervisor()

    def __init__(self, name: str, target: str) -> None:
        self.name, self.target = name, target
        self.games: list[str] = []  # each as `new` would be given it
        self.problem: str | None = None
        self.hang_record: str | None = None

    @property
    def warning(self) -> Message:
        if self.hang_record:
            return Message("package.hung", package=self.name, file=self.hang_record)
        return Message("package.set-aside", package=self.name, problem=self.problem or "")

    def to_data(self) -> dict[str, Any]:
        return dict(vars(self))

    def refusal(self) -> Refusal:
        return refusal("set-aside", package=self.name, problem=self.problem or "")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Whatever goes wrong inside, even `sys.exit`, sets it aside and comes out as a refusal."""
        with self.supervisor.running(self):
            try:
                yield
            except BaseException as error:
                if is_ctrl_c(error):
                    raise
                self.set_aside(error)
                raise self.refusal() from None

    def set_aside(self, error: BaseException) -> None:
        """Only the first problem is kept, and logged."""
        import logging

        if self.problem is None:
            self.problem = _one_line(error)
            log = logging.getLogger(__name__)
            log.addHandler(logging.NullHandler())  # a shell shows the warning, and no traceback
            log.warning("%s", self.warning, exc_info=error if error.__traceback__ else None)


def is_ctrl_c(error: BaseException) -> bool:
    """Whether it is a `KeyboardInterrupt` that came from a signal, and not from a `raise`."""
    if type(error) is not KeyboardInterrupt or not (origin := error.__traceback__):
        return False
    from opcode import opname

    while origin.tb_next:
        origin = origin.tb_next
    return opname[origin.tb_frame.f_code.co_code[origin.tb_lasti]] != "RAISE_VARARGS"


def _one_line(error: BaseException) -> str:
    from traceback import format_exception_only

    text = str(error) if type(error) is InvalidPackageError else format_exception_only(error)[-1]
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    return " ".join(words)[:_MOST_PROBLEM_CHARS]
