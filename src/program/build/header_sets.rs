//! Choosing the sets of headers that are worth precompiling for a class.
//!
//! A set serves a program only if the program names every header in it, so that no program sees a
//! declaration that it did not ask for.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::language::Language;

pub type HeaderSet = BTreeSet<String>;

/// How many programs open with each set.
pub type Demand = BTreeMap<HeaderSet, u64>;

const FEWEST_PROGRAMS: u64 = 5;
/// Each takes tens of megabytes of disk.
const MOST_SETS: usize = 8;
/// For a `precompile` header that has no figure of its own.
const WHOLE_LIBRARY_MS: u64 = 1400;

/// Headers share much of their text, so all but the largest count for a third.
pub fn parsing_ms(language: &Language, set: &HeaderSet) -> u64 {
    let alone = set.iter().map(|header| {
        let known = language.standard_headers.get(header);
        known.map_or(WHOLE_LIBRARY_MS, |&ms| ms.into())
    });
    let largest = alone.clone().max().unwrap_or(0);
    largest + (alone.sum::<u64>() - largest) / 3
}

fn precompiling_ms(parsing_ms: u64) -> u64 {
    500 + 2 * parsing_ms
}

/// The programs that open with the same headers.
struct Group<'a> {
    headers: &'a HeaderSet,
    programs: u64,
    /// What the sets chosen so far spare each of them.
    saved_ms: u64,
}

pub fn choose(language: &Language, demand: &Demand) -> Vec<HeaderSet> {
    let mut groups: Vec<Group> = demand
        .iter()
        .map(|(headers, &programs)| Group {
            headers,
            programs,
            saved_ms: 0,
        })
        .collect();
    let mut chosen = Vec::new();
    while chosen.len() < MOST_SETS
        && let Some(set) = most_profitable(language, &groups)
    {
        let saved_ms = parsing_ms(language, &set);
        for group in &mut groups {
            if set.is_subset(group.headers) {
                group.saved_ms = group.saved_ms.max(saved_ms);
            }
        }
        chosen.push(set);
    }
    chosen
}

/// Grows a set by the best header at each step, and keeps the best set on the way.
fn most_profitable(language: &Language, groups: &[Group]) -> Option<HeaderSet> {
    let mut set = HeaderSet::new();
    let mut best = None;
    let mut best_profit = 0;
    loop {
        let served: Vec<&Group> = groups
            .iter()
            .filter(|group| set.is_subset(group.headers))
            .collect();
        let additions: BTreeSet<&String> = served
            .iter()
            .flat_map(|group| group.headers.difference(&set))
            .collect();
        let larger_sets = additions.into_iter().filter_map(|header| {
            let mut larger = set.clone();
            larger.insert(header.clone());
            Some((gain_of(language, &larger, &served)?, larger))
        });
        // Where nothing gains yet, the most widely shared header leads on to sets that do.
        let Some((gain, larger)) = larger_sets.max() else {
            return best;
        };
        set = larger;
        let profit = gain
            .ms
            .saturating_sub(precompiling_ms(parsing_ms(language, &set)));
        if profit > best_profit {
            best = Some(set.clone());
            best_profit = profit;
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gain {
    ms: u64,
    programs: u64,
}

/// `None` if too few programs could use the set.
fn gain_of(language: &Language, set: &HeaderSet, groups: &[&Group]) -> Option<Gain> {
    let saved_ms = parsing_ms(language, set);
    let mut gain = Gain { ms: 0, programs: 0 };
    for group in groups.iter().filter(|group| set.is_subset(group.headers)) {
        gain.programs += group.programs;
        gain.ms += group.programs * saved_ms.saturating_sub(group.saved_ms);
    }
    (gain.programs >= FEWEST_PROGRAMS).then_some(gain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::language::Languages;

    fn chosen_for(class: &[(&str, u64)]) -> Vec<String> {
        let languages = Languages::load(None, crate::text::UTF_8).unwrap();
        let demand = class
            .iter()
            .map(|&(headers, programs)| (headers.split(' ').map(String::from).collect(), programs))
            .collect();
        choose(languages.named("cpp").unwrap(), &demand)
            .into_iter()
            .map(|set| Vec::from_iter(set).join(" "))
            .collect()
    }

    #[test]
    fn a_set_is_chosen_only_if_it_saves_more_than_it_costs() {
        assert!(chosen_for(&[("bits/stdc++.h", 4), ("cstdio cstring", 30)]).is_empty());
        assert_eq!(chosen_for(&[("bits/stdc++.h", 5)]), ["bits/stdc++.h"]);
        assert_eq!(
            chosen_for(&[("iostream vector map", 6), ("iostream vector set", 6)]),
            ["iostream vector"]
        );
    }

    #[test]
    fn a_large_class_gets_a_set_for_each_of_its_habits() {
        let class = [
            ("bits/stdc++.h", 50),
            ("iostream", 200),
            ("iostream cmath functional", 100),
        ];
        assert_eq!(
            chosen_for(&class),
            ["bits/stdc++.h", "iostream", "cmath functional iostream"]
        );
    }
}
