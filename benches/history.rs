//! `history` over 3,000 commits, beside `git log -p` on the same folder. It should take at most three
//! times as long. Run it with `cargo bench -p plan-benches --bench history`.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

use criterion::Criterion;
use plan_store::Project;
use plan_store::ops::HistoryInput;

const COMMITS: usize = 3000;
const ITEMS: usize = 500;

fn git(root: &Path, args: &[&str], input: &str) -> Vec<u8> {
    let mut command = Command::new("git");
    command.current_dir(root).args(args).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "git {args:?} failed");
    output.stdout
}

/// For `git fast-import`. Each commit adds the next file, or later sets an attribute and turns a box over.
fn commits() -> String {
    let (mut files, mut script) = (plan_benches::plan(ITEMS), String::new());
    let count = files.len();
    for number in 0..COMMITS {
        let (path, text) = &mut files[number % count];
        if number >= count {
            let (from, to) = if text.contains("[ ]") { ("[ ]", "[x]") } else { ("[x]", "[ ]") };
            *text = text.replacen(from, to, 1).replacen(
                " %}",
                &format!(" round{}=\"1\" %}}", number / count),
                1,
            );
        }
        let time = 1_700_000_000 + 600 * number;
        write!(script, "commit refs/heads/main\ncommitter Bench <bench@example.com> {time} +0000\ndata 4\nWork\n").unwrap();
        writeln!(script, "M 100644 inline {path}\ndata {}\n{text}", text.len()).unwrap();
    }
    script
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    git(root, &["init", "--quiet", "--initial-branch", "main"], "");
    git(root, &["fast-import", "--quiet"], &commits());
    git(root, &["reset", "--quiet", "--hard"], "");

    let mut everything = HistoryInput::default();
    everything.all = true;
    everything.page.limit = Some(usize::MAX);
    let history = || Project::open(root).unwrap().history(&everything).unwrap();
    assert_eq!(history().events.len(), COMMITS);

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("history/plan history", |bench| bench.iter(history));
    criterion.bench_function("history/git log -p", |bench| {
        bench.iter(|| git(root, &["log", "-p", "--", "plan"], ""))
    });
    criterion.final_summary();
}
