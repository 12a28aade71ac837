//! The times between which a limit must lie, and the limits that they suggest.

use std::fmt;

/// A limit should be this many times the slowest accepted run.
const HEADROOM: f64 = 2.0;
/// A solution that must be too slow should take this many times the limit, or this much longer.
const MISS_FACTOR: f64 = 1.5;
const MISS_SECONDS: f64 = 2.0;

/// A solution's slowest case, without its language's factor.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedRun {
    pub solution: String,
    pub seconds: f64,
}

impl TimedRun {
    /// The highest limit that it clearly misses. Runs are stopped once they clearly miss theirs.
    pub fn clearly_misses(&self) -> f64 {
        (self.seconds / MISS_FACTOR).max(self.seconds - MISS_SECONDS)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TimeMargins {
    pub slowest_accepted: TimedRun,
    /// Of the solutions that must be too slow.
    pub fastest_slow: Option<TimedRun>,
    pub limit: f64,
    pub is_derived: bool,
}

impl TimeMargins {
    pub fn is_tight(&self) -> bool {
        !self.is_derived && self.slowest_accepted.seconds * HEADROOM > self.limit
    }

    /// In the roundest numbers that fit.
    fn suggestion(&self) -> String {
        let lowest = |steps_a_second: f64| {
            let steps = self.slowest_accepted.seconds * HEADROOM * steps_a_second;
            steps.ceil().max(1.0) / steps_a_second
        };
        let Some(slow) = &self.fastest_slow else {
            return format!("suggested time limit: {} s or more", lowest(2.0));
        };
        let highest = (slow.clearly_misses() * 10.0).floor() / 10.0;
        match [lowest(2.0), lowest(10.0)]
            .into_iter()
            .find(|low| *low < highest)
        {
            Some(lowest) => format!("suggested time limit: {lowest} s to {highest} s"),
            None if lowest(10.0) == highest => format!("suggested time limit: {highest} s"),
            None if slow.clearly_misses() >= self.limit => {
                format!(
                    "suggested time limit: {} s or more, if that one still misses it",
                    lowest(2.0)
                )
            }
            None => "no time limit parts them safely, so the cases should be harder".to_owned(),
        }
    }
}

impl fmt::Display for TimeMargins {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (TimedRun { solution, seconds }, limit) = (&self.slowest_accepted, self.limit);
        if self.is_tight() {
            write!(out, "thin margin: ")?;
        }
        write!(
            out,
            "the slowest accepted run takes {seconds:.3} s ({solution})"
        )?;
        if self.is_derived {
            write!(out, ", which gives a time limit of {limit} s")?;
        }
        if let Some(slow @ TimedRun { solution, seconds }) = &self.fastest_slow {
            let was_stopped = slow.clearly_misses() >= limit;
            let bound = if was_stopped { "at least " } else { "" };
            write!(
                out,
                ", and the fastest slow solution {bound}{seconds:.3} s ({solution})"
            )?;
        }
        if self.is_derived && self.fastest_slow.is_none() {
            return Ok(());
        }
        write!(out, "; {} (it is {limit} s)", self.suggestion())
    }
}

#[test]
fn the_suggestion_lies_between_the_two_runs() {
    let run = |seconds| TimedRun {
        solution: String::new(),
        seconds,
    };
    for (accepted, slow, suggestion) in [
        (0.3, None, "1 s or more"),
        (0.01, Some(3.01), "0.5 s to 2 s"),
        (0.04, Some(0.5), "0.1 s to 0.3 s"),
        (0.3, Some(0.5), "no time limit"),
        (1.4, Some(3.01), "3 s or more, if"),
    ] {
        let margins = TimeMargins {
            slowest_accepted: run(accepted),
            fastest_slow: slow.map(run),
            limit: 2.0,
            is_derived: false,
        };
        assert!(margins.suggestion().contains(suggestion), "{margins}");
    }
}
