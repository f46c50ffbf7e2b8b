"""What happens at a real pile besides plays must never be taken for a play, or change a total."""

import random

import pytest

from launcher.camera import watcher
from launcher.camera.simulated.drawing import Sensor, bare_table
from launcher.camera.simulated.pile import photograph
from launcher.camera.thumbnail import shift_between
from launcher.camera.watcher import Watcher
from tests.support.camera import EXTREME, WatchedPile, card, in_words, outcomes, reader_of


@pytest.fixture(params=[(6, 4), (7, 30), (8, 70)], ids=["neat", "usual", "wide"])
def watched(request):
    watched = WatchedPile(EXTREME, *request.param)
    assert watched.lay("blue 2", "red 2", "red 5", "red hit2")[-1] == "Laid red hit2"
    return watched


def test_sliding_the_top_card_aside_is_nothing(watched):
    assert watched.do("slide", 170, 20) + watched.do("hover") == []
    assert watched.lay("red 9") == ["Laid red 9"]


def test_two_cards_that_are_taken_together_are_both_taken_back(watched):
    assert watched.do("take_together", 2) == ["TakenBack red 2"]
    assert watched.sightings[0].count == 2


def test_a_card_can_be_taken_back_from_a_pile_that_was_lifted_and_returned(watched):
    assert watched.do("lift") + watched.do("put_all_back") == ["Gone", "Returned red hit2"]
    assert watched.do("take_back") == ["TakenBack red 5"]


def test_a_camera_that_slips_sees_no_play(watched):
    assert watched.do("slip", 90, -30) == []
    assert watched.lay("red 9") == ["Laid red 9"]


@pytest.mark.parametrize("seed", range(6))
def test_a_wide_pile_is_followed_through_slips_of_the_camera(seed):
    rng, watched = random.Random(seed), WatchedPile(EXTREME, seed, 80)
    laid = [f"red {number}" for number in range(1, 7)]
    assert watched.lay(*laid) == [f"Laid {each}" for each in laid]
    for _ in range(4):
        assert watched.do("slip", rng.randint(-25, 25), rng.randint(-20, 20)) == []
    assert watched.do("take_back") == ["TakenBack red 5"]
    assert watched.lay("red 5") == ["Laid red 5"]


def test_a_card_that_comes_to_a_bare_table_or_leaves_it_is_never_a_slip():
    for seed in range(200):
        bare, laid = Sensor(seed + 1).expose(bare_table()), photograph(card("green 7"), seed=seed)
        assert shift_between(bare, laid) is None
        assert shift_between(laid, bare) is None


def test_a_card_that_brushes_the_pile_and_is_withdrawn_is_nothing(watched):
    assert watched.do("brush", card("green 7")) == []
    assert watched.lay("red 9") == ["Laid red 9"]


def test_a_card_that_slides_under_a_resting_hand_is_played_and_so_is_the_next():
    watched = WatchedPile()
    assert watched.do("put", card("red 5"), 320, 200) == ["Laid red 5"]
    assert watched.do("rest_hand", 250, 320) == []
    assert watched.do("put", card("red 8"), 250, 290) == ["Laid red 8"]
    assert watched.do("put", card("red 2"), 370, 190) == ["Laid red 2"]
    assert watched.do("wait", 10) + watched.do("take_hand_away") == []


@pytest.mark.parametrize("held", [["green 7"], ["blue 1", "wild", "green 7"]])
def test_cards_that_a_player_holds_in_view_neither_count_nor_hold_up_the_game(watched, held):
    assert watched.do("rest_hand", 80, 370, [card(each) for each in held]) == []
    for text, x in (("red 9", 350), ("blue 9", 330), ("blue 3", 360)):
        assert watched.do("put", card(text), x, 220, 30) == [f"Laid {text}"]
        assert not watched.watcher._tracker.movement  # A Hit 2 would wait for this.
    assert watched.do("wait", 10) + watched.do("take_hand_away") == []


def test_a_card_that_was_held_in_view_is_new_when_it_is_put_down_there():
    watched = WatchedPile()
    watched.lay("red 5")
    assert watched.do("rest_hand", 100, 330, [card("green 7")], grip_px=46) == []
    assert watched.do("take_hand_away", leaving=True) == ["Laid green 7"]


def test_the_top_card_is_not_taken_back_by_being_slid_aside_and_held():
    watched = WatchedPile()
    assert watched.do("put", card("red 7"), 345, 230, 30) + watched.do(
        "put", card("red 5"), 330, 220
    ) == ["Laid red 7", "Laid red 5"]
    assert watched.do("slide", 190, 10, linger_s=4) == []


def test_a_card_that_somebody_holds_is_never_added_to_a_scored_hand():
    watched = WatchedPile()
    watched.watcher.is_scoring = True
    watched.do("spread", [card("red 9"), card("blue 6")])
    assert len(watched.sightings[-1].hand.readings) == 2
    assert watched.do("rest_hand", 500, 370, [card("wild")], seconds=5) == []


