"""Each phone speaks its own language, and joins in it."""

from playwright.sync_api import expect

from tests.support.daemon import QUICK


def test_one_table_mixes_languages(daemon, phone, make_phone):
    handy = make_phone(daemon, locale="de-AT").join()
    daemon.run("new extreme Ana Ben", "start red 5")
    handy.do("Rot Hit 2")
    handy.shows(".news", "Ben bekommt 4 Karten.")
    phone.shows(".news", "Ben gets 4 cards.")
    expect(handy.page.locator("html")).to_have_attribute("lang", "de")

    phone.do("Undo")
    phone.shows(".news", "Ana's red Hit 2 is taken back.")
    handy.shows(".put-back", "Ben legt 4 Karten zurück.")


def test_a_choice_in_the_menu_beats_the_browser_and_is_kept(daemon, phone):
    daemon.run("new casual Ana Ben")
    phone.open("Language")
    phone.choose("On this phone", "Français")
    phone.shows(".sheet-head", "Langue")
    phone.tap("Table")
    phone.page.reload()
    expect(phone.seat("Ana")).to_contain_text("0 pt")
    expect(phone.seat("Ana")).not_to_contain_text("0 pts")  # In French, zero is singular.
    expect(phone.page.locator("html")).to_have_attribute("lang", "fr")


def test_a_browser_in_another_language_gets_the_tables(make_daemon, make_phone):
    daemon = make_daemon(f'{QUICK}table.language = "es"')
    expect(make_phone(daemon, locale="ja-JP").join().control("Nueva partida")).to_be_visible()
