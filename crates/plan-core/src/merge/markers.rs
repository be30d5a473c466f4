//! Writes a merge out, with each conflict widened to whole lines between git's markers.

use crate::text::lines;

/// Text that starts with the line break before it, unless it continues a line.
pub(super) enum Chunk {
    Clean(String),
    /// Ours, and theirs.
    Conflict(String, String),
}

/// The merged text, unless it has a conflict.
pub(super) fn clean_text(chunks: &[Chunk]) -> Option<String> {
    let mut text = String::new();
    for chunk in chunks {
        let Chunk::Clean(clean) = chunk else { return None };
        text.push_str(clean);
    }
    Some(text)
}

/// Returns the text and the number of conflicts. The markers' lines end like the first of `ours`.
pub(super) fn write(chunks: Vec<Chunk>, ours: &str, marker_size: usize) -> (String, usize) {
    let ending = lines::ending_near(ours, 0);
    let mut text = String::new();
    let mut conflicts = 0;
    // A conflict stays open until its last line ends, and takes in any other on that line.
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
                    write_conflict(&mut text, sides, ending, marker_size);
                    conflicts += 1;
                    text.push_str(later);
                }
            }
        }
    }
    // This takes back the line break that was added to close any last conflict.
    text.pop();
    (text, conflicts)
}

fn write_conflict(text: &mut String, mut sides: [String; 2], ending: &str, marker_size: usize) {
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
    let [open, middle, close] = ["<", "=", ">"].map(|sign| sign.repeat(marker_size));
    text.push_str(if shares_blank { &blank_line } else { ending });
    text.extend([&open, " ours", ours, ending, &middle, theirs, ending, &close, " theirs"]);
}
