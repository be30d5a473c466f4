//! Finds which headings, items and bold lines are a plan's steps.
//!
//! Each part of the plan offers what it has, with the evidence for it. Only the offers with the best
//! evidence count, since a plan often tells its work twice, as an outline and in full.

use super::landmarks::{Landmark, has_number};
use super::part::{Part, is_named, is_named_among_plain, may_hold_steps};
use super::spelling::{self, Topic, Unit, VERBS};
use crate::model::Entity;
use crate::schema::SectionRole;
use crate::text::Span;

/// A landmark that is a step.
pub(super) struct Found<'a> {
    pub landmark: &'a Landmark<'a>,
    /// The headings that it stands under, the outermost first.
    pub groups: Vec<&'a Landmark<'a>>,
}

/// Why something is taken for steps, the weakest reason first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Numbered headings that mostly start with a verb.
    Verbs,
    /// A numbered list under a name for steps, or boxes under a solution.
    List,
    /// "Step 1" or "Phase 1" under a heading that is not in the table.
    StrayHeadings,
    SolutionHeadings,
    /// Boxes under a name for steps, or any list under Steps itself.
    Checklist,
    /// Phases, or numbered headings under a name for steps.
    Headings,
    /// Tasks or units that follow a heading such as Context, with none of their own above them.
    StrayTasks,
    /// Tasks, steps or units that are called so.
    Named,
    Progress,
}

/// What the headings above a part say about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    Steps,
    Solution,
    Unknown,
    Aside,
}

pub(super) fn steps<'a>(entity: &'a Entity, landmarks: &'a [Landmark<'a>]) -> Vec<Found<'a>> {
    let mut steps = Search::run(entity, landmarks).best;
    // A chapter such as "Design" that holds all the steps is no group of them.
    let outermost = |step: &Found| Some(step.groups.first()?.line.start);
    let chapter = steps.first().and_then(|step| step.groups.first());
    let chapter =
        chapter.filter(|heading| heading.numbered.is_none()).map(|heading| heading.line.start);
    if chapter.is_some() && steps.iter().all(|step| outermost(step) == chapter) {
        for step in &mut steps {
            step.groups.remove(0);
        }
    }
    steps
}

/// The first line of the last offer that is not among the plan's steps.
///
/// Whether it tells those again or goes on from them cannot be told. `is_list` says that the steps are
/// the list under Steps, so that each of our own sections holds what its name says.
pub(super) fn uncounted(entity: &Entity, landmarks: &[Landmark], is_list: bool) -> Option<Span> {
    let search = Search::run(entity, landmarks);
    // A Progress list is there to tell the work again.
    if search.evidence == Evidence::Progress && !is_list {
        return None;
    }
    let mut last = 0..0;
    for Landmark { line, .. } in search.firsts {
        let is_step = entity.steps.binary_search_by_key(&line.start, |s| s.span.start).is_ok();
        let role = entity.section_at(line.start).and_then(|section| section.role);
        let is_counted = is_step || is_list && role.is_some();
        if !is_counted && line.end > last.end {
            last = line.clone();
        }
    }
    (!last.is_empty()).then_some(last)
}

struct Search<'a> {
    entity: &'a Entity,
    text: &'a str,
    evidence: Evidence,
    best: Vec<Found<'a>>,
    /// Where each offer starts that has more for it than its numbers.
    firsts: Vec<&'a Landmark<'a>>,
}

/// The headings that a step would stand under, the outermost first.
type Groups<'g, 'a> = &'g [&'a Landmark<'a>];

