//! Workers in their own worktrees drain a generated plan while some are killed, and a supervisor
//! merges what `status` lists as finished. Every git command must succeed, so no conflict can pass.
//!
//! `PLAN_SOAK=WORKERS,ITEMS,SEED` sets the size. The seed fixes the plan and each worker's choices;
//! how they interleave is up to the machine.

mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use plan_tests::{Sandbox, Tree, column, work};
use serde_json::json;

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
    writes: Vec<(String, String)>,
    deaths: usize,
    killed_processes: usize,
    expiries: usize,
}

struct Soak {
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

#[test]
fn workers_drain_a_plan_while_some_are_killed() {
    let size = std::env::var("PLAN_SOAK").unwrap_or_else(|_| SMALL.to_owned());
    let size: Vec<u64> = size.split(',').map(|number| number.parse().unwrap()).collect();
    let [workers, items, seed] = size[..] else { panic!("PLAN_SOAK is WORKERS,ITEMS,SEED") };

    let (project, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(seed));
    let blockers = generate(&project, items, &mut random);
    let main = Tree::init(&project);
    // A commit must not go on repacking in the background after the test has ended.
    main.git(&["config", "gc.auto", "0"]);
    main.json(&["init", "--agent", "none"]);
    main.commit();
    let names: Vec<_> = (1..=workers).map(|number| format!("worker-{number}")).collect();
    let trees: Vec<_> = names.iter().map(|name| main.worktree(name)).collect();

    let soak =
        Soak { blockers, record: Mutex::default(), present: workers.into(), over: false.into() };
    thread::scope(|scope| {
        for (name, tree) in names.iter().zip(trees) {
            let worker = Worker { soak: &soak, name, tree, random: random.fork() };
            scope.spawn(|| {
                let _ender = Ender(&soak.over);
                worker.run();
            });
        }
        let _ender = Ender(&soak.over);
        supervise(&main, &soak, items);
    });

    for name in &names {
        main.git(&["merge", "--no-edit", name]);
    }
    let record = soak.record.into_inner().unwrap();
    check(&main, &soak.blockers, &record);
    let Record { deaths, killed_processes, expiries, writes, .. } = record;
    println!(
        "{items} items, {} checked writes, {deaths} deaths ({killed_processes} inside a command), {expiries} expiries",
        writes.len()
    );
    assert!(deaths > 0 && expiries > 0, "this seed tests too little");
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

fn path(id: &str) -> String {
    format!("plan/work/{id}-item.md")
}

fn supervise(main: &Tree, soak: &Soak, items: u64) {
    let mut progress = (0, Instant::now());
    while progress.0 < items && !soak.over.load(Ordering::SeqCst) {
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
            thread::sleep(Duration::from_millis(100));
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
        assert!(body(id).contains(text), "{id} lost `{text}`");
    }
}
