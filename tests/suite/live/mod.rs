//! A project that stays open while it changes: overlays, the watcher and the language server.

mod corpora;
mod lsp;
mod overlays;
mod sequences;
mod watching;

use plan_tests::{Sandbox, work};

const FIRST: &str = "plan/work/WORK-001-a.md";
const SECOND: &str = "plan/work/WORK-002-b.md";

/// Two items, of which the second waits for the first.
fn chain() -> Sandbox {
    let waits = "## Blocked by\n\n- {% ref \"WORK-001\" /%}";
    Sandbox::new(&[(FIRST, first("ready")), (SECOND, work("WORK-002", "status=\"ready\"", waits))])
}

fn first(status: &str) -> String {
    work("WORK-001", &format!("status=\"{status}\""), "")
}
