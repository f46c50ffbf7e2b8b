"""The status of one installed package of games, and the handling of its errors."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass, field
from opcode import opname
from traceback import format_exception_only
from typing import Any, ClassVar

from rules.refusal import Refusal, refusal
from rules.wording import Message

_MAX_PROBLEM_CHARS = 300

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())  # The shell shows a package's warning, but no traceback.


class PackageError(Exception):
    """A package has broken a rule of docs/games.md. The text is meant for its programmer."""


class Supervisor:
    """The hooks with which a program detects packages that hang. This default does nothing."""

    def hang_record(self, package: "Package") -> str | None:
        """The file that records an earlier hang, if any. Such a package is not imported."""
        return None

    def running(self, package: "Package") -> AbstractContextManager[None]:
        """A context that is entered around each call into a package, on any thread."""
        return nullcontext()


@dataclass(eq=False)
class Package:
    """One entry point of an installed package.

    Once it has a `problem`, it is set aside: no new game can use it until the next restart.
    """

    supervisor: ClassVar[Supervisor] = Supervisor()

    name: str
    target: str  # The entry point, as `MODULE:NAME`.
    games: list[str] = field(default_factory=list)  # Its games, as typed after `new`.
    problem: str | None = None
    hang_record: str | None = None

    @property
    def warning(self) -> Message:
        if self.hang_record:
            return Message("package.hung", package=self.name, file=self.hang_record)
        return Message("package.set-aside", package=self.name, problem=self.problem or "")

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    def refusal(self) -> Refusal:
        return refusal("set-aside", package=self.name, problem=self.problem or "")

    @contextmanager
    def catching_errors(self) -> Iterator[None]:
        """Turn any exception, even `SystemExit`, into a refusal, and set the package aside."""
        with self.supervisor.running(self):
            try:
                yield
            except BaseException as error:
                if is_ctrl_c(error):
                    raise
                self.set_aside(error)
                raise self.refusal() from None

    def set_aside(self, error: BaseException) -> None:
        """Record and log a problem, unless the package already has one."""
        if self.problem is None:
            self.problem = _one_line(error)
            log.warning("%s", self.warning, exc_info=error if error.__traceback__ else None)


def is_ctrl_c(error: BaseException) -> bool:
    """Whether this is a `KeyboardInterrupt` from a signal, and not from a `raise` statement."""
    if type(error) is not KeyboardInterrupt or not (origin := error.__traceback__):
        return False
    while origin.tb_next:
        origin = origin.tb_next
    return opname[origin.tb_frame.f_code.co_code[origin.tb_lasti]] != "RAISE_VARARGS"


def _one_line(error: BaseException) -> str:
    text = str(error) if type(error) is PackageError else format_exception_only(error)[-1]
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    return " ".join(words)[:_MAX_PROBLEM_CHARS]
