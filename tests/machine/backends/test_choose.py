import fcntl
import socket
import threading

import pytest

from launcher.errors import HardwareError
from launcher.machine.backends.choose import choose_backend
from tests.support.daemon import QUICK, launcher
from tests.support.pi import ENABLE, SERVO
from tests.support.table import settings_from


@pytest.fixture
def refusal(home, no_pigpiod):
    """The one line with which `launcher fire` gives up."""

    def refusal(config=""):
        (home / "config.toml").write_text(no_pigpiod + config)
        done = launcher("fire")
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1), done.stderr
        return done.stderr

    return refusal


@pytest.mark.parametrize(
    ("model", "wanted", "backend", "why"),
    [
        ("4 Model B", "auto", "pigpio", "it answers at 127.0.0.1"),
        ("4 Model B", "lgpio", "lgpio", "machine.backend asks"),
        ("5 Model B", "auto", "lgpio", "pigpio cannot drive a Pi 5"),
    ],
)
def test_the_choice_while_pigpiod_answers(pi, pigpiod, model, wanted, backend, why):
    pi.build(model)
    settings = settings_from(f'[machine]\npigpio_port = {pigpiod.port}\nbackend = "{wanted}"')

    choice = choose_backend(settings)

    assert (choice.backend, why in choice.why) == (backend, True)


def test_another_program_on_pigpiods_port_is_not_taken_for_it(pi):
    pi.build()
    with socket.create_server(("127.0.0.1", 0)) as server:

        def answer():
            with server.accept()[0] as connection:
                connection.recv(16)
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

        threading.Thread(target=answer, daemon=True).start()
        settings = settings_from(f"machine.pigpio_port = {server.getsockname()[1]}")

        assert choose_backend(settings).backend == "lgpio"


@pytest.mark.parametrize(("model", "fix"), [("4 Model B", "start pigpiod"), ("5 Model B", "auto")])
def test_pigpio_asked_for_by_name_never_falls_back_to_lgpio(pi, no_pigpiod, model, fix):
    pi.build(model)

    with pytest.raises(HardwareError, match=fix):
        choose_backend(settings_from(f'{no_pigpiod}machine.backend = "pigpio"'))


def test_a_pi_5_logs_its_backend_and_leaves_no_lgpio_pipe_behind(
    pi, no_pigpiod, make_daemon, tmp_path, monkeypatch
):
    pi.build("5 Model B")
    monkeypatch.chdir(tmp_path)

    daemon = make_daemon(QUICK + no_pigpiod, mock=False)
    daemon.run("aim --angle 189")

    assert (
        "Using lgpio on gpiochip2, as pigpio cannot drive a Pi 5; the servo is on kernel PWM"
        in daemon.log.read_text()
    )
    assert pi.pwm(2)["enable"] == "1"
    assert list(tmp_path.rglob(".lgd-nfy*")) == []


def test_software_pulses_are_used_when_asked_for(pi, no_pigpiod, home):
    pi.build(overlay=False)
    (home / "config.toml").write_text(f'{QUICK}{no_pigpiod}turntable.pulses = "software"')

    assert launcher("aim", "--angle", "189").returncode == 0
    assert "50 7\n" in (pi.root / f"lines/{SERVO}.pwm").read_text()


def test_a_missing_overlay_is_an_error_and_not_a_fallback_to_software_pulses(pi, refusal):
    pi.build(overlay=False)

    assert "dtoverlay=pwm,pin=18,func=2" in refusal()


def test_a_computer_with_no_pins_is_pointed_to_mock(pi, refusal):
    assert "add --mock" in refusal()


@pytest.mark.parametrize(("source", "cause"), [("", "empty"), ("import _no_such", "imported")])
def test_an_lgpio_that_is_empty_or_broken_is_named(pi, refusal, monkeypatch, source, cause):
    pi.build()
    monkeypatch.setenv("PYTHONPATH", str(pi.write("site/lgpio.py", source).parent))

    message = refusal()

    assert cause in message
    assert "python3-lgpio" in message


def test_a_chip_that_may_not_be_opened_names_the_group(pi, refusal):
    pi.build().write("dev/gpiochip0", "forbidden")

    assert "adduser $USER gpio" in refusal()


@pytest.mark.parametrize("pin", [ENABLE, 8])
def test_a_pin_that_something_else_has_is_named(pi, refusal, pin):
    with pi.build().write(f"lines/{pin}.claim", "").open() as claim:
        fcntl.flock(claim, fcntl.LOCK_EX)

        assert f"Cannot have GPIO {pin} (GPIO busy)" in refusal()
