//! Filling in the sheets of course platforms.
