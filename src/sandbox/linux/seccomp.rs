//! The seccomp layer: a deny list for what namespaces and Landlock leave open.
//!
//! Installing a filter costs more than running a small program, so the supervisor installs one on
//! itself and programs inherit it. The few calls that only the supervisor may make carry a random
//! pass in an argument that the kernel ignores.

use std::io;

use libc::*;

use super::bpf::{ALLOW, Filter, argument_is, bits_are, call_is, fail, high_half, word};
use super::host;
use crate::sandbox::request::Role;
use crate::sandbox::usage::Refusal;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// `fchmodat2`. Calls from here on are newer than this list, or belong to the x32 ABI; a C
/// library does without them when told that they do not exist.
const FIRST_UNKNOWN_CALL: u32 = 452;

/// Where the pass travels. Most of the calls have fewer arguments, and `kcmp` ignores it when it compares memory.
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
    SYS_memfd_secret, SYS_userfaultfd, SYS_vmsplice, SYS_shmat, SYS_shmctl, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl,
    // Files, in ways that Landlock does not see or that let runs signal to each other.
    SYS_truncate, SYS_inotify_add_watch, SYS_fanotify_init, SYS_name_to_handle_at, SYS_open_by_handle_at, SYS_syncfs,
    SYS_sync, SYS_quotactl, SYS_quotactl_fd,
    // Namespaces, mounts and the kernel itself.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_bpf, SYS_syslog,
];

const SHARED_MEMORY: &[c_long] = &[
    SYS_memfd_create,
    SYS_shmget,
    SYS_msgget,
    SYS_semget,
    SYS_mq_open,
];

/// Anything but plain files and folders in the working folder.
const SPECIAL_FILES: &[c_long] = &[SYS_symlinkat, SYS_linkat, SYS_mknodat];

/// Landlock does not cover these. Programs that copy files expect some disks to lack them.
#[rustfmt::skip]
const ATTRIBUTES: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr,
];

/// Said to succeed. A real lock would reach across runs, and scratch files need not reach the disk.
const SKIPPED: &[c_long] = &[SYS_flock, SYS_fsync, SYS_fdatasync];

/// Callers fall back to older calls. The arguments of the first two lie where a filter cannot look.
const ABSENT: &[c_long] = &[
    SYS_clone3,
    SYS_openat2,
    SYS_io_uring_setup,
    SYS_io_uring_enter,
    SYS_io_uring_register,
    SYS_io_setup,
];

/// Landlock does not cover these. The broker answers them, and without it they are skipped.
const METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
];

/// Allowed on oneself, which is process 0.
const SELF_ONLY: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];

/// The older spellings that only some architectures have.
#[cfg(target_arch = "x86_64")]
mod legacy {
    use libc::*;
    pub const REFUSED: &[c_long] = &[SYS_uselib, SYS_modify_ldt];
    pub const SPECIAL_FILES: &[c_long] = &[SYS_symlink, SYS_link, SYS_mknod];
    pub const STATS: &[c_long] = &[SYS_stat, SYS_lstat];
    pub const METADATA: &[c_long] = &[
        SYS_chmod,
        SYS_chown,
        SYS_lchown,
        SYS_utime,
        SYS_utimes,
        SYS_futimesat,
    ];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPENS: &[(c_long, u32)] = &[(SYS_open, 1)];
}

#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    use libc::c_long;
    pub const REFUSED: &[c_long] = &[];
    pub const SPECIAL_FILES: &[c_long] = &[];
    pub const STATS: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const FORKS: &[c_long] = &[];
    pub const OPENS: &[(c_long, u32)] = &[];
}

const REFUSE: u32 = fail(EPERM);
const SKIP: u32 = fail(0);
const HOLD: u32 = SECCOMP_RET_USER_NOTIF;

/// What the supervisor shows to make a call that its programs may not.
#[derive(Clone, Copy, Default)]
pub struct Pass(pub u64);

impl Pass {
    pub fn random() -> io::Result<Pass> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Pass(u64::from_ne_bytes(bytes)))
    }
}

/// All that one sandbox's filter depends on.
#[derive(Clone, Copy)]
pub struct Policy {
    pub pass: Pass,
    pub role: Role,
    pub has_listener: bool,
    pub has_private_root: bool,
}

impl Policy {
    pub fn counts_tasks(self) -> bool {
        self.role == Role::Contestant && self.has_listener
    }

