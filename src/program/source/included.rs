//! Laying a problem's own files, such as a driver, over a submission.

use std::sync::Arc;

use super::file::{DataFile, SourceFile};
use super::handed_in::{Fit, Source};
use super::members::members;
use super::part::Part;
use super::plan::BuildPlan;
use super::tokens::tokens;
use super::{own_main, wanted_names};
use crate::files::base_name;
use crate::program::language::Language;

/// The files that a problem adds to each submission in one language.
#[derive(Default)]
pub struct Included {
    pub code: Vec<SourceFile>,
    pub data: Vec<DataFile>,
}

impl Included {
    /// The file that starts the program, and calls the submission.
    pub fn driver(&self, language: &Language) -> Option<&SourceFile> {
        let sources = self
            .code
            .iter()
            .filter(|file| language.is_source(&file.name));
        let named = sources
            .clone()
            .find(|file| Part::new(file, Some(language)).is_called_main());
        named.or_else(|| {
            sources
                .clone()
                .find(|file| Part::new(file, Some(language)).has_main())
        })
    }

    /// Whether the student's file is replaced, and differs in more than spacing and comments.
    pub fn discards_work_in(&self, file: &SourceFile, language: &Language) -> bool {
        let code = |text| tokens(language, text).into_iter().map(|token| token.text);
        let mut namesakes = self
            .code
            .iter()
            .filter(|own| base_name(&own.name) == base_name(&file.name));
        namesakes.any(|own| !code(&own.text).eq(code(&file.text)))
    }

    pub fn replaces(&self, path: &str) -> bool {
        let is_namesake = |file: &SourceFile| base_name(&file.name) == base_name(path);
        self.code.iter().any(is_namesake)
    }
}

/// One of the student's files, and the form in which it joins the build.
struct Joining<'a> {
    handed_in: &'a SourceFile,
    file: SourceFile,
}

impl Source {
    /// `at_hand` are the student's other sources, any of which a driver may call.
    pub fn with_included(self, at_hand: &[SourceFile], included: &Included) -> Source {
        let language = &self.language;
        let driver = included.driver(language);
        let mut own = self.joining(at_hand, included);
        if let Some(driver) = driver {
            let mut files: Vec<&mut SourceFile> =
                own.iter_mut().map(|joining| &mut joining.file).collect();
            wanted_names::give(&mut files, &included.code, language);
            for (index, file) in files.iter_mut().enumerate() {
                own_main::set_aside(file, index, driver, language);
            }
        }
        let own_files = own.iter().map(|joining| joining.file.clone());
        let all: Vec<SourceFile> = included.code.iter().cloned().chain(own_files).collect();
        let handed_in_as = |name: &str| {
            let joining = own.iter().find(|joining| joining.file.name == name)?;
            Some(joining.handed_in)
        };
        let comes_first = |name: &str| {
            handed_in_as(name).is_none_or(|file| self.files.iter().any(|own| own.name == file.name))
        };
        let entry = driver.unwrap_or(&all[included.code.len()]);
        let mut plan = BuildPlan::new(language, &members(language, entry, &all, comes_first));
        let mut runs_when_imported = false;
        let mut files = Vec::new();
        let mut spare_names = Vec::new();
        for placed in &mut plan.files {
            let Some(file) = handed_in_as(&placed.original_name) else {
                placed.is_the_problems = true;
                continue;
            };
            placed.original_name.clone_from(&file.name);
            if placed.is_spare {
                spare_names.push(file.name.clone());
            } else {
                runs_when_imported |=
                    driver.is_some() && own_main::runs_when_imported(&placed.text, language);
                files.push(file.clone());
            }
        }
        // Work that the driver finds no use for is still the work that is graded.
        let is_passed_by = files.is_empty();
        if is_passed_by {
            files.push(self.files[0].clone());
        }
        files.sort_by_key(|file| {
            (
                file.name != self.files[0].name,
                !language.is_source(&file.name),
            )
        });
        plan.data = [&self.plan.data[..], &included.data].concat();
        Source {
            language: language.clone(),
            files,
            spare_names,
            fit: Fit {
                has_problems_files: true,
                is_passed_by: is_passed_by && !language.links,
                runs_when_imported,
            },
            plan: Arc::new(plan),
        }
    }

    /// The student's files by their names from the entry's folder, the entry first.
    fn joining<'a>(&'a self, at_hand: &'a [SourceFile], included: &Included) -> Vec<Joining<'a>> {
        let entry = &self.files[0];
        let folder = &entry.name[..entry.name.len() - base_name(&entry.name).len()];
        let mut own: Vec<Joining> = Vec::new();
        for handed_in in self.files.iter().chain(at_hand) {
            let inner = handed_in.name.strip_prefix(folder);
            let mut name = inner.unwrap_or(base_name(&handed_in.name)).to_owned();
            if included.replaces(&name) {
                if !own.is_empty() {
                    continue;
                }
                // It is all the work that there is, so it joins under another name.
                name = format!("own_{name}");
            }
            let is_known =
                |other: &Joining| other.file.name == name || other.handed_in.name == handed_in.name;
            if self.language.owns(&name) && !own.iter().any(is_known) {
                let file = SourceFile {
                    name,
                    ..handed_in.clone()
                };
                own.push(Joining { handed_in, file });
            }
        }
        own
    }

    /// What is left of the build without the submission. `None` if the problem adds no code.
    pub fn problems_part(&self) -> Option<Source> {
        let mut plan = BuildPlan::clone(&self.plan);
        plan.files.retain(|file| file.is_the_problems);
        let is_left = |unit: &String| {
            plan.files
                .iter()
                .any(|file| *unit == format!("./{}", file.name))
        };
        plan.units = self
            .plan
            .units
            .iter()
            .filter(|unit| is_left(unit))
            .cloned()
            .collect();
        plan.fallback_units.clear();
        (!plan.units.is_empty()).then(|| Source {
            plan: Arc::new(plan),
            ..self.clone()
        })
    }
}
