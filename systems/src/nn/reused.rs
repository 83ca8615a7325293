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
    bias: Option<Tensor>,
    /// Stands for the weight and the bias in the graph, so that autograd reaches them only after all steps.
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
    pub fn new(weight: &Tensor, bias: Option<Tensor>, mode: Mode) -> Self {
        let kind = mode.kind();
        let backward =
            Backward { weight: Factor::new(weight, kind), inputs: vec![], d_outputs: vec![] };
        let backward = Arc::new(Mutex::new(backward));
        let of_all_steps = Arc::clone(&backward);
        let has_bias = bias.is_some();
        let parameters = Vec::from_iter([weight].into_iter().chain(&bias));
        // Nothing reads its value.
        let nothing = Tensor::empty([], (Kind::Float, weight.device()));
        let stand_in = with_backward(&nothing, &parameters, move |_| {
            let Backward { inputs, d_outputs, .. } = &*of_all_steps.lock().expect("no step panics");
            let [inputs, d_outputs] = [inputs, d_outputs].map(|steps| joined(steps));
            let d_weight = Factor::new(&inputs, kind).left_matmul(&d_outputs.tr());
            let d_bias = has_bias.then(|| d_outputs.sum_dim_intlist(0, false, Kind::Float));
            [d_weight].into_iter().chain(d_bias).collect()
        });
        Self { transposed: Factor::new(&weight.tr(), kind), bias, stand_in, backward }
    }

    /// From `[rows, input]` to `[rows, output]`.
    pub fn times(&self, rows: &Tensor) -> Tensor {
        self.product(rows, None)
    }

    /// The same plus `[rows, output]`, for a weight without a bias.
    pub fn times_plus(&self, rows: &Tensor, addend: &Tensor) -> Tensor {
        assert!(self.bias.is_none(), "a product takes one addend");
        self.product(rows, Some(addend))
    }

    fn product(&self, rows: &Tensor, addend: Option<&Tensor>) -> Tensor {
        let input = rows.detach();
        let output = self.transposed.left_matmul_plus(&input, addend.or(self.bias.as_ref()));
        let backward = Arc::clone(&self.backward);
        let has_addend = addend.is_some();
        let needs_d_rows = rows.requires_grad();
        let terms = Vec::from_iter([rows, &self.stand_in].into_iter().chain(addend));
        with_backward(&output, &terms, move |d_output| {
            let Backward { weight, inputs, d_outputs } =
                &mut *backward.lock().expect("no step panics");
            inputs.push(input.shallow_clone());
            d_outputs.push(d_output.shallow_clone());
            // The stand-in needs its turn and no gradient, and an undefined one costs no addition.
            let d_rows = if needs_d_rows { weight.left_matmul(d_output) } else { Tensor::new() };
            let gradients = [d_rows, Tensor::new()];
            gradients.into_iter().chain(has_addend.then(|| d_output.shallow_clone())).collect()
        })
    }
}

fn joined(steps: &[Tensor]) -> Tensor {
    match steps {
        [only] => only.shallow_clone(),
        _ => Tensor::cat(steps, 0),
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
        let bias = parameters.uniform("bias", &[4], 1);
        let gradients = |times: &dyn Fn(&Tensor) -> Tensor| {
            let step = |state: Tensor, rows| times(&state.narrow(0, 0, rows)).tanh();
            let loss = [4, 3, 1].into_iter().fold(start.shallow_clone(), step).sum(Kind::Float);
            Tensor::run_backward(&[loss], &[&weight, &start, &bias], false, false)
        };
        let [plain, affine] =
            [None, Some(bias.shallow_clone())].map(|it| Reused::new(&weight, it, Mode::Evaluate));
        let ours = gradients(&|rows| plain.times_plus(&affine.times(rows), rows));
        let theirs = gradients(&|rows| (rows.mm(&weight.tr()) + &bias).mm(&weight.tr()) + rows);
        assert!(ours.iter().zip(theirs).all(|(a, b)| a.allclose(&b, 1e-4, 1e-5, false)));
    }
}
