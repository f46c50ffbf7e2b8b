"""The routes that serve the table page: its files, its translated HTML and its messages."""

import html
import mimetypes
from collections.abc import Callable
from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from launcher.server.http_helpers import json_response
from rules.wording import ENGLISH, Message, Translator, find_language, languages
from rules.wording.catalogue import catalogue, native_name

STATIC = Path(__file__).with_name("static")
_PLURAL_COUNTS = 200  # Every language's plural rule repeats with each hundred after the first.

# The system's own table may lack these, and on Windows it can be wrong.
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("image/svg+xml", ".svg")
mimetypes.add_type("application/manifest+json", ".webmanifest")


class _HtmlTemplate(Template):
    """HTML in which `${page.join.title}` stands for the message with that id."""

    braceidpattern = r"[a-z.-]+"


class PageFiles:
    """The page's routes. HTML is in the browser's language, or else in the table's."""

    def __init__(self, table_language: Callable[[], str]) -> None:
        self._table_language = table_language
        self._index_html = _HtmlTemplate((STATIC / "index.html").read_text("utf-8"))
        self._join_html = _HtmlTemplate((STATIC / "join.html").read_text("utf-8"))
        self._bad_host_html = _HtmlTemplate((STATIC / "bad-host.html").read_text("utf-8"))

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/", self._index),
            Route("/static/index.html", self._index),
            Route("/api/words", self._words),
            Mount("/static", StaticFiles(directory=STATIC)),
        ]

    def join_page(self, request: Request) -> Response:
        """Make the page that a browser gets until it has the token."""
        complaint = Message("page.join.wrong") if "token" in request.query_params else ""
        return HTMLResponse(self._translate(self._join_html, request, complaint=complaint), 401)

    def bad_host_page(self, request: Request, address: str) -> Response:
        """Make the page for a name that is not the table's. It links to `address`."""
        return HTMLResponse(self._translate(self._bad_host_html, request, address=address), 403)

    async def _index(self, request: Request) -> Response:
        return HTMLResponse(self._translate(self._index_html, request))

    async def _words(self, request: Request) -> Response:
        table_language = self._table_language()
        language = find_language(request.query_params.get("lang", "").split(",")) or table_language
        words = {
            "language": language,
            "table": table_language,
            "languages": {code: native_name(code) for code in languages()},
            "messages": catalogue(ENGLISH).texts | catalogue(language).texts,
            "plurals": list(map(catalogue(language).plural_form, range(_PLURAL_COUNTS))),
        }
        return json_response(words)

    def _translate(self, page: Template, request: Request, **values: Message | str) -> str:
        tags = request.headers.get("accept-language", "").split(",")
        language = find_language(tag.partition(";")[0] for tag in tags) or self._table_language()
        words: dict[str, Message | str] = {name: Message(name) for name in page.get_identifiers()}
        words |= {"language": language.replace("_", "-"), **values}
        translator = Translator(language, shell=False)
        return page.substitute({name: html.escape(translator.say(words[name])) for name in words})
