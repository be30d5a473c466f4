//! One worker of the soak: claim, tick, finish, commit, and now and then die.

use std::process::Stdio;
use std::sync::MutexGuard;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use plan_tests::{Run, Tree, column};
use serde_json::Value;

use super::{CRITERIA, Record, Soak, is_of_remote, path, push_if_ahead};

const SHORT_TTL: Duration = Duration::from_millis(500);
const LONG_TTL: Duration = Duration::from_secs(3600);
/// The commands of one turn: the claim, the ticks, a new item and the finish.
const STEPS: usize = CRITERIA.len() + 3;

pub(super) struct Worker<'a> {
    pub soak: &'a Soak,
    pub name: &'a str,
    pub tree: Tree<'a>,
    pub random: fastrand::Rng,
}

/// The work on one item.
struct Turn {
    ttl: Duration,
    /// How many commands it survives. It is killed during the next, or just after.
    life: Option<usize>,
    /// How long the last command took, so that a kill can land anywhere in the next.
    pace: Duration,
    id: Option<String>,
    ticked: Vec<&'static str>,
}

struct Killed;

impl Worker<'_> {
    pub(super) fn run(mut self) {
        let mut turn = self.plan_turn();
        while !self.soak.over.load(Ordering::SeqCst) {
            let (start, life) = (Instant::now(), turn.life);
            if self.soak.has_clones {
                push_if_ahead(&self.tree, self.name);
                self.tree.git_succeeds(&["fetch", "origin", "main"]);
            }
            let main = if self.soak.has_clones { "origin/main" } else { "main" };
            self.tree.git(&["merge", "--no-edit", main]);
            turn.pace = start.elapsed();
            match self.work(&mut turn) {
                Ok(false) => {
                    // Idling uses no choice up, so the same seed gives each worker the same fates.
                    turn.life = life;
                    thread::sleep(self.soak.idle_time() * 2);
                    continue;
                }
                Ok(true) => self.commit(),
                Err(Killed) => self.restart(&turn),
            }
            turn = self.plan_turn();
        }
    }

    /// A worker that dies early has a short claim and stays away, so that its item must expire.
    fn plan_turn(&mut self) -> Turn {
        let (ttl, life) = match self.random.u8(0..10) {
            0 | 1 => (SHORT_TTL, Some(self.random.usize(0..STEPS - 1))),
            2 => (LONG_TTL, Some(STEPS - 1)),
            _ => (LONG_TTL, None),
        };
        Turn { ttl, life, pace: Duration::ZERO, id: None, ticked: Vec::new() }
    }

    /// Returns whether there was anything to do.
    fn work(&mut self, turn: &mut Turn) -> Result<bool, Killed> {
        let (ttl, start) = (format!("{}ms", turn.ttl.as_millis()), Instant::now());
        // All use one name: it is the worktree that tells them apart.
        let claimed = self.plan(turn, &["next", "--claim", "--as", "agent", "--ttl", &ttl])?;
        if is_of_remote(&claimed) {
            self.record().refusals += 1;
            return Ok(false);
        }
        let Some(id) = column(&claimed["items"], "id").pop() else { return Ok(false) };
        turn.id = Some(id.clone());
        self.check_claim(&id, &claimed, start + turn.ttl);

        for text in CRITERIA {
            let output = self.plan(turn, &["update", &id, "--check", text])?;
            let warnings = output["warnings"].as_array().unwrap();
            let is_of_outage = |warning: &Value| warning.as_str().unwrap().contains("`plan sync`");
            assert!(turn.ttl == SHORT_TTL || warnings.iter().all(is_of_outage), "{output}");
            turn.ticked.push(text);
        }
        let title = format!("Found by {} in {id}", self.name);
        let created = self.plan(turn, &["create", "bug", "--title", &title])?;
        self.check_new_item(&created, title);

        let resolution = format!("Finished by {}.", self.name);
        self.record().finishing.insert(id.clone());
        self.plan(turn, &["update", &id, "--status", "done", "--resolve", &resolution])?;
        // It stays the holder on record, since nobody may ever be given this item again.
        self.record().writes.push((id, resolution));
        Ok(true)
    }

    fn check_new_item(&self, created: &Value, title: String) {
        let id = created["id"].as_str().unwrap().to_owned();
        let mut record = self.record();
        if created["warnings"].to_string().contains("is not reserved") {
            record.unreserved += 1;
            record.writes.push((String::new(), title));
        } else {
            assert!(record.reserved.insert(id.clone()), "{id} was given twice");
            record.writes.push((id, title));
        }
    }

    fn commit(&self) {
        if self.soak.has_clones {
            self.settle_ids();
        }
        self.tree.commit();
    }

    /// Waits until each new item has an id of its own. Only a clash that `sync` reports is mended.
    fn settle_ids(&self) {
        loop {
            let synced = self.tree.run(&["sync"]).json();
            let Some(clashes) = synced["clashes"].as_array() else {
                assert!(is_of_remote(&synced), "{synced}");
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let twins: Vec<_> =
                clashes.iter().filter_map(|clash| clash["duplicateId"].as_str()).collect();
            if twins.is_empty() {
                break;
            }
            for id in twins {
                let ours = self.tree.git(&["ls-files", "--others", "--", &format!("*/{id}-*")]);
                // The worker may have been killed before it wrote the file.
                if !ours.is_empty() {
                    let renumber = || self.tree.run(&["renumber", id, "--file", ours.trim()]);
                    let mut run = renumber();
                    while is_of_remote(&run.json()) {
                        run = renumber();
                    }
                    run.exits(0);
                    self.record().renumbered += 1;
                }
            }
        }
    }

    fn check_claim(&self, id: &str, claimed: &Value, until: Instant) {
        let mut record = self.record();
        if let Some((other, theirs)) =
            record.holders.insert(id.to_owned(), (self.name.to_owned(), until))
        {
            assert!(theirs <= Instant::now(), "{} was given {id}, which {other} holds", self.name);
        }
        record.expiries += usize::from(claimed["previous"].is_object());
        for blocker in &self.soak.blockers[id] {
            let is_here = self.tree.read(&path(blocker)).contains("status=\"done\"");
            assert!(record.finishing.contains(blocker) && is_here, "{id} started before {blocker}");
        }
    }

    /// Runs `plan`. If the turn's life is over, the process gets SIGKILL and its answer is never seen.
    fn plan(&mut self, turn: &mut Turn, args: &[&str]) -> Result<Value, Killed> {
        let mut command = self.tree.command(args);
        let start = Instant::now();
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        if turn.life == Some(0) {
            thread::sleep(turn.pace.mul_f64(1.3 * self.random.f64()));
            child.kill().unwrap();
            let was_running = child.wait().unwrap().code().is_none();
            self.record().killed_processes += usize::from(was_running);
            return Err(Killed);
        }
        let run = Run::from(child.wait_with_output().unwrap());
        (turn.life, turn.pace) = (turn.life.map(|life| life - 1), start.elapsed());
        if self.soak.has_clones && run.json()["code"] == "LOCK_TIMEOUT" {
            self.record().starved += 1;
            // The hint says to try again, and that is no further step of its life.
            turn.life = turn.life.map(|life| life + 1);
            return self.plan(turn, args);
        }
        let is_refused = self.soak.has_clones && is_of_remote(&run.json());
        let may_fail = args[0] == "next" && (run.stderr.is_empty() || is_refused);
        assert!(run.code == 0 && run.stderr.is_empty() || may_fail, "{args:?}: {run:?}");
        Ok(run.json())
    }

    /// Does what the manual says to do in the worktree of an agent that died.
    fn restart(&mut self, turn: &Turn) {
        self.record().deaths += 1;
        if let Some(id) = &turn.id {
            let text = self.tree.read(&path(id));
            for tick in &turn.ticked {
                assert!(text.contains(&format!("- [x] {tick}")), "{id} lost the tick of {tick}");
            }
            if !text.contains("status=\"done\"") {
                self.record().holders.retain(|held, (name, _)| held != id || name != self.name);
            }
            if turn.ttl == SHORT_TTL {
                self.stay_away(id);
            }
        }
        for id in column(&self.tree.json(&["list", "--status", "in-progress"])["items"], "id") {
            self.tree.json(&["update", &id, "--status", "ready"]);
        }
        self.commit();
    }

    /// Waits until another has taken the item over, unless nobody else is left to.
    fn stay_away(&self, id: &str) {
        let leave = self.soak.present.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |count| {
            (count > 1).then(|| count - 1)
        });
        if leave.is_ok() {
            while !self.record().holders.contains_key(id) && !self.soak.over.load(Ordering::SeqCst)
            {
                thread::sleep(Duration::from_millis(50));
            }
            self.soak.present.fetch_add(1, Ordering::SeqCst);
        }
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.soak.record.lock().unwrap()
    }
}
