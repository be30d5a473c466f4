//! The setting, and what sharing leaves alone.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use plan_tests::repository;
use serde_json::json;

use super::*;

fn script(tree: &Tree, path: &str, text: &str) -> String {
    tree.write(path, &format!("#!/bin/sh\n{text}\n"));
    let place = tree.root.join(path);
    fs::set_permissions(&place, fs::Permissions::from_mode(0o755)).unwrap();
    place.display().to_string()
}

#[test]
fn without_the_setting_nothing_touches_the_network() {
    let project = project(1);
    let server = serve(&project);
    let main = Tree::of(&project);
    let before = server.connections();
    take(&main, "ada");
    create(&main, "New");
    main.json(&["update", FIRST, "--status", "done"]);
    assert!(main.json(&["status"]).get("shared").is_none());
    assert_eq!(main.run(&["sync"]).exits(1).json()["code"], "INVALID_CONFIG");
    assert_eq!(server.connections(), before);
}

#[test]
fn init_adds_the_setting_once_and_shares_what_the_clone_has_already() {
    let project = project(2);
    project.write("plan.toml", "[rules]\r\nno-milestone = \"off\"");
    let server = serve(&project);
    let main = Tree::of(&project);
    take(&main, "ada");
    for wrong in ["upstream", "../remote.git", &server.url()] {
        main.run(&["init", "--shared", wrong]).exits(1);
    }
    main.json(&["init", "--shared", "--dry-run"]);
    assert_eq!(server.git(&["for-each-ref", REF]), "");

    assert_eq!(main.json(&["init", "--shared"])["sharedRef"], REF);
    assert_eq!(main.json(&["init", "--shared"])["updated"], json!([]));
    assert!(main.read("plan.toml").ends_with("\"off\"\r\n\r\n[shared]\r\nremote = \"origin\"\r\n"));
    let state = stored(&server);
    assert_eq!(state["items"][FIRST]["claim"]["holder"], "ada");
    assert!(state["ids"]["WORK-002"].is_object());
}

#[test]
fn the_setting_names_only_a_configured_remote_and_a_ref() {
    let project = project(1);
    let server = serve(&project);
    let main = Tree::of(&project);
    let claim = |remote: &str, more: &str| {
        main.write("plan.toml", &format!("[shared]\nremote = {}\n{more}", json!(remote)));
        main.run(&["claim", FIRST, "--as", "ada"]).exits(1).json()
    };
    let before = server.connections();
    for remote in
        [&server.url(), "ext::sh -c true", "--upload-pack=true", "../remote.git", "/srv/a", ""]
    {
        assert_has(
            claim(remote, "")["error"].as_str().unwrap(),
            "plan.toml:2:10: this is not the name",
        );
    }
    for name in ["refs/tags/v1", "refs/heads/*", "a:b", "+a", "a..b", "refs/"] {
        assert_eq!(claim("origin", &format!("ref = '{name}'"))["code"], "INVALID_CONFIG");
    }
    // Git itself would take this name for the folder.
    main.git(&["init", "--bare", "folder"]);
    assert_has(claim("folder", "")["error"].as_str().unwrap(), "no remote called folder");
    assert_eq!(server.connections(), before);

    let tip = server.git(&["rev-parse", "main"]);
    assert_has(
        claim("origin", "ref = 'main'")["error"].as_str().unwrap(),
        "something other than claims",
    );
    assert_eq!(server.git(&["rev-parse", "main"]), tip);
}

#[test]
fn a_branch_can_hold_the_claims_also_for_shallow_and_partial_clones() {
    let project = project(3);
    project.write("plan.toml", "[shared]\nremote = \"origin\"\nref = \"plan-claims\"\n");
    let server = serve(&project);
    let main = Tree::of(&project);
    main.commit();
    main.git(&["push", "origin", "main"]);
    server.git(&["config", "uploadpack.allowFilter", "true"]);
    server.hook("update", "case $1 in refs/heads/*) ;; *) exit 1;; esac");
    assert_eq!(take(&main, "ada"), FIRST);
    for (option, id) in [("--depth=1", "WORK-002"), ("--filter=blob:none", "WORK-003")] {
        main.git(&["clone", option, &server.url(), &format!("../{id}")]);
        assert_eq!(take(&main.beside(id), "bo"), id);
    }
    assert_eq!(server.git(&["ls-tree", "--name-only", "plan-claims"]), "plangraph.json\n");
}

#[test]
fn two_plans_of_one_repository_have_their_own_claims() {
    let project = project(1);
    for root in ["", "site/"] {
        project.write(&format!("{root}plan.toml"), "[shared]\nremote = \"origin\"\n");
    }
    for path in ["site/plan/a.md", "roadmap/a.md"] {
        project.write(path, work(FIRST, "status=\"ready\"", ""));
    }
    let server = serve(&project);
    let [ada, bo] = ["ada", "bo"].map(|name| server.cloned(name));
    for (clone, code) in [(ada, 0), (bo, 1)] {
        for dir in ["plan", "site/plan", "roadmap"] {
            clone.run(&["--dir", dir, "claim", FIRST, "--as", "ada"]).exits(code);
        }
    }
}

