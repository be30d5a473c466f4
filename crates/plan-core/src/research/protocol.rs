//! The rules for a research task, in the words that its `context` gives an agent.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::format::Config;
use crate::format::research::manifest;
use crate::graph::{Graph, NodeId};
use crate::model::Entity;
use crate::schema::EntityType;
use crate::team::signals::starts_with_protocol_verb;
use crate::text::words::argument;

/// Whether it is a research task: by its `protocol`, or else by the first word of its title.
pub(crate) fn applies_to(entity: &Entity) -> bool {
    if !entity.kind.is_task() {
        return false;
    }
    match entity.get("protocol") {
        Some(protocol) => protocol == "research",
        None => {
            entity.kind == EntityType::Work
                && entity.title.as_deref().is_some_and(starts_with_protocol_verb)
        }
    }
}

/// The warning for a research task that is finished, if no brief belongs to it.
pub(crate) fn missing_brief(graph: &Graph, node: NodeId) -> Option<String> {
    let task = &graph[node];
    if !applies_to(task) {
        return None;
    }
    let mut neighbours = graph.incoming(node);
    neighbours.extend(graph.outgoing(node));
    if neighbours.iter().any(|other| graph[other.node].kind == EntityType::Research) {
        return None;
    }
    Some(format!(
        "{} is a research task, and has no brief; record one with `plan research record --task {}`",
        task.id,
        argument(&task.id)
    ))
}

pub(crate) fn rules(entity: &Entity, config: &Config) -> Vec<String> {
    let task = &entity.id;
    let folder = &config.research_dir;
    let manifest = manifest::path_in(config);
    let mut rules = vec![
        "RSCH-001: Change nothing in the codebase. Read and search; do not implement.".to_owned(),
        "RSCH-002: Cite a source for each claim: a path with lines, a URL or an entity id.".to_owned(),
        format!("RSCH-003: Write the findings to a brief in `{folder}/`."),
        format!("RSCH-004: Append an entry for {task} to `{manifest}`."),
        "RSCH-005: Reply with a short completion message that holds no findings.".to_owned(),
        "RSCH-006: Give the entry 3 to 7 key findings.".to_owned(),
        "RSCH-007: Give the entry the `agent_type` \"research\".".to_owned(),
        "RSCH-010 to 014, advised: Use several independent sources, check claims against each other, \
         state your confidence, name what is still open, and link the task."
            .to_owned(),
        format!(
            "`plan research record --task {task}` writes the brief and the entry from your report, and \
             `plan research validate --task {task}` checks the result."
        ),
    ];
    if entity.get("protocol").is_none() {
        let mut caveat = "Only the first word of its title marks this as research. If it asks for a change to the code, \
            these rules do not apply.".to_owned();
        if entity.schema.field("protocol").is_some() {
            caveat += " `--protocol none` records that.";
        }
        rules.insert(0, caveat);
    }
    rules
}

/// The kind of work that should follow a brief.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Handoff {
    /// The work can start.
    Implementation,
    /// Design questions have to be settled first.
    Specification,
    /// Someone should check the findings before others rely on them.
    Consensus,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn only_a_research_task_has_the_rules_in_its_context() {
        let mut plan = workspace(&[item("WORK-001", "", "")]);
        call(
            &mut plan,
            "create",
            json!({ "type": "work", "title": "Look", "protocol": "research" }),
        );
        assert!(text_of(&plan, "WORK-002").contains(" protocol=\"research\" "));
        let mut context = |id| call(&mut plan, "context", json!({ "id": id, "markdown": true }));
        assert_eq!(context("WORK-001").get("protocol"), None);
        let text = context("WORK-002")["markdown"].to_string();
        assert!((1..=7).all(|number| text.contains(&format!("- RSCH-00{number}: "))), "{text}");
        let other = json!({ "type": "work", "title": "Look", "protocol": "reserch" });
        let error = try_call(&mut plan, "create", other).unwrap_err();
        assert_eq!(error.hint.unwrap(), "did you mean `research`?");
    }

    #[test]
    fn the_first_word_of_a_title_can_mark_research() {
        let mut plan = workspace(&[]);
        let mut rules = |item: serde_json::Value| {
            let id = call(&mut plan, "create", item)["id"].clone();
            call(&mut plan, "context", json!({ "id": id }))["protocol"].clone()
        };
        let work = |title| json!({ "type": "work", "title": title });
        for title in [
            "Investigate slow starts",
            "find out why",
            "Research: tokens",
            "[Spike] Evaluate Redis",
        ] {
            assert!(rules(work(title))[0].to_string().contains("--protocol none"), "{title}");
        }
        for title in [
            "Explorer crashes",
            "Explore page crashes",
            "Fix and compare",
            "compare() is slow",
            "Research-agent UI",
        ] {
            assert!(rules(work(title)).is_null(), "{title}");
        }
        assert!(rules(json!({ "type": "bug", "title": "Compare view is blank" })).is_null());
        assert!(
            rules(json!({ "type": "work", "title": "Compare hashes", "protocol": "none" }))
                .is_null()
        );
    }

    #[test]
    fn finishing_a_research_task_warns_unless_it_has_a_brief() {
        let ids = ["WORK-001", "WORK-002"];
        let mut plan = workspace(&ids.map(|id| item(id, "status='ready' protocol='research'", "")));
        let reports =
            json!({ "role": "test-strategist", "report": { "summary": "", "findings": [] } });
        call(
            &mut plan,
            "research_record",
            json!({ "objective": "A", "task": ids[1], "reports": reports }),
        );
        let warnings = ids.map(|id| {
            call(&mut plan, "update", json!({ "id": id, "status": "done" }))["warnings"].clone()
        });
        let expected = "WORK-001 is a research task, and has no brief; record one with `plan research record --task WORK-001`";
        assert_eq!(warnings, [json!([expected]), json!([])]);
        assert_eq!(
            call(&mut plan, "update", json!({ "id": ids[0], "note": "B" }))["warnings"],
            json!([])
        );
    }
}
