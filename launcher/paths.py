"""Where an instance keeps its files. Imported by every command, so it avoids pathlib."""

import os
import zlib

from launcher.errors import NoDaemonError, UsageError
from launcher.platforms import system

SERVICE_SOCKET = "/run/launcher/socket"
SERVICE_CONFIG = "/etc/launcher/config.toml"
SERVICE_STATE = "/var/lib/launcher"
# The camera's service and the owner both write here, and neither may write the daemon's folder.
SERVICE_DECKS = "/var/lib/launcher-camera"
SERVICE_VOICE = "/run/launcher-voice"
_LONGEST_SOCKET_PATH_BYTES = 100
_PATIENCE_S = 0.1


class Home:
    """The paths of one instance."""

    def __init__(self, state: str, config: str, socket_path: str) -> None:
        self.state = state
        self.config = config
        self.real = self  # The simulator's home points at the one that it stands beside.
        self.journal = os.path.join(state, "journal.sqlite")
        self.last_settings = os.path.join(state, "last-settings.toml")
        self.decks = SERVICE_DECKS if state == SERVICE_STATE else os.path.join(state, "decks")
        self.token = os.path.join(state, "token")
        voice_folder = SERVICE_VOICE if state == SERVICE_STATE else state
        self.voice_status = os.path.join(voice_folder, "voice.json")
        # The spare serves a folder that is read-only, or too deep for a socket's address.
        name = f"{zlib.crc32(os.fsencode(os.path.normcase(state))):08x}"
        self.fallback_socket = system.fallback_socket(name)
        fits = len(os.fsencode(socket_path)) <= _LONGEST_SOCKET_PATH_BYTES
        self.sockets = [socket_path, self.fallback_socket] if fits else [self.fallback_socket]

    @property
    def is_simulated(self) -> bool:
        return self.real is not self

    @property
    def own_config(self) -> str:
        """Where settings may be written. The simulator must never change the real ones."""
        return os.path.join(self.state, "config.toml") if self.is_simulated else self.config

    def simulator(self) -> "Home":
        """The simulator's own home. It reads the real settings until it has some of its own."""
        real = self.real
        state = os.path.join(real.state, "simulator")
        home = Home(state, real.config, os.path.join(state, "socket"))
        home.real = real
        home.last_settings = real.last_settings  # They are about real pins, for `motor-off`.
        if os.path.exists(home.own_config):
            home.config = home.own_config
        return home

    def has_daemon(self) -> bool:
        try:
            found = system.connect_as_owner(self, _PATIENCE_S)
        except (TimeoutError, NoDaemonError):  # It is crowded, or is not this user's to use.
            return True
        if found:
            found[0].close()
        return found is not None

    @classmethod
    def at(cls, folder: str) -> "Home":
        folder = os.path.realpath(os.path.expanduser(folder))
        return cls(folder, os.path.join(folder, "config.toml"), os.path.join(folder, "socket"))

    @classmethod
    def of_service(cls) -> "Home":
        return cls(SERVICE_STATE, SERVICE_CONFIG, SERVICE_SOCKET)

    @classmethod
    def of_user(cls) -> "Home":
        state, config = (os.path.join(folder, "launcher") for folder in system.user_folders())
        return cls(state, os.path.join(config, "config.toml"), os.path.join(state, "socket"))


def find_home() -> Home:
    """The home that commands mean: the simulator's, while only its daemon runs, else the real."""
    real = find_real_home()
    simulator = real.simulator()
    is_simulating = os.path.isdir(simulator.state) and simulator.has_daemon()
    return simulator if is_simulating and not real.has_daemon() else real


def find_real_home() -> Home:
    """`LAUNCHER_HOME`; else the system service's, if it runs or this is it; else the user's."""
    if folder := os.environ.get("LAUNCHER_HOME"):
        return Home.at(folder)
    if _is_service() or _service_runs():
        return Home.of_service()
    return Home.of_user()


def find_simulator_home() -> Home:
    """For starting a simulated daemon. Commands meant for it must not reach another one."""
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


def _service_runs() -> bool:
    return system.is_service_listening(SERVICE_SOCKET)
