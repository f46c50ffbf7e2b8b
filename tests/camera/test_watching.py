from collections import Counter
from random import Random

import pytest

from launcher.camera import sources
from launcher.camera.deck import Deck, cards_to_teach
from launcher.camera.pictures import encode_jpeg, scaled
from launcher.camera.reader import Hand, Reader
from launcher.camera.simulated.pile import taught_deck
from launcher.camera.sources import Frame
from launcher.camera.thumbnail import Thumbnail
from launcher.camera.watcher import Watcher
from tests.support.camera import EXTREME, MADONE, WatchedPile, card, in_words, outcomes, reader_of

EVERY_SPREAD = pytest.mark.parametrize("spread_px", [4, 30, 70])


@pytest.fixture
def watched():
    watched = WatchedPile()
    assert watched.lay("blue 2", "red 2", "red 5") == ["Laid blue 2", "Laid red 2", "Laid red 5"]
    return watched


@pytest.mark.parametrize(("book", "spread_px"), [(EXTREME, 30), (MADONE, 10)], ids=["uno", "mad"])
def test_a_whole_deck_is_read_as_the_pile_grows_and_is_disturbed(book, spread_px):
    rng, watched = Random(1), WatchedPile(book, 1, spread_px)
    for laid in rng.sample(book.deck, len(book.deck)):
        assert watched.lay(str(laid)) == [f"Laid {laid}"]
        if rng.random() < 0.2:
            assert watched.do(rng.choice(["hover", "nudge", "knock", "square"])) == []


def test_the_sighting_comes_within_a_frame_of_the_hand_leaving(watched):
    watched.pile.lay(card("red 9"), linger_s=1)
    decided = [frame.number for frame in watched.pile if outcomes([watched.watcher.see(frame)])]
    assert [abs(number - watched.pile.hand_left) <= 1 for number in decided] == [True]


@EVERY_SPREAD
@pytest.mark.parametrize("twin", ["red 5", "wild"])
def test_a_card_on_an_identical_one_is_a_play_but_moving_it_is_not(spread_px, twin):
    watched = WatchedPile(spread_px=spread_px)
    assert watched.lay("red 1", twin, twin)[1:] == [f"Laid {twin}"] * 2
    for action in ("knock", "nudge", "square"):
        assert watched.do(action) == [], action
    # If it is put down just where its twin lay, it may have been taken back, so the camera asks.
    assert watched.do("show_again") in ([], ["Laid ?"])


@EVERY_SPREAD
def test_taking_back_is_told_from_playing_the_card_beneath_again(spread_px):
    watched = WatchedPile(spread_px=spread_px)
    assert watched.lay("red 5", "red 7", "red 5", "green 1")[2] == "Laid red 5"
    assert watched.do("take_back") == ["TakenBack red 5"]
    assert watched.do("take_back") == ["TakenBack red 7"]


def test_a_resting_hand_and_a_lamp_are_nothing(watched):
    assert watched.do("hover", 6) == []
    assert watched.do("lamp", 0.55, warmth=0.15) == []
    assert watched.lay("green 5") == ["Laid green 5"]


@pytest.mark.parametrize("offered", ["red 5", "red 9", "wild"])
def test_a_card_that_is_held_over_the_pile_and_withdrawn_is_nothing(watched, offered):
    assert watched.do("hesitate", card(offered)) == []


def test_lifting_the_pile_to_reload_is_no_play(watched):
    assert watched.do("lift") == ["Gone"]
    assert watched.watcher.top() is None
    assert watched.do("put_back") == ["Returned red 5"]


def test_a_bare_mat_that_the_camera_brightens_is_not_a_covered_lens(watched):
    assert watched.do("lift") + watched.do("lamp", 1.6) == ["Gone"]
    watched.pile.wait(3)
    assert watched.seen() == []


def test_an_unreadable_card_is_asked_about_and_showing_it_again_answers(watched):
    assert watched.lay("green 5", smudged=True) == ["Laid ?"]
    assert watched.do("show_again") == ["Clarified green 5"]


def test_a_card_laid_on_an_unreadable_one_is_another_play(watched):
    assert watched.lay("red 8", smudged=True) == ["Laid ?"]
    assert watched.lay("red 3") == ["Laid red 3"]


def test_madone_is_taught_from_nothing_one_card_at_a_time():
    deck, watched = Deck(), WatchedPile(MADONE)
    for asked in cards_to_teach(deck, MADONE):
        watched.watcher.use(Reader(deck, MADONE))
        assert watched.lay(str(asked), picture=0) == ["Laid ?"]
        deck.add(asked, watched.sightings[0].reading.crop)
        assert watched.do("lift") == ["Gone"]
    watched.watcher.use(Reader(deck, MADONE))
    assert watched.lay("pink 9", "blue roll") == ["Laid pink 9", "Laid blue roll"]


