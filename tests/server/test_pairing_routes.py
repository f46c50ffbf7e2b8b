"""Asking to join, through the API and with no token."""

import json

from launcher.pairing import MOST_FROM_ONE_ADDRESS


def post(server, path, body=None, **headers):
    response = server.http("POST", path, body, headers)
    return response.status, json.loads(response.body)


def answer_to(server, asked):
    return post(server, "/api/join/answer", {"ticket": asked["ticket"]})


def test_the_token_goes_once_to_the_phone_that_was_let_in(server):
    before = server.state
    (_, meant), (_, other) = (post(server, "/api/join") for _ in range(MOST_FROM_ONE_ADDRESS))
    assert post(server, "/api/join")[0] == 429
    assert answer_to(server, meant) == (200, {"ok": True, "offered": None, "token": None})
    assert server.state == before
    assert post(server, "/api/command", {"line": f"admit {other['code']}"})[0] == 401

    server.run(f"admit {meant['code']}")

    for ticket in (meant["code"], "", None, 7, "\ud800"):
        assert answer_to(server, {"ticket": ticket})[0] == 410
    assert answer_to(server, other)[1]["token"] is None
    assert answer_to(server, meant)[1]["token"] == server.token
    assert answer_to(server, meant)[0] == 410


def test_a_request_that_is_sent_again_leaves_one_code(server):
    first, again, other = (post(server, "/api/join", **{"Idempotency-Key": key}) for key in "aab")
    assert first == again
    assert (other[0], other[1]["ticket"] == first[1]["ticket"]) == (200, False)


def test_a_new_token_rejects_even_phones_that_were_admitted(server):
    _, asked = post(server, "/api/join")
    server.run(f"admit {asked['code']}")
    server.client.request("POST", "/api/token")
    assert answer_to(server, asked)[0] == 410


def test_another_sites_page_cannot_ask_and_a_long_body_is_refused(server):
    assert post(server, "/api/join", Origin="http://elsewhere.invalid")[0] == 403
    assert post(server, "/api/join/answer", {"ticket": "x" * 300})[0] == 413
