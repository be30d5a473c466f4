//! Tells apart the entities of different sources that have one id.
//!
//! Such an id gains the name of its format, as in `kiro:login`. The plain id becomes an alias, by which
//! the references within each source still find their own entity.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Config, Linked};
use crate::model::Entity;

/// Stands for the source of an id that several sources have.
const SEVERAL: usize = usize::MAX;

pub(super) fn colliding_ids(config: &Config, linked: &mut Linked) {
    let qualifiers: Vec<_> = (0..config.sources().len()).map(|at| config.qualifier(at)).collect();
    if qualifiers.iter().all(Option::is_none) {
        return;
    }
    let all = || linked.entities.iter().chain(&linked.requirements);
    let sources: Vec<_> =
        all().map(|entity| config.source_index(entity.path()).unwrap_or_default()).collect();
    if sources.iter().all(|&source| source == sources[0]) {
        return;
    }

    let mut holders: HashMap<String, usize> = HashMap::new();
    for (entity, &source) in all().zip(&sources) {
        let holder = holders.entry(entity.id.clone()).or_insert(source);
        if *holder != source {
            *holder = SEVERAL;
        }
    }
    let collides = |id: &String| holders.get(id) == Some(&SEVERAL);
    for (entity, source) in linked.entities.iter_mut().chain(&mut linked.requirements).zip(sources)
    {
        let Some(qualifier) = qualifiers[source] else { continue };
        if collides(&entity.id) {
            qualify(Arc::make_mut(entity), qualifier);
        }
        if let Some(earlier) = entity.comes_after.as_ref().filter(|id| collides(id)) {
            let earlier = format!("{qualifier}:{earlier}");
            Arc::make_mut(entity).comes_after = Some(earlier);
        }
    }
}

/// Adds the latecomers to the entities. One whose id is taken gains its folder, as in `docs/plans/old:login`.
///
/// Among latecomers with one id, only a file right in our own folder keeps it.
pub(super) fn admit_latecomers(config: &Config, linked: &mut Linked) {
    if linked.latecomers.is_empty() {
        return;
    }
    let mut holders: HashMap<String, usize> = HashMap::new();
    for entity in &linked.latecomers {
        *holders.entry(entity.id.clone()).or_default() += 1;
    }
    for entity in linked.entities.iter().chain(&linked.requirements) {
        for name in entity.aliases.iter().chain([&entity.id]) {
            if let Some(holder) = holders.get_mut(name) {
                *holder = SEVERAL;
            }
        }
    }
    for mut entity in std::mem::take(&mut linked.latecomers) {
        let source = entity.source.clone();
        let is_ours =
            config.source_index(&source.path).is_some_and(|at| config.qualifier(at).is_none());
        let is_first = is_ours && !config.file(&source.path).contains('/');
        let count = holders.get(&entity.id).copied().unwrap_or(1);
        if count == SEVERAL || count > 1 && !is_first {
            let folder = source.path.rsplit_once('/').map_or(".", |(folder, _)| folder);
            qualify(Arc::make_mut(&mut entity), folder);
        }
        linked.entities.push(entity);
    }
}

