//! `101-900 - Name - Oct 2, 2026 915 PM - main.py`, or a folder named up to the time. Every upload
//! is in the export.

use std::sync::LazyLock;

use regex::Regex;

use super::claim::Claim;
use super::paths::{after, top};
use crate::text::pattern;

static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?<date>[^-]*?\b[0-9]{4}|[0-9]{4}-[0-9]{2}-[0-9]{2})";
    let time =
        r"(?<hour>[0-9]{1,2})[_:.h]?(?<minute>[0-9]{2})(?:\s?(?<half>(?i:[ap]))(?i:\.?m\.?))?";
    pattern(&format!(
        r"^(?<id>[0-9]+)-[0-9]+ - (?<name>.+?) ?- (?<when>{date},?\s{time})(?: - |$)"
    ))
});

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

pub fn recognises(path: &str) -> bool {
    top(path).contains(" - ") && PREFIX.is_match(top(path))
}

pub fn claim(path: &str) -> Option<Claim> {
    let found = PREFIX.captures(top(path))?;
    let claim = Claim::with_id(&found["name"], &found["id"], after(path, found[0].len()));
    let (hour, minute): (u64, u64) = (found["hour"].parse().ok()?, found["minute"].parse().ok()?);
    let hour = match found.name("half") {
        Some(half) if half.as_str().eq_ignore_ascii_case("p") => hour % 12 + 12,
        Some(_) => hour % 12,
        None => hour,
    };
    Some(match day_number(&found["date"]) {
        Some(day) => Claim {
            upload: (day * 24 + hour) * 60 + minute,
            ..claim
        },
        // Uploads that cannot be put in order stay side by side, for a person to choose from.
        None if claim.path.is_empty() => claim,
        None => Claim {
            path: format!("{}/{}", &found["when"], claim.path),
            ..claim
        },
    })
}

/// A number that grows with the date.
fn day_number(date: &str) -> Option<u64> {
    let numbers: Vec<u64> = date
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|word| word.parse().ok())
        .collect();
    let [year, month, day] = match numbers[..] {
        [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] => [year, month, day],
        [day @ 1..=31, year] => {
            let date = date.to_lowercase();
            [
                year,
                MONTHS.iter().position(|month| date.contains(month))? as u64 + 1,
                day,
            ]
        }
        _ => return None,
    };
    Some((year * 13 + month) * 32 + day)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uploads_are_ordered_by_time_not_by_spelling() {
        let times = [
            "Sep 30, 2026 1159 PM",
            "Oct 2, 2026 1205 AM",
            "Oct 2, 2026 915 AM",
            "2 October 2026 1015",
            "Oct 2, 2026 12_05 PM",
            "2026-10-10 800",
            "Jan 1, 2027 100 AM",
        ];
        let claims = times.map(|time| {
            claim(&format!(
                "7-900 - Ann Lee-Ray - {time} - a - 2020 1000 - b.py"
            ))
            .unwrap()
        });
        assert!(
            claims.is_sorted_by(|a, b| a.upload < b.upload),
            "{claims:?}"
        );
        assert!(claims.iter().all(
            |claim| claim.student == "Ann Lee-Ray (7)" && claim.path == "a - 2020 1000 - b.py"
        ));
    }
}
