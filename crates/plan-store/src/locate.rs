//! Finds the project root.

use std::fs;
use std::path::{Path, PathBuf};

use plan_core::internal::Config;
use plan_core::{Error, ErrorCode, Result};

use crate::contents::{Contents, SUBFOLDERS};
use crate::error::Describe;
use crate::git::Checkout;
use crate::layout::{self, Layout};
use crate::pages;
use crate::portable::shown_path;

/// What marks a root at first sight, beside our usual folders: our settings, refrakt's, and Backlog.md's files.
const FIRST_MARKS: [&str; 5] =
    [Config::FILE, "refrakt.config.json", "backlog.config.yml", "backlog", ".backlog"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub root: PathBuf,
    /// The plan folder from the root, when the caller named it.
    pub dir: Option<String>,
    /// Whether the search began in a repository that lies within the project.
    pub is_inside: bool,
}

/// The nearest project at or above `start`. The search ends at the top of a git working tree,
/// unless that is the plan folder of a project.
///
/// A project with a plan folder or a backlog goes before one that has only another tool's files, even if
/// that is nearer. Earlier versions found only the first kind.
pub(crate) fn upward(start: &Path) -> Result<Location> {
    if let Some(location) = linked_from(start) {
        return Ok(location);
    }
    let start = absolute(start)?;
    if let Some(root) = within_repository(&start).find(|folder| is_own_root(folder)) {
        return Ok(Location { root: sharing_root(root).to_owned(), dir: None, is_inside: false });
    }
    let top = within_repository(&start).last().filter(|top| top.join(".git").exists());
    if let Some(root) = top.and_then(project_around) {
        return Ok(Location { root: root.to_owned(), dir: None, is_inside: true });
    }
    // Agents keep the plans of all a user's projects in the home folder, which is no project for that.
    let home =
        std::env::home_dir().map(|home| layout::resolve(&home)).filter(|home| *home != start);
    let mut folders = within_repository(&start).filter(|folder| Some(*folder) != home.as_deref());
    let other_tools = folders.find(|folder| is_other_tools_root(folder));
    // Where all the plans are in HTML, `validate` is to name them.
    let with_pages =
        || within_repository(&start).find(|root| pages::has_any(&root.join("docs/plans")));
    if let Some(root) = other_tools.or_else(with_pages) {
        return Ok(Location { root: root.to_owned(), dir: None, is_inside: false });
    }
    let message = format!("there is no plan folder in or above {}", shown_path(&start));
    let mut hint = "start one with `plan init`, or name one with --dir".to_owned();
    if Checkout::around(&start).is_some_and(|checkout| checkout.may_be_sparse()) {
        hint += "; if this sparse checkout leaves it out, use `git sparse-checkout add`";
    }
    Err(Error::new(ErrorCode::NoProject, message).with_hint(hint))
}

/// The project that has a link on the way to `start` among its folders. From where that leads, the
/// project could not be found.
fn linked_from(start: &Path) -> Option<Location> {
    let start = std::path::absolute(start).ok()?;
    let link = start.ancestors().find(|place| place.is_symlink())?;
    let location = upward(link.parent()?).ok()?;
    let place = layout::resolve(link.parent()?).join(start.strip_prefix(link.parent()?).ok()?);
    let config = Layout::read(&location.root, None).ok()?.config;
    let is_in_a_folder =
        config.folders().any(|folder| place.starts_with(location.root.join(folder)));
    is_in_a_folder.then_some(location)
}

/// The root of the project that has the working tree at `top` as one of its folders.
fn project_around(top: &Path) -> Option<&Path> {
    let root = within_repository(top.parent()?).find(|folder| owns(folder, top))?;
    // A repository of source code can happen to be called `plan`.
    let is_declared = [Config::FILE, ".gitmodules"].iter().any(|name| root.join(name).exists());
    let config = Layout::read(root, None).ok()?.config;
    let is_plan_entry = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        SUBFOLDERS.contains(&&*name) || name == ".plangraph" || config.id_in_name(&name).is_some()
    };
    let looks_like_a_plan = fs::read_dir(top).ok()?.flatten().any(is_plan_entry);
    (is_declared || !config.has_plan_folder() || looks_like_a_plan).then_some(root)
}

/// Whether `dir` is one of the folders of a project at `root`.
fn owns(root: &Path, dir: &Path) -> bool {
    let layout = Layout::read(root, None);
    layout.is_ok_and(|layout| layout.config.folders().any(|own| root.join(own) == dir))
}

