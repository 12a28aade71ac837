//! `export`: kits for students, and ICPC packages.

use std::os::unix::fs::symlink;

use crate::fixtures::SUM_PY;
use crate::workspace::{JUDGE, Workspace, assert_has, has, project};

/// Every secret in these tests holds this, and no digest can.
const MARK: &str = "s3cret";
const PNG: &[u8] = b"\x89PNG\r\n";
/// Any two numbers with the given sum. Half the points if they are equal.
const SPLIT_CHECKER: &str = "import sys  # s3cret
total, parts = int(open(sys.argv[1]).read()), [int(word) for word in open(sys.argv[2]).read().split()]
if sum(parts) != total:
    sys.exit('wrong answer not the sum')
if parts[0] == parts[1]:
    print('points 0.5', file=sys.stderr)
    sys.exit(7)
";
const DOUBLING_INTERACTOR: &str = "import sys
number = int(open(sys.argv[1]).read().split()[0])
print(number, flush=True)
sys.exit(0 if int(input()) == 2 * number else 1)
";

/// Each file's name and content.
fn everything_in(workspace: &Workspace, folder: &str) -> String {
    let entries = walkdir::WalkDir::new(workspace.path(folder))
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    let describe = |entry: walkdir::DirEntry| {
        let content = std::fs::read(entry.path()).unwrap();
        format!(
            "{}\n{}\n",
            entry.path().display(),
            String::from_utf8_lossy(&content)
        )
    };
    files.map(describe).collect()
}

#[track_caller]
fn export_kit(workspace: &Workspace) -> String {
    let said = workspace.run("export p --to student kit", 0);
    let kit = everything_in(workspace, "kit");
    assert!(!kit.contains(MARK), "{kit}");
    said
}

#[track_caller]
fn try_on_kit(workspace: &Workspace, source: &str, code: i32) -> String {
    workspace.write("mine/p.py", source);
    workspace.run("test kit mine/p.py", code)
}

fn with_sample(settings: &str) -> Workspace {
    let workspace = Workspace::with_sum(settings);
    workspace.write_all(
        "problems/p",
        &[("sample.in", "2 2\n"), ("sample.ans", "4\n")],
    );
    workspace
}

fn with_split_checker() -> Workspace {
    let workspace = Workspace::new();
    let cases = [("sample", "4\n", ""), ("1", "10\n", "")];
    workspace.problem("p", "checker = 'check.py'", &cases);
    workspace.write("problems/p/check.py", SPLIT_CHECKER);
    workspace.write(
        "problems/p/submissions/accepted/a.py",
        "print(1, int(input()) - 1)",
    );
    workspace
}

fn with_interactor() -> Workspace {
    let workspace = Workspace::new();
    let cases = [("sample", "4 s3cret\n", ""), ("1", "10\n", "")];
    workspace.problem("p", "interactor = 'talk.py'", &cases);
    workspace.write("problems/p/talk.py", DOUBLING_INTERACTOR);
    workspace
}

/// Grades the programs on the problem and on its package. Both must give these verdicts and scores.
#[track_caller]
fn assert_graded_alike(workspace: &Workspace, programs: &[(&str, &str)]) {
    for (number, (source, _)) in programs.iter().enumerate() {
        workspace.write(&format!("submissions/s{number}/p.py"), source);
    }
    workspace.run("export p --to icpc icpc/p", 0);
    let expected: Vec<&str> = programs.iter().map(|(_, result)| *result).collect();
    let code = if expected.iter().any(|result| result.starts_with("JE")) {
        2
    } else {
        0
    };
    for folder in ["problems", "icpc"] {
        let results = workspace.grade(&format!("--problems {folder}"), code);
        let row = |result: &serde_json::Value| {
            format!(
                "{} {}",
                result["verdict"].as_str().unwrap(),
                result["score"].as_f64().unwrap()
            )
        };
        let rows: Vec<String> = results.all().iter().map(row).collect();
        assert_eq!(rows, expected, "{folder}\n{}", results.said);
    }
}

