use std::sync::{Arc, Mutex};

use tch::{Kind, Tensor};

use super::Mode;
use super::autograd::with_backward;
use super::product::Factor;

/// A weight `[output, input]` that a loop multiplies by at each step.
///
/// Autograd would write and add a whole gradient for each step, which in the late steps, with few
/// rows, costs more than the products. This one takes a single product over all steps' rows.
#[derive(Debug)]
pub struct Reused {
    transposed: Factor,
    /// Stands for the weight in the graph, so that autograd reaches it only after all steps.
    stand_in: Tensor,
    backward: Arc<Mutex<Backward>>,
}

#[derive(Debug)]
struct Backward {
    weight: Factor,
    /// The input and the output's gradient of each step that autograd has been through.
    inputs: Vec<Tensor>,
    d_outputs: Vec<Tensor>,
}

impl Reused {
    /// Serves for one forward and one backward pass.
    pub fn new(weight: &Tensor, mode: Mode) -> Self {
        let kind = mode.kind();
        let backward =
            Backward { weight: Factor::new(weight, kind), inputs: vec![], d_outputs: vec![] };
        let backward = Arc::new(Mutex::new(backward));
        let of_all_steps = Arc::clone(&backward);
        let zero = Tensor::zeros([], (Kind::Float, weight.device()));
        let stand_in = with_backward(&zero, &[weight], move |_| {
            let Backward { inputs, d_outputs, .. } = &*of_all_steps.lock().expect("no step panics");
            vec![
                Factor::new(&Tensor::cat(inputs, 0), kind)
                    .left_matmul(&Tensor::cat(d_outputs, 0).tr()),
            ]
        });
        Self { transposed: Factor::new(&weight.tr(), kind), stand_in, backward }
    }

    /// From `[rows, input]` to `[rows, output]`.
    pub fn times(&self, rows: &Tensor) -> Tensor {
        let input = rows.detach();
        let zero = self.stand_in.detach();
        let backward = Arc::clone(&self.backward);
        with_backward(
            &self.transposed.left_matmul(&input),
            &[rows, &self.stand_in],
            move |d_output| {
                let Backward { weight, inputs, d_outputs } =
                    &mut *backward.lock().expect("no step panics");
                inputs.push(input.shallow_clone());
                d_outputs.push(d_output.shallow_clone());
                vec![weight.left_matmul(d_output), zero.shallow_clone()]
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use evalatin::runtime::Backend;

    use super::*;
    use crate::nn::Parameters;

    #[test]
    fn the_gradients_through_a_loop_equal_autograds_own() {
        let mut parameters = Parameters::new(Backend::Cpu);
        let [weight, start] = ["weight", "start"].map(|name| parameters.uniform(name, &[4, 4], 1));
        let gradients = |times: &dyn Fn(&Tensor) -> Tensor| {
            let step = |state: Tensor, rows| times(&state.narrow(0, 0, rows)).tanh();
            let loss = [4, 3, 1].into_iter().fold(start.shallow_clone(), step).sum(Kind::Float);
            Tensor::cat(&Tensor::run_backward(&[loss], &[&weight, &start], false, false), 0)
        };
        let reused = Reused::new(&weight, Mode::Evaluate);
        let theirs = gradients(&|rows| rows.mm(&weight.tr()));
        assert!(gradients(&|rows| reused.times(rows)).allclose(&theirs, 1e-5, 1e-6, false));
    }
}
