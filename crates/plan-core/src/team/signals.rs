//! Reads the signs of size and kind from an objective's words.
//!
//! A team costs money, so the lists leave out words with a common second meaning, such as
//! "client", "table" and "job".

use crate::text::sorted_set;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

const SUBSYSTEMS: &[(&str, &[&str])] = &[
    ("frontend", &["front end", "ui", "gui", "user interface", "client side", "web app"]),
    ("backend", &["back end", "server", "server side"]),
    (
        "database",
        &["db", "sql", "postgres", "postgresql", "mysql", "sqlite", "mongodb", "datastore"],
    ),
    ("api", &["endpoint", "graphql", "grpc", "webhook"]),
    (
        "auth",
        &["authentication", "authorization", "authorisation", "oauth", "oauth2", "sso", "login"],
    ),
    ("cache", &["caching", "redis", "memcached"]),
    ("queue", &["queueing", "queuing", "kafka", "rabbitmq", "sqs", "message broker"]),
    ("infrastructure", &["infra", "kubernetes", "k8s", "terraform", "docker", "deployment"]),
    ("cli", &["command line"]),
    ("mobile", &["ios", "android"]),
    ("search", &["elasticsearch", "opensearch", "solr"]),
    ("billing", &["payment", "invoice", "invoicing", "stripe"]),
];

const CROSS_LAYER_VERBS: &[&str] =
    &["migrate", "integrate", "bridge", "sync", "synchronize", "synchronise"];

/// The nouns count only where they name the act: "integration test" is no cross-layer work.
const CROSS_LAYER_NOUNS: &[&str] = &[
    "bridge between",
    "sync across",
    "sync between",
    "sync with",
    "migration from",
    "migration of",
    "migration to",
    "integration of",
    "integration with",
    "synchronization between",
    "synchronisation between",
];

/// These verbs are as often nouns. One counts only where a clause starts, or after a word of [`BEFORE_VERBS`].
const ALSO_NOUNS: &[&str] = &["bridge", "report", "research", "study", "sync"];

const BEFORE_VERBS: &[&str] = &[
    "also",
    "and",
    "auto",
    "automatically",
    "but",
    "can",
    "could",
    "first",
    "help",
    "i",
    "me",
    "must",
    "now",
    "or",
    "please",
    "re",
    "s",
    "shall",
    "should",
    "then",
    "they",
    "to",
    "us",
    "we",
    "will",
    "would",
    "you",
];

/// After one of these no word is a verb, as in "the synced folder" or "the help of migrate".
const BEFORE_NOUNS: &[&str] =
    &["a", "an", "any", "each", "every", "in", "its", "my", "of", "our", "the", "their", "your"];

/// Before one of these a word only names a thing, as in "sync docs" or "the Explore page".
const NAMED_THINGS: &[&str] = &[
    "button",
    "command",
    "commands",
    "doc",
    "docs",
    "documentation",
    "flag",
    "icon",
    "menu",
    "mode",
    "page",
    "screen",
    "tab",
    "terminal",
    "view",
];

/// One of these is enough to show work on a user interface.
const UI_NAMES: &[&str] = &[
    "ui",
    "gui",
    "ux",
    "user interface",
    "web interface",
    "accessibility",
    "a11y",
    "react",
    "reactjs",
    "preact",
    "vue",
    "vuejs",
    "nuxt",
    "angular",
    "svelte",
    "sveltekit",
    "solidjs",
    "next js",
    "nextjs",
    "htmx",
    "tailwind",
    "swiftui",
    "flutter",
    "jetpack compose",
];

/// It takes two of these, since each has other meanings.
const UI_WORDS: &[&str] = &[
    "button",
    "modal",
    "form",
    "dialog",
    "page",
    "component",
    "dashboard",
    "chart",
    "css",
    "scss",
    "tsx",
    "jsx",
    "dropdown",
    "tooltip",
    "sidebar",
    "navbar",
    "menu",
    "checkbox",
    "widget",
];

const PROTOCOL_VERBS: &[&str] = &[
    "research",
    "investigate",
    "explore",
    "study",
    "analyze",
    "analyse",
    "compare",
    "evaluate",
    "assess",
    "find out",
    "discover",
    "learn about",
    "document findings",
    "report on",
];

/// An objective, cut into lower-case words.
pub(crate) struct Words {
    words: Vec<String>,
    /// The index of each word that starts a sentence, a line or a clause, in order.
    clause_starts: Vec<usize>,
}

impl Words {
    pub(crate) fn new(text: &str) -> Self {
        let mut words = Vec::new();
        let mut clause_starts = Vec::new();
        for clause in text.replace(". ", "\n").split(['\n', ',', ';', ':', '!', '?', '(', ']']) {
            clause_starts.push(words.len());
            words.extend(split(clause));
        }
        // "React to a webhook" names no framework.
        for at in 1..words.len() {
            if words[at - 1] == "react" && matches!(&*words[at], "to" | "when" | "if") {
                words[at - 1].clear();
            }
        }
        Words { words, clause_starts }
    }

