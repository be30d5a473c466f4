//! Sorts blocks into the sections of a plan, and settles which are steps and which are criteria.

use crate::Notes;
use crate::blocks::{Block, Item, Step, bold, led_by};
use crate::inline::sign_of_box;

pub(crate) const FILES: &str = "Files";
const STEPS: &str = "Steps";
const CRITERIA: &str = "Acceptance Criteria";

/// Each section with the ids that pages give it. A heading of the same words means it too.
const SECTIONS: &[(&str, &[&str])] = &[
    ("Objective", &["objective"]),
    ("Context", &["context"]),
    ("Decisions", &["decisions"]),
    (FILES, &["files"]),
    (STEPS, &["steps", "implementation-steps", "implementation-units"]),
    ("Tests", &["tests"]),
    (
        CRITERIA,
        &[
            "criteria",
            "criteria-list",
            "acceptance-criteria",
            "definition-of-done",
            "success-criteria",
            "done-when",
        ],
    ),
    ("Verification", &["verification", "verification-contract"]),
    ("Next Steps", &["next-steps"]),
];

pub(crate) fn with_id(id: &str) -> Option<&'static str> {
    SECTIONS.iter().find(|(_, ids)| ids.contains(&id)).map(|(name, _)| *name)
}

fn with_heading(heading: &str) -> Option<&'static str> {
    // A heading may be a link to itself.
    let text = heading.rsplit_once("](").filter(|_| heading.ends_with(')')).map(|(text, _)| text);
    let words = text.unwrap_or(heading).trim_matches(|c: char| !c.is_alphabetic());
    with_id(&words.to_lowercase().replace(' ', "-"))
}

pub(crate) struct Plan {
    pub blocks: Vec<Block>,
    pub steps: usize,
    pub criteria: usize,
}

/// The text above the first heading is a section without a title.
#[derive(Default)]
struct Section {
    title: String,
    blocks: Vec<Block>,
}

pub(crate) fn arrange(blocks: Vec<Block>, notes: &mut Notes) -> Plan {
    let sections = split(blocks, notes);
    let has_criteria = sections.iter().any(|section| section.title == CRITERIA);
    let mut plan = Plan { blocks: Vec::new(), steps: 0, criteria: 0 };
    for Section { title, mut blocks } in sections {
        if title == STEPS {
            blocks = steps(blocks);
        }
        for block in &mut blocks {
            plan.steps += usize::from(matches!(block, Block::Step(_)));
            match block {
                Block::List { is_numbered, items } if title == CRITERIA => {
                    *is_numbered = false;
                    plan.criteria += make_criteria(items);
                }
                // In a page that lists its criteria, other boxes are not among them.
                other => plan.criteria += settle_boxes(other, !has_criteria),
            }
        }
        plan.blocks.extend((!title.is_empty()).then_some(Block::Heading(2, title)));
        plan.blocks.append(&mut blocks);
    }
    plan
}

fn split(blocks: Vec<Block>, notes: &mut Notes) -> Vec<Section> {
    let mut done = Vec::new();
    let mut current = Section::default();
    // Whether an id has started the section, and its own heading is yet to come.
    let mut awaits_heading = false;
    for block in blocks {
        let is_its_heading = std::mem::take(&mut awaits_heading);
        let title = match &block {
            Block::Section(name) => {
                awaits_heading = true;
                if current.title == *name {
                    continue;
                }
                (*name).to_owned()
            }
            Block::Heading(2, heading) => {
                let title = with_heading(heading).unwrap_or(heading);
                let title = if is_its_heading { &current.title } else { title };
                if !heading.eq_ignore_ascii_case(title) {
                    notes.leave_out("headings that got their usual name", heading);
                }
                if is_its_heading {
                    continue;
                }
                title.to_owned()
            }
            Block::Step(_) if current.title != STEPS => STEPS.to_owned(),
            _ => {
                current.blocks.push(block);
                continue;
            }
        };
        done.push(std::mem::replace(&mut current, Section { title, blocks: Vec::new() }));
        if matches!(block, Block::Step(_)) {
            current.blocks.push(block);
        }
    }
    done.push(current);
    done
}

