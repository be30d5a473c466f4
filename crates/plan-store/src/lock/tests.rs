use std::io::Read;
use std::sync::Mutex;
use std::time::SystemTime;

use super::*;

/// A temporary folder with these files in it.
struct Top(tempfile::TempDir);

impl Top {
    fn new(files: &[(&str, &str)]) -> Self {
        let top = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            let path = top.0.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        top
    }

    /// The project with this root and this plan folder, given as `root:folder`.
    fn project(&self, name: &str) -> Layout {
        let (root, dir) = name.split_once(':').unwrap();
        Layout::read(&layout::resolve(&self.0.path().join(root)), Some(dir)).unwrap()
    }
}

/// Takes the project's lock if that needs no waiting.
fn try_take(layout: &Layout) -> Result<ProjectLock, ErrorCode> {
    let taken = ProjectLock::take_within(layout, &Wait::new(Duration::ZERO, &Cancel::default()));
    taken.map_err(|error| error.code)
}

fn tickets(folder: &Path) -> usize {
    fs::read_dir(folder.join("queue")).map_or(0, Iterator::count)
}

#[test]
fn the_wait_is_bounded_and_leaves_no_ticket() {
    let top = Top::new(&[]);
    let layout = top.project(":plan");
    let held = Lock::take(&layout.state()).unwrap();
    let cancel = Cancel::default();
    let second = ProjectLock::take_within(&layout, &Wait::new(Duration::from_millis(20), &cancel));
    assert_eq!(second.unwrap_err().code, ErrorCode::LockTimeout);
    assert_eq!(tickets(&layout.state()), 0);
    drop(held);
    try_take(&layout).unwrap();
}

#[test]
fn a_lock_file_is_open_for_reading_as_windows_needs() {
    let top = Top::new(&[("lock", "kept")]);
    let mut text = String::new();
    Lock::take(top.0.path()).unwrap().0.read_to_string(&mut text).unwrap();
    assert_eq!(text, "kept");
}

#[test]
fn waiting_writers_go_in_the_order_of_their_arrival() {
    let top = Top::new(&[]);
    let folder = top.0.path();
    let order = Mutex::new(Vec::new());
    let write = |writer: usize| {
        let _held = Lock::take(folder).unwrap();
        order.lock().unwrap().push(writer);
    };
    let held = Lock::take(folder).unwrap();
    std::thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || write(writer));
            while tickets(folder) <= writer {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        // The one who has just had the lock asks again at once, and still comes last.
        drop(held);
        write(8);
    });
    assert_eq!(order.into_inner().unwrap(), Vec::from_iter(0..9));
}

#[test]
fn the_ticket_of_a_writer_that_is_gone_is_passed_over_and_later_removed() {
    let now = SystemTime::now();
    let seconds = Duration::from_secs;
    for (touched, left) in [(now - seconds(5), 1), (now - seconds(500), 0), (now + seconds(500), 0)]
    {
        let top = Top::new(&[("plan/.plangraph/queue/0", "")]);
        let layout = top.project(":plan");
        let ticket = File::options().write(true).open(layout.state().join("queue/0")).unwrap();
        ticket.set_modified(touched).unwrap();
        drop(ticket);
        try_take(&layout).unwrap();
        assert_eq!(tickets(&layout.state()), left);
    }
}

#[test]
fn projects_that_can_write_one_file_exclude_each_other() {
    for (settings, one, other) in [
        ("", ":plan", ":roadmap"),
        ("", ":plan", "plan:work"),
        ("", ":plan", "plan/a/b:plan"),
        ("", ":plan", "docs/plans:team"),
        ("", ":roadmap", "claudedocs/agent-outputs:team"),
        ("", ":packages", "packages/web:plan"),
        ("dir = 'a/b'", ":a/b", ":roadmap"),
        ("dir = ''", ":", "web:plan"),
        ("plans-dir = 'web/docs/plans'", ":plan", "web:plan"),
        ("research-dir = 'web/plan/research'", ":plan", "web:plan"),
    ] {
        for (first, second) in [(one, other), (other, one)] {
            let top = Top::new(&[("plan.toml", settings)]);
            let (first, second) = (top.project(first), top.project(second));
            // An earlier release takes only the lock in its own plan folder.
            let held = Lock::take(&first.state()).unwrap();
            assert_eq!(try_take(&second).err(), Some(ErrorCode::LockTimeout), "{one} {other}");
            drop(held);
            let _held = try_take(&second).unwrap();
            assert!(create(&first.state()).unwrap().try_lock().is_err(), "{one} {other}");
        }
    }
}

#[test]
fn a_plan_folder_with_only_a_lock_hides_no_source_and_its_lock_still_holds() {
    for (file, folder) in
        [(".claude/plans/b.md", ".claude/plans"), ("openspec/specs/b/spec.md", "openspec")]
    {
        let top = Top::new(&[("docs/plans/a.md", ""), (file, "")]);
        let root = layout::resolve(top.0.path());
        let held = Lock::take(&root.join("plan").join(layout::STATE)).unwrap();
        let layout = Layout::read(&root, None).unwrap();
        assert!(layout.config.folders().any(|read| read == folder), "{folder}");
        assert_eq!(try_take(&layout).err(), Some(ErrorCode::LockTimeout), "{folder}");
        drop(held);
        try_take(&layout).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_lock_file_that_is_made_or_replaced_during_the_wait_is_locked_too() {
    for name in [":roadmap", ":plan"] {
        let top = Top::new(&[]);
        let (layout, changed) = (top.project(":plan"), top.project(name).state());
        let held = Lock::take(&layout.state()).unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| ProjectLock::take(&layout, &Cancel::default()));
            while tickets(&layout.state()) == 0 {
                std::thread::sleep(Duration::from_millis(1));
            }
            crate::error::if_present(fs::remove_file(changed.join(FILE_NAME))).unwrap();
            let new_file = create(&changed).unwrap();
            drop(held);
            let _taken = waiter.join().unwrap().unwrap();
            assert!(new_file.try_lock().is_err(), "{name}");
        });
    }
}

#[test]
fn projects_that_share_nothing_do_not_wait_for_each_other() {
    let top = Top::new(&[]);
    let projects = [":plan", "web:plan", "api:plan"].map(|name| top.project(name));
    for layout in &projects {
        create(&layout.state()).unwrap();
    }
    let held = projects.map(|layout| try_take(&layout).unwrap());
    assert!(held.iter().all(|lock| lock.neighbours.is_empty()));
}

#[cfg(unix)]
#[test]
fn a_writer_does_not_wait_for_its_own_lock_under_another_name() {
    let top = Top::new(&[("plan/.plangraph/lock", ""), ("copy/.plangraph/.gitignore", "*")]);
    let at = |path: &str| top.0.path().join(path);
    std::os::unix::fs::symlink("plan", at("link")).unwrap();
    fs::hard_link(at("plan/.plangraph/lock"), at("copy/.plangraph/lock")).unwrap();
    try_take(&top.project(":plan")).unwrap();
}