    /// With nobody to hear of a huge allocation, SIGSYS is how it is told.
    pub fn kills_huge_allocations(self) -> bool {
        self.role == Role::Contestant && !self.has_listener
    }

    pub fn holds_calls(self) -> bool {
        self.holds_for_convenience() || self.guards_stat()
    }

    /// A held call can be interrupted, which build tools do not expect, so of theirs only those
    /// that would tell a secret are held.
    fn holds_for_convenience(self) -> bool {
        self.has_listener && self.role != Role::Compiler
    }

    fn hold_or(self, action: u32) -> u32 {
        if self.holds_for_convenience() {
            HOLD
        } else {
            action
        }
    }

    pub fn filter(self) -> Filter {
        let mut filter = Filter::default();
        filter.other_architectures(ARCHITECTURE, fail(ENOSYS));
        filter.rule(&[word(0, BPF_JGE, FIRST_UNKNOWN_CALL)], fail(ENOSYS));
        filter.calls(ABSENT, fail(ENOSYS));
        self.supervisor_rules(&mut filter);
        self.memory_rules(&mut filter);
        self.task_rules(&mut filter);
        self.opening_rules(&mut filter);
        self.file_rules(&mut filter);
        self.socket_rules(&mut filter);
        filter.calls(&[REFUSED, legacy::REFUSED].concat(), REFUSE);
        filter.rule(&[], ALLOW);
        filter
    }

    fn supervisor_rules(self, filter: &mut Filter) {
        let Pass(pass) = self.pass;
        for call in [
            SYS_clone,
            SYS_setpgid,
            SYS_kcmp,
            SYS_openat,
            SYS_pidfd_open,
            SYS_prlimit64,
            SYS_sendmsg,
        ] {
            let index = if call == SYS_clone {
                CLONE_PASS_ARGUMENT
            } else {
                PASS_ARGUMENT
            };
            let shows_pass = [
                call_is(call),
                argument_is(index, pass as c_int),
                high_half(index, BPF_JEQ, (pass >> 32) as u32),
            ];
            filter.rule(&shows_pass, ALLOW);
        }
    }

    fn memory_rules(self, filter: &mut Filter) {
        // A request for more than the host has would only fail, and the program then crash as if by a bug.
        let huge = if self.kills_huge_allocations() {
            SECCOMP_RET_KILL_PROCESS
        } else {
            self.hold_or(fail(ENOMEM))
        };
        let beyond_host = host::total_memory() + 1;
        let is_writable = bits_are(2, PROT_WRITE, PROT_WRITE);
        let is_no_reservation = bits_are(3, MAP_ANONYMOUS | MAP_NORESERVE, MAP_ANONYMOUS);
        filter.at_least(
            &[call_is(SYS_mmap), is_writable, is_no_reservation],
            1,
            beyond_host,
            huge,
        );
        filter.at_least(&[call_is(SYS_mremap)], 2, beyond_host, huge);
        if cfg!(target_arch = "x86_64") && self.role == Role::Contestant {
            // `brk` takes an address, not a size. A heap starts near 0, or else in this range.
            const MOVABLE_HEAPS: std::ops::Range<u64> = 0x5000 << 32..0x8000 << 32;
            filter.at_least(&[call_is(SYS_brk)], 0, MOVABLE_HEAPS.end, huge);
            filter.at_least(&[call_is(SYS_brk)], 0, MOVABLE_HEAPS.start, ALLOW);
            filter.at_least(&[call_is(SYS_brk)], 0, beyond_host, huge);
        }
        // Shared memory stays allocated when no process has it resident.
        let is_shared = bits_are(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS);
        filter.rule(&[call_is(SYS_mmap), is_shared], self.hold_or(REFUSE));
        filter.calls(SHARED_MEMORY, self.hold_or(REFUSE));
        filter.rule(
            &[call_is(SYS_mmap), bits_are(3, MAP_HUGETLB, MAP_HUGETLB)],
            fail(ENOMEM),
        );
    }

