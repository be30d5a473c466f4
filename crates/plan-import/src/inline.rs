//! The text of a paragraph as one line of Markdown, in which the page's own signs are only text.

use crate::Notes;
use crate::dom::{Element, Node, squeeze};

#[derive(Debug, Default)]
pub(crate) struct Line {
    text: String,
    /// Whether a `Why:` or `Verify:` in it must not start that part of a step.
    hides_labels: bool,
    /// Whether a styled `span` has just started or ended. Styles often set such words apart.
    is_at_seam: bool,
}

impl Line {
    pub(crate) fn new(hides_labels: bool) -> Self {
        Self { hides_labels, ..Self::default() }
    }

    /// The Markdown so far, which starts no block. The line is then empty again.
    pub(crate) fn finish(&mut self) -> String {
        let mut text = std::mem::take(&mut self.text).trim().to_owned();
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let rest = &text[digits..];
        let ends_number =
            rest.starts_with(['.', ')']) && rest[1..].chars().next().is_none_or(|c| c == ' ');
        let starts_block =
            if digits == 0 { rest.starts_with(['#', '>', '-', '+', '=']) } else { ends_number };
        if starts_block {
            text.insert(digits, '\\');
        }
        text
    }

    pub(crate) fn push(&mut self, node: &Node, notes: &mut Notes) {
        let element = match node {
            Node::Text(text) => return self.push_text(text),
            Node::Element(element) => element,
        };
        match element.name.as_str() {
            "br" => self.push_text(" "),
            "code" | "kbd" | "samp" | "tt" | "pre" => self.push_code(&element.text()),
            "strong" | "b" => self.push_between("**", element, "**", notes),
            "em" | "i" => self.push_between("*", element, "*", notes),
            "del" | "s" | "strike" => self.push_between("~~", element, "~~", notes),
            "a" => match address(element.attribute("href"), notes) {
                Some(address) => self.push_between("[", element, &format!("]({address})"), notes),
                None => self.push_children(element, notes),
            },
            "img" => self.push_image(element, notes),
            "input" if element.attribute("type") == Some("checkbox") => {
                self.push_text(sign_of_box(element.attribute("checked").is_some()));
            }
            "span" if element.classes().next().is_some() => {
                self.is_at_seam = true;
                self.push_children(element, notes);
                self.is_at_seam = true;
            }
            _ if is_inline(element) => self.push_children(element, notes),
            _ => {
                self.push_text(" ");
                self.push_children(element, notes);
                self.push_text(" ");
            }
        }
    }

    pub(crate) fn push_children(&mut self, element: &Element, notes: &mut Notes) {
        for child in &element.children {
            self.push(child, notes);
        }
    }

    fn push_text(&mut self, text: &str) {
        if std::mem::take(&mut self.is_at_seam)
            && self.text.ends_with(char::is_alphanumeric)
            && text.starts_with(char::is_alphanumeric)
        {
            self.text.push(' ');
        }
        for (at, c) in text.char_indices() {
            if c.is_whitespace() {
                if !self.text.ends_with(' ') {
                    self.text.push(' ');
                }
                continue;
            }
            if self.needs_escape(c, &text[at + c.len_utf8()..]) {
                self.text.push('\\');
            }
            self.text.push(c);
        }
    }

    /// Where nothing follows `c` yet, the next element may still give it a meaning.
    fn needs_escape(&self, c: char, after: &str) -> bool {
        match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' | '|' => true,
            '_' => {
                !self.text.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            '&' => !after.starts_with(' '),
            '{' => after.is_empty() || after.starts_with('%'),
            '!' => after.is_empty(),
            ':' => self.hides_labels && self.ends_with_label(),
            _ => false,
        }
    }

    fn ends_with_label(&self) -> bool {
        let word =
            self.text.trim_end_matches('*').rsplit(|c: char| !c.is_ascii_alphabetic()).next();
        word.is_some_and(|word| {
            ["why", "verify"].iter().any(|label| label.eq_ignore_ascii_case(word))
        })
    }

