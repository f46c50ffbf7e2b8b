"""Launcher's source, put in the guest as an owner's clone would leave it."""

import io
import subprocess
import tarfile

from tests.e2e.vm.harness.host import CHECKOUT, HostError, run

FIRST_RELEASE = "97ff12a"


def checkout_files():
    """The working tree's files by path, committed or not, but for those that git ignores."""
    paths = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT).split("\0")
    return {path: (CHECKOUT / path).read_bytes() for path in paths if (CHECKOUT / path).is_file()}


def first_release_files():
    done = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=CHECKOUT, capture_output=True)
    if done.returncode:
        raise HostError(
            f"This clone lacks the first release, {FIRST_RELEASE}: run `git fetch --unshallow`"
        )
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}


def packed(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def clone(guest, files):
    """Make the owner's ~/launcher hold just these files."""
    guest.as_owner("sudo rm -rf launcher; mkdir launcher; tar -xm -C launcher", stdin=packed(files))
