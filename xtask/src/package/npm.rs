//! Lays out the npm packages, and packs them.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use super::native::Built;
use super::platform::{PLATFORMS, Platform};
use super::{VERSION, copy, copy_into, dist, files, notices};
use crate::setup;
use crate::shell::{command, fresh_dir, root, run, target};

/// Packs @plangraph/`name`, and its optional package for one platform, which holds `source` as `file`.
pub(super) fn pack_native(name: &str, built: &Built, source: &Path, file: &str) -> Result<()> {
    let platform = built.platform;
    let package_for = |platform: &Platform| format!("@plangraph/{name}-{}", platform.name());

    // From here Node finds it for the package in `dist`, which then works without being installed.
    let out = fresh_dir(dist().join("node_modules").join(package_for(platform)))?;
    copy(source, &out.join(file))?;
    notices::write(&[&format!("plan-{name}")], platform.target, &out)?;
    let about = format!("The native part of @plangraph/{name} for {}", platform.name());
    let mut manifest = json!({
        "name": package_for(platform),
        "version": VERSION,
        "description": about,
        "license": "MIT",
        "os": [platform.os],
        "cpu": [platform.cpu],
        // Yarn would otherwise leave it in a zip file, from which it cannot run.
        "preferUnplugged": true,
    });
    if let Some(libc) = platform.libc {
        manifest["libc"] = json!([libc]);
    }
    fs::write(out.join("package.json"), format!("{manifest:#}\n"))?;
    fs::write(out.join("README.md"), format!("{about}. Install that package, not this one.\n"))?;
    pack(&out)?;

    // `npm ci` fails unless it can find every optional package, and a build for this machine makes only one.
    let offered = if built.is_for_host { std::slice::from_ref(platform) } else { &PLATFORMS };
    let optional: Map<_, _> =
        offered.iter().map(|platform| (package_for(platform), VERSION.into())).collect();
    pack_sources(name, &fresh_dir(dist().join(name))?, json!({ "optionalDependencies": optional }))
}

/// Adds the JavaScript, its types and the rest of the package in `bindings/NAME` to `out`, and packs it.
pub(super) fn pack_sources(name: &str, out: &Path, extra_fields: Value) -> Result<()> {
    setup::npm()?;
    let (source_folders, manual): (&[&str], _) = match name {
        "cli" => (&["cli", "native"], "install.md"),
        "node" => (&["node", "native", "shared"], "node.md"),
        _ => (&["web", "shared"], "web.md"),
    };
    let is_library = name != "cli";
    let bindings = root().join("bindings");
    write_manifest(&bindings.join(name), out, extra_fields)?;

    // The manifest beside the sources tells tsc whether to write ESM or CommonJS. The `tsc` step of
    // the tests checks the types.
    let sources = fresh_dir(target().join("npm-sources").join(name))?;
    copy_into(&sources, &out.join("package.json"))?;
    let mut tsc = command("node_modules/.bin/tsc --ignoreConfig --noCheck");
    tsc.args(["--target", "ES2022", "--module", "NodeNext", "--outDir"]).arg(out);
    if is_library {
        tsc.arg("--declaration");
    }
    for folder in source_folders {
        for file in files(&bindings.join(folder), &[".ts"])? {
            tsc.arg(copy_into(&sources, &file)?);
        }
    }
    run(&mut tsc)?;

    if is_library {
        for schema in files(&root().join("schemas"), &[".json"])? {
            copy_into(&out.join("schemas"), &schema)?;
        }
    }
    copy(&root().join("docs").join(manual), &out.join("README.md"))?;
    pack(out)
}

fn pack(folder: &Path) -> Result<()> {
    copy_into(folder, &root().join("LICENSE"))?;
    run(command("npm pack --loglevel=warn --pack-destination").arg(dist()).current_dir(folder))
}

/// Writes `out/package.json`: the manifest in `own`, with the version and the `extra_fields`.
///
/// They are added to its text, since a `Value` sorts its keys and the order within `exports` matters.
pub(super) fn write_manifest(own: &Path, out: &Path, extra_fields: Value) -> Result<()> {
    let text = fs::read_to_string(own.join("manifest.json"))?;
    let (Some(start), Value::Object(mut fields)) =
        (text.trim_end().strip_suffix('}'), extra_fields)
    else {
        bail!("the manifest in {} is not an object", own.display());
    };
    fields.insert("version".into(), VERSION.into());
    let added = format!("{:#}", Value::Object(fields));
    let manifest = format!("{},{}\n", start.trim_end(), added.trim_start_matches('{'));
    Ok(fs::write(out.join("package.json"), manifest)?)
}
