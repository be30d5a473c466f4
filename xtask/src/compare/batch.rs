//! Shows that `batch` takes linear time. The plan grows with the batch, so that a step which looked
//! at the whole plan would show.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::measure::{median, quietly};
use super::tool::Tool;
use super::verdict;
use crate::shell::command;

const FEW: usize = 100;
const MANY: usize = 1000;
const MOST_TIMES_AS_LONG: f64 = 12.0;
const RUNS: usize = 11;

/// Each round has one step of every kind, and four items to work on.
const STEPS_PER_ROUND: usize = 5;
const ITEMS_PER_ROUND: usize = 4;

pub(super) fn run(program: &Path) -> Result<()> {
    println!(
        "\n| `batch` | {FEW} steps, ms | {MANY} steps, ms | Times as long | At most {MOST_TIMES_AS_LONG} |"
    );
    println!("|---|---|---|---|---|");
    for (name, flags) in [("Written", &[][..]), ("Dry run", &["--dry-run"])] {
        let few = measure(program, FEW, flags)?;
        let many = measure(program, MANY, flags)?;
        let ratio = many / few;
        let verdict = verdict(ratio <= MOST_TIMES_AS_LONG);
        println!("| {name} | {few:.1} | {many:.1} | {ratio:.1} | {verdict} |");
    }
    Ok(())
}

fn measure(program: &Path, steps: usize, flags: &[&str]) -> Result<f64> {
    let root = tempfile::tempdir()?;
    let rounds = steps / STEPS_PER_ROUND;
    let folder = root.path().join("plan/work");
    fs::create_dir_all(&folder)?;
    for number in 1..=rounds * ITEMS_PER_ROUND {
        fs::write(folder.join(format!("{}-item.md", id(number))), item(number))?;
    }
    let steps: Vec<_> = (0..rounds).flat_map(round).collect();
    fs::write(root.path().join("steps.json"), json!({ "steps": steps }).to_string())?;
    let plan = Tool::new(program, &["batch", "--from", "steps.json"], root.path())?;
    plan.commit()?;
    let restore = || {
        quietly(command("git reset --quiet --hard").current_dir(root.path()))?;
        quietly(command("git clean --quiet --force -d").current_dir(root.path()))
    };
    median(RUNS, restore, || quietly(plan.command().args(flags)))
}

fn id(number: usize) -> String {
    format!("WORK-{number:03}")
}

/// The second item of a round waits for the first, and the third refers to the fourth.
fn item(number: usize) -> String {
    let link = match number % ITEMS_PER_ROUND {
        2 => format!("## Blocked by\n\n- {{% ref \"{}\" /%}}\n\n", id(number - 1)),
        3 => format!("See {{% ref \"{}\" /%}}.\n\n", id(number + 1)),
        _ => String::new(),
    };
    format!(
        "{{% work id=\"{}\" status=\"ready\" %}}\n\n# Item {number}\n\n{link}\
         ## Acceptance Criteria\n\n- [ ] It works\n\n{{% /work %}}\n",
        id(number)
    )
}

fn round(round: usize) -> [Value; STEPS_PER_ROUND] {
    let [split, waiter, edited, dropped] = [1, 2, 3, 4].map(|n| id(round * ITEMS_PER_ROUND + n));
    let key = format!("new{round}");
    [
        json!({ "op": "create", "key": key, "type": "work", "title": format!("Part {round}") }),
        json!({ "op": "supersede", "id": split, "by": [format!("@{key}")] }),
        json!({ "op": "update", "id": waiter, "priority": "high", "check": "It works" }),
        json!({ "op": "edit", "id": edited, "title": "Renamed", "addCriterion": "It is fast" }),
        json!({ "op": "delete", "id": dropped, "unlink": true }),
    ]
}
