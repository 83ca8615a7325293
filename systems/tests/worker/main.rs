//! Tests that need libtorch. They train tiny networks on the sample task.

mod commands;
mod systems;
