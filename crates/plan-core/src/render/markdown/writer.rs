//! The parser's events as HTML.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag};

use super::addresses::{self, Bare};
use super::definitions::Definitions;
use super::guard::GUARD;
use crate::render::html::push_escaped;

pub(super) struct Writer<'a> {
    html: String,
    /// The text since the last tag. The parser gives it in bits, and an address may span several.
    text: String,
    /// Whether `text` ends inside a web address, where `_` and `*` are no emphasis.
    in_address: bool,
    /// What ends each open element, from the outermost.
    open: Vec<End>,
    /// How many links and code blocks are open. Their text has no bare addresses.
    verbatim: usize,
    /// Whether the description of an image is being written. That is an attribute, and so has no tags.
    in_image: bool,
    /// The alignment of each column of the last table.
    columns: Vec<Alignment>,
    /// How many cells of that table have been written.
    cells: usize,
    definitions: &'a mut Definitions,
}

enum End {
    Tag(&'static str),
    /// The end of a link or a code block.
    Verbatim(&'static str),
    /// The rest of an image's tag.
    Image(String),
    /// Signs that the parser took for markup, and that are text here.
    Text(&'static str),
}

impl<'a> Writer<'a> {
    pub(super) fn new(definitions: &'a mut Definitions) -> Self {
        Self {
            html: String::new(),
            text: String::new(),
            in_address: false,
            open: Vec::new(),
            verbatim: 0,
            in_image: false,
            columns: Vec::new(),
            cells: 0,
            definitions,
        }
    }

    pub(super) fn into_html(self) -> String {
        self.html
    }

    /// `source` is the Markdown that the event stands for.
    pub(super) fn event(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(tag) => {
                let end = self.start(tag, source);
                self.open.push(end);
            }
            Event::End(_) => self.end(),
            Event::Text(text) => self.add_text(&text),
            Event::Code(code) => {
                self.tag("<code>");
                self.html.push_str(&escape(&code));
                self.tag("</code>");
            }
            Event::SoftBreak => self.add_text("\n"),
            Event::HardBreak => {
                self.tag("<br />");
                self.add_text("\n");
            }
            Event::Rule => self.block_tag("<hr />\n"),
            _ => self.add_text(source),
        }
    }

    fn start(&mut self, tag: Tag, source: &str) -> End {
        match tag {
            Tag::Paragraph => self.block("<p>", "</p>\n"),
            Tag::Heading { level, .. } => {
                let ends = ["</h1>\n", "</h2>\n", "</h3>\n", "</h4>\n", "</h5>\n", "</h6>\n"];
                self.block(&format!("<{level}>"), ends[level as usize - 1])
            }
            Tag::BlockQuote(_) => self.block("<blockquote>\n", "</blockquote>\n"),
            Tag::List(None) => self.block("<ul>\n", "</ul>\n"),
            Tag::List(Some(1)) => self.block("<ol>\n", "</ol>\n"),
            Tag::List(Some(first)) => self.block(&format!("<ol start=\"{first}\">\n"), "</ol>\n"),
            Tag::Item => self.block("<li>", "</li>\n"),
            Tag::CodeBlock(kind) => self.code_block(&kind),
            Tag::Table(columns) => {
                self.columns = columns;
                self.cells = 0;
                self.block("<table>\n", "</table>\n")
            }
            Tag::TableHead => self.block("<thead>\n<tr>\n", "</tr>\n</thead>\n"),
            Tag::TableRow => self.row(),
            Tag::TableCell => self.cell(),
            Tag::Strikethrough if !source.starts_with("~~") => self.signs("~"),
            Tag::Strikethrough => self.emphasis("~~", "<del>", "</del>"),
            Tag::Emphasis if source.starts_with('_') => self.emphasis("_", "<em>", "</em>"),
            Tag::Emphasis => self.emphasis("*", "<em>", "</em>"),
            Tag::Strong if source.starts_with('_') => self.emphasis("__", "<strong>", "</strong>"),
            Tag::Strong => self.emphasis("**", "<strong>", "</strong>"),
            Tag::Link { link_type, dest_url, title, .. } => {
                let (href, title) = self.target(link_type, &dest_url, &title);
                self.tag(&format!("<a href=\"{href}\"{title}>"));
                self.verbatim += 1;
                End::Verbatim("</a>")
            }
            Tag::Image { link_type, dest_url, title, .. } if !self.in_image => {
                let (src, title) = self.target(link_type, &dest_url, &title);
                self.tag(&format!("<img src=\"{src}\" alt=\""));
                self.in_image = true;
                End::Image(format!("\"{title} />"))
            }
            _ => End::Text(""),
        }
    }

    fn end(&mut self) {
        match self.open.pop() {
            Some(End::Tag(tag)) => self.tag(tag),
            Some(End::Verbatim(tag)) => {
                self.tag(tag);
                self.verbatim -= 1;
            }
            Some(End::Image(rest)) => {
                self.write_text();
                self.in_image = false;
                self.tag(&rest);
            }
            Some(End::Text(signs)) => self.add_text(signs),
            None => {}
        }
    }

    fn block(&mut self, start: &str, end: &'static str) -> End {
        self.block_tag(start);
        End::Tag(end)
    }

    fn code_block(&mut self, kind: &CodeBlockKind) -> End {
        let language = match kind {
            CodeBlockKind::Fenced(info) => info.split_ascii_whitespace().next(),
            CodeBlockKind::Indented => None,
        };
        let class = language.map(|name| format!(" class=\"language-{}\"", escape(name)));
        self.block_tag(&format!("<pre><code{}>", class.unwrap_or_default()));
        self.verbatim += 1;
        End::Verbatim("</code></pre>\n")
    }

    /// The first row after the head opens the body, which ends with the table.
    fn row(&mut self) -> End {
        if self.cells == self.columns.len() {
            self.open.pop();
            self.open.push(End::Tag("</tbody>\n</table>\n"));
            self.block_tag("<tbody>\n");
        }
        self.block("<tr>\n", "</tr>\n")
    }

    /// The parser gives each row as many cells as there are columns.
    fn cell(&mut self) -> End {
        let column = self.cells.checked_rem(self.columns.len());
        let align = match column.map(|column| self.columns[column]) {
            Some(Alignment::Left) => " align=\"left\"",
            Some(Alignment::Center) => " align=\"center\"",
            Some(Alignment::Right) => " align=\"right\"",
            _ => "",
        };
        self.cells += 1;
        if self.cells <= self.columns.len() {
            self.block(&format!("<th{align}>"), "</th>\n")
        } else {
            self.block(&format!("<td{align}>"), "</td>\n")
        }
    }

    fn emphasis(&mut self, signs: &'static str, start: &str, end: &'static str) -> End {
        if self.in_address {
            return self.signs(signs);
        }
        self.tag(start);
        End::Tag(end)
    }

    fn signs(&mut self, signs: &'static str) -> End {
        self.add_text(signs);
        End::Text(signs)
    }

    /// The address of a link or an image, and its `title` attribute if it has one.
    fn target(&mut self, kind: LinkType, destination: &str, title: &str) -> (String, String) {
        let is_defined_elsewhere =
            matches!(kind, LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut);
        if is_defined_elsewhere && !self.definitions.spend(destination.len() + title.len()) {
            return Default::default();
        }
        let scheme = if kind == LinkType::Email { "mailto:" } else { "" };
        let href = addresses::href(&format!("{scheme}{}", destination.replace(GUARD, "")));
        if title.is_empty() {
            return (href, String::new());
        }
        (href, format!(" title=\"{}\"", escape(title)))
    }

    fn add_text(&mut self, text: &str) {
        let last_word = text.rsplit(|c: char| c.is_whitespace() || c == '<').next().unwrap_or(text);
        let continues = self.in_address && last_word.len() == text.len();
        self.in_address =
            self.verbatim == 0 && (continues || addresses::has_web_address(last_word));
        self.text.push_str(text);
    }

    /// A tag that starts a line.
    fn block_tag(&mut self, tag: &str) {
        self.write_text();
        if !self.html.is_empty() && !self.html.ends_with('\n') {
            self.html.push('\n');
        }
        self.html.push_str(tag);
    }

    fn tag(&mut self, tag: &str) {
        self.write_text();
        if !self.in_image {
            self.html.push_str(tag);
        }
    }

    fn write_text(&mut self) {
        let text = std::mem::take(&mut self.text);
        self.in_address = false;
        let mut done = 0;
        if self.verbatim == 0 && !self.in_image {
            for Bare { span, scheme } in addresses::find(&text) {
                let before = escape(&text[done..span.start]);
                let address = text[span.clone()].replace(GUARD, "");
                let href = addresses::href(&format!("{scheme}{address}"));
                self.html.push_str(&format!("{before}<a href=\"{href}\">{}</a>", escape(&address)));
                done = span.end;
            }
        }
        self.html.push_str(&escape(&text[done..]));
    }
}

/// `text` as HTML, without guards. The control characters of markers stay.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars().filter(|&c| c != GUARD) {
        push_escaped(&mut escaped, c);
    }
    escaped
}
