//! Superseding and deleting leave nothing broken, change no bystander, and let nothing start earlier.

use std::collections::BTreeSet;

use plan_core::graph::EdgeKind;
use plan_core::{ErrorCode, Workspace};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use crate::generate::line_ending;

const COUNT: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Format {
    Markdoc,
    Backlog,
    SpecKit,
    Kiro,
    Adr,
    Plans,
    OpenSpec,
    Research,
}

use Format::*;

/// Six entities, each of which may name those before it. A task waits for them, and any other links.
#[derive(Debug, Clone)]
struct Project {
    format: Format,
    /// For each pair, whether the later names the earlier.
    names: Vec<bool>,
    /// How many of the first tasks are done.
    done: usize,
    ending: &'static str,
}

fn project(formats: &'static [Format]) -> impl Strategy<Value = Project> {
    let names = vec(proptest::bool::weighted(0.35), COUNT * COUNT);
    (select(formats), names, 0..2_usize, line_ending())
        .prop_map(|(format, names, done, ending)| Project { format, names, done, ending })
}

impl Project {
    fn id(&self, n: usize) -> String {
        match self.format {
            Markdoc => format!("WORK-00{n}"),
            Backlog => format!("TASK-{n}"),
            SpecKit => format!("001-a/T00{n}"),
            Kiro => format!("a/{n}"),
            Adr => format!("ADR-000{n}"),
            Plans | OpenSpec | Research => format!("bell-{n}"),
        }
    }

    fn named_by(&self, n: usize) -> impl Iterator<Item = usize> {
        (1..n).filter(move |other| self.names[(n - 1) * COUNT + other - 1])
    }