#[test]
fn the_branches_the_index_and_the_hooks_are_left_alone() {
    let project = project(1);
    let (server, ada, _) = team(&project);
    for hook in ["pre-push", "reference-transaction", "pre-auto-gc"] {
        script(&ada, &format!(".git/hooks/{hook}"), "touch .git/hook-ran");
    }
    let settings = "push.followTags=true push.gpgSign=true commit.gpgSign=true fetch.prune=true \
                    remote.origin.mirror=true remote.origin.tagOpt=--tags user.useConfigOnly=true";
    for (key, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        ada.git(&["config", key, value]);
    }
    server.git(&["tag", "v1", "main"]);
    server.git(&["branch", "other", "main"]);
    let look = || {
        let refs = ada.git(&["for-each-ref", "refs/heads", "refs/remotes", "refs/tags"]);
        let files = ["index", "FETCH_HEAD", "config", "hook-ran"];
        let theirs = server.git(&["for-each-ref", "refs/heads", "refs/tags"]);
        (refs, theirs, files.map(|name| fs::read(ada.root.join(".git").join(name)).ok()))
    };
    let before = look();
    take(&ada, "ada");
    assert_eq!(warnings(&create(&ada, "New")), "");
    assert_eq!(look(), before);
}

#[test]
fn nothing_asks_for_a_password() {
    let project = project(1);
    let (_server, ada, _) = team(&project);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/remote.git", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let head =
                "WWW-Authenticate: Basic realm=\"git\"\r\nContent-Length: 0\r\nConnection: close";
            let _ = write!(stream, "HTTP/1.1 401 Unauthorized\r\n{head}\r\n\r\n");
        }
    });
    let ask = script(&ada, ".git/ask", "touch .git/asked; echo secret");
    ada.git(&["config", "core.askPass", &ask]);
    ada.git(&["remote", "set-url", "origin", &url]);
    let run = Run::from(ada.command(&["sync"]).env("GIT_ASKPASS", &ask).output().unwrap());
    assert_has(run.exits(1).json()["error"].as_str().unwrap(), "origin cannot be reached");
    assert!(!ada.root.join(".git/asked").exists());
}

#[test]
fn settings_in_the_environment_reach_git() {
    let project = project(1);
    let (server, ada, _) = team(&project);
    ada.git(&["remote", "set-url", "origin", "../nowhere"]);
    let mut claim = ada.command(&["claim", FIRST, "--as", "ada"]);
    claim
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_VALUE_0", "../nowhere")
        .env("GIT_DIR", "/none");
    claim.env("GIT_CONFIG_KEY_0", format!("url.{}.insteadOf", server.url()));
    Run::from(claim.output().unwrap()).exits(0);
}

#[test]
fn version_1_opens_and_what_cannot_be_read_is_not_overwritten() {
    let project = project(3);
    let (server, ada, _) = team(&project);
    for (text, why) in [("{\"version\": 2}", "newer plangraph"), ("{\"version\": 1", "is damaged")]
    {
        store(&project, &server, text);
        assert_has(&ada.run(&["claim", FIRST, "--as", "ada"]).exits(1).stderr, why);
        assert_has(&warnings(&ada.json(&["create", "bug", "--title", why])), why);
        assert_eq!(server.git(&["show", &format!("{REF}:plangraph.json")]), text);
    }
    let fixture = repository().join("tests/promise/stored/shared/plangraph.json");
    store(&project, &server, &fs::read_to_string(fixture).unwrap());
    assert_eq!(offered(&ada), [FIRST, "WORK-003"]);
    let status = ada.json(&["status"]);
    assert_eq!([&status["claims"][0]["holder"], &status["finished"][0]["branch"]], ["bo", "login"]);
    assert_eq!(create(&ada, "New")["id"], "WORK-008");
}

#[test]
fn a_nested_plan_folder_is_shared_however_it_is_reached() {
    let project = Sandbox::new(&[
        ("plan.toml", "dir = 'docs/plan'\n".to_owned()),
        ("docs/plan/a.md", work(FIRST, "status=\"ready\"", "")),
    ]);
    let (_server, ada, bo) = team(&project);
    take(&ada, "ada");
    let claim = ["claim", FIRST, "--as", "bo"];
    let named = bo.run(&[&claim[..], &["--dir", "docs/plan"]].concat());
    let within = Run::from(bo.command(&claim).current_dir(bo.root.join("docs")).output().unwrap());
    assert_eq!([named, within].map(|run| run.exits(1).json()["code"].clone()), ["CLAIMED"; 2]);
}

#[test]
fn a_branch_without_the_setting_keeps_to_what_was_fetched_and_says_that_it_tells_nobody() {
    let project = project(1);
    let (server, ada, bo) = team(&project);
    create(&bo, "Theirs");
    ada.json(&["sync"]);
    fs::remove_file(ada.root.join("plan.toml")).unwrap();
    let before = server.connections();
    let created = create(&ada, "Ours");
    assert_eq!(created["id"], "WORK-003");
    assert_has(&warnings(&created), "no `[shared]`");
    assert_has(&warnings(&ada.json(&["claim", FIRST, "--as", "ada"])), "no `[shared]`");
    assert_eq!(server.connections(), before);
}
