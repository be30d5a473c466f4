//! plangraph.
