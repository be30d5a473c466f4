//! Generates a plan of any size, shaped like real ones: few long specs and many short items.

const SENTENCE: &str =
    "The `reader` keeps **each** position, and sends it once the [network](#net) is back. ";

/// `(path, text)` of a plan with this many work items, a fifth as many specs, and some milestones.
/// The same size always gives the same plan, and it has no error.
pub fn plan(items: usize) -> Vec<(String, String)> {
    let (specs, milestones) = (items.div_ceil(5), items.div_ceil(20));
    let milestones = (0..milestones).map(milestone);
    milestones
        .chain((1..=specs).map(spec))
        .chain((1..=items).map(|number| work(number, items)))
        .collect()
}

fn milestone(number: usize) -> (String, String) {
    let text = format!(
        "{{% milestone name=\"v{number}\" status=\"active\" %}}\n\n# Release {number}\n\n{{% /milestone %}}\n"
    );
    (format!("plan/milestones/v{number}.md"), text)
}

fn spec(number: usize) -> (String, String) {
    let (id, prose) = (format!("SPEC-{number:03}"), SENTENCE.repeat(6));
    let part = |part| {
        format!(
            "## Part {part}\n\n{prose}\n\n- {SENTENCE}\n- {SENTENCE}\n\n```md\n{{% ref \"EXAMPLE\" /%}}\n{prose}\n```\n\n"
        )
    };
    let parts: String = (1..=14).map(part).collect();
    let text = format!(
        "{{% spec id=\"{id}\" status=\"accepted\" %}}\n\n# Spec {number}\n\n{parts}{{% /spec %}}\n"
    );
    (format!("plan/specs/{id}-spec.md"), text)
}

/// The last tenth are ready, and the others done. Each waits for up to two earlier ones.
fn work(number: usize, items: usize) -> (String, String) {
    let (id, prose) = (format!("WORK-{number:03}"), SENTENCE.repeat(12));
    let is_done = number <= items - items / 10;
    let (status, mark) = if is_done { ("done", 'x') } else { ("ready", ' ') };
    let criteria: String =
        (1..=9).map(|index| format!("- [{mark}] Criterion {index} holds. {SENTENCE}\n")).collect();
    let earlier = [number / 2, number.saturating_sub(7)].into_iter().filter(|&other| other > 0);
    let blockers: String =
        earlier.map(|other| format!("- {{% ref \"WORK-{other:03}\" /%}}\n")).collect();
    let resolution = if is_done {
        format!("## Resolution\n\nCompleted: 2026-01-15\n\n{prose}\n\n")
    } else {
        String::new()
    };
    let (spec, milestone) = (number.div_ceil(5), (number - 1) / 20);
    let text = format!(
        "{{% work id=\"{id}\" status=\"{status}\" source=\"SPEC-{spec:03}\" milestone=\"v{milestone}\" %}}\n\n\
         # Item {number}\n\n{prose}\n\n## Acceptance Criteria\n\n{criteria}\n## Blocked by\n\n{blockers}\n\
         {resolution}{{% /work %}}\n"
    );
    (format!("plan/work/{id}-item.md"), text)
}
