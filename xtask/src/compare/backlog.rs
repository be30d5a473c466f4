//! Times `plan` beside Backlog.md's npm release, on copies of one of its projects.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use plan_core::Workspace;
use plan_store::Project;

use super::tool::Tool;
use super::{OUR_RUNS, THEIR_RUNS, verdict};
use crate::extras::BACKLOG_MD;

const TIMES_FASTER: f64 = 30.0;

pub(super) fn run(program: &Path, root: &Path) -> Result<()> {
    let version = BACKLOG_MD.version();
    let project = Project::open(root)?;
    let plan = project.load()?;
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    let ours = Tool::new(program, &[], folders[0].path())?;
    let theirs = Tool::new(&BACKLOG_MD.program()?, &[], folders[1].path())?;
    for tool in [&ours, &theirs] {
        copy(&plan, project.root(), &tool.root)?;
        tool.commit()?;
    }

    let mut tasks = plan.documents().flat_map(|document| document.tasks());
    let task = tasks.find(|task| task.is_ready()).context("the backlog has no task to start")?;
    let word = task.title.split(' ').max_by_key(|word| word.len()).unwrap_or_default();
    let calls: [(&[&str], &[&str]); 3] = [
        (&["list"], &["task", "list", "--plain"]),
        (&["show", task.id], &["task", "view", task.id, "--plain"]),
        (&["search", word], &["search", word, "--plain"]),
    ];

    println!("\n{} files.\n", plan.documents().count());
    println!(
        "| Whole process | plan, ms | Backlog.md {version}, ms | Times faster | At least {TIMES_FASTER} |"
    );
    println!("|---|---|---|---|---|");
    for (our_args, their_args) in calls {
        check_finds(&ours, our_args, task.id)?;
        check_finds(&theirs, their_args, task.id)?;
        let our_time = ours.time(OUR_RUNS, our_args)?;
        let their_time = theirs.time(THEIR_RUNS, their_args)?;
        let ratio = their_time / our_time;
        let (work, verdict) = (our_args.join(" "), verdict(ratio >= TIMES_FASTER));
        println!("| `{work}` | {our_time:.1} | {their_time:.0} | {ratio:.1} | {verdict} |");
    }
    Ok(())
}

/// Copies the files of the plan, and those of its settings.
fn copy(plan: &Workspace, from: &Path, to: &Path) -> Result<()> {
    let settings = plan.config().files().filter(|path| from.join(path).is_file());
    for path in plan.documents().map(|document| document.path()).chain(settings) {
        let target = to.join(path);
        fs::create_dir_all(target.parent().context("a file has a folder")?)?;
        // `fs::copy` would keep a read-only file read-only.
        fs::write(target, fs::read(from.join(path))?)?;
    }
    Ok(())
}

/// Both programs must give the task, since one that found nothing would make a fine time.
fn check_finds(tool: &Tool, args: &[&str], id: &str) -> Result<()> {
    let mut command = tool.command();
    let output = command.args(args).output()?;
    let has_task = String::from_utf8_lossy(&output.stdout).contains(id);
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(has_task, "{command:?} did not give {id}: {complaint}");
    Ok(())
}
