//! What reviews have found, kept so that the next research looks for it.
//!
//! The file is Markdown for people to edit. A heading names a category and the researchers that it is
//! for, and each item under it is one case. Lines are only ever added to it.

use serde_json::json;

use super::Reviewer;
use crate::research::Role;
use crate::research::Role::*;
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::team::{escape, fenced};
use crate::text::words::clip;
use crate::text::{Splice, lines};

/// What the file starts with.
pub(crate) const INTRODUCTION: &str = "# Hints from reviews\n\n\
    Serious findings of `plan review`, by category. The researchers that a heading names are told of the\n\
    categories with the most items. Reword, add or delete whatever you like.\n";

/// A full file takes no further category, and a full category no further case.
const MOST_CATEGORIES: usize = 30;
const MOST_CASES: usize = 10;
const CASE_BYTES: usize = 300;

/// How much of it one prompt carries.
const CATEGORIES_IN_PROMPT: usize = 3;
const CASES_IN_PROMPT: usize = 2;

/// The categories that the reviewers' prompt lists, each with the researchers that could have seen it coming.
const USUAL_CATEGORIES: &[(&str, &[Role])] = &[
    ("design", &[CodebaseAnalyst, PriorArtResearcher]),
    ("wrong-assumption", &[CodebaseAnalyst, DevilsAdvocate]),
    ("missing-work", &[CodebaseAnalyst]),
    ("unclear", &[DevilsAdvocate, TestStrategist]),
    ("conventions", &[CodebaseAnalyst]),
    ("tests", &[TestStrategist]),
    ("rollback", &[CodebaseAnalyst, DependencyResearcher, DevilsAdvocate]),
    ("data-loss", &[CodebaseAnalyst, DevilsAdvocate]),
    ("failure-handling", &[DependencyResearcher, TestStrategist]),
    ("compatibility", &[DependencyResearcher]),
    ("security", &[PriorArtResearcher, DevilsAdvocate]),
    ("performance", &[PriorArtResearcher, DevilsAdvocate]),
    ("usability", &[UxResearcher]),
    ("accessibility", &[UxResearcher]),
];

/// A serious finding, as it is kept.
pub(crate) struct Lesson<'a> {
    pub category: &'a str,
    pub reviewer: Reviewer,
    pub problem: &'a str,
}

/// A category as the file has it.
struct Category {
    name: String,
    researchers: Vec<Role>,
    /// As plain text, the oldest first.
    cases: Vec<String>,
    /// Where its heading or its last case ends.
    end: usize,
}

/// The researchers that a category is for, unless its heading says otherwise.
fn researchers_for(category: &str, found_by: Option<Reviewer>) -> &'static [Role] {
    if let Some((_, roles)) = USUAL_CATEGORIES.iter().find(|(name, _)| category.contains(name)) {
        return roles;
    }
    match found_by {
        Some(Reviewer::Testability) => &[TestStrategist],
        Some(Reviewer::Risk) => &[CodebaseAnalyst, DevilsAdvocate],
        Some(Reviewer::Ux | Reviewer::Accessibility) => &[UxResearcher],
        _ => &[CodebaseAnalyst],
    }
}

/// A category's name as it is compared and shown: a few lower-case words, joined by hyphens.
pub(crate) fn category_name(given: &str) -> String {
    const MOST_WORDS: usize = 4;
    const MOST_CHARACTERS: usize = 40;
    let words = given.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.take(MOST_WORDS).collect::<Vec<_>>().join("-").to_lowercase();
    if name.is_empty() { "other".to_owned() } else { name.chars().take(MOST_CHARACTERS).collect() }
}

/// A merge may leave one heading twice. Its cases then count together.
fn read(text: &str) -> Vec<Category> {
    let outline = Outline::of(text);
    let headings: Vec<_> =
        outline.headings.iter().filter(|it| it.level > 1 && !it.nested).collect();
    let mut items = outline.items.iter().peekable();
    let mut categories: Vec<Category> = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        let title = heading_text(&text[heading.span.clone()]).to_lowercase();
        let (name, addressees) = title.split_once('(').unwrap_or((&title, ""));
        let name = category_name(name);
        let known = categories.iter().position(|category| category.name == name);
        if known.is_none() && categories.len() == 10 * MOST_CATEGORIES {
            break;
        }
        let at = known.unwrap_or(categories.len());
        if known.is_none() {
            let mut researchers = Role::ALL.to_vec();
            let is_for_all = addressees.split([' ', ')']).any(|word| word == "all");
            researchers.retain(|role| is_for_all || addressees.contains(role.as_str()));
            if researchers.is_empty() {
                researchers = researchers_for(&name, None).to_vec();
            }
            categories.push(Category { name, researchers, cases: Vec::new(), end: 0 });
        }
        let category = &mut categories[at];
        category.end = heading.span.end;
        let next = headings.get(index + 1).map_or(text.len(), |next| next.span.start);
        while let Some(item) = items.next_if(|item| item.span.start < next) {
            // An item within another only adds to that.
            if item.span.start >= category.end {
                let words = item.unwrapped(text, item.lead.clone());
                category.cases.push(heading_text(&format!("# {words}")));
                category.end = lines::trim(text, item.span.clone()).end;
            }
        }
    }
    categories
}

