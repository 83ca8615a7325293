//! Lets the worker and the tests find libtorch without `LD_LIBRARY_PATH`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Ok(libraries) = std::env::var("DEP_TCH_LIBTORCH_LIB") {
        // A RUNPATH, unlike an RPATH, yields to LD_LIBRARY_PATH, by which `evalatin` points the
        // same binary at another machine's runtime.
        println!("cargo::rustc-link-arg=-Wl,--enable-new-dtags,-rpath,{libraries}");
    }
}
