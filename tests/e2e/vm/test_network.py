"""The announcement and the hotspot. The second radio, in a namespace, is a phone and a router."""

import json
import re
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ELSEWHERE = "ip netns exec elsewhere"
TAKE_THE_RADIO = f"""
ip netns add elsewhere
iw phy $(cat /sys/class/net/wlan1/phy80211/name) set netns name elsewhere
{ELSEWHERE} ip link set wlan1 up
"""
TAKE_THE_LEASE = """#!/bin/sh
[ "$1" != bound ] || { ip address add $ip/$mask dev wlan1; ip route add default via $router; }
"""
ROUTER = f"""
until [ -e /sys/class/net/wlan1 ]; do sleep 0.2; done
{TAKE_THE_RADIO}
{ELSEWHERE} ip address add 192.168.7.1/24 dev wlan1
{ELSEWHERE} ip route add default dev wlan1
{ELSEWHERE} wpa_supplicant -B -i wlan1 -c /root/router.conf
{ELSEWHERE} dnsmasq --port=0 --no-ping --dhcp-range=192.168.7.50,192.168.7.50
"""
ROUTER_UNIT = """
[Unit]
Before=NetworkManager.service
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=sh -e /root/router.sh
[Install]
WantedBy=multi-user.target
"""
HOME = "mode=2\nfrequency=2412\nproto=RSN\nkey_mgmt=WPA-PSK\npairwise=CCMP"


def network(name, password, more=""):
    return f'network={{\nssid="{name}"\npsk="{password}"\n{more}\n}}\n'


def wait_for_the_decision(guest):
    guest.wait_until("sleep 3; ! systemctl is-active -q launcher-hotspot", 240)
    assert guest.run("systemctl show -P Result launcher-hotspot").stdout == "success\n"
    return guest.run("nmcli -t -f NAME,DEVICE connection show --active").stdout.split()


def open_by_name(guest, address):
    """As the other radio. Return the number that the name led to."""
    parts, ask = urlsplit(address), f"{ELSEWHERE} python3 -IS /root/mdns.py"
    number = guest.wait_until(f"{ask} A {parts.hostname}").stdout.strip()
    port = guest.wait_until(f"{ask} SRV 'Launcher on raspberrypi._http._tcp.local'").stdout
    assert int(port) == parts.port
    curl = f"{ELSEWHERE} curl -fsS --resolve {parts.netloc}:{number} -b /root/jar -c /root/jar"
    assert "<html" in guest.run(f"rm -f /root/jar; {curl} '{address}'").stdout
    assert "seq" in json.loads(guest.run(f"{curl} http://{parts.netloc}/api/state").stdout)
    return number


@pytest.mark.lengthy
def test_one_card_lets_a_phone_in_away_from_home_and_at_home_again(guest, radios):
    guest.write("/root/mdns.py", (Path(__file__).parent / "inside/mdns.py").read_bytes())
    guest.run(f"{TAKE_THE_RADIO}\nsystemctl restart launcher-hotspot")  # as if it had just started
    card = guest.as_owner("launcher page --card card.html >&2; cat card.html").stdout
    by_name, name, password, by_number = map(unescape, re.findall("<code>(.*?)</code>", card))
    assert by_name.startswith("http://raspberrypi.local:8080/?token=")

    assert "launcher-hotspot:wlan0" in wait_for_the_decision(guest)

    guest.write("/root/phone.conf", network(name, password))
    guest.write("/root/lease.sh", TAKE_THE_LEASE)
    guest.run(f"{ELSEWHERE} wpa_supplicant -B -i wlan1 -c /root/phone.conf")
    guest.run(
        f"chmod +x /root/lease.sh; {ELSEWHERE} busybox udhcpc -qnt 30 -i wlan1 -s /root/lease.sh"
    )
    assert open_by_name(guest, by_name) == urlsplit(by_number).hostname
    guest.run(f"{ELSEWHERE} curl -fsS '{by_number}'")
    report = json.loads(guest.as_owner("launcher doctor --json").stdout)
    statuses = {each["check"]: each["status"] for each in report["checks"]}
    assert (statuses["announcement"], statuses["hotspot"]) == ("ok", "ok"), report
    assert password not in guest.run("journalctl -b; ps -eo args").stdout
    assert guest.run("runuser -u nobody -- cat /etc/launcher-hotspot.json", check=False).status

    guest.write("/root/router.conf", network("Home", "open sesame", HOME))
    guest.write("/root/router.sh", ROUTER)
    guest.write("/etc/systemd/system/router.service", ROUTER_UNIT)
    guest.run(
        "systemctl enable router; nmcli connection add type wifi con-name Home ssid Home "
        "wifi-sec.key-mgmt wpa-psk wifi-sec.psk 'open sesame'"
    )
    guest.reboot()

    assert "Home:wlan0" in wait_for_the_decision(guest)
    assert "wlan0 is connected" in guest.run("journalctl -b -u launcher-hotspot").stdout
    assert "launcher-hotspot" not in guest.run("journalctl -b -u NetworkManager").stdout
    assert open_by_name(guest, by_name) == "192.168.7.50"
