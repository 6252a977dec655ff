"""The card's own scripts, with every path moved into a folder and the system's programs mocked."""
import contextlib
import os
import re
import subprocess
import threading

from harness import BUILD, ROOT, assert_no_sanitizer_report

SCRIPTS = ROOT / "board/image/overlay/usr/lib/vitrine-card"
SYSTEM_PATH = r"(?<![\w}])/(?=usr/lib/vitrine|run/|var\b|etc/|sys/|proc/|dev/(?!null))"
# `air` has the keys of the networks in range, and `radio` what wpa_supplicant was started with.
MOCKS = r"""
for name in mount umount mountpoint e2fsck sfdisk partx mkfs.ext4 chgrp sync dmesg vitrine; do
    eval "$name() { :; }"
done
od() { echo " 83"; }
realpath() { echo "$CARD/sys/block/vda/vda2"; }
install() { mkdir -p "${@: -1}"; }
timeout() { echo "$*" >>"$CARD/reads"; "${@: -4}"; }
systemctl() {
    echo "$*" >>"$CARD/calls"
    case $* in
    "stop vitrine-wifi@*") : >"$CARD/radio" ;;
    "start vitrine-wifi@wlan0") cat "$CARD/run/card/wpa_supplicant.conf" >"$CARD/radio" || : ;;
    esac 2>/dev/null
}
joined() { grep -qxFf "$CARD/air" "$CARD/radio"; }
wpa_cli() { ! joined || echo wpa_state=COMPLETED; }
ip() { ! joined || echo "3: wlan0 inet 192.0.2.7/24"; }
journalctl() { echo reason=WRONG_KEY; }
# Time flies, except while a verdict is awaited and the test has not asked for it to.
sleep() {
    while [ -e "$CARD/patient" ] && [ ! -e "$bell" ] && [ -e "$next/trial" ] &&
        grep -qs "^$(<"$next/trial") joined" "$run/trial-news"; do command sleep 0.05; done
}
"""


class MockCard:
    def __init__(self, folder):
        self.root, self.run = folder, folder / "run/card"
        self.state, self.unit_ini = folder / "var/lib/vitrine", folder / "etc/vitrine/unit.ini"
        self.drive, self.bell = self.run / "drive", folder / "run/vitrine/settings-changed"
        for name, text in {"sys/class/net/wlan0/uevent": "DEVTYPE=wlan\n", "air": "", "radio": "",
                           "proc/sys/kernel/random/uuid": "c0ffee00\n", "mocks": MOCKS,
                           "run/card/drive/STATUS.txt": "", "run/card/import-report": "",
                           "etc/vitrine/unit.ini": "", "patient": ""}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        for path in self.state, self.bell.parent, folder / "usr/lib/vitrine-card":
            path.mkdir(parents=True)
        (folder / "usr/lib/vitrine").symlink_to(BUILD.resolve())
        for script in SCRIPTS.iterdir():
            copy = folder / "usr/lib/vitrine-card" / script.name
            copy.write_text(re.sub(SYSTEM_PATH, f"{folder}/", script.read_text()))
            copy.chmod(script.stat().st_mode)
        self.player_env = {"VITRINE_CARD": str(self.run), "STATE_DIRECTORY": str(self.state),
                           "RUNTIME_DIRECTORY": str(self.bell.parent)}

    def script(self, name):
        done = subprocess.run(
            [self.root / "usr/lib/vitrine-card" / name], capture_output=True, text=True,
            env={**os.environ, "BASH_ENV": self.root / "mocks", "CARD": self.root})
        assert_no_sanitizer_report(done.stderr)
        assert (done.returncode, done.stderr) == (0, "")

    def read(self, name):
        return (self.root / name).read_text() if (self.root / name).exists() else ""

    def boot(self):
        for path in self.bell, *self.run.iterdir():
            if not path.is_dir() and path.name != "import-report":
                path.unlink(missing_ok=True)
        self.script("start")
        (self.root / "radio").write_text(self.read("run/card/wpa_supplicant.conf"))

    def status_txt(self):
        self.script("write-status")
        return self.read("run/card/drive/STATUS.txt")

    def hurry(self):
        """Lets the wait for a verdict run out."""
        (self.root / "patient").unlink(missing_ok=True)

    @contextlib.contextmanager
    def serving(self):
        """As vitrine-settings.path does."""
        def serve():
            while not stop.wait(0.02) or self.bell.exists():
                if self.bell.exists():
                    try:
                        self.script("apply-settings")
                    except AssertionError as failure:
                        return failures.append(failure)

        stop, failures = threading.Event(), []
        (self.root / "patient").touch()
        (thread := threading.Thread(target=serve)).start()
        try:
            yield
        finally:
            stop.set()
            self.hurry()
            thread.join()
            assert not failures
