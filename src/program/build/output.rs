//! What compiling left, in the form that is cached.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::program::built::{Built, BuiltFile, Program};
use crate::program::source::BuildPlan;
use crate::program::toolchain::Toolchain;

#[derive(Serialize, Deserialize)]
pub struct Output {
    /// Empty if it failed.
    files: Vec<BuiltFile>,
    pub log: String,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Certainty {
    Certain,
    /// A limit was hit, which might go otherwise on another day.
    AtLimit,
    /// The log blames the host. A source can put such words there too.
    Suspect,
}

impl Output {
    pub(super) fn success(files: Vec<BuiltFile>, log: String) -> Output {
        Output {
            files,
            log,
            certainty: Certainty::Certain,
        }
    }

    pub(super) fn failure(log: String, certainty: Certainty) -> Output {
        Output {
            files: Vec::new(),
            log,
            certainty,
        }
    }

    pub(super) fn is_certain_failure(&self) -> bool {
        self.files.is_empty() && self.certainty == Certainty::Certain
    }

    pub(super) fn has_failed(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether a later try that ends so takes the place of the first failure.
    pub(super) fn ends_retries(&self) -> bool {
        !self.files.is_empty() || self.certainty == Certainty::Suspect
    }

    pub fn into_built(self, toolchain: &Arc<Toolchain>, plan: &Arc<BuildPlan>) -> Built {
        if self.files.is_empty() {
            return Built::Failed { log: self.log };
        }
        Built::Ready(Program {
            toolchain: toolchain.clone(),
            log: self.log,
            plan: plan.clone(),
            key: toolchain.plan_key(plan),
            files: self.files,
        })
    }
}
