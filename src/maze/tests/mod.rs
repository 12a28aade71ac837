//! Tests that cross the folders of `maze`.

mod answers;
mod faults;
mod formats;
mod fuzz;
mod limits;
mod plain;
mod refusals;
mod support;
