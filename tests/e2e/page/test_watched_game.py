"""The page beside a camera that enters the cards."""


def test_a_wild_has_no_colour_and_a_doubtful_hand_can_go_out(daemon, phone):
    daemon.run("new extreme Ana Ben Cy", "start red 5", "play red discard-all --seen")
    daemon.run("play wild --color any --seen")
    phone.pictures("Top card: Wild")
    assert "null" not in phone.page.locator("body").inner_html()
    assert phone.do("Went out", phone.seat("Ana"))["went_out"] == "Ana"
