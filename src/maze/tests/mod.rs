//! Tests that cross the folders of `maze`.

mod answers;
mod faults;
mod formats;
mod fuzz;
mod limits;
mod oracle;
mod plain;
mod refusals;
mod searches;
mod support;
mod trial;
mod verdicts;
