//! A language as it is installed on this host.

mod glob;
mod installed;
mod libraries;
mod locate;

pub use installed::Toolchain;
pub use locate::locate;
