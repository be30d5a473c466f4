//! plangraph.

fn main() {}
