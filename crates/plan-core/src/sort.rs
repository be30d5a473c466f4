//! Stable sorting that is compiled once.
//!
//! The standard library's sorts are compiled again for every type and closure, at several kilobytes each,
//! and the browser has to download them all. These sort positions instead, through one copy.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// Sorts items that compare as they are.
pub(crate) fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

/// Sorts by a key, which is computed once for each item.
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    arrange(items, order(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
}

/// Sorts by a comparison.
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    arrange(items, order);
}

/// The items in order, each once.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    ascending(&mut items);
    items.dedup();
    items
}

/// As `collect`, which would bring a sort of its own. The last of a repeated key wins.
pub(crate) fn map<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

/// The positions up to `count`, in order.
#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<_> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

fn arrange<T>(items: &mut [T], order: Vec<usize>) {
    permute(order, &mut |a, b| items.swap(a, b));
}

/// Brings what is at `order[i]` to `i`, one cycle at a time.
#[inline(never)]
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut order[at], at);
            if from == start || from == at {
                break;
            }
            swap(at, from);
            at = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_agrees_with_the_standard_stable_sort(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0 % 8);
            super::by_key(&mut items, |item| item.0 % 8);
            prop_assert_eq!(&items, &expected);
            expected.sort();
            super::ascending(&mut items);
            prop_assert_eq!(items, expected);
        }
    }
}
