use std::sync::{Arc, Mutex};

use tch::{Kind, Tensor};

use super::Mode;
use super::autograd::with_backward;

/// A weight `[output, input]` that a loop multiplies by at each step.
///
/// Autograd would write and add a whole gradient for each step, which in the late steps, with few
/// rows, costs more than the products. This one takes a single product over all steps' rows.
#[derive(Debug)]
pub struct Reused {
    /// In the kind of numbers that products use.
    weight: Tensor,
    /// Stands for the weight in the graph, so that autograd reaches it only after all steps.
    stand_in: Tensor,
    /// The input and the output's gradient of each step that autograd has been through.
    steps: Arc<Mutex<(Vec<Tensor>, Vec<Tensor>)>>,
}

impl Reused {
    /// Serves for one forward and one backward pass.
    pub fn new(weight: &Tensor, mode: Mode) -> Self {
        let steps = Arc::<Mutex<(Vec<Tensor>, Vec<Tensor>)>>::default();
        let all_steps = Arc::clone(&steps);
        let zero = Tensor::zeros([], (Kind::Float, weight.device()));
        let stand_in = with_backward(&zero, &[weight], move |_| {
            let (inputs, d_outputs) = &*all_steps.lock().expect("no step panics");
            vec![Tensor::cat(d_outputs, 0).tr().mm(&Tensor::cat(inputs, 0)).to_kind(Kind::Float)]
        });
        Self { weight: weight.detach().to_kind(mode.kind()), stand_in, steps }
    }

    /// From `[rows, input]` to `[rows, output]`.
    pub fn times(&self, rows: &Tensor) -> Tensor {
        let (weight, steps) = (self.weight.shallow_clone(), Arc::clone(&self.steps));
        let (input, zero) = (rows.detach().to_kind(weight.kind()), self.stand_in.detach());
        let output = input.mm(&weight.tr()).to_kind(Kind::Float);
        with_backward(&output, &[rows, &self.stand_in], move |d_output| {
            let d_output = d_output.to_kind(weight.kind());
            let d_rows = d_output.mm(&weight).to_kind(Kind::Float);
            let (inputs, d_outputs) = &mut *steps.lock().expect("no step panics");
            inputs.push(input.shallow_clone());
            d_outputs.push(d_output);
            vec![d_rows, zero.shallow_clone()]
        })
    }
}

#[cfg(test)]
mod tests {
    use tch::Device;

    use super::*;
    use crate::nn::Parameters;

    #[test]
    fn the_gradients_through_a_loop_equal_autograds_own() {
        let mut parameters = Parameters::new(Device::Cpu);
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
