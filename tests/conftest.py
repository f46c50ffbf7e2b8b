import signal
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support.daemon import DaemonProcess
from tests.support.packages import forget_packages
from tests.support.table import TableUnderTest

REMOTE = ("LAUNCHER_URL", "LAUNCHER_TOKEN")

# A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path_factory):
    """No test may find a real daemon or config. The path is short enough for a socket."""
    with tempfile.TemporaryDirectory(prefix="launcher-") as folder:
        monkeypatch.setenv("LAUNCHER_HOME", folder)
        monkeypatch.setenv("LAUNCHER_LOCK_FOLDER", str(tmp_path_factory.mktemp("lock")))
        for name in ("GPIOZERO_PIN_FACTORY", "NO_COLOR", "NOTIFY_SOCKET", *REMOTE):
            monkeypatch.delenv(name, raising=False)
        yield Path(folder).resolve()


@pytest.fixture(autouse=True)
def ram_folder(monkeypatch):
    """Where journals keep their RAM logs, which a killed daemon leaves behind."""
    in_ram = "/dev/shm" if Path("/dev/shm").is_dir() else None
    with tempfile.TemporaryDirectory(prefix="launcher-", dir=in_ram) as folder:
        monkeypatch.setenv("RUNTIME_DIRECTORY", folder)
        yield Path(folder)


@pytest.fixture
def make_table():
    with ExitStack() as tables:
        yield lambda *args, **more: tables.enter_context(closing(TableUnderTest(*args, **more)))


@pytest.fixture
def table(make_table):
    """A mock Launcher on virtual time, whose every hit throws two cards."""
    return make_table()


@pytest.fixture
def make_daemon(home):
    with ExitStack() as daemons:

        def start(*args, **more):
            daemon = daemons.enter_context(closing(DaemonProcess(home, *args, **more)))
            return daemon.start()

        yield start


@pytest.fixture
def daemon(make_daemon):
    """A real `launcher daemon --mock` process, whose every hit throws two cards."""
    return make_daemon()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder on the path, of this process and of those that it starts."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
    forget_packages()
    yield folder
    monkeypatch.undo()
    forget_packages()


@pytest.fixture
def streamed_pile():
    from tests.support.live_camera import StreamedPile

    with closing(StreamedPile()) as pile:
        yield pile


@pytest.fixture
def make_camera(daemon, streamed_pile):
    """Starts a real `launcher camera` process, by default on the streamed pile."""
    from tests.support.live_camera import CameraProcess

    with ExitStack() as cameras:
        yield lambda *arguments, source=streamed_pile.address: cameras.enter_context(
            closing(CameraProcess(daemon, source, *arguments))
        )
