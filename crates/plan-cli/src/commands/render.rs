use std::fs;
use std::path::{Path, PathBuf};

use plan_core::ops::RenderInput;
use plan_core::{Error, ErrorCode, Result};
use plan_store::internal::{check_new_place, retrying, shown_path};
use serde_json::json;

use super::afterword;
use crate::host::Host;

/// Turn an entity into one HTML page that needs no other file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan render expire-idle-logins --out plan.html
  plan render SPEC-004 --href '{id}.html' > SPEC-004.html
  plan render WORK-012 --fragment --format json")]
pub(crate) struct Args {
    /// The exact id
    id: String,
    /// Write the page to this file, from the project root [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Make references links to this address, with {id} for the id
    #[arg(long, value_name = "TEMPLATE")]
    href: Option<String>,
    /// Only the <article>; with --format json its stylesheet comes too
    #[arg(long)]
    fragment: bool,
    /// With --out: write nothing
    #[arg(long, requires = "out")]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let mut input = RenderInput::new(self.id);
        input.href = self.href;
        input.fragment = self.fragment;
        let page = project.render(&input)?;
        let Some(out) = self.out.filter(|out| out != "-") else {
            host.print(&page, |page| page.html.clone())?;
            return Ok(0);
        };
        let path = project.root().join(out);
        // A slip of the tab key must not put a page in the place of its own source.
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            let message = format!("{} is a Markdown file, and the page is HTML", shown_path(&path));
            return Err(
                Error::new(ErrorCode::InvalidInput, message).with_hint("end the name in .html")
            );
        }
        check_new_place(&path)?;
        if !is_replaceable(&path) {
            let message =
                format!("{} exists, and `plan render` did not write it", shown_path(&path));
            return Err(Error::new(ErrorCode::FileExists, message)
                .with_hint("choose another name, or remove that file first"));
        }
        if !self.dry_run {
            save(&path, &page.html)?;
        }
        let mut written = json!({ "id": page.id, "out": shown_path(&path), "bytes": page.html.len(), "dryRun": self.dry_run });
        if !page.unreadable.is_empty() {
            written["unreadable"] = json!(page.unreadable);
        }
        host.print(&written, |_| {
            format!("{}\n{}", shown_path(&path), afterword(&[], self.dry_run))
        })?;
        Ok(0)
    }
}

/// Whether writing to `path` loses nothing but an earlier page or fragment.
fn is_replaceable(path: &Path) -> bool {
    // A device or a pipe has no content to lose.
    if !path.is_file() {
        return true;
    }
    let Ok(text) = fs::read_to_string(path) else { return false };
    // A page of the user's own may hold a fragment, so the article alone proves nothing.
    let text = text.replace("\r\n", "\n");
    let article = "<article class=\"plangraph\">";
    let is_fragment = text.starts_with(article) && text.ends_with("</article>\n");
    let is_page = text.contains("<link rel=\"icon\" href=\"data:,\">\n<title>")
        && text.contains(&format!("</style>\n</head>\n<body>\n<main>\n{article}"));
    text.is_empty() || is_fragment || is_page
}

fn save(path: &Path, html: &str) -> Result<()> {
    let saved = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| retrying(|| fs::write(path, html)));
    saved.map_err(|error| {
        Error::new(ErrorCode::Io, format!("cannot write {}: {error}", shown_path(path)))
    })
}
