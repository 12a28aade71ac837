//! Forking Python programs from an interpreter that has already started.

use super::{expect_as_plain, figures};
use crate::containment::{Feature, has_layer, without};
use crate::fixtures::SUM_PY;
use crate::workspace::{Expected, Workspace, assert_has, available, has};

const PLAIN: &str = "[language.python]\nshortcuts = 'none'";
/// The server sets aside the objects that it has made, and a fresh interpreter does not.
const IS_FORKED: &str = "import gc\nassert gc.get_freeze_count() > 1000\n";

/// `None` if this Python or this host cannot fork programs.
fn forking(workspace: Workspace) -> Option<Workspace> {
    if !has(&["python3"]) || !has_layer(&workspace, "listener") {
        return None;
    }
    let is_recent = "import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 15))";
    let status = workspace
        .command("python3")
        .args(["-c", is_recent])
        .status();
    available("Python 3.10 to 3.14", status.unwrap().success()).then_some(workspace)
}

/// Programs as (contestant, code, verdict). `{sum}` stands for the right answer.
fn expect_programs_as_plain(workspace: &Workspace, programs: &[(&str, &str, &str)]) {
    let sum = "str(sum(map(int, input().split())))";
    let codes: Vec<String> = programs
        .iter()
        .map(|row| row.1.replace("{sum}", sum))
        .collect();
    let table: Vec<Expected> = programs
        .iter()
        .zip(&codes)
        .map(|(&(name, _, verdict), code)| (name, "p.py", code.as_str(), verdict))
        .collect();
    expect_as_plain(workspace, PLAIN, &table);
}

#[test]
fn programs_are_forked_unless_the_workspace_says_otherwise() {
    let Some(workspace) = forking(Workspace::with_sum("")) else {
        return;
    };
    let program = format!("{IS_FORKED}{SUM_PY}");
    workspace.expect(&[("a", "p.py", &program, "AC")]);
    let own_command = "[language.python]\nrun = ['{tool}', '{dir}/{main}']";
    for settings in [PLAIN, own_command] {
        workspace.write("mazejudge.toml", settings);
        workspace.expect(&[("a", "p.py", &program, "RTE")]);
    }
}

#[test]
fn a_forked_program_ends_as_a_fresh_one_does() {
    let Some(workspace) = forking(Workspace::with_sum("")) else {
        return;
    };
    #[rustfmt::skip]
    expect_programs_as_plain(&workspace, &[
        ("unflushed", "import sys\nsys.stdout.write({sum})", "AC"),
        ("atexit", "import atexit\natexit.register(print, {sum})", "AC"),
        ("thread", "import threading, time\nthreading.Thread(target=lambda: (time.sleep(.05), print({sum}))).start()", "AC"),
        ("daemon", "import threading, time\nthreading.Thread(target=time.sleep, args=[60], daemon=True).start()\nprint({sum})", "AC"),
        ("destructor", "class A:\n  __slots__ = ()\n  def __del__(self): print({sum})\na = A()", "AC"),
        ("cycle", "class A:\n  def __del__(self): print({sum})\na = A()\na.a = a", "AC"),
        ("generator", "def g():\n  try: yield\n  finally: print({sum})\na = g()\nnext(a)", "AC"),
        ("weak", "import os, sys, weakref\nx = {0}\nsys.w = weakref.ref(x, eval('lambda _: w(1, n)', dict(w=os.write, n={sum}.encode())))", "AC"),
        ("unclosed", "out = open(1, 'w')\nout.write({sum})", "AC"),
        ("rewrapped", "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint({sum})", "AC"),
        ("c-buffer", "import ctypes\nctypes.CDLL(None).puts({sum}.encode())", "AC"),
        ("exit-0", "print({sum})\nexit()", "AC"),
        ("exit-3", "import sys\nprint({sum})\nsys.exit(3)", "RTE"),
        ("exit-in-finally", "try: print({sum})\nfinally: exit(4)", "RTE"),
        ("exit-through-finally", "try: exit(4)\nfinally: print({sum})", "RTE"),
        ("exit-text", "print({sum})\nraise SystemExit('no')", "RTE"),
        ("exit-unflushed", "import os\nprint({sum})\nos._exit(0)", "WA"),
        ("raises", "def f(): 1 / 0\nprint({sum})\nf()", "RTE"),
        ("quiet-hook", "import sys\nsys.excepthook = lambda *_: 0\nprint({sum})\n1 / 0", "RTE"),
        ("cannot-flush", "import os\nprint({sum})\nos.close(1)", "RTE"),
        ("aborts", "import os\nos.abort()", "RTE"),
        ("interrupts", "import signal\nsignal.raise_signal(signal.SIGINT)", "RTE"),
        ("forks", "import os\nif os.fork(): os.wait()\nelse: print({sum})", "AC"),
        ("execs", "import os\nos.execv('/bin/echo', ['echo', {sum}])", "AC"),
        ("forgets-import", "import heapq\nprint(collections)", "RTE"),
    ]);
}

/// It fails, so that its standard error is kept and compared.
const DESCRIBES_ITSELF: &str = r#"
import heapq
from collections import deque
import sys
modules = sorted(sys.modules)
import os, resource, signal, zlib
def depth():
    try: return depth() + 1
    except RecursionError: return 0
def is_open(number):
    try: return bool(os.fstat(number))
    except OSError: return False
