//! Under the fuzzer, plan-core itself holds every skimmed outline to the full parser's.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    plan_core::Workspace::from_files([("plan/a.md", input)]).unwrap();
});
