//! End-to-end tests: the real binary in a fresh folder.

mod answers;
mod authoring;
mod cache;
mod catalogue;
mod causes;
mod classroom;
mod coaching;
mod containment;
mod docs;
mod fair_cases;
mod feedback;
mod fixtures;
mod gradebooks;
mod judging;
mod languages;
mod old_results;
mod packages;
mod programs;
mod projects;
mod reports;
mod shards;
mod untidy_classes;
mod workspace;
