//! Ids under a heading or after a label such as "Blocked by", which make no dependency there.

use std::collections::HashSet;

use super::line::{Line, Scope, is_among, places_of, prose, words};
use super::{MOST_FINDINGS, is_unfinished, phrase};
use crate::Workspace;
use crate::graph::{EdgeKind, Graph, Node, Target};
use crate::model::{Entity, Known, ProblemKind, Relation, id};
use crate::rules::{Finding, Rule, Severity};
use crate::text::words::excerpt;
use crate::text::{Span, lines};

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-dependency",
    Severity::Warning,
    "An unfinished entity seems to state a dependency, in a form that blocks nothing.",
    |plan| {
        let unfinished = plan.linked().entities().filter(|(_, entity)| is_unfinished(entity));
        unfinished.flat_map(|(node, entity)| check(plan, node, entity)).collect()
    },
);

/// Words that say that the ids after them are not waited for.
const DENIALS: &[&str] = &[
    "none",
    "no",
    "not",
    "nothing",
    "n",
    "t",
    "independent",
    "parallel",
    "pairs",
    "paired",
    "alongside",
    "related",
    "see",
    "was",
    "formerly",
];

/// A heading or a label that announces dependencies.
struct Label {
    relation: Relation,
    title: String,
    scope: Scope,
    /// Whether it says nothing else. Under one such as "Risks and blockers", only an id that starts
    /// a line is taken for a dependency.
    is_plain: bool,
}

/// An id in the text, in a tag or not.
struct Mention {
    id: String,
    span: Span,
    is_tag: bool,
}

/// An id that the text presents as a dependency.
struct Claim {
    mention: Mention,
    relation: Relation,
    label: String,
}

fn check(plan: &Workspace, node: Node, entity: &Entity) -> Vec<Finding> {
    let graph = plan.linked();
    let mut claims = claims(graph, entity);
    // Only tasks wait. A spec's "Dependencies" are prose, but what it says that it blocks is not held up.
    claims.retain(|claim| entity.kind.is_task() || claim.label.to_lowercase().contains("block"));
    if claims.is_empty() {
        return Vec::new();
    }
    let blockers = graph.targets(node, EdgeKind::BlockedBy).map(|to| (Relation::BlockedBy, to));
    let waiters = graph.referrers(node, EdgeKind::BlockedBy).map(|from| (Relation::Blocks, from));
    let mut settled: HashSet<_> = blockers
        .chain(waiters)
        .map(|(relation, other)| (relation, graph[other].id.clone()))
        .collect();
    // A dependency on nothing has no edge, and is reported as a broken reference.
    settled.extend(entity.dependencies().map(|r| (r.relation, r.target.clone())));
    let reported = reported_places(plan, entity);
    claims.retain(|Claim { mention, relation, .. }| {
        mention.id != entity.id
            && settled.insert((*relation, mention.id.clone()))
            && !reported.contains(&tag_start(entity, mention))
    });
    claims.iter().take(MOST_FINDINGS).map(|claim| finding(entity, claim)).collect()
}

/// Where the `ref` tag starts that a plain id stands in, or else where the id does.
fn tag_start(entity: &Entity, mention: &Mention) -> usize {
    entity
        .text(0..mention.span.start)
        .strip_suffix("{% ref \"")
        .map_or(mention.span.start, str::len)
}

/// Where the reader has already said that an id does not count.
fn reported_places(plan: &Workspace, entity: &Entity) -> HashSet<usize> {
    let problems = plan.document(entity.path()).map(|d| d.problems()).unwrap_or_default();
    let kinds = [ProblemKind::BareDependency, ProblemKind::OutsideEntity];
    let about_ids = problems.iter().filter(|problem| kinds.contains(&problem.kind));
    about_ids.map(|problem| problem.span.start).collect()
}

fn finding(entity: &Entity, Claim { mention, relation, label }: &Claim) -> Finding {
    let id = excerpt(&mention.id);
    let (verb, section, waiter, blocker) = if *relation == Relation::Blocks {
        ("block", Known::Blocks, &id, &entity.id)
    } else {
        ("wait for", Known::BlockedBy, &entity.id, &id)
    };
    let says = format!("seems to {verb} {id} (\"{label}\"), but that is not read as a dependency");
    let hint = if entity.kind.is_task() {
        format!("if it is one, list {{% ref \"{id}\" /%}} under `## {}`", section.name())
    } else if *relation == Relation::Blocks {
        format!("if it is one, run `plan update {waiter} --blocked-by {blocker}`")
    } else {
        format!("only work and bugs can wait, so list {id} under `## Blocked by` in those")
    };
    Finding::new(entity, mention.span.clone(), &says, hint).target(&id)
}

