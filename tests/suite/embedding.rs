//! What a Rust program does with a `Project`.

use std::panic::{RefUnwindSafe, UnwindSafe};

use plan_store::graph::{CustomRule, Finding, GraphView};
use plan_store::ops::{FixInput, Issue, ValidateInput};
use plan_store::{Project, Severity};
use plan_tests::{Sandbox, Tree, work};

const RULE: &str = "acme/no-drafts";

fn no_drafts(graph: GraphView) -> Vec<Finding> {
    let drafts = graph.entities().filter(|entity| entity.status() == "draft");
    drafts.map(|entity| entity.finding_at("status", "it is a draft")).collect()
}

fn found(issues: Vec<Issue>) -> Vec<String> {
    issues.into_iter().filter(|issue| issue.rule == RULE).map(|issue| issue.path).collect()
}

#[test]
fn an_added_rule_runs_wherever_ours_do() {
    let draft = |id| work(id, "status=\"draft\"", "");
    let sandbox = Sandbox::new(&[("plan/a.md", draft("WORK-001"))]);
    let tree = Tree::init(&sandbox);
    tree.write("plan/b.md", &draft("WORK-002"));
    tree.git(&["add", "plan/b.md"]);
    tree.write("plan/c.md", &draft("WORK-003"));
    let mut project = Project::open(sandbox.root()).unwrap();
    let mut input = ValidateInput::default();
    assert_eq!(found(project.validate(&input).unwrap().issues), [""; 0]);

    for _ in 0..2 {
        project.add_rule(CustomRule::new(RULE, Severity::Error, no_drafts).unwrap());
    }
    let all = ["plan/a.md", "plan/b.md", "plan/c.md"];
    assert_eq!(found(project.validate(&input).unwrap().issues), all);
    assert_eq!(found(project.load().unwrap().validate(&input).unwrap().issues), all);
    input.since = Some("HEAD".into());
    assert_eq!(found(project.validate(&input).unwrap().issues), all[1..]);
    input.staged = true;
    assert_eq!(found(project.validate(&input).unwrap().issues), ["plan/b.md"]);
    assert_eq!(found(project.fix(&FixInput::default()).unwrap().issues).len(), 3);
}

#[test]
fn a_project_is_shared_between_threads_and_across_a_panic() {
    fn shared<T: Send + Sync + UnwindSafe + RefUnwindSafe>(value: &T) -> &T {
        value
    }
    let sandbox = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    let mut project = Project::open(sandbox.root()).unwrap();
    let failing = CustomRule::new(RULE, Severity::Error, |_| panic!("the rule is broken"));
    project.add_rule(failing.unwrap());
    let project = shared(&project);
    assert!(std::panic::catch_unwind(|| project.fix(&FixInput::default())).is_err());
    project.call("update", r#"{"id": "WORK-001", "status": "done"}"#).unwrap();
    assert!(sandbox.read("plan/a.md").contains("done"));
}
