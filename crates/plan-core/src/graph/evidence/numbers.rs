//! The number of an id or a label in running text, with the list or the range that may follow it.

/// How many numbers one range may stand for.
const LONGEST_RANGE: u64 = 100;

const RANGE_SIGNS: &[&str] = &["...", "..", "–", "…", " through ", "-"];

/// The number that `text` starts with, such as `012` or `4.8`, unless a letter follows it.
pub(super) fn leading(text: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest = text.trim_start_matches(is_digit);
    if rest.len() == text.len() {
        return None;
    }
    while let Some(part) = rest.strip_prefix('.').filter(|part| part.starts_with(is_digit)) {
        rest = part.trim_start_matches(is_digit);
    }
    let ends_here = !rest.starts_with(|c: char| c.is_ascii_alphanumeric());
    ends_here.then(|| &text[..text.len() - rest.len()])
}

/// The further numbers that `rest` adds to `first`, as in `012/013`, `012..015` or `T001-T004`.
/// `prefix` is what stood before `first`, and may be repeated.
pub(super) fn following(prefix: &str, first: &str, mut rest: &str) -> Vec<String> {
    let width = first.len();
    let mut numbers = Vec::new();
    let Ok(mut last) = first.parse::<u64>() else { return numbers };
    while let Some(&sign) = RANGE_SIGNS.iter().chain(&["/"]).find(|sign| rest.starts_with(**sign)) {
        let after = &rest[sign.len()..];
        let digits = after.strip_prefix(prefix).unwrap_or(after);
        let Some(written) = leading(digits).filter(|written| written.len() == width) else { break };
        let Ok(next) = written.parse::<u64>() else { break };
        rest = &digits[width..];
        if sign == "/" {
            numbers.push(written.to_owned());
        } else {
            // A hyphen also joins the words of a branch's name.
            let is_in_name = sign == "-"
                && (width < 3 || rest.starts_with('-') || prefix.ends_with('-') && digits != after);
            if is_in_name || next <= last || next - last > LONGEST_RANGE {
                break;
            }
            numbers.extend((last + 1..=next).map(|number| format!("{number:0width$}")));
        }
        last = next;
        if numbers.len() as u64 > LONGEST_RANGE {
            break;
        }
    }
    numbers
}
