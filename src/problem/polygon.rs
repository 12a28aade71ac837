//! Polygon's full packages.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use super::scoring::resolve_requirements;
use super::{
    Case, Group, Jury, Member, Problem, Expectation, Running, Scale, ScoreRule, AuthorSolution, TimeLimit,
    ValidatorArguments, existing, plain_file_name,
};
use crate::files;
use crate::outcome::Severity;
use crate::text::{self, Encoding};

/// The `n` of `_pc(n)` that gives full marks.
const FULL_PARTIAL: f64 = 200.0;

pub fn read(problem: &mut Problem, path: &Path, encoding: &'static Encoding) -> Result<()> {
    let source = text::read(path, encoding)?.text;
    let read = |problem: &mut Problem| {
        let document = Document::parse(&source)?;
        let root = document.root_element();
        let names = all(root, "names/name");
        let title = names
            .iter()
            .find(|name| name.attribute("language") == Some("english"))
            .or(names.first());
        problem.title = title
            .and_then(|name| name.attribute("value"))
            .unwrap_or(&problem.name)
            .to_owned();
        read_jury(problem, root)?;
        read_tests(problem, root)?;
        read_solutions(problem, root)
    };
    read(problem).with_context(|| path.display().to_string())
}

fn all<'a, 'b>(node: Node<'a, 'b>, path: &str) -> Vec<Node<'a, 'b>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect()
    })
}

fn value<T: std::str::FromStr>(node: Node, tag: &str) -> Result<T> {
    all(node, tag)
        .first()
        .and_then(|found| found.text()?.trim().parse().ok())
        .with_context(|| format!("<{tag}> is missing or malformed"))
}

fn source_path(folder: &Path, source: Node) -> Result<PathBuf> {
    existing(
        folder,
        source.attribute("path").context("a <source> has no path")?,
    )
}

fn read_jury(problem: &mut Problem, root: Node) -> Result<()> {
    let sources = |path| {
        all(root, path)
            .into_iter()
            .map(|source| source_path(&problem.folder, source))
            .collect::<Result<Vec<_>>>()
    };
    if let Some(kind) = all(root, "assets/checker")
        .iter()
        .find_map(|checker| checker.attribute("type").filter(|kind| *kind != "testlib"))
    {
        bail!("a checker of type `{kind}` is not supported");
    }
    ensure!(
        all(root, "files/resources/file/assets/asset")
            .iter()
            .all(|asset| asset.attribute("name") != Some("solution")),
        "graders that are compiled with the solution are not supported"
    );
    problem.jury = Jury {
        checkers: sources("assets/checker/source")?,
        interactor: sources("assets/interactor/source")?.pop(),
        validators: [
            sources("assets/validators/validator/source")?,
            sources("assets/validator/source")?,
        ]
        .concat(),
        ..Jury::default()
    };
    if problem
        .jury
        .interactor
        .as_deref()
        .is_some_and(asks_testlib_for_group)
    {
        problem
            .caveat("the interactor asks for its group, but testlib's interactors refuse `--group`, so it gets none");
    }
    Ok(())
}

fn asks_testlib_for_group(source: &Path) -> bool {
    text::read(source, text::UTF_8)
        .is_ok_and(|file| file.text.contains("testlib.h") && file.text.contains("getGroup("))
}

/// Fills a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts = pattern
        .split_once('%')
        .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.with_context(|| format!("the pattern `{pattern}` has no number"))?;
    Ok(format!(
        "{before}{number:0width$}{after}",
        width = width.parse().unwrap_or(0)
    ))
}

fn read_tests(problem: &mut Problem, root: Node) -> Result<()> {
    let judging = *all(root, "judging")
        .first()
        .context("there is no <judging>")?;
    ensure!(
        judging
            .attribute("run-count")
            .is_none_or(|count| count == "1"),
        "problems that run a solution twice are not supported"
    );
    let (testsets, others): (Vec<Node>, Vec<Node>) = all(judging, "testset")
        .into_iter()
        .partition(|set| set.attribute("name") == Some("tests"));
    let testset = *testsets
        .first()
        .context("there is no testset named `tests`")?;
    for other in others {
        problem.caveat(format!(
            "the testset `{}` is not used",
            other.attribute("name").unwrap_or_default()
        ));
    }
    problem.time_limit =
        TimeLimit::Seconds(f64::from(value::<u32>(testset, "time-limit")?) / 1000.0);
    let file = |attribute| {
        plain_file_name(judging.attribute(attribute).map(str::to_owned)).context(attribute)
    };
    problem.running = Running {
        memory_mib: value::<u64>(testset, "memory-limit")? >> 20,
        output_mib: 256,
        input_file: file("input-file")?,
        output_file: file("output-file")?,
    };
    let tests = all(testset, "tests/test");
    for number in 1..=value(testset, "test-count")? {
        let [input, answer] = ["input-path-pattern", "answer-path-pattern"].map(|tag| {
            let found = existing(
                &problem.folder,
                &numbered(&value::<String>(testset, tag)?, number)?,
            );
            found.context("only full packages are supported; download one with its generated tests")
        });
        let attribute = |name| tests.get(number - 1).and_then(|test| test.attribute(name));
        let mut case = Case {
            input: input?,
            answer: Some(answer?),
            worth: attribute("points").map_or(Ok(0.0), str::parse)?,
            ..Case::default()
        };
        case.name = files::name_of(&case.input);
        case.rules.is_public = attribute("sample") == Some("true");
        let options = placing_options(attribute("group"));
        if attribute("group").is_some() {
            case.rules.checker_arguments = options.clone();
        }
        case.validator_arguments = vec![ValidatorArguments {
            validator: None,
            words: options,
        }];
        problem.cases.push(case);
    }
    read_groups(problem, testset, &tests)?;
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    for (index, case) in problem.cases.iter_mut().enumerate() {
        let points = if is_percent {
            100.0
        } else {
            points_at_stake(index, case, &problem.scoring)
        };
        case.rules.scale = Scale {
            points,
            partial: FULL_PARTIAL,
        };
    }
    Ok(())
}