/// The steps are the cards of the page, or else its numbered headings, or else the items of its lists.
fn steps(blocks: Vec<Block>) -> Vec<Block> {
    let has_cards = blocks.iter().any(|block| matches!(block, Block::Step(_)));
    let level = blocks.iter().find_map(|block| match block {
        Block::Heading(level, heading) if is_step_heading(heading) => Some(*level),
        _ => None,
    });
    let blocks = match level {
        _ if has_cards => blocks,
        Some(level) => steps_from_headings(blocks, level),
        None => steps_from_lists(blocks),
    };
    let as_remark = |block| match block {
        // A list beside the steps would be taken for more of them.
        Block::List { .. } => Block::Quote(vec![block]),
        other => other,
    };
    blocks.into_iter().map(as_remark).collect()
}

/// Whether a heading starts as `U1.`, `Step 2:` or `3.` do, with or without emphasis.
fn is_step_heading(heading: &str) -> bool {
    let heading = heading.trim_start_matches(['*', '_']).to_lowercase();
    let mut rests =
        ["step", "task", "unit", "u", ""].iter().filter_map(|w| heading.strip_prefix(w));
    rests.any(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

fn steps_from_headings(blocks: Vec<Block>, level: usize) -> Vec<Block> {
    let mut found = Vec::new();
    for block in blocks {
        match (block, found.last_mut()) {
            (Block::Heading(own, heading), _) if own == level && is_step_heading(&heading) => {
                let action = vec![Block::Paragraph(heading)];
                found.push(Block::Step(Step { action, ..Step::default() }));
            }
            (Block::Heading(own, heading), Some(Block::Step(step))) if own > level => {
                add_detail(step, Block::Paragraph(bold(&heading)));
            }
            (heading @ Block::Heading(..), _) => found.push(heading),
            (detail, Some(Block::Step(step))) => add_detail(step, detail),
            (other, _) => found.push(other),
        }
    }
    found
}

/// A unit's goal is why it is done, and its verification is how to check it.
fn add_detail(step: &mut Step, detail: Block) {
    match detail {
        Block::Paragraph(text) if text.starts_with("**Verification:** ") => {
            step.verify.push(Block::Paragraph(text.replacen("**Verification:** ", "", 1)));
        }
        Block::List { is_numbered, mut items } if step.action.len() == 1 && step.why.is_empty() => {
            if let Some([Block::Paragraph(first)]) = items.first().map(|item| &item.blocks[..])
                && let Some(goal) = first.strip_prefix("**Goal:** ")
            {
                step.why.push(Block::Paragraph(goal.to_owned()));
                items.remove(0);
            }
            let part = if step.why.is_empty() { &mut step.action } else { &mut step.why };
            part.extend((!items.is_empty()).then_some(Block::List { is_numbered, items }));
        }
        other if step.why.is_empty() => step.action.push(other),
        other => step.why.push(other),
    }
}

/// Beside a numbered list, plain bullets are remarks.
fn steps_from_lists(blocks: Vec<Block>) -> Vec<Block> {
    let has_numbers = blocks.iter().any(|b| matches!(b, Block::List { is_numbered: true, .. }));
    let step = |item: Item| {
        let is_done = item.tick == Some(true);
        Block::Step(Step { is_done, action: item.blocks, ..Step::default() })
    };
    let mut found = Vec::new();
    for block in blocks {
        match block {
            Block::List { is_numbered, items } if is_numbered == has_numbers => {
                found.extend(items.into_iter().map(step));
            }
            other => found.push(other),
        }
    }
    found
}

/// Gives every item a box, and counts the boxes.
fn make_criteria(items: &mut [Item]) -> usize {
    let mut count = items.len();
    for item in items {
        item.tick.get_or_insert(false);
        count += item.blocks.iter_mut().map(|block| settle_boxes(block, true)).sum::<usize>();
    }
    count
}

/// Counts the boxes in a block if they are criteria, and otherwise makes them text.
fn settle_boxes(block: &mut Block, are_criteria: bool) -> usize {
    let mut count = 0;
    let mut inner: Vec<&mut Block> = Vec::new();
    match block {
        Block::List { items, .. } => {
            for item in items {
                if are_criteria {
                    count += usize::from(item.tick.is_some());
                } else if let Some(is_ticked) = item.tick.take() {
                    item.blocks = led_by(sign_of_box(is_ticked), std::mem::take(&mut item.blocks));
                }
                inner.extend(&mut item.blocks);
            }
        }
        Block::Quote(blocks) => inner.extend(blocks),
        Block::Step(step) => {
            inner.extend(step.action.iter_mut().chain(&mut step.why).chain(&mut step.verify))
        }
        _ => {}
    }
    count + inner.into_iter().map(|block| settle_boxes(block, are_criteria)).sum::<usize>()
}
