//! The archives of the command and of the C library, and the checksums of all packages.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::native::Built;
use super::{VERSION, copy_into, dist, files, notices};
use crate::shell::{self, fresh_dir, root, run};

/// Makes `dist/plan-VERSION-PLATFORM.tar.gz`.
pub(super) fn command(built: &Built) -> Result<()> {
    archive("plan", built, |out| {
        copy_into(out, &built.command())?;
        notices::write(&["plan-cli"], built.platform.target, out)
    })
}

/// Makes `dist/libplangraph-VERSION-PLATFORM.tar.gz`. For this machine, `dist/c` has the same files.
pub(super) fn c_library(built: &Built) -> Result<()> {
    if built.is_for_host {
        let out = fresh_dir(dist().join("c"))?;
        copy_into(&out, &root().join("LICENSE"))?;
        lay_out_prefix(built, &out)?;
    }
    archive("libplangraph", built, |out| lay_out_prefix(built, out))
}

/// Lays out the C library like an installation prefix.
fn lay_out_prefix(built: &Built, out: &Path) -> Result<()> {
    let ffi = root().join("crates/plan-ffi");
    copy_into(&out.join("include"), &ffi.join("include/plan.h"))?;
    for library in built.c_libraries() {
        copy_into(&out.join("lib"), &library)?;
    }
    notices::write(&["plan-ffi"], built.platform.target, out)?;
    // These are the system's libraries that a static link needs.
    let system_libraries = match built.platform.os {
        "win32" => "-lntdll -luserenv -lws2_32 -ldbghelp",
        "darwin" => "-framework CoreFoundation -framework CoreServices",
        _ => "-lpthread -ldl -lm",
    };
    let config = fs::read_to_string(ffi.join("plangraph.pc.in"))?
        .replace("@VERSION@", VERSION)
        .replace("@SYSTEM_LIBRARIES@", system_libraries);
    Ok(fs::write(fresh_dir(out.join("lib/pkgconfig"))?.join("plangraph.pc"), config)?)
}

/// Packs one folder, which has the licence and whatever `fill` puts there.
fn archive(name: &str, built: &Built, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let name = format!("{name}-{VERSION}-{}", built.platform.name());
    let folder = fresh_dir(dist().join(&name))?;
    copy_into(&folder, &root().join("LICENSE"))?;
    fill(&folder)?;
    run(shell::command(&format!("tar -czf {name}.tar.gz {name}")).current_dir(dist()))?;
    Ok(fs::remove_dir_all(folder)?)
}

/// Writes `dist/SHA256SUMS`, as `sha256sum --check` reads it.
pub(super) fn write_checksums() -> Result<()> {
    let mut list = String::new();
    for path in files(&dist(), &[".tar.gz", ".tgz", ".vsix"])? {
        let name = path.file_name().context("a file has a name")?;
        let digest = Sha256::digest(fs::read(&path)?);
        list += &format!("{digest:x}  {}\n", name.display());
    }
    Ok(fs::write(dist().join("SHA256SUMS"), list)?)
}
