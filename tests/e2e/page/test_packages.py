from playwright.sync_api import expect

from tests.support.packages import add_example


def test_a_game_from_a_package_is_drawn_and_played(tmp_path, monkeypatch, make_daemon, make_phone):
    add_example(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    daemon = make_daemon()
    daemon.run("new casual Ana Ben")
    phone = make_phone(daemon).join()
    phone.open("New game")
    phone.tap(phone.page.get_by_text("Weather", exact=True))
    assert phone.do("Deal by hand")["game"] == "weather"
    daemon.run("count Ana 2")

    sun, fog = phone.control("teal Sun"), phone.control("orange Fog")
    expect(sun).to_have_css("background-color", "rgb(11, 114, 133)")
    expect(sun).to_have_css("color", "rgb(255, 255, 255)")
    expect(fog).to_have_css("color", "rgb(0, 0, 0)")
    for part in (".suit path", ".icon path"):
        assert len({None, *(card.locator(part).get_attribute("d") for card in (sun, fog))}) == 3

    phone.do("teal Sun")
    phone.do("orange Sun")
    phone.catch_up()
    assert phone.do(phone.page.locator('[data-move="bask"]'))["turn"] == "Ana"
    assert phone.do("Rainbow", "Purple")["winner"] == "Ana"
