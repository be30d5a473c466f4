//! The routes of `plan serve`, and the fields that each takes, found by asking a server of our own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use anyhow::{Context, Result};
use plan_tests::Sandbox;
use serde_json::json;

use super::{Lines, wire};
use crate::shell::root;

/// The calls that are not operations.
const OWN_CALLS: [&str; 3] = ["project", "source", "layout"];

/// The operations whose routes are only for the viewer's own pages, which ship with the server. They
/// are narrowed to what a page needs, and may be narrowed further. So are `form`, `changes` and `undo`.
const FOR_PAGES_ONLY: [&str; 8] =
    ["batch", "create", "delete", "drift", "edit", "review_apply", "review_show", "trace"];

pub(super) fn lines() -> Result<Lines> {
    let project = Sandbox::copy_of(&root().join("tests/promise/stored/project"));
    let mut server = wire::plan()
        .args(["serve", "--port", "0"])
        .current_dir(project.root())
        .stdout(Stdio::piped())
        .spawn()?;
    let lines = routes(&mut server);
    server.kill()?;
    server.wait()?;
    lines
}

fn routes(server: &mut Child) -> Result<Lines> {
    let printed = BufReader::new(server.stdout.as_mut().context("no stdout")?).lines();
    let url = printed
        .map_while(Result::ok)
        .find_map(|line| Some(line.split_once("http://")?.1.to_owned()));
    let url = url.context("`plan serve` printed no address")?;
    let (host, token) = url.split_once("/?token=").context("the address has no token")?;

    let mut lines = Lines::new();
    for (route, case) in [
        ("GET /", ""),
        ("POST /api/status", ""),
        ("POST /api/show", ", with a wrong input"),
        ("POST /api/update", ", with no bearer token"),
    ] {
        let reply = ask(host, "", route, "{}")?;
        lines.insert(format!("{route}{case}: {}", reply.split(' ').nth(1).unwrap_or_default()));
    }
    let operations = plan_store::signatures().filter(|it| !FOR_PAGES_ONLY.contains(&it.name()));
    let operations = operations.map(|it| (it.name(), it.input_schema()));
    for (name, schema) in operations.chain(OWN_CALLS.map(|name| (name, json!({})))) {
        let route = format!("POST /api/{name}");
        if ask(host, token, &route, "{}")?.contains("UNKNOWN_OPERATION") {
            continue;
        }
        for field in schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys()) {
            // No field takes a fraction, so no call gets as far as a write.
            let reply = ask(host, token, &route, &json!({ field: 0.5 }).to_string())?;
            if !reply.contains("the viewer does not take") {
                lines.insert(format!("{route} takes {field}"));
            }
        }
        lines.insert(route);
    }
    Ok(lines)
}

fn ask(host: &str, token: &str, route: &str, body: &str) -> Result<String> {
    let mut stream = TcpStream::connect(host)?;
    let request = format!(
        "{route} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes())?;
    let mut reply = String::new();
    stream.read_to_string(&mut reply)?;
    Ok(reply)
}
