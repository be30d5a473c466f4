//! Tells git to merge the plan's files with `plan merge-driver`.

use plan_core::Result;
use plan_core::internal::Config;

use super::{InitInput, append, refusal};
use crate::git::Git;
use crate::layout::{join, relative};

const SETTING: &str = "merge.plan.driver";

/// The `.gitattributes` of one repository, with a line for each kind of file in it that has no
/// `merge` setting there yet.
pub(super) fn attributes(old: &str, config: &Config, git: &Git) -> Option<String> {
    let is_held = |folder| git.tree_path(folder).is_some_and(|path| git.folders.contains(&path));
    let folders = config
        .merged_files()
        .filter(|(folder, _)| is_held(folder))
        .filter_map(|(folder, files)| Some((relative(folder, &git.base)?, files)));
    let is_set = |pattern: &str| {
        let mut settings = old.lines().filter_map(|line| line.trim_start().strip_prefix(pattern));
        settings.any(|rest| rest.starts_with([' ', '\t']) && rest.contains("merge"))
    };
    let missing =
        folders.map(|(folder, files)| pattern(folder, files)).filter(|pattern| !is_set(pattern));
    let lines: String = missing.map(|pattern| format!("{pattern} merge=plan\n")).collect();
    (!lines.is_empty()).then(|| append(old, &lines))
}

fn pattern(folder: &str, files: &str) -> String {
    let literal =
        folder.chars().flat_map(|c| "*?[#!".contains(c).then_some('\\').into_iter().chain([c]));
    let pattern = join(&literal.collect::<String>(), files);
    if pattern.contains(|c: char| c.is_ascii_whitespace() || c == '"') {
        serde_json::json!(pattern).to_string()
    } else {
        pattern
    }
}

/// Returns whether the setting changes.
pub(super) fn configure(git: &Git, input: &InitInput) -> Result<bool> {
    let command = command(input.program.as_deref());
    let old = git.run(["config", "--default", "", "--get", SETTING])?;
    let old = String::from_utf8_lossy(&old);
    let is_ours = old.trim().is_empty() || old.contains(RUN);
    if !is_ours && !old.contains("merge-driver") {
        return Err(refusal(format!("git's {SETTING} is set to another program")));
    }
    let changes = is_ours && old.trim_end() != command;
    if changes && !input.dry_run {
        git.run(["config", "--local", "merge.plan.name", "plan files, field by field"])?;
        git.run(["config", "--local", SETTING, &command])?;
    }
    Ok(changes)
}

/// Runs the first of the programs that is there. Every release has written this part.
const RUN: &str = "do command -v \"$p\" >/dev/null && exec \"$p\" merge-driver -- %O %A %B %P; done; \
                   exec git merge-file";

/// Were the program just missing, git would report a conflict and show only our side. So the
/// command ends with git's own merge, which takes these.
const FALLBACK_ARGUMENTS: &str = "--marker-size=%L -L ours -L base -L theirs %A %O %B";

fn command(program: Option<&str>) -> String {
    let quoted =
        program.map(|path| format!("'{}' ", path.replace('\'', "'\\''").replace('%', "%%")));
    format!("for p in {}plan; {RUN} {FALLBACK_ARGUMENTS}", quoted.unwrap_or_default())
}
