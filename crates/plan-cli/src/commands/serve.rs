use plan_core::Result;
use plan_store::internal::shown_path;
use plan_viewer::Server;
use serde_json::json;

use crate::host::Host;
use crate::output;
use crate::style::{self, paint};
use crate::viewer::ViewerFlags;

const USUAL_PORT: u16 = 3000;

/// Show the plan in a browser, and follow its changes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan serve --open
  plan serve docs/plan --port 8080 --theme dark")]
pub(crate) struct Args {
    /// The port on 127.0.0.1; 0 takes any [default: 3000, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open it in the default browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    viewer: ViewerFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let (project, theme) = self.viewer.open(host)?;
        let bind = |port| Server::bind(project, port, &theme);
        let server = match self.port {
            Some(port) => bind(port).map_err(|error| error.with_hint("choose another --port"))?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        let url = server.url();
        let root = shown_path(project.root());
        host.print(&json!({ "url": url, "root": root }), |_| {
            let advice = paint(style::DIM, "Only this link can make changes. Ctrl+C stops.");
            format!("Serving {root}\n\n  {}\n\n{advice}", paint(style::ID, &url))
        })?;
        if self.open
            && let Err(cause) = open::that_detached(&url)
        {
            output::note(&format!(
                "{} no browser opened: {cause}",
                paint(style::WARNING, "warning:")
            ));
        }
        match server.run()? {}
    }
}
