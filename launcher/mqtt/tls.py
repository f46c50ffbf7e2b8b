"""The TLS settings for connecting to the broker."""

import ssl
from pathlib import Path

from launcher.config.settings import MqttSettings
from launcher.errors import ConfigError


def tls_context(settings: MqttSettings, folder: Path) -> ssl.SSLContext:
    """A context that verifies the broker's certificate and its name."""
    ca_file = folder / settings.ca_file if settings.ca_file else None
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise ConfigError(f"Cannot use mqtt.ca_file, {ca_file}: {error.strerror}") from None
    if ca_file:
        # From Python 3.13, a CA must have extensions that Mosquitto's own recipe leaves out.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
