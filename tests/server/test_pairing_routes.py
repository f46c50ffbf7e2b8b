"""Asking to join, through the API and with no token."""

import json

from launcher.pairing import MOST_FROM_ONE_ADDRESS


def post(daemon, path, body=None, **headers):
    response = daemon.http("POST", path, body, headers)
    return response.status, json.loads(response.body)


def answer_to(daemon, asked):
    return post(daemon, "/api/join/answer", {"ticket": asked["ticket"]})


def test_the_token_goes_once_to_the_phone_that_was_let_in(daemon):
    before = daemon.state
    (_, meant), (_, other) = (post(daemon, "/api/join") for _ in range(MOST_FROM_ONE_ADDRESS))
    assert post(daemon, "/api/join")[0] == 429
    assert answer_to(daemon, meant) == (200, {"ok": True, "knocked": None, "token": None})
    assert daemon.state == before
    assert post(daemon, "/api/command", {"line": f"admit {other['code']}"})[0] == 401

    daemon.run(f"admit {meant['code']}")

    for ticket in (meant["code"], "", None, 7, "\ud800"):
        assert answer_to(daemon, {"ticket": ticket})[0] == 410
    assert answer_to(daemon, other)[1]["token"] is None
    assert answer_to(daemon, meant)[1]["token"] == daemon.token
    assert answer_to(daemon, meant)[0] == 410


def test_a_new_token_turns_away_even_those_who_were_let_in(daemon):
    _, asked = post(daemon, "/api/join")
    daemon.run(f"admit {asked['code']}")
    daemon.client.request("POST", "/api/token")
    assert answer_to(daemon, asked)[0] == 410


def test_another_sites_page_cannot_ask_and_a_long_body_is_refused(daemon):
    assert post(daemon, "/api/join", Origin="http://elsewhere.invalid")[0] == 403
    assert post(daemon, "/api/join/answer", {"ticket": "x" * 300})[0] == 413
