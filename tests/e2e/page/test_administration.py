"""The settings, the check-up, the backup and switching off."""

import zipfile

from playwright.sync_api import expect

from tests.e2e.page.layout import accessibility_problems, layout_problems
from tests.e2e.page.phone import SMALLEST_PHONE
from tests.support.daemon import able_to_switch_off, wait_until
from tests.support.pi import FolderPi


def test_settings_change_at_once_for_every_phone(daemon, phone, make_phone):
    follower = make_phone(daemon, locale="ja").join()
    phone.open("Settings")
    for group, option in (("Odds of a hit", "Wild"), ("The table's language", "Deutsch")):
        phone.choose(group, option)
    expect(follower.control("Neues Spiel")).to_be_visible()
    phone.do(phone.page.get_by_text("Turn to the player whose turn it is"))
    phone.page.get_by_role("textbox").fill("--push-up")
    chosen = {"language": "de", "odds": "wild", "follow": False, "drink": "--push-up"}
    assert phone.do("Save")["settings"].items() >= chosen.items()


def test_a_live_setting_that_the_page_does_not_know_gets_a_control(phone):
    phone.open("Settings")
    phone.page.evaluate(
        """async () => {
            const { store, update } = await import("/static/js/store.js");
            Object.assign(store.state.settings, { slow_deal: false, warning_ms: 300 });
            update();
        }"""
    )
    box = phone.page.get_by_label("warning_ms")
    expect(box).to_have_value("300")
    phone.tap(phone.page.get_by_text("slow_deal"))
    box.fill("500")
    with phone.page.expect_request(lambda request: "warning-ms" in (request.post_data or "")):
        box.press("Enter")
    assert phone.sent == ["settings --slow-deal=on", "settings --warning-ms=500"]


def test_under_voltage_leads_to_the_findings_and_the_backup(make_daemon, make_phone, tmp_path):
    pi = FolderPi(tmp_path).build()
    pi.write("sys/class/hwmon/hwmon0/name", "rpi_volt\n")
    daemon = make_daemon(env={"LAUNCHER_SYSTEM_ROOT": str(tmp_path)})
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    pi.write("sys/class/hwmon/hwmon0/in0_lcrit_alarm", "1\n")
    phone.tap("The power supply is too weak")
    phone.shows(".findings li:first-child", "Power: needs fixing")
    assert layout_problems(phone) + accessibility_problems(phone) == []
    with phone.page.expect_download() as backup:
        phone.tap("Download a backup")
    assert zipfile.ZipFile(backup.value.path()).testzip() is None
    with phone.page.expect_download() as report:
        phone.tap("Save a report")
    assert "fail  power" in report.value.path().read_text("utf-8")
    phone.open("Add a phone")
    with phone.page.expect_download() as card:
        phone.tap("Download a card to print")
    assert daemon.token in card.value.path().read_text("utf-8")


def test_switching_off_asks_first_and_its_advice_stays_up(make_daemon, make_phone, home):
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
