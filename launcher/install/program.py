"""The virtual environment. A new release is made ready in a copy, while the old one runs.

It is a copy, and not a fresh one, so that it keeps whatever games the owner has installed in it.
"""

from collections.abc import Iterable

from launcher.install.host import Host
from launcher.paths import SERVICE_CONFIG

VENV = "/opt/launcher"
NEW, OLD = f"{VENV}.new", f"{VENV}.old"
SHIPPED = f"{VENV}/share/launcher"  # where the wheel puts the files of systemd/
_PYTHON = (f"{NEW}/bin/python", "-I")
_PIP = (*_PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary")


def prepare(host: Host, source: str, extras: Iterable[str]) -> None:
    """Leave the release in NEW, ready to be moved to VENV."""
    if not host.path(VENV).exists() and host.path(OLD).exists():  # the power went in mid-change
        host.move(OLD, VENV)
    host.remove(OLD)
    host.remove(NEW)
    if host.path(VENV).exists():
        host.run("cp", "--archive", "-H", VENV, NEW)
    # lgpio is the system's, as PyPI has no wheel of it for every Pi.
    host.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", NEW)
    host.run(*_PIP, source)
    # pip can take newer code with the same version number for what it already has.
    host.run(*_PIP, "--force-reinstall", "--no-deps", source)
    for extra in extras:
        is_url = source.startswith("git+")
        wanted = f"launcher[{extra}] @ {source}" if is_url else f"{source}[{extra}]"
        fix = f"the extra `{extra}` may need a 64-bit system, so run this again without it"
        host.run(*_PIP, wanted, if_it_fails=fix)
    host.run(*_PYTHON, "-m", "rules.wording")
    config = ("--config", SERVICE_CONFIG) if host.path(SERVICE_CONFIG).exists() else ()
    trial = (*_PYTHON, "-m", "launcher", "--mock", *config, "status")
    host.run(*trial, if_it_fails="the new release does not run, even on the simulator")
    host.rewrite_scripts(f"{NEW}/bin", NEW, VENV)
    host.run("sync", "--file-system", NEW)
