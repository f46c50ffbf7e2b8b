"""Choosing a build from the page, on a Pi's own pins."""

import pytest

from tests.support.daemon import launcher
from tests.support.setup import NEW_CARD, SetupClient


@pytest.mark.slow
def test_a_chosen_build_whose_pins_do_not_open_leaves_the_page_up(
    make_daemon, pi, no_pigpiod, home
):
    (pi.build().pwm_chip / "device").unlink()  # The overlay is not loaded.
    daemon = make_daemon(NEW_CARD + no_pigpiod, mock=False)
    daemon.end()
    setup = SetupClient(daemon.start())  # It now names its port, so a new process keeps it.

    status = setup.restarted(setup.post("build", build="recommended"))

    assert (status["problem"], daemon.state["wiring"]) == ("no-hardware", "none")
    assert setup.restarted(setup.post("build", build="no-wires"))["problem"] is None
    daemon.end()
    (home / "config.toml").write_text('machine.wiring = "finger"\n' + no_pigpiod)
    assert "overlay" in launcher("daemon").stderr  # A build from the file fails as it always did.
