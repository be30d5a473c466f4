//! `plan serve`, over HTTP. What a browser makes of it is in tests/js/viewer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use plan_tests::{Sandbox, work};
use serde_json::{Value, json};

const FILE: &str = "plan/WORK-001-a.md";

struct Served {
    project: Sandbox,
    child: Child,
    host: String,
    token: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Served {
    fn start(flags: &[&str]) -> Self {
        let project = Sandbox::new(&[
            (FILE, work("WORK-001", "status=\"ready\"", "- [ ] It works")),
            ("private.md", "not for the viewer".to_owned()),
            ("plan/private.txt", "not for the viewer".to_owned()),
            ("extra.css", "h1 { color: teal }".to_owned()),
        ]);
        let mut command = project.command(&[&["serve", "--port", "0"], flags].concat());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let url = lines.find_map(|line| Some(line.split_once("http://")?.1.to_owned())).unwrap();
        let (host, token) = url.split_once("/?token=").unwrap();
        Self { project, child, host: host.to_owned(), token: token.to_owned() }
    }

    fn send(&self, request: &str, headers: &[String], body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let end = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}{end}").as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    /// The headers that the app sends: host, origin, token and type.
    fn headers(&self) -> [String; 4] {
        [
            format!("Host: {}", self.host),
            format!("Origin: http://{}", self.host),
            format!("Authorization: Bearer {}", self.token),
            "Content-Type: application/json".to_owned(),
        ]
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &self.headers()[..1], "")
    }

    fn call(&self, name: &str, input: Value) -> Value {
        let reply = self.send(&format!("POST /api/{name}"), &self.headers(), &input.to_string());
        serde_json::from_str(&reply.body).unwrap()
    }

