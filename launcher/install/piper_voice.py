"""Downloading the one Piper voice that the page can add. Its recordings are public domain."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from urllib.request import urlopen

from launcher.appliance.root_tasks import PIPER_VOICE
from launcher.errors import LauncherError
from launcher.install.system import TargetSystem

FOLDER = str(PurePath(PIPER_VOICE).parent)
FOLDER_URL = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium"
SHA256 = {
    f"{PIPER_VOICE}.json": "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    PIPER_VOICE: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
}
_TIMEOUT_S = 60


@contextmanager
def downloaded(system: TargetSystem) -> Iterator[None]:
    """Download whatever is missing of the voice, and remove that again if the block fails."""
    missing = [path for path in SHA256 if not system.path(path).exists()]
    try:
        for path in missing:
            system.write(path, _download(PurePath(path).name, SHA256[path]))
        yield
    except BaseException:
        for path in missing:
            system.remove(path)
        raise


def _download(name: str, sha256: str) -> bytes:
    with urlopen(f"{FOLDER_URL}/{name}", timeout=_TIMEOUT_S) as response:
        data: bytes = response.read()
    if hashlib.sha256(data).hexdigest() != sha256:
        raise LauncherError(f"The download of {name} is not the file that was expected", "install")
    return data
