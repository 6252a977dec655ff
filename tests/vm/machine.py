"""Debian's kernel in QEMU, running the host's programs against real KMS and evdev.

The guest has no network. It sees the host's files read-only and caches them, except for /share.
Its card has no vertical blank and its plane neither scales nor rotates; vkms.py has another.
"""
import contextlib
import fcntl
import hashlib
import json
import os
import shlex
import shutil
import socket
import struct
import subprocess
import time
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vitrine-vm"
QEMU = "qemu-system-x86_64 -M q35,i8042=off -nodefaults -nic none -display none -no-reboot".split()
EMULATED = "-accel tcg -cpu Nehalem"
# At fixed addresses, QEMU translates a library once, and not for each process that loads it.
QUICKLY = "mitigations=off cryptomgr.notests norandmaps nokaslr init_on_alloc=0"


def wait_for(condition):
    """Patiently, and seldom: each question takes the guest's one processor from the player."""
    return harness.wait_for(lambda: condition() or time.sleep(0.2), timeout=240)


def kvm_works(folder):
    """Nested KVM may open and then hang, so see a kernel through to its search for a root."""
    try:
        return b"VFS" in subprocess.run(
            [*QEMU, "-accel", "kvm", "-cpu", "host", "-m", "256", "-kernel", folder / "vmlinuz",
             "-serial", "stdio", "-append", "console=ttyS0 quiet panic=-1"],
            stdin=subprocess.DEVNULL, capture_output=True, timeout=10).stdout
    except subprocess.TimeoutExpired:
        return False


def prepare():
    """The folder that holds the kernel, filled on first use, and how best to run it."""
    recipe = b"".join(path.read_bytes() for path in (
        HERE / "prepare", HERE / "init", Path("/etc/debian_version")))
    folder = CACHE / hashlib.sha256(recipe).hexdigest()[:12]
    verdict = folder / ("kvm-" + Path("/proc/sys/kernel/random/boot_id").read_text().strip())
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            subprocess.run([HERE / "prepare", folder, HERE / "init"], check=True)
        may_use_kvm = os.access("/dev/kvm", os.R_OK | os.W_OK)
        if may_use_kvm and not verdict.exists():
            verdict.write_text("yes" if kvm_works(folder) else "no")
    if may_use_kvm and verdict.read_text() == "yes":
        return folder, "-accel kvm -cpu host"
    return folder, EMULATED


class Job:
    """A shell command in the guest."""

    def __init__(self, machine, command):
        machine.jobs += 1
        self.machine, self.status = machine, None
        self.log_path = machine.share / f"job{machine.jobs}.log"
        self.log_path.write_text("")
        self.pid = machine.agent("start", command, f"/share/{self.log_path.name}")

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def running(self):
        if self.status is None:
            self.status = self.machine.agent("poll", self.pid)
        return self.status is None

    def wait(self):
        wait_for(lambda: not self.running())
        return self.status

    def stop(self, signal=15):
        if self.running():
            self.machine.agent("kill", self.pid, signal)
        return self.wait()


