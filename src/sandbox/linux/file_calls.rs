//! The calls on files that the supervisor makes in a program's place, because no layer can tell
//! the harmless from the harmful: `stat`, changes to modes and times, and temporary files.

use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, c_int};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::listener::{HeldCall, Memory, Response};

/// How a call names a file, in the form that the `*at` calls take.
#[derive(Clone, Copy)]
pub struct Target {
    folder: c_int,
    path_address: u64,
    flags: c_int,
}

#[derive(Clone, Copy)]
pub enum FileCall {
    Stat {
        target: Target,
        buffer: u64,
    },
    Statx {
        target: Target,
        mask: u32,
        buffer: u64,
    },
    SetMode {
        target: Target,
        mode: u32,
    },
    SetOwnerOrTimes(Target),
    /// An `open` with `O_PATH`.
    Locate {
        target: Target,
        flags: c_int,
    },
    /// An `open` that must make a new file.
    Create {
        path_address: u64,
        flags: c_int,
    },
}

impl FileCall {
    pub fn decode(call: &HeldCall) -> Option<FileCall> {
        let [first, second, third, fourth, fifth, _] = call.arguments;
        let at = |flags: u64| Target {
            folder: first as c_int,
            path_address: second,
            flags: flags as c_int,
        };
        let descriptor = Target {
            folder: first as c_int,
            path_address: 0,
            flags: AT_EMPTY_PATH,
        };
        #[cfg(target_arch = "x86_64")]
        let named = |flags| Target {
            folder: AT_FDCWD,
            path_address: first,
            flags,
        };
        Some(match call.number {
            libc::SYS_newfstatat => FileCall::Stat {
                target: at(fourth),
                buffer: third,
            },
            libc::SYS_statx => FileCall::Statx {
                target: at(third),
                mask: fourth as u32,
                buffer: fifth,
            },
            libc::SYS_fchmod => FileCall::SetMode {
                target: descriptor,
                mode: second as u32,
            },
            libc::SYS_fchmodat => FileCall::SetMode {
                target: at(0),
                mode: third as u32,
            },
            libc::SYS_fchown => FileCall::SetOwnerOrTimes(descriptor),
            libc::SYS_fchownat => FileCall::SetOwnerOrTimes(at(fifth)),
            libc::SYS_utimensat if second == 0 => FileCall::SetOwnerOrTimes(descriptor),
            libc::SYS_utimensat => FileCall::SetOwnerOrTimes(at(fourth)),
            libc::SYS_openat => FileCall::opening(at(0), third as c_int),
            #[cfg(target_arch = "x86_64")]
            number => match number {
                libc::SYS_stat => FileCall::Stat {
                    target: named(0),
                    buffer: second,
                },
                libc::SYS_lstat => FileCall::Stat {
                    target: named(AT_SYMLINK_NOFOLLOW),
                    buffer: second,
                },
                libc::SYS_chmod => FileCall::SetMode {
                    target: named(0),
                    mode: second as u32,
                },
                libc::SYS_chown | libc::SYS_lchown | libc::SYS_utime | libc::SYS_utimes => {
                    FileCall::SetOwnerOrTimes(named(0))
                }
                libc::SYS_futimesat => FileCall::SetOwnerOrTimes(at(0)),
                libc::SYS_open => FileCall::opening(named(0), second as c_int),
                _ => return None,
            },
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        })
    }

    fn opening(target: Target, flags: c_int) -> FileCall {
        if flags & libc::O_PATH == 0 {
            return FileCall::Create {
                path_address: target.path_address,
                flags,
            };
        }
        let last_link = if flags & libc::O_NOFOLLOW == 0 {
            0
        } else {
            AT_SYMLINK_NOFOLLOW
        };
        FileCall::Locate {
            target: Target {
                flags: last_link,
                ..target
            },
            flags,
        }
    }

    /// `shm_open` and `sem_open` make their files in /dev/shm.
    pub fn asks_for_shared_memory(self, call: &HeldCall) -> bool {
        let FileCall::Create { path_address, .. } = self else {
            return false;
        };
        path_of(call, path_address).is_ok_and(|path| path.starts_with("/dev/shm"))
    }
}

/// What the programs of one sandbox may see and change.
pub struct Files {
    pub visible: Vec<PathBuf>,
    pub work_folder: PathBuf,
}

/// A file, held so that what is checked is what is used.
struct Found {
    file: OwnedFd,
    /// Whether the caller named it by a descriptor that it has open.
    is_open_in_caller: bool,
}

