//! Bounds on input, far above real use. Past one, that input is refused and the rest stays usable.

/// The size of one file.
pub const FILE_BYTES: usize = 8 << 20;

/// How deep lists and quotes may nest.
pub const NESTING: usize = 100;

/// The number of files in one workspace.
pub const FILES: usize = 200_000;

/// The size of the JSON input of one call.
pub const REQUEST_BYTES: usize = 16 << 20;
