import json
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from launcher.server import access
from launcher.server.access import REQUEST_BURST, RateLimit
from tests.support.daemon import launcher, wait_until

ROUTES = ["/", "/static/index.html", "/api/state", "/api/events", "/api/history", "/api/page"]


def command(server, line, seq=None, **more):
    response = server.http("POST", "/api/command", {"line": line, "seq": seq}, **more)
    return response.status, json.loads(response.body)


def test_a_command_gives_200_and_a_refusal_409(server):
    assert command(server, "new extreme Ana Ben")[0] == 200
    status, result = command(server, "play red 5")
    assert (status, result["did"], result["state"]) == (409, [], server.state)


def test_only_commands_that_act_on_the_table_are_served(server):
    for line in ("run x", "daemon", "status --config x", "calibrate", "fire --help", "page"):
        assert command(server, line)[1]["error"]["code"] == "usage"
    assert server.http("POST", "/api/token").status == 404


def test_two_phones_entering_the_same_card_play_it_once(server):
    seq = server.run("new extreme Ana Ben Cy", "start red 5")["state"]["seq"]
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: command(server, "play red hit2", seq), range(2)))
    assert sorted(status for status, _ in replies) == [200, 409]
    assert server.state["sim"]["thrown"] == 4


def test_a_card_entered_in_mid_throw_waits_its_turn_and_is_not_stale(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "wait 3")
    table.begin("play red hit2")
    table.wait(0.1)
    seen_seq = table.seq
    table.wait(0.9)
    assert table.busy
    assert table.seq > seen_seq
    assert table.send("play red 1", seen_seq)["ok"]
    assert table.send("play red 2", seen_seq)["error"]["code"] == "stale"


def test_events_give_the_state_now_and_after_every_change(server):
    events = server.client.events()
    states = [next(events)[1]]
    final = server.run("new casual Ana Ben", "hit Ben")["state"]
    while states[-1]["seq"] < final["seq"]:
        states.append(next(events)[1])
    assert states[-1] == final
    assert [state["seq"] for state in states] == sorted({state["seq"] for state in states})
    assert {state["hands"].get("Ben") for state in states} >= {None, 7, 9}


def test_with_no_token_nothing_is_read_or_done(server):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": f"launcher-{server.port}="}):
        assert {server.http("GET", route, headers=headers).status for route in ROUTES} == {401}
        status, result = command(server, "fire", headers=headers)
        assert (status, result["state"]) == (401, None)
    assert server.http("GET", f"/api/state?token={server.token}", headers={}).status == 401
    assert server.state["sim"]["thrown"] == 0


def test_joining_gives_a_cookie_that_no_script_or_other_site_can_use(server):
    joined = server.http("GET", f"/?token={server.token}", headers={})
    cookie = joined.headers["set-cookie"]
    assert "HttpOnly; SameSite=Lax" in cookie
    assert "frame-ancestors 'none'" in joined.headers["content-security-policy"]
    ours = {"Cookie": cookie.partition(";")[0]}
    for foreign in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Host": "other.example"},
    ):
        assert command(server, "fire", headers=ours | foreign)[0] == 403
    assert command(server, "status", headers=ours | {"Origin": server.address[:-1]})[0] == 200


def test_the_token_stays_private_and_can_be_replaced(daemon, home):
    old = daemon.token
    daemon.http("GET", f"/?token={old}", headers={})
    assert old not in daemon.greeting + daemon.log.read_text() + launcher("status", "--json").stdout
    assert stat.S_IMODE((home / "token").stat().st_mode) == 0o600

    shown = launcher("page", "--new-token").stdout

    assert f"{daemon.address}?token={daemon.token}" in shown
    assert (
        daemon.http("GET", "/api/state", headers={"Authorization": f"Bearer {old}"}).status == 401
    )


def test_only_the_pages_own_files_are_served(server):
    for path in ("../api.py", "%2e%2e/api.py", "%00", "js", "missing.js"):
        assert server.http("GET", f"/static/{path}").status == 404
    assert server.http("GET", "/static/js/join.js").headers.get_content_type() == "text/javascript"
    assert b"${" not in server.http("GET", "/static/index.html").body


def test_a_body_past_the_limit_is_refused(server):
    assert command(server, "x" * 40_000)[0] == 413


def test_the_rate_is_limited_for_each_client():
    rate = RateLimit()
    assert sum(rate.allows("a", 0) for _ in range(1000)) == REQUEST_BURST
    assert rate.allows("b", 0)
    assert sum(rate.allows("a", 0.5) for _ in range(1000)) == 50


def test_stop_gets_through_past_the_rate_limit(make_server, monkeypatch):
    monkeypatch.setattr(access, "REQUEST_BURST", 2)
    monkeypatch.setattr(access, "REQUESTS_A_SECOND", 0)
    server = make_server()
    statuses = [command(server, line)[0] for line in ("status", "status", "fire", "stop")]
    assert statuses == [200, 200, 429, 200]
    assert server.http("GET", "/api/state").status == 429


def test_a_phone_that_goes_away_does_not_cancel_its_throw(server):
    body = b'{"line": "fire --cards 5"}'
    head = f"POST /api/command HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}"
    with socket.create_connection(("127.0.0.1", server.port)) as phone:
        phone.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        wait_until(lambda: server.state["busy"])
    wait_until(lambda: not server.state["busy"])
    assert (server.state["sim"]["thrown"], server.state["fault"]) == (5, None)


@pytest.mark.parametrize("seed", range(2))
def test_no_request_ends_in_a_500(server, seed, caplog):
    chance = Random(seed)
    values = [None, True, 1.5, 10**40, -1, "", "status", "new casual \ud800 B", "\x00", [], {}]
    paths = ["/api/command"] * 6 + [
        "/api/history?limit=%C2%B2",
        "/api/history.csv?limit=0",
        "/%ff",
        "/static/%00",
        "/?token=%ff",
        "/api/state/",
    ]
    statuses = set()
    for _ in range(250):
        fields = {"line": chance.choice(values), "seq": chance.choice([None, *values])}
        body = chance.choice([fields, fields, chance.randbytes(20), b"[" * 20_000, b"9" * 9000])
        headers = {"Authorization": f"Bearer {server.token}"}
        if chance.random() < 0.2:
            name = chance.choice(["Host", "Origin", "Cookie", "Authorization"])
            headers[name] = chance.choice(["", "[", "é", "a:b:c", "Bearer é", '=;="'])
        method = chance.choice(["POST", "POST", "GET", "PUT"])
        statuses.add(server.http(method, chance.choice(paths), body, headers).status)
    assert {400, 403, 409} <= statuses
    assert max(statuses) < 500
    assert "Traceback" not in caplog.text
