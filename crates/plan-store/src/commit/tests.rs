use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use plan_core::{Workspace, revision};

use super::*;
use crate::portable::{real_path, shown_path};
use crate::scan::Scan;

const OLD: &str = "a=old b=old";
const NEW: &str = "a=new c=new";

struct Fixture {
    layout: Layout,
    _folder: tempfile::TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let layout = Layout::read(&real_path(folder.path()).unwrap(), None).unwrap();
        fs::create_dir(layout.dir()).unwrap();
        ["a.md", "b.md"].iter().for_each(|name| fs::write(layout.dir().join(name), "old").unwrap());
        Self { layout, _folder: folder }
    }

    /// Changes a, removes b and adds c, with `fault` striking before step `at`. Returns whether it did.
    fn write(&self, count: usize, at: usize, fault: fn() -> io::Result<()>) -> bool {
        let (old, new) = (Some(revision(b"old")), Some("new".to_owned()));
        let changes = [
            Change::new("plan/a.md".into(), old.clone(), new.clone()),
            Change::new("plan/b.md".into(), old, None),
            Change::new("plan/c.md".into(), None, new),
        ];
        let steps = Cell::new(0);
        let before_step = || if steps.replace(steps.get() + 1) >= at { fault() } else { Ok(()) };
        let cancel = Cancel::default();
        let write =
            || Writer::begin_with(&self.layout, &cancel, &before_step)?.commit(&changes[..count]);
        !matches!(catch_unwind(AssertUnwindSafe(write)), Ok(Ok(())))
    }

    fn recover(&self) -> Result<()> {
        Writer::begin(&self.layout, &Cancel::default()).map(drop)
    }

    /// Runs git in the root, away from the user's own settings.
    fn git(&self, command: &str) {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        git.env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = git.args(command.split(' ')).current_dir(&self.layout.root).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }

    fn as_read(&self) -> String {
        summary(&Scan::default().refresh(&self.layout).unwrap())
    }

    /// What a scan finds, whatever a journal says.
    fn on_disk(&self) -> Result<Workspace> {
        let read = |path| Some((path, fs::read(self.layout.root.join(path)).ok()?));
        Workspace::from_files(["plan/a.md", "plan/b.md", "plan/c.md"].into_iter().filter_map(read))
    }
}

fn summary(plan: &Workspace) -> String {
    let files = plan.documents().map(|file| format!("{}={}", &file.path()[5..6], file.text()));
    files.collect::<Vec<_>>().join(" ")
}

fn die() -> io::Result<()> {
    resume_unwind(Box::new(()))
}

fn full() -> io::Result<()> {
    Err(io::ErrorKind::StorageFull.into())
}

#[test]
fn a_write_stopped_at_any_step_is_all_or_nothing() {
    for (count, new) in [(1, "a=new b=old"), (3, NEW)] {
        for fault in [die, full] {
            let mut outcomes = Vec::new();
            for at in 0.. {
                let fixture = Fixture::new();
                let stopped = fixture.write(count, at, fault);
                let seen = fixture.as_read();
                fixture.recover().unwrap();
                assert!(!Journal::path(&fixture.layout).exists());
                assert_eq!(fixture.as_read(), seen, "recovery does what readers saw, at step {at}");
                outcomes.push(seen);
                if !stopped {
                    break;
                }
            }
            outcomes.dedup();
            assert_eq!(outcomes, [OLD, new]);
        }
    }
}

#[test]
fn a_reader_looks_again_when_the_journal_goes_during_its_scan() {
    let fixture = Fixture::new();
    assert!(fixture.write(3, 7, die));
    let state = open_folder(&fixture.layout.state()).unwrap();
    let (time, mut scans) = (state.metadata().unwrap().modified().unwrap(), Vec::new());
    let seen = Journal::look(&fixture.layout, || {
        let plan = fixture.on_disk()?;
        scans.push(summary(&plan));
        fixture.recover()?;
        // As if the clock had not moved on.
        state.set_modified(time).unwrap();
        Ok(plan)
    });
    assert_eq!(summary(&seen.unwrap()), NEW);
    assert_eq!(scans, ["a=new b=old", NEW]);
}

#[test]
fn a_reader_finds_the_staged_files_after_they_were_moved_into_place() {
    let fixture = Fixture::new();
    assert!(fixture.write(3, 6, die));
    let (mut plan, journal) = (fixture.on_disk().unwrap(), Journal::read(&fixture.layout).unwrap());
    fixture.recover().unwrap();
    assert_eq!(summary(&plan), OLD);
    journal.unwrap().overlay(&fixture.layout, &mut plan).unwrap();
    assert_eq!(summary(&plan), NEW);
}

