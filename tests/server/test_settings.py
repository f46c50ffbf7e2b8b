"""Clients that are already connected follow a change of the table's settings."""

import asyncio
import json
from contextlib import aclosing

from launcher.client.stream import follow
from launcher.paths import Home
from launcher.voice.commentator import Commentator
from tests.support.daemon import TEST_TIMEOUT_S


def test_an_open_stream_changes_to_the_new_language(server, home):
    async def listen():
        commentator, said, lines = (
            Commentator(),
            [],
            ["settings --language de --drink Keks", "hit Ben"],
        )
        async with aclosing(follow(Home.at(str(home)))) as messages:
            async for message in messages:
                said += [line.text for line in commentator.hear(message) if line.text]
                if message.name == "state" and lines:
                    server.run(lines.pop(0))
                elif message.name == "state" and message.data["last"]["line"] == "hit Ben":
                    break
        return said, commentator.script.translator.language, message.data["drink"]

    server.run("new casual Ana Ben")
    said, language, drink = asyncio.run(asyncio.wait_for(listen(), TEST_TIMEOUT_S))
    assert said[0].startswith("Sprache: Deutsch.")
    assert (language, drink) == ("de", "Keks")


def test_a_browser_with_no_catalogue_gets_the_new_language(server):
    server.run("settings --language es")
    assert json.loads(server.http("GET", "/api/words?lang=ja").body)["language"] == "es"
    assert b'lang="es"' in server.http("GET", "/", headers={}).body
