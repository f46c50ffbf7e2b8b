"""The two routes that need no token: asking to join, and hearing the answer."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from launcher.app import App
from launcher.pairing import WAIT_S
from launcher.server import request_parsing
from launcher.server.access import Token, error_response
from rules.refusal import Refusal
from rules.wording import Message

_MOST_BYTES = 256


class PairingRoutes:
    """Neither route waits, or hands anything to the table's loop."""

    def __init__(self, app: App, token: Token) -> None:
        self._door, self._view, self._token = app.pairing, app.view, token
        pins = app.settings.pins
        self._knock = ("no-lid" if pins.lid is None else "lid") if app.settings.has_wires else None

    def routes(self) -> list[Route]:
        return [
            Route("/api/join", self._ask, methods=["POST"]),
            Route("/api/join/answer", self._answer, methods=["POST"]),
        ]

    async def _ask(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        try:
            visitor = self._door.ask(request.client.host if request.client else "")
        except Refusal as error:
            return error_response(429, error.code, wording.say(error.message))
        asked = {"ticket": visitor.ticket, "code": visitor.code, "seconds": WAIT_S}
        return JSONResponse({"ok": True, **asked, "knock": self._knock})

    async def _answer(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        ticket = (await request_parsing.read_object(request, _MOST_BYTES)).get("ticket")
        visitor = self._door.look(ticket) if isinstance(ticket, str) else None
        if visitor is None:
            return error_response(410, "no-visitor", wording.say(Message("door.lapsed")))
        token = self._token.value if visitor.admitted else None
        return JSONResponse({"ok": True, "knocked": visitor.knocked, "token": token})
