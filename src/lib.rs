pub mod cache;
pub mod files;
pub mod maze;
pub mod outcome;
pub mod program;
pub mod sandbox;
pub mod text;
