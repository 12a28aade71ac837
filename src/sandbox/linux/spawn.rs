//! Starting a program from the supervisor, and reaping all that it started.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit};

use super::confinement::Confinement;
use super::landlock::RunRules;
use super::seccomp::SignalFilter;
use super::{clone, host, privileged};
use crate::sandbox::request::{Limits, Request};
use crate::sandbox::usage::Exit;

/// The leader of a process group that holds the whole run.
pub struct Leader {
    pid: Pid,
    /// Readable once the leader has ended.
    pub ended: OwnedFd,
    /// Its entries in /proc, held for Landlock's sake.
    pinned: Vec<OwnedFd>,
    /// False if it was forked, and so never had the supervisor's memory.
    was_spawned: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    /// Its children confine themselves further.
    ForkServer,
}

#[derive(Default)]
pub struct Reaped {
    pub exit: Option<Exit>,
    pub cpu: Duration,
    pub memory: u64,
    pub waits: u64,
}

/// All that the child needs, made beforehand because it may not allocate.
struct Launch<'a> {
    confinement: &'a Confinement,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    streams: [BorrowedFd<'a>; 3],
    limits: Limits,
    landlock: Option<RunRules<'a>>,
    signals: Option<SignalFilter>,
    /// Whether the command is the compiled file, on a disk where programs may be run.
    is_own_build: bool,
    failure: Option<io::Error>,
}

