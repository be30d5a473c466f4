use plan_core::Result;

use crate::host::Host;

/// Serve the plan to an editor as a language server, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "\
Example, in Neovim:
  vim.lsp.start({ name = 'plan', cmd = { 'plan', 'lsp' } })

An editor starts `plan lsp` itself. Each file is served from the project that it lies in.")]
pub(crate) struct Args {
    /// Changes nothing. Some editors always pass it.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        plan_lsp::serve(host.named_dir()).map(|()| 0)
    }
}
