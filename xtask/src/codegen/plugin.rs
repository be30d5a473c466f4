//! The Claude Code plugin's agents and reference pages, from the roles and prompts in plan-core.

use anyhow::{Context, Result, bail};
use plan_core::Workspace;
use plan_core::research::Role;
use plan_core::review::Reviewer;
use serde_json::{Value, json};

use super::NOTICE;

const PLUGIN: &str = "bindings/claude-code";

const REPORTING: &str = "\
## Messages and reporting

Write to a peer with SendMessage, by its role's name. Their messages reach you by themselves.

When you are done, send the report to the lead with SendMessage: to `team-lead`, or to `main` if there is no such
teammate. Put the line `Report of the <ROLE>:` first and the JSON after it. If neither can be reached, give the same
as your final answer.
";

const ASSIGNMENT: &str = "\
Your first message says what it is and where, and what the automatic checks report about it. Read the whole text in its
file before anything else.";

const ANSWERING: &str = "\
## Reporting

You work alone. Your final answer is the JSON object, and nothing else.
";

const BASH: &str = "
Bash runs one plain read-only command at a time, such as `ls`, `find`, `grep` or `git log`, with no pipe, redirect or
substitution. Quote your patterns. A hook refuses anything else and says why; do not look for a way around it.
";

/// A member of either team, as Claude Code runs it.
struct Agent {
    /// The hook knows a member by how this starts.
    name: String,
    description: String,
    tools: Vec<&'static str>,
    prompt: String,
}

impl Agent {
    /// Its path and its text.
    fn file(&self) -> (String, String) {
        let Self { name, description, prompt, .. } = self;
        let tools = self.tools.join(", ");
        let bash = if self.tools.contains(&"Bash") { BASH } else { "" };
        let text = format!(
            "---\n# {NOTICE}\nname: {name}\ndescription: {description}\n\
             tools: {tools}\nmodel: sonnet\n---\n\n{prompt}{bash}"
        );
        (format!("{PLUGIN}/agents/{name}.md"), text)
    }
}

pub(super) fn files() -> Result<Vec<(String, String)>> {
    let references = format!("{PLUGIN}/skills/implementation-plan/references");
    let mut files = vec![
        (format!("{references}/research-prompts.md"), prompts_page()),
        (format!("{references}/research-brief.md"), brief_page()?),
    ];
    for &role in Role::ALL {
        files.push(researcher(role)?.file());
    }
    for &role in Reviewer::ALL {
        files.push(reviewer(role)?.file());
    }
    Ok(files)
}

fn researcher(role: Role) -> Result<Agent> {
    let (suffix, job) = match role {
        Role::CodebaseAnalyst => ("codebase", "Maps the code that a change touches"),
        Role::DependencyResearcher => {
            ("dependencies", "Checks the libraries, APIs and services that a change needs")
        }
        Role::PriorArtResearcher => ("prior-art", "Finds how others solved a problem"),
        Role::TestStrategist => ("test-strategy", "Works out how to verify a change"),
        Role::UxResearcher => {
            ("ux", "Covers interaction and accessibility, for an objective with UI signals")
        }
        Role::DevilsAdvocate => {
            ("devils-advocate", "Challenges the other reports, for a complex or UI objective")
        }
        _ => bail!("the plugin has no agent for {role}"),
    };
    let prompt = role.prompt("It is in your first message.", "That is in your first message too.");
    Ok(Agent {
        name: format!("plan-researcher-{suffix}"),
        description: format!(
            "{job}. A read-only researcher that the implementation-plan skill starts."
        ),
        tools: [role.tools(), &["SendMessage"]].concat(),
        prompt: format!("{prompt}\n{}", REPORTING.replace("<ROLE>", role.as_str())),
    })
}

/// Reviewers must not hear each other, so they get no SendMessage.
fn reviewer(role: Reviewer) -> Result<Agent> {
    let job = match role {
        Reviewer::Architecture => "Asks whether a plan's design fits the code",
        Reviewer::Completeness => "Looks for what a plan leaves out",
        Reviewer::Testability => "Asks whether a plan's checks could fail",
        Reviewer::Risk => "Looks for what can go wrong with a plan, and for the way back",
        Reviewer::Conventions => "Holds a plan to the project's own rules",
        Reviewer::Ux => "Follows the user through a plan with UI signals",
        Reviewer::Accessibility => "Asks who could not use what a plan with UI signals builds",
        _ => bail!("the plugin has no agent for {role}"),
    };
    Ok(Agent {
        name: format!("plan-reviewer-{}", role.as_str().trim_end_matches("-reviewer")),
        description: format!("{job}. A read-only reviewer that the review-plan skill starts."),
        tools: role.tools().to_vec(),
        prompt: format!("{}\n{ANSWERING}", role.prompt(ASSIGNMENT)),
    })
}

fn prompts_page() -> String {
    let section = |role: &Role| format!("\n## {role}\n\n````markdown\n{}````\n", role.template());
    format!(
        "<!-- {NOTICE} -->\n\n# The researchers' prompts\n\n\
         `plan_research_decide` fills in `<OBJECTIVE>` and `<CODEBASE_CONTEXT>`. The plugin's agents hold the \
         same text, and end with this:\n\n````markdown\n{REPORTING}````\n{}",
        Role::ALL.iter().map(section).collect::<String>()
    )
}

/// Records a small example, so that the page shows what the operation really writes.
fn brief_page() -> Result<String> {
    let code = "fn login() {}\nfn logout() {}\n";
    let mut plan = Workspace::from_files([("src/auth.rs", code)])?;
    plan.set_today("2026-03-02")?;
    let finding =
        |claim, source| json!({ "claim": claim, "confidence": "high", "sources": [source] });
    let report = json!({
        "summary": "A login has no clock, so expiry needs a new field.",
        "findings": [
            finding("A login never expires.", "src/auth.rs:1"),
            finding("Logging out already clears all state.", "src/auth.rs:2"),
            finding("Idle time is tracked for metrics.", "src/metrics.rs"),
        ],
        "constraints": ["Existing logins must stay valid."],
        "recommendations": ["Store the time of the last request."],
        "openQuestions": ["Does an open tab count as activity?"],
    });
    let input = json!({
        "objective": "Expire idle logins",
        "reports": [
            { "role": "codebase-analyst", "report": report },
            { "role": "test-strategist", "error": "went idle without a report" },
        ],
        "lead": { "report": {
            "recommendation": {
                "text": "Give each login the time of its last request, and log it out when that is too old.",
                "findings": [1, 2],
            },
        } },
    });
    let output: Value = serde_json::from_str(&plan.call("research_record", &input.to_string())?)?;
    let path = output["path"].as_str().context("the brief has no path")?;
    let brief = output["changedFiles"][path].as_str().context("no brief was written")?;
    Ok(format!(
        "<!-- {NOTICE} -->\n\n# The research brief\n\n\
         Never write a brief yourself. Given this, `plan_research_record`\n\n```json\n{input:#}\n```\n\n\
         writes `{path}`:\n\n````markdown\n{brief}````\n"
    ))
}
