"""Where an instance keeps its files. Imported by every command, so it avoids pathlib."""

import os
import socket
import zlib

SERVICE_SOCKET = "/run/launcher/socket"
SERVICE_CONFIG = "/etc/launcher/config.toml"
SERVICE_STATE = "/var/lib/launcher"
# The camera's service and the owner both write here, and neither may write the daemon's folder.
SERVICE_DECKS = "/var/lib/launcher-camera"
_LONGEST_SOCKET_PATH_BYTES = 100


class Home:
    """The paths of one instance."""

    def __init__(self, state: str, config: str, socket_path: str) -> None:
        self.state = state
        self.config = config
        self.journal = f"{state}/journal.sqlite"
        self.last_settings = f"{state}/last-settings.toml"
        self.decks = SERVICE_DECKS if state == SERVICE_STATE else f"{state}/decks"
        self.token = f"{state}/token"
        # The spare serves a folder that is read-only, or too deep for a socket's address.
        name = f"launcher-{os.getuid()}-{zlib.crc32(os.fsencode(state)):08x}"
        self.spare_socket = f"{os.environ.get('XDG_RUNTIME_DIR') or '/tmp'}/{name}/socket"
        fits = len(os.fsencode(socket_path)) <= _LONGEST_SOCKET_PATH_BYTES
        self.sockets = [socket_path, self.spare_socket] if fits else [self.spare_socket]

    @classmethod
    def at(cls, folder: str) -> "Home":
        folder = os.path.realpath(os.path.expanduser(folder))
        return cls(folder, f"{folder}/config.toml", f"{folder}/socket")

    @classmethod
    def of_service(cls) -> "Home":
        return cls(SERVICE_STATE, SERVICE_CONFIG, SERVICE_SOCKET)

    @classmethod
    def of_user(cls) -> "Home":
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return cls(
            f"{state}/launcher", f"{config}/launcher/config.toml", f"{state}/launcher/socket"
        )


def find_home() -> Home:
    """`LAUNCHER_HOME`; else the system service's, if it runs or this is it; else the user's."""
    if folder := os.environ.get("LAUNCHER_HOME"):
        return Home.at(folder)
    is_service = os.environ.get("STATE_DIRECTORY") in (SERVICE_STATE, SERVICE_DECKS)
    if is_service or _service_runs():
        return Home.of_service()
    return Home.of_user()


def _service_runs() -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(SERVICE_SOCKET)
        except OSError as error:
            return isinstance(error, PermissionError | BlockingIOError)
        return True
