//! A plot's axis.

/// No more steps fit a phone's width with their labels.
const MAX_STEPS: f64 = 6.0;

/// A range with whole, round ticks.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    low: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    /// The axis that spans one or more values.
    pub(super) fn spanning(values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = values
            .fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
        let step = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0]
            .into_iter()
            .find(|step| (most - least) / step <= MAX_STEPS)
            .unwrap_or(((most - least) / MAX_STEPS / 100.0).ceil() * 100.0);
        let low = (least / step).floor() * step;
        Self { low, step, steps: (((most - low) / step).ceil() as u32).max(1) }
    }

    pub(super) fn ticks(self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(move |tick| self.low + f64::from(tick) * self.step)
    }

    /// Where a value lies if the axis runs between two coordinates.
    pub(super) fn place(self, value: f64, from: f64, to: f64) -> f64 {
        let share = (value - self.low) / (self.step * f64::from(self.steps));
        ((from + share * (to - from)) * 10.0).round() / 10.0
    }
}
