//! Work that is done at most once, even if it fails.

use std::sync::OnceLock;

use anyhow::Result;

use crate::text::Diagnostic;

/// A failure is kept, so that every caller gets the same cause.
pub struct Memo<T>(OnceLock<Result<T, Diagnostic>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(OnceLock::new())
    }
}

impl<T> Memo<T> {
    /// Other callers wait meanwhile, so `make` must not use rayon: it could pick up one of them.
    pub fn get_or_try(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let made = self
            .0
            .get_or_init(|| make().map_err(|error| Diagnostic::of(&error)));
        made.as_ref().map_err(|cause| cause.clone().into())
    }

    /// The value, if it has been made.
    pub fn get(&self) -> Option<&T> {
        self.0.get()?.as_ref().ok()
    }
}
