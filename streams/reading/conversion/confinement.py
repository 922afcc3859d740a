"""Runs a program that can open no network socket, and no file but the system's own and those in one folder.

    python confinement.py FOLDER PROGRAM ARGUMENT...

Both limits are the Linux kernel's, need no privilege, and pass to all that the program starts.
"""

import ctypes
import errno
import os
import socket
import struct
import sys
from pathlib import Path

UNCONFINED = 97
"""The exit status where the network cannot be shut off. The program is then not run."""

_SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/sys/devices/system/cpu", "/proc/version", "/proc/cpuinfo", "/proc/meminfo"),
    *("/etc/fonts", "/etc/libreoffice", "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/passwd"),
    *("/etc/nsswitch.conf", "/var/cache/fontconfig", "/var/lib/libreoffice", "/var/spool/libreoffice"),
    *("/dev/urandom", "/dev/random"),
)
_NO_NEW_PRIVILEGES = 38
_ALLOW, _REFUSE, _DIFFERS = 0x7FFF0000, 0x00050000 | errno.EACCES, 1
_CREATE_RULES, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _REMOVE, _MAKE_SOCKET, _EVERYTHING = 1, 2, 4, 8, 32, 512, 2**13 - 1


def _shut_network() -> None:
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_ALLOW))
    not_local = struct.pack("IIQQ", 0, _DIFFERS, socket.AF_UNIX, 0)
    call = seccomp.seccomp_syscall_resolve_name(b"socket")
    if seccomp.seccomp_rule_add_array(rules, _REFUSE, call, 1, not_local) or seccomp.seccomp_load(rules):
        raise OSError("seccomp")


def _shut_files(folder: str, program: str) -> None:
    """By Landlock, on a kernel that has it."""
    libc, number = ctypes.CDLL(None), ctypes.c_long
    rules = libc.syscall(number(_CREATE_RULES), struct.pack("Q", _EVERYTHING), number(8), number(0))
    if rules < 0:
        return
    home = Path(program).resolve().parent
    allowed = dict.fromkeys((*_SYSTEM, str(home.parent if home.name == "program" else home)), _EXECUTE | _READ | _LIST)
    # LibreOffice listens on a local socket, whose folder cannot be chosen.
    allowed |= {"/dev/null": _READ | _WRITE, "/tmp": _MAKE_SOCKET | _REMOVE, folder: _EVERYTHING}
    for path, access in allowed.items():
        if os.path.exists(path):
            access &= _EVERYTHING if os.path.isdir(path) else _EXECUTE | _READ | _WRITE
            rule = struct.pack("=Qi", access, os.open(path, os.O_PATH))
            libc.syscall(number(_ADD_RULE), number(rules), number(1), rule, number(0))
    libc.prctl(_NO_NEW_PRIVILEGES, number(1), number(0), number(0), number(0))
    if libc.syscall(number(_RESTRICT_SELF), number(rules), number(0)):
        raise OSError("landlock")


def main(folder: str, program: str, *arguments: str) -> None:
    try:
        _shut_network()
        _shut_files(folder, program)
    except OSError:
        sys.exit(UNCONFINED)
    os.execv(program, [program, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
