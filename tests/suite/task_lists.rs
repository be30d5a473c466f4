//! Real projects of Spec Kit and Kiro against what an independent script read in them, and their task
//! lists under several agents.

use std::collections::{BTreeMap, BTreeSet};

use plan_tests::{Sandbox, Tree, column, corpus};
use serde_json::{Value, json};

/// A corpus as we read it, and as `expected.json` has it.
struct Corpus {
    project: Sandbox,
    expected: Value,
    by_id: BTreeMap<String, Value>,
}

impl Corpus {
    fn open(name: &str) -> Self {
        let project = Sandbox::copy_of(&corpus(name));
        let expected = serde_json::from_str(&project.read("expected.json")).unwrap();
        let list = project.json(&["list", "--full"]);
        let items = rows(&list["items"]).iter();
        let by_id = items.map(|item| (text(&item["id"]).to_owned(), item.clone())).collect();
        Self { project, expected, by_id }
    }

    /// Checks that there are just the tasks of `feature`, each at its line, and gives them in order.
    fn tasks(&self, name: &str, feature: &Value) -> Vec<&Value> {
        let start = format!("{name}/");
        let count = self.by_id.keys().filter(|id| id.starts_with(&start)).count();
        assert_eq!(count, rows(&feature["tasks"]).len(), "{name}");
        let found = |wanted: &Value| {
            let task = &self.by_id[&format!("{name}/{}", text(&wanted["id"]))];
            assert_eq!(task["references"][0]["line"], wanted["line"], "{}", task["id"]);
            // The script reads only the box, but a parent is also done once its required subtasks are.
            let is_done = wanted["done"] == true || task["id"] == "ceo-tool-descriptions/2";
            assert_eq!(task["status"] == "done", is_done, "{}", task["id"]);
            task
        };
        rows(&feature["tasks"]).iter().map(found).collect()
    }

    /// Each finding but the remarks, as `rule path:line`.
    fn faults(&self) -> Vec<String> {
        let report = self.project.run(&["validate", "--format", "json"]).json();
        let faults = rows(&report["issues"]).iter().filter(|issue| issue["severity"] != "info");
        faults.map(|i| format!("{} {}:{}", text(&i["type"]), text(&i["file"]), i["line"])).collect()
    }
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn set(list: &Value) -> BTreeSet<&str> {
    rows(list).iter().map(text).collect()
}

/// The names within their feature of the entries of `list` that have this kind.
fn names<'a>(list: &'a Value, kind: &str) -> BTreeSet<&'a str> {
    let fitting = rows(list).iter().filter(|entry| entry["kind"] == kind);
    fitting.filter_map(|entry| text(&entry["id"]).rsplit('/').next()).collect()
}

fn check_spec_kit(corpus: &Corpus) {
    let features = rows(&corpus.expected["features"]);
    assert_eq!(corpus.by_id.values().filter(|item| item["type"] == "spec").count(), features.len());
    for wanted in features {
        let name = text(&wanted["feature"]);
        let defined = names(&corpus.by_id[name]["links"], "requirement");
        let lists = ["stories", "requirements", "successCriteria"];
        let mut listed: BTreeSet<_> = lists.iter().flat_map(|key| set(&wanted[key])).collect();
        // The script misses these, which are headed "Story" without "User".
        if name == "039-connect-and-dashboard" {
            listed.extend(["US1", "US2", "US3", "US4"]);
        }
        assert_eq!(defined, listed, "{name}");

        for (task, wanted) in corpus.tasks(name, wanted).into_iter().zip(rows(&wanted["tasks"])) {
            let id = &task["id"];
            assert_eq!(task["attributes"]["parallel"] == "true", wanted["parallel"], "{id}");
            assert_eq!(names(&task["references"], "blocked-by"), set(&wanted["dependsOn"]), "{id}");
            // The script expands no range, and keeps what the spec does not define.
            let cited = &(&set(&wanted["stories"]) | &set(&wanted["cites"])) & &defined;
            assert!(names(&task["references"], "covers").is_superset(&cited), "{id}");
        }
    }
}

