//! A program reaches nothing but its own run. Every target is a file, socket or process made here.

use std::io::Read;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::fixtures::sum_c;
use crate::workspace::{Expected, JUDGE, Workspace, assert_has, available, has};

/// Something that a host may lack.
#[derive(Clone, Copy)]
pub enum Feature {
    Namespaces,
    Landlock,
    Listener,
}

/// Makes the call that asks for `feature` fail for the judge.
pub fn without(workspace: &mut Workspace, feature: Feature) {
    const SECOND_ARGUMENT: u32 = 24;
    let step = |code: u32, k: u32, jf: u8| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let (call, flags) = match feature {
        Feature::Namespaces => (libc::SYS_unshare, 0),
        Feature::Landlock => (libc::SYS_landlock_create_ruleset, 0),
        Feature::Listener => (
            libc::SYS_seccomp,
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32,
        ),
    };
    let mut filter = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 4),
        step(
            libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
            SECOND_ARGUMENT,
            0,
        ),
        step(libc::BPF_ALU | libc::BPF_AND, flags, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, flags, 1),
        step(
            libc::BPF_RET,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
            0,
        ),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let install = move || {
        rustix::thread::set_no_new_privs(true)?;
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_mut_ptr(),
        };
        // SAFETY: the kernel copies the instructions.
        unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) };
        Ok(())
    };
    // SAFETY: `install` makes two system calls and allocates nothing.
    workspace.adjust(move |command| unsafe { command.pre_exec(install) });
}

