//! No `plan.toml` and no JSON input makes a call panic, and a refused call changes nothing.
//!
//! The input is an operation's name, a space and its JSON, then `plan.toml`.

use plan_core::{ErrorCode, Workspace};

use super::{plan_with, split};

const FILE: &str =
    "{% work id=\"WORK-001\" status=\"ready\" %}\n# A\n- [ ] a\n- [x] b\n{% /work %}";

pub(super) fn check(input: &[u8]) {
    let (request, config) = split(input);
    let mut plan = plan_with("plan/WORK-001-a.md", FILE.as_bytes());
    if !config.is_empty()
        && let Err(error) = plan.set_file("plan.toml", config)
    {
        assert!(error.message.starts_with("plan.toml:"), "{error}");
    }
    let files = |plan: &Workspace| -> Vec<String> {
        plan.documents().map(|file| [file.path(), file.revision()].concat()).collect()
    };
    let (request, before) = (String::from_utf8_lossy(request), files(&plan));
    let (operation, json) = request.split_once(' ').unwrap_or((&request, ""));
    match plan.call(operation, json) {
        Ok(output) => drop(serde_json::from_str::<serde_json::Value>(&output).unwrap()),
        Err(error) => {
            assert_ne!(error.code, ErrorCode::Internal, "{error}");
            assert_eq!(files(&plan), before);
        }
    }
}
