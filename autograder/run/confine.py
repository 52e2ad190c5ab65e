"""Shut a process in, with the Linux kernel's own mechanisms. None needs privileges or set-up.

Landlock decides which files it may open, seccomp which system calls it may make, and resource
limits how much it may take. All three bind root too, and none can be undone.
"""

import errno
import fcntl
import os
import resource
import site
import socket
import sys
import sysconfig
import termios
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil
import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock

from autograder.run.session import Limits
from course import paths

SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/share/zoneinfo /usr/share/ca-certificates "
    "/etc/ld.so.cache /etc/localtime /etc/mime.types /etc/ssl/certs /dev/urandom"
)

# Whatever is not listed is refused: sockets, new processes, signals to others, ptrace, mount ...
# So are sendmsg and close_range, with which a process could keep a file open out of our sight.
ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir umask fsync fdatasync ftruncate flock sendfile
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat link linkat
    brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait sigaltstack
    alarm setitimer getitimer pause restart_syscall nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrandom uname sysinfo
    getpid gettid getppid getuid geteuid getgid getegid getcpu
    poll ppoll select pselect6 eventfd2 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    sendto recvfrom shutdown getsockname getpeername getsockopt
"""
REFUSED_PLAINLY = "socket connect bind fork vfork execve execveat"
# Landlock does not cover a file's mode, owner or times. Copying a file sets them, so these
# calls report success and do nothing.
IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat utimensat listxattr llistxattr"
THREAD = 0x10000 | 0x400  # CLONE_THREAD, and CLONE_FILES so that we can see all that it opens
FILE_CONTROLS = "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW"
DEVICE_CONTROLS = "FIONBIO FIONREAD FIOCLEX FIONCLEX TCGETS"


class Confinement:
    """Prepared once in the fork server, and entered by each of its forks."""

    def __init__(self, secrets: Iterable[Path]) -> None:
        self._files = _file_rules([*secrets, *_installed_answers()])
        self._calls = _call_rules()

    def enter(self, scratch: Path, limits: Limits) -> None:
        for limit, value in {
            resource.RLIMIT_AS: psutil.Process().memory_info().vms + (limits.memory_mb << 20),
            resource.RLIMIT_FSIZE: limits.scratch_mb << 20,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_CORE: 0,
        }.items():
            with suppress(ValueError):  # the limit that we inherited is lower still
                resource.setrlimit(limit, (value, value))
        self._files.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER).apply()
        for call in ("kill", "tgkill"):
            self._calls.add_rule(seccomp.ALLOW, call, seccomp.Arg(0, seccomp.EQ, os.getpid()))
        self._calls.load()

    def first_refusal(self, scratch: Path) -> str:
        """A folder that a confined fork needs and cannot use, if any.

        On some shared disks Landlock takes a rule, and then refuses what the rule allows.
        """
        needed = [Path(module.__file__ or "") for module in (sysconfig, psutil, paths)]
        needed += [path for path in paths.ASSETS.iterdir() if path.is_file()][:1]
        reading, writing = os.pipe()
        if (pid := os.fork()) == 0:
            try:
                self.enter(scratch, Limits())
                (scratch / "probe").write_bytes(b".")
                for path in (scratch / "probe", *needed):
                    path.open("rb").close()
            except Exception as error:
                os.write(writing, os.fsencode(getattr(error, "filename", None) or scratch))
            finally:
                os._exit(0)
        os.close(writing)
        os.waitpid(pid, 0)
        with open(reading, "rb") as pipe:
            return os.path.dirname(os.fsdecode(pipe.read()))


def _libraries() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *site.getsitepackages()]
    folders += [entry for entry in sys.path if entry.endswith("-packages")]
    return [Path(folder) for folder in (*folders, *SYSTEM.split())]


def _installed_answers() -> list[Path]:
    """This package carries the solutions, and so does any other installed copy of it."""
    places = ("autograder", "*-packages/autograder", "python*/*-packages/autograder")
    copies = [copy for folder in _libraries() for place in places for copy in folder.glob(place)]
    return [Path(__file__).parents[1], *copies]


def without(roots: Iterable[Path], secrets: Iterable[Path]) -> set[Path]:
    """Paths that cover `roots` but no secret. Landlock can only allow, so split around them."""
    hidden = {secret.resolve() for secret in secrets}
    tops = {root.resolve() for root in roots if root.exists()}
    allowed, pending = set(), list(tops)
    while pending:
        path = pending.pop()
        if path in hidden:
            continue
        if any(secret.is_relative_to(path) for secret in hidden):
            pending += [child for child in path.iterdir() if not child.is_symlink()]
        else:
            allowed.add(path)
    return allowed


def _file_rules(secrets: list[Path]) -> Landlock:
    rules = Landlock(strict=False)  # seccomp covers what the older Landlock versions lack
    _ = rules.abi_version  # raises where the kernel has none
    for path in without([*_libraries(), Path(paths.__file__).parent, paths.ASSETS], secrets):
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    # Python lists a folder to import from it, also one that was split around a secret.
    rules.add_path_rule(*filter(Path.is_dir, _libraries()), access=AccessFs.READ_DIR)
    return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


def _call_rules() -> seccomp.SyscallFilter:
    # "No such call" makes the C library try an older one, as it must for clone3.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def allow(call: str, *conditions: seccomp.Arg) -> None:
        rules.add_rule(seccomp.ALLOW, call, *conditions)

    def bits(argument: int, mask: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for action, calls in (
        (seccomp.ALLOW, ALLOWED),
        (seccomp.ERRNO(errno.EPERM), REFUSED_PLAINLY),
        (seccomp.ERRNO(0), IGNORED),
    ):
        for call in calls.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) != -1:
                rules.add_rule(action, call)
    allow("clone", bits(0, THREAD, THREAD))
    # asyncio needs a pair. A stream pair is joined for good, and can reach nothing else.
    allow("socketpair", bits(0, 0xFF, socket.AF_UNIX), bits(1, 0xF, socket.SOCK_STREAM))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # read limits, never set them
    for call, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock let a file opened for reading be truncated.
        allow(call, bits(flags, os.O_TRUNC, 0))
        allow(call, bits(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(call, bits(flags, os.O_ACCMODE, os.O_RDWR))
    for name in FILE_CONTROLS.split():
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, name)))
    for name in DEVICE_CONTROLS.split():
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, getattr(termios, name)))
    return rules