    /// The path of the file that holds entity `n`, and its text there.
    fn entity(&self, n: usize) -> (String, String) {
        let id = self.id(n);
        let list =
            |name: &dyn Fn(usize) -> String| Vec::from_iter(self.named_by(n).map(name)).join(", ");
        let around = |before: &str, list: String, after: &str| {
            if list.is_empty() { list } else { format!("{before}{list}{after}") }
        };
        let is_done = n <= self.done;
        let mark = if is_done { "x" } else { " " };
        match self.format {
            Markdoc => {
                // An even one declares who waits for it, and so the others need not.
                let tag = |other| format!("\n- {{% ref \"{}\" /%}}", self.id(other));
                let waits: String =
                    self.named_by(n).filter(|other| other % 2 == 1).map(tag).collect();
                let later = (n..=COUNT)
                    .filter(|&m| n.is_multiple_of(2) && self.named_by(m).any(|o| o == n));
                let status = if is_done { "done" } else { "ready" };
                let text = format!(
                    "{{% work id=\"{id}\" status=\"{status}\" no-milestone-ok=\"true\" %}}\n\n# Bell\n\n\
                     ## Acceptance Criteria\n\n- [{mark}] Rings\n\n{}{}{{% /work %}}\n",
                    around("## Blocked by\n", waits, "\n\n"),
                    around("## Blocks\n", later.map(tag).collect(), "\n\n"),
                );
                (format!("plan/{id}-bell.md"), text)
            }
            Backlog => {
                let status = if is_done { "Done" } else { "To Do" };
                let waits = list(&|other| format!("task-{other}"));
                let front =
                    format!("id: {id}\ntitle: Bell\nstatus: {status}\ndependencies: [{waits}]");
                (format!("backlog/tasks/task-{n} - Bell.md"), format!("---\n{front}\n---\n"))
            }
            SpecKit => {
                let waits = around(" (depends on ", list(&|other| format!("T00{other}")), ")");
                ("specs/001-a/tasks.md".into(), format!("- [{mark}] T00{n} Bell{waits}\n"))
            }
            Kiro => {
                let waits = around("  - _Depends: ", list(&|other| other.to_string()), "_\n");
                (
                    ".kiro/specs/a/tasks.md".into(),
                    format!("- [{mark}] {n}. Bell\n  - Cast it\n{waits}\n"),
                )
            }
            Adr => {
                let top = ["", "* Status: accepted\n\n", "## Status\n\nAccepted\n\n"][n % 3];
                let links = list(&|other| format!("[ADR-{other}](000{other}-bell.md)"));
                let text = format!("# Bell\n\n{top}## Context\n\nSee {links}.\n");
                (format!("docs/adr/000{n}-bell.md"), text)
            }
            Plans => {
                let links = list(&|other| format!("[that](bell-{other}.md)"));
                (
                    format!("docs/plans/{id}.md"),
                    format!("# Bell\n\nSee {links}.\n\n## Steps\n\n- [ ] Cast\n"),
                )
            }
            OpenSpec => {
                let links = list(&|other| format!("[that](../bell-{other}/tasks.md)"));
                (
                    format!("openspec/changes/{id}/tasks.md"),
                    format!("See {links}.\n\n- [ ] 1.1 Cast\n"),
                )
            }
            Research => {
                // Research needs some task, which may be another tracker's.
                let tasks = around("", list(&|other| format!("\"bell-{other}\"")), ", ") + "\"T1\"";
                let entry =
                    format!(r#"{{"id":"{id}","agent_type":"research","linked_tasks":[{tasks}]}}"#);
                ("claudedocs/agent-outputs/MANIFEST.jsonl".into(), entry + "\n")
            }
        }
    }

    fn open(&self) -> Workspace {
        let settings = match self.format {
            Backlog => Some(("backlog/config.yml", "project_name: a\n")),
            SpecKit => Some((".specify/init-options.json", "{}")),
            OpenSpec => Some(("openspec/config.yaml", "schema: spec-driven\n")),
            _ => None,
        };
        let mut files =
            Vec::from_iter(settings.map(|(path, text)| (path.to_owned(), text.to_owned())));
        for (path, text) in (1..=COUNT).map(|n| self.entity(n)) {
            let text = text.replace('\n', self.ending);
            match files.last_mut() {
                Some((last, so_far)) if *last == path => *so_far += &text,
                _ => files.push((path, text)),
            }
        }
        Workspace::from_files(files).unwrap()
    }
}

fn call(plan: &mut Workspace, operation: &str, input: Value) -> plan_core::Result<Value> {
    plan.call(operation, &input.to_string()).map(|output| serde_json::from_str(&output).unwrap())
}

/// Each error and warning, without its place.
fn faults(plan: &mut Workspace) -> BTreeSet<String> {
    let report = call(plan, "validate", json!({})).unwrap();
    let issues =
        report["issues"].as_array().unwrap().iter().filter(|one| one["severity"] != "info");
    issues.map(|issue| format!("{} {}", issue["type"], issue["source"])).collect()
}

/// What no change to another entity may touch. A listed task has its dependencies in its title.
fn meaning(plan: &mut Workspace, id: &str) -> Value {
    let shown = call(plan, "show", json!({ "id": id })).unwrap();
    let title = shown["title"].as_str().and_then(|title| title.split(" (").next());
    let criteria = shown["criteria"].as_array().unwrap().iter();
    let criteria: Vec<_> = criteria.map(|one| json!([one["text"], one["checked"]])).collect();
    json!([shown["status"], shown["parent"], title, criteria])
}

fn edges(plan: &Workspace, kind: EdgeKind) -> BTreeSet<(String, String)> {
    let edges = plan.graph_view().edges().filter(|edge| edge.kind() == kind);
    edges.map(|edge| (edge.from().id().to_string(), edge.to().id().to_string())).collect()
}

/// All that must be finished before `id` can start.
fn prerequisites(plan: &Workspace, id: &str) -> BTreeSet<String> {
    let waits = edges(plan, EdgeKind::BlockedBy);
    let mut found = BTreeSet::new();
    let mut todo = vec![id];
    while let Some(next) = todo.pop() {
        for (_, blocker) in waits.iter().filter(|(waiter, _)| waiter == next) {
            if found.insert(blocker.clone()) {
                todo.push(blocker);
            }
        }
    }
    found
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn after_a_succession_nothing_can_start_earlier(
        project in project(&[Markdoc, Backlog, SpecKit, Kiro, Adr, Plans]),
        chosen in subsequence(Vec::from_iter(2..=COUNT), 2..=4).prop_shuffle(),
    ) {
        let mut before = project.open();
        let mut after = before.clone();
        let ids: Vec<_> = chosen.iter().map(|&n| project.id(n)).collect();
        let (old, by) = ids.split_first().unwrap();
        if let Err(error) = call(&mut after, "supersede", json!({ "id": old, "by": by })) {
            // Some successor waited for it through another item.
            prop_assert_eq!(error.code, ErrorCode::CircularDependency, "{}", error);
            prop_assert!(by.iter().any(|id| prerequisites(&before, id).contains(old)));
            return Ok(());
        }
        let old_faults = faults(&mut before);
        prop_assert_eq!(Vec::from_iter(faults(&mut after).difference(&old_faults).cloned()), [""; 0]);
        let recorded = BTreeSet::from_iter(by.iter().map(|id| (id.clone(), old.clone())));
        prop_assert_eq!(edges(&after, EdgeKind::Supersedes), recorded);

        for id in (1..=COUNT).map(|n| project.id(n)).filter(|id| id != old) {
            prop_assert_eq!(meaning(&mut before, &id), meaning(&mut after, &id));
            let mut needed = prerequisites(&before, &id);
            let needs = prerequisites(&after, &id);
            prop_assert!(!needs.contains(old));
            if by.contains(&id) {
                continue;
            }
            if needed.remove(old) {
                prop_assert!(by.iter().any(|successor| needs.contains(successor)));
            }
            if project.done > 0 {
                needed.remove(&project.id(1));
            }
            prop_assert!(needed.is_subset(&needs), "{} needs only {:?}", id, needs);
        }
    }

    #[test]
    fn a_deletion_takes_only_its_own(
        project in project(&[Markdoc, Backlog, SpecKit, Kiro, Adr, Plans, OpenSpec, Research]),
        chosen in subsequence(Vec::from_iter(1..=COUNT), 1..=3).prop_shuffle(),
    ) {
        let mut before = project.open();
        let gone: Vec<_> = chosen.iter().map(|&n| project.id(n)).collect();
        let kept = || (1..=COUNT).filter(|n| !chosen.contains(n));
        let steps = |unlink: bool| {
            let steps = gone.iter().map(|id| json!({ "op": "delete", "id": id, "unlink": unlink }));
            json!({ "steps": Vec::from_iter(steps) })
        };
        let is_named = kept().any(|n| project.named_by(n).any(|other| chosen.contains(&other)));
        let refusal = call(&mut before.clone(), "batch", steps(false)).err().map(|error| error.code);
        // A task that declares who waits for it also refers to those.
        if is_named || project.format != Markdoc {
            prop_assert_eq!(refusal, is_named.then_some(ErrorCode::BrokenReference));
        }

        let mut after = before.clone();
        call(&mut after, "batch", steps(true)).unwrap();
        let old_faults = faults(&mut before);
        prop_assert_eq!(Vec::from_iter(faults(&mut after).difference(&old_faults).cloned()), [""; 0]);
        for id in &gone {
            let shown = call(&mut after, "show", json!({ "id": id }));
            prop_assert_eq!(shown.unwrap_err().code, ErrorCode::NotFound);
        }
        for id in kept().map(|n| project.id(n)) {
            prop_assert_eq!(meaning(&mut before, &id), meaning(&mut after, &id));
        }
        for kind in [EdgeKind::BlockedBy, EdgeKind::Ref] {
            let mut expected = edges(&before, kind);
            expected.retain(|(from, to)| !gone.contains(from) && !gone.contains(to));
            prop_assert_eq!(edges(&after, kind), expected);
        }
    }
}
