//! Workers in their own worktrees, or their own clones, drain a generated plan while some are killed, and a supervisor
//! merges what `status` lists as finished. Every git command must succeed, so no conflict can pass.
//!
//! `PLAN_SOAK=WORKERS,ITEMS,SEED` sets the size. The seed fixes the plan and each worker's choices;
//! how they interleave is up to the machine.

#[cfg(unix)]
mod clones;
mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use plan_tests::{Sandbox, Tree, column, work};
use serde_json::{Value, json};

use self::worker::Worker;

const SMALL: &str = "3,15,1";
const CRITERIA: [&str; 3] = ["First", "Second", "Third"];
/// Far more than one item takes on a busy machine.
const STALL: Duration = Duration::from_secs(180);

/// What the workers were told, kept outside the program under test.
#[derive(Default)]
struct Record {
    /// The live worker that has each item, and when its claim runs out at the earliest.
    holders: BTreeMap<String, (String, Instant)>,
    /// The items whose finish was begun.
    finishing: BTreeSet<String>,
    /// Each acknowledged write that only one worker made: an id, and text that it must end up with.
    /// The id is empty where the item may yet be renumbered.
    writes: Vec<(String, String)>,
    deaths: usize,
    killed_processes: usize,
    expiries: usize,
    /// The claims that were refused since the remote was away.
    refusals: usize,
    /// The claims and creations that gave up, since other clones were always faster.
    starved: usize,
    /// The new items whose id was not reserved, and how often one had to be renumbered.
    unreserved: usize,
    renumbered: usize,
    /// Each id that `create` gave without a warning.
    reserved: BTreeSet<String>,
}

struct Soak {
    /// Whether each worker has a clone, whose `origin` comes and goes.
    has_clones: bool,
    blockers: BTreeMap<String, BTreeSet<String>>,
    record: Mutex<Record>,
    /// How many workers are not away after a death.
    present: AtomicU64,
    over: AtomicBool,
}

/// Ends the soak when any of its threads ends, so that a failure in one does not leave the rest waiting.
struct Ender<'a>(&'a AtomicBool);

impl Drop for Ender<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

/// The numbers of workers and items, and the seed.
fn size() -> [u64; 3] {
    let size = std::env::var("PLAN_SOAK").unwrap_or_else(|_| SMALL.to_owned());
    let size: Vec<u64> = size.split(',').map(|number| number.parse().unwrap()).collect();
    size.try_into().expect("PLAN_SOAK is WORKERS,ITEMS,SEED")
}

#[test]
fn workers_in_worktrees_drain_a_plan_while_some_are_killed() {
    let [workers, items, seed] = size();
    let (project, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(seed));
    let soak = Soak::new(generate(&project, items, &mut random), workers, false);
    let main = Tree::init(&project);
    // A commit must not go on repacking in the background after the test has ended.
    main.git(&["config", "gc.auto", "0"]);
    main.json(&["init", "--agent", "none"]);
    main.commit();
    let names = names(workers);
    soak.run(&main, names.iter().map(|name| main.worktree(name)).collect(), &mut random);
    for name in &names {
        main.git(&["merge", "--no-edit", name]);
    }
    soak.check(&main);
}

fn names(workers: u64) -> Vec<String> {
    (1..=workers).map(|number| format!("worker-{number}")).collect()
}

impl Soak {
    fn new(blockers: BTreeMap<String, BTreeSet<String>>, workers: u64, has_clones: bool) -> Self {
        let record = Mutex::default();
        Self { has_clones, blockers, record, present: workers.into(), over: false.into() }
    }

    /// How long to wait when there is nothing to do. Each look at a remote takes a dozen processes.
    fn idle_time(&self) -> Duration {
        Duration::from_millis(if self.has_clones { 400 } else { 100 })
    }

    /// Returns once `main` has every item done.
    fn run(&self, main: &Tree, trees: Vec<Tree>, random: &mut fastrand::Rng) {
        let names = names(trees.len() as u64);
        thread::scope(|scope| {
            for (name, tree) in names.iter().zip(trees) {
                let worker = Worker { soak: self, name, tree, random: random.fork() };
                scope.spawn(|| {
                    let _ender = Ender(&self.over);
                    worker.run();
                });
            }
            let _ender = Ender(&self.over);
            supervise(main, self);
        });
    }

