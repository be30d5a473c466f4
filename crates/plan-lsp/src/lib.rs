//! A language server for Markdown plans, over stdio.
//!
//! It has no plan logic. It lays an editor's buffers over a [`plan_store::Project`], and puts the
//! answers of its operations into the protocol's shapes. It writes no file: a change goes to the
//! editor as text edits. `plan lsp` runs it.

mod actions;
mod client;
mod completion;
mod diagnostics;
mod hover;
mod navigation;
mod projects;
mod protocol;
mod server;
mod symbols;
mod transport;
mod uri;

use std::path::PathBuf;
use std::sync::mpsc;

use plan_core::Result;

use crate::server::{Event, Server};

/// Serves on stdin and stdout until the editor ends the session.
///
/// `dir` is the plan folder for all files. Without it, each file is served from the project that it
/// lies in. It is an error if the editor sends `exit` with no `shutdown` before.
pub fn serve(dir: Option<PathBuf>) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let from_editor = sender.clone();
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let Some(message) = transport::read(&mut input) {
            let _ = from_editor.send(message.map_or_else(Event::Malformed, Event::Message));
        }
        let _ = from_editor.send(Event::InputEnded);
    });
    Server::new(dir, sender).run(&events)
}
