//! Markdoc's own grammar for a tag, which is stricter than our reading of one.
//!
//! Each method is one rule of that grammar. It either steps over what the rule matches, or returns
//! false and leaves the position where it was.

use crate::limits;

/// Just past the tag whose `{%` is at `start`, or else the place where Markdoc gives up on it.
pub(crate) fn tag_end(text: &str, start: usize) -> Result<usize, usize> {
    let inside = text.len() - text[start + 2..].trim_start().len();
    let mut parser = Parser { text, at: inside, furthest: inside, depth: 0 };
    let _ = parser.variable()
        || parser.function()
        || parser.attributes()
        || parser.opening()
        || parser.attempt(|p| p.literal("/") && p.identifier());
    let rest = text[parser.at..].trim_start();
    if parser.at > inside && rest.starts_with("%}") {
        return Ok(text.len() - rest.len() + 2);
    }
    Err(text.floor_char_boundary(parser.furthest.max(text.len() - rest.len())))
}

/// Just past the value that starts at `start`, if one does.
pub(crate) fn value_end(text: &str, start: usize) -> Option<usize> {
    let mut parser = Parser { text, at: start, furthest: start, depth: 0 };
    parser.value().then_some(parser.at)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// The furthest that any attempt has come.
    furthest: usize,
    /// How many values are open around this place.
    depth: usize,
}

impl Parser<'_> {
    fn opening(&mut self) -> bool {
        if !self.identifier() {
            return false;
        }
        self.spaces();
        if self.value() {
            self.space();
        }
        self.attributes();
        self.spaces();
        self.literal("/");
        true
    }

    fn attributes(&mut self) -> bool {
        let has_first = self.attribute();
        while has_first && self.attempt(|p| p.spaces() && p.attribute()) {}
        has_first
    }

    fn attribute(&mut self) -> bool {
        self.attempt(|p| (p.literal("#") || p.literal(".")) && p.identifier())
            || self.attempt(|p| p.identifier() && p.literal("=") && p.value())
    }

    fn value(&mut self) -> bool {
        if self.depth == limits::NESTING {
            return false;
        }
        self.depth += 1;
        let found = self.string()
            || self.literal("null")
            || self.literal("true")
            || self.literal("false")
            || self.number()
            || self.collection("[", Self::value, "]")
            || self.collection("{", Self::hash_entry, "}")
            || self.function()
            || self.variable();
        self.depth -= 1;
        found
    }

    fn collection(&mut self, open: &str, entry: fn(&mut Self) -> bool, close: &str) -> bool {
        self.attempt(|p| {
            if !p.literal(open) {
                return false;
            }
            p.spaces();
            while entry(p) && p.comma() {}
            p.spaces();
            p.literal(close)
        })
    }

    fn hash_entry(&mut self) -> bool {
        self.attempt(|p| {
            let has_key = (p.identifier() || p.string()) && p.literal(":");
            p.spaces();
            has_key && p.value()
        })
    }

    fn function(&mut self) -> bool {
        self.attempt(|p| {
            if !(p.identifier() && p.literal("(")) {
                return false;
            }
            p.spaces();
            p.parameter();
            while p.attempt(|p| p.comma() && p.parameter()) {}
            p.literal(")")
        })
    }

    fn parameter(&mut self) -> bool {
        self.attempt(|p| {
            p.attempt(|p| p.identifier() && p.literal("="));
            p.value()
        })
    }

    fn variable(&mut self) -> bool {
        let has_name = self.attempt(|p| (p.literal("$") || p.literal("@")) && p.identifier());
        let field = |p: &mut Self| p.literal(".") && p.identifier();
        let index = |p: &mut Self| p.literal("[") && (p.number() || p.string()) && p.literal("]");
        while has_name && (self.attempt(field) || self.attempt(index)) {}
        has_name
    }

    fn number(&mut self) -> bool {
        self.attempt(|p| {
            p.literal("-");
            let has_digits = p.run(u8::is_ascii_digit);
            p.attempt(|p| p.literal(".") && p.run(u8::is_ascii_digit));
            has_digits
        })
    }

    fn string(&mut self) -> bool {
        let is_plain = |byte: &u8| *byte >= b' ' && *byte != b'"' && *byte != b'\\';
        self.attempt(|p| {
            if !p.literal("\"") {
                return false;
            }
            loop {
                p.run(is_plain);
                if p.literal("\"") {
                    return true;
                }
                if !["\\\"", "\\\\", "\\n", "\\r", "\\t"].iter().any(|escape| p.literal(escape)) {
                    return false;
                }
            }
        })
    }

    fn identifier(&mut self) -> bool {
        self.run(|byte| byte.is_ascii_alphanumeric() || *byte == b'-' || *byte == b'_')
    }

    fn comma(&mut self) -> bool {
        self.attempt(|p| {
            p.spaces();
            let found = p.literal(",");
            p.spaces();
            found
        })
    }

    /// Markdoc turns every line ending into one character before it reads a tag.
    fn space(&mut self) -> bool {
        ["\r\n", " ", "\n", "\t", "\r"].iter().any(|space| self.literal(space))
    }

    fn spaces(&mut self) -> bool {
        self.run(|byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'))
    }

    fn literal(&mut self, wanted: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(wanted.as_bytes());
        if found {
            self.at += wanted.len();
        }
        found
    }

    /// Steps over one or more bytes of a kind.
    fn run(&mut self, is_wanted: impl Fn(&u8) -> bool) -> bool {
        let bytes = self.text.as_bytes();
        let start = self.at;
        while self.at < bytes.len() && is_wanted(&bytes[self.at]) {
            self.at += 1;
        }
        self.at > start
    }

    /// Tries a sequence of rules, and goes back to where it began if the sequence fails.
    fn attempt(&mut self, sequence: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.at;
        let found = sequence(self);
        if !found {
            self.furthest = self.furthest.max(self.at);
            self.at = start;
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_what_markdoc_accepts() {
        for tag in [
            "{%a%}",
            "{% /a %}",
            "{% $a.b[0][\"c\"] %}",
            "{% f(1, b=[]) %}",
            "{% #a .b c=1 %}",
            "{% a \"p\"b=-1.5 c=null\r\n\r\n d=[1, {e: \"%} \\\" é\", \"f\": $g},] /%}",
        ] {
            assert_eq!(tag_end(tag, 0), Ok(tag.len()), "{tag}");
        }
    }

    #[test]
    fn says_where_markdoc_gives_up() {
        for (tag, rest) in [
            ("{% a b='c' %}", "'c' %}"),
            ("{% a b=c %}", " %}"),
            ("{% a b =1 %}", " =1 %}"),
            ("{% a b=\"\\d\" %}", "\\d\" %}"),
            ("{% a b=[1 2] %}", "2] %}"),
            ("{% /a b=1 %}", "b=1 %}"),
            ("{% %}", "%}"),
        ] {
            assert_eq!(&tag[tag_end(tag, 0).unwrap_err()..], rest);
        }
    }

    #[test]
    fn deep_nesting_is_refused_without_overflow() {
        assert_eq!(value_end(&"[".repeat(100_000), 0), None);
        assert_eq!(value_end(&"f(a=".repeat(100_000), 0), None);
    }
}
