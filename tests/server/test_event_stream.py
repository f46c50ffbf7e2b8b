"""`/api/events?after=N`, languages and `expect`, on a real daemon."""

import asyncio
import http.client
import json
import signal
from contextlib import aclosing, closing
from itertools import islice

import pytest

from launcher.server.event_stream import KEPT_EVENTS, Broadcast, EventForwarder, EventStream
from launcher.server.state_formatter import StateFormatter
from launcher.table.event_bus import NumberedEvent
from rules.events import Turn
from rules.wording import Translator
from tests.support.daemon import QUICK, launcher


def messages(daemon, query, count, **headers):
    """The first messages of a stream, each as its fields."""
    with closing(http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=30)) as connection:
        headers["Authorization"] = f"Bearer {daemon.token}"
        connection.request("GET", f"/api/events?{query}", headers=headers)
        response, found, fields = connection.getresponse(), [], {}
        while len(found) < count:
            name, _, value = response.readline().decode().rstrip("\n").partition(": ")
            if name:
                fields[name] = json.loads(value) if name == "data" else value
            else:
                found, fields = [*found, fields] if "data" in fields else found, {}
        return found


def post(daemon, line, **more):
    return json.loads(daemon.http("POST", "/api/command", {"line": line, **more}).body)


def test_the_stream_has_the_same_events_as_the_results(daemon):
    lines = ("new extreme Ana Ben Cy", "start red 5", "play red skip", "play red hit2")
    events = [event for line in lines for event in daemon.run(line)["events"]]
    wanted = [{"id": str(event["n"]), "data": event} for event in events]
    assert messages(daemon, "after=0", len(events)) == wanted
    assert messages(daemon, "after=0", 2, **{"Last-Event-ID": "3"}) == wanted[3:5]


def test_each_state_follows_its_events(daemon):
    daemon.run("new extreme Ana Ben", "start red 5")
    stream = daemon.client.events(after="now")
    assert next(stream)[1]["top"] == "red 5"
    daemon.run("play red 1")
    heard = [(name, data.get("type") or data["top"]) for name, data in islice(stream, 3)]
    assert heard == [("event", "played"), ("event", "turn"), ("state", "red 1")]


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
        await handover.subscribe(stream)
        await asyncio.sleep(0)
        async with aclosing(stream.read()) as frames:
            first = await anext(frames)
        source.remove(stream)
        return first

    feed = table.app.table.bus
    source = Broadcast(StateFormatter(table.app.view), feed.first_unpublished)
    handover = EventForwarder(table.app.table, table.loop, source)
    for _ in range(2):  # before any reader, and after the last has gone
        last = [feed.emit(Turn("Ana")) for _ in range(KEPT_EVENTS + 1)][-1].n
        table.wait(0)
        assert source.last_event < last
        assert table.finish(first_frames(last - KEPT_EVENTS)).count(b'"turn"') == KEPT_EVENTS
        assert b"event: behind\n" in table.finish(first_frames(last - KEPT_EVENTS - 1))


@pytest.mark.parametrize(
    "path", ["/api/events?after=x", "/api/events?after=-1", "/api/state?lang=x"]
)
def test_a_bad_query_is_refused(daemon, path):
    assert daemon.http("GET", path).status == 400


def test_one_table_serves_several_languages(make_daemon):
    daemon = make_daemon(QUICK + 'table.language = "fr"')
    daemon.run("new extreme Ana Ben", "start rouge 5")
    assert post(daemon, "play rot 7", lang="de")["events"][0]["text"] == "Ana legt Rot 7."
    assert daemon.state["prompt"] == "Ben to play."
    assert messages(daemon, "lang=es", 1)[0]["data"]["prompt"] == "Le toca a Ben."
    assert "À Ben de jouer." in launcher("status").stdout
    assert "Ben ist dran." in launcher("status", "--lang", "de").stdout
    assert json.loads(launcher("status", "--json").stdout)["state"]["prompt"] == "Ben to play."


def test_plain_wording_names_no_option(daemon):
    daemon.run("new extreme Ana Ben", "start red 5")
    assert "--color" in post(daemon, "play wild")["error"]["message"]
    assert "--" not in post(daemon, "play wild", plain=True)["error"]["message"]


def test_an_unknown_language_refuses_everything_but_a_stop(daemon):
    assert post(daemon, "new casual Ana Ben", lang="xx")["error"]["code"] == "usage"
    assert post(daemon, "stop", lang="xx")["state"]["fault"] == "stopped"


def test_a_command_is_refused_only_if_what_it_meant_no_longer_holds(daemon):
    marks = daemon.run("new casual Ana Ben Cy Dee", "out Ana")["state"]["marks"]

    def score(name):
        expect = {"marks": {"round": marks["round"]}, "entered": {name: None}}
        return post(daemon, f"score {name} 5", expect=expect).get("error", {}).get("code")

    assert [score("Ben"), score("Cy"), score("Ben"), score("Dee")] == [None, None, "stale", None]
    daemon.run("out Ana")
    assert score("Cy") == "stale"


def test_a_stop_has_its_event_once(daemon):
    assert [len(daemon.run("stop")["events"]) for _ in range(2)] == [1, 0]


def test_english_keeps_its_meaning_for_a_program_at_a_german_table(make_daemon):
    daemon = make_daemon(QUICK + 'table.language = "de"')
    assert daemon.run("new extreme Ana Ben", "start g5")["state"]["top"] == "green 5"
    assert post(daemon, "play g1", lang="de")["error"]["code"] == "ambiguous"
