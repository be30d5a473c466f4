//! Sets the linker flags that a Node addon needs.

fn main() {
    // On Windows the addon finds Node's functions when it is loaded. With MinGW, `setup` would still
    // ask for a libnode.dll to link against.
    if !std::env::var("TARGET").is_ok_and(|target| target.ends_with("windows-gnu")) {
        napi_build::setup();
    }
}