    /// The subsystems named. `extra` adds subsystems, or synonyms for the usual ones.
    pub(crate) fn subsystems(&self, extra: &BTreeMap<String, Vec<String>>) -> Vec<String> {
        // One word stands for one subsystem, and the project's meaning wins.
        let mut terms = HashMap::new();
        for &(name, synonyms) in SUBSYSTEMS {
            for term in synonyms {
                terms.insert(term.to_lowercase(), name);
            }
            terms.insert(name.to_lowercase(), name);
        }
        for (name, synonyms) in extra {
            for term in synonyms {
                terms.insert(term.to_lowercase(), name);
            }
            terms.insert(name.to_lowercase(), name);
        }
        let named = terms.iter().filter(|(term, _)| self.has_noun(term));
        sorted_set(named.map(|(_, name)| name.to_lowercase()))
    }

    pub(crate) fn cross_layer_verb(&self) -> Option<&'static str> {
        let verb = CROSS_LAYER_VERBS.iter().find(|verb| self.has_verb(verb));
        // To keep things "in sync with" each other is no work between layers.
        let is_act = |noun: &&&str| self.has_noun(noun) && !self.has(&split(&format!("in {noun}")));
        verb.or_else(|| CROSS_LAYER_NOUNS.iter().find(is_act)).copied()
    }

    /// The words that show work on a user interface, if there are enough of them.
    pub(crate) fn ui_signals(&self) -> Vec<&'static str> {
        let (names, words) = self.ui_terms();
        if names.is_empty() && words.len() < 2 { Vec::new() } else { [names, words].concat() }
    }

    /// The same for a long text, in which a few such words turn up by chance.
    pub(crate) fn ui_signals_in_prose(&self) -> Vec<&'static str> {
        const ENOUGH: usize = 5;
        let (names, words) = self.ui_terms();
        if names.len() + words.len() < ENOUGH { Vec::new() } else { [names, words].concat() }
    }

    fn ui_terms(&self) -> (Vec<&'static str>, Vec<&'static str>) {
        let names = UI_NAMES.iter().copied().filter(|name| self.has(&split(name)));
        (names.collect(), UI_WORDS.iter().copied().filter(|word| self.has_noun(word)).collect())
    }

    pub(crate) fn triggers_protocol(&self) -> bool {
        PROTOCOL_VERBS.iter().any(|verb| self.has_verb(verb))
    }

    fn has(&self, phrase: &[String]) -> bool {
        !phrase.is_empty() && self.words.windows(phrase.len()).any(|words| words == phrase)
    }

    /// A noun inflects its last word.
    fn has_noun(&self, term: &str) -> bool {
        let words = split(term);
        let Some((last, rest)) = words.split_last() else { return false };
        [last.clone(), with_s(last)].into_iter().any(|form| self.has(&[rest, &[form]].concat()))
    }

    /// A verb inflects its first word.
    fn has_verb(&self, term: &str) -> bool {
        let words = split(term);
        let Some((verb, rest)) = words.split_first() else { return false };
        let stem = verb.trim_end_matches('e');
        let past = verb.strip_suffix('y').map_or(format!("{stem}ed"), |stem| format!("{stem}ied"));
        let inflected = [with_s(verb), past, format!("{stem}ing")];
        let is_verb = |(at, found): (usize, &[String])| {
            let is_plain = found[0] == *verb;
            (is_plain || inflected.contains(&found[0]))
                && found[1..] == *rest
                && self.stand_as_verb(
                    at..at + found.len(),
                    is_plain && ALSO_NOUNS.contains(&verb.as_str()),
                )
        };
        self.words.windows(words.len()).enumerate().any(is_verb)
    }

    /// Whether the words at these indices are used as a verb.
    fn stand_as_verb(&self, found: Range<usize>, may_be_noun: bool) -> bool {
        let starts_clause = |at: usize| self.clause_starts.binary_search(&at).is_ok();
        let next = self.words.get(found.end).filter(|_| !starts_clause(found.end));
        if next.is_some_and(|next| NAMED_THINGS.contains(&next.as_str())) {
            return false;
        }
        if starts_clause(found.start) {
            return true;
        }
        let before = self.words[found.start - 1].as_str();
        if !may_be_noun {
            return !BEFORE_NOUNS.contains(&before);
        }
        // A number ends a label, such as "Phase 2" or "PROJ-12".
        BEFORE_VERBS.contains(&before) || before.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// Whether a title starts with a word that asks for research, as "Compare search indexes" does. A tag
/// such as `[Spike]` may stand before it.
pub(crate) fn starts_with_protocol_verb(title: &str) -> bool {
    let title = title.trim_start().to_lowercase();
    let tagged = title.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let title = tagged.map_or(&*title, |(_, rest)| rest.trim_start());
    PROTOCOL_VERBS.iter().filter_map(|verb| title.strip_prefix(verb)).any(|rest| {
        let next = rest.split_whitespace().next().unwrap_or_default();
        (rest.is_empty() || rest.starts_with([' ', ':'])) && !NAMED_THINGS.contains(&next)
    })
}

/// An underscore does not end a word, so `sync_all` is a name and not a verb.
fn split(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn with_s(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x']) || word.ends_with("ch") || word.ends_with("sh") => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}
