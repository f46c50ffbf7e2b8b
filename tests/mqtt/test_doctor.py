"""The doctor's MQTT line, and TLS with a CA that was made by Mosquitto's own recipe."""

import json
import ssl
import subprocess

import pytest

from launcher.admin.doctor.mqtt import check_mqtt
from launcher.config.settings import MqttSettings
from tests.support.daemon import launcher
from tests.support.tools import require_tool

KEY = "-newkey rsa:2048 -nodes"
# These are the steps of `man mosquitto-tls`, which give the certificates no key usage.
RECIPE = (
    f"req -new -x509 -days 2 -extensions v3_ca {KEY} -subj /CN=CA -keyout ca.key -out ca.crt",
    f"req -new {KEY} -subj /CN=localhost -keyout server.key -out server.csr",
    "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -CAcreateserial -days 2 -out server.crt",
    f"req -new -x509 -days 2 {KEY} -subj /CN=CA -keyout other.key -out other.crt",
)


@pytest.fixture
def tls_broker(home, make_broker, mocker):
    """A broker with such a certificate. Any Python then verifies as strictly as 3.13 does."""
    for step in RECIPE:
        command = [require_tool("openssl", "openssl"), *step.split()]
        subprocess.run(command, cwd=home, check=True, capture_output=True)
    create = ssl.create_default_context

    def strict(**options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    mocker.patch("ssl.create_default_context", strict)
    files = f"certfile {home}/server.crt\nkeyfile {home}/server.key"
    return make_broker(f"allow_anonymous true\n{files}")


def check(home, address, **more):
    (finding,) = check_mqtt(MqttSettings(broker=address, **more), home)
    return finding


def test_the_recipe_is_accepted_but_another_name_or_ca_is_not(home, tls_broker):
    def with_tls(host, ca_file):
        return check(home, f"{host}:{tls_broker.port}", tls=True, ca_file=ca_file)

    assert with_tls("localhost", "ca.crt").status == "ok"
    assert "mismatch" in with_tls("127.0.0.1", "ca.crt").detail
    assert "certificate is refused" in with_tls("localhost", "other.crt").detail
    assert "certificate is refused" in with_tls("localhost", "").detail


def test_a_port_with_tls_where_none_is_set_gets_a_hint(home, tls_broker):
    finding = check(home, f"127.0.0.1:{tls_broker.port}")
    assert "has no MQTT without TLS" in finding.detail
    assert "8883 with mqtt.tls = true" in finding.fix


def test_a_plain_port_a_web_server_and_a_closed_port_each_get_a_hint(home, make_broker, daemon):
    broker = make_broker("allow_anonymous true")
    address = f"127.0.0.1:{broker.port}"
    assert check(home, address).status == "ok"
    found = [check(home, address, tls=True), check(home, f"127.0.0.1:{daemon.port}")]
    broker.close()
    found.append(check(home, address))

    assert [one.messages[0].id.rpartition(".")[2] for one in found] == [
        "wrong-port",
        "wrong-port",
        "no-answer",
    ]
    assert all("port 1883" in one.fix for one in found)


def test_doctor_has_the_line_only_with_a_broker_and_notices_a_missing_login(home, make_broker):
    def lines(config):
        (home / "config.toml").write_text(f'machine.wiring = "none"\n{config}')
        checks = json.loads(launcher("doctor", "--json").stdout)["checks"]
        return [one["detail"] for one in checks if one["check"] == "MQTT"]

    broker = make_broker("allow_anonymous false")
    assert lines("") == []
    assert lines(f'mqtt.broker = "127.0.0.1:{broker.port}"') == ["the broker wants a login"]