#[test]
fn recovery_keeps_an_edit_made_since_and_the_text_that_it_displaces() {
    let fixture = Fixture::new();
    assert!(fixture.write(3, 6, die) && Journal::path(&fixture.layout).exists());
    fs::write(fixture.layout.dir().join("a.md"), "mine").unwrap();
    let error = fixture.recover().unwrap_err();
    let aside = fixture.layout.state().join(format!("unapplied-{}", revision(b"new")));
    assert!(error.message.contains(&shown_path(&aside)), "{error}");
    assert_eq!(
        (fs::read_to_string(aside).unwrap(), fixture.as_read()),
        ("new".into(), "a=mine c=new".into())
    );
    fixture.recover().unwrap();
}

#[test]
fn a_file_that_changed_after_it_was_read_is_not_overwritten() {
    let fixture = Fixture::new();
    fs::write(fixture.layout.dir().join("b.md"), "mine").unwrap();
    assert!(fixture.write(3, usize::MAX, die));
    assert_eq!(fixture.as_read(), "a=old b=mine");
}

#[test]
fn a_version_1_journal_is_finished() {
    let fixture = Fixture::new();
    fs::create_dir_all(Journal::staging(&fixture.layout)).unwrap();
    [0, 2]
        .iter()
        .for_each(|&index| fs::write(Journal::staged(&fixture.layout, index), "new").unwrap());
    fs::write(Journal::path(&fixture.layout), include_str!("journal-v1.json")).unwrap();
    fixture.recover().unwrap();
    assert_eq!(fixture.as_read(), NEW);
}

#[test]
fn a_damaged_staged_file_replaces_nothing() {
    let fixture = Fixture::new();
    assert!(fixture.write(3, 6, die));
    fs::write(Journal::staged(&fixture.layout, 2), "ne").unwrap();
    let error = fixture.recover().unwrap_err();
    assert!(error.message.starts_with("the new text of plan/c.md"), "{error}");
    fs::remove_file(Journal::path(&fixture.layout)).unwrap();
    assert_eq!(fixture.as_read(), OLD);
}

#[test]
fn a_journal_that_came_with_a_clone_stays_within_the_working_tree() {
    let new = revision(b"new");
    for (path, new) in [(".git/hooks/a", &*new), ("../a", &new), ("plan/a.md", "/../../../a")] {
        let fixture = Fixture::new();
        fs::create_dir_all(Journal::staging(&fixture.layout)).unwrap();
        fs::write(Journal::staged(&fixture.layout, 0), "new").unwrap();
        let journal =
            serde_json::json!({ "version": 1, "entries": [{ "path": path, "new": new }] });
        fs::write(Journal::path(&fixture.layout), journal.to_string()).unwrap();
        let error = fixture.recover().unwrap_err();
        assert!(error.message.ends_with("is damaged, or from a newer plangraph"), "{error}");
        assert!(Journal::staged(&fixture.layout, 0).exists());
    }
}

/// A repository with the old files on `main`. On the branch `other`, a.md has another text.
fn in_git() -> Fixture {
    let fixture = Fixture::new();
    for command in ["init -b main", "add .", "commit -m Start", "switch -c other"] {
        fixture.git(command);
    }
    fs::write(fixture.layout.dir().join("a.md"), "other").unwrap();
    fixture.git("commit -am Other");
    fixture.git("switch main");
    fixture
}

#[test]
fn no_more_of_a_write_is_applied_once_git_has_reset_or_switched_its_files() {
    for (at, command, left) in [
        (7, "reset --hard", OLD),
        (8, "reset --hard", OLD),
        (8, "stash", OLD),
        (8, "restore plan/a.md", "a=old"),
        (6, "switch other", "a=other b=old"),
        (7, "switch --force other", "a=other b=old"),
    ] {
        let fixture = in_git();
        assert!(fixture.write(3, at, die));
        fixture.git(command);
        assert_eq!(fixture.as_read(), left, "{command}");

        let error = fixture.recover().unwrap_err();
        let aside = fixture.layout.state().join(format!("unapplied-{}", revision(b"new")));
        let kept = format!("plan/c.md (its new text is in {})", shown_path(&aside));
        assert!(error.message.contains("given up") && error.message.contains(&kept), "{error}");
        assert_eq!(fs::read_to_string(aside).unwrap(), "new");
        fixture.recover().unwrap();
        assert_eq!(summary(&fixture.on_disk().unwrap()), left, "{command}");
    }
}

#[test]
fn a_write_that_was_given_up_names_what_is_left_of_it() {
    let fixture = in_git();
    assert!(fixture.write(3, 8, die));
    fixture.git("restore plan/a.md");
    let message = fixture.recover().unwrap_err().message;
    let end = ". Applied, and changed since: plan/a.md. Still applied: plan/b.md";
    assert!(message.ends_with(end), "{message}");
}