def test_a_card_that_is_held_on_the_edge_of_the_pile_is_not_played_but_reported():
    watched = WatchedPile()
    assert watched.do("put", card("red 5"), 320, 200) == ["Laid red 5"]
    assert watched.do("rest_hand", 230, 320, [card("red 8")], seconds=7) == []
    assert watched.do("wait", 2)[:1] == ["Blind covered"]


def test_an_identical_card_that_is_tossed_almost_onto_the_top_one_is_asked_about():
    watched = WatchedPile()
    for text, angle_deg in (("red 1", 90), ("red 2", 45), ("red 3", 135), ("red 4", 0)):
        watched.do("put", card(text), 320, 240, angle_deg)
    watched.do("put", card("red 5"), 320, 232)
    assert watched.do("toss", card("red 5"), 0, 23) == ["Laid ?"]
    assert watched.sightings[0].reading.guesses == (card("red 5"),)


@pytest.mark.parametrize("seed", range(3))
def test_small_slips_that_add_up_are_followed(seed):
    watched = WatchedPile(EXTREME, seed, 60)
    watched.lay("red 1", "red 2", "red 3")
    for x in (14, 4):  # The first is too small to make the top card seem missing.
        assert watched.do("slip", x, 0, smeared=False) == []
    assert watched.do("hover") == []
    assert watched.do("take_back") == ["TakenBack red 2"]


def test_a_card_that_is_cut_off_by_the_edge_is_asked_about():
    watched = WatchedPile()
    watched.lay("red 5")
    assert watched.do("put", card("red 9"), 640, 240, 10) == ["Laid ?"]


def test_a_face_down_deck_in_view_is_no_part_of_the_pile():
    watched = WatchedPile()
    assert watched.do("set_deck_aside") == []
    assert watched.lay("red 2", "red 5") == ["Laid red 2", "Laid red 5"]
    assert watched.do("lift") + watched.do("put_back") == ["Gone", "Returned red 5"]


def test_a_bare_table_is_not_a_cover_for_what_the_camera_saw_first():
    watched = WatchedPile()
    watched.watcher = Watcher(reader_of(EXTREME))
    assert watched.do("show_room", 1) + watched.do("wait", 3) == ["Seeing"]
    assert watched.lay("red 9") == ["Laid red 9"]


@pytest.fixture
def scoring():
    watched = WatchedPile()
    watched.watcher.is_scoring = True
    for place, name in enumerate(["red 9", "wild", "blue 6"]):
        watched.do("put", card(name), 130 + 160 * place, 240)
    assert hand_in(watched) == ["blue 6", "red 9", "wild"]
    return watched


def hand_in(watched):
    hand = watched.sightings[-1].hand
    assert not hand.hidden
    return sorted(str(each.card) for each in hand.readings)


def test_a_card_that_is_taken_out_of_a_hand_no_longer_counts(scoring):
    scoring.do("take_out", 0)
    assert hand_in(scoring) == ["blue 6", "wild"]


def test_a_card_that_is_moved_within_a_hand_counts_once(scoring):
    assert scoring.do("slide", 0, 40, 0) == []


@pytest.mark.parametrize("angle_deg", [30, 60])
def test_a_top_card_that_still_shows_under_a_twin_of_the_card_beneath_was_not_taken_back(angle_deg):
    watched = WatchedPile()
    watched.do("put", card("red 5"), 300, 250)
    watched.do("put", card("red 7"), 375, 220, angle_deg)
    watched.pile.put(card("red 5"), 302, 252, 2)
    once_landed = list(watched.pile)[3:]  # It comes too fast to be seen on its way.
    seen = [in_words(each) for each in outcomes(map(watched.watcher.see, once_landed))]
    assert seen in (["Laid red 5"], ["Laid ?"])


def test_a_hand_that_lingers_on_a_card_does_not_keep_the_finder_running(mocker):
    watched = WatchedPile()
    looks = mocker.spy(watcher, "find")
    assert watched.lay("red 5", "red 2", linger_s=1.4) == ["Laid red 5", "Laid red 2"]
    assert looks.call_count < 26  # Looking at every frame would take about 40.


@pytest.mark.parametrize(
    ("glare", "place"),
    [((332, 260, 70), (322, 279, 7)), ((339, 250, 55), (321, 242, -2))],
    ids=["only the old corner shows", "nothing seems to change"],
)
def test_a_card_that_vanishes_in_glare_is_neither_missed_nor_named_for_the_one_beneath(
    glare, place
):
    watched = WatchedPile()
    watched.do("put", card("blue 7"), 320, 240)
    assert watched.do("glare", *glare) == []
    assert watched.do("put", card("blue 2"), *place) in (["Laid ?"], ["Laid blue 2"])
    assert "Clarified blue 7" not in watched.do("hover")