    fn task_rules(self, filter: &mut Filter) {
        // A thread's time is its process's. A process that cannot be counted is refused.
        let thread = if self.counts_tasks() { HOLD } else { ALLOW };
        let process = if self.role == Role::Contestant {
            self.hold_or(REFUSE)
        } else {
            ALLOW
        };
        let namespaces = CLONE_NEWUSER
            | CLONE_NEWNS
            | CLONE_NEWPID
            | CLONE_NEWNET
            | CLONE_NEWIPC
            | CLONE_NEWUTS
            | CLONE_NEWCGROUP;
        filter.rule(
            &[
                call_is(SYS_clone),
                bits_are(0, namespaces | CLONE_THREAD, CLONE_THREAD),
            ],
            thread,
        );
        filter.rule(&[call_is(SYS_clone), bits_are(0, namespaces, 0)], process);
        filter.calls(legacy::FORKS, process);
        if self.counts_tasks() {
            filter.at_least(
                &[call_is(SYS_rt_sigaction), argument_is(0, SIGCHLD)],
                1,
                1,
                HOLD,
            );
        }
        // A run asks to die with its supervisor, and may not take that back.
        let asks_to_die = [
            call_is(SYS_prctl),
            argument_is(0, PR_SET_PDEATHSIG),
            argument_is(1, SIGKILL),
        ];
        filter.rule(&asks_to_die, ALLOW);
        filter.arguments(
            SYS_prctl,
            0,
            &[PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER],
            REFUSE,
        );
        // LeakSanitizer stops the program's threads to read their registers. Landlock and the PID
        // namespace each keep that within the run.
        const GET_REGISTERS: c_int = 12;
        let reading = [
            PTRACE_ATTACH as c_int,
            PTRACE_DETACH as c_int,
            PTRACE_GETREGSET as c_int,
            GET_REGISTERS,
        ];
        filter.arguments(SYS_ptrace, 0, &reading, ALLOW);
        SELF_ONLY
            .iter()
            .for_each(|&call| filter.arguments(call, 0, &[0], ALLOW));
        // Mono sets the priority of each thread by its number, and gives up if it may not.
        filter.calls(&[SYS_sched_setscheduler, SYS_sched_setparam], SKIP);
        filter.rule(
            &[
                call_is(SYS_setpriority),
                argument_is(0, PRIO_PROCESS as c_int),
                argument_is(1, 0),
            ],
            ALLOW,
        );
        filter.calls(
            &[&[SYS_clone, SYS_setpgid, SYS_setpriority], SELF_ONLY].concat(),
            REFUSE,
        );
    }

    /// Landlock lets `stat` tell the size of any file, and a contestant's Makefile can ask too.
    fn guards_stat(self) -> bool {
        self.role != Role::Jury && self.has_listener && !self.has_private_root
    }

    fn opening_rules(self, filter: &mut Filter) {
        for &(call, flags) in [(SYS_openat, 2)].iter().chain(legacy::OPENS) {
            let mut opening = |mask, value, action| {
                filter.rule(&[call_is(call), bits_are(flags, mask, value)], action)
            };
            if self.guards_stat() {
                // Landlock does not check this kind of descriptor, which `fstat` takes.
                opening(O_PATH, O_PATH, HOLD);
            }
            // Before its third version, Landlock lets a file that is opened for reading be truncated.
            opening(O_TRUNC | O_ACCMODE, O_TRUNC, fail(EACCES));
            // It never checks the mode that neither reads nor writes.
            opening(O_ACCMODE, O_ACCMODE, fail(EACCES));
            // A file that never had a name leaves no trace on its folder.
            opening(O_TMPFILE, O_TMPFILE, self.hold_or(fail(EOPNOTSUPP)));
            opening(O_CREAT | O_EXCL, O_CREAT | O_EXCL, self.hold_or(ALLOW));
        }
    }

    fn file_rules(self, filter: &mut Filter) {
        if self.guards_stat() {
            filter.calls(
                &[&[SYS_newfstatat, SYS_statx], legacy::STATS].concat(),
                HOLD,
            );
        }
        filter.calls(&[METADATA, legacy::METADATA].concat(), self.hold_or(SKIP));
        filter.calls(
            &[SPECIAL_FILES, legacy::SPECIAL_FILES].concat(),
            self.hold_or(REFUSE),
        );
        filter.calls(ATTRIBUTES, fail(EOPNOTSUPP));
        filter.calls(SKIPPED, SKIP);
        // With the rest, owners receive signals, hints reach across runs, and pipes hold more memory.
        let own = [
            F_DUPFD,
            F_DUPFD_CLOEXEC,
            F_GETFD,
            F_SETFD,
            F_GETFL,
            F_SETFL,
            F_GETPIPE_SZ,
            F_GETLK,
            F_OFD_GETLK,
        ];
        filter.arguments(SYS_fcntl, 1, &own, ALLOW);
        filter.arguments(
            SYS_fcntl,
            1,
            &[F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW],
            SKIP,
        );
        let harmless = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
        filter.arguments(
            SYS_ioctl,
            1,
            &harmless.map(|request| request as c_int),
            ALLOW,
        );
        filter.calls(&[SYS_ioctl], fail(ENOTTY));
        // Other modes reserve disk beyond the limit on file size.
        filter.arguments(SYS_fallocate, 1, &[0], ALLOW);
        filter.calls(&[SYS_fcntl, SYS_fallocate], REFUSE);
    }

