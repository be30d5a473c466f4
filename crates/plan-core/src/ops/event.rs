//! What has changed between two looks at a plan. A host that watches files reports this.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use schemars::JsonSchema;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::table::Query;
use super::{Issue, Summary, ValidateInput, ValidateOutput};
use crate::format::Document;
use crate::graph::{Need, NodeId, Readiness, Workspace};
use crate::model::{ClaimState, Entity};
use crate::text::{lines, sorted_set};
use crate::{Error, Result};

/// What has changed in a plan since the event before.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlanEvent {
    /// The files that were added, changed or removed, from the project root.
    pub paths: Vec<String>,
    /// The ids that are new.
    pub added: Vec<String>,
    /// The ids whose text, place, status or claim is another.
    pub changed: Vec<String>,
    /// The ids that are gone.
    pub removed: Vec<String>,
    /// The items that `next` offers now and did not before, most urgent first.
    pub became_ready: Vec<Summary>,
    /// The ids that it offers no longer.
    pub no_longer_ready: Vec<String>,
    /// The issues that `validate` finds now and did not before.
    pub gained_issues: Vec<Issue>,
    /// The issues that are gone, with the places that they had.
    pub lost_issues: Vec<Issue>,
    /// Why the plan cannot be read or watched just now. Once it can, an event without this follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

/// A plan as it was at one look, with what was ready and what was wrong then.
#[derive(Debug)]
pub struct Sighting {
    plan: Workspace,
    ready: Vec<NodeId>,
    report: ValidateOutput,
}

/// The rule, the entity and the message of an issue, with a hash of its line's text.
type IssueKey<'a> = (&'a str, &'a str, &'a str, u64);

impl Sighting {
    /// What the host should look up first.
    pub fn needs(plan: &Workspace) -> Vec<Need> {
        let mut needs = ValidateInput::default().needs(plan);
        needs.push(Need::Claims);
        needs
    }

    /// Looks at `plan`.
    pub fn of(plan: Workspace) -> Result<Self> {
        let report = ValidateInput::default().run(&plan)?;
        let queue = plan.queue().into_iter();
        let ready = queue.filter(|(_, state)| *state == Readiness::Ready).map(|(node, _)| node);
        Ok(Self { ready: ready.collect(), report, plan })
    }

    /// What is different from `earlier`. It is the default event if nothing is.
    pub fn since(&self, earlier: &Self) -> PlanEvent {
        let (ours, theirs) = (self.issues_with_lines(earlier), earlier.issues_with_lines(self));
        let gained = self.issues_on_other_lines(&ours, &theirs);
        let lost = earlier.issues_on_other_lines(&theirs, &ours);
        let mut event = PlanEvent {
            paths: changed_paths(&earlier.plan, &self.plan),
            gained_issues: gained.clone().without(&lost.issues).issues,
            lost_issues: lost.without(&gained.issues).issues,
            ..PlanEvent::default()
        };
        let (before, now) = (by_id(&earlier.plan), by_id(&self.plan));
        for id in sorted_set(before.keys().chain(now.keys()).copied()) {
            let is_same = |old: &[&Entity], new: &[&Entity]| {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(old, new)| {
                        reads_the_same(old, new)
                            && is_same_claim(
                                earlier.plan.claim_state(old),
                                self.plan.claim_state(new),
                            )
                    })
            };
            match (before.get(id), now.get(id)) {
                (None, _) => event.added.push(id.to_owned()),
                (_, None) => event.removed.push(id.to_owned()),
                (Some(old), Some(new)) if !is_same(old, new) => event.changed.push(id.to_owned()),
                _ => {}
            }
        }
        for node in self.ready_apart_from(earlier) {
            let mut item = Summary::of(&self.plan, node);
            item.add_readiness(&self.plan, node);
            event.became_ready.push(item);
        }
        let earlier_id = |node: NodeId| earlier.plan.entity_graph()[node].id.clone();
        event.no_longer_ready = earlier.ready_apart_from(self).map(earlier_id).collect();
        event
    }

    /// The report, whose issues are `ours`, without those that `theirs` has on a line with the same text.
    /// Of two issues that are alike, that tells which one is new.
    fn issues_on_other_lines<'a>(
        &self,
        ours: &[IssueKey<'a>],
        theirs: &[IssueKey<'a>],
    ) -> ValidateOutput {
        let mut counts: HashMap<_, usize> = HashMap::new();
        for key in theirs {
            *counts.entry(key).or_default() += 1;
        }
        let mut is_shared = ours.iter().map(|key| {
            counts.get_mut(key).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        });
        let mut report = self.report.clone();
        report.issues.retain(|_| is_shared.next() == Some(false));
        report
    }

    /// The key of each issue. A file that is the same in `other` is not read for that.
    fn issues_with_lines(&self, other: &Self) -> Vec<IssueKey<'_>> {
        let mut lines_of: HashMap<&str, Vec<u64>> = HashMap::new();
        let mut keys = Vec::new();
        for Issue { rule, source, message, path, line, .. } in &self.report.issues {
            let hashes = lines_of.entry(path).or_insert_with(|| {
                let changed =
                    self.plan.document(path).filter(|&it| Some(it) != other.plan.document(path));
                let text = changed.map_or("", Document::text);
                lines::split(text).map(|line| xxh3_64(line.as_bytes())).collect()
            });
            keys.push((&**rule, &**source, &**message, hashes.get(line - 1).copied().unwrap_or(0)));
        }
        keys
    }

    /// The items that are ready here, and not in `other`.
    fn ready_apart_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = NodeId> + 'a {
        let theirs: HashSet<_> =
            other.ready.iter().map(|&node| &other.plan.entity_graph()[node].id).collect();
        let graph = self.plan.entity_graph();
        self.ready.iter().copied().filter(move |&node| !theirs.contains(&graph[node].id))
    }
}

