//! The inline code of one paragraph or heading.

use crate::text::Span;

/// Adds the code spans in `within` to `found`. `None` if there is a comment, a backtick without its
/// partner, or a link whose target may hold a backtick.
pub(super) fn find(text: &str, within: Span, found: &mut Vec<Span>) -> Option<()> {
    let bytes = &text.as_bytes()[..within.end];
    let mut at = within.start;
    while let Some(skipped) = memchr::memchr3(b'`', b'<', b']', &bytes[at..]) {
        at += skipped;
        let rest = &bytes[at..];
        if rest.starts_with(b"<!--") || rest.starts_with(b"](") && !is_plain_target(&rest[2..]) {
            return None;
        }
        let backslashes = bytes[within.start..at].iter().rev().take_while(|&&byte| byte == b'\\');
        if rest[0] != b'`' || backslashes.count() % 2 == 1 {
            at += 1;
            continue;
        }
        let end = code_end(bytes, at)?;
        found.push(at..end);
        at = end;
    }
    Some(())
}

fn is_plain_target(target: &[u8]) -> bool {
    target.iter().find(|byte| b"()`<\\\"'".contains(byte)) == Some(&b')')
}

/// Just past the next run of backticks that is as long as the one at `start`.
fn code_end(bytes: &[u8], start: usize) -> Option<usize> {
    let run = |at: usize| bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
    let wanted = run(start);
    let mut at = start + wanted;
    loop {
        at += memchr::memchr(b'`', &bytes[at..])?;
        let length = run(at);
        at += length;
        if length == wanted {
            return Some(at);
        }
    }
}
