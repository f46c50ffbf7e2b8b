"""The page's self-signed certificate. Browsers give a page their camera only over HTTPS."""

import asyncio
import ssl
import time
from asyncio.sslproto import SSLProtocol
from contextlib import suppress
from pathlib import Path

from launcher.errors import LauncherError
from launcher.server.admin_routes import SubprocessRunner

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
        arguments = ["launcher.server.certificate_process", str(self._path)]
        made = SubprocessRunner().run(arguments, _MAKING_TIMEOUT_S)
        if not made.ok:
            raise LauncherError(f"Cannot make a certificate for HTTPS: {made.error}", "system")
        return self._load()
