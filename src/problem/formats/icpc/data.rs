//! The files in `data/`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_settings::is_sample;
use super::package::{Package, TestData};
use super::{groups, legacy_groups};
use crate::files;
use crate::message::Remark;
use crate::problem::Case;
use crate::problem::self_checks::is_folder_of_checks;

/// What `data/` holds.
#[derive(Default)]
pub struct Contents {
    /// Inputs and answers.
    pub case_files: Vec<PathBuf>,
    pub yaml_files: Vec<PathBuf>,
    pub check_folders: Vec<PathBuf>,
    pub notes: Vec<Remark>,
    pub caveats: Vec<Remark>,
}

pub fn list(data: &Path) -> Result<Contents> {
    let mut contents = Contents::default();
    for entry in files::children(data)? {
        let name = files::name_of(&entry);
        let mut paths = files::files_below(&entry)?;
        paths.retain(|path| !files::relative(path, data).contains(".files/"));
        if name == "sample" || name == "secret" || entry.is_file() && is_yaml(&entry) {
            contents
                .yaml_files
                .extend(paths.iter().filter(|path| is_yaml(path)).cloned());
            contents
                .case_files
                .extend(paths.into_iter().filter(|path| is_case_file(path)));
        } else if is_folder_of_checks(&entry) {
            contents.check_folders.push(entry);
        } else if ["invalid_", "valid_", "bad"]
            .iter()
            .any(|start| name.starts_with(start))
        {
            contents
                .notes
                .push(Remark::SelfChecksNotRun { folder: name });
        } else if paths.iter().any(|path| has_extension(path, "in")) {
            contents.caveats.push(Remark::DataNotUsed { folder: name });
        }
    }
    Ok(contents)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case(extension))
}

fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

/// Beside an `.ans`, an `.out` is only for show.
fn is_case_file(path: &Path) -> bool {
    has_extension(path, "in")
        || has_extension(path, "ans")
        || has_extension(path, "out") && !path.with_extension("ans").is_file()
}

/// Gives the cases their names, order, settings and groups.
pub fn arrange(
    mut cases: Vec<Case>,
    yaml_files: &[PathBuf],
    package: &Package,
) -> Result<TestData> {
    for case in &mut cases {
        case.name = files::relative(&case.input.with_extension(""), &package.data);
    }
    cases.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    let has = |name| yaml_files.iter().any(|path| path.ends_with(name));
    // Drafts of the new format still used the old settings files.
    let has_legacy_groups =
        package.kind.is_legacy || (has(legacy_groups::FILE) && !has(groups::FILE));
    let is_read = |path: &PathBuf| {
        if has_legacy_groups {
            return path.ends_with(legacy_groups::FILE);
        }
        path.ends_with(groups::FILE)
            || cases
                .iter()
                .any(|case| case.input.with_extension("yaml") == *path)
    };
    let unread: Vec<String> = yaml_files
        .iter()
        .filter(|path| !is_read(path))
        .map(|path| files::relative(path, &package.data))
        .collect();
    let mut arranged = if has_legacy_groups {
        legacy_groups::read(cases, package)?
    } else {
        groups::read(cases, package)?
    };
    if !unread.is_empty() {
        arranged
            .caveats
            .push(Remark::DataSettingsNotRead { files: unread });
    }
    shorten_names(&mut arranged.cases);
    Ok(arranged)
}

/// Cases that are all samples keep that word, which is what makes a name public.
fn shorten_names(cases: &mut [Case]) {
    let shared = files::shared_folder(cases.iter().map(|case| Path::new(&case.name)))
        .map(Path::to_owned)
        .unwrap_or_default();
    for case in cases.iter_mut().filter(|case| !is_sample(case)) {
        case.name = files::relative(Path::new(&case.name), &shared);
    }
}
