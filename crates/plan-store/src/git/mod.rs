//! The git repositories that hold a project's folders, and running git there.
//!
//! Git always runs at the top of a working tree, so it takes and prints *tree paths*, which start
//! there. All other paths start at the project root.

pub(crate) mod absent;
mod answers;
mod checkout;
mod environment;
pub(crate) mod moves;
pub(crate) mod network;
pub(crate) mod places;
pub(crate) mod raw;
mod remote;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use plan_core::{Error, ErrorCode, Result};

use self::answers::Answers;
pub(crate) use self::answers::KeptAnswers;
pub(crate) use self::checkout::Checkout;
pub use self::environment::shield_git;
use crate::error::Describe;
use crate::layout::{self, Layout, join, relative};
use crate::portable::shown_path;

#[derive(Debug, Clone)]
pub(crate) struct Git {
    pub checkout: Checkout,
    /// The outermost folder of the project that lies in this working tree. That is the root, unless
    /// a folder is a repository of its own or a link.
    pub base: String,
    /// The tree path of `base`.
    base_in_tree: String,
    /// The tree paths of the project's folders that this repository holds.
    pub folders: Vec<String>,
    /// What need not be asked again; see [`Git::remembering`].
    pub answers: Option<Arc<Answers>>,
}

impl Git {
    /// The repository of the project root. Finding it starts no process.
    pub(crate) fn around(root: &Path) -> Option<Self> {
        Self::based_at(root, "")
    }

    /// The repository that holds one folder of the project.
    pub(crate) fn holding(root: &Path, folder: &str) -> Option<Self> {
        let real = layout::resolve(&root.join(folder));
        let inner = Self::based_at(&real, folder);
        let mut git = match (Self::around(root), inner) {
            (Some(outer), Some(inner)) if outer.tree_place(folder) == inner.tree_place(folder) => {
                outer
            }
            (outer, inner) => inner.or(outer)?,
        };
        git.folders.extend(git.tree_path(folder));
        Some(git)
    }

