"""Where Launcher is installed from: a checkout, a wheel, a git URL, or a copy already installed."""

import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from launcher.errors import UsageError
from launcher.install.release import INSTALLED_COPIES, VENV

OWN_FOLDER = Path(__file__).parents[2]  # This is a checkout, or else the site-packages folder.
_ADVICE = "give a checkout's folder, a wheel, or a URL that starts with git+"


def find_source(given: str | None) -> str:
    """The source to install. By default it is where this copy came from.

    It is never a bare name, because `launcher` on PyPI is another project.
    """
    source = own_source() if given is None else given
    if source is None or (given is None and not _is_usable(source)):
        if sys.prefix == VENV:  # It came from a prepared card or an update, which is gone now.
            return VENV
        raise UsageError(f"This copy cannot find where it came from: {_ADVICE}")
    if urlsplit(source).scheme in ("https", "ssh"):
        return f"git+{source}"
    if not _is_usable(source):
        raise UsageError(f"Cannot install from {source!r}: {_ADVICE}")
    return source if source.startswith("git+") else str(Path(source).expanduser().resolve())


def is_checkout(folder: Path) -> bool:
    return (folder / "pyproject.toml").is_file() and (folder / "launcher").is_dir()


def own_source() -> str | None:
    """This checkout, or else what pip was given, if it kept a record."""
    if is_checkout(OWN_FOLDER):
        return str(OWN_FOLDER)
    record = json.loads(metadata.distribution("launcher").read_text("direct_url.json") or "{}")
    if "url" not in record:
        return None
    if "vcs_info" not in record:
        return url2pathname(urlsplit(str(record["url"])).path)
    revision = record["vcs_info"].get("requested_revision")
    return f"git+{record['url']}" + (f"@{revision}" if revision else "")


def update_url_for(source: str | None) -> str | None:
    """The URL that the page may install later releases from, with `@BRANCH` if one was named.

    Root runs what it downloads, so only HTTPS will do. A user name or password is left out, as the
    URL is stored where others can read it.
    """
    if source is None:
        return None
    url = urlsplit(source.removeprefix("git+") if source.startswith("git+") else _origin_of(source))
    if url.scheme != "https" or not url.hostname:
        return None
    return f"https://{url.netloc.rpartition('@')[2]}{url.path}"


def _is_usable(source: str) -> bool:
    if source.startswith("git+"):
        return True
    path = Path(source).expanduser().resolve()
    is_wheel = path.suffix == ".whl" and path.is_file()
    return is_wheel or is_checkout(path) or str(path) in INSTALLED_COPIES


def _origin_of(folder: str) -> str:
    """The URL that a checkout was cloned from, or "" if there is none."""
    if not Path(folder, ".git").exists():
        return ""
    command = ["git", "-C", folder, "config", "--get", "remote.origin.url"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    except OSError:  # git is not installed.
        return ""