def test_every_arrival_is_followed_by_its_outcome(watched):
    for action, *arguments in (("lay", card("red 9")), ("hesitate", card("wild")), ("square",)):
        getattr(watched.pile, action)(*arguments)
        kinds = [type(s).__name__ for s in map(watched.watcher.see, watched.pile) if s]
        assert set(kinds[::2]) == {"Arriving"}
        assert len(kinds) % 2 == 0


def test_a_hand_that_stays_on_the_pile_is_reported_within_ten_seconds(watched):
    watched.pile.hover(9.5)
    assert watched.seen() == ["Blind covered", "Seeing red 5"]


@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_hand_is_read_whether_it_is_spread_or_stacked(one_by_one):
    watched, cards = WatchedPile(), [card(name) for name in ("red 9", "wild", "red 9", "blue 6")]
    watched.watcher.is_scoring = True
    if one_by_one:
        watched.lay(*map(str, cards))
    else:
        watched.do("spread", cards)
    hand = watched.sightings[-1].hand
    assert (Counter(each.card for each in hand.readings), hand.hidden) == (Counter(cards), False)
    watched.do("lift")
    assert watched.sightings[-1].hand == Hand()


def test_a_pile_that_was_there_before_is_no_whole_hand(watched):
    afresh = Watcher(reader_of(EXTREME))
    afresh.is_scoring = True
    watched.pile.wait(1)
    assert outcomes(map(afresh.see, watched.pile))[-1].hand.hidden


def test_an_answer_teaches_a_new_action_picture():
    deck, watched = taught_deck(MADONE), WatchedPile(MADONE)
    deck.remove([each for each in deck.lessons if each.card.face == "action"][-1].id)
    watched.watcher.use(Reader(deck, MADONE))
    watched.lay("blue 1", "pink 1")
    assert watched.lay("pink action", picture=3) == ["Laid ?"]
    deck.add(card("pink action", MADONE), watched.sightings[0].reading.crop)
    watched.watcher.use(Reader(deck, MADONE))
    watched.lay("pink 4")
    assert watched.lay("blue action", picture=3) == ["Laid blue action"]


@pytest.mark.parametrize(("action", "reason"), [("cover", "covered"), ("unplug", "unplugged")])
def test_blindness_is_reported_once_and_ends_by_itself(watched, action, reason):
    assert watched.do(action, 2.9) == [f"Blind {reason}", "Seeing red 5"]
    assert watched.lay("red 6") == ["Laid red 6"]


def test_cards_laid_in_the_dark_are_not_played_when_the_light_returns(watched):
    watched.do("lamp", 0.03)
    assert watched.lay("red 6", "blue 6") == ["Blind dark"]
    assert watched.do("lamp", 1) == ["Seeing blue 6"]


@EVERY_SPREAD
def test_from_one_frame_the_top_card_is_right_or_unsure(spread_px):
    pile, tops = WatchedPile(spread_px=spread_px).pile, []
    for laid in Random(2).sample(EXTREME.deck, 12):
        pile.lay(laid)
        said = in_words(Watcher(reader_of(EXTREME)).see(list(pile)[-1]))
        assert said in (f"Seeing {laid}", "Seeing ?")
        tops.append(said)
    assert tops.count("Seeing ?") <= 6


def test_a_phone_that_is_turned_on_its_side_starts_afresh(watched):
    watched.pile.wait(0.1)
    (frame,) = watched.pile
    turned = Frame(frame.picture.swapaxes(0, 1)[::-1].copy(), frame.number, frame.time_s)
    assert in_words(watched.watcher.see(turned)) == "Seeing red 5"


def test_a_stream_that_changes_its_resolution_starts_afresh_and_misses_no_card(watched):
    watched.pile.lay(card("red 7"))
    smaller = [Frame(scaled(f.picture, 0.75), f.number, f.time_s) for f in watched.pile]
    said = [in_words(seen) for seen in map(watched.watcher.see, smaller) if seen]
    assert [words for words in said if "red" in words] == ["Seeing red 5", "Laid red 7"]


def test_a_stream_is_decoded_in_full_only_while_something_moves(watched, mocker):
    def see_as_jpegs():
        frames = (Frame(encode_jpeg(f.picture), f.number, f.time_s) for f in watched.pile)
        return [in_words(seen) for seen in map(watched.watcher.see, frames) if seen]

    watched.pile.lay(card("red 7"))
    assert see_as_jpegs()[-1] == "Laid red 7"
    decoding = mocker.spy(sources, "decode_picture")
    watched.pile.wait(3)
    assert see_as_jpegs() == []
    assert {max(picture.shape) for picture in decoding.spy_return_list} == {Thumbnail.SIDE_PX}
