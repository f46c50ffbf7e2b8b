"""Wording the page's HTML files."""

import html
from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rules.wording import ENGLISH, Message, Translator, find_language, languages
from rules.wording.catalogue import catalogue, native_name


class _Page(Template):
    """HTML in which `${page.join.title}` stands for that message."""

    braceidpattern = r"[a-z.-]+"


def worded(source: str, language: str, complaint: Message | str) -> str:
    page = _Page(source)
    words: dict[str, Message | str] = {name: Message(name) for name in page.get_identifiers()}
    words |= {"language": language.replace("_", "-"), "complaint": complaint}
    wording = Translator(language, shell=False)
    return page.substitute({name: html.escape(wording.say(words[name])) for name in words})


# JOINED: A catalogue as the page loads it.


_PLURAL_COUNTS = 200  # every language's rule repeats with each hundred after the first


def words_for_page(language: str, table_language: str) -> dict[str, Any]:
    return {
        "language": language,
        "table": table_language,
        "languages": {code: native_name(code) for code in languages()},
        "messages": catalogue(ENGLISH).texts | catalogue(language).texts,
        "plurals": list(map(catalogue(language).plural_form, range(_PLURAL_COUNTS))),
    }


# JOINED: The table page's files, and the page that a phone gets until it has joined.


STATIC = Path(__file__).with_name("static")
# Served without the token: the join page needs them, and a home screen asks with no cookie.
PUBLIC_PATHS = {
    "/api/join",
    "/api/join/answer",
    "/static/js/join.js",
    "/static/css/base.css",
    "/static/css/screens.css",
    "/static/icon.svg",
    "/static/icon-192.png",
    "/static/icon-512.png",
    "/static/manifest.webmanifest",
}
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*.*")}


class PageFiles:
    """HTML is worded for the browser that asks, or else in the table's language."""

    def __init__(self, table_language: Callable[[], str]) -> None:
        self._table_language = table_language

    async def serve(self, request: Request) -> Response:
        path = _files().get(request.path_params.get("name", "index.html"))
        if path is None:
            raise HTTPException(404)
        if path.suffix == ".html":
            return HTMLResponse(self._worded(path, request))
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES.get(path.suffix))

    def join_page(self, request: Request) -> Response:
        complaint = Message("page.join.wrong") if "token" in request.query_params else ""
        return HTMLResponse(self._worded(STATIC / "join.html", request, complaint), 401)

    def _worded(self, path: Path, request: Request, complaint: Message | str = "") -> str:

        accepted = request.headers.get("accept-language", "").split(",")
        asked = find_language(tag.partition(";")[0] for tag in accepted)
        return worded(path.read_text("utf-8"), asked or self._table_language(), complaint)
