//! Inputs and answers as text.

mod alphabet;
mod cursor;
mod input_format;
mod output_format;
mod read;
mod read_grid;
mod scanner;
mod template;
mod write;

pub use alphabet::{Alphabet, Meaning};
pub use cursor::Cursor;
pub use input_format::{Cases, Field, InputFormat, List, NamedNumber, Style};
pub use output_format::{Marking, OutputFormat, Slip};
pub use read::{Input, read};
pub use scanner::ReadError;
pub use template::{Number, Piece, Slot, parse};
pub use write::{symbols, write, write_rows};