fn qualify(entity: &mut Entity, qualifier: &str) {
    let qualified = format!("{qualifier}:{}", entity.id);
    entity.aliases.push(std::mem::replace(&mut entity.id, qualified));
    entity.qualifier_bytes = qualifier.len() + 1;
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::testing::*;
    use crate::{ErrorCode, Workspace};

    const SOURCES: [(&str, &str); 4] =
        [("kiro", ".kiro/specs"), ("openspec", "openspec"), ("adr", "one/adr"), ("adr", "two/adr")];

    /// A project with our own plan folder, all of [`SOURCES`], and these files beside the login spec.
    fn mixed(files: &[(String, String)]) -> Workspace {
        let tables =
            SOURCES.map(|(name, dir)| format!("[[sources]]\nformat = '{name}'\ndir = '{dir}'\n"));
        let settings = file("plan.toml", &format!("dir = 'plan'\n{}", tables.concat()));
        workspace(&[&[settings], &login_spec()[..], files].concat())
    }

    fn file(path: &str, text: &str) -> (String, String) {
        (path.to_owned(), text.to_owned())
    }

    fn record(dir: &str, number: u32, status: &str) -> (String, String) {
        file(
            &format!("{dir}/000{number}-a.md"),
            &format!("# {number}. A\n\n## Status\n\n{status}\n\n## Context\n\nSo.\n"),
        )
    }

    fn show(plan: &mut Workspace, id: &str) -> Value {
        call(plan, "show", json!({ "id": id }))
    }

    fn errors(plan: &mut Workspace) -> Vec<Value> {
        let mut issues = call(plan, "validate", json!({}))["issues"].as_array().unwrap().clone();
        issues.retain(|issue| issue["severity"] == "error");
        issues
    }

    fn login_capability() -> (String, String) {
        let text = "# Login\n\n## Purpose\n\nReaders sign in, so that their lists follow them from one device to another.\n\n\
            ## Requirements\n\n### Requirement: Form\n\nIt SHALL ask.\n\n#### Scenario: Asks\n\n- WHEN opened\n";
        file("openspec/specs/login/spec.md", text)
    }

    #[test]
    fn an_id_of_two_other_tools_is_qualified_in_both() {
        let mut plan = mixed(&[login_capability()]);
        assert_eq!(errors(&mut plan), [""; 0]);
        assert_eq!(show(&mut plan, "login/1")["parent"], "kiro:login");
        assert_eq!(show(&mut plan, "login#Form")["parent"], "openspec:login");
        let error = try_call(&mut plan, "show", json!({ "id": "login" })).unwrap_err();
        assert_eq!(error.code, ErrorCode::AmbiguousId);
        let hint = error.hint.unwrap();
        assert!(hint.contains("kiro:login") && hint.contains("openspec:login"), "{hint}");
        let children = call(&mut plan, "list", json!({ "parent": "kiro:login" }));
        assert_eq!(column(&children["items"], "id"), "login/1 login/2");
    }

    #[test]
    fn a_reference_of_ours_to_such_an_id_names_both() {
        let mut plan = mixed(&[login_capability(), item("WORK-001", "source='login'", "")]);
        let hint = errors(&mut plan)[0]["hint"].as_str().unwrap().to_owned();
        assert!(hint.contains("kiro:login") && hint.contains("openspec:login"), "{hint}");
        call(&mut plan, "update", json!({ "id": "WORK-001", "source": "kiro:login" }));
        assert_eq!(errors(&mut plan), [""; 0]);
    }

    #[test]
    fn our_own_ids_stay() {
        let brief = file("claudedocs/agent-outputs/login.md", "# Login\n");
        for ours in [plan_file("login", "", ""), item("login", "", ""), brief] {
            let mut plan = mixed(std::slice::from_ref(&ours));
            assert_eq!(show(&mut plan, "login")["path"], ours.0);
            assert_eq!(show(&mut plan, "login/1")["parent"], "kiro:login");
        }
    }

    #[test]
    fn a_qualified_id_works_where_nothing_collides() {
        let mut plan = mixed(&[item("WORK-001", "source='kiro:login'", "")]);
        assert_eq!(show(&mut plan, "kiro:login/1")["id"], "login/1");
        assert_eq!(column(&show(&mut plan, "WORK-001")["links"], "id"), "login");
        assert!(try_call(&mut plan, "show", json!({ "id": "openspec:login" })).is_err());
    }

    #[test]
    fn references_stay_within_their_source_and_two_of_one_format_go_by_folder() {
        let mut files = vec![item("ADR-0001", "", ""), item("WORK-001", "source='ADR-0001'", "")];
        for dir in ["one/adr", "two/adr"] {
            files.push(record(dir, 1, "Superseded by ADR-2"));
            files.push(record(dir, 2, "Accepted\n\nSupersedes ADR-0001"));
        }
        let mut plan = mixed(&files);
        assert_eq!(column(&show(&mut plan, "two/adr:ADR-2")["links"], "id"), "two/adr:ADR-0001");
        assert_eq!(column(&show(&mut plan, "ADR-0001")["backlinks"], "id"), "WORK-001");

        let renumbered =
            call(&mut plan, "renumber", json!({ "old": "ADR-0001", "new": "ADR-0009" }));
        assert_eq!(column(&renumbered["changed"], "path"), "plan/WORK-001-a.md");
        let error = try_call(&mut plan, "renumber", json!({ "old": "login/1" })).unwrap_err();
        assert!(error.message.contains("only its own tool changes"), "{error}");
    }

    #[test]
    fn a_short_id_that_could_be_ours_too_is_refused() {
        let mut plan = mixed(&[item("ADR-001", "", ""), record("one/adr", 1, "Accepted")]);
        assert_eq!(show(&mut plan, "ADR-001")["format"], "markdoc");
        assert_eq!(show(&mut plan, "adr:ADR-1")["id"], "ADR-0001");
        let error = try_call(&mut plan, "show", json!({ "id": "ADR-1" })).unwrap_err();
        assert_eq!(error.code, ErrorCode::AmbiguousId);
    }

    #[test]
    fn a_markdown_link_of_ours_counts_only_if_it_leads_to_another_format() {
        let body = "[design](../.kiro/specs/login/design.md#storage), [record][r], [spec](SPEC-001-a.md), \
            [gone](../one/adr/0009-a.md), `[code](../openspec/specs/login/spec.md)`\n\n[r]: ../one/adr/0001-a.md";
        let files = [
            item("WORK-001", "", body),
            item("SPEC-001", "", ""),
            record("one/adr", 1, "Accepted\n\nSee [the work](../../plan/WORK-001-a.md)."),
            login_capability(),
        ];
        let mut plan = mixed(&files);
        let work = show(&mut plan, "WORK-001");
        assert_eq!(column(&work["links"], "id"), "kiro:login ADR-0001");
        assert_eq!(column(&work["backlinks"], "id"), "ADR-0001");
        let issues = call(&mut plan, "validate", json!({}))["issues"].to_string();
        assert!(!issues.contains("0009"), "{issues}");
    }
}
