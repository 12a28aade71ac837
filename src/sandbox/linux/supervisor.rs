//! The two processes behind a sandbox. The keeper owns the folder and removes it at the end; its
//! child, the supervisor, confines itself and then runs programs until the judge hangs up.

use std::os::fd::BorrowedFd;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::process::{self, Pid, WaitOptions};
use rustix::thread;

use super::confinement::Confinement;
use super::folder::{PROGRAM, WORK, empty};
use super::fork_server::ForkServer;
use super::protocol::{Order, PROCESS_NAME, Packet, Reply, RunReport, Setup, receive, send};
use super::{host, namespaces, tree, watch};

/// Never returns if this process was started as a supervisor. Call it before anything else.
pub fn serve_if_asked() {
    if std::env::args_os()
        .next()
        .is_some_and(|name| name == PROCESS_NAME)
    {
        let judge = rustix::stdio::stdin();
        if let Err(error) = keep(judge) {
            send(judge, &Reply::<()>::Err(format!("{error:#}")), &[]).ok();
        }
        std::process::exit(0);
    }
}

fn keep(judge: BorrowedFd) -> Result<()> {
    let setup: Setup = receive(judge)?.message;
    forget_inheritance()?;
    host::raise_soft_limits()?;
    let folder = tempfile::Builder::new()
        .prefix("mazejudge-")
        .tempdir()
        .context("cannot make a temporary folder (see TMPDIR)")?;
    let path = folder.path().canonicalize()?;
    [PROGRAM, WORK]
        .iter()
        .try_for_each(|name| std::fs::create_dir(path.join(name)))?;
    if setup.layers.namespaces {
        namespaces::enter()?;
    }
    process::set_child_subreaper(Some(process::getpid()))?;
    // SAFETY: this process has one thread, so the child may go on as its parent would.
    let child = unsafe { libc::fork() };
    ensure!(
        child >= 0,
        "cannot fork: {}",
        std::io::Error::last_os_error()
    );
    let Some(child) = Pid::from_raw(child) else {
        let _only_the_keeper_removes_it = folder.keep();
        return supervise(judge, &setup, &path);
    };
    process::waitpid(Some(child), WaitOptions::empty())?;
    // If the supervisor was killed during a run, the run's processes are now this one's children.
    tree::kill_own_children();
    while process::wait(WaitOptions::empty()).is_ok() {
        tree::kill_own_children();
    }
    Ok(empty(&path)?)
}

/// Drops what the judge's own caller passed down: terminal, open files, signal settings, umask.
fn forget_inheritance() -> Result<()> {
    process::setsid()?;
    thread::set_name(&std::ffi::CString::new(PROCESS_NAME)?)?;
    process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    let open_files: Vec<i32> = std::fs::read_dir("/proc/self/fd")?
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: nothing in this process owns a descriptor above 2 yet, or depends on a handler, and
    // an all-zero `sigset_t` is the empty set.
    unsafe {
        for descriptor in open_files.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
    }
    Ok(())
}

fn supervise(judge: BorrowedFd, setup: &Setup, folder: &Path) -> Result<()> {
    let confinement = Confinement::enter(setup, folder)?;
    send(judge, &Reply::Ok(folder), &[])?;
    let mut fork_server = None;
    while let Ok(Packet { message, files }) = receive(judge) {
        match message {
            Order::Run { request, partner } => {
                let usage = watch::run(
                    &confinement,
                    &mut fork_server,
                    judge,
                    &request,
                    partner,
                    &files,
                )?;
                let report = RunReport {
                    usage,
                    has_fork_server: fork_server.is_some(),
                };
                send(judge, &Reply::Ok(report), &[])?;
            }
            Order::StartForkServer(request) => {
                drop(fork_server.take());
                fork_server = ForkServer::start(&confinement, &request, &files).ok();
                send(judge, &Reply::Ok(fork_server.is_some()), &[])?;
            }
            Order::Stop => {}
        }
    }
    Ok(())
}