    fn push_code(&mut self, text: &str) {
        // Two pieces of code that touch would be read as one.
        if self.text.ends_with('`') || text.starts_with(char::is_whitespace) {
            self.push_text(" ");
        }
        self.text += &code(text);
        if text.ends_with(char::is_whitespace) {
            self.push_text(" ");
        }
    }

    /// Spaces at either end go outside the marks, or those would not count.
    fn push_between(&mut self, opening: &str, element: &Element, closing: &str, notes: &mut Notes) {
        let mut inner = Self::new(self.hides_labels);
        inner.push_children(element, notes);
        let words = inner.text.trim();
        if inner.text.starts_with(' ') || self.text.ends_with(['*', '~']) {
            self.push_text(" ");
        }
        // The same marks twice over could start a rule or a fence.
        if opening != "[" && (words.is_empty() || words.starts_with(opening)) {
            self.text += words;
        } else {
            self.text.extend([opening, words, closing]);
        }
        if inner.text.ends_with(' ') {
            self.push_text(" ");
        }
    }

    fn push_image(&mut self, image: &Element, notes: &mut Notes) {
        let address = address(image.attribute("src"), notes);
        self.text += if address.is_some() { "![" } else { "" };
        self.push_text(image.attribute("alt").unwrap_or_default());
        self.text.extend(address.map(|address| format!("]({address})")));
    }
}

/// A box that is only text, for one that is no criterion.
pub(crate) fn sign_of_box(is_ticked: bool) -> &'static str {
    if is_ticked { "☑ " } else { "☐ " }
}

/// `text` as code on one line, between more backticks than it has in a row.
pub(crate) fn code(text: &str) -> String {
    let text = squeeze(text);
    if text.is_empty() {
        return text;
    }
    let marks = "`".repeat(longest_run_of_backticks(&text) + 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{marks}{space}{text}{space}{marks}")
}

pub(crate) fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub(crate) fn escape_heading(title: &str) -> String {
    let mut line = Line::default();
    line.push_text(title);
    closed_heading(line.text.trim())
}

/// The Markdown of a heading, with no `#` at its end that would be taken for markup.
pub(crate) fn closed_heading(markdown: &str) -> String {
    match markdown.strip_suffix('#') {
        Some(rest) if !rest.ends_with('\\') => format!("{rest}\\#"),
        _ => markdown.to_owned(),
    }
}

/// An address as a link can hold it. A place in the page itself is gone, and a script is never kept.
fn address(given: Option<&str>, notes: &mut Notes) -> Option<String> {
    let given = given?.trim();
    if given.is_empty() || given.starts_with('#') {
        return None;
    }
    let scheme = given.split(['/', '?', '#']).next()?.split_once(':').map(|(scheme, _)| scheme);
    let is_safe =
        |scheme: &str| ["http", "https", "mailto"].iter().any(|s| s.eq_ignore_ascii_case(scheme));
    if scheme.is_some_and(|scheme| !is_safe(scheme)) {
        notes.leave_out(
            "addresses that hold a script or data",
            &given[..given.floor_char_boundary(80)],
        );
        return None;
    }
    notes.has_relative_links |= scheme.is_none() && !given.starts_with('/');
    let mut address = String::new();
    for c in given.chars() {
        if c.is_ascii_whitespace() || "()<>\\`{|".contains(c) {
            address += &format!("%{:02X}", u32::from(c));
        } else {
            address.push(c);
        }
    }
    Some(address)
}

/// Whether an element is part of a line of text, and not a block of its own.
pub(crate) fn is_inline(element: &Element) -> bool {
    const INLINE: &str = "a abbr b bdi bdo br cite code data del dfn em font i img input ins kbd label \
        mark q s samp small span strike strong sub sup time tt u var wbr";
    INLINE.split(' ').any(|name| name == element.name)
}
