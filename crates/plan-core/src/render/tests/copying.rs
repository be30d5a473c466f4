//! The prompts, and the Copy buttons of next steps.

use super::*;

/// The name of each Copy button, and the text that it copies, still escaped.
fn copies(html: &str) -> Vec<(String, &str)> {
    assert_inert(html);
    let copy = |button: &str| {
        let (tag, rest) = button.split_once('>').unwrap();
        let id = format!(" id=\"{}\"", attribute(tag, "data-copy"));
        let [_, element] = html.split(&id).collect::<Vec<_>>()[..] else { panic!("{id}: {html}") };
        let text = element.split(['>', '<']).nth(1).unwrap();
        (without_tags(rest.split("</button>").next().unwrap()), text)
    };
    html.split("<button").skip(1).map(copy).collect()
}

fn next_steps(body: &str) -> Vec<String> {
    let html = work(body);
    copies(&html).into_iter().map(|(_, text)| text.to_owned()).collect()
}

#[test]
fn only_an_open_plan_has_a_prompt_for_parallel_agents() {
    for (status, count) in [("todo", 2), ("in-progress", 2), ("completed", 1)] {
        let text = format!("---\nstatus: {status}\n---\n# Plan: A\n## Steps\n1. Do.");
        let html = article(("docs/plans/a.md".into(), text), "a", None);
        assert_eq!(copies(&html).len(), count, "{status}");
    }
}

#[test]
fn an_id_is_one_word_in_every_command_of_a_prompt() {
    let file = ("docs/plans/a'; <b>.md".into(), "# Plan: A\n## Steps\n1. Do.".into());
    let html = article(file, "a'; <b>", None);
    let (name, prompt) = &copies(&html)[1];
    assert_eq!(name, "Copy the prompt for parallel agents");
    assert_eq!(prompt.matches("`plan ").count(), 4);
    assert_eq!(prompt.matches(" 'a'\\''; &lt;b&gt;'").count(), 4, "{prompt}");
}

#[test]
fn an_entry_is_copied_whole_but_for_its_comments() {
    let body = "- before\n## 7. Next steps:\n\nFirst:\n\n1. Do `a`<!-- hidden -->\n   - for {% ref 'SPEC-001' /%}\n\
                2. [ ] Run <b>:\n   ```sh\n   make\n   ```\n3.\n## Notes\n- after";
    let expected = ["Do `a`\n- for SPEC-001", "Run &lt;b&gt;:\n```sh\nmake\n```"];
    assert_eq!(next_steps(body), expected);
    assert_eq!(next_steps(&body.replace('\n', "\r\n")), expected);
}

#[test]
fn an_entry_with_a_fenced_prompt_gives_just_that() {
    let html = work(
        "## Next Steps\n- **Same** title\n\n  ```text\n  One\n    two\n  ```\n- Same title\n- ```\n  Three\n  ```",
    );
    let expected = [
        ("Copy the prompt of next step 1: Same title", "One\n  two"),
        ("Copy next step 2: Same title", "Same title"),
        ("Copy the prompt of next step 3: Three", "Three"),
    ];
    assert_eq!(copies(&html), expected.map(|(name, text)| (name.to_owned(), text)));
    assert_eq!(html.matches("<pre").count(), 2, "{html}");
}

#[test]
fn without_a_list_a_fence_or_a_heading_is_an_entry() {
    let body = "## Next Steps\nIntro.\n### A\nPaste:\n```\nOne\n```\n### B\nTwo.\n### Empty\n<!-- x -->\n## C\nNo.";
    assert_eq!(next_steps(body), ["One", "B\nTwo."]);
    assert_eq!(next_steps("## Notes\n### Follow-up work\nOne.\n### Other\n- No"), ["One."]);
    assert_eq!(
        next_steps("## Summary and next steps\n- Yes\n## Scenario: Reporting next steps\n- No"),
        ["Yes"]
    );
    assert!(next_steps("## Show a Next steps footer\n- No").is_empty());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_button_has_one_text_and_a_name_of_its_own(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)) {
        let html = plan(&format!("## Next Steps\n{}", pieces.concat()));
        let mut names: Vec<_> = copies(&html).into_iter().map(|(name, _)| name).collect();
        names.sort();
        prop_assert!(names.windows(2).all(|pair| pair[0] != pair[1]));
    }
}
