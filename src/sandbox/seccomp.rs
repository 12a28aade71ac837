//! The seccomp layer: a deny list for what namespaces and Landlock leave open.
//!
//! Installing a filter costs more than running a small program, so the supervisor installs one on
//! itself and programs inherit it. The few calls that only the supervisor may make carry a random
//! pass in an argument that the kernel ignores. The filter is assembled here because it needs
//! several outcomes and a range test, which filter libraries without C code do not offer.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::*;

use super::{Role, host};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// `fchmodat2`. Calls from here on are newer than this list, or belong to the x32 ABI; a C
/// library does without them when told that they do not exist.
const FIRST_UNKNOWN_CALL: u32 = 452;

/// Where the pass travels: unused by `setpgid`, and by `prctl` for the option in question.
const PASS_ARGUMENT: u32 = 4;
/// The same for `clone`, whose fourth argument is a pointer that no flag of ours asks for.
const CLONE_PASS_ARGUMENT: u32 = 3;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Sockets, and passing files through them.
    SYS_socket, SYS_connect, SYS_bind, SYS_listen, SYS_sendmsg, SYS_sendmmsg,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_process_mrelease, SYS_kcmp,
    SYS_pidfd_open, SYS_pidfd_getfd, SYS_pidfd_send_signal, SYS_migrate_pages, SYS_move_pages, SYS_ioprio_set,
    SYS_get_robust_list, SYS_perf_event_open,
    // Leaving the process group that is killed at the end.
    SYS_setsid,
    // Memory that is not resident in any process, and state that outlasts one.
    SYS_memfd_create, SYS_memfd_secret, SYS_userfaultfd, SYS_vmsplice, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget,
    SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl,
    // Files, in ways that Landlock does not see or that let runs signal to each other.
    SYS_truncate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr, SYS_inotify_add_watch, SYS_fanotify_init,
    SYS_name_to_handle_at, SYS_open_by_handle_at, SYS_flock, SYS_sync, SYS_syncfs, SYS_quotactl, SYS_quotactl_fd,
    // Anything but plain files and folders in the working folder.
    SYS_symlinkat, SYS_linkat, SYS_mknodat,
    // Namespaces, mounts and the kernel itself.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_bpf, SYS_syslog,
];

/// Callers fall back to older calls. The arguments of the first two lie where a filter cannot look.
const ABSENT: &[c_long] =
    &[SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register, SYS_io_setup];

/// Landlock does not cover these. Build tools expect them to succeed, and are told that they did.
const METADATA: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat];

/// Allowed on oneself, which is process 0.
const SELF_ONLY: &[c_long] =
    &[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];

/// The older spellings that only some architectures have.
#[cfg(target_arch = "x86_64")]
mod legacy {
    use libc::*;
    pub const REFUSED: &[c_long] = &[SYS_symlink, SYS_link, SYS_mknod, SYS_uselib, SYS_modify_ldt];
    pub const METADATA: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPENS: &[(c_long, u32)] = &[(SYS_open, 1)];
}

#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    use libc::c_long;
    pub const REFUSED: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const FORKS: &[c_long] = &[];
    pub const OPENS: &[(c_long, u32)] = &[];
}

const ALLOW: u32 = SECCOMP_RET_ALLOW;

const fn fail(error: c_int) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// A test of one 32-bit word of `seccomp_data`, after masking it.
#[derive(Clone, Copy)]
struct Test {
    offset: u32,
    mask: u32,
    comparison: u32,
    value: u32,
}

fn word(offset: u32, comparison: u32, value: u32) -> Test {
    Test { offset, mask: u32::MAX, comparison, value }
}

fn call_is(call: c_long) -> Test {
    word(0, BPF_JEQ, call as u32)
}

/// Looks at the low half, which is all of an `int`.
fn argument_is(index: u32, value: c_int) -> Test {
    word(16 + 8 * index, BPF_JEQ, value as u32)
}

fn bits_are(index: u32, mask: c_int, value: c_int) -> Test {
    Test { mask: mask as u32, ..argument_is(index, value) }
}

fn high_half(index: u32, comparison: u32, value: u32) -> Test {
    word(20 + 8 * index, comparison, value)
}

/// Rules in order; the first whose tests all hold decides.
#[derive(Default)]
pub struct Filter(Vec<sock_filter>);

impl Filter {
    fn push(&mut self, code: u32, k: u32, jt: u8, jf: u8) {
        self.0.push(sock_filter { code: code as u16, jt, jf, k });
    }

