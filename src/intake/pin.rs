//! A teacher's choice of the file that counts.

use anyhow::{Result, bail};

use super::called::is_called;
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

    /// Whether `chosen` is the end of the path, in any letter case.
    pub fn fits(chosen: &str, path: &str) -> bool {
        let ending = format!("/{}", chosen.replace('\\', "/").to_lowercase());
        format!("/{}", path.to_lowercase()).ends_with(&ending)
    }

    /// By its whole path, or else by the end of it.
    fn place_among(&self, files: &[Placed], course: &Course) -> Result<usize> {
        let path = |place: usize| files[place].file.path.as_str();
        let is_a_program = |&place: &usize| {
            files[place].file.refusal().is_none() && course.languages.is_program(path(place))
        };
        let programs: Vec<usize> = (0..files.len()).filter(is_a_program).collect();
        let ends_alike = |&place: &usize| Pin::fits(&self.file, path(place));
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
