//! Recipes, subtasks and trust in the jury.

use crate::fixtures::SUM_PY;
use crate::workspace::{Workspace, assert_has, has};

const GROUPS: &str = "validator = 'validate.py'
[[group]]
name = 'small'
points = 30
generate = ['make.py 5', 'make.py 9']
[[group]]
name = 'large'
points = 70
generate = ['make.py 500']
";
const VALIDATOR: &str =
    "import sys\nassert int(input().split()[0]) <= (10 if 'small' in sys.argv else 1000)";
const FIRST_DIGIT_ONLY: &str = "a, b = input().split()\nprint(int(a[0]) + int(b))";

/// A sum problem whose generator prints its argument and its seed.
fn contest(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.problem("p", settings, &[("sample", "1 2\n", "3\n")]);
    workspace.write_all(
        "problems/p",
        &[
            (
                "make.py",
                "import sys\nprint(int(sys.argv[1]), sys.argv[2])",
            ),
            ("validate.py", VALIDATOR),
            ("submissions/accepted/a.py", SUM_PY),
        ],
    );
    workspace
}

fn mazes(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.problem("p", settings, &[("cases/sample", "2 2\n00\n00\n", "")]);
    workspace
}

/// Each secret case's name and input, in name order.
fn secret_cases(workspace: &Workspace, flags: &str) -> Vec<(String, String)> {
    workspace.write("submissions/s/p/sample.out", "0");
    let results = workspace.grade(&format!("--reveal cases {flags}"), 0);
    let revealed = results.json["problems"][0]["revealed"].as_array().unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let mut cases: Vec<_> = revealed
        .iter()
        .map(|case| (text(&case["name"]), text(&case["input"])))
        .collect();
    cases.sort();
    cases
}

#[test]
fn recipes_make_the_cases_of_their_groups() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(GROUPS);
    workspace.run("verify --strict", 0);
    let results = workspace.expect(&[("s", "p.py", FIRST_DIGIT_ONLY, "WA")]);
    assert_eq!(results.of("s")["score"], 30);
    assert_eq!(results.cases("s", "verdict"), "AC AC AC WA");
}

#[test]
fn a_case_keeps_its_name_and_seed_whatever_the_other_lines_are() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = ['make.py 5', 'make.py 9']");
    let before = secret_cases(&workspace, "");
    let more = "generate = ['make.py 1', 'make.py  9', 'make.py 5', 'make.py 5']";
    workspace.write("problems/p/problem.toml", more);
    let mut after = secret_cases(&workspace, "--no-cache");
    assert!(before.iter().all(|case| after.contains(case)), "{after:?}");
    after.sort_by(|a, b| a.1.cmp(&b.1));
    after.dedup_by(|a, b| a.1 == b.1);
    assert_eq!(after.len(), 4);
}

#[test]
fn only_changed_lines_run_again() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = ['make.py 5', 'make.py 9']");
    let clock = "import time\nprint(time.time_ns(), 1)";
    workspace.write("problems/p/make.py", clock);
    let before = secret_cases(&workspace, "");
    let changed = "generate = ['make.py 5', 'make.py 8']";
    workspace.write("problems/p/problem.toml", changed);
    let after = secret_cases(&workspace, "");
    assert_eq!(before.iter().filter(|case| after.contains(case)).count(), 1);
}

#[test]
fn a_recipe_that_fails_is_a_judge_error_that_students_do_not_read() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = [\n'make.py 5',\n'make.py many']");
    let results = workspace.expect(&[("s", "p.py", SUM_PY, "JE")]);
    assert_has(
        &results.said,
        &["problem.toml:3: `make.py many`", "ValueError"],
    );
    workspace.run("grade --feedback notes --reveal cases", 2);
    assert!(!workspace.read("notes/s.txt").contains("many"));
    workspace.run("grade --dry-run", 0);

    workspace.write("problems/p/problem.toml", "\ngenerate = ['made.py']");
    assert_has(&workspace.run("verify", 2), &["problem.toml:2: `made.py`"]);
}

#[test]
fn a_validator_is_told_each_group_of_a_case() {
    if !has(&["python3"]) {
        return;
    }
    let shared = GROUPS.replace("points = 30", "points = 30\ncases = 'large/*'");
    let said = contest(&shared).run("verify", 1);
    assert_has(&said, &["`make.py 500` in group `small` fails"]);
}

#[test]
fn built_in_mazes_need_a_secret_and_keep_to_their_group() {
    let table = "[maze]\nmax_size = 30\n[[group]]\nname = 'small'\npoints = 9\nmax_size = 6\n";
    let lines = "generate = ['perfect', 'random 3x5']";
    let workspace = mazes(&format!("{table}{lines}"));
    assert_has(&workspace.run("verify", 2), &["`seed = "]);

    workspace.write(
        "problems/p/problem.toml",
        format!("seed = 1\n{table}{lines}"),
    );
    let cases = secret_cases(&workspace, "");
    let mut sizes: Vec<&str> = cases.iter().map(|case| &case.1[..3]).collect();
    sizes.sort();
    assert_eq!(sizes, ["3 5", "6 6"]);

    workspace.write("problems/p/cases/small/1.in", "1 7\n0000000\n");
    assert_has(
        &workspace.run("verify", 1),
        &["`max_size` of group `small`"],
    );
}

