"""`/api/events?after=N`, languages and `expect`."""

import asyncio
import http.client
import json
import signal
from contextlib import aclosing, closing
from itertools import islice

import pytest

from launcher.cli.main import run
from launcher.server.event_stream import Broadcast, EventForwarder, EventStream
from launcher.server.state_formatter import StateFormatter
from launcher.table.event_bus import NumberedEvent
from launcher.views.events import KEPT_EVENTS
from rules.events import Turn
from rules.wording import Translator
from tests.support.daemon import QUICK


def messages(server, query, count, **headers):
    """The first messages of a stream, each as its fields."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        headers["Authorization"] = f"Bearer {server.token}"
        connection.request("GET", f"/api/events?{query}", headers=headers)
        response, found, fields = connection.getresponse(), [], {}
        while len(found) < count:
            name, _, value = response.readline().decode().rstrip("\n").partition(": ")
            if name:
                fields[name] = json.loads(value) if name == "data" else value
            else:
                found, fields = [*found, fields] if "data" in fields else found, {}
        return found


def post(server, line, **more):
    return json.loads(server.http("POST", "/api/command", {"line": line, **more}).body)


def test_the_stream_has_the_same_events_as_the_results(server):
    lines = ("new extreme Ana Ben Cy", "start red 5", "play red skip", "play red hit2")
    events = [event for line in lines for event in server.run(line)["events"]]
    wanted = [{"id": str(event["n"]), "data": event} for event in events]
    assert messages(server, "after=0", len(events)) == wanted
    assert messages(server, "after=0", 2, **{"Last-Event-ID": "3"}) == wanted[3:5]


def test_each_state_follows_its_events(server):
    server.run("new extreme Ana Ben", "start red 5")
    stream = server.client.events(after="now")
    assert next(stream)[1]["top"] == "red 5"
    server.run("play red 1")
    received = [(name, data.get("type") or data["top"]) for name, data in islice(stream, 3)]
    assert received == [("event", "played"), ("event", "turn"), ("state", "red 1")]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_numbers_only_rise_and_a_reader_is_told_if_it_may_have_missed_some(daemon, ending):
    last = daemon.run("new casual Ana Ben", "out Ana")["events"][-1]["n"]
    daemon.end(ending)
    assert daemon.start().run("score Ben 5")["events"][0]["n"] > last
    first = messages(daemon, f"after={last}", 1)[0]["data"]["type"]
    assert first == ("hand-scored" if ending == signal.SIGTERM else "behind")


def test_a_reader_loses_nothing_until_it_is_too_far_behind_and_is_then_told(table):
    async def read_after(events):
        source = Broadcast(StateFormatter(table.app.view), next_event=1)
        stream = EventStream(source, Translator, states=False, events=True, after=0)
        source.add(stream, table.app.table.snapshot())
        async with aclosing(stream.read()) as frames:
            await anext(frames)
            source.send([NumberedEvent(n, Turn("Ana")) for n in range(1, events + 1)], None)
            return await anext(frames)

    assert asyncio.run(read_after(KEPT_EVENTS)).count(b'"turn"') == KEPT_EVENTS
    assert asyncio.run(read_after(KEPT_EVENTS + 1)).startswith(b"event: behind\n")


def test_events_that_nobody_was_reading_are_kept_as_far_back_as_any_others(table):
    async def first_frames(after):
        stream = EventStream(source, Translator, states=False, events=True, after=after)
        await forwarder.subscribe(stream)
        await asyncio.sleep(0)
        async with aclosing(stream.read()) as frames:
            first = await anext(frames)
        source.remove(stream)
        return first

    bus = table.app.table.bus
    source = Broadcast(StateFormatter(table.app.view), bus.first_unpublished)
    forwarder = EventForwarder(table.app.table, table.loop, source)
    for _ in range(2):  # before any reader, and after the last has gone
        last = [bus.emit(Turn("Ana")) for _ in range(KEPT_EVENTS + 1)][-1].n
        table.wait(0)
        assert source.last_event < last
        assert table.finish(first_frames(last - KEPT_EVENTS)).count(b'"turn"') == KEPT_EVENTS
        assert b"event: behind\n" in table.finish(first_frames(last - KEPT_EVENTS - 1))


def test_a_bad_query_is_refused(server):
    for path in ("/api/events?after=x", "/api/events?after=-1", "/api/state?lang=x"):
        assert server.http("GET", path).status == 400


def test_one_table_serves_several_languages(make_server, capsys):
    server = make_server(QUICK + 'table.language = "fr"')
    server.run("new extreme Ana Ben", "start rouge 5")
    assert post(server, "play rot 7", lang="de")["events"][0]["text"] == "Ana legt Rot 7."
    assert server.state["prompt"] == "Ben to play."
    assert messages(server, "lang=es", 1)[0]["data"]["prompt"] == "Le toca a Ben."

    def shell(line):
        assert run(line.split()) == 0
        return capsys.readouterr().out

    assert "À Ben de jouer." in shell("status")
    assert "Ben ist dran." in shell("status --lang de")
    assert json.loads(shell("status --json"))["state"]["prompt"] == "Ben to play."


def test_plain_wording_names_no_option(server):
    server.run("new extreme Ana Ben", "start red 5")
    assert "--color" in post(server, "play wild")["error"]["message"]
    assert "--" not in post(server, "play wild", plain=True)["error"]["message"]


def test_an_unknown_language_refuses_everything_but_a_stop(server):
    assert post(server, "new casual Ana Ben", lang="xx")["error"]["code"] == "usage"
    assert post(server, "stop", lang="xx")["state"]["fault"] == "stopped"


def test_a_command_is_refused_only_if_what_it_meant_no_longer_holds(server):
    marks = server.run("new casual Ana Ben Cy Dee", "out Ana")["state"]["marks"]

    def score(name):
        expect = {"marks": {"round": marks["round"]}, "entered": {name: None}}
        return post(server, f"score {name} 5", expect=expect).get("error", {}).get("code")

    assert [score("Ben"), score("Cy"), score("Ben"), score("Dee")] == [None, None, "stale", None]
    server.run("out Ana")
    assert score("Cy") == "stale"


def test_a_stop_has_its_event_once(server):
    assert [len(server.run("stop")["events"]) for _ in range(2)] == [1, 0]


def test_english_keeps_its_meaning_for_a_program_at_a_german_table(make_server):
    server = make_server(QUICK + 'table.language = "de"')
    assert server.run("new extreme Ana Ben", "start g5")["state"]["top"] == "green 5"
    assert post(server, "play g1", lang="de")["error"]["code"] == "ambiguous"
