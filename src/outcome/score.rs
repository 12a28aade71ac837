//! Points, and how they are rounded.

use std::fmt;

use serde::Serializer;

/// Points with their maximum, without which they cannot be rounded honestly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub earned: f64,
    pub out_of: f64,
}

impl Score {
    pub fn new(earned: f64, out_of: f64) -> Score {
        // Scores are stored to six decimals and maxima are not.
        let is_full = (earned - out_of).abs() < 1e-6;
        Score {
            earned: if is_full { out_of } else { earned },
            out_of,
        }
    }

    pub fn scaled_to(self, maximum: f64) -> Score {
        Score {
            earned: self.earned / self.out_of * maximum,
            out_of: maximum,
        }
    }

    /// To two decimals.
    pub fn shown(self) -> f64 {
        self.rounded(100.0)
    }

    /// For a narrow column: in whole points, unless those are too coarse for the maximum.
    pub fn shown_briefly(self) -> f64 {
        if self.out_of >= 10.0 && self.out_of.fract() == 0.0 {
            self.rounded(1.0)
        } else {
            self.shown()
        }
    }

    /// Every report rounds here. A score short of full marks never reaches what full marks show as.
    fn rounded(self, steps_per_point: f64) -> f64 {
        let mut steps = (self.earned * steps_per_point).round();
        if self.earned < self.out_of {
            let below_full = (self.out_of * steps_per_point).round() - 1.0;
            steps = steps.min(below_full.max(0.0));
        }
        // Adding zero turns -0 into 0.
        steps / steps_per_point + 0.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.shown().fmt(out)
    }
}

/// A maximum or a bound, with at most two decimals. What someone earned is shown as a [`Score`].
pub fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0 + 0.0).to_string()
}

pub(super) fn whole_or_decimal<S: Serializer>(score: &f64, out: S) -> Result<S::Ok, S::Error> {
    if score.fract() == 0.0 && score.abs() < 1e15 {
        out.serialize_i64(*score as i64)
    } else {
        out.serialize_f64(*score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_full_marks_show_as_full() {
        assert_eq!(Score::new(99.996, 100.0).to_string(), "99.99");
        assert_eq!(Score::new(99.6, 100.0).shown_briefly(), 99.0);
        assert_eq!(Score::new(0.6, 1.0).shown_briefly(), 0.6);
        assert_eq!(Score::new(99.9, 100.0).scaled_to(2.0).shown(), 1.99);
        assert_eq!(Score::new(33.332, 100.0 / 3.0).shown(), 33.32);
        assert_eq!(
            Score::new(33.333333, 100.0 / 3.0).scaled_to(10.0).shown(),
            10.0
        );
        assert_eq!(Score::new(66.666667, 100.0).shown(), 66.67);
    }
}
