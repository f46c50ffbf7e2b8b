"""What the guest is made with: this computer's tools, its package sources, and the cache."""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[4]
INSIDE = CHECKOUT / "tests/e2e/vm/inside"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "launcher-vm"
SUITE = "bookworm"
PIP = (sys.executable, "-m", "pip", "--quiet")
FOR_THE_GUEST = ("--only-binary=:all:", "--python-version=3.11")
_PACKAGE_OF = {
    "qemu-system-x86_64": "qemu-system-x86",
    "qemu-img": "qemu-utils",
    "mmdebstrap": "mmdebstrap",
    "fakeroot": "fakeroot",
    "mke2fs": "e2fsprogs",
    "depmod": "kmod",
    "cpio": "cpio",
    "dpkg-scanpackages": "dpkg-dev",
    "gcc-12": "gcc-12",
    "make": "make",
    "git": "git",
    **({"newuidmap": "uidmap"} if os.name == "posix" and os.geteuid() else {}),
}
_PATH = f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin"


class HostError(Exception):
    """This computer cannot make the guest. The message says what to do."""


def check_host():
    is_debian_12 = sys.platform == "linux" and (
        platform.freedesktop_os_release().get("VERSION_CODENAME") == SUITE
    )
    if not is_debian_12 or platform.machine() != "x86_64":
        raise HostError(
            "The guest is made from this computer's own packages, so it must run Debian 12 on "
            "x86-64. A container will do."
        )
    if missing := [
        name for tool, name in _PACKAGE_OF.items() if not shutil.which(tool, path=_PATH)
    ]:
        raise HostError(f"The guest needs more tools: sudo apt-get install {' '.join(missing)}")


def run(*command, **more):
    """Return what the command printed."""
    words = [str(word) for word in command]
    environment = {**os.environ, "PATH": _PATH}
    done = subprocess.run(words, capture_output=True, text=True, env=environment, **more)
    if done.returncode:
        raise HostError(f"`{' '.join(words)}` failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def debian_sources():
    """The lines of a sources.list for the Debian archives that this computer's apt uses."""
    line = "deb $(REPO_URI) $(RELEASE) main"
    wanted = ("Created-By: Packages", "Origin: Debian", "Component: main")
    lines = sorted(set(run("apt-get", "indextargets", "--format", line, *wanted).splitlines()))
    if not lines:
        raise HostError("apt knows of no Debian archive: sudo apt-get update")
    return lines


def cached(name, inputs, make):
    """A folder that `make(folder)` fills, once for these inputs. A path counts by its bytes."""
    parts = [each.read_bytes() if isinstance(each, Path) else each for each in inputs]
    folder = CACHE / f"{name}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            print(f"Making {folder}", flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            (folder / "done").touch()
    return folder
