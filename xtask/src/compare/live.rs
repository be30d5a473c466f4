//! The hosts that stay running: a key in the language server, a warm write, and a watcher that waits.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use plan_store::Project;
use serde_json::{Value, json};

use super::measure::median;
use super::server::Server;
use super::tool::Tool;
use super::{OUR_RUNS, scale, verdict};

const COLD_RUNS: usize = 11;
const MOST_SHARE_OF_A_LOAD: f64 = 0.2;
const MOST_TIMES_A_CONTEXT: f64 = 2.5;

/// The time between two keys of someone who types well.
const KEY_PAUSE: Duration = Duration::from_millis(120);

const IDLE: Duration = Duration::from_secs(10);

pub(super) fn run(program: &Path, dir: &Path) -> Result<()> {
    let plan = Project::open(dir)?.load()?;
    let item = plan.tasks().last().context("the plan has no work")?;
    let file = plan.document(item.path).context("an item has a file")?;
    let path = format!("plan/{}", scale::name(&plan, file));
    println!(
        "\n| Size | Cold load, ms | Key, ms | Share | | `context`, ms | `update`, ms | Times as long | | Idle, ms |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for times in [1, 10] {
        let root = tempfile::tempdir()?;
        scale::write(&plan, root.path(), times)?;
        let tool = Tool::new(program, &[], root.path())?;
        tool.commit()?;
        let load = cold_load(&tool, item.id)?;
        let key = key_to_diagnostics(&tool, &path)?;
        let (context, update) = warm_calls(&tool, item.id)?;
        let idle = idle_processor_time(&tool)?;
        let (share, ratio) = (key / load, update / context);
        let is_quick = verdict(share <= MOST_SHARE_OF_A_LOAD);
        let is_cheap = if times == 1 { "" } else { verdict(ratio <= MOST_TIMES_A_CONTEXT) };
        println!(
            "| {times}× | {load:.1} | {key:.1} | {share:.2} | {is_quick} | {context:.1} | {update:.1} | {ratio:.2} | {is_cheap} | {idle:.3} |"
        );
    }
    Ok(())
}

/// The first `context` of a server that has started already: the loading alone, with no start-up and no rules.
pub(super) fn cold_load(tool: &Tool, id: &str) -> Result<f64> {
    let server = RefCell::new(Server::mcp(tool)?);
    let restart = || Server::mcp(tool).map(|new| drop(server.replace(new)));
    median(COLD_RUNS, restart, || server.borrow_mut().call("plan_context", json!({ "id": id })))
}

fn warm_calls(tool: &Tool, id: &str) -> Result<(f64, f64)> {
    let server = RefCell::new(Server::mcp(tool)?);
    let call = |name, input| server.borrow_mut().call(name, input);
    let context = median(OUR_RUNS, || Ok(()), || call("plan_context", json!({ "id": id })))?;
    let is_done = Cell::new(false);
    let update = median(
        OUR_RUNS,
        || Ok(()),
        || {
            let status = if is_done.replace(!is_done.get()) { "ready" } else { "done" };
            call("plan_update", json!({ "id": id, "status": status }))
        },
    )?;
    Ok((context, update))
}

/// Types an id that does not exist, key by key, and waits each time for the diagnostic that quotes it.
fn key_to_diagnostics(tool: &Tool, path: &str) -> Result<f64> {
    let place = tool.root.join(path);
    let (uri, saved) = (format!("file://{}", place.display()), fs::read_to_string(&place)?);
    let (body, closing_tag) = saved.split_at(saved.rfind("{%").context("no closing tag")?);
    let server = RefCell::new(Server::start(tool, "lsp")?);
    let send = |message: Value| server.borrow_mut().send_with_header(&message);
    send(json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } }))?;
    let document = json!({ "uri": uri, "version": 0, "text": saved });
    send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }))?;
    let version = Cell::new(0);
    let pause = || {
        sleep(KEY_PAUSE);
        Ok(())
    };
    median(OUR_RUNS, pause, || {
        version.set(version.get() + 1);
        let id = format!("NONE-{}", version.get());
        let text = format!("{body}{{% ref \"{id}\" /%}}\n{closing_tag}");
        let document = json!({ "uri": uri, "version": version.get() });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        send(json!({ "method": "textDocument/didChange", "params": params }))?;
        while !server.borrow_mut().read_with_header()?.contains(&format!("{id},")) {}
        Ok(())
    })
}

/// The processor time of all threads of `plan watch` while nothing changes, as Linux counts it.
fn idle_processor_time(tool: &Tool) -> Result<f64> {
    let watcher = Server::start(tool, "watch")?;
    let nanoseconds = || -> Result<f64> {
        let mut sum = 0.0;
        for thread in fs::read_dir(format!("/proc/{}/task", watcher.child.id()))? {
            let figures = fs::read_to_string(thread?.path().join("schedstat"))?;
            sum += figures.split(' ').next().unwrap_or_default().parse::<f64>()?;
        }
        Ok(sum)
    };
    sleep(Duration::from_secs(3));
    let before = nanoseconds()?;
    sleep(IDLE);
    Ok((nanoseconds()? - before) / 1e6)
}
