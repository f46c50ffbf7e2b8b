"""The routes by which a phone gets the table's token: the link, its QR code, and pairing."""

import io
from collections.abc import Callable

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.app import App
from launcher.pairing import MOST_WAITING, WAIT_S, PairingRequest
from launcher.server.access import Token
from launcher.server.event_stream import Broadcast
from launcher.server.http_helpers import error_response, json_response, read_object, translator_for
from rules.refusal import Refusal
from rules.wording import Message

_MAX_BODY_BYTES = 256


class PairingRoutes:
    """The routes for joining. Those under `/api/join` need no token, so they never wait."""

    def __init__(
        self, app: App, token: Token, address: Callable[[], str], broadcast: Broadcast
    ) -> None:
        self._pairing, self._view, self._token = app.pairing, app.view, token
        self._address, self._broadcast = address, broadcast
        self._asked_by_key: dict[int, PairingRequest] = {}  # The oldest is first.
        pins = app.settings.pins
        self._menu = "button" if pins.menu else "lid" if pins.lid else None

    def routes(self) -> list[Route]:
        return [
            Route("/api/page", self._link),
            Route("/api/page.svg", self._qr_code),
            Route("/api/join", self._ask, methods=["POST"]),
            Route("/api/join/answer", self._answer, methods=["POST"]),
        ]

    def token_route(self) -> Route:
        """The route that replaces the token, which only the owner may use."""
        return Route("/api/token", self._replace_token, methods=["POST"])

    async def _link(self, request: Request) -> Response:
        return json_response({"address": self._token.added_to(self._address())})

    async def _qr_code(self, request: Request) -> Response:
        code, drawing = segno.make(self._token.added_to(self._address())), io.BytesIO()
        code.save(drawing, kind="svg", scale=8, light="#fff")
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    async def _replace_token(self, request: Request) -> Response:
        self._token.replace()
        self._pairing.reject_all()
        self._broadcast.end_all()  # Whoever was watching with the old token must join again.
        return await self._link(request)

    async def _ask(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        try:
            phone = self._ask_once(request)
        except Refusal as error:
            return error_response(429, error.code, translator.say(error.message))
        asked = {"ticket": phone.ticket, "code": phone.code, "seconds": WAIT_S}
        return json_response({"ok": True, **asked, "menu": self._menu})

    def _ask_once(self, request: Request) -> PairingRequest:
        """A request that is sent again with its `Idempotency-Key` gets the same code."""
        address = request.client.host if request.client else ""
        if not (offered := request.headers.get("idempotency-key")):
            return self._pairing.ask(address)
        key, asked = hash((address, offered)), self._asked_by_key
        if key not in asked:
            asked[key] = self._pairing.ask(address)
            if len(asked) > MOST_WAITING:
                del asked[next(iter(asked))]
        return asked[key]

    async def _answer(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        ticket = (await read_object(request, _MAX_BODY_BYTES)).get("ticket")
        phone = self._pairing.find(ticket) if isinstance(ticket, str) else None
        if phone is None:
            return error_response(410, "no-visitor", translator.say(Message("door.lapsed")))
        token = self._token.value if phone.admitted else None
        offered = self._pairing.menu_status(phone.code)
        return json_response({"ok": True, "offered": offered, "token": token})
