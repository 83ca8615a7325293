use evalatin::recipe::Precision;
use tch::{Device, Kind, Tensor};

/// How a network runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// With dropout, multiplying matrices in numbers of this kind.
    Train(Kind),
    /// Without dropout, in fp32.
    Evaluate,
}

impl Mode {
    /// Training at a recipe's precision.
    pub fn training(precision: Precision, device: Device) -> Self {
        Self::Train(match precision {
            Precision::Bf16 => Kind::BFloat16,
            Precision::Auto if device == Device::Cpu && cpu_has_bf16() => Kind::BFloat16,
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
        let cast = |tensor: &Tensor| tensor.to_kind(self.kind());
        cast(rows).linear(&cast(weight), bias.map(cast)).to_kind(Kind::Float)
    }
}

fn cpu_has_bf16() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512bf16"),
        _ => false,
    }
}
