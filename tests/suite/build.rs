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
fn a_build_that_would_replace_a_file_of_the_user_writes_nothing() {
    for name in
        ["index.html", "theme.css", "icon.svg", "search.js", "pg-copy.js", "work/work-001.html"]
    {
        let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
        // An earlier build there makes no other file its own.
        build(&project);
        project.write(&format!("site/{name}"), "Mine");
        project.write("plan/b.md", work("WORK-002", "", ""));
        let before = project.files();
        for flag in ["--theme=dark", "--dry-run"] {
            let error =
                project.run(&["build", "--out=site", "--format=json", flag]).exits(1).json();
            assert_eq!(error["code"], "FILE_EXISTS");
            assert!(error["error"].as_str().unwrap().ends_with(name), "{error}");
        }
        assert_eq!(project.files(), before);
    }
}

#[test]
fn a_build_replaces_the_unmarked_files_of_the_first_release() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    let site = build(&project);
    for (name, start) in [
        (
            "theme.css",
            "/* Light or dark follows the `color-scheme` of the page around it. */\r\n.plangraph {\r\n",
        ),
        (
            "search.js",
            "// Narrows the table of a static page to the rows with every word. A classic script, so",
        ),
        ("icon.svg", project.read("site/icon.svg").split_once('\n').unwrap().1),
    ] {
        project.write(&format!("site/{name}"), start);
    }
    assert_eq!(build(&project), site);
}

#[test]
fn render_replaces_only_what_it_wrote() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    let render = ["render", "WORK-001", "--out", "a.html"];
    project.write("a.html", "");
    for flag in ["--href={id}", "--fragment", "--href={id}", "--fragment"] {
        project.run(&[&render[..], &[flag]].concat()).exits(0);
    }
    let mine = format!("<h1>Mine</h1>\n{}", project.read("a.html"));
    project.write("a.html", &mine);
    assert!(project.run(&render).exits(1).stderr.contains("did not write it"));
    assert_eq!(project.read("a.html"), mine);
}

#[test]
fn a_page_is_named_in_the_script_of_its_id() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    for title in ["Größe ändern", "हिन्दी API"] {
        project.json(&["create", "plan", "--title", title]);
    }
    assert!(project.files().contains_key("docs/plans/हिन्दी-api.md"));
    assert!(build(&project).contains_key("plan/größe-ändern.html"));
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
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn the_site_of_the_corpus_is_whole_and_under_40_mb() {
    let original = corpus("refrakt");
    let site = build(&Sandbox::copy_of(&original));
    assert!(site.len() > 681 && site.contains_key("work/work-094.html"));
    assert!(site.values().map(Vec::len).sum::<usize>() < 40_000_000);
}
