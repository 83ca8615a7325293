// The kernel that libtorch's own LSTM cell launches on a GPU, which tch does not bind. See stepper.rs.

#include <ATen/ops/_thnn_fused_lstm_cell.h>

extern "C" void evalatin_fused_cell(const at::Tensor *of_input, const at::Tensor *of_state,
                                    const at::Tensor *cell, at::Tensor *new_hidden,
                                    at::Tensor *new_cell) noexcept {
    auto results = at::_thnn_fused_lstm_cell(*of_input, *of_state, *cell);
    *new_hidden = std::get<0>(results);
    *new_cell = std::get<1>(results);
}