/// Tells a testlib program where a test stands.
fn placing_options(group: Option<&str>) -> Vec<String> {
    let group = group.into_iter().flat_map(|group| ["--group", group]);
    ["--testset", "tests"]
        .into_iter()
        .chain(group)
        .map(str::to_owned)
        .collect()
}

/// A test's own points or, if it has none, those of the all-or-nothing group that it is in.
fn points_at_stake(index: usize, case: &Case, scoring: &Group) -> f64 {
    if case.worth > 0.0 {
        return case.worth;
    }
    let subgroups = scoring.members.iter().filter_map(|member| match member {
        Member::Group(group) => Some(group),
        Member::Case(_) => None,
    });
    let stake = |group: &Group| match group.score {
        ScoreRule::AllOrNothing(points) if group.cases().contains(&index) => Some(points),
        _ => None,
    };
    subgroups.chain([scoring]).find_map(stake).unwrap_or(0.0)
}

fn read_groups(problem: &mut Problem, testset: Node, tests: &[Node]) -> Result<()> {
    let count = problem.cases.len();
    let (mut groups, mut required, mut loose, mut total) =
        (Vec::new(), Vec::new(), Vec::from_iter(0..count), 0.0);
    for group in all(testset, "groups/group") {
        let name = group.attribute("name").unwrap_or_default();
        let cases: Vec<usize> = loose
            .extract_if(.., |case| {
                tests.get(*case).and_then(|test| test.attribute("group")) == Some(name)
            })
            .collect();
        let of_cases: f64 = cases.iter().map(|&case| problem.cases[case].worth).sum();
        let (rule, points) = match group.attribute("points-policy") {
            Some("complete-group") => {
                let points = group.attribute("points").map_or(Ok(of_cases), str::parse)?;
                (ScoreRule::AllOrNothing(points), points)
            }
            Some("each-test") | None => (ScoreRule::Sum, of_cases),
            Some(other) => bail!("the points policy `{other}` is not supported"),
        };
        total += points;
        groups.push(Group::of_cases(name, cases, rule));
        required.push(
            all(group, "dependencies/dependency")
                .iter()
                .filter_map(|dependency| dependency.attribute("group"))
                .map(str::to_owned)
                .collect(),
        );
    }
    resolve_requirements(&mut groups, &required)?;
    total += loose
        .iter()
        .map(|&case| problem.cases[case].worth)
        .sum::<f64>();
    groups.push(Group::of_cases("", loose, ScoreRule::Sum));
    (problem.scoring, problem.max_score) = if total > 0.0 {
        (Group::of_groups(groups), total)
    } else {
        (
            Group::of_cases("", 0..count, ScoreRule::AllOrNothing(100.0)),
            100.0,
        )
    };
    Ok(())
}

fn read_solutions(problem: &mut Problem, root: Node) -> Result<()> {
    for solution in all(root, "assets/solutions/solution") {
        let source = *all(solution, "source")
            .first()
            .context("a <solution> has no <source>")?;
        let (path, tag) = (
            source_path(&problem.folder, source)?,
            solution.attribute("tag").unwrap_or_default(),
        );
        let name = format!("{tag}/{}", files::name_of(&path));
        let language = source
            .attribute("type")
            .filter(|kind| ["python.2", "python.pypy2"].contains(kind))
            .map(|_| "python2".to_owned());
        match Expectation::named(tag) {
            Some(rule) => problem.add_solution(AuthorSolution {
                name,
                path,
                language,
                rules: vec![rule],
                ..AuthorSolution::default()
            }),
            None => problem.note(
                Severity::Warning,
                format!("{name} is not run: the tag `{tag}` is not supported"),
            ),
        }
    }
    Ok(())
}
