"""Turns a Python that is still starting into a fork server. See sandbox/linux/fork_server.rs for the protocol.

`site` imports this before the interpreter looks at its script. Only forked children return from the import, and each
then finishes starting as any Python does, so tracebacks, `__main__` and exit codes are the interpreter's own.
"""

import _signal  # type: ignore[import-not-found]
import _weakref
import os
import sys
import time

# Importing `typing` for this would take as long as ten runs.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

CLONE_PARENT = 0x8000
CLONE_VFORK = 0x4000
CLONE_CHILD_CLEARTID = 0x200000
CLONE_CHILD_SETTID = 0x1000000
PR_SET_PDEATHSIG = 1
PR_GET_TID_ADDRESS = 40
SECCOMP_SET_MODE_FILTER = 1
SECCOMP_FILTER_FLAG_SPEC_ALLOW = 4
SYS_CLONE = {"x86_64": 56, "aarch64": 220}
SYS_SECCOMP = {"x86_64": 317, "aarch64": 277}
SYS_LANDLOCK_RESTRICT_SELF = 446

CONTROL = 3
# Received files take the lowest free numbers: the three streams, then this.
RULESET = 4
WORD = 8

# A run that took longer gains little from a quick exit, and may have many objects to look through.
QUICK_EXIT_SECONDS = 0.02
# With these a program can leave work for the exit that its objects do not show.
OPAQUE_MODULES = {"_ctypes", "gc"}


def require(condition: object) -> None:
    """The judge takes the server's end as its answer, and starts programs the plain way."""
    if not condition:
        os._exit(1)


class Kernel:
    """The calls that `os` lacks. All that they need is made here, once."""

    def __init__(self) -> None:
        import ctypes

        machine = os.uname().machine
        word = ctypes.c_ulong
        require(ctypes.sizeof(word) == WORD)
        # This kind of library keeps the interpreter's lock during a call.
        library = ctypes.PyDLL(None)
        self.syscall, self.prctl, self.recvmsg = library.syscall, library.prctl, library.recvmsg
        self.before_fork = library.PyOS_BeforeFork
        self.after_fork_in_parent = library.PyOS_AfterFork_Parent
        self.after_fork_in_child = library.PyOS_AfterFork_Child

        # `fork` has the kernel write the child's number where glibc keeps it, and so must this.
        thread_id = ctypes.POINTER(ctypes.c_int)()
        require(self.prctl(PR_GET_TID_ADDRESS, ctypes.byref(thread_id)) == 0 and thread_id[0] == os.getpid())
        flags = CLONE_PARENT | CLONE_VFORK | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | _signal.SIGCHLD
        # Architectures disagree on which of the last two is that address, and ignore the other.
        self.clone_call = (SYS_CLONE[machine], word(flags), None, None, thread_id, thread_id)
        self.parent_death_call = (PR_SET_PDEATHSIG, word(_signal.SIGKILL))
        self.landlock_call = (SYS_LANDLOCK_RESTRICT_SELF, RULESET, 0)

        self.payload = (word * 128)()
        self.files = (word * 8)()
        self.vector = (word * 2)(ctypes.addressof(self.payload), ctypes.sizeof(self.payload))
        control = (ctypes.addressof(self.files), ctypes.sizeof(self.files))
        self.message = (word * 7)(0, 0, ctypes.addressof(self.vector), 1, *control)
        self.filter = (word * 2)(0, ctypes.addressof(self.payload) + WORD)
        self.filter_call = (SYS_SECCOMP[machine], SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, self.filter)

    def fork_for_supervisor(self) -> bool:
        """True in the child, whose parent is the supervisor. The server sleeps until the child is gone."""
        self.before_fork()
        child = self.syscall(*self.clone_call)
        require(child >= 0)
        if child == 0:
            self.after_fork_in_child()
            return True
        self.after_fork_in_parent()
        return False

    def become_run(self) -> None:
        """Takes a run's streams and confinement from the supervisor."""
        require(self.prctl(*self.parent_death_call) == 0)
        os.write(CONTROL, os.getpid().to_bytes(WORD, sys.byteorder))
        length = self.recvmsg(CONTROL, self.message, 0)
        require(length >= WORD)
        has_ruleset = self.payload[0]
        if has_ruleset:
            require(self.syscall(*self.landlock_call) == 0)
            os.close(RULESET)
        if length > WORD:
            self.filter[0] = length // WORD - 1
            require(self.syscall(*self.filter_call) == 0)
        os.write(CONTROL, bytes(WORD))
        os.close(CONTROL)


