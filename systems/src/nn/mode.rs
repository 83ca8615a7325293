use evalatin::architecture::network::Precision;
use evalatin::runtime::Backend;
use tch::{Kind, Tensor};

use super::autograd::with_backward;
use super::product::{Factor, cpu_has_bf16};

/// How a network runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// With dropout, multiplying matrices in numbers of this kind.
    Train(Kind),
    /// Without dropout, in fp32.
    Evaluate,
}

impl Mode {
    /// Training at a recipe's precision. That is for our own kernels: a GPU works in fp32.
    pub fn training(precision: Precision, backend: Backend) -> Self {
        Self::Train(match precision {
            _ if backend != Backend::Cpu => Kind::Float,
            Precision::Bf16 => Kind::BFloat16,
            Precision::Auto if cpu_has_bf16() => Kind::BFloat16,
            Precision::Auto | Precision::Fp32 => Kind::Float,
        })
    }

    /// The kind of numbers in which matrices are multiplied. All else is fp32.
    pub fn kind(self) -> Kind {
        match self {
            Self::Train(kind) => kind,
            Self::Evaluate => Kind::Float,
        }
    }

    /// In training, zeroes values at this rate and scales the others up.
    pub fn dropout(self, values: &Tensor, rate: f64) -> Tensor {
        values.dropout(rate, self != Self::Evaluate)
    }

    /// From `[rows, input]` to `[rows, output]`, by a weight `[output, input]`.
    pub fn linear(self, rows: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Tensor {
        if self.kind() == Kind::Float {
            return rows.linear(weight, bias);
        }
        let kind = self.kind();
        let input = rows.detach();
        let matrix = weight.detach();
        let output = Factor::new(&matrix.tr(), kind).left_matmul(&input);
        let needs_d_rows = rows.requires_grad();
        let mut output = with_backward(&output, &[rows, weight], move |d_output| {
            // Autograd ignores what it gets for a constant.
            let d_rows = if needs_d_rows {
                Factor::new(&matrix, kind).left_matmul(d_output)
            } else {
                input.detach()
            };
            vec![d_rows, Factor::new(&input, kind).left_matmul(&d_output.tr())]
        });
        if let Some(bias) = bias {
            output += bias;
        }
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::Parameters;

    #[test]
    fn a_linear_layer_in_bf16_is_close_to_one_in_fp32() {
        let mut parameters = Parameters::new(Backend::Cpu);
        let shapes: [(_, &[i64]); 3] = [("rows", &[9, 5]), ("weight", &[7, 5]), ("bias", &[7])];
        let [rows, weight, bias] = shapes.map(|(name, shape)| parameters.uniform(name, shape, 1));
        for rows in [rows.detach(), rows] {
            let mut inputs = vec![&rows, &weight, &bias];
            inputs.retain(|input| input.requires_grad());
            let [exact, rounded] = [Kind::Float, Kind::BFloat16].map(|kind| {
                let loss =
                    Mode::Train(kind).linear(&rows, &weight, Some(&bias)).sin().sum(Kind::Float);
                Tensor::run_backward(&[loss], &inputs, false, false)
            });
            assert!(exact.iter().zip(rounded).all(|(a, b)| a.allclose(&b, 0.0, 0.06, false)));
        }
    }
}
