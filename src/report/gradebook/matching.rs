//! Which students of the roster a contestant's work belongs to.

use rustc_hash::FxHashMap;

use super::roster::{Roster, Student};
use crate::outcome::{Platform, Report, SubmissionResult};

/// Students are given by their place in the roster.
#[derive(Debug, PartialEq)]
pub enum Match {
    Student(usize),
    /// The id is this student's, but the name is not. Canvas names a group's work so.
    IdOnly(usize),
    Group(Vec<usize>),
    Ambiguous(Vec<usize>),
    Nobody,
}

impl Match {
    fn among(students: &[usize]) -> Match {
        match students {
            [] => Match::Nobody,
            &[student] => Match::Student(student),
            _ => Match::Ambiguous(students.to_vec()),
        }
    }

    fn or_else(self, other: impl FnOnce() -> Match) -> Match {
        if self == Match::Nobody { other() } else { self }
    }

    /// Those who are to get the grade.
    pub fn students(&self) -> &[usize] {
        match self {
            Match::Student(student) | Match::IdOnly(student) => std::slice::from_ref(student),
            Match::Group(members) => members,
            Match::Ambiguous(_) | Match::Nobody => &[],
        }
    }
}

/// One match for each contestant.
pub fn match_class(roster: &Roster, report: &Report) -> Vec<Match> {
    let directory = Directory::new(roster);
    let mut matches: Vec<Match> = report
        .by_contestant()
        .map(|results| directory.find(&results[0]))
        .collect();
    // Moodle numbers groups and participants separately, so in group work an id alone proves nothing.
    if roster.has_groups || matches.iter().any(|found| matches!(found, Match::Group(_))) {
        for found in matches
            .iter_mut()
            .filter(|found| matches!(found, Match::IdOnly(_)))
        {
            *found = Match::Nobody;
        }
    }
    matches
}

/// The form in which names are compared. Platforms drop these characters from the names of files.
fn key(text: &str) -> String {
    let plain = text
        .to_lowercase()
        .replace('_', " ")
        .replace(|c| "&<>\"`|':\\/*?".contains(c), "");
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
struct Index(FxHashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, text: &str, student: usize) {
        let key = key(text);
        if key.is_empty() {
            return;
        }
        let students = self.0.entry(key).or_default();
        if students.last() != Some(&student) {
            students.push(student);
        }
    }

    fn get(&self, text: &str) -> &[usize] {
        self.0.get(&key(text)).map_or(&[], Vec::as_slice)
    }
}

struct Directory<'a> {
    roster: &'a Roster,
    ids: Index,
    names: Index,
    logins: Index,
    /// All that a folder could be named after: identifiers, names and logins.
    identities: Index,
    groups: Index,
}

impl<'a> Directory<'a> {
    fn new(roster: &'a Roster) -> Self {
        let [ids, names, logins, identities, groups] = Default::default();
        let mut directory = Directory {
            roster,
            ids,
            names,
            logins,
            identities,
            groups,
        };
        for (place, student) in roster.students.iter().enumerate() {
            directory.add(place, student);
        }
        directory
    }

    fn add(&mut self, place: usize, student: &Student) {
        self.identities.add(&student.identifier, place);
        if let Some(id) = &student.id {
            self.ids.add(id, place);
        }
        for name in &student.names {
            self.names.add(name, place);
            self.identities.add(name, place);
        }
        let mailboxes = student
            .logins
            .iter()
            .filter_map(|login| Some(login.split_once('@')?.0));
        for login in student.logins.iter().map(String::as_str).chain(mailboxes) {
            self.logins.add(login, place);
            self.identities.add(login, place);
        }
        for group in &student.groups {
            self.groups.add(group, place);
        }
    }

    fn find(&self, contestant: &SubmissionResult) -> Match {
        let whole_name = &contestant.contestant;
        let (Some(platform), Some(id)) = (contestant.platform, contestant.id.as_deref()) else {
            return Match::among(self.identities.get(whole_name))
                .or_else(|| self.group(whole_name));
        };
        let name = whole_name
            .strip_suffix(&format!(" ({id})"))
            .unwrap_or(whole_name);
        let shares_ids = platform == self.roster.platform && !self.ids.0.is_empty();
        match platform {
            Platform::Moodle if shares_ids => self.moodle(name, id),
            Platform::Canvas if shares_ids => self.canvas(name, id),
            Platform::Blackboard if shares_ids => Match::among(self.ids.get(id)),
            Platform::Blackboard => Match::among(self.logins.get(id)),
            Platform::Ilias => {
                Match::among(self.logins.get(id)).or_else(|| Match::among(self.names.get(name)))
            }
            Platform::Moodle | Platform::Canvas | Platform::Brightspace => {
                Match::among(self.names.get(name))
            }
        }
    }

    fn group(&self, name: &str) -> Match {
        match self.groups.get(name) {
            [] => Match::Nobody,
            members => Match::Group(members.to_vec()),
        }
    }

    fn moodle(&self, name: &str, id: &str) -> Match {
        let by_id = Match::among(self.ids.get(id));
        let Match::Student(place) = by_id else {
            return self.group(name).or_else(|| by_id);
        };
        if is_moodle_name_of(&self.roster.students[place], name, id) {
            return by_id;
        }
        self.group(name).or_else(|| match self.names.get(name) {
            [] => Match::IdOnly(place),
            // The id is one student's and the name another's, as with a worksheet of another assignment.
            namesakes => Match::Ambiguous([&[place], namesakes].concat()),
        })
    }

    fn canvas(&self, name: &str, id: &str) -> Match {
        // An anonymous id is random, and may happen to be all digits.
        if name == "anonymous" {
            return Match::Nobody;
        }
        match Match::among(self.ids.get(id)) {
            Match::Student(place) if !is_canvas_name_of(&self.roster.students[place], name) => {
                Match::IdOnly(place)
            }
            found => found,
        }
    }
}

/// Moodle writes the student's name, perhaps after their group's, or `Participant` in blind marking.
fn is_moodle_name_of(student: &Student, name: &str, id: &str) -> bool {
    let mut spellings = student.names.clone();
    for group in &student.groups {
        spellings.extend(student.names.iter().map(|own| format!("{group}-{own}")));
    }
    spellings.extend(student.identifier.strip_suffix(id).map(str::to_owned));
    spellings.iter().any(|spelling| key(spelling) == key(name))
}

/// Canvas writes `leeann` for a student whom the sheet calls `Lee, Ann` or `Ann Lee`.
fn is_canvas_name_of(student: &Student, name: &str) -> bool {
    let letters = |text: &str| {
        let mut letters: Vec<char> = text
            .to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric())
            .collect();
        letters.sort_unstable();
        letters
    };
    student
        .names
        .iter()
        .any(|own| letters(own) == letters(name))
}
