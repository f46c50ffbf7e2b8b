"""`pytest -m real_pins`, as the manual has an owner run it, with its three jumpers fitted."""

from tests.e2e.vm.harness.guest import PINS

JUMPERS = ((9, 10), (18, 19), (11, 17))


def test_the_tests_on_real_pins_pass(guest):
    for ends in JUMPERS:
        guest.run(f"echo {ends[0]} {ends[1]} >{PINS}/jumper")

    # The service's environment already has all that the manual's .venv-pi would be given.
    report = guest.as_owner("""
        sudo systemctl stop launcher
        cd launcher
        bin=$(dirname "$(realpath /usr/local/bin/launcher)")
        "$bin/python" -m pytest -q -m real_pins tests/e2e/real_pins
    """).stdout

    assert " passed" in report
    assert " skipped" not in report
