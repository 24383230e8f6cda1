"""Confinement on Linux: Landlock for files, seccomp for everything else. Both are allow-lists."""

import ctypes
import errno
import os
import resource
import signal
import site
import sys
import sysconfig
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.limits import MB, Limits, NoSeccomp
from forestlab.runtime import places
from forestlab.runtime.imports import SOLVERS

SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache"

# Computing, and files as far as Landlock governs them. Left out: sockets, signals, programs,
# other processes, shared memory, links, and changes to a file's owner, mode or times.
SYSCALLS = """
    read write readv writev pread64 pwrite64 close lseek dup dup2 dup3 pipe pipe2 fsync ftruncate
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir unlink unlinkat rename renameat
    mmap mprotect munmap mremap madvise brk futex set_robust_list rseq sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer
    poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage getrlimit getrandom uname sched_getaffinity
    getpid gettid getppid getuid geteuid getgid getegid wait4 exit exit_group
"""
CLONE_THREAD, CLONE_NAMESPACES, PR_SET_PDEATHSIG = 0x10000, 0x7E020000, 1


def _without(path: Path, hidden: list[Path]) -> Iterator[tuple[Path, bool]]:
    """What to allow under `path`, each with whether its files may be read or only listed."""
    if path in hidden or not path.exists():
        return
    holds_a_secret = any(path in secret.parents for secret in hidden)
    yield path, not holds_a_secret
    for child in path.iterdir() if holds_a_secret else []:
        if not child.is_symlink():
            yield from _without(child, hidden)


class Confinement:
    """The Landlock and seccomp rules, made once in the warm process and applied in each fork."""

    def __init__(self, limits: Limits, scratch: str) -> None:
        import landlock

        landlock.landlock_abi_version()  # raises if the kernel has none
        packages = [*site.getsitepackages(), *filter(sys.path.__contains__, [site.USER_SITE])]
        prefixes = [Path(sys.prefix), Path(sys.base_prefix)]
        libraries: list[Any] = [*SYSTEM.split(), sysconfig.get_path("stdlib"), *packages]
        libraries += [prefix / "lib" for prefix in prefixes]
        self.roots = {Path(str(library)).resolve() for library in libraries}

        def installed(*names: str) -> list[Path]:
            found = (p.glob(f"lib*/python*/*-packages/{name}") for p in prefixes for name in names)
            here = (Path(str(folder), name) for folder in packages for name in names)
            return [*chain.from_iterable(found), *here]

        # Any installed copy of this course holds the suites, and a wheel the solutions too.
        ours = installed(places.WHEEL_HOME, "forestlab", "autograder")
        secrets = [*map(Path, limits.hidden), places.HOME, places.PACKAGE, *ours]
        self.rules = [self._rules(scratch, secrets + more) for more in ([], installed(*SOLVERS))]
        self.filter = _syscall_filter(may_fork=limits.processes > 1)

    def _rules(self, scratch: str, secrets: list[Path]):  # type: ignore[no-untyped-def]
        from landlock import FSAccess as Access
        from landlock import Ruleset

        rules, hidden = Ruleset(), [secret.resolve() for secret in secrets if secret.exists()]
        for path, whole in {entry for root in self.roots for entry in _without(root, hidden)}:
            listing = Access.READ_DIR if path.is_dir() else Access(0)
            rules.allow(path, rules=listing | Access.READ_FILE if whole else listing)
        writing = Access.READ_FILE | Access.WRITE_FILE | rules.restrict_rules & Access.TRUNCATE
        rules.allow(os.devnull, rules=writing)
        rules.allow(scratch, rules=writing | Access.READ_DIR | Access.MAKE_REG | Access.REMOVE_FILE)
        return rules

    def apply(self, barred: bool) -> None:
        self.rules[barred].apply()
        self.filter.load()


def _syscall_filter(may_fork: bool):  # type: ignore[no-untyped-def]
    import fcntl
    import termios

    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError):  # it looks for the C library as it is imported
        raise NoSeccomp from None
    from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSCALLS.split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(ALLOW, name)
    # Early Landlock lets O_RDONLY | O_TRUNC empty a file.
    for mask, value in (os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR):
        rules.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, mask, value))
    for request in termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX:
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    for command in fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC:
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    rules.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # to read a limit, never to set one
    thread = 0 if may_fork else CLONE_THREAD
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_NAMESPACES | thread, thread))
    # A filter cannot read clone3's flags. This answer makes the C library fall back on clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules


def cap_resources(limits: Limits) -> None:
    """Limit this process's memory, file size and open files, and have it die with its parent.

    These limits hold with or without confinement.
    """
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for kind, most in [
        (resource.RLIMIT_AS, psutil.Process().memory_info().vms + limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
        (resource.RLIMIT_NOFILE, 32),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(kind, (most, most))
