//! Real Markdown, rendered by us and by the `markdown` crate, which can turn off what Markdoc lacks.

use std::fs;
use std::path::{Path, PathBuf};

use markdown::{Constructs, Options, ParseOptions};
use plan_core::Workspace;
use plan_core::ops::RenderInput;
use plan_tests::{corpus, work};

/// The `markdown` crate is slow, and slower still on a long text. So it gets a sample of the short files.
const ONE_IN: usize = 4;
const LONGEST: usize = 12 << 10;

/// A page adds tags of its own, and changes headings and links. These it leaves alone.
const KEPT_TAGS: &str = "blockquote code del em hr li ol pre strong table tr ul";

fn markdown_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            markdown_files(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            found.push(path);
        }
    }
}

/// `text` without what a page draws in its own way: tags, comments, boxes, images and sections.
fn only_markdown(text: &str) -> String {
    let swaps = [
        ("{%", "{"),
        ("<!--", "<!"),
        ("[ ]", "( )"),
        ("[x]", "(x)"),
        ("[X]", "(x)"),
        ("![", "["),
        ("# ", "### "),
        ("\r", ""),
    ];
    swaps.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
}

fn ours(text: &str) -> String {
    let plan = Workspace::from_files([("plan/a.md", work("WORK-001", "", text))]).unwrap();
    let mut input = RenderInput::new("WORK-001");
    input.fragment = true;
    let html = plan.render(&input).unwrap().html;
    // Each Copy button of a next step is followed by the text that it copies. The page adds both.
    let mut parts = html.split_once("</header>").unwrap().1.split("<span class=\"pg-copy\">");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |all, part| all + part.split_once("</code>").unwrap().1)
}

fn theirs(text: &str) -> String {
    let constructs = Constructs {
        code_indented: false,
        heading_setext: false,
        html_flow: false,
        html_text: false,
        gfm_autolink_literal: true,
        gfm_strikethrough: true,
        gfm_table: true,
        ..Constructs::default()
    };
    let parse =
        ParseOptions { constructs, gfm_strikethrough_single_tilde: false, ..Default::default() };
    markdown::to_html_with_options(text, &Options { parse, ..Default::default() }).unwrap()
}

/// The words of `html`, the names of its kept tags, and the addresses of its links to the web.
fn tokens(html: &str) -> Vec<String> {
    let mut kept = String::new();
    for (tag, text) in html.split('<').filter_map(|part| part.split_once('>')) {
        let name = tag.split(' ').next().unwrap();
        if KEPT_TAGS.split(' ').any(|kept| kept == name.trim_start_matches('/')) {
            kept += &format!(" <{name}> ");
        } else if tag.starts_with("a href=\"http") || tag.starts_with("a href=\"mailto:") {
            kept += &format!(" <{}> ", tag.split('"').nth(1).unwrap());
        }
        kept += text;
    }
    kept.split_whitespace().map(str::to_owned).collect()
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn real_files_render_as_the_markdown_crate_has_them() {
    let mut files = Vec::new();
    markdown_files(&corpus("."), &mut files);
    files.sort();
    let mut compared = 0;
    let mut differences = Vec::new();
    for path in files.iter().step_by(ONE_IN) {
        let text = only_markdown(&fs::read_to_string(path).unwrap());
        if text.len() > LONGEST {
            continue;
        }
        compared += 1;
        let (ours, theirs) = (tokens(&ours(&text)), tokens(&theirs(&text)));
        if ours != theirs {
            let same = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
            let near =
                |all: &[String]| all[same.saturating_sub(5)..all.len().min(same + 9)].join(" ");
            differences.push(format!("{}\n{}\n{}", path.display(), near(&ours), near(&theirs)));
        }
    }
    assert!(compared > 400, "{compared}");
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}
