//! What a reader has to say about a problem, whether or not it can read it.

use crate::message::Remark;
use crate::outcome::{Finding, Severity};

pub struct Findings {
    problem: String,
    /// Where it is not judged quite as its author wrote it. Both `grade` and `verify` say these.
    pub caveats: Vec<Finding>,
    /// About the way that it is laid out. Only `verify` says these.
    pub for_author: Vec<Finding>,
}

impl Findings {
    pub fn new(problem: &str) -> Findings {
        Findings {
            problem: problem.to_owned(),
            caveats: Vec::new(),
            for_author: Vec::new(),
        }
    }

    pub fn caveat(&mut self, remark: Remark) {
        self.caveats
            .push(Finding::new(Severity::Warning, &self.problem, remark));
    }

    pub fn add_caveats(&mut self, remarks: Vec<Remark>) {
        for remark in remarks {
            self.caveat(remark);
        }
    }

    pub fn tell_author(&mut self, severity: Severity, remark: Remark) {
        self.for_author
            .push(Finding::new(severity, &self.problem, remark));
    }
}
