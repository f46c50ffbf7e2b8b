"""Running the installer with nobody watching, and telling afterwards why it failed."""

import re
import subprocess
import sys
from collections import deque
from collections.abc import Sequence

from launcher.install.system import program_environment

# apt, pip, git and Python use these words when they cannot reach a server.
_UNREACHABLE = re.compile(
    "temporary failure (in name resolution|resolving)|could not resolve|name or service not known"
    "|network is unreachable|no route to host|(could not|unable to|failed to) connect to (?!bus)"
    "|failed to establish a new connection|connection timed out",
    re.IGNORECASE,
)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_KEPT_LINES = 30


class RecordingRunner:
    """Runs programs for a `TargetSystem`, and keeps the last lines that they printed."""

    def __init__(self) -> None:
        self.last_lines: deque[str] = deque(maxlen=_KEPT_LINES)

    def __call__(self, command: Sequence[str]) -> int:
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**program_environment(), "LC_ALL": "C.UTF-8", "GIT_TERMINAL_PROMPT": "0"},
            encoding="utf-8",
            errors="replace",
            umask=0o022,
        ) as program:
            for line in program.stdout or ():
                if line := without_logins(line.rstrip()):
                    print(line, file=sys.stderr, flush=True)
                    self.last_lines.append(line)
        return program.returncode

    def explain(self, error: Exception) -> str:
        """What the programs printed last, followed by the error."""
        return "\n".join([*self.last_lines, without_logins(str(error))])


def means_no_internet(explanation: str) -> bool:
    return _UNREACHABLE.search(explanation) is not None


def without_logins(text: str) -> str:
    """Remove the user name and password from every URL."""
    return _URL_LOGIN.sub("", text)