#[test]
fn nobody_gets_a_score_while_a_group_is_empty() {
    let workspace = Workspace::with_sum("[[group]]\nname = 'large'\npoints = 9");
    let results = workspace.expect(&[("s", "p/1.out", "3", "JE")]);
    assert_has(&results.said, &["problem.toml:1: group `large`: no case"]);
}

#[test]
fn a_disputed_answer_grades_nobody_and_is_not_stored() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(GROUPS);
    workspace.write("problems/p/submissions/accepted/0.py", FIRST_DIGIT_ONLY);
    let results = workspace.expect(&[("s", "p.py", SUM_PY, "JE")]);
    assert_eq!(results.cases("s", "verdict"), "AC AC AC JE");
    assert_has(
        &results.said,
        &["accepted/a.py disagrees with accepted/0.py"],
    );

    workspace.problem("p", "", &[("sample", "10 2\n", "12\n")]);
    assert_has(
        &workspace.run("solve p --write", 2),
        &["nothing was written"],
    );
    assert_eq!(workspace.read("problems/p/sample.ans"), "12\n");
    workspace.write("problems/p/submissions/accepted/0.py", SUM_PY);
    assert_has(
        &workspace.run("solve p --write", 0),
        &["come from accepted/0.py"],
    );

    workspace.write("problems/p/problem.toml", GROUPS);
    for solution in ["0", "a"] {
        let path = format!("problems/p/submissions/accepted/{solution}.py");
        workspace.write(&path, FIRST_DIGIT_ONLY);
    }
    assert_has(&workspace.grade("", 2).said, &["gets WA on case sample"]);
}

#[test]
fn a_generator_that_ignores_its_seed_is_named() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = ['make.py']");
    workspace.write(
        "problems/p/make.py",
        "import os\nprint(int(os.urandom(8).hex(), 16), 1)",
    );
    assert_has(
        &workspace.run("verify --strict", 1),
        &["another input each time"],
    );
}

#[test]
fn a_solution_is_held_to_a_score_and_to_a_verdict_on_a_group() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(GROUPS);
    workspace.write("problems/p/submissions/partial/b.py", FIRST_DIGIT_ONLY);
    for (rules, code, said) in [
        (
            "{score: 30, small: {score: 30}, large: {required: [WA]}}",
            0,
            "points by group",
        ),
        (
            "{score: 100}",
            1,
            "expected 100, got 30: lost large on case large/gen-",
        ),
        ("{score: [0, 10]}", 1, "expected 0 to 10, got 30: won small"),
        (
            "{small: {required: [WA]}}",
            1,
            "must get WA on some case in small",
        ),
        ("{score: 30, huge: {required: [WA]}}", 1, "`huge`"),
    ] {
        workspace.write(
            "problems/p/submissions/submissions.yaml",
            format!("partial/b.py: {rules}"),
        );
        assert_has(&workspace.run("verify --strict", code), &[said]);
    }
}

#[test]
fn gen_fills_the_group_that_it_is_told_and_no_other() {
    let group =
        |name: &str, keys: &str| format!("[[group]]\nname = '{name}'\npoints = 5\n{keys}\n");
    let settings = [
        "[maze]\nmax_size = 40\n".to_owned(),
        group("small", "max_size = 5"),
        group("mid", "cases = 'm[2-3]'"),
        group("all", "cases = '*'"),
    ];
    let workspace = mazes(&settings.concat());
    assert_has(&workspace.run("gen p", 2), &["--group small or mid or all"]);
    for (flags, code, said) in [
        ("small --count 6", 0, "cases/small/06.in"),
        ("small --size 6", 2, "max_size"),
        ("mid --count 3", 2, "no free names"),
        ("mid --count 2", 0, "cases/m3.in"),
        ("all --count 1", 0, "cases/01.in"),
    ] {
        assert_has(
            &workspace.run(
                &format!("gen p --seed 1 --kind random --group {flags}"),
                code,
            ),
            &[said],
        );
    }
    assert!(
        workspace
            .read("problems/p/cases/small/01.in")
            .starts_with("5 5")
    );
    assert!(
        workspace
            .read("problems/p/cases/01.in")
            .starts_with("40 40")
    );
}

