//! Tells the plan's own files, prose and noise from code.

use crate::format::Config;
use crate::text::path;

/// Folders of what a tool wrote, what was copied in, and what tests only read.
const NOISE_FOLDERS: &str = "node_modules vendor third_party dist generated __generated__ \
    fixtures __fixtures__ testdata snapshots __snapshots__";

const NOISE_ENDINGS: &str = ".lock .lockb -lock.json -lock.yaml go.sum .min.js .min.css .map .snap \
    .svg .log .csv .tsv .jsonl .patch .diff .pb.go _pb2.py";

const PROSE_ENDINGS: &str = ".md .mdx .mdc .mdoc .markdown .rst .adoc .txt";

/// Where `drift --accept` keeps its records.
const ACCEPTED_DRIFT: &str = ".plan-drift";

/// Whether a file is part of the plan, or was before its folder moved.
pub(super) fn is_plan(config: &Config, file: &str) -> bool {
    let holds_it = |folder: &str| !folder.is_empty() && path::relative(file, folder).is_some();
    config.folders().any(holds_it)
        || config.reads(file)
        || file == Config::FILE
        || holds_it(ACCEPTED_DRIFT)
        || path::is_markdown(file) && config.id_in_name(file).is_some()
}

/// Whether the lines of a file outside the plan count as code that people wrote.
pub(super) fn is_code(file: &str) -> bool {
    !has_ending(file, PROSE_ENDINGS) && !is_noise(file)
}

pub(super) fn is_noise(file: &str) -> bool {
    let is_noisy = |folder: &str| NOISE_FOLDERS.split(' ').any(|noisy| noisy == folder);
    path::parent(file).split('/').any(is_noisy)
        || has_ending(file, NOISE_ENDINGS)
        || path::file_name(file).contains(".generated.")
}

fn has_ending(file: &str, endings: &str) -> bool {
    let file = file.to_ascii_lowercase();
    endings.split(' ').any(|ending| file.ends_with(ending))
}
