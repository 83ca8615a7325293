//! Tests that need libtorch. They train tiny networks on the sample task.

mod bacon;
mod commands;
mod contract;
mod features;
mod gpu;
mod joint;
mod learnt;
mod nmt;
mod released;
mod released_features;
mod support;
mod transducer;
