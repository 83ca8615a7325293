//! Compiles the bridge to libtorch's autograd, and lets the worker and the tests find libtorch
//! without `LD_LIBRARY_PATH`.

use std::env;

const BRIDGE: &str = "src/nn/autograd.cpp";

fn main() {
    println!("cargo::rerun-if-changed={BRIDGE}");
    let libraries = env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys has found libtorch");
    let mut bridge = cc::Build::new();
    bridge.cpp(true).std("c++17").flag(format!("-isystem{libraries}/../include"));
    bridge.file(BRIDGE).compile("autograd");
    // A RUNPATH, unlike an RPATH, yields to LD_LIBRARY_PATH, by which `evalatin` points the same
    // binary at another machine's runtime.
    println!("cargo::rustc-link-arg=-Wl,--enable-new-dtags,-rpath,{libraries}");
}
