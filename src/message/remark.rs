//! What teachers and authors are told of a problem or a run, and its words.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::shortfall::Shortfall;
use super::time_margins::TimeMargins;
use super::untidiness::Untidiness;
use super::value::Message;
use super::words::as_words;
use crate::text::{Diagnostic, Place, some_of};

/// What a finding says.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    // Of a run.
    NoSubmissions {
        source: PathBuf,
    },
    NobodysPrograms {
        layout: String,
        files: Vec<String>,
    },
    MayBeAClass {
        name: String,
        layout: String,
    },
    HostsDiffered {
        topic: String,
        values: Vec<String>,
    },

    NobodyIsLate,
    AdjustmentNamesNoProblem {
        origin: String,
        problems: Vec<String>,
    },

    // Of folders.
    InNoProblem {
        file: PathBuf,
    },
    SettingsMayBeTooDeep {
        folder: PathBuf,
    },
    NotAProblem {
        path: PathBuf,
    },
    MayBeOneProblem {
        folder: PathBuf,
    },

    // Of settings.
    OtherSettingsApply {
        file: PathBuf,
        used: PathBuf,
    },
    DefaultsApply {
        file: PathBuf,
        expected: PathBuf,
    },
    UnsupportedKey {
        file: PathBuf,
        key: String,
    },
    NoTestlib {
        program: PathBuf,
    },
    LimitsAreOnTheSite {
        file: PathBuf,
    },
    ForeignSettings {
        file: PathBuf,
        judge: String,
    },
    UngroupedCases {
        cases: Vec<String>,
    },
    PointsNotUsed {
        total: f64,
    },
    NoTimeLimit {
        used: f64,
    },

    // Of packages.
    TwoTimeLimits {
        used: f64,
        stated: f64,
    },
    UnboundedScores,
    NotInLegacyFormat {
        file: PathBuf,
    },
    SelfChecksNotRun {
        folder: String,
    },
    DataNotUsed {
        folder: String,
    },
    DataSettingsNotRead {
        files: Vec<String>,
    },
    ValidatorNotUsed,
    InteractorGetsNoGroup,
    TestsetNotUsed {
        name: String,
    },
    UnsupportedTag {
        solution: String,
        tag: String,
    },

    // Of cases.
    NoCases {
        folder: PathBuf,
    },
    ChecksAreCases {
        folder: PathBuf,
    },
    OddlyNamed {
        files: Vec<String>,
    },
    AnswerWithoutInput {
        file: PathBuf,
    },
    InvalidInput {
        input: String,
        objection: String,
    },
    BrokenPromise {
        input: String,
        fault: String,
    },
    UntidyInputs {
        flaw: Untidiness,
        files: Vec<String>,
    },
    DuplicateInputs {
        pairs: Vec<String>,
    },
    NoCounterexamples {
        cause: String,
    },
    CommonAnswer {
        answer: String,
        count: usize,
        total: usize,
    },
    UncaughtMistake {
        mistake: String,
        orders: Vec<String>,
    },

    // Of the author's programs.
    NoAcceptedSolution,
    NoExpectation {
        solutions: Vec<String>,
    },
    NotRun {
        program: String,
        cause: String,
    },
    Unexpected {
        solution: String,
        shortfall: Shortfall,
    },
    AnswersComeFrom {
        solution: String,
    },
    RejectedAnswers {
        files: Vec<String>,
        objection: String,
    },
    UnsteadyGenerator {
        input: String,
    },
    TimeMargins {
        margins: TimeMargins,
    },
    Slower {
        solution: String,
        /// `None` for the sum of all.
        case: Option<String>,
        before_ms: f64,
        now_ms: f64,
    },
    BarelyTooSlow {
        solution: String,
        seconds: f64,
        limit: f64,
    },

    // Worded elsewhere.
    Error {
        cause: Diagnostic,
    },
    Quoted {
        message: Message,
    },
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoSubmissions { source } => {
                write!(out, "there are no submissions in {}", source.display())
            }
            Self::NobodysPrograms { layout, files } => write!(
                out,
                "in the {layout} layout these are nobody's: {}",
                some_of(files)
            ),
            Self::MayBeAClass { name, layout } => write!(
                out,
                "{name} is graded as one student; if it is a class, give --layout {layout}"
            ),
            Self::HostsDiffered { topic, values } => write!(
                out,
                "the hosts differed in their {topic}: {}",
                values.join("; ")
            ),
            Self::AdjustmentNamesNoProblem { origin, problems } => write!(
                out,
                "{origin}: rows without a problem are applied to {}; fill in the column `problem`, so that they cannot reach another lab",
                some_of(problems)
            ),
            Self::NobodyIsLate => write!(
                out,
                "--late-penalty changes nothing, as nobody is known to be late; Canvas's download, an English Moodle worksheet or the column `late` of --adjustments can say who is"
            ),
            Self::InNoProblem { file } => write!(
                out,
                "{} is not read: it is in no problem's folder",
                file.display()
            ),
            Self::SettingsMayBeTooDeep { folder } => write!(
                out,
                "{} is read as a problem; does its problem.toml belong one folder up?",
                folder.display()
            ),
            Self::NotAProblem { path } => write!(
                out,
                "{} holds no cases, and is not taken for a problem",
                path.display()
            ),
            Self::MayBeOneProblem { folder } => write!(
                out,
                "{} is read as a folder of problems; if it is one problem, put a problem.toml in it",
                folder.display()
            ),
            Self::OtherSettingsApply { file, used } => write!(
                out,
                "{} is not read: the settings come from {} alone",
                file.display(),
                used.display()
            ),
            Self::DefaultsApply { file, expected } => write!(
                out,
                "{} is not read: the defaults apply; settings belong in {}",
                file.display(),
                expected.display()
            ),
            Self::UnsupportedKey { file, key } => write!(
                out,
                "{}: `{key}` is not supported, and has no effect",
                file.display()
            ),
            Self::NoTestlib { program } => write!(
                out,
                "{} needs testlib.h, which its own judge supplies; unless it is installed here, put it in the folder of problems",
                program.display()
            ),
            Self::LimitsAreOnTheSite { file } => write!(
                out,
                "DMOJ keeps limits on its site, so 2 s and 256 MiB are used; `time_limit` (seconds) and `memory_limit` (KiB) in {} overrule that",
                file.display()
            ),
            Self::ForeignSettings { file, judge } => write!(
                out,
                "{} is in the format of {judge}, which is not read, so its points and limits do not apply; write them in problem.toml",
                file.display()
            ),
            Self::UngroupedCases { cases } => write!(
                out,
                "these cases are in no group, and so earn nothing: {}",
                some_of(cases)
            ),
            Self::PointsNotUsed { total } => {
                write!(out, "`points` is not used: the groups add up to {total}")
            }
            Self::NoTimeLimit { used } => write!(
                out,
                "there is no time limit, and no accepted solution runs here to derive one from; {used} s is used"
            ),
            Self::TwoTimeLimits { used, stated } => write!(
                out,
                "DOMjudge's time limit of {used} s is used, but problem.yaml says {stated} s"
            ),
            Self::UnboundedScores => write!(
                out,
                "scores have no known maximum, so no gradebook can scale them; give `range` or `max_score` a bound"
            ),
            Self::NotInLegacyFormat { file } => write!(
                out,
                "{} is not supported in the legacy format, and is not read",
                file.display()
            ),
            Self::SelfChecksNotRun { folder } => write!(
                out,
                "the self-checks in data/{folder} are not supported, and were not run"
            ),
            Self::DataNotUsed { folder } => write!(
                out,
                "data/{folder} is not used: cases belong in data/sample and data/secret"
            ),
            Self::DataSettingsNotRead { files } => write!(
                out,
                "these settings in data/ are not supported in this version of the format, and are not read: {}",
                some_of(files)
            ),
            Self::ValidatorNotUsed => write!(
                out,
                "the output validator is not used, because problem.yaml does not say `validation: custom`"
            ),
            Self::InteractorGetsNoGroup => write!(
                out,
                "the interactor asks for its group, but testlib's interactors refuse `--group`, so it gets none"
            ),
            Self::TestsetNotUsed { name } => write!(out, "the testset `{name}` is not used"),
            Self::UnsupportedTag { solution, tag } => write!(
                out,
                "{solution} is not run: the tag `{tag}` is not supported"
            ),
            Self::NoCases { folder } => write!(
                out,
                "{} has no cases (such as 1.in with 1.ans)",
                folder.display()
            ),
            Self::ChecksAreCases { folder } => write!(
                out,
                "{} holds answers, so its files are graded as cases; rename it, or remove the answers to test the validator",
                folder.display()
            ),
            Self::OddlyNamed { files } => write!(
                out,
                "not used as cases, being named unlike the others: {}",
                some_of(files)
            ),
            Self::AnswerWithoutInput { file } => {
                write!(out, "{} has no input beside it", file.display())
            }
            Self::InvalidInput { input, objection } => write!(out, "{input} {objection}"),
            Self::BrokenPromise { input, fault } => write!(out, "{input}: {fault}"),
            Self::UntidyInputs { flaw, files } => {
                write!(out, "untidy inputs, which {flaw}: {}", some_of(files))
            }
            Self::DuplicateInputs { pairs } => write!(out, "duplicate inputs: {}", some_of(pairs)),
            Self::NoCounterexamples { cause } => write!(
                out,
                "the search for counterexamples failed, which changes no score: {cause}"
            ),
            Self::CommonAnswer {
                answer,
                count,
                total,
            } => write!(
                out,
                "a program that always prints the same answer, {answer}, passes {count} of the {total} cases; `mazejudge gen` adds others"
            ),
            Self::UncaughtMistake { mistake, orders } => write!(
                out,
                "no case catches the mistake {mistake}{}; `mazejudge gen` adds cases that do",
                in_orders(orders)
            ),
            Self::NoAcceptedSolution => write!(out, "there is no accepted solution"),
            Self::NoExpectation { solutions } => write!(
                out,
                "not run, because no folder or tag says what they must get: {}",
                some_of(solutions)
            ),
            Self::NotRun { program, cause } => write!(out, "{program} is not run: {cause}"),
            Self::Unexpected {
                solution,
                shortfall: shortfall @ Shortfall::WrongScore { .. },
            } => write!(out, "{solution}: {shortfall}"),
            Self::Unexpected {
                solution,
                shortfall,
            } => write!(out, "{solution} {shortfall}"),
            Self::AnswersComeFrom { solution } => {
                write!(out, "the answers of generated cases come from {solution}")
            }
            Self::RejectedAnswers { files, objection } => write!(
                out,
                "the checker rejects these stored answers: {} ({objection})",
                some_of(files)
            ),
            Self::UnsteadyGenerator { input } => write!(
                out,
                "{input} makes another input each time, so hosts would differ; the generator must use the seed that it is given"
            ),
            Self::TimeMargins { margins } => write!(out, "{margins}"),
            Self::Slower {
                solution,
                case,
                before_ms,
                now_ms,
            } => {
                let scope = case
                    .as_ref()
                    .map_or("in all".to_owned(), |case| format!("on case {case}"));
                write!(
                    out,
                    "{solution} got slower {scope}: {before_ms:.0} ms in the baseline, and now {now_ms:.0} ms at best"
                )
            }
            Self::BarelyTooSlow {
                solution,
                seconds,
                limit,
            } => write!(
                out,
                "thin margin: {solution} takes only {seconds:.3} s, against a limit of {limit} s"
            ),
            Self::Error { cause } => write!(out, "{cause}"),
            Self::Quoted { message } => write!(out, "{message}"),
        }
    }
}

impl Remark {
    pub fn error(error: &anyhow::Error) -> Remark {
        Remark::Error {
            cause: Diagnostic::of(error),
        }
    }

    pub fn place(&self) -> Option<&Place> {
        match self {
            Remark::Error { cause } => cause.place.as_ref(),
            _ => None,
        }
    }
}

/// A results file holds only the words.
impl Serialize for Remark {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Remark {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Remark, D::Error> {
        as_words::deserialize(source).map(|message| Remark::Quoted { message })
    }
}

fn in_orders(orders: &[String]) -> String {
    if orders.is_empty() {
        String::new()
    } else {
        format!(" (in the order {})", some_of(orders))
    }
}