    fn tick(&self) -> Value {
        let revision = &self.call("show", json!({ "id": "WORK-001" }))["revision"];
        json!({ "id": "WORK-001", "checkAt": 1, "ifRevision": revision })
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_write_needs_this_host_this_origin_and_this_runs_token() {
    let (served, other) = (Served::start(&[]), Served::start(&[]));
    assert!(served.host.starts_with("127.0.0.1:"));
    let (before, tick) = (served.project.files(), served.tick().to_string());
    for (place, header, status) in [
        (0, "Host: plans.example".to_owned(), 403),
        (0, "Host: localhost.plans.example".to_owned(), 403),
        (1, "Origin: http://plans.example".to_owned(), 403),
        (1, "Origin: null".to_owned(), 403),
        (1, format!("Origin: http://{}", other.host), 403),
        (2, format!("Authorization: Bearer {}", other.token), 403),
        (2, "Accept: */*".to_owned(), 403),
        (3, "Content-Type: text/plain".to_owned(), 415),
    ] {
        let mut headers = served.headers();
        headers[place].clone_from(&header);
        assert_eq!(served.send("POST /api/update", &headers, &tick).status, status, "{header}");
    }
    assert_eq!(served.project.files(), before);
    assert_eq!(served.send("POST /api/update", &served.headers(), &tick).status, 200);
    assert!(served.project.read(FILE).contains("- [x] It works"));
}

#[test]
fn every_write_and_drift_need_the_token() {
    let served = Served::start(&[]);
    let [host, origin, _, kind] = served.headers();
    let headers = [host, origin, kind];
    for name in ["create", "update", "edit", "batch", "delete", "review_apply", "undo", "drift"] {
        assert_eq!(served.send(&format!("POST /api/{name}"), &headers, "{}").status, 403, "{name}");
    }
}

#[test]
fn undo_takes_back_only_the_last_change_and_only_once() {
    let served = Served::start(&[]);
    let undo = |written: &Value| served.call("undo", json!({ "change": written["change"] }));
    let ticked = served.call("update", served.tick());
    let text = served.project.read(FILE);
    let new = json!({ "type": "work", "title": "More", "blockedBy": "WORK-001" });
    let created = served.call("create", new);
    assert_eq!(undo(&ticked)["code"], "NOT_FOUND");
    assert_eq!(served.project.read(FILE), text);

    // A change that does nothing leaves the one before it to be undone.
    assert_eq!(served.call("update", served.tick()).get("change"), None);
    assert_eq!(undo(&created), json!({}));
    assert_eq!(served.call("show", json!({ "id": "WORK-002" }))["code"], "NOT_FOUND");
    assert_eq!(undo(&created)["code"], "NOT_FOUND");
}

#[test]
fn undo_changes_no_file_if_one_of_them_has_changed_since() {
    let served = Served::start(&[]);
    served.call("create", json!({ "type": "work", "title": "More", "blockedBy": "WORK-001" }));
    let revision = &served.tick()["ifRevision"];
    let deleted =
        served.call("delete", json!({ "id": "WORK-001", "unlink": true, "ifRevision": revision }));
    served.project.write(FILE, work("WORK-001", "", "Written anew."));
    let before = served.project.files();
    assert_eq!(
        served.call("undo", json!({ "change": deleted["change"] }))["code"],
        "STALE_REVISION"
    );
    assert_eq!(served.project.files(), before);
}

#[test]
fn a_read_from_a_foreign_host_or_origin_is_refused_too() {
    let served = Served::start(&[]);
    let [host, .., kind] = served.headers();
    for request in ["GET /", "POST /api/list"] {
        let status = |a: &str, b: &str| {
            served.send(request, &[a.to_owned(), b.to_owned(), kind.clone()], "").status
        };
        assert_eq!(status(&host, "Accept: */*"), 200);
        assert_eq!(status("Host: localhost:8000", "Origin: http://localhost:8000"), 200);
        assert_eq!(status("Host: plans.example", "Accept: */*"), 403);
        assert_eq!(status("Host: plans.example", "Origin: http://plans.example"), 403);
        assert_eq!(status(&host, "Origin: http://plans.example"), 403);
    }
}

#[test]
fn it_serves_the_app_and_the_plan_and_nothing_else() {
    let served = Served::start(&["--theme", "dark", "--css", "extra.css"]);
    let page = served.get("/?any=query");
    assert!(page.head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
    assert!(page.body.contains("served.js") && !page.body.contains(&served.token));
    assert_eq!(served.get("/custom.css").body, ":root { color-scheme: dark; }\nh1 { color: teal }");
    assert_eq!(served.call("source", json!({ "path": FILE }))["text"], served.project.read(FILE));

    for path in ["private.md", "plan/private.txt", "plan/../private.md", "../project/private.md"] {
        assert_eq!(served.get(&format!("/{path}")).status, 404, "{path}");
        assert_eq!(served.call("source", json!({ "path": path }))["code"], "NOT_FOUND", "{path}");
    }
    let before = served.project.files();
    let mut reads_a_file = served.tick();
    reads_a_file["resolveFile"] = json!("private.md");
    let mut step_reads_a_file = reads_a_file.clone();
    step_reads_a_file["op"] = json!("update");
    for (name, input, code) in [
        ("update", reads_a_file, "INVALID_INPUT"),
        ("update", json!({ "id": "WORK-001", "status": "done" }), "INVALID_INPUT"),
        ("validate", json!({ "fix": true }), "INVALID_INPUT"),
        (
            "update",
            json!({ "id": "WORK-001", "status": "done", "ifRevision": null }),
            "INVALID_INPUT",
        ),
        ("batch", json!({ "steps": [step_reads_a_file] }), "INVALID_INPUT"),
        ("batch", json!({ "steps": [{ "op": "supersede", "id": "WORK-001" }] }), "INVALID_INPUT"),
        ("create", json!({ "from": "private.md" }), "INVALID_INPUT"),
        ("trace", json!({ "path": "private.md" }), "INVALID_INPUT"),
        ("drift", json!({ "fix": true }), "INVALID_INPUT"),
        ("undo", json!({ "change": "1", "path": "private.md" }), "INVALID_INPUT"),
        ("renumber", json!({ "id": "WORK-001" }), "UNKNOWN_OPERATION"),
    ] {
        assert_eq!(served.call(name, input)["code"], code, "{name}");
    }
    assert_eq!(served.project.files(), before);
}

#[test]
fn the_version_changes_with_the_files_and_the_settings_and_only_then() {
    let served = Served::start(&[]);
    let version = || served.call("project", json!({}))["version"].as_str().unwrap().to_owned();
    let first = version();
    assert_eq!(version(), first);
    served.project.write(FILE, work("WORK-001", "status=\"draft\"", ""));
    let second = version();
    served.project.write("plan.toml", "[rules]\nno-milestone = \"off\"\n");
    assert!(first != second && second != version());
}

#[test]
fn a_port_in_use_or_a_wrong_flag_is_explained() {
    let served = Served::start(&[]);
    let port = served.host.rsplit(':').next().unwrap();
    for (flags, message) in [
        (["--port", port], "cannot use port"),
        (["--theme", "neon"], "there is no theme `neon`"),
        (["--css", "gone.css"], "cannot read gone.css"),
        (["--specs", "."], "is not a folder of the plan"),
    ] {
        let run = served.project.run(&[&["serve"], &flags[..]].concat()).exits(1);
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
}
