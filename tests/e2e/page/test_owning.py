"""What used to take a shell: the first phone, settings, the check-up, a backup, switching off."""

import zipfile

from playwright.sync_api import expect

from tests.e2e.page.phone import SMALLEST_PHONE
from tests.e2e.page.test_every_screen import misfits, violations
from tests.support.daemon import able_to_switch_off, wait_until
from tests.support.pi import FolderPi


def asks(make_phone, daemon, label="Ask to join", **options):
    phone = make_phone(daemon, **options)
    phone.page.goto(f"http://127.0.0.1:{daemon.port}/")
    phone.control(label).tap()
    expect(phone.page.locator("#code")).to_be_visible()
    return phone


def test_the_first_phone_gets_in_by_doing_what_it_shows(daemon, make_phone):
    phone = asks(make_phone, daemon, "Um Einlass bitten", viewport=SMALLEST_PHONE, locale="de-DE")
    phone.page.reload()
    phone.shows("#knock", "Deckel öffnen")
    assert violations(phone) == []
    daemon.run("sim lid open", "sim press --hold 6.5")
    expect(phone.page.locator("#opening")).to_have_class("done")
    for presses in phone.page.locator(".steps b").all_inner_texts():
        daemon.run("sim press --hold 1.5", f"sim press --times {presses[0]}")
    expect(phone.page.locator(".shell")).to_have_attribute("data-connection", "live")
    assert "token" not in phone.page.url


def test_a_phone_that_is_in_lets_in_the_one_whose_code_it_types(daemon, phone, make_phone):
    stranger, friend = asks(make_phone, daemon), asks(make_phone, daemon)
    phone.open("Add a phone")
    phone.page.get_by_role("textbox").fill(friend.page.locator("#code").inner_text())
    phone.do("Let it in")
    expect(friend.control("New game")).to_be_visible()
    expect(stranger.page.locator("#code")).to_be_visible()
    daemon.client.request("POST", "/api/token")
    stranger.shows("main", "Ask again")


def test_settings_change_at_once_for_every_phone(daemon, phone, make_phone):
    follower = make_phone(daemon, locale="ja").join()
    phone.open("Settings")
    for group, option in (("Odds of a hit", "Wild"), ("The table's language", "Deutsch")):
        phone.choose(group, option)
    expect(follower.control("Neues Spiel")).to_be_visible()
    phone.do(phone.page.get_by_text("Face whoever is on turn"))
    phone.page.get_by_role("textbox").fill("--push-up")
    chosen = {"language": "de", "odds": "wild", "follow": False, "drink": "--push-up"}
    assert phone.do("Save")["settings"].items() >= chosen.items()


def test_under_voltage_leads_to_the_findings_and_the_backup(make_daemon, make_phone, tmp_path):
    pi = FolderPi(tmp_path).build()
    pi.write("sys/class/hwmon/hwmon0/name", "rpi_volt\n")
    daemon = make_daemon(env={"LAUNCHER_SYSTEM_ROOT": str(tmp_path)})
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    pi.write("sys/class/hwmon/hwmon0/in0_lcrit_alarm", "1\n")
    phone.tap("The power supply is too weak")
    phone.shows(".findings li:first-child", "Power: needs mending")
    assert misfits(phone) + violations(phone) == []
    with phone.page.expect_download() as backup:
        phone.tap("Download a backup")
    assert zipfile.ZipFile(backup.value.path()).testzip() is None
    phone.open("Add a phone")
    with phone.page.expect_download() as card:
        phone.tap("Download a card to print")
    assert daemon.token in card.value.path().read_text("utf-8")


def test_switching_off_asks_first_and_its_words_outlast_the_daemon(make_daemon, make_phone, home):
    daemon = make_daemon(program=able_to_switch_off(home / "off"))
    daemon.run("sound --level off")
    phone = make_phone(daemon).join()
    phone.tap("Menu", "Switch off")
    assert phone.sent == []
    phone.do("Yes, switch off")
    wait_until((home / "off").exists)
    daemon.end()
    expect(phone.page.locator(".shell")).to_have_attribute("data-connection", "offline")
    phone.shows("main", "pull the plug only when")
    daemon.start()
    expect(phone.control("Switch off")).to_be_visible()
    expect(phone.page.locator(".notice")).to_have_count(0)
