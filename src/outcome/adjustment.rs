//! What a teacher changed about a score.

use serde::{Deserialize, Serialize};

use super::score::points;
use crate::message::{Message, Topic, as_words_if_any};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustment {
    /// What the cases earned.
    pub earned: f64,
    /// Takes the place of that, and of any late penalty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    pub add: f64,
    /// In percent of what was earned.
    pub late_penalty: f64,
    /// Whether the work was late, and is not to lose for it.
    pub is_excused: bool,
    pub is_file_chosen: bool,
    pub comment: String,
    /// The call for review that the score by hand has answered.
    #[serde(skip_serializing_if = "Option::is_none", with = "as_words_if_any")]
    pub review: Option<Message>,
}

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum AdjustmentNote {
    ScoredByHand { score: String },
    PointsAdded { points: String },
    PointsTaken { points: String },
    LatePenalty { percent: String, points: String },
    LatenessExcused,
    FileChosen,
    TeachersComment { comment: String },
}

impl Topic for AdjustmentNote {}

impl Adjustment {
    /// A penalty never takes a score below zero.
    pub fn applied_to(&self, earned: f64) -> f64 {
        let base = self.score.unwrap_or(earned - self.lost_for_lateness());
        let adjusted = (base + self.add).max(base.min(0.0));
        (adjusted * 1e6).round() / 1e6
    }

    fn lost_for_lateness(&self) -> f64 {
        if self.is_excused || self.score.is_some() {
            return 0.0;
        }
        self.earned.max(0.0) * self.late_penalty / 100.0
    }

    /// One for each change.
    pub fn notes(&self) -> Vec<Message> {
        use AdjustmentNote::*;
        let lost = self.lost_for_lateness();
        let notes = [
            self.is_file_chosen.then_some(FileChosen),
            self.score.map(|score| ScoredByHand {
                score: points(score),
            }),
            (lost > 0.0).then(|| LatePenalty {
                percent: points(self.late_penalty),
                points: points(lost),
            }),
            self.is_excused.then_some(LatenessExcused),
            (self.add > 0.0).then(|| PointsAdded {
                points: points(self.add),
            }),
            (self.add < 0.0).then(|| PointsTaken {
                points: points(-self.add),
            }),
            (!self.comment.is_empty()).then(|| TeachersComment {
                comment: self.comment.clone(),
            }),
        ];
        notes.into_iter().flatten().map(Message::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<AdjustmentNote>();
    }

    #[test]
    fn lateness_comes_off_what_was_earned_and_points_come_last() {
        for (score, add, is_excused, expected) in [
            (None, 0.0, false, 45.0),
            (None, 10.0, false, 55.0),
            (None, -60.0, false, 0.0),
            (None, 0.0, true, 50.0),
            (Some(80.0), -5.0, false, 75.0),
        ] {
            let adjustment = Adjustment {
                earned: 50.0,
                late_penalty: 10.0,
                score,
                add,
                is_excused,
                ..Adjustment::default()
            };
            assert_eq!(adjustment.applied_to(50.0), expected);
        }
    }
}
