//! The commands, and the options that all of them take.

use std::path::PathBuf;

use clap::builder::Styles;
use clap::{Args, Parser, Subcommand, ValueEnum};
use plan_core::{Error, ErrorCode, Result};

use crate::commands::*;
use crate::host::Host;
use crate::style;

/// Markdown plans in git, as a graph whose references are checked.
#[derive(Parser)]
#[command(
    name = "plan",
    version,
    args_override_self = true,
    max_term_width = 100,
    styles = Styles::styled().header(style::HEADING).usage(style::HEADING).literal(style::ID),
    after_help = "\
The loop:
  plan next                    What should I do?
  plan context WORK-012        What do I need to know?
  plan update WORK-012 --check 'Tests pass' --status done --resolve 'Added the timer.'

`plan COMMAND --help` has examples for each command."
)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct Options {
    /// The plan folder [default: $PLAN_DIR, or the nearest project at or above here]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub dir: Option<PathBuf>,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colour; `auto` respects NO_COLOR and pipes
    #[arg(long, global = true, value_enum, default_value_t, value_name = "WHEN")]
    pub color: Color,
}

/// The hidden ones belong to one command each, whose help names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    #[value(hide = true)]
    Dot,
    #[value(hide = true)]
    Mermaid,
    #[value(hide = true)]
    Github,
    #[value(hide = true)]
    Sarif,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
pub(crate) enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Status(status::Args),
    Next(next::Args),
    Context(context::Args),
    Update(Box<update::Args>),
    Verify(verify::Args),
    Edit(Box<edit::Args>),
    Create(Box<create::Args>),
    Supersede(supersede::Args),
    Delete(delete::Args),
    Batch(batch::Args),
    Claim(claim::Args),
    Release(release::Args),
    Sync(sync::Args),
    Validate(validate::Args),
    Drift(drift::Args),
    List(list::Args),
    Show(show::Args),
    Search(search::Args),
    Graph(graph::Args),
    Render(render::Args),
    Import(import::Args),
    Draft(Box<draft::Args>),
    Research(research::Args),
    Review(review::Args),
    Serve(serve::Args),
    Build(build::Args),
    BulkUpdate(Box<bulk_update::Args>),
    NextId(next_id::Args),
    Mcp(mcp::Args),
    Lsp(lsp::Args),
    Watch(watch::Args),
    Renumber(renumber::Args),
    History(history::Args),
    Trace(trace::Args),
    Report(report::Args),
    Migrate(migrate::Args),
    Init(init::Args),
    MergeDriver(merge_driver::Args),
    Completions(completions::Args),
}

impl Command {
    /// Whether it reads the plan once, on the main thread, and then ends.
    pub(crate) fn is_short_query(&self) -> bool {
        matches!(
            self,
            Self::Status(_)
                | Self::Next(_)
                | Self::Context(_)
                | Self::Validate(_)
                | Self::List(_)
                | Self::Show(_)
                | Self::Search(_)
        )
    }

    /// Returns the exit code.
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        match self {
            Self::Status(args) => args.run(host),
            Self::Next(args) => args.run(host),
            Self::Context(args) => args.run(host),
            Self::Update(args) => args.run(host),
            Self::Verify(args) => args.run(host),
            Self::Edit(args) => args.run(host),
            Self::Create(args) => args.run(host),
            Self::Supersede(args) => args.run(host),
            Self::Delete(args) => args.run(host),
            Self::Batch(args) => args.run(host),
            Self::Claim(args) => args.run(host),
            Self::Release(args) => args.run(host),
            Self::Sync(args) => args.run(host),
            Self::Validate(args) => args.run(host),
            Self::Drift(args) => args.run(host),
            Self::List(args) => args.run(host),
            Self::Show(args) => args.run(host),
            Self::Search(args) => args.run(host),
            Self::Graph(args) => args.run(host),
            Self::Render(args) => args.run(host),
            Self::Import(args) => args.run(host),
            Self::Draft(args) => args.run(host),
            Self::Research(args) => args.run(host),
            Self::Review(args) => args.run(host),
            Self::Serve(args) => args.run(host),
            Self::Build(args) => args.run(host),
            Self::BulkUpdate(args) => args.run(host),
            Self::NextId(args) => args.run(host),
            Self::Mcp(args) => args.run(host),
            Self::Lsp(args) => args.run(host),
            Self::Watch(args) => args.run(host),
            Self::Renumber(args) => args.run(host),
            Self::History(args) => args.run(host),
            Self::Trace(args) => args.run(host),
            Self::Report(args) => args.run(host),
            Self::Migrate(args) => args.run(host),
            Self::Init(args) => args.run(host),
            Self::MergeDriver(args) => args.run(host),
            Self::Completions(args) => args.run(),
        }
    }

    pub(crate) fn check_format(&self, format: Format) -> Result<()> {
        match (self, format) {
            (_, Format::Text | Format::Json)
            | (Self::Graph(_), Format::Dot | Format::Mermaid)
            | (Self::Validate(_) | Self::Drift(_), Format::Github | Format::Sarif) => Ok(()),
            _ => {
                let message = format!("this command has no format `{format:?}`").to_lowercase();
                Err(Error::new(ErrorCode::InvalidInput, message).with_hint("use text or json"))
            }
        }
    }
}

impl Color {
    pub(crate) fn apply(self) {
        match self {
            Self::Auto => {}
            Self::Always => anstream::ColorChoice::Always.write_global(),
            Self::Never => anstream::ColorChoice::Never.write_global(),
        }
    }
}

#[test]
fn the_definition_is_consistent_and_every_command_has_examples() {
    let cli = <Cli as clap::CommandFactory>::command();
    for command in
        cli.get_subcommands().filter(|command| !command.is_hide_set() && !command.has_subcommands())
    {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(help.contains(&format!("plan {}", command.get_name())), "{}", command.get_name());
    }
    cli.debug_assert();
}
