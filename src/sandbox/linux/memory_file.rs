//! Files in memory, for a program's standard input and output.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::fd::AsRawFd;

use anyhow::Result;
use rustix::fs::{MemfdFlags, SealFlags};

use super::host;

/// An empty file in memory that has no path.
pub fn memory_file() -> Result<File> {
    Ok(
        rustix::fs::memfd_create("mazejudge", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?
            .into(),
    )
}

/// A copy that cannot be changed, however it is opened again.
pub fn sealed_file(content: &[u8]) -> Result<File> {
    let mut file = memory_file()?;
    host::ensure_file_fits(content.len() as u64)?;
    file.write_all(content)?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    // Before Linux 6.7, a sealed file can be mapped as shared only through a read-only descriptor.
    Ok(File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))?)
}

/// All that a program wrote to `file`.
pub fn read_output(mut file: File) -> Result<Vec<u8>> {
    let length = file.metadata()?.len();
    host::ensure_file_fits(length)?;
    file.rewind()?;
    Ok(crate::files::read_rest(&file, length)?)
}

/// Of a run that was stopped. Reports show it, and nothing judges it.
pub fn read_start_of_output(mut file: File) -> Result<Vec<u8>> {
    const KEPT_BYTES: u64 = 128 << 10;
    let mut start = Vec::new();
    file.rewind()?;
    file.take(KEPT_BYTES).read_to_end(&mut start)?;
    Ok(start)
}