#[test]
fn a_kit_holds_no_secret_wherever_it_was_kept() {
    let workspace = with_sample(
        "seed = 4242424242 # s3cret\ngenerate = ['make.py s3cret']\ngenerator = 'make.py'\n\
         [[group]]\nname = 's3cret'\ncases = '[12s]*'\npoints = 100\n",
    );
    workspace.write_all(
        "problems/p",
        &[
            ("make.py", "print(1, 1) # s3cret"),
            ("s3cret.in", "s3cret"),
            ("s3cret.ans", "s3cret"),
            ("submissions/accepted/s3cret.py", SUM_PY),
            ("include/notes.txt", MARK),
            ("include/old/notes.txt", MARK),
            ("attachments/notes.txt", MARK),
            ("unused.svg", "<svg>s3cret</svg>"),
            (
                "statement.md",
                "---\nidea: s3cret\n---\n# Sum\n\nAdd $a_1 \\le 10^9$. <!-- s3cret\n\ns3cret -->\n\n[//]: # (s3cret)\n\n[^unused]: s3cret\n\n\
                 ![a grid](pictures/s3cret%201.png) <img src='pictures/s3cret 1.png'> [how](submissions/accepted/s3cret.py)\n",
            ),
        ],
    );
    workspace.write("problems/p/pictures/s3cret 1.png", PNG);
    assert_has(
        &export_kit(&workspace),
        &["links to submissions/accepted", "a kit with 1 sample"],
    );
    assert!(!everything_in(&workspace, "kit").contains("4242424242"));
    let page = workspace.read("kit/statement.html");
    assert_has(
        &page,
        &[
            "<h1>Sum</h1>",
            "a<sub>1</sub> ≤ 10<sup>9</sup>",
            "2 s",
            "256 MiB",
            "2 2\n",
        ],
    );
    assert_eq!(
        page.matches("data:image/png;base64,iVBORw0K").count(),
        2,
        "{page}"
    );
}

#[test]
fn a_secret_among_the_handouts_stops_the_export() {
    let workspace = with_sample("");
    workspace.write("problems/p/submissions/accepted/a.py", SUM_PY);
    let refusal = || workspace.run("export p --to student kit", 2);
    workspace.write("problems/p/include/python/copy.py", SUM_PY);
    assert_has(&refusal(), &["copy.py, which is the same as"]);
    std::fs::remove_file(workspace.path("problems/p/include/python/copy.py")).unwrap();
    let link = workspace.path("problems/p/include/python/data.txt");
    symlink("../../2.ans", &link).unwrap();
    assert_has(&refusal(), &["data.txt", "2.ans"]);
    std::fs::remove_file(link).unwrap();
    workspace.write("problems/p/statement.md", "Look:\n\n![](2.in)\n");
    assert_has(&refusal(), &["statement.md:3", "2.in is no PNG"]);
    assert!(!workspace.path("kit").exists());
}

#[test]
fn a_kit_judges_by_the_problems_rules() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = with_sample(
        "tolerance = 0.01\nforbid = ['sum']\nlanguages = ['python']\noutput_file = 'out.txt'",
    );
    let driver =
        "from work import add\nprint(add(*map(int, input().split())), file=open('out.txt', 'w'))\n";
    workspace.write("problems/p/include/python/main.py", driver);
    export_kit(&workspace);
    try_on_kit(&workspace, "def add(a, b): return a + b + 0.001", 0);
    try_on_kit(&workspace, "def add(a, b): return a + b + 0.1", 1);
    assert_has(
        &try_on_kit(&workspace, "def add(a, b): return sum([a, b])", 1),
        &["CE"],
    );
}

#[test]
fn a_mazes_kit_takes_any_shortest_path() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let settings = "[maze] # s3cret\nopen = '.'\nwall = '#'";
    workspace.problem("p", settings, &[("sample", "2 2\n..\n..\n", "")]);
    export_kit(&workspace);
    try_on_kit(&workspace, "print(2, 'DR')", 0);
    try_on_kit(&workspace, "print(2, 'RD')", 0);
    try_on_kit(&workspace, "print(2, 'RR')", 1);
}

#[test]
fn a_kit_without_its_checker_calls_no_output_wrong() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = with_split_checker();
    assert_has(&export_kit(&workspace), &["--with-checker"]);
    try_on_kit(&workspace, "print(' 1\\n3')", 0);
    assert_has(
        &try_on_kit(&workspace, "print(3, 1)", 2),
        &["may be right too"],
    );

    workspace.write("problems/p/solve.py", "# not imported");
    let said = workspace.run("export p --to student kit --with-checker", 0);
    assert_has(&said, &["students can read checker/check.py\n"]);
    try_on_kit(&workspace, "print(3, 1)", 0);
    try_on_kit(&workspace, "print(3, 2)", 1);
    export_kit(&workspace);
}

