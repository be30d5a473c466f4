//! Properties of the core on generated input. The seed is fixed, so every run is the same.
//!
//! For a longer search: `PROPTEST_CASES=100000 cargo test -p plan-core --test properties`.

mod adr;
mod any_text;
mod backlog;
mod checks;
mod content;
mod criteria;
mod dialects;
mod edits;
mod endings;
mod generate;
mod limits;
mod merges;
mod openspec;
mod task_list;

use proptest::test_runner::{Config, RngSeed};

fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
