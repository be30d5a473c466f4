//! How much longer a team of six takes than one researcher, when each takes two seconds.
//!
//! The devil's advocate waits for the others, so the best possible ratio is 2.

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;
    use std::time::Instant;

    use plan_research::{Options, RunInput, Runner};

    const RESEARCHER: &str = r#"#!/bin/sh
sleep 2
echo '{"summary": "Done.", "findings": [{"claim": "Process '$$' looked.", "sources": ["src/0.rs"]}]}'
"#;
    const TARGET: f64 = 2.3;

    let root = tempfile::tempdir()?;
    let program = root.path().join("researcher");
    fs::write(&program, RESEARCHER)?;
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755))?;
    // For Explore and the two fingerprints to read.
    fs::create_dir(root.path().join("src"))?;
    for number in 0..1000 {
        fs::write(root.path().join(format!("src/{number}.rs")), "fn work() {}\n".repeat(500))?;
    }
    let project = plan_store::Project::open_or_start(root.path().join("plan"))?;
    let mut options = Options::default();
    options.runner = Runner::command(&program);

    let started = Instant::now();
    Command::new(&program).output()?;
    let one = started.elapsed().as_secs_f64();

    let started = Instant::now();
    let done =
        plan_research::run(&project, &RunInput::new("Add a React dashboard"), &options, &())?;
    let six = started.elapsed().as_secs_f64();

    assert_eq!(done.members.iter().filter(|member| member.error.is_none()).count(), 6);
    println!(
        "one researcher {one:.2} s, a team of six {six:.2} s: {:.2} times (target {TARGET})",
        six / one
    );
    Ok(())
}

#[cfg(not(unix))]
fn main() {
    println!("this benchmark needs a POSIX shell");
}
