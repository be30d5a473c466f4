//! An entity as HTML. It asks the network for nothing, and no text of the entity becomes markup.

mod anchors;
mod article;
mod files;
mod finish;
mod header;
mod html;
mod markdown;
mod next_steps;
mod plan;
mod prompts;
mod review;
mod slots;
#[cfg(test)]
mod tests;

use self::article::Article;
use self::html::escape;
use crate::graph::{NodeId, Workspace};

/// All of its rules are under the class `plangraph`.
pub(crate) const STYLESHEET: &str = include_str!("article.css");

const PAGE_STYLES: &str = include_str!("page.css");

/// Wakes the Copy buttons, and keeps the boxes as the file has them. The page reads well without it.
const SCRIPT: &str = "for(const b of document.querySelectorAll('[data-copy]')){b.hidden=false;\
    b.onclick=async()=>{const t=document.getElementById(b.dataset.copy),w=b.firstChild;\
    try{await navigator.clipboard.writeText(t.textContent);w.data='Copied'}\
    catch{t.hidden=false;t.closest('details')?.setAttribute('open','');\
    getSelection().selectAllChildren(t);w.data='Selected'}\
    setTimeout(()=>w.data='Copy',2000)}}\
    addEventListener('click',e=>{if(e.target.matches('[data-criterion]'))e.preventDefault()})";

/// The base64 SHA-256 of [`SCRIPT`], which lets no other script run. A browser test fails when it is stale.
const SCRIPT_HASH: &str = "USNTfJZ3h4ShqjouqsNvj3kshxdoMUk/YazfLmOirSA=";

/// With fewer sections than this, a list of them helps nobody.
const MIN_CONTENTS: usize = 3;

/// Just the `<article>`. `href` is the address of an entity, with `{id}` for its id.
pub(crate) fn fragment(plan: &Workspace, node: NodeId, href: Option<&str>) -> String {
    Article::write(plan, node, href, false).out
}

/// A whole page.
pub(crate) fn page(plan: &Workspace, node: NodeId, href: Option<&str>) -> String {
    let Article { out: article, contents, entity, .. } = Article::write(plan, node, href, true);
    let title = escape(entity.label());
    let entries: String = contents
        .iter()
        .map(|(id, text)| format!("<li><a href=\"#{id}\">{text}</a></li>\n"))
        .collect();
    let contents = if contents.len() < MIN_CONTENTS {
        String::new()
    } else {
        format!("<nav aria-label=\"Contents\">\n<ol>\n{entries}</ol>\n</nav>\n")
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
         style-src 'unsafe-inline'; script-src 'sha256-{SCRIPT_HASH}'\">\n\
         <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n\
         <style>\n{PAGE_STYLES}{STYLESHEET}</style>\n</head>\n<body>\n\
         <main>\n{article}</main>\n{contents}<script>{SCRIPT}</script>\n</body>\n</html>\n"
    )
}
