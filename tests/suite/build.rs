//! `plan build`: the files that it writes. What a browser makes of them is in tests/js/viewer.

use std::collections::BTreeMap;

use plan_tests::{Sandbox, corpus, work};

/// Builds, checks that every link within the site leads to a file of it, and gives the files.
fn build(project: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    project.run(&["build", "plan", "--out", "site", "--base-url", "/any/"]).exits(0);
    let inside = |(path, bytes): (String, _)| Some((path.strip_prefix("site/")?.to_owned(), bytes));
    let site: BTreeMap<_, _> = project.files().into_iter().filter_map(inside).collect();
    for (path, page) in site.iter().filter(|(path, _)| path.ends_with(".html")) {
        let top = if path.contains('/') { "../" } else { "" };
        for rest in str::from_utf8(page).unwrap().split(" href=\"").skip(1) {
            let href = rest.split('"').next().unwrap();
            let is_outside =
                ["#", "http:", "https:", "mailto:"].iter().any(|s| href.starts_with(s));
            let is_there = href.strip_prefix(top).is_some_and(|to| site.contains_key(to));
            assert!(is_outside || is_there, "{path} links to {href}");
        }
    }
    site
}

#[test]
fn any_id_gets_a_page_of_its_own_inside_the_site() {
    let ids = ["WORK-001", "work-001", "index", "../../out", "a b", "a/b", "..", "WORK-001"];
    let refs: String = ids.iter().map(|id| format!("{{% ref \"{id}\" /%}}\n")).collect();
    let project = Sandbox::empty();
    for (index, id) in ids.iter().enumerate() {
        project.write(&format!("plan/{index}.md"), work(id, "", &refs));
    }
    let site = build(&project);
    let pages: Vec<_> = site.keys().filter_map(|path| path.strip_prefix("work/")).collect();
    assert_eq!(
        pages.join(" ").replace(".html", ""),
        "-..-out a-b a-b~2 index index~1 work-001 work-001~2 ~1"
    );
    assert_eq!(project.files().len(), ids.len() + site.len());
    assert!(project.read("site/work/work-001.html").contains("is the id of several files"));
}

#[test]
fn a_second_build_removes_only_its_own_old_pages() {
    let project = Sandbox::new(&[
        ("plan/a.md", work("WORK-001", "", "")),
        ("site/work/mine.html", "<p>Mine".to_owned()),
    ]);
    assert!(build(&project).contains_key("work/work-001.html"));
    project.write("plan/a.md", work("WORK-002", "", ""));
    let site = build(&project);
    assert!(site.contains_key("work/mine.html") && !site.contains_key("work/work-001.html"));

    let run = project.run(&["build", "--out", "plan/a.md"]).exits(1);
    assert!(
        run.stderr.contains("cannot write") && run.stderr.contains("plan/a.md"),
        "{}",
        run.stderr
    );
}

#[test]
fn out_is_from_the_project_root_and_a_dry_run_leaves_nothing() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    let (before, listed) = (project.files(), project.json(&["build", "--dry-run"]));
    assert!(listed["files"].as_array().unwrap().contains(&"work/work-001.html".into()));
    assert_eq!(project.files(), before);

    let mut below = project.command(&["build", "--out", "site"]);
    assert!(below.current_dir(project.root().join("plan")).output().unwrap().status.success());
    assert!(project.files().contains_key("site/index.html"));
}

#[test]
fn the_site_of_the_corpus_is_whole_and_under_40_mb() {
    let Some(original) = corpus("refrakt") else { return };
    let site = build(&Sandbox::copy_of(&original));
    assert!(site.len() > 681 && site.contains_key("work/work-094.html"));
    assert!(site.values().map(Vec::len).sum::<usize>() < 40_000_000);
}
