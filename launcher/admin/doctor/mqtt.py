"""The check of the MQTT broker. It sends no password, and publishes nothing."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from launcher.admin.doctor import Finding, failure
from launcher.config.settings import MqttSettings
from launcher.errors import ConfigError
from launcher.mqtt.tls import tls_context
from rules.wording import Message

TIMEOUT_S = 3.0
# This is an MQTT 5 CONNECT with no client id, so that it does not displace `launcher mqtt`.
_CONNECT = b"\x10\x0d\x00\x04MQTT\x05\x02\x00\x0a\x00\x00\x00"
_DISCONNECT, _CONNACK = b"\xe0\x00", b"\x20"
_NO_MQTT_5, _NEEDS_LOGIN = (0x01, 0x84), (0x86, 0x87)  # These are a CONNACK's reason codes.
_USUAL_PORTS = "a broker usually has port 1883, or 8883 with mqtt.tls = true"


def check_mqtt(settings: MqttSettings, folder: Path) -> Iterator[Finding]:
    """Check that the broker answers as the settings expect. `folder` holds the settings file."""
    if not settings.broker:
        return
    try:
        yield _check_broker(settings, tls_context(settings, folder) if settings.tls else None)
    except ConfigError as error:
        yield failure("MQTT", error, "warn")


def _check_broker(settings: MqttSettings, tls: ssl.SSLContext | None) -> Finding:
    host, port = settings.address

    def problem(reason: str, detail: str, fix: str) -> Finding:
        message = Message(f"check.mqtt.{reason}", host=host, port=port)
        return Finding("MQTT", "warn", detail, fix, (message,))

    check_port = f"check the port in mqtt.broker: {_USUAL_PORTS}"
    try:
        answer = _greet(host, port, tls)
    except (socket.gaierror, UnicodeError):
        return problem("unknown-host", f"no computer is called {host}", "check mqtt.broker")
    except ssl.SSLCertVerificationError as error:
        fix = "set mqtt.ca_file to its CA, and use the name on its certificate in mqtt.broker"
        return problem("certificate", f"its certificate is refused ({error.verify_message})", fix)
    except _NoConnectionError as error:
        detail = f"nothing answers on port {port} of {host} ({error})"
        return problem("no-answer", detail, f"start the broker, or {check_port}")
    if len(answer) < 4 or not answer.startswith(_CONNACK):
        how = "with" if tls else "without"
        return problem("wrong-port", f"port {port} of {host} has no MQTT {how} TLS", check_port)
    if answer[3] in _NO_MQTT_5:
        return problem("problem", "the broker does not speak MQTT 5", "upgrade it")
    if answer[3] in _NEEDS_LOGIN and not settings.username:
        fix = "set mqtt.username and mqtt.password_file"
        return problem("problem", "the broker wants a login", fix)
    if find_spec("paho") is None:
        fix = "run `sudo launcher install` again, or `pip install '.[mqtt]'` in a checkout"
        return problem("problem", "the extra `mqtt` is not installed", fix)
    untried = "; the password was not tried" if settings.username else ""
    return Finding("MQTT", "ok", f"a broker answers on port {port} of {host}{untried}")


class _NoConnectionError(Exception):
    """The port is closed, or the computer cannot be reached."""


def _greet(host: str, port: int, tls: ssl.SSLContext | None) -> bytes:
    """The first bytes of the answer to a CONNECT. They are empty if it hangs up or stays silent."""
    with ExitStack() as sockets:
        try:
            connection = sockets.enter_context(socket.create_connection((host, port), TIMEOUT_S))
        except socket.gaierror:
            raise
        except OSError as error:
            raise _NoConnectionError(error.strerror or "timed out") from None
        answer = b""
        try:
            if tls:
                connection = sockets.enter_context(
                    tls.wrap_socket(connection, server_hostname=host)
                )
            connection.sendall(_CONNECT)
            answer = sockets.enter_context(connection.makefile("rb")).read(4)
            connection.sendall(_DISCONNECT)
        except ssl.SSLCertVerificationError:
            raise
        except OSError:
            pass
        return answer
