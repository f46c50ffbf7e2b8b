"""A boot partition with the files that Raspberry Pi Imager 2 writes."""

USER_DATA = """\
#cloud-config
# Written by Imager.
hostname: Launcher
manage_etc_hosts: true
timezone: Europe/Berlin
users:
- name: pat
  groups: users,dialout,sudo
  shell: /bin/bash
  lock_passwd: false
  passwd: "$5$salt$not-a-real-hash"

runcmd:
  - [ sh, -c, "touch /root/imager-ran" ]  # This is the owner's.
"""
NETWORK_CONFIG = """\
network:
  version: 2
  wifis:
    wlan0:
      dhcp4: true
      access-points:
        "Home":
          password: "open sesame"
"""


def write_card(folder, user_data=USER_DATA):
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "config.txt": "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\narm_64bit=1\n\n[all]\n",
        "cmdline.txt": "console=tty1 rootwait resize ds=nocloud;i=rpi-imager-1\n",
        "meta-data": "instance-id: rpi-imager-1\n",
        "network-config": NETWORK_CONFIG,
        "user-data": user_data,
    }
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
