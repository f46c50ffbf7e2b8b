"""The follower in a real `launcher camera` process, beside a real daemon."""

from tests.support.camera import EXTREME, card
from tests.support.daemon import wait_until
from tests.support.live_camera import store_deck


def test_a_hit_2_fires_by_itself_and_the_card_laid_meanwhile_ends_the_round(
    home, daemon, make_camera, streamed_pile
):
    store_deck(home, EXTREME)
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben --cards 2")
    camera.becomes("watching")
    for name in ("red 5", "red hit2", "red 7"):
        streamed_pile.do("lay", card(name))
    wait_until(lambda: daemon.state["went_out"] == "Ana")
    assert daemon.state["hands"] == {"Ana": 0, "Ben": 6}

    daemon.run("count Ben 1")
    streamed_pile.do("lift")
    streamed_pile.do("lay", card("wild"))
    wait_until(lambda: daemon.state["scores"]["Ana"] == 50)
