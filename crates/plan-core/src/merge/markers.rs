//! Writes a merge out, with each conflict widened to whole lines between git's markers.

use crate::text::lines;

/// Text that starts with the line break before it, unless it continues a line.
pub(super) enum Chunk {
    Clean(String),
    /// Ours, and theirs.
    Conflict(String, String),
}

/// Returns the text and the number of conflicts. `ending` ends the lines of the markers.
pub(super) fn write(chunks: Vec<Chunk>, ending: &str) -> (String, usize) {
    let (mut text, mut conflicts) = (String::new(), 0);
    let mut open: Option<[String; 2]> = None;
    for chunk in chunks.into_iter().chain([Chunk::Clean("\n".to_owned())]) {
        match (chunk, &mut open) {
            (Chunk::Conflict(ours, theirs), _) => {
                let sides = open.get_or_insert_default();
                sides[0].push_str(&ours);
                sides[1].push_str(&theirs);
            }
            (Chunk::Clean(clean), None) => text.push_str(&clean),
            (Chunk::Clean(clean), Some(sides)) => {
                let (rest_of_line, later) = clean.split_at(lines::end(&clean, 0));
                sides.iter_mut().for_each(|side| side.push_str(rest_of_line));
                if let Some(sides) = open.take_if(|_| !later.is_empty()) {
                    conflict(&mut text, sides, ending);
                    conflicts += 1;
                    text.push_str(later);
                }
            }
        }
    }
    // The line break that closed any last conflict.
    text.pop();
    (text, conflicts)
}

fn conflict(text: &mut String, mut sides: [String; 2], ending: &str) {
    if sides.iter().any(|side| !side.is_empty() && !side.starts_with(lines::BREAK)) {
        let before = &text[..lines::start(text, text.len())];
        let start = before.strip_suffix("\r\n").map_or(before.len().saturating_sub(1), str::len);
        let line = text.split_off(start);
        sides.iter_mut().for_each(|side| side.insert_str(0, &line));
    }
    let blank_line = ending.repeat(2);
    let shares_blank = sides.iter().all(|side| side.starts_with(&blank_line));
    let [ours, theirs] =
        sides.each_ref().map(|side| &side[if shares_blank { ending.len() } else { 0 }..]);
    text.push_str(if shares_blank { &blank_line } else { ending });
    text.extend(["<<<<<<< ours", ours, ending, "=======", theirs, ending, ">>>>>>> theirs"]);
}
