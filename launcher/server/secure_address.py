"""The route that sends a joined page to an address where its browser will open the camera."""

from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.server.access import Token
from launcher.server.certificate import Certificate
from launcher.server.http_helpers import json_response


def secure_address_route(token: Token, certificate: Certificate, listen_host: str) -> Route:
    """The link holds a ticket in place of the token, as a browser's warning page shows its URL."""

    async def secure_address(request: Request) -> Response:
        server_ip, port = request.scope["server"]
        is_this_computer = request.client is not None and request.client.host == server_ip
        if is_this_computer and listen_host in ("0.0.0.0", "::"):
            origin = f"http://localhost:{port}"  # Browsers trust this with no certificate.
        else:
            await certificate.prepare()
            origin = f"https://{urlsplit(str(request.base_url)).netloc}"
        return json_response({"ok": True, "address": f"{origin}/?ticket={token.new_ticket()}"})

    return Route("/api/secure-address", secure_address, methods=["POST"])