#[test]
fn a_write_is_finished_if_git_left_its_files_alone() {
    let fixture = in_git();
    assert!(fixture.write(3, 7, die));
    for command in ["commit -am Half", "switch other", "switch main"] {
        fixture.git(command);
    }
    assert_eq!(fixture.as_read(), NEW);
    fixture.recover().unwrap();
    assert_eq!(summary(&fixture.on_disk().unwrap()), NEW);
}

#[test]
fn a_write_is_finished_after_an_edit_by_hand_to_its_new_text() {
    let fixture = in_git();
    let index = File::options().write(true).open(fixture.layout.root.join(".git/index")).unwrap();
    index.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    assert!(fixture.write(3, 7, die));
    fs::write(fixture.layout.dir().join("a.md"), "mine").unwrap();
    assert_eq!(fixture.as_read(), "a=mine c=new");
    fixture.recover().unwrap();
    assert_eq!(summary(&fixture.on_disk().unwrap()), "a=mine c=new");
}

#[test]
fn an_edited_file_that_was_to_be_removed_stays_and_is_named() {
    let fixture = Fixture::new();
    assert!(fixture.write(3, 7, die));
    fs::write(fixture.layout.dir().join("b.md"), "mine").unwrap();
    let error = fixture.recover().unwrap_err();
    assert!(error.message.ends_with("plan/b.md (it was to be removed)"), "{error}");
    assert_eq!(fixture.as_read(), "a=new b=mine c=new");
}

#[test]
fn a_project_finishes_the_write_of_another_only_if_it_touches_its_own_files() {
    for (settings, on_disk) in [("plans-dir = 'plan'", NEW), ("", "a=new b=old")] {
        let fixture = Fixture::new();
        assert!(fixture.write(3, 7, die));
        fs::write(fixture.layout.root.join("plan.toml"), settings).unwrap();
        let other = Layout::read(&fixture.layout.root, Some("roadmap")).unwrap();
        Writer::begin(&other, &Cancel::default()).unwrap();
        assert_eq!(summary(&fixture.on_disk().unwrap()), on_disk);
    }
}

#[test]
fn a_call_that_is_cancelled_while_it_holds_the_lock_writes_nothing() {
    static CANCELLED: AtomicBool = AtomicBool::new(false);
    let fixture = Fixture::new();
    let cancel = Cancel::when(|| CANCELLED.load(Ordering::Relaxed));
    let writer = Writer::begin(&fixture.layout, &cancel).unwrap();
    CANCELLED.store(true, Ordering::Relaxed);
    let change = Change::new("plan/c.md".into(), None, Some("new".into()));
    assert!(writer.commit(&[change]).unwrap_err().message.contains("cancelled"));
    assert_eq!(fixture.as_read(), OLD);
}

#[test]
fn a_rename_that_changes_only_case_loses_nothing_wherever_it_stops() {
    let old = Some(revision(b"old"));
    for text in ["old", "new"] {
        let changes = [
            Change::new("plan/A.md".into(), None, Some(text.into())),
            Change::new("plan/a.md".into(), old.clone(), None),
        ];
        let mut outcomes = Vec::new();
        for at in 0.. {
            let fixture = Fixture::new();
            let steps = Cell::new(0);
            let before_step = || if steps.replace(steps.get() + 1) >= at { full() } else { Ok(()) };
            let cancel = Cancel::default();
            let written = Writer::begin_with(&fixture.layout, &cancel, &before_step)
                .and_then(|writer| writer.commit(&changes));
            let seen = fixture.as_read();
            fixture.recover().unwrap();
            assert_eq!(fixture.as_read(), seen, "at step {at}");
            outcomes.push(seen);
            match written {
                Ok(()) => break,
                Err(error) => assert_eq!(error.code, ErrorCode::Io, "{error}"),
            }
        }
        outcomes.dedup();
        assert_eq!(outcomes, [OLD.to_owned(), format!("A={text} b=old")]);
    }
}

#[cfg(windows)]
#[test]
fn a_write_waits_for_a_program_that_has_the_file_open() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let fixture = Fixture::new();
    let open = |name| {
        let place = fixture.layout.dir().join(name);
        File::options().read(true).share_mode(FILE_SHARE_READ).open(place).unwrap()
    };
    let files = ["a.md", "b.md"].map(open);
    assert!(fs::remove_file(fixture.layout.dir().join("b.md")).is_err());
    std::thread::spawn(move || {
        for file in files {
            std::thread::sleep(std::time::Duration::from_millis(400));
            drop(file);
        }
    });
    assert!(!fixture.write(3, usize::MAX, die));
    assert_eq!(summary(&fixture.on_disk().unwrap()), NEW);
}
