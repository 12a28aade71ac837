//! `invalid_input` and its like in `data/`, each with the arguments that its folders give it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_settings::CaseSettings;
use super::package::Package;
use super::{groups, legacy_groups};
use crate::problem::{Case, SelfCheck, self_checks};

pub fn read(folder: &Path, cases: &[Case], package: &Package) -> Result<Vec<SelfCheck>> {
    let mut checks = self_checks::read(folder, &Case::default(), cases)?;
    for check in &mut checks {
        if check.case.input.starts_with(folder) {
            check.case = with_settings(check.case.clone(), package)?;
        }
    }
    Ok(checks)
}

fn with_settings(case: Case, package: &Package) -> Result<Case> {
    let either_spelling = |path: PathBuf| {
        let is_missing = path.ends_with(groups::FILE) && !path.is_file();
        if is_missing {
            path.with_file_name(legacy_groups::FILE)
        } else {
            path
        }
    };
    let mut settings = CaseSettings::default();
    for path in groups::layers(&case, &package.data) {
        settings = settings.inheriting(&package.read_yaml(&either_spelling(path))?);
    }
    settings.applied_to(case, package)
}