    /// Each repository that holds some of the project's folders, that of the plan folder first.
    pub(crate) fn all(layout: &Layout) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for folder in layout.config.folders().filter(|folder| layout.place(folder).is_ok()) {
            let Some(git) = Self::holding(&layout.root, folder) else { continue };
            match all.iter_mut().find(|known| known.tree_place(folder) == git.tree_place(folder)) {
                Some(known) => known.folders.extend(git.folders),
                None => all.push(git),
            }
        }
        all
    }

    /// The same, for what cannot be done without a repository. The list is never empty.
    pub(crate) fn required(layout: &Layout) -> Result<Vec<Self>> {
        if Self::holding(&layout.root, layout.config.dir()).is_none() {
            let message = format!("{} is not in a git repository", shown_path(&layout.root));
            return Err(Error::new(ErrorCode::InvalidInput, message));
        }
        Ok(Self::all(layout))
    }

    fn based_at(place: &Path, base: &str) -> Option<Self> {
        let checkout = Checkout::around(place)?;
        let base_in_tree = layout::portable(place.strip_prefix(&checkout.top).ok()?)?;
        Some(Self {
            checkout,
            base: base.to_owned(),
            base_in_tree,
            folders: Vec::new(),
            answers: None,
        })
    }

    fn tree_place(&self, path: &str) -> (&Path, Option<String>) {
        (&self.checkout.top, self.tree_path(path))
    }

    /// The tree path of a file or folder of the project, if it lies within [`Git::base`].
    pub(crate) fn tree_path(&self, path: &str) -> Option<String> {
        Some(join(&self.base_in_tree, relative(path, &self.base)?))
    }

    /// A tree path as one from the project root. It has `..` in it if it lies outside.
    pub(crate) fn project_path(&self, tree_path: &str) -> String {
        if let Some(rest) = relative(tree_path, &self.base_in_tree) {
            return join(&self.base, rest);
        }
        let up = "../".repeat(self.base_in_tree.split('/').count());
        join(&self.base, &format!("{up}{tree_path}"))
    }

    /// The tree path of a folder, as git takes it.
    pub(crate) fn pathspec(folder: &str) -> &str {
        if folder.is_empty() { "." } else { folder }
    }

    /// The arguments that limit a command to [`Git::folders`].
    pub(crate) fn pathspecs(&self) -> impl Iterator<Item = &str> {
        std::iter::once("--").chain(self.folders.iter().map(|folder| Self::pathspec(folder)))
    }

    /// Whether a mode is that of a file, and not of a link or a submodule.
    pub(crate) fn is_file(mode: &str) -> bool {
        mode.starts_with("100")
    }

    /// The error for a file whose content a partial clone has not fetched.
    pub(crate) fn lacks(path: &str) -> Error {
        Error::new(ErrorCode::Io, format!("this clone lacks a version of {path}"))
            .with_hint("if it is a partial clone, run `git fetch --refetch --no-filter`")
    }

    /// The object that a revision names, if it names one.
    pub(crate) fn object(&self, revision: &str) -> Option<String> {
        let name = self.text(["rev-parse", "--verify", "--quiet", "--end-of-options", revision]);
        Some(name.ok()?.trim().to_owned())
    }

    /// A git command whose answer depends neither on our environment nor on the user's settings.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.checkout.top).stdin(Stdio::null());
        environment::isolate(&mut command, &self.checkout);
        command
    }

    /// What git prints, or its complaint as an error.
    pub(crate) fn run<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
    ) -> Result<Vec<u8>> {
        self.printed(self.output(self.command().args(args), "", Command::output))
    }

    /// The same, as text.
    pub(crate) fn text<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
    ) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(args)?).into_owned())
    }

    /// The same, with `input` on its stdin.
    pub(crate) fn text_with<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
        input: &str,
    ) -> Result<String> {
        self.answer(self.command().args(args), input)
    }

    /// The same, but in a partial clone git fails instead of fetching what it lacks.
    pub(crate) fn text_offline<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
        input: &str,
    ) -> Result<String> {
        self.answer(self.command().env("GIT_NO_LAZY_FETCH", "1").args(args), input)
    }

    /// What a command of [`Git::command`] prints for this input.
    pub(crate) fn answer(&self, command: &mut Command, input: &str) -> Result<String> {
        let run = |command: &mut Command| command.stdin(input_file(input)?).output();
        let output = self.output(command, input, run);
        Ok(String::from_utf8_lossy(&self.printed(output)?).into_owned())
    }

    /// What `git grep` prints. To find nothing is no error.
    pub(crate) fn grep<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Result<String> {
        self.found(self.command().args(["grep", "-l", "-z", "-F"]).args(args))
    }

    /// The same, for a `git grep` with any options.
    pub(crate) fn found(&self, grep: &mut Command) -> Result<String> {
        let output = grep.output();
        if output.as_ref().is_ok_and(|output| output.status.code() == Some(1)) {
            return Ok(String::new());
        }
        Ok(String::from_utf8_lossy(&self.printed(output)?).into_owned())
    }

    /// For each pair of commits, where they parted, or `None` if they have no commit in common.
    pub(crate) fn merge_bases(&self, pairs: &[[&str; 2]]) -> Result<Vec<Option<String>>> {
        let mut bases = Vec::new();
        for pairs in pairs.chunks(PER_COMMAND) {
            // For each `A...B` this prints the two, and then each of their bases after a `^`.
            let ranges = pairs.iter().map(|pair| pair.join("..."));
            let output = self.text(["rev-parse".to_owned()].into_iter().chain(ranges))?;
            let mut lines = output.lines().peekable();
            for _ in pairs {
                lines.nth(1);
                let mut first = None;
                while let Some(line) = lines.next_if(|line| line.starts_with('^')) {
                    first.get_or_insert_with(|| line[1..].to_owned());
                }
                bases.push(first);
            }
        }
        Ok(bases)
    }

    fn output(
        &self,
        command: &mut Command,
        input: &str,
        run: impl FnOnce(&mut Command) -> io::Result<Output>,
    ) -> io::Result<Output> {
        match &self.answers {
            Some(answers) => answers.output(command, input, run),
            None => run(command),
        }
    }

    fn printed(&self, output: io::Result<Output>) -> Result<Vec<u8>> {
        let output = output.or_cannot("run git in", &self.checkout.top)?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(ErrorCode::Io, format!("git failed: {}", complaint.trim())));
        }
        Ok(output.stdout)
    }
}

/// `input` as a file for git's stdin. From a pipe, git could wait for us to read while we wait for it to.
fn input_file(input: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// How many names one command gets. This is far below any system's limit on its length.
pub(crate) const PER_COMMAND: usize = 100;
