"""The page's self-signed certificate. Browsers give a page their camera only over HTTPS.

A child process runs this module to write one, so that the daemon never loads `cryptography`.
"""

import asyncio
import ssl
import sys
import time
from asyncio.sslproto import SSLProtocol
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from launcher.appliance.address import local_name
from launcher.errors import LauncherError
from launcher.files import replace_file
from launcher.platforms import system

_RENEW_AFTER_S = 800 * 24 * 3600  # It is valid for 825 days, which is the most that iOS accepts.
_MAKING_TIMEOUT_S = 60

# By default, asyncio fills a buffer of 256 KiB for each connection. This holds one TLS record.
SSLProtocol.max_size = 16 * 1024


class Certificate:
    """The certificate and its key, in one file. Use it on the web server's loop.

    It is kept across restarts, because a browser warns again about each new one.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._context: ssl.SSLContext | None = None
        self._making = asyncio.Lock()

    async def context(self) -> ssl.SSLContext:
        """The context for serving HTTPS. It raises `OSError` if no certificate has been made."""
        if self._context is None:
            self._context = await asyncio.to_thread(self._load)
        return self._context

    async def prepare(self) -> None:
        """Make the certificate, unless a usable one is stored."""
        async with self._making:
            self._context = await asyncio.to_thread(self._load_or_make)

    def _load(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._path)
        return context

    def _load_or_make(self) -> ssl.SSLContext:
        with suppress(OSError):
            if time.time() - self._path.stat().st_mtime < _RENEW_AFTER_S:
                return self._load()
        # The child runs this module too, and must not load the whole daemon.
        from launcher.server.admin_routes import SubprocessRunner

        made = SubprocessRunner().run([__name__, str(self._path)], _MAKING_TIMEOUT_S)
        if not made.ok:
            raise LauncherError(f"Cannot make a certificate for HTTPS: {made.error}", "system")
        return self._load()


def _self_signed() -> bytes:
    """A new key, and its certificate for this computer's name and addresses, in PEM format."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Launcher")])
    names = [x509.DNSName(name) for name in ("localhost", local_name()) if name.isascii()]
    addresses = [x509.IPAddress(ip_address(ip)) for ip in ("127.0.0.1", *system.local_addresses())]
    yesterday = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(yesterday)
        .not_valid_after(yesterday + timedelta(days=825))
        .add_extension(x509.SubjectAlternativeName([*names, *addresses]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        # A phone that trusts this certificate must not trust its key for any other site.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)


if __name__ == "__main__":
    try:
        replace_file(Path(sys.argv[1]), _self_signed(), secret=True)
    except ImportError:
        sys.exit("the library `cryptography` is missing, so install the camera's extra again")
    except OSError as error:
        sys.exit(f"{sys.argv[1]} cannot be written ({error.strerror})")
