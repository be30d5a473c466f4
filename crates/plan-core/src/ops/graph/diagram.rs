//! A graph as the source of a diagram. Whatever a title holds stays text.

use std::collections::{HashMap, HashSet};

use super::{GraphEdge, GraphNode, GraphOutput};
use crate::graph::EdgeKind;

const TITLE_CHARS: usize = 48;

impl GraphOutput {
    /// The graph for Graphviz. Dependencies are solid, and the critical path is bold.
    pub fn to_dot(&self) -> String {
        let mut out =
            String::from("digraph plan {\n  rankdir=RL;\n  node [shape=box, style=rounded];\n");
        for node in &self.nodes {
            let style = match node.status.as_str() {
                "missing" => ", color=red, style=dashed",
                _ if node.ready => ", color=darkgreen, penwidth=2",
                _ => "",
            };
            let label = label(node, dot_text).join("\\n");
            out += &format!("  \"{}\" [label=\"{label}\"{style}];\n", dot_text(&node.id));
        }
        for (edge, critical) in self.marked_edges() {
            let style = match edge.kind {
                EdgeKind::BlockedBy if critical => ", penwidth=3",
                EdgeKind::BlockedBy => "",
                _ => ", style=dashed",
            };
            let from = dot_text(&edge.from);
            let to = dot_text(&edge.to);
            out +=
                &format!("  \"{from}\" -> \"{to}\" [label=\"{}\"{style}];\n", edge.kind.as_str());
        }
        out + "}\n"
    }

    /// The graph as a Mermaid flowchart. Dependencies are solid, and the critical path is bold.
    pub fn to_mermaid(&self) -> String {
        let mut out = String::from("flowchart RL\n");
        let mut numbers = HashMap::new();
        for (number, node) in self.nodes.iter().enumerate() {
            numbers.entry(&node.id).or_insert(number);
            out += &format!("  n{number}[\"{}\"]\n", label(node, mermaid_text).join("<br>"));
        }
        for (edge, critical) in self.marked_edges() {
            let arrow = match edge.kind {
                EdgeKind::BlockedBy if critical => "==>",
                EdgeKind::BlockedBy => "-->",
                _ => "-.->",
            };
            if let (Some(from), Some(to)) = (numbers.get(&edge.from), numbers.get(&edge.to)) {
                out += &format!("  n{from} {arrow}|{}| n{to}\n", edge.kind.as_str());
            }
        }
        out
    }

    /// Each edge, and whether it joins two neighbours on the critical path.
    fn marked_edges(&self) -> impl Iterator<Item = (&GraphEdge, bool)> {
        let critical: HashSet<_> =
            self.critical_path.windows(2).map(|pair| (&pair[1], &pair[0])).collect();
        self.edges.iter().map(move |edge| (edge, critical.contains(&(&edge.from, &edge.to))))
    }
}

fn label(node: &GraphNode, escape: fn(&str) -> String) -> [String; 2] {
    let mut title: String = node.title.chars().take(TITLE_CHARS).collect();
    if title.len() < node.title.len() {
        title.push('…');
    }
    [escape(&format!("{} · {}", node.id, node.status)), escape(&title)]
}

/// Graphviz reads entities in labels, and a backslash starts an escape such as `\N`.
fn dot_text(text: &str) -> String {
    escape(text, |c| "\"\\&<>".contains(c), "&#")
}

/// Mermaid reads HTML, Markdown and its own syntax in labels, so only plain punctuation stays.
fn mermaid_text(text: &str) -> String {
    escape(text, |c| c.is_ascii_punctuation() && !"-.,/?!".contains(c), "#")
}

fn escape(text: &str, is_special: fn(char) -> bool, entity: &str) -> String {
    let one = |c: char| match c {
        _ if c.is_control() => " ".to_owned(),
        _ if is_special(c) => format!("{entity}{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(one).collect()
}

#[cfg(test)]
mod tests {
    use crate::ops::GraphInput;
    use crate::testing::*;

    #[test]
    fn labels_are_inert() {
        let text = "{% work id='a\"];x' status='<b>' %}\n# <script>\"\\N\u{1b}\n{% /work %}";
        let graph =
            workspace(&[("plan/a.md".into(), text.into())]).graph(&GraphInput::default()).unwrap();
        assert!(graph.to_dot().contains(
            r#""a&#34;];x" [label="a&#34;];x · &#60;b&#62;\n&#60;script&#62;&#34;&#92;N "];"#
        ));
        assert!(
            graph
                .to_mermaid()
                .contains(r#"n0["a#34;#93;#59;x · #60;b#62;<br>#60;script#62;#34;#92;N "]"#)
        );
    }
}
