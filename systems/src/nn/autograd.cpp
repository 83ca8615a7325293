// A node of libtorch's autograd graph whose backward pass is a Rust closure. See autograd.rs.

#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/functions/utils.h>

namespace {

using torch::autograd::variable_list;

// Points each of `results` at the gradient of one input. The closure owns those tensors.
using Call = void (*)(void *closure, at::Tensor *gradient, const at::Tensor **results);
using Drop = void (*)(void *closure);

struct ClosureNode final : torch::autograd::Node {
    ClosureNode(void *closure, Call call, Drop drop) : closure(closure, drop), call(call) {}

    variable_list apply(variable_list &&gradients) override {
        std::vector<const at::Tensor *> results(num_outputs());
        call(closure.get(), &gradients[0], results.data());
        variable_list handles;
        for (const at::Tensor *result : results) handles.push_back(*result);
        return handles;
    }

    std::unique_ptr<void, Drop> closure;
    Call call;
};

}  // namespace

extern "C" void evalatin_set_backward(const at::Tensor *output, const at::Tensor *const *inputs,
                                      size_t count, void *closure, Call call, Drop drop) noexcept {
    auto node = std::make_shared<ClosureNode>(closure, call, drop);
    variable_list variables;
    for (size_t index = 0; index < count; index++) variables.push_back(*inputs[index]);
    if (torch::autograd::compute_requires_grad(variables)) {
        node->set_next_edges(torch::autograd::collect_next_edges(variables));
        torch::autograd::set_history(*output, node);
    }
}

extern "C" bool evalatin_is_recording() noexcept { return at::GradMode::is_enabled(); }
