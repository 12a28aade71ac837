//! Exit codes.

#[derive(Clone, Copy)]
pub enum Status {
    /// Whatever the contestants' verdicts were.
    Done = 0,
    CheckFailed = 1,
    Incomplete = 2,
}

impl Status {
    pub fn of(is_incomplete: bool, has_failed_check: bool) -> Status {
        if is_incomplete {
            Status::Incomplete
        } else if has_failed_check {
            Status::CheckFailed
        } else {
            Status::Done
        }
    }
}