class QuickExit:
    """Skips taking the interpreter apart, which is most of a short run, where nothing could notice."""

    def __init__(self) -> None:
        import atexit
        import gc

        self.gc = gc
        self.main = vars(sys.modules["__main__"])
        self.main_frame: FrameType | None = None
        self.return_opcode = compile("", "", "exec").co_code[-2]
        self.streams = (sys.stdout, sys.stderr)
        self.old_modules: set[str] = set()
        # It is the first, so it runs last: after the program's threads and its own handlers.
        atexit.register(self.exit_if_unnoticed)

    def set_aside_what_exists(self) -> None:
        self.old_modules = set(sys.modules)
        self.gc.collect()
        self.gc.freeze()

    def await_main_frame(self, frame: "FrameType", _event: str, _argument: object) -> None:
        """A trace function, which is gone by the program's first line."""
        if frame.f_globals is self.main:
            self.main_frame = frame
            sys.settrace(None)

    def exit_if_unnoticed(self) -> None:
        try:
            if time.process_time() < QUICK_EXIT_SECONDS and self.reached_its_end() and not self.could_notice():
                for stream in self.streams:
                    stream.flush()
                os._exit(0)
        except Exception:
            # The interpreter's own exit will meet the same trouble, and report it.
            pass
        self.main_frame = None
        self.gc.unfreeze()

    def reached_its_end(self) -> bool:
        """If so, its exit code is 0. After `sys.exit` or an exception, only the interpreter knows the code."""
        frame = self.main_frame
        return frame is not None and frame.f_code.co_code[frame.f_lasti] == self.return_opcode

    def could_notice(self) -> bool:
        new_modules = {name.partition(".")[0] for name in sys.modules.keys() - self.old_modules}
        if not new_modules <= sys.stdlib_module_names or new_modules & OPAQUE_MODULES:
            return True
        if (sys.stdout, sys.stderr) != self.streams:
            return True
        objects = self.gc.get_objects()
        for kind in set(map(type, objects)):
            # Open files and generators have a `__del__` too.
            if kind in (_weakref.ProxyType, _weakref.CallableProxyType) or "__del__" in dir_of(kind):
                return True
        return any(calls_back(each) for each in objects if isinstance(each, _weakref.ReferenceType))


def dir_of(kind: type) -> set[str]:
    """Unlike `dir` and `hasattr`, it runs none of the program's code."""
    return {name for base in kind.__mro__ for name in vars(base)}


def calls_back(reference: "_weakref.ReferenceType[object]") -> bool:
    """Abstract classes watch their subclasses with a built-in function that only tidies a cache."""
    callback: object = reference.__callback__
    return callback is not None and not (type(callback) is type(len) and callback.__name__ == "_destroy")


def step_aside() -> ImportError | None:
    """Imports the `sitecustomize` that this one hides. If there is none, returns the error that `site` expects."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    del sys.path_importer_cache[folder]
    del sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        require(error.name == __name__)
        return error
    return None


def serve() -> ImportError | None:
    """Returns only in a child."""
    absence = step_aside()
    for name in os.environ.pop("MAZEJUDGE_IMPORTS").split():
        __import__(name)
    starting_ns = time.process_time_ns()

    usual_modules = set(sys.modules)
    kernel = Kernel()
    quick_exit = QuickExit()
    for name in sys.modules.keys() - usual_modules:
        del sys.modules[name]
    quick_exit.set_aside_what_exists()

    require(os.dup(2) == CONTROL and os.dup(2) == RULESET)
    os.closerange(0, CONTROL)
    os.close(RULESET)
    os.write(CONTROL, starting_ns.to_bytes(WORD, sys.byteorder))
    while os.read(CONTROL, 1):
        if kernel.fork_for_supervisor():
            kernel.become_run()
            sys.settrace(quick_exit.await_main_frame)
            return absence
    os._exit(0)


try:
    require(sys.implementation.name == "cpython" and (3, 10) <= sys.version_info < (3, 15) and not sys.abiflags)
    # Children would share the seed of their hashes.
    require(not sys.flags.hash_randomization)
    missing_sitecustomize = serve()
except BaseException:
    # Going on would run a program in the server itself.
    os._exit(1)
if missing_sitecustomize:
    raise missing_sitecustomize