fn claims(graph: &Graph, entity: &Entity) -> Vec<Claim> {
    let text = &entity.source.text;
    let is_task = entity.kind.is_task();
    let title =
        prose(entity, entity.body.clone()).take(3).find(|line| line.heading_level() == Some(1));
    let mut claims = Vec::new();
    // Other entities are long, and only their lines that speak of blocking can start a claim.
    let starts = if is_task { vec![0] } else { places_of(text, "lock") };
    let mut done = 0;
    for start in starts {
        if start < done || !is_task && entity.is_hidden(start) {
            continue;
        }
        // A label may stand inside a section, as `**Blocks:**` does under Dependencies.
        let mut open: Vec<Label> = Vec::new();
        for line in prose(entity, lines::start(text, start)..text.len()) {
            done = line.span.end;
            open.retain_mut(|label| label.scope.holds(&line));
            if title.as_ref().is_none_or(|title| title.span != line.span) {
                claims.extend(in_line(graph, entity, &line, &mut open));
            }
            if !is_task && open.is_empty() {
                break;
            }
        }
        done = done.max(lines::end(text, start));
    }
    claims
}

/// The claims of one line. If it is a label, it joins those that are `open`.
fn in_line(graph: &Graph, entity: &Entity, line: &Line, open: &mut Vec<Label>) -> Vec<Claim> {
    let claims = in_sentences(entity, line);
    if !claims.is_empty() {
        return claims;
    }
    if let Some(label) = label(line) {
        open.retain(|outer| outer.scope.is_heading());
        open.push(label);
        return Vec::new();
    }
    open.last().map(|label| under(graph, entity, label, line)).unwrap_or_default()
}

fn label(line: &Line) -> Option<Label> {
    if !line.may_be_label() {
        return None;
    }
    let is_heading = line.heading_level().is_some();
    let content = line.content();
    // A remark may follow the name, as in "Blocked by (hard)".
    let name = content.split(['(', ':', '<', '{', '—', '–']).next()?;
    let is_marked =
        is_heading || name.len() == content.len() || !content.ends_with(char::is_alphanumeric);
    let led = phrase::leading(name).filter(|(_, rest)| words(rest).next().is_none());
    let plain =
        led.map(|(relation, _)| relation).or_else(|| phrase::named(name)).filter(|_| is_marked);
    let loose = || {
        let announces = is_heading || line.text.trim_end_matches(['*', '_']).ends_with(':');
        let led = phrase::leading(content).map(|(relation, _)| relation);
        led.or_else(|| phrase::within(content)).filter(|_| announces)
    };
    // "After" heads the second half of many a comparison.
    if words(name).next().is_some_and(|word| word.eq_ignore_ascii_case("after")) {
        return None;
    }
    Some(Label {
        relation: plain.or_else(loose)?,
        title: excerpt(line.text),
        scope: Scope::under(line),
        is_plain: plain.is_some(),
    })
}

/// The ids that directly follow a phrase which starts a sentence, as in "Depends on: A, B".
fn in_sentences(entity: &Entity, line: &Line) -> Vec<Claim> {
    let mut claims = Vec::new();
    if !may_hold_id(line.text) {
        return claims;
    }
    let mut rest = line.content();
    while !rest.is_empty() {
        let length = sentence_length(rest);
        if let Some((relation, after)) = phrase::leading(&rest[..length]) {
            let start = line.place_of(rest);
            let label = excerpt(entity.text(start..start + length - after.len()));
            let within = start + length - after.len()..start + length;
            // "After A, the heater hums" only tells of an order.
            let is_label =
                !label.to_lowercase().ends_with("after") || after.starts_with([':', '*']);
            let mentions = mentions(entity, within.clone());
            let is_direct = mentions
                .first()
                .is_some_and(|first| is_only_markup(entity.text(within.start..first.span.start)));
            if is_label && is_direct {
                let claim = |mention| Claim { mention, relation, label: label.clone() };
                claims.extend(series(entity, mentions).into_iter().map(claim));
            }
        }
        rest = &rest[length..];
    }
    claims
}

/// A quick test that spares most lines the search for phrases.
fn may_hold_id(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'-', b'%', bytes)
        .any(|at| bytes[at] == b'%' || bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
}

/// How long the first sentence of `text` is. A clause such as "(needs A)" starts a new one.
fn sentence_length(text: &str) -> usize {
    for (at, sign) in text.match_indices(['.', ';', '(', ',', '|', '·', '—']) {
        let end = at + sign.len();
        let next = text[end..].trim_start_matches([' ', '*', '_']);
        let is_full_stop = sign == "." && text[end..].starts_with(' ');
        let starts_clause =
            next.starts_with(char::is_alphabetic) && phrase::leading(next).is_some();
        if is_full_stop || starts_clause {
            return end;
        }
    }
    text.len()
}

