//! Chooses an order of functions that compresses well.
//!
//! gzip finds repeats only within 32 KB, and the copies of a generic function are nearly the same. So each
//! function is followed by the one that shares most with those just before it.

use std::cmp::Reverse;
use std::collections::HashMap;

/// Indexes below this take one byte.
const SHORT_INDEXES: usize = 128;
/// Likeness is measured in shared runs of this many bytes.
const RUN: usize = 6;
/// A run that more functions have says nothing about any of them.
const COMMON: usize = 1000;
/// Over this many bytes, the weight of what came before falls to about a third.
const MEMORY: f32 = 25_000.0;

pub(crate) struct Function<'a> {
    pub code: &'a [u8],
    /// How many places call it.
    pub calls: usize,
}

/// The places of `functions` in their new order. The most called get the short indexes that imports leave.
pub(crate) fn choose(functions: &[Function], imported: usize) -> Vec<usize> {
    let mut popular: Vec<_> = (0..functions.len()).collect();
    popular.sort_by_key(|&function| Reverse(functions[function].calls));
    let rest = popular.split_off(SHORT_INDEXES.saturating_sub(imported).min(popular.len()));
    [chain(functions, popular), chain(functions, rest)].concat()
}

/// A run of bytes.
#[derive(Default)]
struct Run {
    holders: Vec<usize>,
    /// How far into the new order it was last seen.
    seen_at: Option<usize>,
}

/// Orders the functions in `left` so that each is the one most like those before it.
fn chain(functions: &[Function], mut left: Vec<usize>) -> Vec<usize> {
    let mut runs: HashMap<_, Run> = HashMap::new();
    // For each function, the distinct runs that it has.
    let mut held = vec![Vec::new(); functions.len()];
    for &function in &left {
        for bytes in functions[function].code.windows(RUN) {
            let holders = &mut runs.entry(bytes).or_default().holders;
            if holders.last() != Some(&function) {
                holders.push(function);
                held[function].push(bytes);
            }
        }
    }
    let mut order = Vec::new();
    let mut end = 0;
    // For each function, how much it has in common with the last few in `order`.
    let mut shared = vec![0.0_f32; functions.len()];
    loop {
        // The constant keeps a tiny function from winning by one run.
        let likeness = |at: usize| shared[left[at]] / (held[left[at]].len() + 100) as f32;
        let best = (0..left.len()).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
        let Some(next) = best.map(|best| left.swap_remove(best)) else { return order };
        order.push(next);
        let size = functions[next].code.len();
        end += size;
        let kept = remembered(size);
        shared.iter_mut().for_each(|weight| *weight *= kept);
        for bytes in &held[next] {
            let Some(run) = runs.get_mut(bytes).filter(|run| run.holders.len() < COMMON) else {
                continue;
            };
            // Seeing it again only restores what was forgotten, and a rare run says more.
            let forgotten = run.seen_at.replace(end).map_or(1.0, |at| 1.0 - remembered(end - at));
            let weight = forgotten / (run.holders.len() as f32).powf(0.25);
            run.holders.iter().for_each(|&holder| shared[holder] += weight);
        }
    }
}

/// The share of a weight that is left after this many bytes.
fn remembered(bytes: usize) -> f32 {
    (-(bytes as f32) / MEMORY).exp()
}