impl<'a> Search<'a> {
    fn run(entity: &'a Entity, landmarks: &'a [Landmark<'a>]) -> Self {
        let text = &entity.source.text;
        let evidence = Evidence::Verbs;
        let mut search = Self { entity, text, evidence, best: Vec::new(), firsts: Vec::new() };
        search.visit(&Part::new(None, landmarks), Place::Top, &[]);
        search
    }

    fn offer(&mut self, evidence: Evidence, steps: Vec<Found<'a>>) {
        let Some(first) = steps.first() else { return };
        if !matches!(evidence, Evidence::Verbs | Evidence::SolutionHeadings) {
            self.firsts.push(first.landmark);
        }
        if evidence < self.evidence {
            return;
        }
        if evidence > self.evidence {
            self.evidence = evidence;
            self.best.clear();
        }
        self.best.extend(steps);
    }

    /// Looks through a part that is no step itself.
    fn visit(&mut self, part: &Part<'a>, above: Place, groups: Groups<'_, 'a>) {
        if part.topic() == Some(Topic::Progress) {
            let boxes = self.gather(part, &[], &|landmark| self.is_box(landmark));
            if !boxes.is_empty() {
                return self.offer(Evidence::Progress, boxes);
            }
        }
        let place = match part.topic() {
            _ if above == Place::Aside => Place::Aside,
            Some(Topic::Steps) => Place::Steps,
            Some(Topic::Solution) => Place::Solution,
            Some(Topic::Files(_)) => Place::Unknown,
            Some(_) => Place::Aside,
            None if above == Place::Top && part.heading.is_some() => Place::Unknown,
            None => above,
        };
        let mut groups = groups.to_vec();
        groups.extend(part.heading.filter(|heading| heading.topic.is_none()));

        let is_step = |inner: &&Part| match inner.unit() {
            Some(Unit::Bare) => matches!(place, Place::Steps | Place::Solution),
            Some(Unit::Task | Unit::Whole) => true,
            unit => unit.is_some() && place != Place::Aside,
        };
        if place != Place::Aside {
            self.offer_own(part, place, &groups);
        }
        self.offer_headings(&Vec::from_iter(part.parts.iter().filter(is_step)), place, &groups);
        if matches!(place, Place::Top | Place::Unknown) && part.topic().is_none() {
            self.offer_by_verbs(part, &groups);
        }
        for inner in part.parts.iter().filter(|inner| !is_step(inner)) {
            self.visit(inner, place, &groups);
        }
    }

    /// Offers the items and lines that stand right under the heading of `part`.
    fn offer_own(&mut self, part: &Part<'a>, place: Place, groups: Groups<'_, 'a>) {
        let is_for_steps = matches!(place, Place::Steps | Place::Solution);
        let mut named = self.pick(part, groups, &|landmark| {
            let stands_out = self.is_box(landmark) || landmark.item().is_none();
            is_named(landmark) && (is_for_steps || stands_out && place == Place::Top)
        });
        // A unit is a step whatever it holds, and a task only if it holds none.
        let has = |unit| named.iter().any(|step| step.landmark.unit() == Some(unit));
        let smallest = [Unit::Whole, Unit::Step, Unit::Task].into_iter().find(|&unit| has(unit));
        named.retain(|step| step.landmark.unit() == smallest);
        let is_whole_list_steps = is_for_steps && self.has_mixed_list(part);
        if !named.is_empty() && !is_whole_list_steps {
            return self.offer(Evidence::Named, named);
        }
        let section = part.heading.and_then(|heading| self.entity.section_at(heading.line.start));
        let is_under_steps =
            section.is_some_and(|section| section.role == Some(SectionRole::Steps));
        let is_steps = part.topic() == Some(Topic::Steps);
        let numbered = self.pick(part, groups, &|landmark| self.is_numbered_item(landmark));
        if is_under_steps && is_steps && numbered.is_empty() && part.parts.is_empty() {
            let is_plain = |landmark: &Landmark| {
                landmark.outer_item().is_some()
                    && landmark.topic.is_none()
                    && landmark.under.is_none()
            };
            let mut end = 0;
            let mut items = self.pick(part, groups, &is_plain);
            items.retain(|found| {
                let is_outer = found.landmark.line.start >= end;
                end = end.max(found.landmark.item().map_or(0, |item| item.span.end));
                is_outer
            });
            return self.offer(Evidence::Checklist, items);
        }
        let boxes = self.pick(part, groups, &|landmark| self.is_box(landmark));
        if place == Place::Steps && self.has_bullet(&boxes) {
            self.offer(Evidence::Checklist, boxes);
        } else if place == Place::Steps && is_under_steps {
            self.offer(Evidence::Checklist, numbered);
        } else if place == Place::Steps && is_steps {
            self.offer(Evidence::List, numbered);
        } else if is_for_steps || place == Place::Top && part.parts.is_empty() {
            self.offer(Evidence::List, boxes);
        }
    }

    fn offer_headings(&mut self, headings: &[&Part<'a>], place: Place, groups: Groups<'_, 'a>) {
        let steps = self.expand(headings, groups);
        let has = |wanted: &[Unit]| {
            let units = steps.iter().map(|found| found.landmark.unit());
            let mut units = units.chain(headings.iter().map(|part| part.unit())).flatten();
            units.any(|unit| wanted.contains(&unit))
        };
        let evidence = if place == Place::Aside {
            Evidence::StrayTasks
        } else if has(&[Unit::Task, Unit::Whole]) {
            Evidence::Named
        } else if place == Place::Unknown {
            // An algorithm has phases too.
            let are_only_phases =
                steps.iter().all(|step| step.landmark.unit() == Some(Unit::Phase));
            if are_only_phases && !self.mostly_start_with_verb(headings) {
                return;
            }
            Evidence::StrayHeadings
        } else if has(&[Unit::Step]) {
            Evidence::Named
        } else if place == Place::Solution && !has(&[Unit::Phase]) {
            Evidence::SolutionHeadings
        } else {
            Evidence::Headings
        };
        self.offer(evidence, steps);
    }

    fn offer_by_verbs(&mut self, part: &Part<'a>, groups: Groups<'_, 'a>) {
        let mut chapters = Vec::from_iter(part.parts.iter());
        chapters.retain(|inner| {
            inner.unit() == Some(Unit::Bare)
                && (may_hold_steps(inner.topic()) || self.starts_with_verb(inner))
        });
        if self.mostly_start_with_verb(&chapters) {
            let steps = self.expand(&chapters, groups);
            self.offer(Evidence::Verbs, steps);
        }
    }

    fn mostly_start_with_verb(&self, headings: &[&Part]) -> bool {
        let with_verb = headings.iter().filter(|part| self.starts_with_verb(part)).count();
        with_verb >= 2 && 2 * with_verb > headings.len()
    }

    fn starts_with_verb(&self, part: &Part) -> bool {
        let numbered = part.heading.and_then(|heading| heading.numbered.as_ref());
        let words = numbered.map_or("", |numbered| &self.text[numbered.words.clone()]);
        spelling::is_among(words.split(' ').next().unwrap_or_default(), VERBS)
    }

    /// The steps of numbered headings that stand side by side: what each holds, or else itself.
    fn expand(&self, headings: &[&Part<'a>], groups: Groups<'_, 'a>) -> Vec<Found<'a>> {
        let mut contents = Vec::new();
        let mut groups = groups.to_vec();
        let depth = groups.len();
        for (index, part) in headings.iter().enumerate() {
            let Some(heading) = part.heading else { continue };
            if heading.unit() == Some(Unit::Phase) {
                groups.truncate(depth);
                // A phase may be headed at the same level as the tasks that follow it.
                let next = headings.get(index + 1).and_then(|next| next.unit());
                if matches!(next, Some(Unit::Task | Unit::Step | Unit::Whole))
                    && part.parts.is_empty()
                {
                    groups.push(heading);
                    continue;
                }
            }
            let inside = [&groups[..], &[heading]].concat();
            let mut sure = Vec::new();
            let mut list = Vec::new();
            if heading.unit() != Some(Unit::Whole) {
                sure = self.numbered_within(part, &inside);
                list = self.gather(part, &inside, &|landmark| self.is_numbered_item(landmark));
                if sure.is_empty() {
                    sure = self.gather(part, &inside, &|landmark| self.is_box(landmark));
                    if !sure.is_empty() && !self.has_bullet(&sure) {
                        sure = std::mem::take(&mut list);
                    }
                }
            }
            contents.push((Found { landmark: heading, groups: groups.clone() }, sure, list));
        }
        // A list that only some phases have explains something, and is not how the plan is told.
        let are_lists_steps = contents.iter().all(|(itself, sure, list)| {
            itself.landmark.unit() == Some(Unit::Phase) && !(sure.is_empty() && list.is_empty())
        });
        let mut steps = Vec::new();
        for (itself, sure, list) in contents {
            if !sure.is_empty() {
                steps.extend(sure);
            } else if are_lists_steps {
                steps.extend(list);
            } else {
                steps.push(itself);
            }
        }
        steps
    }

    /// The steps that subheadings, bold lines and items such as "Step 2" give a numbered heading.
    fn numbered_within(&self, part: &Part<'a>, groups: Groups<'_, 'a>) -> Vec<Found<'a>> {
        let mut steps = self.pick(part, groups, &|landmark| {
            is_named(landmark) && (landmark.unit() == Some(Unit::Step) || self.is_box(landmark))
        });
        if self.has_mixed_list(part) {
            let boxes = self.pick(part, groups, &|landmark| self.is_box(landmark));
            if boxes.len() > steps.len() {
                steps = boxes;
            }
        }
        let (headings, others): (Vec<_>, Vec<_>) =
            part.parts.iter().partition(|inner| inner.unit().is_some());
        steps.extend(self.expand(&headings, groups));
        for inner in others.into_iter().filter(|inner| may_hold_steps(inner.topic())) {
            steps.extend(self.numbered_within(inner, groups));
        }
        steps
    }

    /// The landmarks that fit, in `part` and under those of its subheadings that may hold steps.
    fn gather(
        &self,
        part: &Part<'a>,
        groups: Groups<'_, 'a>,
        fits: &dyn Fn(&Landmark) -> bool,
    ) -> Vec<Found<'a>> {
        let mut steps = self.pick(part, groups, fits);
        for inner in part.parts.iter().filter(|inner| may_hold_steps(inner.topic())) {
            let mut groups = groups.to_vec();
            groups.extend(inner.heading.filter(|heading| heading.topic.is_none()));
            steps.extend(self.gather(inner, &groups, fits));
        }
        steps
    }

    /// The landmarks that fit, right under the heading of `part`.
    fn pick(
        &self,
        part: &Part<'a>,
        groups: Groups<'_, 'a>,
        fits: &dyn Fn(&Landmark) -> bool,
    ) -> Vec<Found<'a>> {
        let fitting = part.own.iter().filter(|landmark| fits(landmark));
        fitting.map(|landmark| Found { landmark, groups: groups.to_vec() }).collect()
    }

    /// Whether it is an item with a box, and no criterion or test by the label above it.
    fn is_box(&self, landmark: &Landmark) -> bool {
        use Topic::{Checks, Criteria, Expected, Requirements, Tests};
        landmark.outer_item().is_some_and(|item| item.mark(self.text).is_some())
            && !matches!(landmark.under, Some(Criteria | Requirements | Checks | Tests | Expected))
    }

    fn is_numbered_item(&self, landmark: &Landmark) -> bool {
        landmark.outer_item().is_some_and(|item| has_number(self.text, item))
            && may_hold_steps(landmark.under)
    }

    fn has_mixed_list(&self, part: &Part<'a>) -> bool {
        is_named_among_plain(self.text, &Vec::from_iter(part.own))
    }

    fn has_bullet(&self, steps: &[Found]) -> bool {
        steps
            .iter()
            .filter_map(|step| step.landmark.item())
            .any(|item| !has_number(self.text, item))
    }
}
