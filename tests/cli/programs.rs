//! Programs that judges are known to misjudge.

use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::containment::{Feature, has_layer, without};
use crate::fixtures::{SUM_PY, sum_c, sum_java};
use crate::workspace::{Workspace, assert_has, has};

#[test]
fn every_language_takes_odd_names() {
    if !has(&["cc", "g++", "javac", "python3", "node"]) {
        return;
    }
    let rust = "fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); print!(\"{}\", s.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>()) }";
    let cpp = |top: &str| {
        format!(
            "#include <iostream>\n{top}\nint main() {{ long a, b; std::cin >> a >> b; std::cout << a + b; }}"
        )
    };
    let results = Workspace::with_sum("").expect(&[
        ("c", "-o $(x) 迷宫.C", &sum_c("int class;"), "AC"),
        ("old-cpp", "@p.cpp", &cpp("int concept;"), "AC"),
        (
            "older-cpp",
            "p.cpp",
            &cpp("using namespace std; int data[9]; int first() { return data[0]; }"),
            "AC",
        ),
        (
            "new-cpp",
            "p.cc",
            &cpp("template <class T> concept Any = true;"),
            "AC",
        ),
        (
            "java",
            "hw-1.java",
            &format!("package a.b; {}", sum_java("迷宫", "")),
            "AC",
        ),
        (
            "shadows-a-module",
            "random.py",
            &format!("import random\nrandom.seed(1)\n{SUM_PY}"),
            "AC",
        ),
        (
            "coding-line",
            "p.py",
            &format!("# coding: gbk\nassert len('迷') == 1\n{SUM_PY}"),
            "AC",
        ),
        (
            "rust",
            "1 (2).rs",
            &format!("#![crate_type = \"lib\"]\n{rust}"),
            "AC",
        ),
        (
            "module",
            "p.mjs",
            "import fs from 'fs'; console.log(eval(fs.readFileSync(0, 'utf8').replace(' ', '+')))",
            "AC",
        ),
        ("bad-python", "p.py", "print(", "CE"),
        ("bad-javascript", "p.js", "let (", "CE"),
        (
            "throws",
            "p.java",
            &sum_java("P", "int[] none = {}; none[1] = 0;"),
            "RTE",
        ),
        ("raises", "p.py", "int('x')", "RTE"),
        ("haskell", "p.hs", "main = pure ()", "JE"),
    ]);
    assert_has(
        &results.said,
        &[
            "exit code 1: java.lang.ArrayIndexOutOfBounds",
            "exit code 1: ValueError",
            "p.py:1: SyntaxError",
            "add one in mazejudge.toml",
        ],
    );
}

