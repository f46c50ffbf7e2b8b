"""Stop, on a network that has stalled."""

from playwright.sync_api import expect

from tests.support.daemon import wait_until


def test_stop_bypasses_stalled_connections(daemon, wifi, make_phone):
    phone = make_phone(daemon).join(wifi.port)
    wifi.stall(new_ones_too=False)
    phone.control("Stop").tap()
    wait_until(lambda: daemon.state["fault"] == "stopped")
    expect(phone.page.locator(".stop-alarm")).to_have_count(0)


def test_an_unanswered_stop_raises_the_alarm_within_a_second(daemon, wifi, make_phone):
    phone = make_phone(daemon)
    phone.page.clock.install(time=0)
    phone.join(wifi.port)
    phone.page.clock.pause_at(phone.page.evaluate("Date.now() / 1000") + 5)
    wifi.stall(new_ones_too=True)
    phone.control("Stop").tap()
    phone.page.clock.run_for(999)
    phone.shows(".stop-alarm", "Open the lid, or switch the power off!")
    assert daemon.state["fault"] is None

    wifi.let_new_ones_through()
    wait_until(
        lambda: phone.page.clock.run_for(100) or not phone.page.locator(".stop-alarm").count()
    )
    assert daemon.state["fault"] == "stopped"


def test_an_attempt_that_arrives_after_resume_stops_nothing(daemon, wifi, make_phone):
    phone = make_phone(daemon).join(wifi.port)
    wifi.stall(new_ones_too=True)
    phone.control("Stop").tap()
    phone.shows(".stop-alarm", "Open the lid")
    wifi.let_new_ones_through()
    expect(phone.page.locator(".stop-alarm")).to_have_count(0)
    daemon.run("resume")

    answered = wifi.answers
    wifi.recover()
    wait_until(lambda: wifi.answers > answered)
    assert daemon.state["fault"] is None