/// `root`, unless it has no settings and its plan folder is that of a project further up whose clones
/// share their claims. Seen from within, `docs/plan` looks like the plan of a project called `docs`.
fn sharing_root(root: &Path) -> &Path {
    let mut with_settings =
        within_repository(root).filter(|folder| folder.join(Config::FILE).is_file());
    let is_sharing = |outer: &&Path| {
        *outer != root
            && Layout::read(outer, None).is_ok_and(|layout| layout.config.shared().is_some())
            && Layout::read(root, None)
                .is_ok_and(|inner| owns(outer, &root.join(inner.config.dir())))
    };
    with_settings.next().filter(is_sharing).unwrap_or(root)
}

/// The project whose plan folder, or root, is `dir`. It need not exist yet.
pub(crate) fn at(dir: &Path) -> Result<Location> {
    let dir = absolute(dir)?;
    let has_subfolders = SUBFOLDERS.iter().any(|name| dir.join(name).is_dir());
    let is_a_root = dir.join(Config::FILE).is_file()
        || !has_subfolders && is_own_root(&dir)
        || has_other_tools_folder(&dir) && is_other_tools_root(&dir) && !has_own_items(&dir);
    if is_a_root {
        return Ok(Location { root: dir, dir: None, is_inside: false });
    }
    // The search starts above `dir`, which may be a repository of its own.
    let above = dir.parent().into_iter().flat_map(within_repository);
    if let Some(root) = [&*dir].into_iter().chain(above).find(|folder| owns(folder, &dir)) {
        return Ok(Location { root: sharing_root(root).to_owned(), dir: None, is_inside: false });
    }
    let root = dir.parent().unwrap_or(&dir);
    let name = dir.strip_prefix(root).ok().and_then(layout::portable).ok_or_else(|| {
        Error::new(
            ErrorCode::InvalidInput,
            format!("the name of {} is not Unicode", shown_path(&dir)),
        )
    })?;
    Ok(Location { root: root.to_owned(), dir: Some(name), is_inside: false })
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(layout::resolve(&std::path::absolute(path).or_cannot("find", path)?))
}

fn within_repository(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}

/// The settings of the project that the file at `path` belongs to, and its path from that root.
///
/// This is for merging the file, so it never fails. Outside a project, the settings are the default ones.
pub fn settings_for_file(path: &Path) -> (Config, String) {
    let place = absolute(path).unwrap_or_else(|_| path.to_owned());
    let start = place.parent().unwrap_or(&place);
    let top = within_repository(start).last().filter(|top| top.join(".git").exists());
    let own = within_repository(start).filter(|folder| is_own_root(folder));
    let others = within_repository(start).filter(|folder| is_other_tools_root(folder));
    let mut nearest = None;
    for root in own.chain(top.and_then(project_around)).chain(others) {
        let Some(path) = place.strip_prefix(root).ok().and_then(layout::portable) else { continue };
        let config = Layout::settings_for_merging(root);
        if config.reads(&path) {
            return (config, path);
        }
        nearest.get_or_insert((config, path));
    }
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    nearest.unwrap_or_else(|| (Config::default(), name.into_owned()))
}

/// Whether `folder` is the root of a project by one of our usual folders, or of the [`FIRST_MARKS`].
fn is_own_root(folder: &Path) -> bool {
    let has_mark = FIRST_MARKS.iter().any(|name| folder.join(name).exists());
    let has_folder = || Config::default().folders().any(|name| may_hold_plans(&folder.join(name)));
    (has_mark || has_folder()) && is_root(folder)
}

/// Whether `folder` is a root at all, and has something that no project above it reads.
///
/// Seen from `docs`, a folder `docs/adr` is at a usual place too.
fn is_other_tools_root(folder: &Path) -> bool {
    let Ok(own) = Layout::read(folder, None) else { return true };
    let reads_all = |above: Layout| {
        let theirs: Vec<_> = above.real_folders().collect();
        let mut present = own.real_folders().filter(|ours| ours.is_dir()).peekable();
        present.peek().is_some()
            && present.all(|ours| theirs.iter().any(|theirs| ours.starts_with(theirs)))
    };
    let mut above = within_repository(folder).skip(1);
    is_root(folder) && !above.any(|root| Layout::read(root, None).is_ok_and(reads_all))
}