#[test]
fn an_interactors_input_goes_only_where_the_interactor_does() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = with_interactor();
    export_kit(&workspace);
    assert_has(
        &try_on_kit(&workspace, "print(2 * int(input()))", 2),
        &["no interactor"],
    );
    workspace.run("export p --to student kit --with-checker", 0);
    try_on_kit(&workspace, "print(2 * int(input()))", 0);
    assert!(!workspace.read("kit/statement.html").contains(MARK));
}

#[test]
fn a_packages_kit_keeps_its_comparison_and_arguments() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write_all(
        "problems/p",
        &[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\nname: Echo\nlimits: {time_limit: 1.5}\nconstants: {n: 17, seed: s3cret}",
            ),
            ("statement/problem.en.tex", "\\problemname{Echo}\n% s3cret\nUp to \\textbf{{{n}}}."),
            ("solution/solution.en.md", MARK),
            ("data/sample/1.in", "\n"),
            ("data/sample/1.ans", "Word 100\n"),
            ("data/sample/1.yaml", "args: [word]\noutput_validator_args: [float_absolute_tolerance, '1']\nhint: s3cret"),
            ("data/secret/test_group.yaml", "full_feedback: true"),
            ("data/secret/1.in", MARK),
            ("data/secret/1.ans", MARK),
            ("attachments/tool.py", "# for all"),
        ],
    );
    export_kit(&workspace);
    assert_has(
        &workspace.read("kit/statement.html"),
        &["<strong>17</strong>", "1.5 s"],
    );
    assert_eq!(workspace.read("kit/attachments/tool.py"), "# for all");
    try_on_kit(&workspace, "import sys\nprint(sys.argv[1], 101)", 0);
    try_on_kit(&workspace, "import sys\nprint(sys.argv[1], 102)", 1);
}

#[test]
fn an_export_replaces_only_what_it_wrote() {
    let workspace = with_sample("");
    workspace.write("taken/notes.txt", "mine");
    for (path, cause) in [
        ("taken", "no earlier export"),
        ("problems/p/kit", "inside the problem"),
    ] {
        assert_has(
            &workspace.run(&format!("export p --to student {path}"), 2),
            &[cause],
        );
    }
    workspace.write("problems/p/2.in", MARK);
    workspace.run("export p --to icpc kit", 0);
    workspace.write("kit/README.md", "mine");
    workspace.write("kit/cases/sample.in", "mine");
    assert_has(
        &workspace.run("export p --to student kit", 2),
        &["cases/sample.in"],
    );
    std::fs::remove_file(workspace.path("kit/cases/sample.in")).unwrap();
    assert_has(&export_kit(&workspace), &["files of your own: README.md"]);
    assert!(!workspace.path("kit/data").exists());

    workspace.write("kit/statement.html", "edited");
    assert_has(
        &workspace.run("export p --to student kit", 2),
        &["statement.html"],
    );
    assert_eq!(
        [
            workspace.read("kit/statement.html"),
            workspace.read("kit/README.md")
        ],
        ["edited", "mine"]
    );
}

#[test]
fn a_package_keeps_groups_recipes_and_solutions() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = with_sample(
        "time_limit = 1.5\nvalidator = 'validate.py'\n\
         [[group]]\nname = 'very small'\ncases = '{1,sample}'\npoints = 30\n\
         [[group]]\nname = 'large'\ncases = '2'\ngenerate = ['make.py']\npoints = 70\nrequires = ['very small']\n",
    );
    let only_small = "print(sum(map(int, input().split())) % 10)";
    let only_large = "print(max(5, sum(map(int, input().split()))))";
    let validator = "import sys\nif sys.argv[1:]:\n    assert (int(input().split()[0]) < 10) == (sys.argv[2] == 'very small')";
    workspace.write_all(
        "problems/p",
        &[
            ("make.py", "print(50, 50)"),
            ("validate.py", validator),
            ("submissions/accepted/a.py", SUM_PY),
            ("submissions/wrong_answer/small.py", only_small),
            ("submissions/wrong_answer/large.py", only_large),
        ],
    );
    assert_graded_alike(
        &workspace,
        &[
            (SUM_PY, "AC 100"),
            (only_small, "WA 30"),
            (only_large, "WA 0"),
        ],
    );
    for solution in ["partially_accepted/small.py", "wrong_answer/large.py"] {
        assert!(
            workspace
                .path("icpc/p/submissions")
                .join(solution)
                .is_file(),
            "{solution}"
        );
    }
    workspace.run("verify icpc/p", 0);
    workspace.run("export p --to icpc icpc/p --pass-fail", 0);
    assert_eq!(
        workspace.grade("--problems icpc", 0).of("s1")["score"].as_f64(),
        Some(0.0)
    );
    workspace.write("icpc/p/data/secret/1-very_small/1.in", "11 2\n");
    assert_has(&workspace.run("verify icpc/p", 1), &["1.in"]);
}

