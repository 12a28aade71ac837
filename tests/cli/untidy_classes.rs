//! Generated classes in every layout, with awkward names, wrappers and clutter. Every right program
//! must earn its marks, and no wrong one may be given another's.

use fastrand::Rng;

use crate::fixtures::{seven_zip, tar_gz, zip};
use crate::workspace::{Workspace, has};

const LAYOUTS: [&str; 7] = [
    "folders",
    "flat",
    "moodle",
    "canvas",
    "blackboard",
    "brightspace",
    "ilias",
];
const NAMES: [&str; 10] = [
    "max",
    "2021",
    "li.bak",
    ". Wulan",
    "Zoë O'Neil",
    "李四",
    "ann",
    "ann lee",
    "sum",
    "bo-ray",
];
/// Each set of problems has names that are prefixes of each other, or are students' too.
const PROBLEM_SETS: [&[&str]; 4] = [
    &["sum"],
    &["hw1", "hw11"],
    &["maze", "maze-2", "maze-count"],
    &["max", "sum"],
];

type Files = Vec<(String, Vec<u8>)>;

fn pick<'a>(random: &mut Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}

/// Returns the archive's ending and its bytes.
fn pack(random: &mut Rng, files: &Files) -> (&'static str, Vec<u8>) {
    let entries: Vec<(&str, &[u8])> = files
        .iter()
        .map(|(name, content)| (name.as_str(), &content[..]))
        .collect();
    match random.u8(..4) {
        0 => ("tar.gz", tar_gz(&entries)),
        1 => ("7z", seven_zip(&entries)),
        _ => ("zip", zip(&entries)),
    }
}

fn program(factor: usize) -> Vec<u8> {
    format!("print({factor} * int(input()))").into()
}

/// One student's files. The answer to the problem at place N is N + 2 times the input.
fn work(random: &mut Rng, problems: &[&str], is_right: bool, may_have_folders: bool) -> Files {
    let mut files = Files::new();
    for (place, problem) in problems.iter().enumerate() {
        let factor = if is_right { place + 2 } else { 0 };
        let name = match random.u8(..5) {
            0 => problem.to_uppercase(),
            1 => problem.replace('-', "_"),
            2 => format!("{problem} (1)"),
            3 if may_have_folders => format!("{problem}/main"),
            _ => (*problem).to_owned(),
        };
        if random.bool() && !name.contains('/') {
            files.push((
                format!("{name}.py"),
                format!("import shared\nshared.solve({factor})").into(),
            ));
        } else {
            files.push((format!("{name}.py"), program(factor)));
        }
    }
    files.push((
        "shared.py".into(),
        b"def solve(factor): print(factor * int(input()))".into(),
    ));
    let clutter = [
        "report.pdf",
        "hello.py",
        "draft.py",
        ".DS_Store",
        "old.rar",
        "ann_1_assignsubmission_file_x.py",
        "Lab_ann_attempt_2030-01-01-00-00-00_x.py",
        "1_2_3.py",
    ];
    files.extend(
        clutter
            .iter()
            .filter(|_| random.u8(..4) == 0)
            .map(|name| (name.to_string(), b"print(".into())),
    );
    files
}

