#![no_main]

#[path = "../../crates/plan-import/tests/properties/check.rs"]
mod check;

libfuzzer_sys::fuzz_target!(|input: &[u8]| check::check(input));