    fn rule(&mut self, tests: &[Test], action: u32) {
        let mut jumps = Vec::new();
        for test in tests {
            self.push(BPF_LD | BPF_W | BPF_ABS, test.offset, 0, 0);
            if test.mask != u32::MAX {
                self.push(BPF_ALU | BPF_AND | BPF_K, test.mask, 0, 0);
            }
            jumps.push(self.0.len());
            self.push(BPF_JMP | test.comparison | BPF_K, test.value, 0, 0);
        }
        for jump in jumps {
            self.0[jump].jf = (self.0.len() - jump) as u8;
        }
        self.push(BPF_RET | BPF_K, action, 0, 0);
    }

    fn calls(&mut self, calls: &[c_long], action: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0);
        for (index, &call) in calls.iter().enumerate() {
            self.push(BPF_JMP | BPF_JEQ | BPF_K, call as u32, (calls.len() - index) as u8, 0);
        }
        self.push(BPF_JMP | BPF_JA, 1, 0, 0);
        self.push(BPF_RET | BPF_K, action, 0, 0);
    }

    /// One rule for each of `values` in an argument of `call`.
    fn arguments(&mut self, call: c_long, index: u32, values: &[c_int], action: u32) {
        values.iter().for_each(|&value| self.rule(&[call_is(call), argument_is(index, value)], action));
    }

    /// Allocates nothing, so a `vfork` child may call it.
    pub fn load(&mut self, flags: c_ulong) -> io::Result<c_int> {
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // SAFETY: `program` points at `len` instructions, which the kernel copies and checks.
        let result =
            unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as c_int) }
    }
}

pub struct Installed {
    pub pass: u64,
    /// Readable while a contestant's program waits for leave to make a [`Call`].
    pub calls: Option<OwnedFd>,
}

pub fn install(role: Role) -> io::Result<Installed> {
    let mut pass = [0; 8];
    rustix::rand::getrandom(&mut pass, rustix::rand::GetRandomFlags::empty())?;
    let pass = u64::from_ne_bytes(pass);
    // Letting a held call go on came with Linux 5.5, and some containers have taken the one
    // listener that a process can have. Then the watcher's count has to do alone.
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    // A held call can be interrupted, which shells do not expect, so tools are spared it.
    if role == Role::Contestant
        && version[..] >= [5, 5][..]
        && let Ok(listener) = deny_list(pass, role, SECCOMP_RET_USER_NOTIF).load(SECCOMP_FILTER_FLAG_NEW_LISTENER)
    {
        // SAFETY: with that flag the call returns a new descriptor, which nothing else owns.
        return Ok(Installed { pass, calls: Some(unsafe { OwnedFd::from_raw_fd(listener) }) });
    }
    deny_list(pass, role, ALLOW).load(0)?;
    Ok(Installed { pass, calls: None })
}

