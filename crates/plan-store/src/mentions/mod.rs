//! Gathers what git knows of the plan's ids, with one `git log` and one `git grep`. The core judges it.

mod log;
mod renames;

use plan_core::internal::{LoggedCommit, Mentions, Repository};
use plan_core::ops::CodeLine;
use plan_core::{Error, ErrorCode, Result, Workspace};

use crate::git::Git;
use crate::history::pull_requests;
use crate::layout::Layout;

/// Of the two `--…literal-pathspecs`, the later wins.
const GREP: &str = "--no-literal-pathspecs grep -I -n -z -i -E --no-column --full-name";

/// The files that `.gitattributes` says a tool wrote or someone copied in.
const NOT_OURS: [&str; 4] = [
    ":(exclude,attr:linguist-generated)",
    ":(exclude,attr:linguist-generated=true)",
    ":(exclude,attr:linguist-vendored)",
    ":(exclude,attr:linguist-vendored=true)",
];

/// Answers `Need::Evidence`. If git cannot be asked, the answer says so.
pub(crate) fn of_project(layout: &Layout, plan: &Workspace) -> Mentions {
    Mentions::of_project(plan, gather(layout, plan, None))
}

/// Answers `Need::Origins`.
pub(crate) fn of_path(layout: &Layout, plan: &Workspace, path: &str) -> Mentions {
    Mentions::of_path(plan, gather(layout, plan, Some(path)))
}

fn gather(layout: &Layout, plan: &Workspace, path: Option<&str>) -> Repository {
    let mut repository = Repository::default();
    let Some(git) = Git::around(&layout.root) else {
        let gap = "commits and code were not searched, since this is no git repository";
        repository.gaps.push(gap.to_owned());
        return repository;
    };
    let tree_path = path.and_then(|path| git.tree_path(path));
    let searched = tree_path.as_deref().map_or(Searched::Tracked, Searched::Under);
    let pattern = Mentions::pattern(plan);
    let (logged, lines) = std::thread::scope(|scope| {
        let search = scope.spawn(|| match &pattern {
            Some(pattern) => lines(&git, layout, pattern, searched),
            None => Ok(Vec::new()),
        });
        (commits(&git, path.is_some(), &mut repository.gaps), search.join())
    });
    match lines.unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the search stopped"))) {
        Ok(lines) => repository.lines = lines,
        Err(error) => repository.gaps.push(format!("code was not searched: {}", error.message)),
    }
    match logged {
        Ok(logged) => add_commits(&mut repository, &git, logged, tree_path.as_deref()),
        Err(error) => repository.gaps.push(format!("commits were not searched: {}", error.message)),
    }
    if git.checkout.is_shallow() {
        let gap = "older commits were not searched, since this clone is shallow; run `git fetch --unshallow`";
        repository.gaps.push(gap.to_owned());
    }
    if is_sparse(&git) {
        repository.gaps.push("code outside this sparse checkout was not searched".to_owned());
    }
    if repository.commits.iter().any(|commit| commit.pull_request.is_some()) {
        repository.name = git.origin_name().unwrap_or_default();
    }
    repository
}

fn commits(git: &Git, finds_renames: bool, gaps: &mut Vec<String>) -> Result<Vec<log::Commit>> {
    if !finds_renames {
        return log::commits(git, "--no-renames");
    }
    // To find a rename that also changes the file, git must read versions that a partial clone lacks.
    log::commits(git, "-M").or_else(|_| {
        let exact = log::commits(git, "-M100%")?;
        let gap = "a rename that also changed the file was not followed, since this clone lacks old files";
        gaps.push(gap.to_owned());
        Ok(exact)
    })
}

fn is_sparse(git: &Git) -> bool {
    let setting = || git.text(["config", "--bool", "--default", "false", "core.sparseCheckout"]);
    git.checkout.may_be_sparse() && setting().is_ok_and(|value| value.trim() == "true")
}

fn add_commits(
    repository: &mut Repository,
    git: &Git,
    logged: Vec<log::Commit>,
    tree_path: Option<&str>,
) {
    let past = tree_path.map(|path| renames::follow(&logged, path)).unwrap_or_default();
    repository.former_paths = past.names.iter().map(|name| git.project_path(name)).collect();
    let merges = log::merged_by(&logged);
    for (index, (commit, merged_by)) in logged.into_iter().zip(merges).enumerate() {
        let outer = merged_by.and_then(|merge| repository.commits.get(merge)?.pull_request);
        repository.commits.push(LoggedCommit {
            pull_request: pull_requests::number(&commit.subject).or(outer),
            files: commit.changes.iter().map(|change| git.project_path(&change.path)).collect(),
            touches_path: past.commits.contains(&index),
            hash: commit.hash,
            date: commit.date,
            subject: commit.subject,
            body: commit.body,
            merged_by,
        });
    }
}

/// The files in which to look for lines of code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Searched<'a> {
    /// Those that are tracked and may be code.
    Tracked,
    /// The same, with those that are not tracked yet.
    WorkingTree,
    /// All under one tree path.
    Under(&'a str),
}

/// The lines that fit `pattern`.
pub(crate) fn lines(
    git: &Git,
    layout: &Layout,
    pattern: &str,
    searched: Searched,
) -> Result<Vec<CodeLine>> {
    let mut command = git.command();
    // In any other locale, ignoring case is several times as slow.
    command.env("LC_ALL", "C").args(GREP.split(' ')).args(["-e", pattern]);
    if searched != Searched::Tracked {
        command.arg("--untracked");
    }
    if let Searched::Under(path) = searched {
        command.args(["--", &format!(":(literal){}", Git::pathspec(path))]);
    } else {
        command.args(["--", ".", ":(exclude)*.md"]).args(NOT_OURS);
        let folders = layout.config.folders().filter(|folder| !folder.is_empty());
        let folders = folders.filter_map(|folder| git.tree_path(folder));
        command.args(folders.map(|folder| format!(":(exclude,literal){folder}")));
    }
    let output = git.found(&mut command)?;

    // Each line is a path, a number and the text, with a NUL after the first two.
    let mut lines = Vec::new();
    let mut rest = output.as_str();
    while let Some((path, after)) = rest.split_once('\0')
        && let Some((number, after)) = after.split_once('\0')
    {
        let (text, next) = after.split_once('\n').unwrap_or((after, ""));
        if let Ok(number) = number.parse() {
            lines.push(CodeLine::new(git.project_path(path), number, text.to_owned()));
        }
        rest = next;
    }
    Ok(lines)
}
