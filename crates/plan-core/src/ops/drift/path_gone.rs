//! `path-gone`: a text names a file that was deleted.

use super::departed::Mention;
use super::inquiry::Inquiry;
use super::sign::Sign;
use super::{DriftKind, DriftPlace};

const HINT: &str = "name what took its place, or `--accept` this if the text is still right";

pub(super) fn sign(inquiry: &Inquiry, mention: &Mention) -> Sign {
    let Mention { entity, source, named, path, departure } = mention;
    let history = &inquiry.history;
    let when = history.when(departure.last_time);
    let message = format!("{} names {path}, which was deleted {when}", entity.id);
    let place = DriftPlace::new(&entity.id, source, &named.span, path);
    Sign {
        cause: departure.last_time.to_string(),
        commit: history.commit(departure.last_time),
        ..Sign::new(DriftKind::PathGone, place, message, HINT)
    }
}