/// `counted` is the action for the calls that the supervisor wants to hear of.
fn deny_list(pass: u64, role: Role, counted: u32) -> Filter {
    let mut filter = Filter::default();
    let refuse = fail(EPERM);
    filter.push(BPF_LD | BPF_W | BPF_ABS, 4, 0, 0);
    filter.push(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0);
    filter.push(BPF_RET | BPF_K, fail(ENOSYS), 0, 0);
    filter.rule(&[word(0, BPF_JGE, FIRST_UNKNOWN_CALL)], fail(ENOSYS));
    filter.calls(ABSENT, fail(ENOSYS));
    filter.calls(&[REFUSED, legacy::REFUSED].concat(), refuse);
    filter.calls(&[METADATA, legacy::METADATA].concat(), if role == Role::Compiler { fail(0) } else { refuse });

    // A request for more than the host has would only fail, and the program then crash as if by a bug.
    let beyond_host = host::total_memory().div_ceil(1 << 32) as u32;
    let commits = [bits_are(2, PROT_WRITE, PROT_WRITE), bits_are(3, MAP_ANONYMOUS | MAP_NORESERVE, MAP_ANONYMOUS)];
    filter.rule(
        &[call_is(SYS_mmap), high_half(1, BPF_JGE, beyond_host), commits[0], commits[1]],
        if counted == ALLOW { fail(ENOMEM) } else { counted },
    );
    // Shared memory stays allocated when no process has it resident.
    filter.rule(&[call_is(SYS_mmap), bits_are(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS)], refuse);
    filter.rule(&[call_is(SYS_mmap), bits_are(3, MAP_HUGETLB, MAP_HUGETLB)], fail(ENOMEM));

    for (call, index) in [(SYS_clone, CLONE_PASS_ARGUMENT), (SYS_setpgid, PASS_ARGUMENT), (SYS_prctl, PASS_ARGUMENT)] {
        filter.rule(
            &[call_is(call), argument_is(index, pass as c_int), high_half(index, BPF_JEQ, (pass >> 32) as u32)],
            ALLOW,
        );
    }
    let namespaces =
        CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
    filter.rule(&[call_is(SYS_clone), bits_are(0, namespaces, 0)], counted);
    filter.calls(legacy::FORKS, counted);
    filter.arguments(SYS_prctl, 0, &[PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER], refuse);

    for &(call, flags) in [(SYS_openat, 2)].iter().chain(legacy::OPENS) {
        // Before its third version, Landlock lets a file that is opened for reading be truncated.
        filter.rule(&[call_is(call), bits_are(flags, O_TRUNC | O_ACCMODE, O_TRUNC)], fail(EACCES));
        // It never checks the mode that neither reads nor writes.
        filter.rule(&[call_is(call), bits_are(flags, O_ACCMODE, O_ACCMODE)], fail(EACCES));
        // A file that never had a name leaves no trace on its folder.
        filter.rule(&[call_is(call), bits_are(flags, O_TMPFILE, O_TMPFILE)], fail(EOPNOTSUPP));
    }
    // With the rest, owners receive signals, locks and hints reach across runs, and pipes hold more memory.
    filter.arguments(
        SYS_fcntl,
        1,
        &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ],
        ALLOW,
    );
    filter.arguments(SYS_setsockopt, 2, &[SO_SNDBUF], fail(0));
    let harmless =
        [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND];
    filter.arguments(SYS_ioctl, 1, &harmless.map(|request| request as c_int), ALLOW);
    filter.calls(&[SYS_ioctl], fail(ENOTTY));
    // A pair of datagram sockets could send to any address.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        filter.rule(&[call_is(SYS_socketpair), argument_is(0, AF_UNIX), bits_are(1, 0xf, kind)], counted);
    }
    // Other modes reserve disk beyond the limit on file size.
    filter.arguments(SYS_fallocate, 1, &[0], ALLOW);
    SELF_ONLY.iter().for_each(|&call| filter.arguments(call, 0, &[0], ALLOW));
    filter.rule(&[call_is(SYS_setpriority), argument_is(0, PRIO_PROCESS as c_int), argument_is(1, 0)], ALLOW);
    filter.calls(
        &[&[SYS_clone, SYS_fcntl, SYS_setpgid, SYS_socketpair, SYS_fallocate, SYS_setpriority], SELF_ONLY].concat(),
        refuse,
    );
    filter.rule(&[], ALLOW);
    filter
}

/// For hosts where no other layer keeps signals in: they may go only to the run's first process.
pub struct SignalFilter(Filter);

impl SignalFilter {
    const PLACEHOLDER: c_int = 0x7ead_beef;

    pub fn new() -> SignalFilter {
        let mut filter = Filter::default();
        let calls = [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
        calls.iter().for_each(|&call| filter.arguments(call, 0, &[Self::PLACEHOLDER], ALLOW));
        filter.calls(&calls, fail(EPERM));
        filter.rule(&[], ALLOW);
        SignalFilter(filter)
    }

    /// Allocates nothing, so a `vfork` child may call it.
    pub fn load_for(&mut self, process: c_int) -> io::Result<()> {
        self.0.0.iter_mut().filter(|step| step.k == Self::PLACEHOLDER as u32).for_each(|step| step.k = process as u32);
        self.0.load(0).map(drop)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Thread,
    /// Or a pair of sockets, whose buffers are memory that nothing else bounds.
    Process,
    HugeAllocation,
}

/// Hears one waiting call and lets it go on, or returns it if `permit` refuses.
pub fn answer(listener: &OwnedFd, permit: impl FnOnce(Call) -> bool) -> Option<Call> {
    // SAFETY: `seccomp_notif` is plain data of the size that the request names, and the kernel wants it zeroed.
    let waiting = unsafe {
        let mut waiting: seccomp_notif = std::mem::zeroed();
        (ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_RECV, &mut waiting) == 0).then_some(waiting)?
    };
    let call = match c_long::from(waiting.data.nr) {
        number if number == SYS_mmap => Call::HugeAllocation,
        number if number == SYS_clone && waiting.data.args[0] & CLONE_THREAD as u64 != 0 => Call::Thread,
        _ => Call::Process,
    };
    if !permit(call) {
        return Some(call);
    }
    let mut reply =
        seccomp_notif_resp { id: waiting.id, val: 0, error: 0, flags: SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 };
    // SAFETY: as above.
    unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    None
}
