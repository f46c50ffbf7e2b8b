#!/bin/sh
# Installs Launcher from this folder. cloud-init runs this at each boot, until the folder is gone.
set -eu
folder=/boot/firmware/launcher-install
unpacked=/var/lib/launcher-card

if [ "${1-}" != install ]; then
    # A service does the work, so that the boot goes on. After status 1, it tries again.
    exec systemd-run --no-block --unit=launcher-card --description="Install Launcher from the card" \
        --property=After=cloud-config.target --property=StartLimitIntervalSec=0 \
        --property=Restart=on-failure --property=RestartSec=30 \
        --property=RestartPreventExitStatus=2 /bin/sh "$folder/start.sh" install
fi

rm -rf "$unpacked"
trap 'rm -rf "$unpacked"' EXIT
if ! python3 -m zipfile --extract "$folder"/launcher-*.whl "$unpacked"; then
    printf '%s\n' "Launcher is not installed, because its files on this card cannot be unpacked." \
        "Run \`launcher prepare-card\` again, and eject the card before you take it out." \
        >/boot/firmware/launcher-status.txt
    sync
    exit 2
fi
cd "$unpacked"
python3 -m launcher.install.card.first_boot