fn has_other_tools_folder(root: &Path) -> bool {
    let usual_count = Config::default().source_folders().count();
    Layout::read(root, None).is_ok_and(|Layout { config, .. }| {
        !config.has_plan_folder() || config.source_folders().count() > usual_count
    })
}

/// Whether `dir` or one of its usual subfolders has a file that is named for one of our own ids.
fn has_own_items(dir: &Path) -> bool {
    let usual = Config::default();
    let folders = SUBFOLDERS.iter().map(|name| dir.join(name)).chain([dir.to_owned()]);
    let mut entries =
        folders.flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
    entries.any(|entry| usual.id_in_name(&entry.file_name().to_string_lossy()).is_some())
}

fn may_hold_plans(folder: &Path) -> bool {
    matches!(Contents::of(folder), Contents::Plans | Contents::Nothing)
}

fn is_root(folder: &Path) -> bool {
    // A configuration that cannot be read marks the root too, so that the user hears what is wrong.
    let Ok(Layout { config, .. }) = Layout::read(folder, None) else { return true };
    if names_folder(folder, &config) || folder.join(Config::FILE).is_file() {
        return true;
    }
    let has_plans = config.folders().any(|name| may_hold_plans(&folder.join(name)));
    has_plans && !is_source_of_another(folder, &config)
}

/// Whether a file of settings under `root` names its folder, so that nothing has to be guessed.
fn names_folder(root: &Path, config: &Config) -> bool {
    config.dir() != Config::USUAL_DIR && config.files().any(|name| root.join(name).is_file())
}

/// Whether `folder` only looks like a root with the settings `own`, and is a folder of a project above.
///
/// Backlog.md's folder may have a `docs/plans` in it, and a plan folder a `backlog/tasks`.
fn is_source_of_another(folder: &Path, own: &Config) -> bool {
    within_repository(folder).skip(1).any(|root| {
        let Ok(Layout { config, .. }) = Layout::read(root, None) else { return false };
        let is_it = |dir: &str| root.join(dir) == folder;
        // A project may itself lie in a folder that is called `plan`.
        let is_plan_in_plan =
            own.has_plan_folder() && config.has_plan_folder() && is_it(config.dir());
        !is_plan_in_plan && config.item_folders().any(is_it)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes `files` in a new folder, locates from `start` there, and gives `root:plan folder`.
    fn found(
        files: &[(&str, &str)],
        locate: fn(&Path) -> Result<Location>,
        start: &str,
    ) -> Option<String> {
        let top = tempfile::tempdir().unwrap();
        let top = crate::portable::real_path(top.path()).unwrap();
        for (path, text) in [(".git/HEAD", "")].iter().chain(files) {
            fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
            fs::write(top.join(path), text).unwrap();
        }
        let Location { root, dir, .. } = locate(&top.join(start)).ok()?;
        let layout = Layout::read(&root, dir.as_deref()).unwrap();
        Some(format!("{}:{}", shown_path(root.strip_prefix(&top).unwrap()), layout.config.dir()))
    }

    #[test]
    fn the_nearest_project_above_wins() {
        let files = [
            ("plan/a.md", ""),
            ("src/plan/mod.rs", ""),
            ("sub/docs/plans/a.md", ""),
            ("other/.git", ""),
        ];
        assert_eq!(found(&files, upward, "src").unwrap(), ":plan");
        assert_eq!(found(&files, upward, "sub/docs").unwrap(), "sub:plan");
        assert_eq!(found(&files, upward, "other"), None);
        let refrakt = [("refrakt.config.json", r#"{"plan":{"dir":"a/b"}}"#), ("a/b/c.md", "")];
        assert_eq!(found(&refrakt, upward, "a/b").unwrap(), ":a/b");
    }

    #[test]
    fn a_named_folder_keeps_the_root_that_configures_it() {
        let files = [
            ("plan.toml", "dir = 'a/b'"),
            ("a/b/c.md", ""),
            ("x/y/c.md", ""),
            ("sub/plan/c.md", ""),
        ];
        assert_eq!(found(&files, at, "a/b").unwrap(), ":a/b");
        assert_eq!(found(&files, at, "").unwrap(), ":a/b");
        assert_eq!(found(&files, at, "x/y").unwrap(), "x:y");
        assert_eq!(found(&files, at, "sub").unwrap(), "sub:plan");
        assert_eq!(found(&files, at, "new/plan").unwrap(), "new:plan");
    }
}
