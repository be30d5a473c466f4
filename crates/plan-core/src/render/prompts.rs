//! The prompts that hand a plan to agents. Each is folded to one line, so the plan starts on the first screen.

use super::Article;
use super::html::{copy_button, escape};
use crate::schema::Stage;

impl Article<'_> {
    pub(super) fn prompts(&mut self) {
        let entity = self.entity;
        let id = if entity.id.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)) {
            format!("'{}'", entity.id.replace('\'', "'\\''"))
        } else {
            entity.id.clone()
        };
        let path = entity.path();
        let title = entity.label();
        let prompt = if entity.is_achieved() {
            format!(
                "Review the finished plan at {path} ({title}). Run each step's Verify and check each \
                 criterion against the code, then report whatever does not hold."
            )
        } else {
            format!(
                "Implement the plan at {path} ({title}). Read `plan context {id} --include all` first. Take the open \
                 steps in order, and when a step's Verify passes, tick it with `plan update {id} --step N`."
            )
        };
        self.out.push_str("<div class=\"pg-prompts\">\n");
        self.prompt("pg:prompt", "an agent", &prompt);
        if !matches!(entity.stage(), Stage::Achieved | Stage::Retired) {
            self.prompt("pg:parallel", "parallel agents", &in_parallel(path, &id));
        }
        self.out.push_str("</div>\n");
    }

    fn prompt(&mut self, id: &str, whom: &str, prompt: &str) {
        self.out.push_str(&format!(
            "<div class=\"pg-prompt\">\n<details>\n<summary>Prompt for {whom}</summary>\n\
             <p id=\"{id}\">{}</p>\n</details>\n{}\n</div>\n",
            escape(prompt),
            copy_button(id, &format!("the prompt for {whom}")),
        ));
    }
}

/// `id` is quoted for a shell.
fn in_parallel(path: &str, id: &str) -> String {
    format!(
        "Implement the plan at {path} with parallel agents, which you lead.\n\
         1. Read `plan context {id} --include all`. `plan show {id}` numbers its steps and criteria. For each \
         open step, work out from the code which files it changes, and which steps it needs first.\n\
         2. Run steps at once only if they change different files, lock files and generated files \
         included, and none needs another's result. Keep phases in order. When in doubt, run one \
         after the other, and do small steps yourself.\n\
         3. Give each agent the plan's path, its step, and the files it may change. It must stop \
         and report if it needs another file, and must not edit the plan, commit or undo others' \
         work. If their builds or tests would collide, give each a git worktree with the work so far.\n\
         4. Only you tick. When an agent reports, read its changes, bring them in and run the step's \
         Verify yourself, or else the tests of those files. If it passes, run `plan update {id} --step N`. If not, leave the step open \
         and start nothing that needs it.\n\
         5. At the end, with all changes together, run the project's tests and the plan's \
         Verification. Tick each criterion that you saw hold with `plan update {id} --check-at N`, \
         and report what is still open, and what only a person can check."
    )
}
