// Switches of libtorch that tch does not bind. See arithmetic.rs.

#include <ATen/Context.h>

extern "C" void evalatin_make_arithmetic_exact() noexcept {
    at::Context &context = at::globalContext();
    context.setAllowTF32CuDNN(false);
    context.setAllowTF32CuBLAS(false);
    context.setDeterministicCuDNN(true);
    // An operation without a deterministic kernel then warns, and does not end the run.
    const bool warn_only = true;
    context.setDeterministicAlgorithms(true, warn_only);
    // That mode would also fill each new tensor with NaN, at the cost of a launch.
    context.setDeterministicFillUninitializedMemory(false);
}

extern "C" bool evalatin_is_arithmetic_exact() noexcept {
    const at::Context &context = at::globalContext();
    return !context.allowTF32CuDNN() && !context.allowTF32CuBLAS() && context.deterministicAlgorithms();
}
