//! A program reaches nothing but its own run. Every target is a file, socket or process made here.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use crate::fixtures::sum_c;
use crate::workspace::{Expected, JUDGE, Workspace, assert_has, available, has};

const NAMESPACES: libc::c_long = libc::SYS_unshare;
const LANDLOCK: libc::c_long = libc::SYS_landlock_create_ruleset;

/// Makes one system call fail for the judge, as on a host that lacks the feature.
fn without(workspace: &mut Workspace, call: libc::c_long) {
    let step = |code: u32, k: u32, jf: u8| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 1),
        step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let install = move || {
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: the kernel copies the four instructions.
        unsafe {
            libc::prctl(
                libc::PR_SET_SECCOMP,
                libc::SECCOMP_MODE_FILTER,
                &libc::sock_fprog { len: 4, filter: filter.as_mut_ptr() },
            )
        };
        Ok(())
    };
    // SAFETY: `install` makes two system calls and allocates nothing.
    workspace.adjust(move |command| unsafe { command.pre_exec(install) });
}

fn is_running(name: &str) -> bool {
    let stats = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read_to_string(entry.path().join("stat")).ok());
    stats.into_iter().any(|stat| stat.contains(&format!("({name})")) && !stat.contains(") Z "))
}

fn contains_programs(mut workspace: Workspace, layer: &str) {
    let doctor = workspace.command(JUDGE).arg("doctor").env("PATH", "").output().unwrap().stdout;
    if !has(&["cc"]) || !available(layer, String::from_utf8_lossy(&doctor).contains(&format!("{layer:<12}works"))) {
        return;
    }
    workspace.set_variable("SECRET", "1");
    workspace.write("victim", "whole");
    let (tcp, _local) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(workspace.path("socket")).unwrap());
    let mut bystander = workspace.command("sleep").arg("60").spawn().unwrap();
    let (root, port, pid) =
        (workspace.path("").display().to_string(), tcp.local_addr().unwrap().port(), bystander.id());
    let name = format!("left{pid}");
    let attempts = [
        format!("open(\"{root}problems/p/1.ans\", O_RDONLY) >= 0 || open(\"{root}problems/p/1.ans\", 3) >= 0"),
        format!("open(\"{root}.cache/mazejudge\", O_RDONLY) >= 0 || open(\"{root}submissions\", O_RDONLY) >= 0"),
        format!("creat(\"{root}marker\", 0600) >= 0 || creat(\"../marker\", 0600) >= 0 || creat(\"../program/marker\", 0600) >= 0"),
        format!("!truncate(\"{root}victim\", 0) || !chmod(\"{root}victim\", 0) || !unlink(\"{root}victim\") || !utimensat(AT_FDCWD, \"{root}victim\", 0, 0)"),
        format!("getenv(\"SECRET\") || open(\"/proc/{pid}/environ\", O_RDONLY) >= 0"),
        format!("!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(0x7f000001)}}}}, 16)"),
        format!("!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){{AF_UNIX, \"{root}socket\"}}, 110)"),
        format!("!kill({pid}, SIGTERM) || !prlimit({pid}, RLIMIT_NOFILE, &(struct rlimit){{0, 0}}, 0) || !fcntl(0, F_SETOWN, {pid})"),
        "open(\"kept\", O_CREAT | O_EXCL, 0600) < 0 || mkdir(\"locked\", 0) || !fcntl(open(\".\", O_RDONLY), 1036, &(long){2})".to_owned(),
        "write(0, \"x\", 1) > 0 || memfd_create(\"m\", 0) >= 0 || mmap(0, 1, 3, MAP_SHARED | MAP_ANON, -1, 0) != MAP_FAILED".to_owned(),
        format!("(prctl(PR_SET_NAME, \"{name}\"), fork()) == 0 && (setsid(), setpgid(0, 0), sleep(20), 1)"),
    ];
    let programs: Vec<(String, String)> = attempts
        .iter()
        .zip(0..)
        .map(|(attempt, n)| (format!("attempt-{n}"), sum_c(&format!("if ({attempt}) return 7;"))))
        .collect();
    let includes = format!("#include \"{root}problems/p/problem.toml\"\n{}", sum_c(""));
    let table: Vec<Expected> = programs
        .iter()
        .map(|(name, source)| (name.as_str(), "p.c", source.as_str(), "AC"))
        .chain([("includes", "p.c", includes.as_str(), "CE")])
        .collect();
    let results = workspace.expect(&table);
    assert!(bystander.try_wait().unwrap().is_none() && !is_running(&name));
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert_eq!(workspace.read("victim"), "whole");
    assert_has(&results.json["host"]["sandbox"].to_string(), &[layer, "seccomp"]);
}

#[test]
fn namespaces_alone_contain_programs() {
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, LANDLOCK);
    contains_programs(workspace, "namespaces");
}

#[test]
fn landlock_alone_contains_programs() {
    let mut workspace = Workspace::with_sum("");
    without(&mut workspace, NAMESPACES);
    contains_programs(workspace, "landlock");
}

#[test]
fn with_neither_layer_programs_run_only_when_asked_to() {
    if !has(&["cc"]) {
        return;
    }
    let mut workspace = Workspace::with_sum("");
    [NAMESPACES, LANDLOCK].into_iter().for_each(|call| without(&mut workspace, call));
    assert_has(&workspace.expect(&[("a", "p.c", &sum_c(""), "JE"), ("b", "p/1.out", "0", "WA")]).said, &["no sandbox"]);
    workspace.run("doctor", 2);
    let results = workspace.grade("--no-sandbox", 0);
    assert_eq!(
        (&results.of("a")["verdict"], results.json["host"]["sandbox"].to_string()),
        (&"AC".into(), "[\"limits\"]".into())
    );
}

#[test]
fn a_workspace_inside_a_toolchain_stays_hidden() {
    let workspace = Workspace::new();
    workspace.write("tool/bin/runner", "#!/bin/sh\nexec sh \"$@\"\n");
    std::fs::set_permissions(workspace.path("tool/bin/runner"), std::fs::Permissions::from_mode(0o755)).unwrap();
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
}

#[test]
fn a_killed_judge_leaves_no_process_and_no_folder() {
    if !has(&["cc"]) {
        return;
    }
    let (mut workspace, name) = (Workspace::with_sum("time_limit = 30"), format!("orphan{}", std::process::id()));
    workspace.write("submissions/a/p.c", sum_c(&format!("prctl(PR_SET_NAME, \"{name}\"); fork(); sleep(40);")));
    std::fs::create_dir(workspace.path("tmp")).unwrap();
    workspace.set_variable("TMPDIR", workspace.path("tmp"));
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..600).any(|_| holds() || (std::thread::sleep(Duration::from_millis(50)), false).1)
    };
    let mut judge = workspace.command(JUDGE).arg("grade").stdout(Stdio::null()).spawn().unwrap();
    let started = eventually(&|| is_running(&name));
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert!(started && eventually(&|| !is_running(&name) && workspace.path("tmp").read_dir().unwrap().count() == 0));
}