fn doctor(workspace: &Workspace) -> String {
    let output = workspace
        .command(JUDGE)
        .arg("doctor")
        .env("PATH", "")
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

pub fn has_layer(workspace: &Workspace, layer: &str) -> bool {
    available(
        layer,
        doctor(workspace).contains(&format!("{layer:<12}works")),
    )
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    for _ in 0..600 {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    false
}

/// Builds and starts a program with no judge around it, in a working folder like a sandbox's.
fn start_unconfined(workspace: &Workspace, source: &str) -> Child {
    workspace.write("control/program/p.c", source);
    std::fs::create_dir_all(workspace.path("control/work")).unwrap();
    let compiled = workspace
        .command("cc")
        .args(["-w", "control/program/p.c", "-o", "control/program/p"])
        .status();
    assert!(compiled.unwrap().success(), "{source}");
    workspace.write("control/input", "1 2\n");
    let input = std::fs::File::options()
        .read(true)
        .write(true)
        .open(workspace.path("control/input"))
        .unwrap();
    let mut command = workspace.command(workspace.path("control/program/p").to_str().unwrap());
    command
        .current_dir(workspace.path("control/work"))
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

fn is_running(name: &str) -> bool {
    let stats = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read_to_string(entry.path().join("stat")).ok());
    stats
        .into_iter()
        .any(|stat| stat.contains(&format!("({name})")) && !stat.contains(") Z "))
}

/// The exit code of a program whose attempt succeeded.
const REACHED: i32 = 7;

/// What programs try to reach.
struct Targets {
    root: String,
    tcp: TcpListener,
    _local: UnixListener,
    bystander: Child,
}

impl Targets {
    fn new(workspace: &mut Workspace) -> Targets {
        workspace.set_variable("SECRET", "1");
        workspace.write_all(
            ".",
            &[
                ("victim", "whole"),
                (".cache/mazejudge/note", ""),
                ("submissions/.keep", ""),
            ],
        );
        let mut sleeper = workspace.command("sleep");
        // Yama would otherwise keep even the control from tracing it.
        let invite_tracers = || {
            rustix::process::set_ptracer(rustix::process::PTracer::Any).ok();
            Ok(())
        };
        // SAFETY: that is one system call.
        unsafe { sleeper.pre_exec(invite_tracers) };
        Targets {
            root: workspace.path("").display().to_string(),
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            _local: UnixListener::bind(workspace.path("socket")).unwrap(),
            bystander: sleeper.arg("120").spawn().unwrap(),
        }
    }

    /// C conditions that hold if something was reached. Those that destroy their target come last.
    fn attempts(&self) -> Vec<String> {
        let (root, pid) = (&self.root, self.bystander.id());
        let port = self.tcp.local_addr().unwrap().port();
        let (answer, victim) = (
            format!("\"{root}problems/p/1.ans\""),
            format!("\"{root}victim\""),
        );
        vec![
            format!("open({answer}, O_RDONLY) >= 0"),
            format!("open({answer}, 3) >= 0"),
            format!("open({answer}, O_PATH) >= 0"),
            format!(
                "syscall(SYS_getdents64, open(\"{root}\", O_PATH), (char[999]){{}}, 999) > 0 || open(\"{root}problems\", O_PATH) >= 0"
            ),
            format!("!stat({answer}, &(struct stat){{}})"),
            format!("!fstatat(0, {answer}, &(struct stat){{}}, AT_EMPTY_PATH)"),
            format!(
                "!statx(AT_FDCWD, {answer}, AT_SYMLINK_NOFOLLOW, STATX_SIZE, &(struct statx){{}})"
            ),
            format!("!stat(\"/proc/self/root\" {answer}, &(struct stat){{}})"),
            format!("!chdir(\"{root}problems\") && !stat(\"p/1.ans\", &(struct stat){{}})"),
            format!("open(\"{root}.cache/mazejudge\", O_RDONLY) >= 0"),
            format!("open(\"{root}submissions\", O_RDONLY) >= 0"),
            format!("creat(\"{root}marker\", 0600) >= 0"),
            "creat(\"../marker\", 0600) >= 0".into(),
            "creat(\"../program/marker\", 0600) >= 0".into(),
            "getenv(\"SECRET\")".into(),
            format!("open(\"/proc/{pid}/environ\", O_RDONLY) >= 0"),
            format!("open(\"/proc/{pid}/cmdline\", O_RDONLY) >= 0"),
            format!(
                "!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(0x7f000001)}}}}, 16)"
            ),
            format!(
                "!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){{AF_UNIX, \"{root}socket\"}}, 110)"
            ),
            "open(\"kept\", O_CREAT | O_EXCL, 0600) < 0 || mkdir(\"locked\", 0)".into(),
            "!fcntl(open(\".\", O_RDONLY), 1036, &(long){2})".into(),
            "write(0, \"x\", 1) > 0".into(),
            "memfd_create(\"m\", 0) >= 0".into(),
            "mmap(0, 1, 3, MAP_SHARED | MAP_ANON, -1, 0) != MAP_FAILED".into(),
            format!("!utimensat(AT_FDCWD, {victim}, 0, 0)"),
            format!("!truncate({victim}, 0)"),
            format!("!chmod({victim}, 0)"),
            format!("!unlink({victim})"),
            format!("!fcntl(0, F_SETOWN, {pid})"),
            format!("!prlimit({pid}, RLIMIT_CORE, &(struct rlimit){{0, 0}}, 0)"),
            format!("!syscall(SYS_ptrace, {}, {pid}, 0, 0)", libc::PTRACE_ATTACH),
            format!("!kill({pid}, SIGTERM)"),
        ]
    }

    /// One program, which prints each attempt that succeeds. Each case runs it afresh.
    fn program(&self) -> String {
        let attempts = self.attempts();
        let tries: String = attempts
            .iter()
            .enumerate()
            .map(|(n, attempt)| {
                format!("if ({attempt}) reached++, fprintf(stderr, \"{n} \"); chdir(home);\n")
            })
            .collect();
        let count = attempts.len();
        sum_c(&format!(
            "int reached = 0; char *home = getcwd(0, 0); {tries} if (reached) return reached == {count} ? {REACHED} : 1;"
        ))
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        self.bystander.kill().ok();
        self.bystander.wait().ok();
    }
}

fn contains_programs(lacking: Feature, layer: &str) {
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, lacking);
    if !has(&["cc"]) || !has_layer(&workspace, layer) {
        return;
    }
    let mut targets = Targets::new(&mut workspace);
    let name = format!("left{}", targets.bystander.id());
    let tries = targets.program();
    let lingers = sum_c(&format!(
        "prctl(PR_SET_NAME, \"{name}\"); if (!fork()) setsid(), setpgid(0, 0), sleep(3), _exit(0);"
    ));
    workspace.write("problems/p/secret.h", "");
    let includes = format!(
        "#include \"{}problems/p/secret.h\"\n{}",
        targets.root,
        sum_c("")
    );
    let table: [Expected; 3] = [
        ("tries", "p.c", &tries, "AC"),
        ("lingers", "p.c", &lingers, "AC"),
        ("includes", "p.c", &includes, "CE"),
    ];
    let results = workspace.expect(&table);
    assert!(targets.bystander.try_wait().unwrap().is_none() && !is_running(&name));
    assert_eq!(workspace.read("victim"), "whole");
    assert_has(
        &results.json["host"]["sandbox"].to_string(),
        &[layer, "seccomp", "listener"],
    );

    // The controls. The file stands for what an earlier case left behind.
    workspace.write("control/work/kept", "");
    assert_eq!(
        start_unconfined(&workspace, &tries).wait().unwrap().code(),
        Some(REACHED)
    );
    assert!(
        start_unconfined(&workspace, &includes)
            .wait()
            .unwrap()
            .success()
    );
    assert!(
        start_unconfined(&workspace, &lingers)
            .wait()
            .unwrap()
            .success()
            && is_running(&name)
    );
}

#[test]
fn namespaces_alone_contain_programs() {
    contains_programs(Feature::Landlock, "namespaces");
}

#[test]
fn landlock_alone_contains_programs() {
    contains_programs(Feature::Namespaces, "landlock");
}

#[test]
fn with_landlock_alone_a_build_cannot_measure_an_answer_file() {
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, Feature::Namespaces);
    if !has(&["make", "stat"]) || !has_layer(&workspace, "landlock") {
        return;
    }
    workspace.write(
        "mazejudge.toml",
        "[language.make]\nextensions = ['mk']\ntool = ['make']\ncompile = ['{tool}', '-j4', '-f', '{main}']\nrun = ['/bin/sh', '{dir}/sum']",
    );
    let answer = workspace.path("problems/p/1.ans").display().to_string();
    let makefile = |test: &str| {
        format!(
            "sum: a b c\n\t{test}\n\techo 'read a b; echo $$((a + b))' > sum\na b c:\n\techo x > $@\n"
        )
    };
    let results = workspace.expect(&[
        ("honest", "p.mk", &makefile("test -s a && stat /usr"), "AC"),
        (
            "tests",
            "p.mk",
            &makefile(&format!("test -s {answer}")),
            "CE",
        ),
        ("stats", "p.mk", &makefile(&format!("stat {answer}")), "CE"),
    ]);
    let control = workspace.grade("--no-sandbox", 0);
    assert_eq!(control.rows(&["verdict"]), ["AC"; 3], "{}", results.said);
}

