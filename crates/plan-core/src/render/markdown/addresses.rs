//! Addresses in Markdown: the bare ones that GitHub makes links of, and any one as an `href`.

use percent_encoding::percent_encode_byte;

use crate::text::Span;

/// What may follow an address as part of the sentence.
const TRAILING: &str = "!\"')*,.:;?_~]";

const SAFE_SCHEMES: [&str; 6] = ["http", "https", "mailto", "irc", "ircs", "xmpp"];

/// An address that stands in text with no markup.
pub(super) struct Bare {
    pub span: Span,
    /// What its destination has in front of its text.
    pub scheme: &'static str,
}

/// The web and e-mail addresses in `text`, in order.
pub(super) fn find(text: &str) -> Vec<Bare> {
    let mut found = Vec::new();
    let mut start = 0;
    for word in text.split_inclusive(|c: char| c.is_whitespace() || c == '<') {
        let end = start + word.trim_end_matches(|c: char| c.is_whitespace() || c == '<').len();
        let mut done = start;
        while let Some(web) = web_address(text, done..end) {
            find_emails(text, done..web.span.start, &mut found);
            done = web.span.end;
            found.push(web);
        }
        find_emails(text, done..end, &mut found);
        start += word.len();
    }
    found
}

/// Whether a web address starts somewhere in `word`.
pub(super) fn has_web_address(word: &str) -> bool {
    web_address(word, 0..word.len()).is_some()
}

/// The first web address in a part of one word.
fn web_address(text: &str, within: Span) -> Option<Bare> {
    let (start, prefix) = within.clone().find_map(|at| Some((at, web_prefix(text, at)?)))?;
    let address = without_trail(&text[start..within.end]);
    let is_www = prefix == "www.";
    let host = address.get(if is_www { 0 } else { prefix.len() }..)?;
    let scheme = if is_www { "http://" } else { "" };
    (address.len() > prefix.len() && starts_with_domain(host))
        .then_some(Bare { span: start..start + address.len(), scheme })
}

/// How the web address that starts at `at` begins, in lower case.
fn web_prefix(text: &str, at: usize) -> Option<&'static str> {
    let (before, rest) = text.split_at_checked(at)?;
    let starts =
        |prefix: &&str| rest.get(..prefix.len()).is_some_and(|s| s.eq_ignore_ascii_case(prefix));
    let prefix = ["http://", "https://", "www."].into_iter().find(starts)?;
    let is_inside_word = if prefix == "www." {
        before.ends_with(|c| !" \t\n(*_[]~".contains(c))
    } else {
        before.ends_with(|c: char| c.is_ascii_alphabetic())
    };
    (!is_inside_word).then_some(prefix)
}

/// The address that `word` starts with. It keeps the closing parentheses that it has opened.
fn without_trail(word: &str) -> &str {
    let bracket = word.as_bytes().windows(2).position(|pair| matches!(pair, b"](" | b"]["));
    let word = &word[..bracket.unwrap_or(word.len())];
    let kept = word.trim_end_matches(|c| TRAILING.contains(c));
    let open = kept.matches('(').count().saturating_sub(kept.matches(')').count());
    let closing = word[kept.len()..].bytes().take(open).take_while(|&byte| byte == b')').count();
    &word[..kept.len() + closing]
}

/// A domain has no underscore in its last two parts.
fn starts_with_domain(host: &str) -> bool {
    let end = host.find(|c: char| !c.is_alphanumeric() && !"-._".contains(c));
    let domain = &host[..end.unwrap_or(host.len())];
    domain.contains(char::is_alphanumeric)
        && !domain.rsplit('.').take(2).any(|part| part.contains('_'))
}

/// Adds the e-mail addresses in a part of one word.
fn find_emails(text: &str, within: Span, found: &mut Vec<Bare>) {
    let mut done = within.start;
    for (offset, _) in text[within.clone()].match_indices('@') {
        let at = within.start + offset;
        let before = text[done..at]
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "+-._".contains(c));
        let start = done + before.len();
        let Some(domain) = email_domain(&text[at + 1..within.end]) else { continue };
        if start == at || before.ends_with('/') {
            continue;
        }
        done = at + 1 + domain.len();
        found.push(if before.ends_with("mailto:") {
            Bare { span: start - "mailto:".len()..done, scheme: "" }
        } else {
            Bare { span: start..done, scheme: "mailto:" }
        });
    }
}

/// The domain that `rest` starts with. It has a dot and ends in a letter, which `left-pad@1.3.0` does not.
fn email_domain(rest: &str) -> Option<&str> {
    let ends_domain = |&(at, c): &(usize, char)| match c {
        '.' => !rest[at + 1..].starts_with(|next: char| next.is_ascii_alphanumeric()),
        _ => !c.is_ascii_alphanumeric() && c != '-' && c != '_',
    };
    let domain = &rest[..rest.char_indices().find(ends_domain).map_or(rest.len(), |(at, _)| at)];
    (domain.contains('.') && domain.ends_with(|c: char| c.is_ascii_alphabetic())).then_some(domain)
}

/// A destination, fit to stand between quotes. It is empty for a scheme such as `javascript:`.
pub(super) fn href(destination: &str) -> String {
    let first_part = destination.split(['/', '?', '#']).next().unwrap_or_default();
    if let Some((scheme, _)) = first_part.split_once(':')
        && !SAFE_SCHEMES.iter().any(|safe| safe.eq_ignore_ascii_case(scheme))
    {
        return String::new();
    }
    let bytes = destination.as_bytes();
    let is_escape =
        |at: usize| bytes.get(at + 1..at + 3).is_some_and(|b| b.iter().all(u8::is_ascii_hexdigit));
    let mut href = String::with_capacity(bytes.len());
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'&' => href.push_str("&amp;"),
            b'%' if is_escape(at) => href.push('%'),
            _ if byte.is_ascii_alphanumeric() || b"!#$'()*+,-./:;=?@_~".contains(&byte) => {
                href.push(char::from(byte));
            }
            _ => href.push_str(percent_encode_byte(byte)),
        }
    }
    href
}
