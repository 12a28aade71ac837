//! The plan, as `grade --dry-run` shows it.

use crate::intake::{Plan, StudentPlan, Submission, When, Work};
use crate::message::Remark;
use crate::outcome::Ungraded;
use crate::problem::LoadedProblem;
use crate::text::{plural, some_of, visible};

pub fn render(plan: &Plan, problems: &[LoadedProblem], warnings: &[Remark]) -> String {
    let mut lines = vec![format!(
        "Layout: {} (--layout overrules it)",
        plan.layout.name()
    )];
    for planned in &plan.students {
        lines.extend(student(planned, problems));
    }
    if !plan.strays.is_empty() {
        lines.extend([String::new(), "Nobody's files".to_owned()]);
        lines.extend(plan.strays.iter().map(not_graded));
    }
    lines.push(String::new());
    for problem in problems {
        let caveats = problem
            .findings
            .caveats
            .iter()
            .map(|caveat| &caveat.message);
        lines.extend(caveats.map(|caveat| format!("warning: {}: {caveat}", problem.name)));
        if let Err(cause) = &problem.problem {
            lines.push(format!("error: {}: {cause}", problem.name));
        }
    }
    lines.extend(
        warnings
            .iter()
            .chain(&plan.warnings)
            .map(|warning| format!("warning: {warning}")),
    );
    let submissions = plan
        .students
        .iter()
        .flat_map(|planned| &planned.submissions);
    let to_grade = submissions
        .clone()
        .filter(|submission| !matches!(submission.work, Work::Nothing))
        .count();
    let to_review = submissions.filter(|submission| {
        submission
            .review
            .as_ref()
            .is_some_and(|review| review.when == When::Always)
    });
    lines.push(format!(
        "{}, {} to grade, {} to review. Nothing was run.",
        plural(plan.students.len(), "student"),
        plural(to_grade, "submission"),
        to_review.count()
    ));
    lines.iter().map(|line| visible(line) + "\n").collect()
}

fn student(planned: &StudentPlan, problems: &[LoadedProblem]) -> Vec<String> {
    let late = if planned.student.late { " (late)" } else { "" };
    let mut lines = vec![String::new(), format!("{}{late}", planned.student.name)];
    for (submission, problem) in planned.submissions.iter().zip(problems) {
        lines.push(format!(
            "  {}: {}",
            problem.name,
            what_is_graded(submission)
        ));
        lines.extend(submission.review.iter().map(|review| match review.when {
            When::Always => format!("    review: {}", review.cause),
            When::ItFails => format!("    review if it fails: {}", review.cause),
            When::NoCasePasses => format!("    review if it passes no case: {}", review.cause),
        }));
    }
    lines.extend(planned.ungraded.iter().map(not_graded));
    lines
}

fn what_is_graded(submission: &Submission) -> String {
    let Submission {
        work, used, reason, ..
    } = submission;
    match (work, &used[..]) {
        (Work::Nothing, _) if submission.review.is_some() => {
            "nothing that can be graded".to_owned()
        }
        (Work::Nothing, _) => "nothing handed in".to_owned(),
        (Work::Settled(verdict, cause), []) => format!("{verdict}: {cause}"),
        (Work::Settled(verdict, cause), _) => format!("{} gets {verdict}: {cause}", some_of(used)),
        (Work::Program(_), [entry, helpers @ ..]) if !helpers.is_empty() => {
            format!("{entry} ({reason}), with {}", helpers.join(", "))
        }
        _ => format!("{} ({reason})", used.join(", ")),
    }
}

fn not_graded(file: &Ungraded) -> String {
    format!("  not graded: {} ({})", file.file, file.reason)
}
