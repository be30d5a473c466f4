//! No text panics the parser or any operation.

#![expect(clippy::disallowed_methods, reason = "the seeds are files")]

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::checks::{self, SEPARATOR};
use crate::generate::{opening, soup};

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_bytes_are_read(mark in "|\u{FEFF}", wide: bool, bytes in vec(any::<u8>(), 0..64)) {
        let mark = if wide { b"\xFF\xFE" } else { mark.as_bytes() };
        checks::run("read", &[mark, &bytes].concat());
    }

    #[test]
    fn every_operation_takes_any_text(opening in opening(), rest in soup(40)) {
        checks::run("read", [opening, &rest].concat().as_bytes());
    }

    #[test]
    fn any_text_renders(opening in opening(), rest in soup(40)) {
        checks::run("render", [opening, &rest].concat().as_bytes());
    }

    #[test]
    fn any_text_is_a_brief_or_a_finding(brief in soup(30), finding in soup(3)) {
        checks::run("research", ["", &brief, &finding].join(SEPARATOR).as_bytes());
    }

    #[test]
    fn any_three_texts_merge(opening in opening(), parts in vec(soup(6), 7)) {
        let [a, b, c, d, e, f, g] = &parts[..] else { unreachable!() };
        let versions = [[a, b, c], [d, b, e], [a, f, g]];
        let versions = versions.map(|[a, b, c]| format!("{opening}{a}{b}{c}"));
        checks::run("merge", versions.join(SEPARATOR).as_bytes());
    }
}

/// Among the seeds are the inputs that fuzzing has found faults with.
#[test]
fn the_seeds_of_the_fuzz_targets_pass() {
    for (name, check) in checks::ALL {
        let folder = format!("{}/../../fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
        for seed in fs::read_dir(folder).unwrap() {
            let path = seed.unwrap().path();
            let input = fs::read(&path).unwrap();
            assert!(std::panic::catch_unwind(|| check(&input)).is_ok(), "{}", path.display());
        }
    }
}