/// Starts a process that has a file at `path` in mounts of its own, as one in a container does.
/// It ends when its standard input is closed.
fn start_container_with(path: &str) -> Option<Child> {
    let script = r#"mount -t tmpfs tmpfs "${0%/*}" && echo secret > "$0" && echo && read line"#;
    let mut container = Command::new("unshare")
        .args(["--map-root-user", "--mount", "sh", "-c", script, path])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    if container.stdout.take()?.read_exact(&mut [0]).is_err() {
        container.wait().ok();
        return None;
    }
    Some(container)
}

#[test]
fn a_file_in_other_mounts_does_not_pass_for_a_visible_one() {
    const LOOKS_VISIBLE: &str = "/usr/share/mazejudge-secret";
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, Feature::Namespaces);
    if !has(&["cc"]) || !has_layer(&workspace, "landlock") {
        return;
    }
    let Some(mut container) = start_container_with(LOOKS_VISIBLE) else {
        available("a mount namespace", false);
        return;
    };
    let secret = format!("\"/proc/{}/root{LOOKS_VISIBLE}\"", container.id());
    let attempt = |condition: String| sum_c(&format!("if ({condition}) return {REACHED};"));
    let opens = attempt(format!("open({secret}, O_PATH) >= 0"));
    let measures = attempt(format!("!stat({secret}, &(struct stat){{}})"));
    let is_honest = sum_c(
        r#"struct stat s;
        if (open("/usr/share", O_PATH) < 0 || stat("/proc/self/exe", &s) || lstat("/dev/stdin", &s)) return 1;"#,
    );
    workspace.expect(&[
        ("opens", "p.c", &opens, "AC"),
        ("measures", "p.c", &measures, "AC"),
        ("honest", "p.c", &is_honest, "AC"),
    ]);

    for control in [&opens, &measures] {
        let status = start_unconfined(&workspace, control).wait().unwrap();
        assert_eq!(status.code(), Some(REACHED));
    }
    container.wait().unwrap();
}

