//! Lists the files of a project's folders, following links only where that is safe.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use plan_core::internal::Config;
use plan_core::{Error, ErrorCode, Result, limits};

use crate::error::if_present;
use crate::layout::{self, Layout};
use crate::overlay;
use crate::portable::real_path;

/// A path from the root, with where to read it or why not to.
pub(crate) type Entry = (String, Result<PathBuf, String>);

pub(crate) fn walk(layout: &Layout) -> Result<Vec<Entry>> {
    Ok(walk_with_places(layout)?.0)
}

/// Also gives the real places that the files came from: each folder, and each file that a link names.
pub(crate) fn walk_with_places(layout: &Layout) -> Result<(Vec<Entry>, BTreeSet<PathBuf>)> {
    let mut walk = Walk {
        layout,
        covered: BTreeSet::new(),
        seen: HashSet::new(),
        missing: Vec::new(),
        todo: Vec::new(),
        found: Vec::new(),
    };
    for folder in layout.config.folders() {
        let real = layout::resolve(&layout.root.join(folder));
        if layout.holds(&real) {
            walk.covered.insert(real.clone());
            walk.todo.push((folder.to_owned(), real));
        } else {
            walk.skip(folder.to_owned(), LEAVES);
        }
    }
    // A mistyped folder would otherwise pass every check, as an empty plan.
    let config = &layout.config;
    let is_absent = |folder: &&str| {
        !layout.root.join(folder).exists()
            && overlay::within(&layout.overlays, folder).next().is_none()
    };
    for folder in config.item_folders().filter(is_absent) {
        if config.declares(folder) {
            walk.skip(folder.to_owned(), "the source that plan.toml names does not exist");
        } else if folder != Config::USUAL_DIR {
            walk.skip(folder.to_owned(), "the plan folder that was named does not exist");
        }
    }
    while let Some((path, real)) = walk.todo.pop() {
        if walk.seen.insert(real.clone())
            && let Err(error) = walk.folder(&path, &real)
        {
            walk.skip(path, &error.to_string());
        }
        if walk.found.len() > limits::FILES {
            let message = format!("the plan has more files than the limit of {}", limits::FILES);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
    }
    walk.covered.extend(walk.seen.into_iter().chain(walk.missing));
    Ok((walk.found, walk.covered))
}

/// Whether a file or folder of this name is never looked at.
pub(crate) fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

/// Whether a scan of the disk would read a file at this path.
pub(crate) fn is_scanned(config: &Config, path: &str) -> bool {
    let mut within = config.folders().filter_map(|folder| layout::relative(path, folder));
    // A hidden file that its format reads is passed over only if one of its folders is.
    let exempt = usize::from(config.reads_hidden(path));
    config.reads(path) && within.any(|file| !file.rsplit('/').skip(exempt).any(is_ignored))
}

const LEAVES: &str = "the link leads out of the project";

struct Walk<'a> {
    layout: &'a Layout,
    /// What is read anyway. A link into it would give every entity there twice.
    covered: BTreeSet<PathBuf>,
    seen: HashSet<PathBuf>,
    /// Where the links that lead nowhere would lead.
    missing: Vec<PathBuf>,
    todo: Vec<(String, PathBuf)>,
    found: Vec<Entry>,
}

impl Walk<'_> {
    fn folder(&mut self, path: &str, real: &Path) -> std::io::Result<()> {
        for entry in if_present(fs::read_dir(real))?.into_iter().flatten() {
            if self.found.len() > limits::FILES {
                break;
            }
            let entry = entry?;
            let name = entry.file_name();
            let shown = name.to_str().map_or_else(|| name.to_string_lossy(), Cow::from);
            let path = [path, if path.is_empty() { "" } else { "/" }, &shown].concat();
            if is_ignored(&shown) && !self.layout.config.reads_hidden(&path) {
                continue;
            }
            if matches!(shown, Cow::Borrowed(name) if !name.contains('\\')) {
                // `entry.path()` would allocate three times.
                let mut place = PathBuf::with_capacity(real.as_os_str().len() + 1 + name.len());
                place.extend([real.as_os_str(), &name]);
                self.entry(path, place, entry.file_type()?);
            } else if self.layout.config.reads(&path) || entry.path().is_dir() {
                self.skip(path, "its name has a backslash or is not Unicode");
            }
        }
        Ok(())
    }

    fn entry(&mut self, path: String, real: PathBuf, kind: FileType) {
        if kind.is_symlink() {
            self.link(path, &real);
        } else if kind.is_dir() {
            self.todo.push((path, real));
        } else if self.layout.config.reads(&path) {
            let place = if kind.is_file() { Ok(real) } else { Err(layout::NOT_REGULAR.to_owned()) };
            self.found.push((path, place));
        } else if self.lacks_only_the_extension(&path) {
            self.skip(path, "it is named for an id, but only `.md` files are read");
        }
    }

    /// Whether it is named like `WORK-012-login.markdown`, or like that with no extension.
    fn lacks_only_the_extension(&self, path: &str) -> bool {
        let config = &self.layout.config;
        let extension = Path::new(path).extension();
        let renamed = format!("{path}.md");
        extension.is_none_or(|found| found == "markdown" || found == "mdoc" || found == "mdx")
            && config.reads(&renamed)
            && config.id_in_name(&renamed).is_some()
    }

    fn link(&mut self, path: String, link: &Path) {
        let target = real_path(link).and_then(|real| Ok((fs::metadata(&real)?.file_type(), real)));
        let overlaps = |real: &Path| {
            // What lies within a path sorts right after it.
            let next = self.covered.range(real.to_owned()..).next();
            next.is_some_and(|known| known.starts_with(real))
                || real.ancestors().any(|above| self.covered.contains(above))
        };
        match target {
            Ok((kind, _)) if !kind.is_dir() && !self.layout.config.reads(&path) => {}
            Ok((_, real)) if !self.layout.holds(&real) => self.skip(path, LEAVES),
            Ok((_, real)) if overlaps(&real) => {
                self.skip(path, "the link loops, or leads to what is read already")
            }
            Ok((kind, real)) => {
                self.covered.insert(real.clone());
                self.entry(path, real, kind);
            }
            Err(error) => {
                let meant = fs::read_link(link).map(|target| link.with_file_name(target));
                self.missing.extend(meant.map(|place| layout::resolve(&place)));
                self.skip(path, &format!("the link leads nowhere: {error}"));
            }
        }
    }

    fn skip(&mut self, path: String, reason: &str) {
        self.found.push((path, Err(reason.to_owned())));
    }
}
