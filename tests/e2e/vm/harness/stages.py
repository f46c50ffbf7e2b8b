"""Guest snapshots for the tests to start from: one just booted, and one with Launcher installed."""

import hashlib
import json
import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.e2e.vm.harness.guest import Guest
from tests.e2e.vm.harness.host import CACHE, INSIDE, HostError, cached
from tests.e2e.vm.harness.qemu import shape
from tests.e2e.vm.harness.root import root
from tests.e2e.vm.harness.sources import (
    FIRST_RELEASE,
    checkout_files,
    clone,
    first_release_files,
    packed,
)

INSTALL = "cd launcher; sudo python3 -B -m launcher.install --yes"
# Loading them takes the emulator minutes, so a test that needs one starts it.
_REST_THE_CLIENTS = "systemctl disable --now launcher-voice launcher-camera"
_KEEP_S = 3 * 3600  # another run may still be using an older one
# No test needs these, and each adds to every boot.
_UNNEEDED = (
    "modprobe@{dm_mod,loop,drm,efi_pstore,configfs,fuse}.service "
    "dev-{hugepages,mqueue}.mount sys-kernel-{config,tracing}.mount sys-fs-fuse-connections.mount "
    "proc-sys-fs-binfmt_misc.{automount,mount} "
    "systemd-{binfmt,pstore,update-utmp,update-utmp-runlevel,random-seed}.service"
)


def blank():
    def boot(folder):
        with closing(Guest(folder, root() / "root.img")) as guest:
            guest.wait_until_booted()
            guest.write("/etc/python3.11/sitecustomize.py", customize.read_bytes())
            guest.run(f"bash -c 'systemctl mask {_UNNEEDED}'; sync")
            guest.machine.freeze()

    customize = INSIDE / "sitecustomize.py"
    return cached("blank", [root().name, shape(), customize, _UNNEEDED], boot)


def first_release():
    """The first release never changes, so it is installed only once."""
    files = first_release_files()
    inputs = [blank().name, FIRST_RELEASE]
    return cached("first-release", inputs, lambda folder: _install(folder, files))


def install(run_id):
    """The working tree, installed afresh for each run of the tests."""

    def make(folder):
        files = checkout_files()
        _install(folder, files, "--camera --hotspot", afterwards=_REST_THE_CLIENTS)
        (folder / "files.json").write_text(json.dumps(_digests(files)))

    for old in CACHE.glob("installed-*"):
        with suppress(FileNotFoundError):
            if time.time() - old.stat().st_mtime > _KEEP_S:
                shutil.rmtree(old) if old.is_dir() else old.unlink()
    return cached(f"installed-{blank().name}", [run_id], make)


def _install(folder, files, flags="", afterwards=":"):
    """Follow the manual, in a blank guest. What the installer printed is left in install.log."""
    with closing(Guest(folder, blank())) as guest:
        clone(guest, files)
        (folder / "install.log").write_text(guest.as_owner(f"{INSTALL} {flags} 2>&1").stdout)
        guest.reboot()
        guest.run(afterwards)
        guest.machine.freeze()


def last_installed():
    done = list(CACHE.glob(f"installed-{blank().name}-*/done"))
    if not done:
        raise HostError("No installed guest has been kept: run once without --kept")
    return max(done, key=lambda file: file.stat().st_mtime).parent


def catch_up(folder, installed):
    """Freeze a copy of `installed`, with the code and units that have changed copied over it."""
    files = checkout_files()
    had = json.loads((installed / "files.json").read_text())
    changed = [path for path, digest in _digests(files).items() if had.get(path) != digest]
    code = {path: files[path] for path in changed if path.startswith(("launcher/", "rules/"))}
    units = [path for path in changed if path.startswith("systemd/") and path.endswith(".service")]
    shutil.copy(installed / "install.log", folder)
    with closing(Guest(folder, installed)) as guest:
        guest.as_owner("tar -xm -C launcher", stdin=packed({path: files[path] for path in changed}))
        for unit in units:
            guest.write(f"/etc/systemd/system/{Path(unit).name}", files[unit])
        if code or units:
            guest.run(_OVERWRITE, stdin=packed(code))
        guest.machine.freeze()
    return folder


_OVERWRITE = """
bin=$(dirname "$(realpath /usr/local/bin/launcher)")
cd "$bin"/../lib/python3*/site-packages
tar -xm
"$bin/python" -m compileall -q launcher rules
"$bin/python" -I -m rules.wording
systemctl daemon-reload
systemctl try-restart launcher launcher-voice launcher-camera
"""


def _digests(files):
    return {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}