/// Whether `text` has no words but those of a tag, as in `**: {% ref "`.
fn is_only_markup(text: &str) -> bool {
    words(text).all(|word| is_among(word, &["ref", "xref", "id", "both", "the", "b", "strong"]))
}

/// The ids that a line under a label lists.
fn under(graph: &Graph, entity: &Entity, label: &Label, line: &Line) -> Vec<Claim> {
    let start = line.place_of(line.content());
    let mut mentions =
        if may_hold_id(line.text) { mentions(entity, start..line.span.end) } else { Vec::new() };
    if mentions.is_empty() {
        mentions.extend(name_at_start(graph, line));
    }
    let Some(first) = mentions.first() else { return Vec::new() };
    let before = entity.text(start..first.span.start);
    let is_wrapped = line.indent > 0 && line.item().is_none() && !line.follows_blank;
    let is_listed = if label.is_plain && (first.is_tag || !is_wrapped) {
        !words(before).any(|word| is_among(word, DENIALS))
    } else {
        is_only_markup(before) && !is_wrapped
    };
    if !is_listed {
        return Vec::new();
    }
    let claim = |mention| Claim { mention, relation: label.relation, label: label.title.clone() };
    series(entity, mentions).into_iter().map(claim).collect()
}

/// The name of a milestone or a plan, if a list item starts with one.
fn name_at_start(graph: &Graph, line: &Line) -> Option<Mention> {
    let item = line.item()?.trim_start_matches(['*', '`']);
    let name = item.split_whitespace().next()?.trim_end_matches(['*', '`', ':', ',', '.']);
    let start = line.place_of(item);
    (start >= line.place_of(line.content()) && graph.lookup(name) != Target::Missing)
        .then(|| Mention { id: name.to_owned(), span: start..start + name.len(), is_tag: false })
}

/// The first of `mentions`, and those that follow it as in "A, B (why) and C".
fn series(entity: &Entity, mentions: Vec<Mention>) -> Vec<Mention> {
    let mut series: Vec<Mention> = Vec::new();
    // What stands between the last of the series and here, outside parentheses.
    let (mut gap, mut depth) = (String::new(), 0usize);
    let mut at = mentions.first().map_or(0, |first| first.span.start);
    for mention in mentions {
        for c in entity.text(at..mention.span.start).chars() {
            match c {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ if depth == 0 => gap.push(c),
                _ => {}
            }
        }
        at = mention.span.end;
        if depth > 0 {
            continue;
        }
        let is_joined = words(&gap).all(|word| is_among(word, &["and", "or", "plus", "ref"]));
        if !is_joined || gap.contains(['—', '–', '-', ':', '.']) {
            break;
        }
        gap.clear();
        series.push(mention);
    }
    series
}

