//! The exercises that `new` can make.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    pub name: String,
    pub summary: String,
    exercise: Option<Exercise>,
}

/// `catalogue.toml` explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Exercise {
    title: String,
    task: String,
    input: String,
    output: String,
    pub maze: String,
    pub layout: Option<String>,
}

pub(super) enum Contents<'a> {
    Described(&'a Exercise),
    /// Each file's name and text.
    Folder([(&'static str, &'static str); 4]),
}

pub fn templates() -> &'static [Template] {
    #[derive(Deserialize)]
    struct Catalogue {
        template: Vec<Template>,
    }
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        toml::from_str(include_str!("catalogue.toml")).expect("the catalogue is well formed")
    });
    &CATALOGUE.template
}

macro_rules! folder {
    ($folder:literal) => {
        folder!($folder: "problem.toml", "statement.md", "cases/sample.in", "submissions/accepted/solution.c")
    };
    ($folder:literal: $($file:literal),*) => {
        Contents::Folder([$(($file, include_str!(concat!($folder, "/", $file)))),*])
    };
}

impl Template {
    /// The bundled problems serve as templates too.
    pub(super) fn contents(&self) -> Contents<'_> {
        match (&self.exercise, self.name.as_str()) {
            (Some(exercise), _) => Contents::Described(exercise),
            (None, "shortest") => folder!("../../problems/maze-shortest"),
            (None, "any-path") => folder!("../../problems/maze-any"),
            (None, "dfs") => folder!("../../problems/maze-dfs"),
            (None, "rescue") => folder!("../../problems/maze-rescue"),
            (None, "count") => folder!("../../problems/maze-count"),
            (None, "all-paths") => folder!("templates/all-paths"),
            (None, "rooms") => folder!("templates/rooms"),
            (None, name) => unreachable!("the template {name} has no exercise and no folder"),
        }
    }
}

impl Exercise {
    pub fn settings(&self) -> String {
        format!(
            "title = {:?}\ntime_limit = 2\nmemory_limit = 256\n\n[maze]\n{}",
            self.title, self.maze
        )
    }

    pub fn statement(&self, sample: &str, answer: &str) -> String {
        let Exercise {
            title,
            task,
            input,
            output,
            ..
        } = self;
        format!(
            "# {title}\n\n{task}\n\n## Input\n\n{input}\n\n## Output\n\n{output}\n\n## Example\n\n```\n{sample}```\n\n```\n{answer}```\n"
        )
    }
}
