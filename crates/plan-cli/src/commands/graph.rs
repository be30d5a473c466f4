use std::collections::HashMap;

use plan_core::Result;
use plan_core::ops::{GraphInput, GraphOutput, Stage};

use crate::cli::Format;
use crate::host::Host;
use crate::output;
use crate::style::{self, count, paint};
use crate::table::{section, table};

/// Show the order in which open work can be done, or export the graph
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan graph
  plan graph WORK-012 --format mermaid
  plan graph --open --format dot | dot -Tsvg > plan.svg

--format takes text, json, dot or mermaid.")]
pub(crate) struct Args {
    /// Only this entity, its neighbours, and its chain of dependencies both ways
    id: Option<String>,
    /// Only the items of this milestone, and what they wait for
    #[arg(long, value_name = "NAME")]
    milestone: Option<String>,
    /// Only work and bugs that are still to do
    #[arg(long)]
    open: bool,
    /// Add a node for each criterion and step
    #[arg(long)]
    criteria: bool,
    /// Add the requirements that the entities hold or cite
    #[arg(long)]
    requirements: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = GraphInput::default();
        input.id = self.id;
        input.milestone = self.milestone;
        input.open = self.open;
        input.criteria = self.criteria;
        input.requirements = self.requirements;
        let text = match host.options.format {
            Format::Dot => GraphOutput::to_dot,
            Format::Mermaid => GraphOutput::to_mermaid,
            _ => text,
        };
        let graph = host.project()?.graph(&input)?;
        host.print(&graph, text)?;
        if host.options.format == Format::Mermaid {
            warn_of_mermaid_limits(&graph);
        }
        Ok(0)
    }
}

/// Past its default limits, Mermaid draws an error in place of the graph.
fn warn_of_mermaid_limits(graph: &GraphOutput) {
    // JavaScript measures a text in UTF-16 units.
    let characters = graph.to_mermaid().encode_utf16().count();
    let (size, limit) = if characters > 50_000 {
        (count(characters, "character"), "50,000 (`maxTextSize`)")
    } else if graph.edges.len() > 500 {
        (count(graph.edges.len(), "edge"), "500 (`maxEdges`)")
    } else {
        return;
    };
    output::warning(&format!("the graph has {size}, and by default Mermaid draws at most {limit}"));
    output::hint("narrow it with an id, --milestone or --open, or use --format dot");
}

fn text(graph: &GraphOutput) -> String {
    let nodes: HashMap<_, _> = graph.nodes.iter().map(|node| (&node.id, node)).collect();
    let mut text = String::new();
    for (wave, number) in graph.waves.iter().zip(1..) {
        let wave = wave.iter().filter_map(|id| nodes.get(id));
        let rows = wave.map(|node| {
            let stage = node
                .classification
                .as_ref()
                .map_or(Stage::Upcoming, |classification| classification.stage);
            [paint(style::ID, &node.id), style::status(&node.status, stage), node.title.clone()]
        });
        text += &section(&format!("Wave {number}"), &table("  ", rows));
    }
    if graph.critical_path.len() > 1 {
        text += &section("Critical path", &format!("  {}\n", graph.critical_path.join(" → ")));
    }
    text += &section(
        "Cycles",
        &table("  ", graph.cycles.iter().map(|cycle| [paint(style::ERROR, cycle.join(", "))])),
    );
    if !graph.unscheduled.is_empty() {
        let title = "In or behind a cycle, and so left out of the waves and the critical path";
        text += &section(title, &format!("  {}\n", graph.unscheduled.join(", ")));
    }
    let size =
        format!("{}, {}", count(graph.nodes.len(), "node"), count(graph.edges.len(), "edge"));
    text + &paint(style::DIM, format!("{size}; --format json, dot or mermaid gives them all"))
}