/// The `ref` tags and the plain ids that start in `within`, in order.
fn mentions(entity: &Entity, within: Span) -> Vec<Mention> {
    let first = entity.references.partition_point(|r| r.span.start < within.start);
    let mut tags = entity.references[first..].iter().peekable();
    let (mut found, mut at) = (Vec::new(), within.start);
    while at < within.end {
        let rest = entity.text(at..within.end);
        if let Some(tag) = tags.next_if(|tag| tag.span.start <= at) {
            if tag.span.start == at && rest.starts_with("{%") {
                found.push(Mention {
                    id: tag.target.clone(),
                    span: tag.span.clone(),
                    is_tag: true,
                });
                at = tag.span.end;
            }
            continue;
        }
        let word = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
        let length = match id::leading_in_any_case(rest) {
            Some(id) => {
                if !entity.is_hidden(at) {
                    found.push(Mention {
                        id: id.to_uppercase(),
                        span: at..at + id.len(),
                        is_tag: false,
                    });
                }
                id.len()
            }
            None => word.max(rest.ceil_char_boundary(1)),
        };
        at += length;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{item, plan_file, workspace};

    const REF: &str = "{% ref \"WORK-002\" /%}";

    fn in_file(file: (String, String)) -> Vec<Finding> {
        let others = [item("WORK-002", "", ""), item("WORK-003", "", ""), item("v1", "", "")];
        RULE.findings(&workspace(&[&[file][..], &others].concat()))
    }

    /// The ids that are reported for a body, in which `REF` is a tag for WORK-002.
    fn targets(body: &str) -> String {
        let findings = in_file(item("WORK-001", "", &body.replace("REF", REF)));
        Vec::from_iter(findings.into_iter().filter_map(|finding| finding.target)).join(" ")
    }

    #[test]
    fn the_finding_names_the_id_the_heading_and_the_remedy() {
        let found = in_file(item("WORK-001", "", &format!("### Blocked by\n- {REF}")));
        assert_eq!(
            found[0].message,
            "WORK-001 seems to wait for WORK-002 (\"### Blocked by\"), but that is not read as a dependency"
        );
        assert_eq!(found[0].hint, format!("if it is one, list {REF} under `## Blocked by`"));
    }

    #[test]
    fn near_headings_and_labels() {
        for label in [
            "### Blocked by",
            "# Blocked by",
            "##Blocked by",
            "## Blocked-by",
            "## BlockedBy",
            "## Blocked by (hard)",
            "## Blockers",
            "## Prerequisites",
            "## Dependancies",
            "## 3. Dependencies",
            "## 🚧 Waiting on",
            "## Risks and blockers",
            "## Hard dependencies",
            "**Blocked by:**",
            "__Depends on__",
            "Blocked by\n----------",
            "<h2>Blocked by</h2>",
            "> ## Blocked by",
            "This needs the following:",
            "- Blocked by:",
            "### Unblocks",
        ] {
            for entry in ["- REF", "1. WORK-002: the heater", "REF"] {
                assert_eq!(targets(&format!("{label}\n\n{entry}")), "WORK-002", "{label} {entry}");
            }
        }
    }

    #[test]
    fn labels_and_sentences_with_the_id_in_their_line() {
        for line in [
            "**Blocked by:** REF",
            "Depends on WORK-002.",
            "- blocked-by: [WORK-002]",
            "It rings. This is blocked by REF.",
            "| Requires | `WORK-002` |",
            "## Blocked by REF",
            "- [ ] It rings (needs WORK-002)",
            "After: work-002",
            "> Spec: SPEC-001 | Needs: WORK-002",
            "Ready, but blocked by REF",
            "Blocks [WORK-002](WORK-002-a.md)",
        ] {
            assert_eq!(targets(line), "WORK-002", "{line}");
        }
        assert_eq!(
            targets("Needs REF (see WORK-009), and WORK-003 but not WORK-004"),
            "WORK-002 WORK-003"
        );
    }

    #[test]
    fn plain_ids_under_the_real_heading() {
        for entry in [
            "WORK-002",
            "- [ ] WORK-002",
            "- the heater (WORK-002)",
            "- [heater](WORK-002-a.md)",
            "| WORK-002 | why |",
            "- `REF`",
            "- {{ ref \"WORK-002\" }}",
            "- work-002",
            "- {% ref \"WORK-003\" /%} and WORK-002",
        ] {
            assert_eq!(targets(&format!("## Blocked by\n\n{entry}")), "WORK-002", "{entry}");
        }
        assert_eq!(targets("## Blocked by\n- v1"), "v1");
        // The first is a `bare-dependency`.
        assert_eq!(targets("## Blocked by\n- WORK-003, WORK-002"), "WORK-002");
    }

    #[test]
    fn a_tag_that_is_read_the_other_way_round() {
        assert_eq!(targets("## Dependencies\n### Blocks\n- REF"), "WORK-002");
        assert_eq!(targets("## Dependencies\n- Blocks: REF"), "WORK-002");
    }

    #[test]
    fn prose_and_true_dependencies_are_left_alone() {
        for body in [
            "## Blocked by\n- REF",
            "Depends on WORK-002.\n## Blocked by\n- REF",
            "## Dependencies\nNone. WORK-002 builds on this.",
            "## Dependencies\n- {% ref \"WORK-003\" /%} — WORK-002 made it,\n  as WORK-004 asks",
            "This is not blocked by REF.",
            "WORK-003 depends on REF.",
            "After REF, it hums.",
            "## Dependency injection\nAs in REF.",
            "### Blockers\nNone.\n### Related\n- REF",
            "**Blocked by:** nothing\n\n- REF",
            "**Blocked by:**\n- nothing\n\nMore is in REF.",
            "```\nBlocked by: WORK-002\n```",
            "<!--\nBlocked by: WORK-002\n-->",
            "## Blocked by\n- <!-- WORK-002 -->",
            "## Blocked by\n- network-002",
        ] {
            assert_eq!(targets(body), "", "{body}");
        }
        assert!(in_file(item("WORK-001", "status=\"done\"", "Blocked by WORK-002")).is_empty());
    }

    #[test]
    fn only_tasks_have_dependencies() {
        let found = in_file(item("ADR-001", "", &format!("## Blocks\n- {REF}")));
        assert_eq!(found[0].hint, "if it is one, run `plan update WORK-002 --blocked-by ADR-001`");
        assert_eq!(in_file(plan_file("p", "", &format!("## Blocked by\n- {REF}"))).len(), 1);
        assert!(in_file(item("SPEC-001", "", &format!("## Dependencies\n- {REF}"))).is_empty());
    }

    #[test]
    fn front_matter_above_a_tag_is_no_part_of_the_entity() {
        let (path, text) = item("WORK-001", "", "");
        assert_eq!(
            in_file((path, format!("---\ndepends_on:\n  - WORK-002\n---\n{text}"))).len(),
            1
        );
    }
}