streams = [(s.name, s.mode, s.encoding, s.errors, s.line_buffering, s.seekable()) for s in (sys.stdin, sys.stdout, sys.stderr)]
facts = [
    modules, sys.path[1:], sorted(os.environ), sorted(globals()), tuple(sys.flags), hash('a'), streams, sys.gettrace(),
    [resource.getrlimit(kind) for kind in range(10)], [signal.getsignal(n) for n in range(1, 32)],
]
print([zlib.crc32(repr(fact).encode()) for fact in facts], file=sys.stderr)
print(depth(), list(filter(is_open, range(99))), os.listdir(), os.getpgrp() == os.getpid(), file=sys.stderr)
sys.exit(open('/proc/self/status').read().split('SigBlk')[1][:70])
"#;

fn is_like_a_fresh_process_and_leaves_nothing(lacking: Option<Feature>) {
    let mut workspace = Workspace::with_sum("");
    lacking.inspect(|&feature| without(&mut workspace, feature));
    let Some(workspace) = forking(workspace) else {
        return;
    };
    let answer = workspace.path("problems/p/1.ans").display().to_string();
    let meddles = "import builtins, collections, os\nassert not hasattr(collections, 'x') and not os.listdir() and 'X' not in os.environ\nprint({sum})\ncollections.x = builtins.sum = os.environ['X'] = open('left', 'w').name";
    // Only in a sandbox's own process table, where the server is the one other process. Without
    // Landlock it can be signalled, which must cost later runs nothing.
    let signals = |name: &str| {
        format!(
            "import os, signal\nfor pid in range(3, os.getpid()) if os.getuid() == 1000 and os.getppid() == 1 else []:\n  try: os.kill(pid, signal.{name})\n  except OSError: pass\nprint({{sum}})"
        )
    };
    #[rustfmt::skip]
    expect_programs_as_plain(&workspace, &[
        ("describes", DESCRIBES_ITSELF, "RTE"),
        ("meddles", meddles, "AC"),
        ("meddles-too", &format!("{meddles}\n# too"), "AC"),
        ("reads", &format!("open('{answer}')"), "RTE"),
        ("measures", &format!("import os\nos.stat('{answer}')"), "RTE"),
        ("lingers", "import os, time\nif os.fork(): print({sum})\nelse: time.sleep(60)", "AC"),
        ("stops", &signals("SIGSTOP"), "AC"),
        ("kills", &signals("SIGKILL"), "AC"),
        ("interrupts", &signals("SIGINT"), "AC"),
    ]);
    workspace.write("mazejudge.toml", "");
    workspace.expect(&[("forked", "p.py", &format!("{IS_FORKED}{SUM_PY}"), "AC")]);
}

#[test]
fn with_both_layers_a_fork_is_like_a_fresh_process() {
    is_like_a_fresh_process_and_leaves_nothing(None);
}

#[test]
fn with_namespaces_alone_a_fork_is_like_a_fresh_process() {
    is_like_a_fresh_process_and_leaves_nothing(Some(Feature::Landlock));
}

#[test]
fn with_landlock_alone_a_fork_is_like_a_fresh_process() {
    is_like_a_fresh_process_and_leaves_nothing(Some(Feature::Namespaces));
}

#[test]
fn a_fork_can_signal_itself_and_no_process_outside() {
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, Feature::Namespaces);
    let Some(workspace) = forking(workspace) else {
        return;
    };
    let mut bystander = workspace.command("sleep").arg("60").spawn().unwrap();
    let signals = |whom: &str| format!("{IS_FORKED}import os\nos.kill({whom}, 0)\n{SUM_PY}");
    let results = workspace.expect(&[
        ("itself", "p.py", &signals("os.getpid()"), "AC"),
        (
            "other",
            "p.py",
            &signals(&bystander.id().to_string()),
            "RTE",
        ),
    ]);
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert_has(&results.cases("other", "message"), &["PermissionError"]);
}

#[test]
fn a_students_module_takes_the_place_of_the_librarys() {
    let Some(workspace) = forking(Workspace::with_sum("")) else {
        return;
    };
    workspace.write(
        "submissions/a/p/heapq.py",
        "def add(line): return sum(map(int, line.split()))",
    );
    workspace.expect(&[(
        "a",
        "p/main.py",
        "import heapq\nprint(heapq.add(input()))",
        "AC",
    )]);
}

#[test]
fn a_fork_is_charged_as_a_fresh_process_is() {
    let Some(workspace) = forking(Workspace::with_sum("memory_limit = 64\ntime_limit = 1")) else {
        return;
    };
    let holding = |mib: u32| format!("held = b'x' * ({mib} << 20)\n{SUM_PY}");
    let [forked, fresh] = expect_as_plain(
        &workspace,
        PLAIN,
        &[
            ("small", "p.py", SUM_PY, "AC"),
            ("large", "p.py", &holding(30), "AC"),
            ("just-over", "p.py", &holding(60), "MLE"),
            ("far-over", "p.py", &holding(200), "MLE"),
            ("loops", "p.py", "while 1: pass", "TLE"),
            (
                "floods",
                "p.py",
                "import os\nos.close(2)\nwhile 1: print('x' * 99999)",
                "OLE",
            ),
        ],
    );
    for name in ["small", "large"] {
        let [forked, fresh] =
            [&forked, &fresh].map(|results| figures(results, name, "memory_kib")[0]);
        assert!(
            forked.abs_diff(fresh) < 2048,
            "{name}: {forked} and {fresh} KiB"
        );
    }
}
