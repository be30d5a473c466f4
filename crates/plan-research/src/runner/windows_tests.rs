//! npm installs the agent programs on Windows as batch files, which cmd.exe runs.

use super::*;

/// The arguments that each program gets, for each kind of answer.
fn argument_lists(scratch: &Path) -> Vec<Vec<String>> {
    let folder = r"C:\Users\Ada & Grace\AppData\Local\Temp\plan-research-123456";
    let request = Request {
        member: "dependency-researcher",
        objective: "Two\nlines",
        prompt: "Two\nlines",
        tools: &["Read", "Grep", "Glob", "WebFetch", "WebSearch"],
        root: scratch,
        model: Some("sonnet"),
        budget_usd: Some(1.25),
        timeout: Duration::ZERO,
        mailbox: Some(Server {
            command: r"C:\Program Files (x86)\plangraph\plan.exe".into(),
            args: ["research", "mailbox", folder, "dependency-researcher"].map(Into::into).into(),
        }),
    };
    let schemas = [
        schema::strict::<plan_core::research::Report>(),
        schema::strict::<plan_core::review::Report>(),
        schema::strict::<plan_core::team::Synthesis>(),
        schema::strict::<crate::planner::Plan>(),
    ];
    let sessions: [&dyn Session; 2] = [&claude::Claude::default(), &codex::Codex::default()];
    let mut lists = Vec::new();
    for session in sessions {
        for schema in &schemas {
            let mut command = Command::new("agent");
            session.prepare(&mut command, &request, schema, scratch).unwrap();
            lists.push(command.get_args().map(|word| word.to_str().unwrap().to_owned()).collect());
        }
    }
    lists
}

#[test]
fn every_command_line_fits_a_batch_file() {
    const LIMIT_OF_CMD: usize = 8191;
    const ROOM_FOR_PATHS: usize = 1500;
    for arguments in argument_lists(private_dir().unwrap().path()) {
        let line = arguments.join("\" \"");
        assert!(!line.contains(['\r', '\n']), "{line}");
        // At worst, quoting doubles each of these.
        let length = line.len() + line.matches(['"', '\\']).count();
        assert!(length + ROOM_FOR_PATHS < LIMIT_OF_CMD, "{length}: {line}");
    }
}

/// A batch file that passes its arguments on as npm's do, to this program's [`helper`].
#[cfg(windows)]
fn batch_file(folder: &Path, job: &str) -> Command {
    let program = std::env::current_exe().unwrap();
    let test = "runner::windows_tests::helper";
    let line = format!("@\"{}\" --ignored --exact {test} -- %*\r\n", program.display());
    std::fs::write(folder.join("agent.cmd"), line).unwrap();
    let mut command = Command::new(folder.join("agent.cmd"));
    command.current_dir(folder).env("HELPER_JOB", job);
    command
}

#[cfg(windows)]
#[test]
#[ignore = "it is the program that the other tests here start"]
fn helper() {
    let Ok(job) = std::env::var("HELPER_JOB") else { return };
    if job == "echo" {
        let arguments: Vec<_> = std::env::args().skip_while(|word| word != "--").skip(1).collect();
        std::fs::write("arguments", serde_json::to_string(&arguments).unwrap()).unwrap();
    } else {
        let file = std::fs::File::create("held").unwrap();
        file.lock().unwrap();
        std::fs::write("ready", "").unwrap();
        std::thread::sleep(Duration::from_secs(60));
    }
}

#[cfg(windows)]
#[test]
fn a_batch_file_passes_every_argument_on_intact() {
    let folder = private_dir().unwrap();
    for arguments in argument_lists(folder.path()) {
        let mut command = batch_file(folder.path(), "echo");
        command.args(&arguments);
        let timeout = Duration::from_secs(60);
        let exit = process::supervise(command, String::new(), timeout, &|| false, &mut |_| Ok(()));
        exit.unwrap().check().unwrap();
        let received = std::fs::read(folder.path().join("arguments")).unwrap();
        assert_eq!(serde_json::from_slice::<Vec<String>>(&received).unwrap(), arguments);
    }
}

#[cfg(windows)]
#[test]
fn cancelling_ends_the_program_that_a_batch_file_started() {
    let folder = private_dir().unwrap();
    let cancelled = || folder.path().join("ready").exists();
    let command = batch_file(folder.path(), "wait");
    let timeout = Duration::from_secs(50);
    let exit = process::supervise(command, String::new(), timeout, &cancelled, &mut |_| Ok(()));
    assert!(matches!(exit, Err(Failure::Interrupted)));
    // The lock is free only once its holder has ended.
    let start = Instant::now();
    std::fs::File::open(folder.path().join("held")).unwrap().lock().unwrap();
    assert!(start.elapsed() < Duration::from_secs(20));
}
