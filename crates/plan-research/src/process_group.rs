//! A program together with every process that it starts.

use std::io;
use std::process::Command;

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A process group, or on Windows a job object. Dropping it ends all of its processes.
pub(crate) struct ProcessGroup(Box<dyn ChildWrapper>);

impl ProcessGroup {
    /// Starts `command` as the leader of a new group.
    pub(crate) fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        {
            use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
            command.wrap(CreationFlags(plan_store::internal::HIDDEN_CONSOLE));
            // With this, Windows ends the job even if our own process is killed.
            command.wrap(KillOnDrop);
            command.wrap(JobObject);
        }
        command.spawn().map(ProcessGroup)
    }

    /// The program itself, which is the one to wait for. The library's wait for a whole group loses
    /// the exit status if we have adopted one of the group's orphans, as a container's first process does.
    pub(crate) fn leader(&mut self) -> &mut dyn ChildWrapper {
        self.0.inner_mut()
    }

    /// Ends every process of the group at once.
    pub(crate) fn kill(&mut self) {
        // This fails only when the group is already empty.
        let _ = self.0.start_kill();
    }

    /// Gives a leader that is still running two seconds to end its own children.
    #[cfg(unix)]
    fn ask_to_end(&mut self) {
        use std::time::{Duration, Instant};
        const SIGTERM: i32 = 15;

        if !self.is_running() {
            return;
        }
        let _ = self.0.signal(SIGTERM);
        let deadline = Instant::now() + Duration::from_secs(2);
        while self.is_running() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[cfg(unix)]
    fn is_running(&mut self) -> bool {
        matches!(self.leader().try_wait(), Ok(None))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.ask_to_end();
        self.kill();
        let _ = self.leader().wait();
    }
}