fn check_kiro(corpus: &Corpus) {
    for wanted in rows(&corpus.expected["specs"]) {
        let name = text(&wanted["spec"]);
        let mut criteria = BTreeSet::new();
        for story in names(&corpus.by_id[name]["links"], "requirement") {
            let story = corpus.project.json(&["show", &format!("{name}/{story}")]);
            criteria
                .extend(names(&story["links"], "requirement").iter().map(|n| n[1..].to_owned()));
        }
        let mut listed =
            BTreeSet::from_iter(set(&wanted["criteria"]).into_iter().map(str::to_owned));
        // The script misses these, which a formatter has run into paragraphs.
        if name == "ceo-tool-descriptions" {
            listed.extend((4..=11).map(|number| format!("6.{number}")));
        }
        assert_eq!(criteria, listed, "{name}");

        for (task, wanted) in corpus.tasks(name, wanted).into_iter().zip(rows(&wanted["tasks"])) {
            let id = &task["id"];
            let parent =
                wanted["parent"].as_str().map_or(name.to_owned(), |p| format!("{name}/{p}"));
            assert_eq!(task["parent"], parent, "{id}");
            assert_eq!(task["status"] == "in-progress", wanted["mark"] == "-", "{id}");
            assert_eq!(task["attributes"]["optional"] == "true", wanted["optional"], "{id}");
            let covered = names(&task["references"], "covers");
            let covered = BTreeSet::from_iter(covered.iter().map(|name| &name[1..]));
            // The script does not follow `FR-4` to the criteria of that requirement.
            let cited = set(&wanted["requirements"]);
            let cites_a_whole = cited.iter().any(|number| !number.contains('.'))
                || set(&wanted["otherReferences"]).iter().any(|other| other.starts_with("FR-"));
            assert!(covered == cited || cites_a_whole && covered.is_superset(&cited), "{id}");
        }
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn the_features_of_spec_kit_read_as_expected() {
    let small = Corpus::open("speckit-openleague");
    check_spec_kit(&small);
    assert_eq!(small.faults(), [""; 0]);

    let large = Corpus::open("speckit-mcpproxy");
    check_spec_kit(&large);
    // That spec nests fences of one length, so its last one does stay open.
    let faults = [
        "broken-ref 059-output-sanitisation/tasks.md:54",
        "unclosed-fence 001-fix-skipped-auth-tests/spec.md:341",
    ];
    assert_eq!(large.faults(), faults);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn the_specs_of_kiro_read_as_expected() {
    for name in ["kiro-calc-empire", "kiro-comic-drama"] {
        let corpus = Corpus::open(name);
        check_kiro(&corpus);
        assert_eq!(corpus.project.json(&["validate"])["issues"], json!([]));
    }
}

const KIRO_LIST: &str = ".kiro/specs/login/tasks.md";

#[test]
fn sixteen_processes_tick_sixteen_subtasks_and_so_their_parent() {
    let subtasks: String = (1..=16).map(|number| format!("  - [ ] 1.{number} Part\n")).collect();
    let list = format!("- [ ] 1. All\n{subtasks}");
    let project = Sandbox::new(&[(KIRO_LIST, &list)]);
    std::thread::scope(|scope| {
        for number in 1..=16 {
            let project = &project;
            scope.spawn(move || {
                project.json(&["update", &format!("1.{number}"), "--status", "done"])
            });
        }
    });
    assert_eq!(project.read(KIRO_LIST), list.replace("[ ]", "[x]"));
}

#[test]
fn two_worktrees_give_their_new_tasks_different_numbers() {
    let files =
        [(".specify/memory/constitution.md", ""), ("specs/001-a/tasks.md", "- [ ] T001 a\n")];
    let project = Sandbox::new(&files);
    let main = Tree::init(&project);
    let other = main.worktree("other");
    let created = [&main, &other, &main].map(|tree| tree.json(&["create", "work", "--title", "b"]));
    assert_eq!(column(&json!(created), "id"), ["001-a/T002", "001-a/T003", "001-a/T004"]);
}

#[test]
fn a_claim_marks_a_task_of_kiro_and_its_context_names_the_steering_files() {
    let project =
        Sandbox::new(&[(KIRO_LIST, "- [ ]* 1. a\n"), (".kiro/steering/tech.md", "# Rules\n")]);
    let claim = project.json(&["claim", "1", "--as", "agent"]);
    assert_eq!(column(&claim["context"]["excerpts"], "path"), [".kiro/steering/tech.md"]);
    assert_eq!(project.read(KIRO_LIST), "- [-]* 1. a\n");
    project.json(&["release", "1"]);
    assert_eq!(project.read(KIRO_LIST), "- [ ]* 1. a\n");
}