pub fn spawn(
    confinement: &Confinement,
    request: &Request,
    streams: [BorrowedFd; 3],
    purpose: Purpose,
) -> Result<Leader> {
    let arguments = c_strings(&request.command)?;
    let environment = c_strings(&request.environment)?;
    let name = request.command.first().context("the command is empty")?;
    let mut attempts = 0;
    loop {
        let mut launch = Launch {
            confinement,
            arguments: pointers(&arguments),
            environment: pointers(&environment),
            streams,
            limits: request.limits,
            landlock: confinement
                .landlock
                .as_ref()
                .map(|rules| match purpose {
                    Purpose::Run => rules.for_run(),
                    Purpose::ForkServer => rules.for_fork_server(),
                })
                .transpose()?,
            signals: (confinement.filters_signals && purpose == Purpose::Run)
                .then(SignalFilter::new),
            is_own_build: confinement
                .runnable_folder
                .as_ref()
                .is_some_and(|folder| std::path::Path::new(name).starts_with(folder)),
            failure: None,
        };
        let leader = vfork(&mut launch)?;
        let Some(failure) = launch.failure else {
            return Ok(leader);
        };
        leader.kill_and_reap(confinement);
        // A process that the judge is starting can hold the new program open for a moment.
        attempts += 1;
        if failure.kind() != io::ErrorKind::ExecutableFileBusy || attempts >= 5000 {
            bail!("cannot run {name}: {failure}{}", remedy_for(&failure));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn c_strings(texts: &[String]) -> Result<Vec<CString>> {
    texts
        .iter()
        .map(|text| Ok(CString::new(text.as_str())?))
        .collect()
}

/// A list as `execve` takes it.
fn pointers(texts: &[CString]) -> Vec<*const c_char> {
    texts
        .iter()
        .map(|text| text.as_ptr())
        .chain([std::ptr::null()])
        .collect()
}

fn remedy_for(failure: &io::Error) -> &'static str {
    match failure.kind() {
        io::ErrorKind::PermissionDenied => "; set TMPDIR to a folder where programs may be run",
        _ => "",
    }
}

fn vfork(launch: &mut Launch) -> Result<Leader> {
    extern "C" fn child(launch: *mut c_void) -> c_int {
        // SAFETY: this is the pointer given to `clone`, and the parent is suspended meanwhile.
        let launch = unsafe { &mut *launch.cast::<Launch>() };
        launch.failure = become_program(launch).err();
        127
    }
    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let mut pidfd: c_int = -1;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
    let pass = launch.confinement.pass();
    let stack_top = stack.as_mut_ptr().wrapping_add(1).cast();
    let child = clone::Child {
        flags,
        stack_top,
        entry: child,
        argument: (&raw mut *launch).cast(),
    };
    // SAFETY: the child runs on its own aligned stack, and `CLONE_VFORK` suspends this thread until
    // the child has called `exec` or ended. The pass is not read under these flags.
    let pid = unsafe { clone::clone(child, &mut pidfd, pass.0) } as i32;
    ensure!(
        pid > 0,
        "cannot start a process (see `ulimit -u`): {}",
        io::Error::from_raw_os_error(-pid)
    );
    ensure!(
        pidfd >= 0,
        "this kernel has no process descriptors (Linux 5.3)"
    );
    Ok(Leader {
        pid: Pid::from_raw(pid).expect("it is positive"),
        // SAFETY: `CLONE_PIDFD` stored a new descriptor, which nothing else owns.
        ended: unsafe { OwnedFd::from_raw_fd(pidfd) },
        was_spawned: true,
        pinned: launch
            .landlock
            .as_ref()
            .map(|rules| rules.pin_entries_of(pid, pass))
            .unwrap_or_default(),
    })
}

/// Runs in the `vfork` child, so nothing from here on may allocate. Returns only if `exec` fails.
fn become_program(launch: &mut Launch) -> io::Result<()> {
    let pass = launch.confinement.pass();
    privileged::make_group_leader(0, pass)?;
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    for (number, stream) in (0..).zip(launch.streams) {
        // SAFETY: the call takes only numbers.
        check(unsafe { libc::dup2(stream.as_raw_fd(), number) }.into())?;
    }
    if let Some(rules) = &launch.landlock {
        rules.restrict_self(pass)?;
    }
    for (resource, limit) in resource_limits(launch.limits) {
        privileged::set_limit(0, resource, limit, pass)?;
    }
    if let Some(signals) = &mut launch.signals {
        signals.load_for(rustix::process::getpid().as_raw_nonzero().get())?;
    }
    exec(launch)
}

fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Allocates nothing, so a `vfork` child may call it.
pub fn resource_limits(limits: Limits) -> [(Resource, Rlimit); 7] {
    let wanted = [
        (Resource::Stack, host::stack_size(limits.memory)),
        // Only for the case that the supervisor is killed.
        (Resource::Cpu, limits.cpu.as_secs() * 2 + 10),
        (Resource::Fsize, limits.output + 1),
        (Resource::Nofile, host::OPEN_FILES),
        (Resource::As, u64::MAX),
        (Resource::Data, u64::MAX),
        // Unlike 0, this also keeps a core dump from being piped to a crash reporter.
        (Resource::Core, 1),
    ];
    wanted.map(|(resource, wanted)| {
        let ceiling = getrlimit(resource).maximum;
        let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
        // Programs that recurse often ask for a larger stack, and fail if that is refused.
        let maximum = if resource == Resource::Stack {
            ceiling
        } else {
            current
        };
        (resource, Rlimit { current, maximum })
    })
}

fn exec(launch: &Launch) -> io::Result<()> {
    // SAFETY: both lists end in a null pointer, and their strings outlive the call.
    unsafe {
        libc::execve(
            launch.arguments[0],
            launch.arguments.as_ptr(),
            launch.environment.as_ptr(),
        )
    };
    let failure = io::Error::last_os_error();
    let is_malformed = [
        libc::ENOEXEC,
        libc::ENOENT,
        libc::ELIBBAD,
        libc::EACCES,
        libc::EIO,
        libc::ENOTDIR,
        libc::ELOOP,
    ]
    .contains(&failure.raw_os_error().unwrap_or(0));
    if !(is_malformed && launch.is_own_build) {
        return Err(failure);
    }
    // A source can make the linker write a file that the kernel refuses. That is its own crash.
    rustix::io::write(
        launch.streams[2],
        b"the compiled file is not a program that can be started\n",
    )?;
    Ok(())
}

/// `ru_maxrss` survives `exec`, so it is never below the supervisor's own few MiB. Down there,
/// the pages that the program faulted in are the better figure.
fn peak_memory(usage: &libc::rusage) -> u64 {
    const COUNTER_DRIFT_KIB: libc::c_long = 512;
    let mut own = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the call writes only to `own`, and zeros are a valid `rusage`.
    let own = unsafe {
        libc::getrusage(libc::RUSAGE_SELF, own.as_mut_ptr());
        own.assume_init()
    };
    let peak = usage.ru_maxrss as u64 * 1024;
    let faulted = usage.ru_minflt as u64 * rustix::param::page_size() as u64;
    if usage.ru_maxrss > own.ru_maxrss + COUNTER_DRIFT_KIB {
        peak
    } else {
        peak.min(faulted)
    }
}

impl Leader {
    /// Takes charge of a child that a fork server has made for the supervisor.
    pub fn adopt(pid: Pid, confinement: &Confinement) -> Result<Leader> {
        let number = pid.as_raw_nonzero().get();
        let ended = privileged::watch_process(number, confinement.pass())?;
        privileged::make_group_leader(number, confinement.pass())?;
        Ok(Leader {
            pid,
            ended,
            pinned: Vec::new(),
            was_spawned: false,
        })
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    pub fn pin(&mut self, entries: Vec<OwnedFd>) {
        self.pinned.extend(entries);
    }

    /// The leader is not reaped yet, so its number cannot have gone to another group.
    pub fn kill_and_reap(self, confinement: &Confinement) -> Reaped {
        rustix::process::kill_process_group(self.pid, Signal::KILL).ok();
        let mut reaped = Reaped::default();
        // Without the filter a process can leave the group. With it, a fork server may be outside.
        let may_have_left = confinement.policy.is_none();
        let whom = if may_have_left {
            -1
        } else {
            -self.pid.as_raw_nonzero().get()
        };
        loop {
            if may_have_left {
                super::tree::kill_own_children();
            }
            let mut status = 0;
            let mut usage = MaybeUninit::<libc::rusage>::zeroed();
            // SAFETY: both pointers are to memory of the right types, and zeros are a valid `rusage`.
            let (pid, usage) = unsafe {
                (
                    libc::wait4(whom, &mut status, libc::__WALL, usage.as_mut_ptr()),
                    usage.assume_init(),
                )
            };
            if pid <= 0 {
                return reaped;
            }
            let duration =
                |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            reaped.cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
            let peak = if self.was_spawned {
                peak_memory(&usage)
            } else {
                usage.ru_maxrss as u64 * 1024
            };
            reaped.memory = reaped.memory.max(peak);
            reaped.waits += usage.ru_nvcsw as u64;
            if pid == self.pid.as_raw_nonzero().get() {
                reaped.exit = Some(if libc::WIFEXITED(status) {
                    Exit::Code(libc::WEXITSTATUS(status))
                } else {
                    Exit::Signal(libc::WTERMSIG(status))
                });
            }
        }
    }
}