    /// `main` has merged every branch.
    fn check(&self, main: &Tree) {
        let record = self.record.lock().unwrap();
        check(main, &self.blockers, &record);
        let Record { deaths, killed_processes, expiries, writes, .. } = &*record;
        println!(
            "{} items, {} checked writes, {deaths} deaths ({killed_processes} inside a command), {expiries} expiries",
            self.blockers.len(),
            writes.len()
        );
        assert!(*deaths > 0 && *expiries > 0, "this seed tests too little");
    }
}

/// Each item waits for up to two of the twenty before it.
fn generate(
    project: &Sandbox,
    items: u64,
    random: &mut fastrand::Rng,
) -> BTreeMap<String, BTreeSet<String>> {
    let id = |number: u64| format!("WORK-{number:03}");
    let item = |number: u64| {
        let count = if number == 1 { 0 } else { random.u8(0..=2) };
        let blockers: BTreeSet<_> =
            (0..count).map(|_| id(random.u64(number.saturating_sub(20).max(1)..number))).collect();
        let waits: String =
            blockers.iter().map(|id| format!("\n- {{% ref \"{id}\" /%}}")).collect();
        let criteria = CRITERIA.map(|text| format!("\n- [ ] {text}")).concat();
        let body = format!("## Blocked by\n{waits}\n\n## Acceptance Criteria\n{criteria}");
        project.write(&path(&id(number)), work(&id(number), "status=\"ready\"", &body));
        (id(number), blockers)
    };
    (1..=items).map(item).collect()
}

/// Whether a command has failed since the remote was away, or other clones were faster for too long.
fn is_of_remote(output: &Value) -> bool {
    output["code"] == "REMOTE_UNAVAILABLE" || output["code"] == "LOCK_TIMEOUT"
}

/// A push that fails is made on a later call.
fn push_if_ahead(clone: &Tree, branch: &str) {
    if !clone.git_succeeds(&["merge-base", "--is-ancestor", branch, &format!("origin/{branch}")]) {
        clone.git_succeeds(&["push", "origin", branch]);
    }
}

fn path(id: &str) -> String {
    format!("plan/work/{id}-item.md")
}

fn supervise(main: &Tree, soak: &Soak) {
    let items = soak.blockers.len() as u64;
    let mut progress = (0, Instant::now());
    while progress.0 < items && !soak.over.load(Ordering::SeqCst) {
        if soak.has_clones {
            push_if_ahead(main, "main");
            main.git_succeeds(&["fetch"]);
            let synced = main.run(&["sync"]);
            assert!(synced.code == 0 || is_of_remote(&synced.json()), "{synced:?}");
        }
        let status = main.json(&["status"]);
        let finished = status["finished"].as_array().unwrap().iter();
        let branches: BTreeSet<_> = finished
            .filter(|item| item["committed"] == true)
            .map(|item| item["branch"].as_str().unwrap())
            .collect();
        for branch in &branches {
            main.git(&["merge", "--no-edit", branch]);
        }
        let done = status["counts"]["work"]["byStatus"]["done"].as_u64().unwrap_or(0);
        if done > progress.0 {
            progress = (done, Instant::now());
        }
        assert!(progress.1.elapsed() < STALL, "nothing moves: {status:#}");
        if branches.is_empty() {
            thread::sleep(soak.idle_time());
        }
    }
}

fn check(main: &Tree, blockers: &BTreeMap<String, BTreeSet<String>>, record: &Record) {
    main.json(&["validate"]);
    let status = main.json(&["status"]);
    assert_eq!([&status["claims"], &status["finished"], &status["inProgress"]], [&json!([]); 3]);
    let list = main.json(&["list", "--full"]);
    let all: BTreeMap<_, _> =
        column(&list["items"], "id").into_iter().zip(list["items"].as_array().unwrap()).collect();
    let body = |id: &str| all[id]["body"].as_str().unwrap();
    for id in blockers.keys() {
        assert_eq!(all[id]["status"], "done", "{id}");
        assert_eq!(column(&all[id]["criteria"], "checked"), ["true"; 3], "{id}");
        assert_eq!(body(id).matches("Finished by").count(), 1, "{id}");
    }
    for (id, text) in &record.writes {
        if id.is_empty() {
            assert!(all.keys().any(|id| body(id).contains(text)), "`{text}` is lost");
        } else {
            assert!(body(id).contains(text), "{id} lost `{text}`");
        }
    }
}
