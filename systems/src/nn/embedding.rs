use evalatin::runtime::Backend;
use tch::Tensor;

/// Some rows of a large embedding table. On a CPU their gradient is sparse; on a GPU, gathering a
/// sparse one would make each step wait for the host.
pub fn embedded(table: &Tensor, rows: &Tensor, backend: Backend) -> Tensor {
    let padding_row = -1;
    let scale_by_frequency = false;
    let sparse = backend == Backend::Cpu;
    Tensor::embedding(table, rows, padding_row, scale_by_frequency, sparse)
}
