import io
import subprocess
import zipfile

import pytest

from launcher.admin.backup.making import make_backup
from launcher.paths import Home
from tests.support.daemon import launcher
from tests.support.tools import require_tool

PASSWORD = "seven r\u00e9d skips"
SIGN_IN = 'username = "table"\npassword_file = "secret"\n'


def test_a_password_is_read_from_its_file_and_goes_nowhere_else(
    home, tmp_path, make_broker, make_bridge
):
    users = tmp_path / "users"
    subprocess.run(["mosquitto_passwd", "-b", "-c", users, "table", PASSWORD], check=True)
    broker = make_broker(f"password_file {users}")
    (home / "secret").write_text("seven wrong")
    (home / "secret").chmod(0o644)
    refused = make_bridge(broker, SIGN_IN)
    refused.wait_for_log("not authorized")
    refused.end()
    said = refused.log.read_text()
    assert "chmod 600" in said

    (home / "secret").write_text(f"{PASSWORD}\r\n", "utf-8-sig")  # as Notepad saves it
    bridge = make_bridge(broker, SIGN_IN)
    bridge.wait_for_log("Connected")
    (home / "config.toml").write_text(bridge.config.read_text())
    backup = io.BytesIO(make_backup(Home.at(str(home))).data)
    with zipfile.ZipFile(backup) as archive:
        said += "".join(archive.read(name).decode() for name in archive.namelist())
    said += bridge.log.read_text() + launcher("config").stdout
    assert said.count('password_file = "secret"') == 2
    assert "seven" not in said


def test_tls_trusts_only_the_certificate_that_is_named(home, make_broker, make_bridge):
    key, certificate = home / "key.pem", home / "ca.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([require_tool("openssl", "openssl"), *request.split(), *files], check=True)
    broker = make_broker(f"allow_anonymous true\ncertfile {certificate}\nkeyfile {key}")
    doubting = make_bridge(broker, "tls = true")
    doubting.wait_for_log("certificate verify failed")
    doubting.end()
    make_bridge(broker, 'tls = true\nca_file = "ca.pem"').wait_for_log("Connected")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("", "No broker is named"),
        ('broker = "mqtt://table:seven@127.0.0.1"', "mqtt.broker cannot be"),
        ('password = "seven"', "did you mean password_file"),
        ('topic = "a/#"', "mqtt.topic cannot be"),
        ('password_file = "secret"', "needs mqtt.username"),
        ('ca_file = "ca.pem"', "needs mqtt.tls"),
        (f'broker = "127.0.0.1:PORT"\n{SIGN_IN}', "Cannot read mqtt.password_file"),
        ('broker = "127.0.0.1:PORT"\ntls = true\nca_file = "config.toml"', "Cannot use mqtt.ca_"),
    ],
)
def test_bad_settings_are_named_and_no_password_is_repeated(home, broker, settings, said):
    (home / "config.toml").write_text(f"[mqtt]\n{settings.replace('PORT', str(broker.port))}")
    done = launcher("mqtt")
    assert (done.returncode, said in done.stderr, "seven" in done.stderr) == (2, True, False)
