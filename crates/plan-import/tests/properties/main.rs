//! Pages of tags in any order, closed or not. The seed is fixed, so every run is the same.
//!
//! For a longer search: `PROPTEST_CASES=100000 cargo test -p plan-import --test properties`.

mod check;

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// Each `@` becomes a word that the page has nowhere else.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "@", "@", "<p>@", "<h1>@</h1>", "<h2>@</h2>", "<h2>Steps</h2>", "<h2>Definition of Done</h2>", "<h3>",
    "<h3>Step 1: @</h3>", "<h3>Phase 2: @</h3>", "</h3>", "<ol><li>@", "<ul><li>", "<li>@", "</ol>", "</ul>",
    "<li><input type=checkbox checked>", "<div>", "</div>", "<b>", "</b>", "<i>@", "<a href=b.md>", "<br>",
    "<code>@", "</code>", "<pre>@\n```\n", "</pre>", "<blockquote>", "<table><tr><td>@", "</table>",
    "<dl><dt>@<dd>", "<details><summary>@</summary>", "<nav>@</nav>", "<button>@", "<svg><text>@</svg>",
    "<title>@</title>", "<noscript>@</noscript>", "<meta name=plan-status content=todo>", "<div id=steps>",
    "<div id=objective>", "<ul id=criteria-list><li>@", "<div class=step-card>", "<div class=step-why>@",
    "<div class=step-number>@</div>", "<span class=step-chip>@</span>", "<div class=verify-body>@",
    "<div class=file-tree><ul>", "<li class=file-dir>@<ul>", "<span class=file-badge>@</span>",
    "<div class=progress-wrap>", "<div data-phase=a>", "- [x] ", "1. ", "## ", "Why: ", "`", "\\", "é", "{% ",
];

fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_page_keeps_its_words_and_reads_back(pieces in vec(select(PIECES), 0..24)) {
        let mut html = "<title>Plan: A</title>".to_owned();
        for (index, piece) in pieces.iter().enumerate() {
            html += &piece.replace('@', &format!("w{index}w "));
        }
        check::check(html.as_bytes());
    }
}

#[test]
fn the_seeds_of_the_fuzzer_pass() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fuzz/seeds/import");
    for seed in fs::read_dir(folder).unwrap() {
        check::check(&fs::read(seed.unwrap().path()).unwrap());
    }
}
