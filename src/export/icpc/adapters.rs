//! The author's testlib-style programs, each with a script that gives it the ICPC convention.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::export::Destination;
use crate::export::package_settings::OUTPUT_VALIDATOR;
use crate::export::programs::{plain_name, program_files, source_at};
use crate::files;
use crate::grade::PreparedProblem;

/// A validator's folder, whose `build` leaves one executable for each role. DOMjudge flattens
/// folders, so all files lie side by side.
struct Adapter<'a> {
    prepared: &'a PreparedProblem<'a>,
    package: &'a Destination,
    folder: String,
    build: String,
}

pub fn write_output_validator(prepared: &PreparedProblem, package: &Destination) -> Result<()> {
    let judging = &prepared.problem.judging;
    let mut adapter = Adapter::new(prepared, package, OUTPUT_VALIDATOR.to_owned());
    if let Some(interactor) = judging.interactor() {
        adapter.add("interactor", interactor)?;
    }
    match judging.checkers() {
        [] => {}
        [checker] => adapter.add("checker", checker)?,
        _ => bail!("a package has only one checker"),
    }
    adapter.finish(include_str!("scripts/testlib_output.sh"))
}

pub fn write_input_validators(prepared: &PreparedProblem, package: &Destination) -> Result<()> {
    for path in &prepared.problem.jury.validators {
        let name = plain_name(files::split_extension(&files::name_of(path)).0);
        let mut adapter = Adapter::new(prepared, package, format!("input_validators/{name}"));
        adapter.add("validator", path)?;
        adapter.finish(include_str!("scripts/testlib_input.sh"))?;
    }
    Ok(())
}

impl<'a> Adapter<'a> {
    fn new(prepared: &'a PreparedProblem<'a>, package: &'a Destination, folder: String) -> Self {
        Adapter {
            prepared,
            package,
            folder,
            build: "#!/bin/sh\nset -e\n".to_owned(),
        }
    }

    fn add(&mut self, role: &str, path: &Path) -> Result<()> {
        let source = source_at(self.prepared, path).with_context(|| path.display().to_string())?;
        for file in program_files(self.prepared, path)? {
            self.package
                .write(&format!("{}/{}", self.folder, file.name), file.content)?;
        }
        // A source that another includes is not compiled on its own.
        let is_included = |name: &str| {
            source
                .files
                .iter()
                .any(|file| file.text.contains(&format!("{name}\"")))
        };
        let others = source.files[1..].iter().map(|file| &file.name);
        let others = others.filter(|name| source.language.is_source(name) && !is_included(name));
        let entry = quoted(&source.files[0].name);
        let units: String = others.map(|name| format!(" ./{}", quoted(name))).collect();
        let options = format!("-O2 -DONLINE_JUDGE -o {role} ./{entry}{units}");
        self.build += &match source.language.name.as_str() {
            "c" => format!("cc -std=gnu17 {options} -lm\n"),
            "cpp" => format!("c++ -std=gnu++17 {options}\n"),
            "python" => {
                let launcher = format!(
                    "#!/bin/sh\nexec python3 -B -X utf8 \"$(dirname \"$0\")\"/{entry} \"$@\"\n"
                );
                self.package
                    .write_script(&format!("{}/{role}", self.folder), &launcher)?;
                format!("python3 --version\nchmod +x {role}\n")
            }
            other => bail!(
                "{} is in the language `{other}`, and a package can only count on C, C++ and Python for its {role}",
                path.display()
            ),
        };
        Ok(())
    }

    fn finish(self, run: &str) -> Result<()> {
        self.package
            .write_script(&format!("{}/build", self.folder), &self.build)?;
        self.package
            .write_script(&format!("{}/run", self.folder), run)
    }
}

/// As one word of a shell.
fn quoted(name: &str) -> String {
    format!("'{}'", name.replace('\'', r"'\''"))
}
