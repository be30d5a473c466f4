//! `research_decide`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::own_task;
use crate::graph::{Need, Workspace};
use crate::ops::table::Query;
use crate::ops::{ContextInput, Include, UnreadableFile};
use crate::research::{Role, protocol};
use crate::review::hints;
use crate::team::signals::Words;
use crate::text::path;
use crate::text::sorted_set;
use crate::text::words::suggest;
use crate::{Error, Result};

/// This many subsystems, or top-level folders, make an objective complex.
const COMPLEX: usize = 3;

/// Each flag, and whether it asks for a team, declines one, or has no say.
const FLAGS: &[(&str, Option<bool>)] = &[
    ("--research", Some(true)),
    ("--no-research", Some(false)),
    ("--quick", Some(false)),
    ("--no-clarify", None),
    ("--no-align", None),
    ("--no-interview", None),
];

/// Asks whether an objective calls for a research team, and who would be on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResearchDecideInput {
    /// What the plan is to achieve.
    pub objective: String,
    /// The task that it serves, whose context the prompts get.
    pub task: Option<String>,
    /// Flags in the order typed. Of `--research`, `--no-research` and `--quick`, the last wins.
    #[serde(default)]
    pub flags: Vec<String>,
    /// Run a team whatever the objective. `flags` win.
    #[serde(default)]
    pub research: bool,
    /// Run no team. This wins over `research`, and `flags` over this.
    #[serde(default)]
    pub no_research: bool,
    /// The same as `noResearch`.
    #[serde(default)]
    pub quick: bool,
    /// The source files that the objective names, by path or identifier, from the project root.
    #[serde(default)]
    pub paths: Vec<String>,
    /// What a quick scan of the repository found, for the prompts.
    pub context: Option<String>,
    /// `research` marks a research task whatever the objective's words.
    pub protocol: Option<String>,
    /// `false` leaves the prompts out.
    pub prompts: Option<bool>,
}

/// Whether a team should run, and who is on it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ResearchDecideOutput {
    /// Whether to run the team.
    pub run: bool,
    /// Whether a flag asked for it. Only then should a host warn that it cannot run one.
    pub requested: bool,
    /// Why, in words.
    pub reasons: Vec<String>,
    /// The team. It is empty unless `run` is true.
    pub roles: Vec<Role>,
    /// Each role's prompt, with the objective and context filled in.
    #[schemars(with = "BTreeMap<String, String>")]
    pub prompts: BTreeMap<Role, String>,
    /// By role, what reviews of earlier plans found. The prompts end with it already.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, String>")]
    pub hints: BTreeMap<Role, String>,
    /// Whether this is a research task, under the protocol's rules. That alone starts no team.
    pub protocol: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl ResearchDecideInput {
    /// Asks about this objective, with no flags.
    pub fn new(objective: impl Into<String>) -> Self {
        Self { objective: objective.into(), ..Self::default() }
    }

    /// The flag that wins, and whether it asks for a team.
    fn last_flag(&self) -> Result<Option<(&str, bool)>> {
        let switches = [
            (self.research, "--research"),
            (self.no_research, "--no-research"),
            (self.quick, "--quick"),
        ];
        let switches = switches.into_iter().filter_map(|(on, flag)| on.then_some(flag));
        let mut last = None;
        for flag in switches.chain(self.flags.iter().map(String::as_str)) {
            let (_, run) = FLAGS.iter().find(|(name, _)| *name == flag).ok_or_else(|| {
                let names: Vec<_> = FLAGS.iter().map(|(name, _)| *name).collect();
                Error::invalid(format!("`flags`: there is no flag `{flag}`"))
                    .with_hint(suggest(flag, &names))
            })?;
            last = run.map(|run| (flag, run)).or(last);
        }
        Ok(last)
    }

    /// What makes the objective complex, if anything does.
    fn complexity(&self, words: &Words, plan: &Workspace) -> Result<Vec<String>> {
        let mut folders = Vec::new();
        for given in &self.paths {
            folders.extend(
                path::normalize(given)?.split_once('/').map(|(folder, _)| folder.to_owned()),
            );
        }
        let many = |verb: &str, names: Vec<String>, kind: &str| {
            let names = sorted_set(names);
            let count = names.len();
            let names = names.join(", ");
            (count >= COMPLEX).then(|| format!("{verb} {count} {kind}: {names}"))
        };
        let reasons = [
            many("the objective names", words.subsystems(&plan.config().subsystems), "subsystems"),
            words.cross_layer_verb().map(|verb| format!("the objective crosses layers: {verb}")),
            many("its files span", folders, "top-level folders"),
        ];
        Ok(reasons.into_iter().flatten().collect())
    }

    fn context(&self) -> String {
        match self.context.as_deref().map(str::trim).filter(|context| !context.is_empty()) {
            Some(context) => context.to_owned(),
            None if self.paths.is_empty() => "No scan was made.".to_owned(),
            None => format!("The objective names these files: {}", self.paths.join(", ")),
        }
    }
}

