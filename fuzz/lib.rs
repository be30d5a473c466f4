//! The checks live with the property tests, which run them and their seeds on every `cargo test`.

#[path = "../crates/plan-core/tests/properties/checks/mod.rs"]
mod checks;

/// Panics if `input` fails the check of this name.
pub fn check(name: &str, input: &[u8]) {
    checks::run(name, input);
}