/// Adds a lesson from the entity `id` to the file's `text`. One entity counts once for each category,
/// however often it is reviewed. An error says that there is no room.
pub(crate) fn addition(text: &str, id: &str, lesson: &Lesson) -> Result<Option<Splice>, String> {
    let categories = read(text);
    let name = lesson.category;
    let origin = format!("(from {})", escape::one_line(id));
    let problem = clip(escape::one_line(lesson.problem), CASE_BYTES);
    let case = format!("- {}", escape::text(&format!("{problem} {origin}")));
    let Some(category) = categories.iter().find(|category| category.name == name) else {
        if categories.len() >= MOST_CATEGORIES {
            return Err(format!("it has {MOST_CATEGORIES} categories, so `{name}` is not added"));
        }
        let roles = researchers_for(name, Some(lesson.reviewer));
        let roles: Vec<_> = roles.iter().map(|role| role.as_str()).collect();
        let section = format!("\n\n## {name} (for {})\n\n{case}", roles.join(", "));
        return Ok(Some(Splice::insert(lines::end(text, text.trim_end().len()), section)));
    };
    // A full category has made its point.
    if category.cases.len() >= MOST_CASES || category.cases.iter().any(|it| it.ends_with(&origin)) {
        return Ok(None);
    }
    let gap = if category.cases.is_empty() { "\n\n" } else { "\n" };
    Ok(Some(Splice::insert(lines::end(text, category.end), format!("{gap}{case}"))))
}

/// For each of the `roles` that the file's `text` has hints for, the part of its prompt that gives them.
pub(crate) fn for_prompts(text: &str, roles: &[Role]) -> Vec<(Role, String)> {
    let mut categories = read(text);
    categories.retain(|category| !category.cases.is_empty());
    categories.sort_by_cached_key(|category| usize::MAX - category.cases.len());
    let mut parts = Vec::new();
    for &role in roles {
        let own = categories.iter().filter(|category| category.researchers.contains(&role));
        let mut rows = String::new();
        for Category { name, cases, .. } in own.take(CATEGORIES_IN_PROMPT) {
            let newest = cases.iter().rev().take(CASES_IN_PROMPT);
            let examples: Vec<_> = newest.map(|case| clip(case.clone(), 2 * CASE_BYTES)).collect();
            rows += &format!(
                "{}\n",
                json!({ "category": name, "cases": cases.len(), "examples": examples })
            );
        }
        if !rows.is_empty() {
            parts.push((
                role,
                format!("{}\n{}", include_str!("prompts/hints.md"), fenced("json", &rows)),
            ));
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(text: &str, id: &str, category: &str, problem: &str) -> String {
        let lesson = Lesson { category, reviewer: Reviewer::Testability, problem };
        Splice::apply(text, Vec::from_iter(addition(text, id, &lesson).unwrap()))
    }

    #[test]
    fn an_entity_counts_once_for_each_category() {
        let mut text = "# Hints\r\n".to_owned();
        for (id, category) in
            [("a_b", "rollback"), ("a_b", "flaky"), ("c", "rollback"), ("a_b", "rollback")]
        {
            text = add(&text, id, category, "No way\n## back.");
        }
        let expected = "# Hints\n\n## rollback (for codebase-analyst, dependency-researcher, devils-advocate)\n\n\
            - No way ## back. (from a_b)\n- No way ## back. (from c)\n\n\
            ## flaky (for test-strategist)\n\n- No way ## back. (from a_b)\n";
        assert_eq!(text, expected.replace('\n', "\r\n"));
    }

    #[test]
    fn the_file_and_the_prompt_stay_small() {
        let mut text = INTRODUCTION.to_owned();
        for category in 0..MOST_CATEGORIES {
            for case in 0..=category.min(MOST_CASES + 1) {
                text = add(&text, &format!("p{case}"), &format!("c{category}"), &"é".repeat(999));
            }
        }
        assert_eq!(read(&text).iter().map(|it| it.cases.len()).max(), Some(MOST_CASES));
        let lesson = Lesson { category: "new", reviewer: Reviewer::Risk, problem: "A" };
        assert!(addition(&text, "p", &lesson).is_err());
        let parts = for_prompts(&text, Role::ALL);
        let [(TestStrategist, part)] = &parts[..] else { panic!("{parts:?}") };
        assert_eq!(part.matches("\"cases\":10").count(), CATEGORIES_IN_PROMPT);
        assert!(part.len() < 3000, "{}", part.len());
    }

    #[test]
    fn a_file_that_people_edited_is_followed() {
        let text = "## Time Zones:\n* Dates are\n  local\n  - a detail\n\n## Tests (UX-Researcher)\n1. None\n\n\
            ## Empty\n\n### time-zones\n+ Again\n";
        let parts = for_prompts(text, Role::ALL);
        assert_eq!(
            parts.iter().map(|(role, _)| *role).collect::<Vec<_>>(),
            [CodebaseAnalyst, UxResearcher]
        );
        let row = r#"{"cases":2,"category":"time-zones","examples":["Again","Dates are local"]}"#;
        assert!(parts[0].1.ends_with(&format!("```json\n{row}\n```\n")), "{}", parts[0].1);
    }

    #[test]
    fn a_category_can_be_for_all() {
        assert_eq!(for_prompts("## Dates (for all)\n- Local\n", Role::ALL).len(), Role::ALL.len());
    }

    #[test]
    fn the_reviewers_are_told_the_usual_categories() {
        let prompt = Reviewer::Risk.prompt("");
        assert!(USUAL_CATEGORIES.iter().all(|(name, _)| prompt.contains(&format!("`{name}`"))));
    }
}
