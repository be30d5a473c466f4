//! The rules for a research task, in the words that its `context` gives an agent.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::format::Config;
use crate::format::research::manifest;
use crate::model::Entity;

pub(crate) fn applies_to(entity: &Entity) -> bool {
    entity.kind.is_task() && entity.get("protocol") == Some("research")
}

pub(crate) fn rules(task: &str, config: &Config) -> Vec<String> {
    let folder = &config.research_dir;
    let manifest = manifest::path_in(config);
    vec![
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
    ]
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
}