    fn socket_rules(self, filter: &mut Filter) {
        // The C library tries local sockets of its own accord, so only the others are noted.
        filter.arguments(SYS_socket, 0, &[AF_INET, AF_INET6], self.hold_or(REFUSE));
        filter.arguments(SYS_setsockopt, 2, &[SO_SNDBUF], SKIP);
        // A pair of datagram sockets could send to any address.
        for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
            let is_pair = [
                call_is(SYS_socketpair),
                argument_is(0, AF_UNIX),
                bits_are(1, 0xf, kind),
            ];
            filter.rule(&is_pair, if self.counts_tasks() { HOLD } else { ALLOW });
        }
        filter.calls(&[SYS_socketpair], REFUSE);
    }
}

/// For hosts where no other layer keeps signals in: they may go only to the run's first process.
pub struct SignalFilter(Filter);

impl SignalFilter {
    const PLACEHOLDER: c_int = 0x7ead_beef;

    pub fn new() -> SignalFilter {
        let mut filter = Filter::default();
        let calls = [
            SYS_kill,
            SYS_tkill,
            SYS_tgkill,
            SYS_rt_sigqueueinfo,
            SYS_rt_tgsigqueueinfo,
        ];
        calls
            .iter()
            .for_each(|&call| filter.arguments(call, 0, &[Self::PLACEHOLDER], ALLOW));
        filter.calls(&calls, fail(EPERM));
        filter.rule(&[], ALLOW);
        SignalFilter(filter)
    }

    /// Allocates nothing, so a `vfork` child may call it.
    pub fn load_for(&mut self, process: c_int) -> io::Result<()> {
        self.0
            .replace_value(Self::PLACEHOLDER as u32, process as u32);
        self.0.load(0).map(drop)
    }

    /// For `process` to load by itself.
    pub fn bytes_for(mut self, process: c_int) -> Vec<u8> {
        self.0
            .replace_value(Self::PLACEHOLDER as u32, process as u32);
        self.0.to_bytes()
    }
}

/// Why the filter holds a call that is not about a file.
pub enum Held {
    Thread,
    Process {
        /// Whether it runs in its parent's memory while the parent runs too.
        shares_memory: bool,
    },
    /// Its buffers are memory that nothing else bounds.
    SocketPair,
    /// A new action for SIGCHLD, which may make the kernel discard children.
    ChildSignal {
        action_address: u64,
    },
    HugeAllocation,
    Refused(Refusal),
}

#[allow(non_upper_case_globals, reason = "libc's names for the calls")]
pub fn classify(call: c_long, arguments: [u64; 6]) -> Held {
    let has = |index: usize, flag: c_int| arguments[index] & flag as u64 != 0;
    match call {
        SYS_clone if has(0, CLONE_THREAD) => Held::Thread,
        SYS_clone => Held::Process {
            shares_memory: has(0, CLONE_VM) && !has(0, CLONE_VFORK),
        },
        _ if legacy::FORKS.contains(&call) => Held::Process {
            shares_memory: false,
        },
        SYS_socketpair => Held::SocketPair,
        SYS_rt_sigaction => Held::ChildSignal {
            action_address: arguments[1],
        },
        SYS_mmap if arguments[1] <= host::total_memory() && has(3, MAP_SHARED) => {
            Held::Refused(Refusal::SharedMemory)
        }
        SYS_mmap | SYS_mremap | SYS_brk => Held::HugeAllocation,
        SYS_socket => Held::Refused(Refusal::Socket),
        _ if SHARED_MEMORY.contains(&call) => Held::Refused(Refusal::SharedMemory),
        _ => Held::Refused(Refusal::SpecialFile),
    }
}
