//! The app's files, embedded as they are. Those that only run on wasm are left out.

// `include_str!` takes only a literal.
macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../app/", $path)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "dialog.js",
    "dom.js",
    "icon.svg",
    "keys.js",
    "morph.js",
    "parts.js",
    "place.js",
    "press.js",
    "refusal.js",
    "route.js",
    "select.js",
    "served.html",
    "served.js",
    "shell.js",
    "styles/base.css",
    "styles/editing.css",
    "styles/graph.css",
    "styles/views.css",
    "toast.js",
    "views/actions.js",
    "views/article.js",
    "views/board.js",
    "views/camera.js",
    "views/completion.js",
    "views/create.js",
    "views/draft.js",
    "views/drawing.js",
    "views/drift.js",
    "views/editor.js",
    "views/filters.js",
    "views/graph.js",
    "views/item.js",
    "views/list.js",
    "views/moving.js",
    "views/overview.js",
    "views/paging.js",
    "views/problems.js",
    "views/requirements.js",
    "views/review.js",
    "views/saving.js",
    "views/source.js",
    "vocabulary.js",
    "writing.js",
];

/// The file at this path in `app`.
pub(crate) fn get(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == path).map(|(_, text)| *text)
}

#[test]
fn whatever_a_module_imports_is_embedded() {
    for (path, text) in FILES {
        for line in text.lines().filter(|line| line.starts_with("import ")) {
            let target = line.split('"').nth(1).unwrap();
            let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            let target = match target.strip_prefix("../") {
                Some(above) => above.to_owned(),
                None => target.replace("./", folder),
            };
            assert!(get(&target).is_some(), "{path} imports {target}");
        }
    }
}
