import pytest
from tests.owner.test_systemd import SYSTEMD, analyze, value, verify

from launcher.cli.main import run
from launcher.install.units import MQTT

UNIT = (SYSTEMD / MQTT.name).read_text()


@pytest.mark.slow
def test_its_unit_verifies_and_its_exposure_is_at_most_1_5(tmp_path):
    assert verify(tmp_path / MQTT.name, UNIT) == (0, "")
    status, said = analyze("security", "--offline=true", "--threshold=15", SYSTEMD / MQTT.name)
    assert status == 0, said
    assert (value("User", UNIT), value("PrivateDevices", UNIT)) == (MQTT.user, "yes")


def test_it_is_installed_only_while_the_settings_name_a_broker(system):
    for settings, is_wanted in (("", False), ('mqtt.broker = "127.0.0.1"', True), ("", False)):
        system.pi.write("etc/launcher/config.toml", settings)
        system.commands.clear()
        assert run(["install", "--yes"]) == 0
        assert system.path(MQTT.path).exists() == is_wanted
        assert any("[mqtt]" in str(command) for command in system.commands) == is_wanted
