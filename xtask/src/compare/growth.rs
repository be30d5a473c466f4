//! Shows that `validate` takes linear time in other tools' formats, on projects made ten times as large.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plan_store::Project;
use serde_json::Value;

use super::tool::Tool;
use super::{OUR_RUNS, verdict};

const TIMES: usize = 10;

/// Linear growth, with some room for noise and for caches that no longer hold it all.
const MOST_TIMES_AS_LONG: f64 = 12.0;

/// The folders in these are named for a spec, a feature or a change.
const HOLDERS: [&str; 4] = ["specs", "features", "changes", "archive"];

/// How far apart the numbers of a decision and of its next copy are.
const NUMBERS_PER_COPY: usize = 1000;

pub(super) fn run(program: &Path, roots: &[&PathBuf]) -> Result<()> {
    println!(
        "\n| Project | Entities | `validate`, ms | At {TIMES} times the size, ms | Times as long | At most {MOST_TIMES_AS_LONG} |"
    );
    println!("|---|---|---|---|---|---|");
    for root in roots {
        let project = Project::open(root)?;
        let (entities, time) = measure(program, &project, 1)?;
        let (more_entities, longer_time) = measure(program, &project, TIMES)?;
        let name = project.root().file_name().unwrap_or_default().display();
        ensure!(
            more_entities == entities * TIMES,
            "{TIMES} copies of the {entities} entities of {name} gave {more_entities}"
        );
        let ratio = longer_time / time;
        let verdict = verdict(ratio <= MOST_TIMES_AS_LONG);
        println!("| {name} | {entities} | {time:.1} | {longer_time:.1} | {ratio:.1} | {verdict} |");
    }
    Ok(())
}

/// How many entities so many copies of a project have, and how long `validate` takes on them.
fn measure(program: &Path, project: &Project, times: usize) -> Result<(usize, f64)> {
    let root = tempfile::tempdir()?;
    write(project, root.path(), times)?;
    let tool = Tool::new(program, &[], root.path())?;
    Ok((entities(&tool)?, tool.time((OUR_RUNS / times).max(9), &["validate"])?))
}

/// How many entities `validate` reads. Reading none would make a fine time, and is an error.
pub(super) fn entities(plan: &Tool) -> Result<usize> {
    let output = plan.command().args(["validate", "--format", "json"]).output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let scanned = report["scanned"].as_u64().filter(|&scanned| scanned > 0);
    Ok(usize::try_from(scanned.context("`validate` read no entity")?)?)
}

/// Writes a project's settings into `root`, and its plans `times` over, each time with ids of their own.
pub(super) fn write(project: &Project, root: &Path, times: usize) -> Result<()> {
    let plan = project.load()?;
    let from = project.root();
    let put = |path: &str, bytes: &[u8]| -> Result<()> {
        let target = root.join(path);
        fs::create_dir_all(target.parent().context("a file has a folder")?)?;
        Ok(fs::write(target, bytes)?)
    };
    for folder in plan.config().folders_looked_for().filter(|folder| from.join(folder).is_dir()) {
        fs::create_dir_all(root.join(folder))?;
    }
    for path in plan.config().files().filter(|path| from.join(path).is_file()) {
        put(path, &fs::read(from.join(path))?)?;
    }
    for source in plan.config().source_folders() {
        let folder = Path::new(&source.dir);
        for file in plan.documents().filter(|file| Path::new(file.path()).starts_with(folder)) {
            put(file.path(), file.text().as_bytes())?;
            for copy in 1..times {
                let (path, text) = match source.format.as_str() {
                    "adr" => renumbered(file.path(), file.text(), copy),
                    "plans" => (with_longer_name(file.path(), copy), file.text().to_owned()),
                    _ => (in_renamed_folders(file.path(), copy), file.text().to_owned()),
                };
                put(&path, text.as_bytes())?;
            }
        }
    }
    Ok(())
}

/// A delta's path names its spec, so each copy of a change refers to its own copy of that.
fn in_renamed_folders(path: &str, copy: usize) -> String {
    let names: Vec<_> = path.split('/').collect();
    let rename = |(index, &name): (usize, &&str)| {
        let is_held = index > 0 && HOLDERS.contains(&names[index - 1]) && !HOLDERS.contains(&name);
        let is_folder = index + 1 < names.len();
        if is_held && is_folder { format!("{name}-copy{copy}") } else { name.to_owned() }
    };
    Vec::from_iter(names.iter().enumerate().map(rename)).join("/")
}

/// A readme keeps its name, since under another it would be a plan.
fn with_longer_name(path: &str, copy: usize) -> String {
    match path.rsplit_once('.') {
        Some((stem, _)) if stem.to_lowercase().ends_with("/readme") => path.to_owned(),
        Some((stem, extension)) => format!("{stem}-copy{copy}.{extension}"),
        None => path.to_owned(),
    }
}

/// A decision under a higher number, in its file's name and in its heading.
fn renumbered(path: &str, text: &str, copy: usize) -> (String, String) {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let Ok(old) = name[..name.len() - rest.len()].parse::<usize>() else {
        return (path.to_owned(), text.to_owned());
    };
    let new = old + copy * NUMBERS_PER_COPY;
    let text = text.replacen(&format!("# {old}. "), &format!("# {new}. "), 1);
    (format!("{folder}{new}{rest}"), text)
}
