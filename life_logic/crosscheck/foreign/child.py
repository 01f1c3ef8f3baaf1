"""A confined child process that answers each line with a line of JSON, and can be given up on.

The Linux kernel confines it: seccomp lets through only the system calls that computing needs, and
Landlock only reading, in some folders. docs/marking.md says what that covers.
"""

import ctypes
import errno
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from life_logic import limits
from life_logic.errors import LifeLogicError, TimeLimitError
from life_logic.progress import heartbeat, notify
from life_logic.wording import option

Reply = dict[str, Any]

_SECONDS_BETWEEN_HEARTBEATS = 0.1
_VARIABLES_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "SWI_HOME_DIR", "SYSTEMROOT")
_SYSTEM_FILES = ("/usr", "/lib", "/lib64", "/nix/store", "/etc/ld.so.cache", "/dev/urandom")
_HARMLESS_CALLS = """
    read readv pread64 write writev lseek close close_range dup dup2 dup3 pipe2 poll ppoll select
    pselect6 stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getcwd getdents64 brk mmap mremap munmap mprotect madvise futex sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid arch_prctl set_tid_address set_robust_list
    rseq execve exit exit_group
"""
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_CLONE_THREAD = 0x10000
_CLOSE_ON_EXEC = 0x5451
_LAST_HARMLESS_FCNTL = 4  # duplicating a descriptor, and reading or setting its flags
_SET_PARENT_DEATH_SIGNAL = 1


class SilentError(Exception):
    """The child gave no reply, and has been ended."""

    def __init__(self, has_died: bool) -> None:
        super().__init__(has_died)
        self.has_died = has_died

    def refusal(self, system: str, task: str, seconds: float, mend: str) -> LifeLogicError:
        """The error to show. `task` is such as "finish life.pl", and `mend` is for a time-out."""
        if self.has_died:
            return LifeLogicError(f"{system} ended, and did not {task}. Did it run out of memory?")
        return TimeLimitError(
            f"{system} did not {task} in {seconds:g} s, so nothing is decided. {mend}"
        )


def if_trusted() -> str:
    """The mend for what confinement forbids."""
    return f"If you trust it, allow that with {option('trust')}."


class Child:
    def __init__(
        self, command: Sequence[str], readable: Sequence[Path] | None, variables: Mapping[str, str]
    ) -> None:
        """Starts it in an empty folder, confined to reading `readable`. None stands for trust."""
        self._resources = ExitStack()
        folder, environment = None, dict(os.environ)
        if readable is not None:
            folder = self._resources.enter_context(tempfile.TemporaryDirectory())
            readable = [*readable, Path(folder)]
            environment = {
                name: os.environ[name] for name in _VARIABLES_PASSED_ON if name in os.environ
            }
            if not _can_confine():
                notify("This system has no seccomp, so a hostile program could get out.")
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env={**environment, "LC_ALL": "C.UTF-8", **variables},
                start_new_session=True,  # so it has no terminal
                preexec_fn=_preparation(readable),
            )
        except (OSError, subprocess.SubprocessError) as error:
            self._resources.close()
            raise LifeLogicError(
                f"{Path(command[0]).name} could not be started and confined: {error}. If you trust "
                f"the program, run it unconfined with {option('trust')}."
            ) from None
        if readable is not None:
            _limit_memory(self._process.pid)
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, request: str, seconds: float) -> Reply:
        """Raises `SilentError`. After any exception, the child is gone."""
        try:
            heartbeat()
            assert self._process.stdin
            with suppress(BrokenPipeError):
                self._process.stdin.write(f"{request}\n".encode(errors="replace"))
                self._process.stdin.flush()
            return self._reply(time.monotonic() + seconds)
        except BaseException:
            self.close()
            raise

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._resources.close()

    def _reply(self, deadline: float) -> Reply:
        while time.monotonic() < deadline:
            try:
                line = self._lines.get(timeout=_SECONDS_BETWEEN_HEARTBEATS)
            except Empty:
                heartbeat()
                continue
            if not line.endswith(b"\n"):
                raise SilentError(has_died=True)
            # What a trusted program's own children print is no reply.
            with suppress(ValueError, RecursionError):
                reply: Reply = json.loads(line[line.index(b'{"') :].decode(errors="replace"))
                return reply
        raise SilentError(has_died=False)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            while (line := replies.readline(limits.FILE_BYTES)).endswith(b"\n"):
                self._lines.put(line)
        self._lines.put(b"")


# Confinement


@cache
def _can_confine() -> bool:
    if sys.platform != "linux":
        return False
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):  # libseccomp is missing
        return False
    return True


def _preparation(readable: Sequence[Path] | None) -> Callable[[], None] | None:
    """What a child runs before its program starts. With `readable` as None, it is trusted."""
    if not _can_confine():
        return None
    import resource

    import py_landlock

    libc, parent = ctypes.CDLL(None), os.getpid()

    def prepare() -> None:
        libc.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
        if readable is None:
            return
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(py_landlock.LandlockNotAvailableError, py_landlock.LandlockDisabledError):
            rules, access = py_landlock.Landlock(strict=False), py_landlock.AccessFs
            for path in filter(Path.exists, [*map(Path, _SYSTEM_FILES), *readable]):
                of_a_file = access.READ_FILE | access.EXECUTE
                of_a_folder = of_a_file | access.READ_DIR
                rules.add_path_rule(path, access=of_a_folder if os.path.isdir(path) else of_a_file)
            rules.apply()
        _allow_only_computing()

    return prepare


def _limit_memory(process: int) -> None:
    """Limit a child that has started its program, and has not been asked anything yet.

    Until it starts that program, a child is a copy of this process, which may be past the limit.
    """
    if not _can_confine():
        return
    import resource

    now, _ = resource.getrlimit(resource.RLIMIT_AS)
    most = limits.FOREIGN_BYTES if now == resource.RLIM_INFINITY else min(now, limits.FOREIGN_BYTES)
    with suppress(ProcessLookupError):  # it has ended already, which its first question will show
        resource.prlimit(process, resource.RLIMIT_AS, (most, most))


def _allow_only_computing() -> None:
    import pyseccomp as seccomp

    calls, argument = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM)), seccomp.Arg
    for name in _HARMLESS_CALLS.split():
        calls.add_rule(seccomp.ALLOW, name)
    for name, condition in (
        ("open", argument(1, seccomp.MASKED_EQ, _WRITING, 0)),
        ("openat", argument(2, seccomp.MASKED_EQ, _WRITING, 0)),
        ("fcntl", argument(1, seccomp.LE, _LAST_HARMLESS_FCNTL)),
        ("ioctl", argument(1, seccomp.EQ, _CLOSE_ON_EXEC)),
        ("prlimit64", argument(2, seccomp.EQ, 0)),  # reads a limit, and sets none
        ("clone", argument(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)),
        ("tgkill", argument(0, seccomp.EQ, os.getpid())),
    ):
        calls.add_rule(seccomp.ALLOW, name, condition)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # then the C library uses clone
    calls.load()
