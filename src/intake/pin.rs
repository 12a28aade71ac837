//! A teacher's choice of the file that counts.

use anyhow::{Result, bail};

use super::course::Course;
use super::matching::Placed;
use crate::text::some_of;

pub struct Pin {
    pub student: String,
    /// Without one, it is for the problem that the file's name says.
    pub problem: Option<String>,
    pub file: String,
    /// Where it is written, for errors.
    pub origin: String,
}

/// `Student One (101)` also answers to `student one` and to `101`.
pub fn is_called(name: &str, wanted: &str) -> bool {
    let (plain, id) = name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once(" ("))
        .unwrap_or((name, name));
    [name, plain, id]
        .iter()
        .any(|known| known.to_lowercase() == wanted.trim_end_matches('/').to_lowercase())
}

impl Pin {
    /// Makes the file the only one that can start its problem's program.
    pub(super) fn apply(&self, files: &mut [Placed], course: &Course) -> Result<()> {
        let named = self.problem.as_ref().map(|wanted| {
            let mut graded = course.graded.iter();
            graded.find(|graded| is_called(&graded.loaded.name, wanted))
        });
        if matches!(named, Some(None)) {
            return Ok(());
        }
        let place = self.place_among(files, course)?;
        let file = &mut files[place];
        file.problem = named.flatten().map(|graded| graded.id).or(file.problem);
        if file.problem.is_none() {
            bail!("{}: say which problem {} is for", self.origin, self.file);
        }
        file.is_pinned = true;
        Ok(())
    }

    /// By its whole path, or else by the end of it in any letter case.
    fn place_among(&self, files: &[Placed], course: &Course) -> Result<usize> {
        let path = |place: usize| files[place].file.path.as_str();
        let is_a_program = |&place: &usize| {
            files[place].file.refusal().is_none() && course.languages.is_program(path(place))
        };
        let programs: Vec<usize> = (0..files.len()).filter(is_a_program).collect();
        let ending = format!("/{}", self.file.replace('\\', "/").to_lowercase());
        let ends_alike =
            |&place: &usize| format!("/{}", path(place).to_lowercase()).ends_with(&ending);
        let alike: Vec<usize> = programs.iter().copied().filter(ends_alike).collect();
        let listed =
            |places: &[usize]| some_of(&Vec::from_iter(places.iter().map(|&place| path(place))));
        let exact = alike.iter().find(|&&place| path(place) == self.file);
        match (exact, &alike[..]) {
            (Some(&place), _) | (None, &[place]) => Ok(place),
            (None, []) if programs.is_empty() => {
                bail!("{}: {} handed in no program", self.origin, self.student)
            }
            (None, []) => bail!(
                "{}: {} handed in no program called {}, only {}",
                self.origin,
                self.student,
                self.file,
                listed(&programs)
            ),
            (None, _) => bail!(
                "{}: {} could be any of {}",
                self.origin,
                self.file,
                listed(&alike)
            ),
        }
    }
}
