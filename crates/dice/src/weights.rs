//! Arithmetic on dense runs of weights. Nothing is ever subtracted, so that a tiny chance keeps
//! its precision and an impossible outcome stays exactly 0.

/// The most outcomes that a distribution may span.
pub const MAX_WIDTH: u64 = 1 << 22;
/// From this length, a run of equal weights is added as one sliding window.
const LONG_RUN: usize = 8;

/// The work that is left, in multiplications or the like.
pub struct Budget(pub u64);

impl Budget {
    pub fn spend(&mut self, work: u64) -> Option<()> {
        self.0 = self.0.checked_sub(work)?;
        Some(())
    }

    /// Gives up at once on work that is sure to be too much.
    pub fn foresee(&self, work: f64, width: f64) -> Option<()> {
        (work <= self.0 as f64 && width <= MAX_WIDTH as f64).then_some(())
    }
}

/// The weights of the outcomes from `first` upwards.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    pub first: i32,
    pub values: Vec<f64>,
}

impl Weights {
    pub fn single(outcome: i32, weight: f64) -> Self {
        Self { first: outcome, values: vec![weight] }
    }

    pub fn total(&self) -> f64 {
        self.values.iter().sum()
    }

    /// The possible outcomes, ascending.
    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = (i32, f64)> {
        let all = self.values.iter().enumerate();
        all.filter(|(_, weight)| **weight > 0.0)
            .map(|(at, weight)| (self.first + at as i32, *weight))
    }

    /// The outcomes that pass and those that do not.
    pub fn split(&self, passes: impl Fn(i32) -> bool) -> (Self, Self) {
        let part = |wanted: bool| {
            let all = (self.first..).zip(&self.values);
            let values = all.map(|(at, weight)| if passes(at) == wanted { *weight } else { 0.0 });
            let mut part = Self { first: self.first, values: values.collect() };
            part.trim(0.0, 0.0);
            part
        };
        (part(true), part(false))
    }

    /// Drops outcomes from the low and the high end up to these weights, and gives their weight.
    pub fn trim(&mut self, low: f64, high: f64) -> f64 {
        let (mut above, mut below) = (0.0, 0.0);
        while let Some(weight) = self.values.pop_if(|weight| above + *weight <= high) {
            above += weight;
        }
        let mut start = 0;
        while start < self.values.len() && below + self.values[start] <= low {
            below += self.values[start];
            start += 1;
        }
        self.values.drain(..start);
        self.first += start as i32;
        above + below
    }

    /// Adds `other`, with its outcomes raised by `shift` and its weights multiplied by `scale`.
    pub fn add(&mut self, other: &Self, shift: i32, scale: f64) {
        if other.values.is_empty() {
            return;
        }
        let first = other.first + shift;
        if self.values.is_empty() {
            self.first = first;
        } else if first < self.first {
            // Spare room keeps a long descent from moving the weights at every step.
            let room = (self.first - first) as usize + self.values.len() / 4;
            self.values.splice(..0, std::iter::repeat_n(0.0, room));
            self.first -= room as i32;
        }
        let start = (first - self.first) as usize;
        self.values.resize(self.values.len().max(start + other.values.len()), 0.0);
        add_scaled(&mut self.values[start..], &other.values, scale);
    }

    /// The sum of an outcome of each. It is quickest when `other` has few distinct runs.
    pub fn convolve(&self, other: &Self, budget: &mut Budget) -> Option<Self> {
        if self.values.is_empty() || other.values.is_empty() {
            return Some(Self::default());
        }
        let width = self.values.len() + other.values.len() - 1;
        budget.foresee(0.0, width as f64)?;
        budget.spend(self.values.len() as u64 * other.passes() + 2 * width as u64 + 50)?;
        let mut values = vec![0.0; width];
        let mut start = 0;
        for run in other.runs() {
            if run[0] > 0.0 && run.len() >= LONG_RUN {
                add_windows(&mut values[start..], &self.values, run.len(), run[0]);
            } else if run[0] > 0.0 {
                for at in start..start + run.len() {
                    add_scaled(&mut values[at..], &self.values, run[0]);
                }
            }
            start += run.len();
        }
        Some(Self { first: self.first + other.first, values })
    }

    /// The work of convolving with this, for each outcome on the other side.
    pub fn passes(&self) -> u64 {
        self.runs().filter(|run| run[0] > 0.0).map(|run| run.len().min(LONG_RUN) as u64).sum()
    }

    fn runs(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunk_by(|left, right| left == right)
    }
}

fn add_scaled(sums: &mut [f64], values: &[f64], scale: f64) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * scale;
    }
}

/// Adds each of `values` to the `length` sums from its own place. Every window is the end of one
/// block of `length` values and the start of the next (van Herk's method).
fn add_windows(sums: &mut [f64], values: &[f64], length: usize, scale: f64) {
    for (index, block) in values.chunks(length).enumerate() {
        let (own, next) = sums[index * length..].split_at_mut(length);
        let mut running = 0.0;
        for (sum, value) in own.iter_mut().zip(block) {
            running += value * scale;
            *sum += running;
        }
        own[block.len()..].iter_mut().for_each(|sum| *sum += running);
        running = 0.0;
        for (sum, value) in next[..block.len() - 1].iter_mut().zip(&block[1..]).rev() {
            running += value * scale;
            *sum += running;
        }
    }
}
