"""The report that an owner can send to somebody who helps: settings, findings and logs."""

import json
import platform
import re
import time
from collections.abc import Iterable
from dataclasses import asdict
from importlib import metadata
from typing import Any

from launcher.config.settings import Settings

HIDDEN = "[hidden]"
# Cameras take passwords in any part of an address, so only its scheme and its host are kept.
_ADDRESS = re.compile(r"""(\b\w+://)(?:\S*@)?([^\s/?#"']*)([/?#]\S*)?""")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY.*?(PRIVATE KEY-----|\Z)", re.DOTALL)
_NAMED_SECRET = re.compile(
    r"""(\b(?:token|password|passwd|passphrase|psk|secret)["']?\s*[=:]|\bBearer\b|\bBasic\b).+""",
    re.IGNORECASE,
)


def make_report(
    settings: Settings, findings: Iterable[dict[str, Any]], logs: str, secrets: Iterable[str]
) -> str:
    """The report as text. `secrets` are the values that this process knows to be secret."""
    values, source = asdict(settings), settings.camera.source
    if not re.fullmatch(r"[\w:]+|/[\w/.:-]+", source):
        values["camera"]["source"] = HIDDEN
        secrets = [source, *secrets]
    odds = values.pop("odds")  # This is a name or a table, and not a section.
    sections = {
        "Launcher": [
            f"Version {version()}, on Python {platform.python_version()} and {platform.platform()}",
            time.strftime("Made on %Y-%m-%d at %H:%M:%S %Z"),
        ],
        "Check-up": [
            f"{one['status']:<4}  {one['check']}: {one['detail']}"
            + (f" (fix: {one['fix']})" if one["fix"] else "")
            for one in findings
        ],
        "Settings": [
            f"odds = {json.dumps(odds)}",
            *(
                f"{section}.{key} = {json.dumps(value, ensure_ascii=False)}"
                for section, keys in values.items()
                for key, value in keys.items()
            ),
        ],
        "Logs": [logs],
    }
    text = "\n".join("\n".join([f"== {title} ==", *lines, ""]) for title, lines in sections.items())
    return without_secrets(text, secrets)


def version() -> str:
    try:
        return metadata.version("launcher")
    except metadata.PackageNotFoundError:
        return "unknown"


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Hide the known secrets, and anything that has the shape of one."""
    for secret in filter(None, secrets):
        text = text.replace(secret, HIDDEN)
    # A regular expression holds the GIL, so searching a long log all at once would delay `stop`.
    return "\n".join(map(_line_without_secrets, _PRIVATE_KEY.sub(HIDDEN, text).split("\n")))


def _line_without_secrets(line: str) -> str:
    line = _ADDRESS.sub(lambda found: found[1] + found[2] + f"/{HIDDEN}" * bool(found[3]), line)
    return _NAMED_SECRET.sub(rf"\1 {HIDDEN}", line)