class Machine:
    """One card with `heads` connectors, a keyboard and a tablet. `drivers` load in order.
    If `counting`, the guest's clock goes on by a nanosecond for each instruction."""

    def __init__(self, scratch, size, heads=1, drivers="virtio_gpu", kernel="", counting=False):
        self.scratch, self.size, self.jobs = Path(scratch), size, 0
        self.share = self.scratch / "share"
        self.share.mkdir()
        shutil.copy(HERE / "agent.py", self.share)
        folder, accelerator = prepare()
        if counting:
            accelerator = f"{EMULATED} -icount shift=0"
        self.command = QEMU + shlex.split(f"""{accelerator} -m 1024
            -device virtio-gpu-pci,id=gpu,max_outputs={heads},xres={size[0]},yres={size[1]}
            -device virtio-keyboard-pci -device virtio-tablet-pci
            -device virtio-serial-pci -device virtserialport,chardev=agent,nr=1
            -mon qmp,mode=control -serial file:console.log""")
        self.command += [
            "-kernel", folder / "vmlinuz", "-initrd", folder / "initrd.cpio", "-append",
            f'console=ttyS0 quiet panic=-1 {QUICKLY} {kernel} drivers="{drivers}"']
        for tag, path, frozen in (("host", "/", "on"), ("tools", folder / "tools", "on"),
                                  ("share", self.share, "off")):
            self.command += ["-virtfs", f"local,mount_tag={tag},path={path},readonly={frozen},"
                                        "security_model=none,multidevs=remap"]
        for head in range(heads):
            self.command += ["-vnc", f"unix:vnc{head},id=v{head},display=gpu,head={head}"]

    def __enter__(self):
        self.links, theirs = {}, []
        for name in "qmp", "agent":
            near, far = socket.socketpair()
            with near:
                near.settimeout(300)
                self.links[name] = near.makefile("rw")
            theirs.append(far.detach())
            self.command += ["-chardev", f"socket,id={name},fd={theirs[-1]}"]
        self.qemu = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *self.command],
                                     stdin=subprocess.DEVNULL, pass_fds=theirs, cwd=self.scratch)
        for fd in theirs:
            os.close(fd)
        try:
            self._ask("qmp")
            self.qmp("qmp_capabilities")
            self._resize(self.size, 0)  # or QEMU would take a first unplugging for no change
            self._ask("agent")
            self._set_up()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _set_up(self):
        """What a kind of machine needs, once it has booted."""

    def __exit__(self, *_):
        self.qemu.kill()
        self.qemu.wait()

    def _ask(self, link, request=None):
        if request:
            print(json.dumps(request), file=self.links[link], flush=True)
        for reply in map(json.loads, self.links[link]):
            assert "error" not in reply, f"{request}: {reply['error']}"
            if "event" not in reply:
                return reply.get("return")
        raise RuntimeError("QEMU ended\n" + (self.scratch / "console.log").read_text()[-4000:])

    def qmp(self, command, **arguments):
        return self._ask("qmp", {"execute": command, "arguments": arguments})

    def agent(self, *call):
        """A function of agent.py."""
        return self._ask("agent", call)

    def start(self, command):
        return Job(self, command)

    def run(self, command, status=0):
        job = self.start(command)
        assert job.wait() == status or status is None, job.log
        return job.log

    def compile(self, source, *options):
        """On the host. Returns the result's path in the guest."""
        return f"/share/{harness.compile_c(source, self.share, *options).name}"

    @contextlib.contextmanager
    def faults(self, *names):
        """These faults of faults.c, in a player that was started with `faulty=True`.
        Yields a function that says how often one has struck."""
        self.run("mkdir -p /run/faults; cd /run/faults; touch " + " ".join(names))
        try:
            yield lambda name: len(self.agent("read", f"/run/faults/{name}"))
        finally:
            self.run("cd /run/faults; rm " + " ".join(names))

    def scanout(self, head=0):
        path = self.scratch / "scanout.ppm"
        self.qmp("screendump", filename=str(path), device="gpu", head=head)
        return harness.read_png(path)

    def _input(self, *events):
        self.qmp("input-send-event", events=[{"type": kind, "data": data} for kind, data in events])

    def key(self, chord, down=(True, False)):
        """QEMU's names: "ret", "shift-tab", "ctrl-alt-f2"."""
        names = chord.split("-")
        for state in down:
            self._input(*(("key", {"key": {"type": "qcode", "data": name}, "down": state})
                          for name in (names if state else names[::-1])))

    def point(self, x, y):
        """Move the tablet's pointer, in fractions."""
        self._input(("abs", {"axis": "x", "value": round(x * 32767)}),
                    ("abs", {"axis": "y", "value": round(y * 32767)}))

    def button(self, down, name="left"):
        self._input(("btn", {"button": name, "down": down}))

    def monitor(self, size, head=0):
        """Plug in a screen of this size, or None to unplug it: a real hotplug interrupt."""
        def has(wanted, patience):
            self._resize(wanted, head)
            deadline = time.monotonic() + patience
            while self.agent("first_mode", head) != ("%dx%d" % wanted if wanted else ""):
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.2)
            return True
        # The guest's driver loses a change that comes while it is handling another, and QEMU
        # sends no size twice running.
        if not has(size, 20):
            has((648, 488), 20)
            assert has(size, 200)

    def _resize(self, size, head):
        """QMP has no command for this, but a VNC client may ask."""
        width, height = size or (0, 0)
        with socket.socket(socket.AF_UNIX) as vnc:
            vnc.connect(str(self.scratch / f"vnc{head}"))
            for expected, answer in (12, b"RFB 003.008\n"), (2, b"\1"), (4, b"\1"):
                vnc.recv(expected, socket.MSG_WAITALL)
                vnc.sendall(answer)
            name_length, = struct.unpack(">20xI", vnc.recv(24, socket.MSG_WAITALL))
            vnc.recv(name_length, socket.MSG_WAITALL)
            vnc.sendall(struct.pack(">BxHHBx8xHH4x", 251, width, height, 1, width, height))
            vnc.recv(1)
