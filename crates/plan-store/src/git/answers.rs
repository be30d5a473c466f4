//! Keeps what git has said about commits and branches, so that a host that stays running need not ask again.
//!
//! A commit never changes, so an answer holds until a reference moves. Git moves one by renaming a file,
//! which changes the stamp of its folder.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::{Checkout, Git};
use crate::scan::Stamp;

/// Past this many bytes, further answers are not kept.
const MOST_BYTES: usize = 16 << 20;

/// What a project keeps from one call to the next.
#[derive(Debug, Default)]
pub(crate) struct KeptAnswers(Mutex<Arc<Answers>>);

/// The answers that git gave while its references had these stamps.
#[derive(Debug, Default)]
pub(crate) struct Answers {
    stamps: Vec<(PathBuf, Stamp)>,
    known: Mutex<Known>,
}

#[derive(Debug, Default)]
struct Known {
    /// By the arguments and the input of a command.
    outputs: HashMap<(Vec<OsString>, String), Output>,
    /// By the name of an object.
    objects: HashMap<String, Vec<u8>>,
    bytes: usize,
}

impl Git {
    /// The same repository, which gives an earlier answer if no reference has moved since.
    /// Ask it only about commits, branches and stashes, and never about the files or the index.
    pub(crate) fn remembering(&self, kept: &KeptAnswers) -> Self {
        let Some(stamps) = stamps_of_references(&self.checkout) else { return self.clone() };
        let mut answers = kept.0.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.stamps != stamps {
            *answers = Arc::new(Answers { stamps, known: Mutex::default() });
        }
        Self { answers: Some(Arc::clone(&answers)), ..self.clone() }
    }
}

impl Answers {
    /// The output of `command`, for which `run` is called unless it is known.
    pub(super) fn output(
        &self,
        command: &mut Command,
        input: &str,
        run: impl FnOnce(&mut Command) -> io::Result<Output>,
    ) -> io::Result<Output> {
        let question = (command.get_args().map(OsString::from).collect(), input.to_owned());
        if let Some(output) = self.known().outputs.get(&question) {
            return Ok(output.clone());
        }
        let output = run(command)?;
        // With 1, git says that there is no such thing. Any other failure may pass.
        let is_answer = matches!(output.status.code(), Some(0 | 1));
        let mut known = self.known();
        if is_answer && known.makes_room_for(output.stdout.len()) {
            known.outputs.insert(question, output.clone());
        }
        Ok(output)
    }

    /// The content of an object, for which `read` is called unless it is known.
    pub(crate) fn object(
        &self,
        name: &str,
        read: impl FnOnce() -> io::Result<Option<Vec<u8>>>,
    ) -> io::Result<Option<Vec<u8>>> {
        if let Some(content) = self.known().objects.get(name) {
            return Ok(Some(content.clone()));
        }
        // An object that is missing may yet be fetched.
        let Some(content) = read()? else { return Ok(None) };
        let mut known = self.known();
        if known.makes_room_for(content.len()) {
            known.objects.insert(name.to_owned(), content.clone());
        }
        Ok(Some(content))
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Known {
    fn makes_room_for(&mut self, bytes: usize) -> bool {
        let fits = self.bytes + bytes <= MOST_BYTES;
        if fits {
            self.bytes += bytes;
        }
        fits
    }
}

/// The stamps of all that changes when a reference does. `None` if one of them cannot be trusted yet.
fn stamps_of_references(checkout: &Checkout) -> Option<Vec<(PathBuf, Stamp)>> {
    let Checkout { own, common, .. } = checkout;
    let mut places = vec![own.join("HEAD"), own.join("reftable")];
    let shared = ["packed-refs", "reftable", "shallow", "refs", "refs/replace", "logs/refs/stash"];
    places.extend(shared.map(|name| common.join(name)));

    let mut folders = vec![common.join("refs/heads"), common.join("refs/remotes")];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_type().ok()?.is_dir() {
                folders.push(entry.path());
            }
        }
        places.push(folder);
    }

    let now = SystemTime::now();
    let mut stamps = Vec::new();
    for place in places {
        match fs::metadata(&place) {
            Ok(metadata) => stamps.push((place, Stamp::of(&metadata, now)?)),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => return None,
        }
    }
    Some(stamps)
}
