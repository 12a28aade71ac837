//! Shards add up to one run.

use crate::fixtures::TUTORIAL_MAZE;
use crate::workspace::{JUDGE, Workspace, assert_has};

#[test]
fn merged_reports_equal_those_of_one_run_and_nothing_else_merges() {
    let workspace = Workspace::with_sum("");
    workspace.problem("q", "[maze]", &[("sample", TUTORIAL_MAZE, "")]);
    for number in 0..7 {
        workspace.write_all(
            &format!("submissions/s{number}"),
            &[
                ("p/1.out", &number.to_string()),
                ("q/sample.out", "3 DRD"),
                ("stray.pdf", ""),
            ],
        );
    }
    let reports = |to: &str| {
        format!(
            "--json {to}/r.json --csv {to}/r.csv --junit {to}/r.xml --html {to}/site --feedback {to}/notes"
        )
    };
    let said = workspace.run(&format!("grade {}", reports("one")), 0);
    (1..=3).for_each(|shard| {
        drop(workspace.run(&format!("grade --shard {shard}/3 --json {shard}.json"), 0))
    });
    assert_eq!(
        [1, 2, 3].map(|shard| workspace.json(&format!("{shard}.json"))["results"]
            .as_array()
            .unwrap()
            .len()),
        [5, 5, 4]
    );
    assert_eq!(
        workspace.run(
            &format!("merge 2.json 3.json 1.json {}", reports("merged")),
            0
        ),
        said
    );
    assert!(
        workspace
            .command("diff")
            .args(["-r", "one", "merged"])
            .status()
            .unwrap()
            .success()
    );

    workspace.write(
        "other-host.json",
        workspace
            .read("3.json")
            .replace("\"judge\":\"", "\"judge\":\"old "),
    );
    assert_has(
        &workspace.run("merge 1.json 2.json other-host.json", 0),
        &["the hosts differed"],
    );
    workspace.write("submissions/s0/p/1.out", "3");
    workspace.run("grade --shard 3/3 --json late.json", 0);
    for (files, cause) in [
        ("1.json 2.json", "missing: 3/3"),
        ("1.json 1.json", "repeats"),
        ("one/r.json", "--shard"),
        ("1.json 2.json late.json", "different submissions"),
    ] {
        assert_has(&workspace.run(&format!("merge {files}"), 2), &[cause]);
    }
}

#[test]
fn the_slurm_recipe_gives_each_flag_to_its_command_and_a_lone_task_its_count() {
    let mut workspace = Workspace::with_sum("");
    workspace.copy_from_project(&["docs"]);
    workspace.write_all(
        "my class",
        &[("a/p/1.out", "3"), ("b/p/1.out", "3"), ("c/p/2.out", "0")],
    );
    // Runs the script at once, for each task of `--array`.
    let sbatch = "#!/bin/bash\nfirst=1 last=1\nwhile [[ $1 == --* ]]; do\n\
        [[ $1 == --array=* ]] && { range=${1#*=}; first=${range%-*}; last=${range#*-}; }; shift; done\n\
        for task in $(seq $first $last); do SLURM_ARRAY_TASK_ID=$task bash \"$@\" >/dev/null; done; echo 7\n";
    workspace.write("bin/sbatch", sbatch);
    let judge_folder = std::path::Path::new(JUDGE).parent().unwrap();
    let path = format!(
        "{}:{}:/usr/bin:/bin",
        workspace.path("bin").display(),
        judge_folder.display()
    );
    workspace.set_variable("PATH", path);
    let script = "chmod +x bin/sbatch; slurm=docs/recipes/slurm\n\
        $slurm/submit.sh 3 --submissions 'my class' --rank --csv=first.csv\n\
        mv first.csv kept.csv; rm shards-*/2.json\n\
        sbatch --array=2 $slurm/shard.sh shards-*; sbatch $slurm/merge.sh shards-*";
    assert!(
        workspace
            .command("bash")
            .args(["-ec", script])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_has(
        &workspace.read("kept.csv"),
        &["\"b\",50,50,1", "\"c\",0,0,3"],
    );
    assert_eq!(workspace.read("first.csv"), workspace.read("kept.csv"));
}
