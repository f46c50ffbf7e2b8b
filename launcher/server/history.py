"""The routes for past games."""

import asyncio
from itertools import islice

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.journal import history
from launcher.journal.journal import Journal
from launcher.journal.standings import standings
from launcher.server import asking
from launcher.server.json_texts import to_json
from launcher.server.leaving import has_gone
from launcher.views.state import View


class HistoryRoutes:
    """The history as JSON and as CSV. The journal is read in a worker thread."""

    def __init__(self, journal: Journal, view: View) -> None:
        self._journal, self._view = journal, view
        self._reading = asyncio.Lock()

    def routes(self) -> list[Route]:
        return [Route("/api/history", self._history), Route("/api/history.csv", self._history)]

    async def _history(self, request: Request) -> Response:
        limit = asking.whole_number(request.query_params.get("limit", "999999999"), "limit")
        wording = asking.wording_for(request, self._view)
        journal = self._journal
        as_json = not request.scope["path"].endswith(".csv")
        async with self._reading:  # Many reads at once would slow the table's loop.
            is_gone = await has_gone(request)
            count = 0 if is_gone else limit
            brief = as_json and asking.is_on(request, "brief")
            past = history.past_games(journal, wording, brief=brief)
            games = await asyncio.to_thread(list, islice(past, count))
            people = await asyncio.to_thread(standings, journal) if as_json and not is_gone else []
        if as_json:
            warnings = [*map(wording.say, journal.warnings)]
            body = to_json({"games": games, "standings": people, "warnings": warnings})
            return Response(body, media_type="application/json")
        saved_as = {"content-disposition": 'attachment; filename="launcher-history.csv"'}
        return Response(history.as_csv(games), headers=saved_as, media_type="text/csv")