impl Files {
    pub fn answer(&self, call: &HeldCall, file_call: FileCall) -> Response {
        let answered = match file_call {
            FileCall::Stat { target, buffer } => self.stat(call, target, buffer, stat_bytes),
            FileCall::Statx {
                target,
                mask,
                buffer,
            } => self.stat(call, target, buffer, |file| statx_bytes(file, mask)),
            FileCall::SetMode { target, mode } => {
                self.change(call, target, |found| found.set_mode(mode))
            }
            // Old times would hide from the watcher that the folder was used.
            FileCall::SetOwnerOrTimes(target) => self.change(call, target, |_| Ok(())),
            FileCall::Locate { target, flags } => self.locate(call, target, flags),
            FileCall::Create {
                path_address,
                flags,
            } => self.create(call, path_address, flags),
        };
        answered.unwrap_or_else(Response::Fail)
    }

    fn stat(
        &self,
        call: &HeldCall,
        target: Target,
        buffer: u64,
        describe: impl Fn(&OwnedFd) -> Result<Vec<u8>, Errno>,
    ) -> Result<Response, Errno> {
        let memory = call.writable_memory()?;
        let found = Found::by(call, &memory, target)?;
        if !found.is_open_in_caller && !self.shows(call, &found.verified_path()?) {
            return Err(Errno::NOENT);
        }
        memory.write(buffer, &describe(&found.file)?)?;
        Ok(Response::Return(0))
    }

    /// What a private root would hold: the visible trees, and the folders on the way to them.
    fn shows(&self, call: &HeldCall, path: &Path) -> bool {
        let own_process = PathBuf::from(format!("/proc/{}", call.thread));
        self.visible
            .iter()
            .chain([&own_process])
            .any(|tree| path.starts_with(tree) || tree.starts_with(path))
    }

    /// An `O_PATH` descriptor cannot be handed over, so the caller gets one that reads, and only
    /// for what it could have opened itself.
    fn locate(&self, call: &HeldCall, target: Target, flags: c_int) -> Result<Response, Errno> {
        let found = Found::by(call, &call.memory()?, target)?;
        let path = found.verified_path()?;
        let kind = FileType::from_raw_mode(rustix::fs::fstat(&found.file)?.st_mode);
        if !self.visible.iter().any(|tree| path.starts_with(tree))
            || !(kind.is_dir() || kind.is_file())
        {
            return Err(Errno::ACCESS);
        }
        let only_a_folder = OFlags::from_bits_retain((flags & libc::O_DIRECTORY) as u32);
        let file = rustix::fs::open(
            found.link(),
            OFlags::RDONLY | OFlags::CLOEXEC | only_a_folder,
            Mode::empty(),
        )?;
        Ok(Response::Return(
            call.give(file.as_fd(), flags & libc::O_CLOEXEC != 0)?
                .into(),
        ))
    }

    fn change(
        &self,
        call: &HeldCall,
        target: Target,
        apply: impl Fn(&Found) -> Result<(), Errno>,
    ) -> Result<Response, Errno> {
        // Where Yama closes the caller's memory, nothing is changed and the program goes on.
        let Ok(memory) = call.memory() else {
            return Ok(Response::Return(0));
        };
        let found = Found::by(call, &memory, target)?;
        let path = found.real_path()?;
        if !path.starts_with(&self.work_folder) {
            return Err(Errno::PERM);
        }
        // The folder itself outlasts the run.
        if path != self.work_folder {
            apply(&found)?;
        }
        Ok(Response::Return(0))
    }

    /// C libraries make temporary files in /tmp whatever `TMPDIR` says. They get a file without
    /// a name in the working folder.
    fn create(&self, call: &HeldCall, path_address: u64, flags: c_int) -> Result<Response, Errno> {
        let is_unnamed = flags & libc::O_TMPFILE == libc::O_TMPFILE;
        let is_in_tmp = || {
            path_of(call, path_address).is_ok_and(|path| path.parent() == Some(Path::new("/tmp")))
        };
        if !is_unnamed && !is_in_tmp() {
            return Ok(Response::Proceed);
        }
        // It has a name for a moment, which marks the folder as used.
        let path = self.work_folder.join(format!("{:x}", fastrand::u128(..)));
        let wanted = OFlags::from_bits_retain((flags & (libc::O_ACCMODE | libc::O_APPEND)) as u32);
        let file = rustix::fs::open(
            &path,
            wanted | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC,
            Mode::RUSR | Mode::WUSR,
        )?;
        rustix::fs::unlink(&path)?;
        match call.give(file.as_fd(), flags & libc::O_CLOEXEC != 0) {
            Ok(number) => Ok(Response::Return(number.into())),
            Err(Errno::INVAL) => Err(Errno::OPNOTSUPP),
            Err(error) => Err(error),
        }
    }
}

