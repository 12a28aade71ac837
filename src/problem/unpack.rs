//! Unpacking an author's zip.

use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;
use zip::result::ZipError;

use crate::files;

const MAX_UNPACKED: u128 = 16 << 30;

pub struct Unpacked {
    /// Removes `folder` when it is dropped.
    pub holder: TempDir,
    pub folder: PathBuf,
}

pub fn unpack(archive: &Path) -> Result<Unpacked> {
    let mut zip = zip::ZipArchive::new(File::open(archive)?)
        .ok()
        .context("it is not a zip, or is damaged")?;
    ensure!(
        zip.decompressed_size()
            .is_none_or(|size| size <= MAX_UNPACKED),
        "it unpacks to more than {} GiB",
        MAX_UNPACKED >> 30
    );
    let holder = tempfile::Builder::new()
        .prefix("mazejudge-")
        .permissions(PermissionsExt::from_mode(0o700))
        .tempdir()?;
    let folder = holder.path().join(files::name_of(archive));
    zip.extract(&folder).map_err(|error| match error {
        ZipError::Io(cause) => anyhow!(cause).context("it cannot be unpacked"),
        _ => anyhow!("it is damaged, has a password, or is packed in an unusual way; zip it again"),
    })?;
    Ok(Unpacked { holder, folder })
}
