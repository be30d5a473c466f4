//! `path-moved`: a text names a file that is elsewhere now, and the repair that follows it.

use std::collections::BTreeMap;

use super::departed::Mention;
use super::history::Move;
use super::inquiry::Inquiry;
use super::sign::Sign;
use super::{DriftKind, DriftPlace};
use crate::Result;
use crate::edit::{Batch, Change, rename};
use crate::graph::Workspace;
use crate::text::{Span, Splice, path};

pub(super) fn sign(inquiry: &Inquiry, mention: &Mention, to: Move) -> Sign {
    let Mention { entity, source, named, path, departure } = mention;
    let history = &inquiry.history;
    let verb = if to.is_sure { "moved" } else { "seems to have moved" };
    let when = history.when(departure.last_time);
    let message = format!("{} names {path}, which {verb} to {} {when}", entity.id, to.path);

    let is_writable =
        inquiry.plan.document(&source.path).is_some_and(|file| file.doubt().is_none());
    let repair = new_text(mention, to).filter(|_| is_writable);
    let hint = match repair {
        Some(_) => "`--fix` writes the new path",
        None => "if that is the file that it means, write the new path",
    };
    let place = DriftPlace {
        moved_to: Some(to.path.to_owned()),
        fixable: repair.is_some(),
        ..DriftPlace::new(&entity.id, source, &named.span, path)
    };
    Sign {
        cause: departure.last_time.to_string(),
        state: format!("{path} {}", to.path),
        commit: history.commit(departure.last_time),
        repair: repair.map(|text| (named.span.clone(), text)),
        ..Sign::new(DriftKind::PathMoved, place, message, hint)
    }
}

/// What to write for the new place, if it is sure both which file is meant and where that is.
fn new_text(mention: &Mention, to: Move) -> Option<String> {
    // Any other character could mean something in Markdown, in a field or in a link.
    let is_plain =
        |c: char| c.is_alphanumeric() || "/._-@+".contains(c) || mention.path.contains(c);
    let is_inside = !to.path.starts_with("../");
    if !to.is_sure
        || mention.named.path != mention.path
        || !is_inside
        || !to.path.chars().all(is_plain)
    {
        return None;
    }
    let written = &mention.source.text[mention.named.span.clone()];
    if !mention.named.is_link {
        let start = if written.starts_with("./") { "./" } else { "" };
        return Some(format!("{start}{}", to.path));
    }
    let new = if written.starts_with('/') {
        format!("/{}", to.path)
    } else {
        path::way_to(&mention.source.path, to.path)
    };
    Some(new.replace(' ', "%20"))
}

/// Makes the repairs of `signs`, each file of which must read back with nothing else changed.
pub(super) fn fix(plan: &Workspace, signs: &[Sign]) -> Result<Vec<Change>> {
    let mut by_file: BTreeMap<&str, Vec<&(Span, String)>> = BTreeMap::new();
    for sign in signs {
        by_file.entry(&sign.place.path).or_default().extend(&sign.repair);
    }
    let mut batch = Batch::new(plan);
    for (path, repairs) in by_file {
        let Some(document) = plan.document(path) else { continue };
        let texts = repairs.iter().flat_map(|(span, new)| [&document.text()[span.clone()], new]);
        let mut names: Vec<_> = texts.collect();
        names.sort_unstable();
        names.dedup();
        let splices = repairs.iter().map(|(span, new)| Splice::replace(span.clone(), new));
        batch.put(rename(plan.config(), document, path, splices.collect(), &names)?);
    }
    Ok(batch.finish()?.changes)
}
