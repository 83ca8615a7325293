//! Compiles the bridges to libtorch's switches, autograd, observers and fused cell, and lets the worker
//! and the tests find libtorch without `LD_LIBRARY_PATH`.

use std::env;

const BRIDGES: [&str; 5] = [
    "src/old_libstdcxx.cpp",
    "src/nn/arithmetic.cpp",
    "src/nn/autograd.cpp",
    "src/nn/counter.cpp",
    "src/nn/lstm/fused.cpp",
];

fn main() {
    BRIDGES.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    let libraries = env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys has found libtorch");
    let mut bridge = cc::Build::new();
    bridge.cpp(true).std("c++17").flag(format!("-isystem{libraries}/../include"));
    // Otherwise the linker takes the functions of `old_libstdcxx.cpp` from this machine's library.
    bridge.link_lib_modifier("+whole-archive");
    bridge.files(BRIDGES).compile("bridges");
    // A RUNPATH, unlike an RPATH, yields to LD_LIBRARY_PATH, by which `evalatin` points the same
    // binary at another machine's runtime.
    println!("cargo::rustc-link-arg=-Wl,--enable-new-dtags,-rpath,{libraries}");
}
