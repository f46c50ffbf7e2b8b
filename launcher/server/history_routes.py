"""The routes for past games."""

import asyncio
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.journal import history
from launcher.journal.journal import Journal
from launcher.journal.spreadsheet import as_csv, separator_for
from launcher.server.http_helpers import (
    BadRequestError,
    attachment_header,
    json_response,
    query_flag,
    translator_for,
    whole_number,
)
from launcher.views.state import View

T = TypeVar("T")


class HistoryRoutes:
    """The history as JSON and as CSV. The journal is read in a worker thread."""

    def __init__(self, journal: Journal, view: View) -> None:
        self._journal, self._view = journal, view
        self._standings = history.Standings(journal)
        self._reading = asyncio.Lock()  # Many reads at once would slow the table's loop.

    def routes(self) -> list[Route]:
        return [Route("/api/history", self._as_json), Route("/api/history.csv", self._as_csv)]

    async def _as_json(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        past = history.past_games(self._journal, translator, brief=query_flag(request, "brief"))
        answer: dict[str, Any] = {"games": await self._read_games(request, past)}
        if query_flag(request, "standings", default="1"):
            answer["standings"] = await self._read(request, self._standings.read)
        answer["warnings"] = [*map(translator.say, self._journal.warnings)]
        return json_response(answer)

    async def _as_csv(self, request: Request) -> Response:
        try:
            separator = separator_for(request.query_params.get("locale") or "en")
        except ValueError as error:
            raise BadRequestError(str(error)) from None
        past = history.past_games(self._journal, translator_for(request, self._view))
        text = await asyncio.to_thread(as_csv, await self._read_games(request, past), separator)
        return Response(text, 200, attachment_header("launcher-history.csv"), "text/csv")

    async def _read_games(self, request: Request, past: Iterator[T]) -> list[T]:
        limit = whole_number(request.query_params.get("limit", "999999999"), "limit")
        return await self._read(request, lambda: list(islice(past, limit)))

    async def _read(self, request: Request, read: Callable[[], list[T]]) -> list[T]:
        """Nothing is read for a client that disconnected while it waited for its turn."""
        async with self._reading:
            return [] if await request.is_disconnected() else await asyncio.to_thread(read)