impl PlanEvent {
    /// An event that only says why the plan cannot be read.
    #[doc(hidden)]
    pub fn of_error(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

fn changed_paths(before: &Workspace, now: &Workspace) -> Vec<String> {
    let all = before.files().keys().chain(now.files().keys()).map(String::as_str);
    let documents = all.filter(|path| before.document(path) != now.document(path));
    let settings = now.config().files_changed_since(before.config());
    sorted_set(documents.chain(settings)).into_iter().map(str::to_owned).collect()
}

fn by_id(plan: &Workspace) -> HashMap<&str, Vec<&Entity>> {
    let mut entities: HashMap<_, Vec<_>> = HashMap::new();
    for (_, entity) in plan.entity_graph().entities() {
        entities.entry(entity.id.as_str()).or_default().push(entity);
    }
    entities
}

/// A task that has only moved within its list is the same.
fn reads_the_same(old: &Entity, new: &Entity) -> bool {
    let is_same_text = || {
        if old.is_part_of_file() {
            old.text(old.extent()) == new.text(new.extent())
        } else {
            old.source.revision() == new.source.revision()
        }
    };
    let attachments = |entity: &Entity| -> Vec<_> {
        let files = entity.attachments.iter().map(|attachment| &attachment.source);
        files.map(|file| (file.path.clone(), file.revision().to_owned())).collect()
    };
    (old.path(), old.status(), old.stage()) == (new.path(), new.status(), new.stage())
        && is_same_text()
        && attachments(old) == attachments(new)
        && (std::ptr::eq(old, new) || old.attribute_map() == new.attribute_map())
}

/// A claim that was only renewed is the same.
fn is_same_claim(old: Option<&ClaimState>, new: Option<&ClaimState>) -> bool {
    match (old, new) {
        (Some(ClaimState::Held(old)), Some(ClaimState::Held(new))) => old.since == new.since,
        _ => old.map(discriminant) == new.map(discriminant),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn event(before: &Workspace, after: &Workspace) -> serde_json::Value {
        let sighting = |plan: &Workspace| Sighting::of(plan.clone()).unwrap();
        json!(sighting(after).since(&sighting(before)))
    }

    #[test]
    fn finishing_an_item_names_what_became_ready_and_the_new_problem() {
        let before = workspace(&[
            item("WORK-001", "status='ready'", "- [ ] Rings"),
            item("WORK-002", "status='ready' source='SPEC-001'", &needs(&["WORK-001"])),
            item("WORK-003", "", ""),
        ]);
        let mut after = before.clone();
        call(&mut after, "update", json!({ "id": "WORK-001", "status": "done", "resolve": "So." }));
        after.remove_file("plan/WORK-003-a.md").unwrap();
        let (path, text) = item("SPEC-001", "", "");
        after.set_file(&path, text).unwrap();

        let found = event(&before, &after);
        let ids = ["added", "changed", "removed", "noLongerReady"].map(|key| found[key].clone());
        assert_eq!(json!(ids), json!([["SPEC-001"], ["WORK-001"], ["WORK-003"], ["WORK-001"]]));
        assert_eq!(column(&found["becameReady"], "id"), "WORK-002");
        assert!(column(&found["gainedIssues"], "type").contains("done-with-open-criteria"));
        assert!(column(&found["lostIssues"], "type").contains("broken-source"));
        assert_eq!(found["paths"].as_array().unwrap().len(), 3);
        assert_eq!(event(&after, &after), json!(PlanEvent::default()));
    }

    #[test]
    fn in_a_list_only_the_task_that_changed_is_named_with_its_feature() {
        let before = workspace(&login_spec());
        let mut after = before.clone();
        let (path, text) = &login_spec()[1];
        after.set_file(path, text.replace("Draw the form", "Draw\n  the dialog")).unwrap();
        assert_eq!(event(&before, &after)["changed"], json!(["login", "login/1"]));
    }

    #[test]
    fn of_two_like_issues_the_one_on_the_new_line_is_gained() {
        let broken = "{% ref \"WORK-404\" /%}";
        let before = workspace(&[item("WORK-001", "", &format!("Old {broken}"))]);
        let after = workspace(&[item("WORK-001", "", &format!("New {broken}\nOld {broken}"))]);
        assert_eq!(column(&event(&before, &after)["gainedIssues"], "line"), "5");
        assert_eq!(column(&event(&after, &before)["lostIssues"], "line"), "5");
    }

    #[test]
    fn a_change_to_the_settings_is_an_event() {
        let before = workspace(&[]);
        let after = workspace(&[("plan.toml".into(), "# Ours.".into())]);
        assert_eq!(event(&before, &after)["paths"], json!(["plan.toml"]));
    }
}
