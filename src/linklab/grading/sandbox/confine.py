"""Give up access, for good. Landlock limits the files; seccomp limits everything else.

The system calls are an allow list, so the guarantees are the same on every Landlock ABI: what
an old ABI cannot refuse (sockets, signals, truncation), or none can (chmod), is refused here.
"""

import contextlib
import ctypes
import errno
import functools
import os
import resource
import signal
import socket
import sys
from pathlib import Path

import psutil
from landlockpy import AccessFS, Ruleset
from seccompy import Action, ArgCmp, CmpOp, Filter

from linklab.data.location import DATASETS
from linklab.grading.sandbox.messages import Confinement

MAX_FILE_BYTES = 100_000_000
MAX_OPEN_FILES = 256

_SYSTEM = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/share/zoneinfo", "/usr/share/fonts"]
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = (
    AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)

_ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate umask
    mmap munmap mremap mprotect brk futex rseq set_robust_list sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait recvfrom sendto
    getsockname nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday times getrusage
    getpid gettid getppid getuid geteuid getgid getegid uname sysinfo getrandom exit exit_group
""".split()  # noqa: SIM905
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1
_FCNTL_DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 4, 1030)  # Duplicate; get and set flags. No F_SETOWN.
_IOCTL_DESCRIPTOR_COMMANDS = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX


@functools.cache
def readable_folders() -> list[Path]:
    """The Python installation, shared libraries and the datasets."""
    libraries = [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
    folders = {
        Path(folder).resolve() for folder in [*sys.path, *libraries, *_SYSTEM, str(DATASETS)]
    }
    return sorted(folder for folder in folders if folder.is_dir())


@functools.cache
def system_call_filter() -> Filter:
    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _ALLOWED_CALLS:
        with contextlib.suppress(ValueError):  # Arm lacks the older calls.
            calls.allow(name)
    # Before ABI 3, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("openat", 2), ("open", 1)):
        with contextlib.suppress(ValueError):
            calls.allow(name, args=[ArgCmp(flags, CmpOp.MASKED_EQ, 0, mask=os.O_TRUNC)])
            for mode in (os.O_WRONLY, os.O_RDWR):
                calls.allow(name, args=[ArgCmp(flags, CmpOp.MASKED_EQ, mode, mask=os.O_ACCMODE)])
    # Threads, but no processes. A filter cannot read clone3's flags; this sends libc to clone.
    calls.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, mask=_CLONE_THREAD)])
    calls.errno("clone3", errno.ENOSYS)
    # asyncio needs a stream pair, which can reach nothing but its other end.
    calls.allow("socketpair", args=[ArgCmp(1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, mask=0xF)])
    calls.allow("madvise", args=[ArgCmp(2, CmpOp.LT, 100)])  # From 100 on, they are root's.
    calls.allow("prlimit64", args={0: 0, 2: 0})  # Read one's own limits.
    for command in _FCNTL_DESCRIPTOR_COMMANDS:
        calls.allow("fcntl", args={1: command})
    for command in _IOCTL_DESCRIPTOR_COMMANDS:
        calls.allow("ioctl", args={1: command})
    _ = calls.program  # Compiled once, before any fork.
    return calls


def confine(confinement: Confinement) -> None:
    """Confine this process, which must have a single thread. Raises if any step fails."""
    if ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL) != 0:
        raise OSError("could not tie the process's life to its parent's")
    os.chdir(confinement.scratch)
    os.environ.update(HOME=confinement.scratch, TMPDIR=confinement.scratch)
    memory = psutil.Process().memory_info().vms + confinement.memory_mb * 2**20
    for limit, value in (
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))
    with Ruleset() as files:
        for folder in readable_folders():
            files.allow_path(folder, _READ)
        files.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        files.allow_path(confinement.scratch, _READ | _WRITE)
        files.restrict()
    system_call_filter().load()
