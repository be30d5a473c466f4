//! The terminal as the host of a run: progress on stderr, questions, and Ctrl-C.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use plan_core::{Error, ErrorCode, Result};
use plan_research::{Event, Host};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::output;
use crate::style::{self, paint};

const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Terminal {
    /// A line for each agent at work. It draws nothing unless stderr is a terminal.
    live: MultiProgress,
    lines: Mutex<HashMap<String, ProgressBar>>,
    /// What each line of progress starts with. A planner with no team before it counts as research.
    team: Mutex<String>,
    cancelled: Arc<AtomicBool>,
}

impl Terminal {
    /// From here on a signal does not end this process, which must first end the agents'.
    pub(crate) fn new() -> Result<Self> {
        let cancelled = Arc::<AtomicBool>::default();
        let signals = [SIGINT, SIGTERM].into_iter();
        // Under nohup, which takes stderr off the terminal, a hang-up must stay ignored.
        #[cfg(unix)]
        let signals =
            signals.chain(io::stderr().is_terminal().then_some(signal_hook::consts::SIGHUP));
        #[cfg(windows)]
        let signals = signals.chain([signal_hook::consts::SIGBREAK]);
        for signal in signals {
            signal_hook::flag::register(signal, Arc::clone(&cancelled)).map_err(|error| {
                Error::new(ErrorCode::Io, format!("cannot watch for Ctrl-C: {error}"))
            })?;
        }
        let team = Mutex::new("Research".to_owned());
        Ok(Self { live: MultiProgress::new(), lines: Mutex::default(), team, cancelled })
    }

    fn note(&self, text: &str) {
        self.live.suspend(|| output::note(text));
    }

    fn spinner(&self, member: &str) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner} {prefix:22} {elapsed:>3}  {wide_msg}");
        let line = self.live.add(ProgressBar::new_spinner());
        line.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        line.set_prefix(member.to_owned());
        line.enable_steady_tick(TICK);
        line
    }
}

impl Host for Terminal {
    fn event(&self, event: Event<'_>) {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let mut team = self.team.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::TeamStarted { team: name, .. } => name.clone_into(&mut team),
            Event::Started { member, .. } if self.live.is_hidden() => {
                self.note(&format!("{team}: {member} started"));
            }
            Event::Started { member, .. } => {
                drop(lines.insert(member.to_owned(), self.spinner(member)))
            }
            Event::Activity { member, text, .. } => {
                lines.get(member).inspect(|line| line.set_message(text.to_owned()));
            }
            Event::Finished { member, failure, count, .. } => {
                lines.remove(member).inspect(ProgressBar::finish_and_clear);
                let count = count
                    .map(|(ended, all)| format!(" ({ended}/{all} complete)"))
                    .unwrap_or_default();
                self.note(&match failure {
                    None => format!("{team}: {member} {}{count}", paint(style::GOOD, "done")),
                    Some(why) => {
                        format!("{team}: {member} {}{count}: {why}", paint(style::ERROR, "failed"))
                    }
                });
            }
            Event::Warning(text) => {
                self.note(&format!("{} {text}", paint(style::WARNING, "warning:")))
            }
            _ => {}
        }
    }

    fn ask(&self, question: &str) -> Option<String> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        let help = paint(style::DIM, "(Enter leaves it open)");
        output::note(&format!("\n{} {help}", paint(style::HEADING, question)));
        let _ = io::stderr().write_all(b"> ");
        // Read on another thread, so that Ctrl-C is noticed.
        let (sender, answer) = mpsc::channel();
        thread::spawn(move || sender.send(io::stdin().lines().next()));
        loop {
            match answer.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) if !self.cancelled() => {}
                line => return line.ok()??.ok(),
            }
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
