//! A git remote on loopback that can go away, hang and come back.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, thread};

use crate::{Sandbox, Tree};

/// How the server treats a connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Service {
    /// `git daemon` answers it.
    Up,
    /// The same, after this long, as if the server were far away.
    Slow(Duration),
    /// It is closed at once.
    Down,
    /// It stays open, and nothing comes.
    Hanging,
}

/// A bare repository beside a sandbox's project, served by the git protocol.
pub struct GitServer<'a> {
    sandbox: &'a Sandbox,
    /// The bare repository.
    pub repository: PathBuf,
    port: u16,
    state: Arc<Mutex<State>>,
}

struct State {
    service: Service,
    connections: usize,
    /// The connections that may still be open, each with its number.
    open: Vec<(usize, TcpStream)>,
    has_ended: bool,
}

impl<'a> GitServer<'a> {
    /// Serves an empty repository.
    pub fn start(sandbox: &'a Sandbox) -> Self {
        let repository = sandbox.root().with_file_name("remote.git");
        sandbox.git(&["init", "--bare", "--initial-branch", "main", repository.to_str().unwrap()]);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let state =
            State { service: Service::Up, connections: 0, open: Vec::new(), has_ended: false };
        let server = Self { sandbox, repository, port, state: Arc::new(Mutex::new(state)) };
        // Nothing may go on repacking in the background after a test has ended.
        server.git(&["config", "receive.autogc", "false"]);

        let state = server.state.clone();
        let folder = sandbox.root().parent().unwrap().to_owned();
        thread::spawn(move || accept(&listener, &state, &folder));
        server
    }

    /// The address of the repository.
    pub fn url(&self) -> String {
        format!("git://127.0.0.1:{}/remote.git", self.port)
    }

    /// A new clone beside the project, on a new branch of the same name.
    pub fn cloned(&self, name: &str) -> Tree<'a> {
        self.sandbox.git(&["clone", "--config", "gc.auto=0", &self.url(), &format!("../{name}")]);
        let clone = Tree::of(self.sandbox).beside(name);
        clone.git(&["switch", "--create", name]);
        clone
    }

    /// Cuts every open connection, and treats the next ones as `service` says.
    pub fn set(&self, service: Service) {
        let mut state = self.state();
        state.service = service;
        for (_, stream) in state.open.drain(..) {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }

    /// How many connections there have been.
    pub fn connections(&self) -> usize {
        self.state().connections
    }

    /// Runs git in the bare repository.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.sandbox.git(&[&["-C", self.repository.to_str().unwrap()], args].concat())
    }

    /// Gives the repository a hook, which is a shell script.
    pub fn hook(&self, name: &str, script: &str) {
        let path = self.repository.join("hooks").join(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl Drop for GitServer<'_> {
    fn drop(&mut self) {
        self.set(Service::Down);
        self.state().has_ended = true;
        // This wakes the thread that accepts.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn accept(listener: &TcpListener, shared: &Arc<Mutex<State>>, folder: &Path) {
    for stream in listener.incoming().flatten() {
        let mut state = shared.lock().unwrap();
        state.connections += 1;
        let number = state.connections;
        if state.has_ended {
            return;
        }
        if state.service != Service::Down {
            state.open.push((number, stream.try_clone().unwrap()));
        }
        let delay = match state.service {
            Service::Up => Duration::ZERO,
            Service::Slow(delay) => delay,
            Service::Down | Service::Hanging => continue,
        };
        // Otherwise each small answer waits 40 ms for the acknowledgement of the one before.
        stream.set_nodelay(true).unwrap();
        let mut daemon = Command::new("git");
        daemon.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        daemon.args([
            "daemon",
            "--inetd",
            "--export-all",
            "--enable=receive-pack",
            "--log-destination=none",
        ]);
        daemon.arg(format!("--base-path={}", folder.display())).stderr(Stdio::null());
        daemon.stdin(OwnedFd::from(stream.try_clone().unwrap())).stdout(OwnedFd::from(stream));
        let shared = shared.clone();
        thread::spawn(move || {
            thread::sleep(delay);
            daemon.status().unwrap();
            shared.lock().unwrap().open.retain(|(open, _)| *open != number);
        });
    }
}
