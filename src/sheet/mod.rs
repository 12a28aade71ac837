//! Files that spreadsheets save, in any encoding and with any separator.

mod cells;
pub mod number;

pub use cells::{Edit, Row, Sheet};
