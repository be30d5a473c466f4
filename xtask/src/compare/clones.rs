//! Times claims that go through a remote on loopback: alone, beside git itself, and in a crowd.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use plan_tests::{GitServer, Run, Sandbox, Service, Tree, column, work};

use super::measure::{medians_in_turn, quietly};
use super::verdict;

const ITEMS: usize = 200;
const RUNS: usize = 31;
const CROWD: usize = 32;
const MOST_TIMES_AS_LONG: f64 = 1.5;
const BARE_REF: &str = "refs/bare/shared";

/// Each kind of remote, with the delay of a connection. The last stands in for a distant host's handshakes.
const REMOTES: [(&str, Option<Duration>); 3] = [
    ("A folder", None),
    ("Loopback", Some(Duration::ZERO)),
    ("Loopback, 250 ms to connect", Some(Duration::from_millis(250))),
];

struct Team<'a> {
    project: &'a Sandbox,
    program: &'a Path,
    server: GitServer<'a>,
}

pub(super) fn run(program: &Path) -> Result<()> {
    println!(
        "\n| Remote | Fetch and push, ms | Claim, ms | Times as long | At most \
         {MOST_TIMES_AS_LONG} | Claims a second, in turn | {CROWD} at once, s | Claims a second, at once |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let program = std::path::absolute(program)?;
    for (name, delay) in REMOTES {
        let project = Sandbox::empty();
        let team = Team::new(&project, &program)?;
        let clones: Vec<_> =
            (0..CROWD).map(|n| team.server.cloned(&format!("clone-{n}"))).collect();
        match delay {
            Some(delay) => team.server.set(Service::Slow(delay)),
            None => clones.iter().for_each(|clone| {
                clone.git(&["remote", "set-url", "origin", "../remote.git"]);
            }),
        }
        let [bare, claim] = team.in_turn(&clones[..2])?;
        let crowd = team.at_once(&clones)?;
        let ratio = claim / bare;
        println!(
            "| {name} | {bare:.0} | {claim:.0} | {ratio:.2} | {} | {:.1} | {crowd:.1} | {:.1} |",
            verdict(ratio <= MOST_TIMES_AS_LONG),
            1000.0 / claim,
            CROWD as f64 / crowd,
        );
    }
    Ok(())
}

impl<'a> Team<'a> {
    fn new(project: &'a Sandbox, program: &'a Path) -> Result<Self> {
        for id in (1..=ITEMS).map(|number| format!("WORK-{number:03}")) {
            let text = work(&id, "status=\"ready\"", "- [ ] It works");
            project.write(&format!("plan/work/{id}-item.md"), text);
        }
        let team = Self { project, program, server: GitServer::start(project) };
        let main = Tree::init(project);
        main.git(&["remote", "add", "origin", &team.server.url()]);
        quietly(team.plan(&main).args(["init", "--shared", "--agent", "none"]))?;
        main.commit();
        main.git(&["push", "origin", "main"]);
        Ok(team)
    }

    fn plan(&self, clone: &Tree) -> Command {
        let mut command = self.project.program(self.program);
        command.current_dir(&clone.root);
        command
    }

    /// Gives the id of the item.
    fn claim(&self, clone: &Tree) -> Result<String> {
        let args = ["next", "--claim", "--as", "agent", "--format", "json"];
        let run = Run::from(self.plan(clone).args(args).output()?);
        ensure!(run.code == 0, "the claim failed: {run:?}");
        Ok(column(&run.json()["items"], "id").concat())
    }

    /// The times of a bare fetch and push, and of a claim. Two clones take turns, so each fetch has news.
    fn in_turn(&self, pair: &[Tree]) -> Result<[f64; 2]> {
        let mut commits = Vec::new();
        for turn in 0..=RUNS {
            let clone = &pair[turn % 2];
            let message = format!("Turn {turn}");
            commits
                .push(clone.git(&["commit-tree", "-m", &message, "HEAD^{tree}"]).trim().to_owned());
        }
        pair[0].git(&["push", "origin", &format!("HEAD:{BARE_REF}")]);
        let turn = Cell::new(0);
        medians_in_turn(RUNS, |side| {
            let clone = &pair[turn.get() % 2];
            if side == 0 {
                clone.git(&["fetch", "origin", &format!("+{BARE_REF}:{BARE_REF}")]);
                clone.git(&["push", "origin", &format!("+{}:{BARE_REF}", commits[turn.get()])]);
                return Ok(());
            }
            turn.set(turn.get() + 1);
            self.claim(clone).map(drop)
        })
    }

    /// How many seconds it takes until every clone has an item.
    fn at_once(&self, clones: &[Tree]) -> Result<f64> {
        let start = Instant::now();
        let ids = thread::scope(|scope| {
            let claims: Vec<_> =
                clones.iter().map(|clone| scope.spawn(|| self.claim(clone))).collect();
            claims.into_iter().map(|claim| claim.join().unwrap()).collect::<Result<BTreeSet<_>>>()
        })?;
        ensure!(ids.len() == clones.len(), "two clones were given the same item");
        Ok(start.elapsed().as_secs_f64())
    }
}
