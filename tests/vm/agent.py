"""Runs in the guest as process 1. Answers each JSON line [function, arguments...] with another."""
import ctypes
import fcntl
import json
import os
import socket
import struct

UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP = 0x5501, 0x405c5503, 0x401c5504
UI_SET_EVBIT, UI_SET_PROPBIT = 0x40045564, 0x4004556e
EV_ABS = 3
PIDFD_GETFD = 438


def start(command, log):
    return os.posix_spawn("/bin/sh", ["sh", "-c", command], os.environ, setsid=True, file_actions=[
        (os.POSIX_SPAWN_OPEN, 0, "/dev/null", os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, log, os.O_WRONLY | os.O_APPEND, 0),
        (os.POSIX_SPAWN_DUP2, 1, 2)])


def poll(pid):
    done, status = os.waitpid(pid, os.WNOHANG)
    return os.waitstatus_to_exitcode(status) if done else None


def kill(pid, signal):
    os.kill(pid, signal)


def read(path):
    with open(path) as file:
        return file.read().strip()


def write(path, text):
    with open(path, "w") as file:
        file.write(text)


def first_mode(head):
    name = next(name for name in os.listdir("/sys/class/drm")
                if name.endswith(f"Virtual-{head + 1}"))
    write(f"/sys/class/drm/{name}/status", "detect")
    return read(f"/sys/class/drm/{name}/modes").partition("\n")[0]


def read_ioctl(path, request):
    fd = os.open(path, os.O_RDONLY | os.O_NOCTTY)
    try:
        return struct.unpack("i", fcntl.ioctl(fd, request, bytes(4)))[0]
    finally:
        os.close(fd)


def card_ioctl(pid, request):
    """Act on a process's own open card, as a session manager does."""
    number = next(name for name in sorted(os.listdir(f"/proc/{pid}/fd"), key=int)
                  if os.readlink(f"/proc/{pid}/fd/{name}").startswith("/dev/dri/card"))
    process = os.pidfd_open(pid)
    card = ctypes.CDLL(None).syscall(PIDFD_GETFD, process, int(number), 0)
    fcntl.ioctl(card, request)
    os.close(card)
    os.close(process)


def ask(path, request):
    """The player's reply, or None. Starting `vitrine ctl` each time is slow under emulation."""
    with socket.socket(socket.AF_UNIX) as player:
        if player.connect_ex(path):
            return None
        player.sendall(json.dumps(request).encode() + b"\n")
        return json.loads(player.makefile().readline())


def plug(name, codes, axes, properties):
    """A uinput device. `codes` holds [type, code]; `axes` holds [code, steps]."""
    device = os.open("/dev/uinput", os.O_WRONLY)
    for kind, code in codes + [[EV_ABS, code] for code, _ in axes]:
        fcntl.ioctl(device, UI_SET_EVBIT, kind)
        fcntl.ioctl(device, UI_SET_EVBIT + kind, code)
    for code, steps in axes:
        fcntl.ioctl(device, UI_ABS_SETUP, struct.pack("H6i", code, 0, 0, steps - 1, 0, 0, 4))
    for bit in properties:
        fcntl.ioctl(device, UI_SET_PROPBIT, bit)
    fcntl.ioctl(device, UI_DEV_SETUP, struct.pack("4H80sI", 3, 1, 1, 1, name.encode(), 0))
    fcntl.ioctl(device, UI_DEV_CREATE)
    os.system("udevadm settle")
    return device


def unplug(device):
    os.close(device)


def emit(device, events):
    os.write(device, b"".join(struct.pack("16xHHi", *event) for event in events))


def boot():
    """Drivers load by name and in order, so that cards have the same numbers on every boot."""
    os.environ.update(PATH="/usr/sbin:/usr/bin", HOME="/root", LANG="C.UTF-8")
    os.makedirs("/run/udev/rules.d")
    write("/run/udev/rules.d/80-drivers.rules", "")
    os.system(f"""modprobe -a virtio_console evdev uinput virtio_input {os.environ["drivers"]}
        /lib/systemd/systemd-udevd --daemon --resolve-names=never
        udevadm trigger -c add -s input -s drm
        udevadm settle""")
    name = next(name for name in os.listdir("/dev") if name.startswith("vport")
                and name.endswith("p1"))
    return os.open(f"/dev/{name}", os.O_RDWR)


def serve(port):
    replies = open(port, "w", closefd=False)  # which goes on after a short write
    print("{}", file=replies, flush=True)
    for line in open(port, "rb"):
        name, *arguments = json.loads(line)
        try:
            reply = {"return": globals()[name](*arguments)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), file=replies, flush=True)


serve(boot())
