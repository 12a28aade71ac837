pub mod cache;
pub mod files;
pub mod maze;
pub mod outcome;
pub mod text;
