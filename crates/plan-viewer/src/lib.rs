//! See a plan in a browser.
//!
//! The viewer is a small app of plain ES modules, in this crate's `app` folder. It has no plan logic:
//! it asks `call(name, input)` for everything. A [`Server`] embeds the app and answers those calls
//! from a folder on disk. [`build`] writes the plan as static pages instead.
//!
//! ```no_run
//! use plan_store::Project;
//! use plan_viewer::{Server, Theme};
//!
//! let server = Server::bind(Project::discover(".")?, 0, &Theme::default())?;
//! println!("{}", server.url());
//! server.run()?;
//! # Ok::<(), plan_store::Error>(())
//! ```

mod assets;
mod calls;
mod changes;
mod server;
mod site;
mod theme;
mod writes;

pub use server::Server;
pub use site::{Site, build};
pub use theme::{Scheme, Theme};

/// What only the `plan` command uses. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::site::build_dry_run;
}

/// What the pages call a project: the name of its folder.
fn name(project: &plan_store::Project) -> String {
    project.root().file_name().map_or("plan".into(), |name| name.to_string_lossy().into())
}
