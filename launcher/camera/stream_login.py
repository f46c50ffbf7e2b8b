"""Logging in to a camera's HTTP stream, with Basic or Digest authentication."""

import base64
import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.error import URLError
from urllib.parse import SplitResult, unquote
from urllib.request import (
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    Request,
    parse_http_list,
    parse_keqv_list,
)

from launcher.camera import CameraError


class _Digest(HTTPDigestAuthHandler):
    """Python's Digest login, with the SHA-256 and the UTF-8 passwords that Python 3.11 lacks."""

    def get_algorithm_impls(
        self, algorithm: str
    ) -> tuple[Callable[[str], str], Callable[[str, str], str]]:
        name = {"MD5": "md5", "SHA-256": "sha256"}[algorithm.upper()]

        def hashed(*parts: str) -> str:
            return hashlib.new(name, ":".join(parts).encode()).hexdigest()

        return hashed, hashed


def authorization(address: SplitResult, path: str, challenges: Sequence[str]) -> bytes:
    """The Authorization header that answers the stream's WWW-Authenticate headers."""
    if address.username is None:
        raise CameraError("The stream needs a login, as in http://NAME:PASSWORD@192.168.1.20/video")
    user, password = unquote(address.username), unquote(address.password or "")
    digests = re.findall(r"(?im)(?:^|,)\s*Digest +(.*)", "\n".join(challenges))
    request = Request(f"http://camera{path}")  # The host is no part of a Digest.
    passwords = HTTPPasswordMgrWithDefaultRealm()
    passwords.add_password(None, request.full_url, user, password)
    for digest in digests:
        with suppress(LookupError, ValueError, URLError):  # The next challenge may be usable.
            fields = parse_keqv_list(parse_http_list(digest))
            if answer := _Digest(passwords).get_authorization(request, fields):
                return f"Digest {answer}".encode()
    if challenges and not re.search(r"(?i)\bBasic\b", " ".join(challenges)):
        raise CameraError("The stream's login must be Basic, or Digest with MD5 or SHA-256")
    return b"Basic " + base64.b64encode(f"{user}:{password}".encode())