#[test]
fn a_program_of_several_files_takes_what_it_needs() {
    if !has(&["cc", "javac", "python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    workspace.problem("q", "", &[("1", "", "1")]);
    workspace.write_all(
        "submissions/c/p",
        &[
            ("lib/add.h", "int zero(void);"),
            ("lib/add.c", "int zero(void) { return 0; }"),
            ("lib/add - Copy.c", "int zero(void) { return 0; }"),
            ("old.c", "int main() { broken"),
        ],
    );
    workspace.write_all(
        "submissions/python",
        &[
            ("util.py", &format!("def solve(): {SUM_PY}")),
            ("draft.py", "("),
        ],
    );
    workspace.write_all(
        "submissions/java/p/src",
        &[(
            "Helper-1.java",
            "public class Helper { static void help() {} }",
        )],
    );
    let results = workspace.expect(&[
        (
            "c",
            "p/main.c",
            &format!("#include \"Lib\\ADD.h\"\n{}", sum_c("zero();")),
            "AC",
        ),
        ("python", "P.py", "import util\nutil.solve()", "AC"),
        (
            "java",
            "p/src/Run.java",
            &sum_java("Run", "Helper.help();"),
            "AC",
        ),
    ]);
    assert_eq!(
        results.of("c")["message"],
        "graded p/main.c, not p/old.c, p/lib/add - Copy.c"
    );
    assert_has(&results.said, &["draft.py"]);
}

#[test]
fn the_entry_is_found_among_tests_tools_and_old_versions() {
    if !has(&["cc", "javac", "python3", "node"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let files = [
        ("commented/v1.py", "# my first solution"),
        ("tested/test_solution.py", "import solution"),
        ("tested/gen.py", "print(1, 2)"),
        ("tested/old/p.py", "print(0)"),
        ("module/p.py", "def add(a, b): return a + b"),
        (
            "junit/SumTest.java",
            "import org.junit.Test; class SumTest {}",
        ),
        ("eslint/eslint.config.js", "module.exports = []"),
        ("folders/include/zero.h", "int zero(void);"),
        (
            "folders/src/a.c",
            "int zero(void) { return 0; }\n#ifdef TEST\nint main() {}\n#endif",
        ),
    ];
    workspace.write_all("submissions", &files);
    let results = workspace.expect(&[
        ("commented", "solution.py", SUM_PY, "AC"),
        ("tested", "solution.py", SUM_PY, "AC"),
        (
            "module",
            "main.py",
            "from p import (\n  add)\nprint(add(*map(int, input().split())))",
            "AC",
        ),
        ("junit", "Sum.java", &sum_java("Sum", ""), "AC"),
        (
            "eslint",
            "sum.js",
            "console.log(eval(require('fs').readFileSync(0, 'utf8').replace(' ', '+')))",
            "AC",
        ),
        (
            "folders",
            "src/hw.c",
            &format!("#include \"zero.h\"\n{}", sum_c("zero();")),
            "AC",
        ),
    ]);
    assert_eq!(
        results.of("commented")["message"],
        "graded solution.py, not v1.py"
    );
}

#[test]
fn memory_is_never_a_crash_and_a_crash_is_never_memory() {
    if !has(&["cc", "javac", "python3", "node"]) {
        return;
    }
    let results = Workspace::with_sum("memory_limit = 64\ntime_limit = 10").expect(&[
        ("tiny", "p.c", &sum_c(""), "AC"),
        ("under", "p.c", &sum_c("hold(60);"), "AC"),
        ("over", "p.c", &sum_c("hold(66);"), "MLE"),
        ("beyond-the-host", "p.c", &sum_c("hold(1L << 24);"), "MLE"),
        ("huge-global", "p.c", &sum_c("static volatile char all[3L << 30]; for (long i = 0; i < 1 << 27; i += 4096) all[i] = 1;"), "MLE"),
        ("unmappable-global", "p.c", &sum_c("static volatile char all[1L << 42]; all[getpid()] = 1;"), "MLE"),
        ("deep", "p.c", &sum_c("dive(300000);"), "AC"),
        ("too-deep", "p.c", &sum_c("dive(3000000);"), "MLE"),
        ("children", "p.c", &sum_c("for (int i = 0; i < 3; i++) if (!fork()) hold(30), sleep(3), _exit(0); while (wait(0) > 0);"), "MLE"),
        ("shared-with-a-child", "p.c", &sum_c("hold(40); if (!fork()) usleep(99999), _exit(0); wait(0);"), "AC"),
        ("page-tables", "p.c", &sum_c("volatile char *m = mmap(0, 1L << 37, 1, MAP_PRIVATE | MAP_ANON, -1, 0); for (long i = 0; i < 1L << 37; i += 1 << 21) m[i]; sleep(1);"), "MLE"),
        ("null", "p.c", &sum_c("*(volatile int *)8 = 0;"), "RTE"),
        ("own-signal", "p.c", &sum_c("raise(SIGSYS);"), "RTE"),
        ("java-array", "p.java", &sum_java("P", "var all = new byte[56 << 20]; all[9] = 1;"), "AC"),
        ("java-garbage", "p.java", &sum_java("P", "var few = new byte[9][]; for (int i = 0; i < 999; i++) few[i % 9] = new byte[1 << 20];"), "AC"),
        ("java-over", "p.java", &sum_java("P", "var all = new long[1 << 27]; all[9] = 1;"), "MLE"),
        ("python-over", "p.py", "x = [0] * 10**13", "MLE"),
        ("node-over", "p.js", "const all = []; for (let i = 0; i < 999; i++) all.push(new Array(1e6).fill(i))", "MLE"),
    ]);
    assert!(
        results.of("tiny")["cases"][0]["memory_kib"]
            .as_u64()
            .unwrap()
            < 3000
    );
}

#[test]
fn a_memory_hog_is_mle_however_slowly_pages_come() {
    if has(&["cc"]) {
        Workspace::with_sum("memory_limit = 512\ntime_limit = 0.02").expect(&[(
            "hog",
            "p.c",
            &sum_c("memset(malloc(1 << 30), getpid(), 1 << 30); hold(1024);"),
            "MLE",
        )]);
    }
}

#[test]
fn time_counts_all_that_a_program_starts() {
    if !has(&["cc"]) {
        return;
    }
    let results = Workspace::with_sum("time_limit = 0.2").expect(&[
        ("under", "p.c", &sum_c("spin(0.1); usleep(300000);"), "AC"),
        ("just-over", "p.c", &sum_c("spin(0.23);"), "TLE"),
        ("child", "p.c", &sum_c("if (!fork()) spin(1), _exit(0); wait(0);"), "TLE"),
        ("uncollected-children", "p.c", &sum_c("signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 300; i++) { if (!fork()) spin(0.008), _exit(0); wait(0); } return 9;"), "TLE"),
        ("sleeps", "p.c", &sum_c("sleep(20);"), "TLE"),
        ("waits-in-vfork", "p.c", &sum_c("static char stack[99999]; clone(nap, stack + 90000, CLONE_VM | CLONE_VFORK | CLONE_THREAD | CLONE_SIGHAND, 0);"), "TLE"),
    ]);
    assert_has(&results.cases("sleeps", "message"), &["idled"]);
}

#[test]
fn output_and_files_are_bounded() {
    if !has(&["cc"]) {
        return;
    }
    let fill = |keep: &str| {
        sum_c(&format!(
            "static char block[1 << 20], name[9]; for (int i = 0; i < 150; i++) {{ sprintf(name, \"%d\", i); int f = open(name, O_CREAT | O_RDWR, 0600); write(f, block, sizeof block); {keep} }} sleep(1);"
        ))
    };
    Workspace::with_sum("output_limit = 1").expect(&[
        (
            "ignores-the-signal",
            "p.c",
            &sum_c("signal(SIGXFSZ, SIG_IGN); for (long i = 0; i < 1 << 26; i++) putchar(32);"),
            "OLE",
        ),
        (
            "chatty",
            "p.c",
            &sum_c("for (int i = 0; i < 999; i++) fprintf(stderr, \"%4000d\", i);"),
            "AC",
        ),
        ("files", "p.c", &fill("close(f);"), "OLE"),
        ("deleted-files", "p.c", &fill("unlink(name);"), "OLE"),
        (
            "mapped-files",
            "p.c",
            &fill("mmap(0, 1, PROT_READ, MAP_SHARED, f, 0); close(f); unlink(name);"),
            "OLE",
        ),
        (
            "deep-folders",
            "p.c",
            &sum_c(
                "for (int i = 0; i < 2500; i++) mkdir(\"deep\", 0700), chdir(\"deep\"); sleep(1);",
            ),
            "OLE",
        ),
        (
            "forks",
            "p.c",
            &sum_c("for (int i = 0; i < 400; i++) if (!fork()) sleep(5), _exit(0);"),
            "RTE",
        ),
        (
            "unloadable",
            "p.c",
            &format!(
                "const char loader[] __attribute__((section(\".interp\"))) = \"/none\";\n{}",
                sum_c("return 1;")
            ),
            "RTE",
        ),
        (
            "blames-the-host",
            "p.c",
            "#error Killed signal: No space left",
            "CE",
        ),
    ]);
}

#[test]
fn named_files_replace_the_standard_streams() {
    if !has(&["cc"]) {
        return;
    }
    Workspace::with_sum("input_file = 'a.in'\noutput_file = 'a.out'").expect(&[
        (
            "files",
            "p.c",
            &sum_c("freopen(\"a.in\", \"r\", stdin); freopen(\"a.out\", \"w\", stdout);"),
            "AC",
        ),
        (
            "streams",
            "p.c",
            &sum_c("freopen(\"a.in\", \"r\", stdin);"),
            "WA",
        ),
        ("folder", "p.c", &sum_c("mkdir(\"a.out\", 0);"), "WA"),
    ]);
}

#[test]
fn fail_fast_skips_by_case_order_not_by_luck() {
    let workspace = Workspace::new();
    for case in 1..=200 {
        workspace.write_all(
            "problems/p",
            &[(&format!("{case}.in"), ""), (&format!("{case}.ans"), "1")],
        );
        workspace.write(
            &format!("submissions/a/p/{case}.out"),
            if case < 90 { "1" } else { "0" },
        );
    }
    assert_eq!(
        workspace.grade("--fail-fast -j 8", 0).cases("a", "verdict"),
        format!("{}WA{}", "AC ".repeat(89), " SKIPPED".repeat(110))
    );
}

#[test]
fn a_workspace_changes_flags_and_time() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::with_sum("time_limit = 0.05");
    workspace.write(
        "mazejudge.toml",
        "[language.c]\nflags = ['-DWORK=0.1']\ntime_factor = 10\n[language.python]\ntool = ['false']",
    );
    let results = workspace.expect(&[
        ("c", "p.c", &sum_c("spin(WORK);"), "AC"),
        ("python", "p.py", SUM_PY, "JE"),
    ]);
    assert_has(&results.said, &["python cannot be used"]);
    workspace.write("mazejudge.toml", "[language.c]\nflag = []");
    assert_has(
        &workspace.run("grade", 2),
        &["mazejudge.toml:2:", "`flags`"],
    );
}

#[test]
fn a_limit_of_the_host_is_not_the_contestants_fault() {
    if !has(&["cc"]) {
        return;
    }
    let mut workspace = Workspace::with_sum("");
    let small = Rlimit {
        current: Some(8 << 20),
        maximum: Some(8 << 20),
    };
    // SAFETY: `setrlimit` is one system call, which is sound between `fork` and `exec`.
    workspace.adjust(move |command| unsafe {
        command.pre_exec(move || Ok(setrlimit(Resource::Stack, small)?))
    });
    let results = workspace.expect(&[
        ("deep", "p.c", &sum_c("dive(300000);"), "JE"),
        ("aborts", "p.c", &sum_c("abort();"), "RTE"),
    ]);
    assert_has(&results.said, &["ulimit -Hs"]);
}

#[test]
fn a_class_that_mixes_utf8_and_gbk_is_graded_in_one_run() {
    if !has(&["python3"]) {
        return;
    }
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let program =
        |odd: &str, even: &str| format!("print('{odd}' if int(input()) % 2 else '{even}')");
    let workspace = Workspace::new();
    workspace.problem("p", "", &[("1", "1", "否"), ("2", "2", "")]);
    workspace.write("problems/p/2.ans", gbk("是"));
    workspace.write("submissions/gbk/p.py", gbk(&program("否", "是")));
    workspace.write("submissions/swapped/p.py", gbk(&program("是", "否")));
    workspace.write("submissions/utf8/p.py", program("否", "是"));
    let guessed = workspace.grade("", 0);
    assert_eq!(guessed.rows(&["verdict", "message"]), ["AC ", "WA ", "AC "]);
    assert_has(
        guessed.of("swapped")["review"].as_str().unwrap(),
        &["p.py", "GBK", "--encoding"],
    );
    assert_eq!(
        workspace
            .grade("--encoding gbk", 0)
            .rows(&["verdict", "review"]),
        ["AC null", "WA null", "AC null"]
    );
}

#[test]
fn a_broken_file_that_nothing_needs_costs_nothing() {
    if !has(&["cc", "javac"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let files = [
        ("c/draft.c", "int draft(void) { return"),
        ("c/count.c", "int count = 1;"),
        ("c/zero.c", "int zero(void) { return 0; }"),
        ("c/zero2.c", "int zero(void) { return 1; }"),
        ("java/Draft.java", "class Draft { int x = }"),
        ("java/Parts.java", "class Part { static void help() {} }"),
    ];
    workspace.write_all("submissions", &files);
    workspace.write("submissions/java/Huge.java", vec![b' '; 9 << 20]);
    workspace.expect(&[
        (
            "c",
            "p.c",
            &format!(
                "int zero(void);\nextern int count;\n{}",
                sum_c("if (zero() || !count) return 1;")
            ),
            "AC",
        ),
        ("java", "P.java", &sum_java("P", "Part.help();"), "AC"),
    ]);
}

/// A workspace for each set of layers that a host may have.
fn in_every_mode(settings: &str) -> Vec<Workspace> {
    let mut workspaces = vec![Workspace::with_sum(settings)];
    for (lacking, layer) in [
        (Feature::Landlock, "namespaces"),
        (Feature::Namespaces, "landlock"),
    ] {
        let mut workspace = Workspace::with_sum(settings);
        without(&mut workspace, lacking);
        if has_layer(&workspace, layer) {
            workspaces.push(workspace);
        }
    }
    workspaces
}

#[test]
fn honest_habits_work_in_every_mode() {
    if !has(&["cc", "python3"]) {
        return;
    }
    let temporary = sum_c(
        r#"FILE *f = tmpfile(); fputs("7", f); rewind(f); if (fgetc(f) != '7') return 1;
        char name[] = "/tmp/aXXXXXX"; if (write(mkstemp(name), "x", 1) != 1) return 2;
        if (mmap(0, 1, PROT_READ, MAP_SHARED, 0, 0) == MAP_FAILED) return 3;
        if (!fopen("/proc/self/maps", "r")) return 4;
        if (sched_setscheduler(gettid(), SCHED_OTHER, &(struct sched_param){})) return 5;"#,
    );
    let files = format!(
        "import fcntl, os, pathlib, shutil, sqlite3, subprocess, tempfile
os.mkdir('d'); pathlib.Path('d/a').write_text('#!/bin/sh'); pathlib.Path('d/a').touch(); os.chmod('d/a', 0o755)
shutil.copy('d/a', 'b'); shutil.copytree('d', 'e'); shutil.rmtree('d'); subprocess.run('e/a', check=True)
os.mkdir('f'); subprocess.run('cp -p b f/ && mv b f/c && cp f/b .', shell=True, check=True)
assert os.path.getsize('b') == 9 and os.stat('/dev/stdin').st_size > 0
with sqlite3.connect('db') as db: db.execute('create table t(x)'); db.execute('insert into t values (1)')
with tempfile.TemporaryFile() as f, tempfile.NamedTemporaryFile(): fcntl.flock(f, fcntl.LOCK_EX)
{SUM_PY}"
    );
    let pool = format!("import multiprocessing\nmultiprocessing.Pool(2)\n{SUM_PY}");
    for workspace in in_every_mode("memory_limit = 64\ntime_limit = 10") {
        let results = workspace.expect(&[
            ("temporary", "p.c", &temporary, "AC"),
            ("files", "p.py", &files, "AC"),
            (
                "clears",
                "p.c",
                &sum_c(r#"hold(40); for (int i = 0; i < 300; i++) system("/bin/true; cls");"#),
                "AC",
            ),
            ("pool", "p.py", &pool, "RTE"),
            (
                "socket",
                "p.c",
                &sum_c("if (socket(AF_INET, SOCK_STREAM, 0) < 0) return 0;"),
                "WA",
            ),
            ("crashes", "p.py", "1 / 0", "RTE"),
        ]);
        assert_has(
            &results.cases("pool", "message"),
            &["the sandbox refuses shared memory"],
        );
        assert_has(
            &results.cases("socket", "message"),
            &["the sandbox refuses sockets"],
        );
        assert!(!results.cases("crashes", "message").contains("sandbox"));
    }
}

#[test]
fn sanitizers_work_in_every_mode() {
    if !has(&["cc"]) {
        return;
    }
    for workspace in in_every_mode("time_limit = 10") {
        workspace.write("mazejudge.toml", "[language.c]\nflag_choices = [['-fsanitize=address,undefined']]\nenvironment = ['ASAN_OPTIONS=detect_leaks=1']");
        let results = workspace.expect(&[
            ("clean", "p.c", &sum_c(""), "AC"),
            (
                "leaks",
                "p.c",
                &sum_c("for (int i = 0; i < 9; i++) { char *volatile lost = malloc(9); }"),
                "RTE",
            ),
        ]);
        assert_has(&results.cases("leaks", "message"), &["leaked"]);
    }
}

#[test]
fn asking_for_more_than_the_host_has_is_mle_and_reserving_it_is_not() {
    if !has(&["cc"]) {
        return;
    }
    let grows = sum_c(
        "char *m = mmap(0, 1, 3, MAP_PRIVATE | MAP_ANON, -1, 0); return mremap(m, 1, 1L << 44, MREMAP_MAYMOVE) == MAP_FAILED;",
    );
    let reserves = sum_c(
        "if (mmap(0, 1L << 44, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) == MAP_FAILED) return 1;",
    );
    let moves_the_break = sum_c("return sbrk(1L << 46) == (void *)-1;");
    let mut table = vec![
        ("grows", "p.c", &*grows, "MLE"),
        ("reserves", "p.c", &reserves, "AC"),
    ];
    if cfg!(target_arch = "x86_64") {
        table.push(("moves-the-break", "p.c", &moves_the_break, "MLE"));
    }
    Workspace::with_sum("").expect(&table);
}

#[test]
fn children_that_could_be_discarded_are_limited_in_all() {
    if has(&["cc"]) {
        let discards = sum_c(
            "sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, 0);
            for (int i = 0; i < 300; i++) if (!vfork()) _exit(0);",
        );
        let results =
            Workspace::with_sum("time_limit = 10").expect(&[("discards", "p.c", &discards, "RTE")]);
        assert_has(
            &results.cases("discards", "message"),
            &["more than 256 processes"],
        );
    }
}

#[test]
fn a_failure_under_a_low_ulimit_is_not_kept() {
    if !has(&["cc"]) {
        return;
    }
    let opens = sum_c(
        r#"for (int i = 0; i < 200; i++) if (open("/dev/null", O_RDONLY) < 0) return GIVE_UP;"#,
    );
    let (crashes, is_silent) = (opens.replace("GIVE_UP", "1"), opens.replace("GIVE_UP", "0"));
    let free = Workspace::with_sum("");
    let mut limited = Workspace::with_sum("");
    limited.set_variable("XDG_CACHE_HOME", free.path(".cache"));
    let few = Rlimit {
        current: Some(128),
        maximum: Some(128),
    };
    // SAFETY: `setrlimit` is one system call, which is sound between `fork` and `exec`.
    limited.adjust(move |command| unsafe {
        command.pre_exec(move || Ok(setrlimit(Resource::Nofile, few)?))
    });
    let results = limited.expect(&[
        ("crashes", "p.c", &crashes, "JE"),
        ("silent", "p.c", &is_silent, "WA"),
    ]);
    assert_has(&results.said, &["ulimit -Hn"]);
    free.expect(&[
        ("crashes", "p.c", &crashes, "AC"),
        ("silent", "p.c", &is_silent, "AC"),
    ]);
}