/// Asks for the context that a team is given of its task.
pub fn task_context_input(task: &str) -> ContextInput {
    /// Every prompt repeats it, so it is kept short.
    const BYTES: usize = 12_000;
    let mut input = ContextInput::new(task);
    input.include = vec![Include::All];
    input.markdown = true;
    input.max_bytes = Some(BYTES);
    input
}

/// That context as a part of a prompt.
pub fn task_section(markdown: &str) -> String {
    format!("\n\nThe task that this serves:\n\n<task>\n{markdown}\n</task>")
}

impl Query for ResearchDecideInput {
    type Output = ResearchDecideOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.task.as_deref().map_or(Vec::new(), |task| task_context_input(task).needs(plan))
    }

    fn run(&self, plan: &Workspace) -> Result<ResearchDecideOutput> {
        let task = self.task.as_deref().map_or(Ok(None), |task| own_task(plan, task))?;
        let task = task.map(|node| &plan.entity_graph()[node]);
        let objective = self.objective.trim();
        if objective.is_empty() {
            return Err(Error::invalid("the objective is empty"));
        }
        let words = Words::new(objective);
        let protocol = match self.protocol.as_deref() {
            None => match task {
                Some(task) if task.get("protocol").is_some() => protocol::applies_to(task),
                _ => words.triggers_protocol() || task.is_some_and(protocol::applies_to),
            },
            Some("research") => true,
            Some(other) => {
                return Err(Error::invalid(format!("there is no protocol `{other}`"))
                    .with_hint("use research"));
            }
        };

        let flag = self.last_flag()?;
        let complexity = self.complexity(&words, plan)?;
        let complex = !complexity.is_empty();
        let run = flag.map_or(complex, |(_, run)| run);
        let mut reasons = Vec::from_iter(flag.map(|(flag, _)| format!("{flag} was given")));
        let mut roles = Vec::new();
        if run {
            let ui = words.ui_signals();
            roles.extend(
                Role::ALL.iter().filter(|role| role.member().joins_for(!ui.is_empty(), complex)),
            );
            reasons.extend(complexity);
            reasons.extend(
                (!ui.is_empty())
                    .then(|| format!("it concerns a user interface: {}", ui.join(", "))),
            );
        } else if flag.is_none() {
            reasons.push("the objective shows no sign of being complex".to_owned());
        }

        let mut hints = BTreeMap::new();
        if let Some(file) = plan.document(&plan.config().hints_file()) {
            hints.extend(hints::for_prompts(file.text(), &roles));
        }
        let mut prompts = BTreeMap::new();
        if run && self.prompts != Some(false) {
            let mut context = self.context();
            if let Some(task) = task {
                context += &task_section(
                    &task_context_input(&task.id).run(plan)?.markdown.unwrap_or_default(),
                );
            }
            for &role in &roles {
                let hint = hints.get(&role).map_or(String::new(), |hint| format!("\n{hint}"));
                prompts.insert(role, role.prompt(objective, &context) + &hint);
            }
        }
        Ok(ResearchDecideOutput {
            run,
            requested: run && flag.is_some(),
            reasons,
            roles,
            prompts,
            hints,
            protocol,
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// Decides whether an objective calls for a research team, and gives each member's prompt.
    pub fn research_decide(&self, input: &ResearchDecideInput) -> Result<ResearchDecideOutput> {
        input.run(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::testing::*;

    const TYPO: &str = "Fix typo in README";
    const LAYERS: &str =
        "Add WebSocket real-time notifications across frontend, backend, and database layers";
    const DASHBOARD: &str = "Add React dashboard with charts and filters";

    fn decide(input: Value) -> Value {
        call(&mut workspace(&[]), "research_decide", input)
    }

    fn team(objective: &str, flags: &[&str]) -> usize {
        decide(json!({ "objective": objective, "flags": flags }))["roles"].as_array().unwrap().len()
    }

    #[test]
    fn the_team_fits_the_objective() {
        assert_eq!(team(TYPO, &[]), 0);
        assert_eq!(team(TYPO, &["--research"]), 4);
        assert_eq!(team(DASHBOARD, &[]), 0);
        assert_eq!(team(DASHBOARD, &["--research"]), 6);
        assert_eq!(
            decide(json!({ "objective": LAYERS, "prompts": false })),
            json!({
                "run": true,
                "requested": false,
                "reasons": ["the objective names 3 subsystems: backend, database, frontend"],
                "roles": [
                    "codebase-analyst", "dependency-researcher", "prior-art-researcher",
                    "test-strategist", "devils-advocate",
                ],
                "prompts": {},
                "protocol": false,
            })
        );
    }

    #[test]
    fn the_last_flag_wins() {
        assert_eq!(team(LAYERS, &["--research", "--no-research"]), 0);
        assert_eq!(team(LAYERS, &["--research", "--quick", "--no-clarify"]), 0);
        assert_eq!(team(TYPO, &["--no-research", "--research"]), 4);
        assert_eq!(team(TYPO, &["--quick", "--research", "--no-align"]), 4);
        assert_eq!(decide(json!({ "objective": TYPO, "research": true }))["requested"], true);
        assert_eq!(
            decide(json!({ "objective": LAYERS, "research": true, "quick": true }))["run"],
            false
        );
    }

    #[test]
    fn whole_words_and_their_inflections_count() {
        for objective in [
            "Migrating users",
            "Keep calendars synced",
            "It BRIDGES two buses",
            "An integration with Slack",
            "Touch the front-end, two APIs and Redis",
            "Login, payments and queues",
            "Sync calendars with the phone",
            "Back up, then migrate the users",
            "Add a job to sync users",
            "PROJ-12 Migrate sessions",
            "Phase 2 sync calendars",
            "Can you help me migrate from Jest?",
            "Add a two-way sync with the phone",
        ] {
            assert_eq!(team(objective, &[]), 5, "{objective}");
        }
        for objective in [
            "Port to Vue",
            "Add a web UI for the queue",
            "A modal with two buttons",
            "Move forms out of App.tsx",
        ] {
            assert_eq!(team(objective, &["--research"]), 6, "{objective}");
        }
    }

    #[test]
    fn near_misses_do_not() {
        for objective in [
            "Make the loader async",
            "Show information about the platform on the page",
            "Fix a flaky integration test",
            "Call sync_all on close",
            "Fix typo in the sync docs",
            "Fix sync docs",
            "Sync docs: fix typo",
            "Sync button is misaligned",
            "Rename sync to refresh",
            "Document push and sync commands",
            "Keep the README in sync with the code",
            "Rename integrated terminal setting",
            "Reword the help of migrate",
            "Colour the integrated terminal",
            "Rapid builds for the author's client",
            "One database: Postgres, SQL and the DB",
            "React to a closed socket",
            "Rename a button, then the other buttons",
        ] {
            assert_eq!(
                (team(objective, &[]), team(objective, &["--research"])),
                (0, 4),
                "{objective}"
            );
        }
    }

    #[test]
    fn three_top_level_folders_make_it_complex() {
        let run =
            |paths: &[&str]| decide(json!({ "objective": TYPO, "paths": paths }))["run"] == true;
        assert!(run(&["api/a.rs", "./web/b.ts", "db\\c.sql"]));
        assert!(!run(&["api/a.rs", "./api/x/b.rs", "web/b.ts", "build.rs", "main.rs"]));
    }

    #[test]
    fn a_project_can_add_subsystems() {
        let config = "[subsystems]\nledger = ['journal entry', 'server']\nrouter = []\nbilling = ['dunning']";
        let mut plan = workspace(&[("plan.toml".into(), config.into())]);
        let mut run = |objective| {
            call(&mut plan, "research_decide", json!({ "objective": objective }))["run"] == true
        };
        assert!(run("Journal entries, routers and dunning"));
        assert!(!run("The ledger server and the router"));
    }

    #[test]
    fn a_trigger_word_marks_a_research_task_and_starts_no_team() {
        let marked = |input| {
            let decision = decide(input);
            assert_eq!(decision["run"], false);
            decision["protocol"] == true
        };
        for objective in
            ["Investigate slow starts", "Finding out why", "She studied logs", "Assesses risk"]
        {
            assert!(marked(json!({ "objective": objective })), "{objective}");
        }
        for objective in ["Find the report in Explorer", "Fix a typo in the research docs"] {
            assert!(!marked(json!({ "objective": objective })), "{objective}");
        }
        assert!(marked(json!({ "objective": TYPO, "protocol": "research" })));
    }

    #[test]
    fn each_prompt_holds_the_objective_and_the_context() {
        let decision = decide(json!({ "objective": LAYERS, "context": "A Rails app." }));
        let prompts = decision["prompts"].as_object().unwrap();
        assert_eq!(prompts.len(), 5);
        for prompt in prompts.values().filter_map(Value::as_str) {
            assert!(prompt.contains(LAYERS) && prompt.contains("A Rails app."));
        }
    }

    #[test]
    fn a_task_gives_its_protocol_and_its_context() {
        let mut plan = workspace(&[item("WORK-001", "protocol='research'", "Buyers keep asking.")]);
        let decision = call(
            &mut plan,
            "research_decide",
            json!({ "objective": TYPO, "task": "WORK-001", "research": true }),
        );
        let prompt = decision["prompts"]["test-strategist"].as_str().unwrap();
        assert!(prompt.contains(TYPO) && prompt.contains("Buyers keep asking."));
        assert_eq!(decision["protocol"], true);
        let mut asks = |task| {
            try_call(&mut plan, "research_decide", json!({ "objective": TYPO, "task": task }))
        };
        assert_eq!(asks("WORK-002").unwrap_err().code, crate::ErrorCode::NotFound);
        assert_eq!(asks("T1234").unwrap()["protocol"], false);
    }

    #[test]
    fn bad_input_is_named() {
        let error = |input| try_call(&mut workspace(&[]), "research_decide", input).unwrap_err();
        assert_eq!(error(json!({ "objective": " " })).message, "the objective is empty");
        let typo = error(json!({ "objective": TYPO, "flags": ["--reserch"] }));
        assert_eq!(typo.hint.unwrap(), "did you mean `--research`?");
        assert!(error(json!({ "objective": TYPO, "protocol": "spec" })).message.contains("`spec`"));
    }
}
