"""Homes: where a Launcher keeps its files and its socket, and which home a command uses."""

import os
import socket
import zlib
from contextlib import AbstractContextManager
from pathlib import Path

from launcher.errors import NoDaemonError, UsageError
from launcher.platforms import system

SERVICE_SOCKET = "/run/launcher/socket"
SERVICE_CONFIG = "/etc/launcher/config.toml"
SERVICE_STATE = "/var/lib/launcher"
# The camera's service and the owner both write here, and neither may write the daemon's folder.
SERVICE_DECKS = "/var/lib/launcher-camera"
SERVICE_VOICE = "/run/launcher-voice"
_MAX_SOCKET_PATH_BYTES = 100
_PROBE_TIMEOUT_S = 0.1


class Home:
    """The paths of one Launcher: the system service's, a user's, or the simulator's."""

    def __init__(self, state: str, config: str, socket_path: str) -> None:
        self.state = state
        self.config = config
        self.real = self  # In the simulator's home, this is the real home that contains it.
        self.journal = str(Path(state, "journal.sqlite"))
        self.last_settings = str(Path(state, "last-settings.toml"))
        self.decks = SERVICE_DECKS if state == SERVICE_STATE else str(Path(state, "decks"))
        self.token = str(Path(state, "token"))
        self.certificate = str(Path(state, "certificate.pem"))
        voice_folder = SERVICE_VOICE if state == SERVICE_STATE else state
        self.voice_status = str(Path(voice_folder, "voice.json"))
        # The fallback is used if the folder is read-only, or its path is too long for a socket.
        name = f"{zlib.crc32(os.fsencode(os.path.normcase(state))):08x}"
        self.fallback_socket = system.fallback_socket(name)
        fits = len(os.fsencode(socket_path)) <= _MAX_SOCKET_PATH_BYTES
        self.sockets = [socket_path, self.fallback_socket] if fits else [self.fallback_socket]

    @property
    def is_simulated(self) -> bool:
        return self.real is not self

    @property
    def own_config(self) -> str:
        """The settings file that may be written. The simulator must never change the real ones."""
        return str(Path(self.state, "config.toml")) if self.is_simulated else self.config

    def simulator(self) -> "Home":
        """The simulator's own home. It reads the real settings until it has some of its own."""
        real = self.real
        state = str(Path(real.state, "simulator"))
        home = Home(state, real.config, str(Path(state, "socket")))
        home.real = real
        home.last_settings = real.last_settings  # `motor-off` needs the real pins' settings.
        # Unlike `Path.exists`, this does not raise in a folder that only the service may read.
        if os.path.exists(home.own_config):
            home.config = home.own_config
        return home

    def listen(self) -> AbstractContextManager[tuple[socket.socket, str | None]]:
        """Listen on the owner's socket, with the home locked. See `system.listen_for_owner`."""
        return system.listen_for_owner(self.sockets)

    def connect(self, timeout_s: float) -> tuple[socket.socket, str | None] | None:
        """Connect to this home's daemon, if one runs. See `system.connect_as_owner`."""
        return system.connect_as_owner(self.sockets, timeout_s)

    def has_daemon(self) -> bool:
        try:
            found = self.connect(_PROBE_TIMEOUT_S)
        except (TimeoutError, NoDaemonError):  # It is overloaded, or this user may not use it.
            return True
        if found:
            found[0].close()
        return found is not None

    @classmethod
    def at(cls, folder: str) -> "Home":
        folder = os.path.realpath(os.path.expanduser(folder))
        return cls(folder, str(Path(folder, "config.toml")), str(Path(folder, "socket")))

    @classmethod
    def of_service(cls) -> "Home":
        return cls(SERVICE_STATE, SERVICE_CONFIG, SERVICE_SOCKET)

    @classmethod
    def of_user(cls) -> "Home":
        state, config = (str(Path(folder, "launcher")) for folder in system.user_folders())
        return cls(state, str(Path(config, "config.toml")), str(Path(state, "socket")))


def find_home() -> Home:
    """The home that commands use: the real one, unless only the simulator's daemon is running."""
    real = find_real_home()
    simulator = real.simulator()
    is_simulating = os.path.isdir(simulator.state) and simulator.has_daemon()
    return simulator if is_simulating and not real.has_daemon() else real


def find_real_home() -> Home:
    """The first that applies of `LAUNCHER_HOME`, the running service's home, and the user's."""
    if folder := os.environ.get("LAUNCHER_HOME"):
        return Home.at(folder)
    if _is_service() or system.is_service_listening(SERVICE_SOCKET):
        return Home.of_service()
    return Home.of_user()


def find_simulator_home() -> Home:
    """The home for a new simulated daemon.

    It is refused while a real daemon runs, which would get the commands meant for the simulator.
    """
    real = find_real_home()
    if real.has_daemon():
        raise UsageError(
            f"A daemon is already running in {real.state}: play on it with `launcher console`, "
            "or on a private simulator with `launcher console --mock`"
        )
    return real.simulator()


def is_home_named() -> bool:
    """Whether `LAUNCHER_HOME`, or the service's unit, says which home this process has."""
    return bool(os.environ.get("LAUNCHER_HOME")) or _is_service()


def _is_service() -> bool:
    return os.environ.get("STATE_DIRECTORY") in (SERVICE_STATE, SERVICE_DECKS)


def system_path(path: str) -> Path:
    """The path of a system file, such as one in /sys. Tests point this at a copy of a Pi's."""
    return Path(os.environ.get("LAUNCHER_SYSTEM_ROOT") or "/", path.lstrip("/"))