#[test]
fn stress_reaches_large_sizes_and_saves_the_line_that_it_found() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(&format!("generator = 'size.py'\n{GROUPS}"));
    workspace.write(
        "problems/p/size.py",
        "import sys\n_, seed, size = sys.argv\nprint(size, seed)",
    );
    workspace.write("wrong.py", FIRST_DIGIT_ONLY);
    workspace.write("right.py", SUM_PY);
    assert_has(
        &workspace.run("stress p right.py --count 2", 0),
        &["SIZE 100"],
    );
    let said = workspace.run("stress p wrong.py --against right.py --count 2 --time 1", 1);
    assert_has(&said, &["The output of right.py"]);
    workspace.run("stress p wrong.py --group small --count 2", 0);

    workspace.run("stress p wrong.py --save", 2);
    workspace.run(
        "stress p wrong.py --group large --count 2 --time 1 --save",
        1,
    );
    assert_has(
        &workspace.read("problems/p/problem.toml"),
        &["'make.py 500', \"size.py {seed="],
    );
    let results = workspace.expect(&[("s", "p.py", FIRST_DIGIT_ONLY, "WA")]);
    assert_eq!(results.cases("s", "verdict"), "AC AC AC WA WA");
}

#[test]
fn validators_and_checkers_are_tested_on_what_they_must_reject() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(&format!("checker = 'check.py'\n{GROUPS}"));
    let checker =
        "import sys\ngiven, output = (open(path).read().split() for path in sys.argv[1:3])
sys.exit(sum(map(int, given)) != int(output[0]))";
    workspace.write_all(
        "problems/p",
        &[
            ("check.py", checker),
            ("invalid_input/big.in", "5000 1\n"),
            ("invalid_input/small/eleven.in", "11 1\n"),
            ("invalid_output/sample.out", "4\n"),
            ("invalid_output/own.in", "2 2\n"),
            ("invalid_output/own.out", "3\n"),
        ],
    );
    workspace.run("verify --strict", 0);
    workspace.write_all(
        "problems/p",
        &[
            ("invalid_input/eleven.in", "11 1\n"),
            ("invalid_output/sample/more.out", "3 3\n"),
            ("invalid_output/sample/word.out", "three\n"),
            ("sample.ans", "5\n"),
        ],
    );
    assert_has(
        &workspace.run("verify", 1),
        &[
            "invalid_input/eleven.in: this input must be rejected",
            "more.out: this output must be rejected",
            "word.out: it cannot be judged",
            "rejects these stored answers: sample.ans",
            "3 errors",
        ],
    );
}

#[test]
fn a_packages_self_checks_run_and_its_answers_are_left_alone() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let validator =
        "import sys\nsys.exit(42 if int(input()) <= int([99, *sys.argv[1:]][-1]) else 43)";
    workspace.write_all(
        "problems/p",
        &[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\nlimits: {time_limit: 2}",
            ),
            ("input_validators/v.py", validator),
            ("submissions/accepted/a.py", "print('yes')"),
            ("data/secret/1.in", "1\n"),
            ("data/secret/1.ans", "yes\n"),
            ("data/invalid_input/ten.in", "10\n"),
            ("data/invalid_input/ten.yaml", "input_validator_args: ['9']"),
            ("data/valid_output/loud.in", "1\n"),
            ("data/valid_output/loud.ans", "yes\n"),
            ("data/valid_output/loud.out", "YES\n"),
        ],
    );
    workspace.run("verify --strict", 0);
    assert_has(&workspace.run("solve p --write", 2), &["left alone"]);
    let path = |name: &str| workspace.path(&format!("problems/p/data/{name}"));
    std::fs::rename(path("valid_output"), path("invalid_output")).unwrap();
    std::fs::remove_file(path("invalid_input/ten.yaml")).unwrap();
    assert_has(
        &workspace.run("verify", 1),
        &["ten.in", "loud.out", "2 errors"],
    );
}

#[test]
fn answered_files_in_invalid_input_stay_cases() {
    let workspace = Workspace::with_sum("");
    workspace.problem("p", "", &[("invalid_input/1", "x\n", "error\n")]);
    assert_has(
        &workspace.run("verify", 0),
        &["(3 cases", "graded as cases"],
    );
}

#[test]
fn a_baseline_fails_a_solution_that_got_worse_but_not_a_changed_line() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(GROUPS);
    let partial = "problems/p/submissions/wrong_answer/b.py";
    workspace.write(partial, FIRST_DIGIT_ONLY);
    workspace.run("verify --json before.json", 0);
    workspace.write("problems/p/problem.toml", GROUPS.replace("py 9", "py 8"));
    workspace.run("verify --baseline before.json --max-slowdown 3", 0);
    workspace.write(partial, "print(3)");
    assert_has(
        &workspace.run("verify --baseline before.json", 1),
        &["got worse", "b.py"],
    );
}

#[test]
fn words_of_generated_answers_are_not_taken_for_prompts() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let settings = "allow_prompts = true\ngenerate = ['say.py YES', 'say.py NO']";
    workspace.problem("p", settings, &[]);
    workspace.write("problems/p/say.py", "import sys\nprint(sys.argv[1])");
    workspace.write("problems/p/submissions/accepted/a.py", "print(input())");
    let results = workspace.expect(&[
        ("asks", "p.py", "print(input('Enter a word: '))", "AC"),
        ("hedges", "p.py", "print('YES')\nprint('NO')", "WA"),
    ]);
    assert_eq!(results.of("hedges")["score"], 0);
}