fn path_of(call: &HeldCall, address: u64) -> Result<PathBuf, Errno> {
    call.memory()?.path_at(address)
}

impl Found {
    /// Resolves `target` as its caller would.
    fn by(call: &HeldCall, memory: &Memory, target: Target) -> Result<Found, Errno> {
        let path = memory.path_at(target.path_address)?;
        let process = PathBuf::from(format!("/proc/{}", call.thread));
        let is_empty = path.as_os_str().is_empty();
        if is_empty && target.flags & AT_EMPTY_PATH == 0 {
            return Err(Errno::NOENT);
        }
        let follows = is_empty || target.flags & AT_SYMLINK_NOFOLLOW == 0;
        let descriptor = match target.folder {
            folder if is_empty && folder != AT_FDCWD => Some(folder),
            _ if follows => descriptor_named(&path),
            _ => None,
        };
        let whole_path = if let Some(descriptor) = descriptor {
            process.join(format!("fd/{descriptor}"))
        } else if let Ok(rest) = path.strip_prefix("/proc/self") {
            process.join(rest)
        } else if target.folder == AT_FDCWD {
            process.join("cwd").join(path)
        } else {
            process.join(format!("fd/{}", target.folder)).join(path)
        };
        let last_link = if follows {
            OFlags::empty()
        } else {
            OFlags::NOFOLLOW
        };
        match rustix::fs::open(
            whole_path,
            OFlags::PATH | OFlags::CLOEXEC | last_link,
            Mode::empty(),
        ) {
            Ok(file) => Ok(Found {
                file,
                is_open_in_caller: descriptor.is_some(),
            }),
            Err(Errno::NOENT) if is_empty => Err(Errno::BADF),
            Err(error) => Err(error),
        }
    }

    fn link(&self) -> String {
        format!("/proc/self/fd/{}", self.file.as_raw_fd())
    }

    fn real_path(&self) -> Result<PathBuf, Errno> {
        std::fs::read_link(self.link()).map_err(|_| Errno::NOENT)
    }

    /// Its path, if that leads back to it. A link such as /proc/1234/root reaches into another
    /// process's mounts, where a hidden file can have the path of a visible one.
    fn verified_path(&self) -> Result<PathBuf, Errno> {
        let path = self.real_path()?;
        let held = rustix::fs::fstat(&self.file)?;
        match rustix::fs::lstat(&path) {
            Ok(named) if (named.st_dev, named.st_ino) == (held.st_dev, held.st_ino) => Ok(path),
            _ => Err(Errno::NOENT),
        }
    }

    /// The owner keeps what the judge needs to count, read and remove it.
    fn set_mode(&self, mode: u32) -> Result<(), Errno> {
        let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&self.file)?.st_mode).is_dir();
        let kept = if is_folder { Mode::RWXU } else { Mode::RUSR };
        rustix::fs::chmod(self.link(), Mode::from_raw_mode(mode & 0o777) | kept)
    }
}

/// The descriptor that a path such as /dev/stdin stands for.
fn descriptor_named(path: &Path) -> Option<c_int> {
    match path.to_str()? {
        "/dev/stdin" => Some(0),
        "/dev/stdout" => Some(1),
        "/dev/stderr" => Some(2),
        path => path
            .strip_prefix("/dev/fd/")
            .or(path.strip_prefix("/proc/self/fd/"))?
            .parse()
            .ok(),
    }
}

fn stat_bytes(file: &OwnedFd) -> Result<Vec<u8>, Errno> {
    let mut bytes = vec![0; size_of::<libc::stat>()];
    // SAFETY: the kernel writes one `stat`, which fits.
    let result = unsafe { libc::syscall(libc::SYS_fstat, file.as_raw_fd(), bytes.as_mut_ptr()) };
    if result == 0 {
        Ok(bytes)
    } else {
        Err(Errno::IO)
    }
}

fn statx_bytes(file: &OwnedFd, mask: u32) -> Result<Vec<u8>, Errno> {
    let mut bytes = vec![0; size_of::<rustix::fs::Statx>()];
    // SAFETY: the kernel reads the empty string and writes one `statx`, which fits.
    let result = unsafe {
        libc::syscall(
            libc::SYS_statx,
            file.as_raw_fd(),
            c"".as_ptr(),
            AT_EMPTY_PATH,
            mask,
            bytes.as_mut_ptr(),
        )
    };
    // Callers then fall back to `stat`.
    if result == 0 {
        Ok(bytes)
    } else {
        Err(Errno::NOSYS)
    }
}
