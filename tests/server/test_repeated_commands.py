"""Commands that are sent again with the same `Idempotency-Key`."""

import json
from concurrent.futures import ThreadPoolExecutor


def post(server, line, key):
    headers = {"Authorization": f"Bearer {server.token}", "Idempotency-Key": key}
    return json.loads(server.http("POST", "/api/command", {"line": line}, headers).body)


def test_repeats_that_arrive_together_throw_once_and_get_the_same_result(server):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: post(server, "fire", "one"), range(3)))

    assert results[0]["ok"]
    assert results == [results[0]] * 3
    assert server.state["sim"]["thrown"] == results[0]["did"][0]["cards"]


def test_a_refused_command_stays_refused_when_it_would_now_be_allowed(server):
    refused = post(server, "start red 5", "one")
    server.run("new extreme Ana Ben")

    assert post(server, "start red 5", "one")["error"] == refused["error"]
    assert post(server, "start red 5", "two")["ok"]


def test_another_command_under_a_used_key_is_not_a_repeat(server):
    post(server, "new extreme Ana Ben", "one")
    assert post(server, "start red 5", "one")["state"]["top"] == "red 5"