/// The student's files as the layout names them, and the name that the student must get.
fn hand_in(
    random: &mut Rng,
    layout: &str,
    name: &str,
    id: usize,
    problems: &[&str],
    is_right: bool,
) -> (Files, String) {
    if layout == "flat" && problems.len() == 1 && random.bool() {
        return (
            vec![(format!("{name}.py"), program(if is_right { 2 } else { 0 }))],
            name.to_owned(),
        );
    }
    let is_packed = layout == "flat" || random.u8(..3) == 0;
    let mut files = work(
        random,
        problems,
        is_right,
        is_packed || ["folders", "moodle", "ilias"].contains(&layout),
    );
    if is_packed {
        let folder = pick(random, &["", "work/", "a/b/"]);
        files
            .iter_mut()
            .for_each(|(path, _)| path.insert_str(0, folder));
        let (ending, bytes) = pack(random, &files);
        // An archive that is named for one problem may hold the others too.
        let stem = if layout == "flat" {
            name
        } else {
            pick(random, &["code", problems[0]])
        };
        files = vec![(format!("{stem}.{ending}"), bytes)];
    }
    let word: String = name
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect();
    for (number, (path, _)) in files.iter_mut().enumerate() {
        *path = match layout {
            "folders" => format!("{name}/{path}"),
            "moodle" => format!("{name}_{id}_assignsubmission_file/{path}"),
            "canvas" if random.bool() => {
                format!(
                    "{word}_{id}_{}_{}",
                    9000 + 20 * id + number,
                    path.replacen(".py", "-1.py", 1)
                )
            }
            "canvas" => format!("{word}_{id}_{}_{path}", 9000 + 20 * id + number),
            "blackboard" => format!("Lab_1_{word}_attempt_2026-10-02-09-00-00_{path}"),
            "brightspace" => format!("{id}-900 - {name} - Oct 2, 2026 915 PM - {path}"),
            "ilias" => format!("Sheet 1/Submissions/{name}_X_{word}_{id}/{path}"),
            _ => continue,
        };
    }
    let student = match layout {
        "moodle" | "brightspace" => format!("{name} ({id})"),
        "canvas" => format!("{word} ({id})"),
        "blackboard" => word,
        "ilias" => format!("{name} X ({word})"),
        _ => name.to_owned(),
    };
    (files, student)
}

fn grade_a_class(workspace: &Workspace, seed: u64) {
    let random = &mut Rng::with_seed(seed);
    let (layout, set) = (
        LAYOUTS[seed as usize % LAYOUTS.len()],
        random.usize(..PROBLEM_SETS.len()),
    );
    let (mut class, mut expected) = (Files::new(), Vec::new());
    for (id, name) in (101..).zip(random.choose_multiple(NAMES, 4)) {
        let is_right = random.u8(..4) > 0;
        let (files, student) = hand_in(random, layout, name, id, PROBLEM_SETS[set], is_right);
        class.extend(files);
        let verdict = if is_right { "AC" } else { "WA" };
        expected.extend(
            PROBLEM_SETS[set]
                .iter()
                .map(|problem| format!("{student} {problem} {verdict}")),
        );
    }
    class.push((
        pick(
            random,
            &["handout.pdf", "starter.py", "index.html", "docs/README.md"],
        )
        .into(),
        Vec::new(),
    ));
    let mut source = format!("class-{seed}");
    if random.bool() {
        class
            .iter()
            .for_each(|(path, content)| workspace.write(&format!("{source}/{path}"), content));
    } else {
        let wrapper = pick(random, &["", "hw/", "Autumn 2026/max/", "a/b/c/"]);
        class
            .iter_mut()
            .for_each(|(path, _)| path.insert_str(0, wrapper));
        class.push(("__MACOSX/._x.py".into(), Vec::new()));
        let (ending, bytes) = pack(random, &class);
        source += &format!(".{ending}");
        workspace.write(&source, bytes);
    }
    let results = workspace.grade(
        &format!("--problems problems/{set} --submissions {source}"),
        0,
    );
    let mut got = results.rows(&["contestant", "problem", "verdict"]);
    got.sort();
    expected.sort();
    let paths: Vec<&String> = class.iter().map(|(path, _)| path).collect();
    assert_eq!(got, expected, "seed {seed}: {paths:#?}\n{}", results.said);
    assert_eq!(results.json["layout"], layout, "seed {seed}");
}

#[test]
fn every_right_program_earns_its_marks() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    for (set, problems) in PROBLEM_SETS.iter().enumerate() {
        for (place, problem) in problems.iter().enumerate() {
            workspace.problem(
                &format!("{set}/{problem}"),
                "",
                &[("1", "1", &(place + 2).to_string())],
            );
        }
    }
    let classes = std::env::var("CLASSES").map_or(70, |count| count.parse().unwrap());
    (0..classes).for_each(|seed| grade_a_class(&workspace, seed));
}