#[test]
fn a_package_walks_a_path_and_checks_a_mazes_promises() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "ignore_case = true\n[maze]\nmax_size = 2",
        &[("1", "2 2\n00\n00\n", "")],
    );
    let programs = [
        ("print(2, 'DR')", "AC 100"),
        ("print(2, 'rd')", "AC 100"),
        ("print(2, 'DD')", "WA 0"),
    ];
    assert_graded_alike(&workspace, &programs);
    workspace.write("icpc/p/data/secret/2.in", "1 3\n000\n");
    workspace.write("icpc/p/data/secret/2.ans", "2\nRR\n");
    let said = workspace.run("verify icpc/p", 1);
    assert_has(&said, &["2.in", "max_size", "1 error"]);
}

#[test]
fn the_default_validator_is_used_only_where_it_judges_alike() {
    for (settings, input, answer, is_default) in [
        ("[maze]\norder = 'DLRU'", "1 2\n00\n", "", true),
        ("tolerance = 0.001", "\n", "5 0.5\n", true),
        ("tolerance = 0.001", "\n", "5000\n", false),
    ] {
        let workspace = Workspace::new();
        workspace.problem("p", settings, &[("1", input, answer)]);
        workspace.run("export p --to icpc out", 0);
        assert_eq!(
            !workspace.path("out/output_validator").exists(),
            is_default,
            "{settings}"
        );
    }
}

#[test]
fn a_testlib_checker_keeps_its_verdicts_and_points() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = with_split_checker();
    let programs = [
        ("print(0, input())", "AC 100"),
        ("print(0, 1)", "WA 0"),
        ("print('x')", "JE 0"),
    ];
    assert_graded_alike(&workspace, &programs);
    workspace.write(
        "submissions/half/p.py",
        "n = int(input()) // 2\nprint(n, n)",
    );
    let results = workspace.grade("--problems icpc --contestant half", 0);
    assert_eq!(results.of("half")["score"].as_f64(), Some(50.0));
}

#[test]
fn a_testlib_interactor_keeps_its_verdicts() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = with_interactor();
    let programs = [
        ("print(2 * int(input()))", "AC 100"),
        ("input()\nprint(20)", "WA 50"),
        ("input()", "WA 0"),
    ];
    assert_graded_alike(&workspace, &programs);
    assert!(!workspace.path("icpc/p/data/sample").exists());
}

#[test]
fn what_a_package_cannot_say_is_refused_or_named() {
    for (settings, code, words) in [
        ("input_file = 'in.txt'", 2, "standard input"),
        ("run = ['./a']", 2, "`build` or `run`"),
        ("forbid = ['queue']", 0, "no `forbid`"),
        ("allow_prompts = true", 0, "no `allow_prompts`"),
    ] {
        let workspace = with_sample(settings);
        assert_has(&workspace.run("export p --to icpc out", code), &[words]);
        assert_eq!(workspace.path("out").exists(), code == 0);
    }
}

#[test]
fn the_recipes_give_students_only_kits() {
    if !has(&["python3"]) {
        return;
    }
    let mut workspace = with_sample("# s3cret");
    let folder = std::path::Path::new(JUDGE).parent().unwrap();
    workspace.set_variable(
        "PATH",
        format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()),
    );
    let run_judge_steps = |recipe: &str, place: &str| {
        let text =
            std::fs::read_to_string(project().join("docs/recipes/github").join(recipe)).unwrap();
        let steps = text
            .lines()
            .filter_map(|line| line.trim().strip_prefix("- run: "));
        let steps: Vec<&str> = steps.filter(|step| !step.starts_with("cargo")).collect();
        let mut shell = workspace.command("bash");
        shell
            .args(["-ec", &steps.join("\n")])
            .current_dir(workspace.path(place));
        shell.output().unwrap().status.code()
    };
    assert_eq!(run_judge_steps("kits.yml", ""), Some(0));
    assert!(!everything_in(&workspace, "handout").contains(MARK));
    for (source, code) in [("print(4)", 0), ("print(5)", 1)] {
        workspace.write("handout/submissions/me/p.py", source);
        assert_eq!(run_judge_steps("student.yml", "handout"), Some(code));
    }
}