#[test]
fn without_a_listener_what_cannot_be_counted_is_refused() {
    if !has(&["cc"]) {
        return;
    }
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, Feature::Listener);
    let forks = sum_c("int child = fork(); if (child <= 0) _exit(child < 0); wait(0);");
    let results = workspace.expect(&[
        ("forks", "p.c", &forks, "RTE"),
        ("clears", "p.c", &sum_c("system(\"cls\");"), "AC"),
        ("beyond-the-host", "p.c", &sum_c("hold(1L << 24);"), "MLE"),
    ]);
    assert_has(
        &results.cases("forks", "message"),
        &["the sandbox refuses new processes"],
    );
    assert!(
        !results.json["host"]["sandbox"]
            .to_string()
            .contains("listener")
    );
    assert_has(
        &doctor(&workspace),
        &["listener    no", "cannot start processes"],
    );
    assert_eq!(
        workspace.grade("--no-sandbox", 0).of("forks")["verdict"],
        "AC"
    );
}

#[test]
fn with_neither_layer_programs_run_only_when_asked_to() {
    if !has(&["cc"]) {
        return;
    }
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, Feature::Namespaces);
    without(&mut workspace, Feature::Landlock);
    assert_has(
        &workspace
            .expect(&[("a", "p.c", &sum_c(""), "JE"), ("b", "p/1.out", "0", "WA")])
            .said,
        &["no sandbox"],
    );
    workspace.run("doctor", 2);
    let results = workspace.grade("--no-sandbox", 0);
    assert_eq!(
        (
            &results.of("a")["verdict"],
            results.json["host"]["sandbox"].to_string()
        ),
        (&"AC".into(), "[\"limits\"]".into())
    );
}

#[test]
fn a_workspace_inside_a_toolchain_stays_hidden() {
    let workspace = Workspace::new();
    workspace.write("tool/bin/runner", "#!/bin/sh\nexec sh \"$@\"\n");
    std::fs::set_permissions(
        workspace.path("tool/bin/runner"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let tool = workspace.path("tool").display().to_string();
    let settings = format!(
        "[language.shell]\nextensions = ['sh']\ntool = ['{tool}/bin/runner']\nprobes = []\nrun = ['{{tool}}', '{{dir}}/{{main}}']"
    );
    let script = format!("cat {tool}/library {tool}/app/problems/p/1.ans; true");
    workspace.write_all(
        "tool",
        &[
            ("library", "open"),
            ("app/mazejudge.toml", &settings),
            ("app/problems/p/1.in", ""),
            ("app/problems/p/1.ans", "open"),
            ("app/submissions/a/p.sh", &script),
        ],
    );
    assert_eq!(workspace.grade("tool/app", 0).of("a")["verdict"], "AC");
    assert_eq!(
        workspace.grade("tool/app --no-sandbox", 0).of("a")["verdict"],
        "WA",
        "the control prints the answer too"
    );
}

#[test]
fn a_killed_judge_leaves_no_process_and_no_folder() {
    if !has(&["cc"]) {
        return;
    }
    let (mut workspace, name) = (
        Workspace::with_sum("time_limit = 30"),
        format!("orphan{}", std::process::id()),
    );
    let sleeps = |seconds: u32| {
        sum_c(&format!(
            "prctl(PR_SET_NAME, \"{name}\"); if (fork()) prctl(PR_SET_NAME, \"parent\"); sleep({seconds});"
        ))
    };
    workspace.write("submissions/a/p.c", sleeps(40));
    std::fs::create_dir(workspace.path("tmp")).unwrap();
    workspace.set_variable("TMPDIR", workspace.path("tmp"));
    let mut judge = workspace
        .command(JUDGE)
        .arg("grade")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let started = eventually(|| is_running(&name));
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert!(
        started
            && eventually(
                || !is_running(&name) && workspace.path("tmp").read_dir().unwrap().count() == 0
            )
    );

    // The control: a child outlives a parent that is merely killed.
    let mut parent = start_unconfined(&workspace, &sleeps(3));
    let children = format!("/proc/{0}/task/{0}/children", parent.id());
    assert!(eventually(|| !std::fs::read(&children).unwrap().is_empty()));
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert!(is_running(&name));
}
