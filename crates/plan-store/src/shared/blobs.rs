//! Reads any number of committed files through one git process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use plan_core::internal::{Config, Document};
use plan_core::{Result, limits};

use crate::error::Describe;
use crate::git::Git;

pub(crate) struct Blobs<'a> {
    git: &'a Git,
    config: &'a Config,
    /// Started by the first question.
    running: Option<(Child, ChildStdin, BufReader<ChildStdout>)>,
}

impl<'a> Blobs<'a> {
    pub(crate) fn new(git: &'a Git, config: &'a Config) -> Self {
        Self { git, config, running: None }
    }

    /// The file at `path`, from the project root, as `commit` has it.
    pub(crate) fn at(&mut self, commit: &str, path: &str) -> Result<Option<Document>> {
        let bytes = self.bytes_at(commit, path)?;
        Ok(bytes.map(|bytes| Document::parse(path, bytes, self.config)))
    }

    /// The same, not parsed.
    pub(crate) fn bytes_at(&mut self, commit: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.git.tree_path(path) else { return Ok(None) };
        self.ask(&format!("{commit}:{path}"))
            .or_cannot("read the history of", &self.git.checkout.top)
    }

    /// The blob with this name, read as if it were at `path`.
    pub(crate) fn named(&mut self, name: &str, path: &str) -> Result<Option<Document>> {
        let bytes = self.ask(name).or_cannot("read the history of", &self.git.checkout.top)?;
        Ok(bytes.map(|bytes| Document::parse(path, bytes, self.config)))
    }

    /// The content of the object with this name, if there is one.
    pub(crate) fn ask(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match &self.git.answers {
            Some(answers) => answers.object(name, || self.ask_git(name)),
            None => self.ask_git(name),
        }
    }

    fn ask_git(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        if name.contains('\n') {
            return Ok(None);
        }
        let (_, questions, answers) = match &mut self.running {
            Some(running) => running,
            idle => idle.insert(start(self.git)?),
        };
        questions.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        if answers.read_line(&mut header)? == 0 {
            return Err(io::Error::other("git gave no answer"));
        }
        // Anything but a size says that there is no such object.
        let Ok(size) = header.trim_end().parse::<u64>() else { return Ok(None) };
        let mut bytes = Vec::new();
        answers.take(size.min(limits::FILE_BYTES as u64 + 1)).read_to_end(&mut bytes)?;
        io::copy(&mut answers.take(size + 1 - bytes.len() as u64), &mut io::sink())?;
        Ok(Some(bytes))
    }
}

fn start(git: &Git) -> io::Result<(Child, ChildStdin, BufReader<ChildStdout>)> {
    let mut command = git.command();
    // A partial clone would otherwise go to the network for what it lacks.
    command.args(["cat-file", "--batch=%(objectsize)"]).env("GIT_NO_LAZY_FETCH", "1");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (questions, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    Ok((child, questions, BufReader::new(answers)))
}

impl Drop for Blobs<'_> {
    fn drop(&mut self) {
        if let Some((mut child, questions, answers)) = self.running.take() {
            drop((questions, answers));
            let _ = child.wait();
        }
    }
}
