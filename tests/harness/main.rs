//! Tests of the command and the library that need neither the task's data nor libtorch.

mod analysis;
mod claims;
mod docs;
mod download;
mod ensembles;
mod exports;
mod folders;
mod formats;
mod gate;
mod guard;
mod inputs;
mod leaks;
mod manifests;
mod outside;
mod packed;
mod properties;
mod recipes;
mod resume;
mod slurm;
mod submissions;
mod support;
mod sweeps;
mod tag;
mod validate;
