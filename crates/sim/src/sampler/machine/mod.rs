//! Runs a plan's steps on batches of trials.

mod control;
mod frame;
mod kernels;
mod meter;
mod random;
mod recorder;
mod rolling;

use houserule_rules::{Fault, Span};

use super::simd::{GROUP, Simd};
use super::step::{Column, Step};
use super::{Context, Halt, Plan, Record, Stream};
use crate::counts::Counts;
use frame::{Frame, Store};
use meter::Meter;
use random::Random;
use recorder::Recorder;

pub struct Chunk<'a, 'b> {
    pub plan: &'a Plan,
    pub stream: Stream,
    pub trials: u32,
    pub counts: &'a mut Counts,
    pub raw: Option<&'b mut Vec<Record>>,
    pub context: Context<'a>,
}

/// Why a batch ended early.
enum Stop {
    Halt(Box<Halt>),
    /// Some trial may be past a limit, so the batch must be played again with each one metered.
    Recount,
}

type Outcome = Result<(), Stop>;

#[cold]
fn failed(fault: Fault, span: Span) -> Stop {
    Stop::Halt(Box::new(Halt::Failed(fault.at(span))))
}

struct Machine<'a, 'b, S> {
    simd: S,
    plan: &'a Plan,
    context: Context<'a>,
    random: Random,
    meter: Meter,
    recorder: Recorder<'a, 'b>,
    /// Spare memory for frames, which come and go like a stack.
    stores: Vec<Store>,
}

impl Chunk<'_, '_> {
    pub fn play<S: Simd>(self, simd: S) -> Result<(), Halt> {
        let Self { plan, stream, trials, counts, raw, context } = self;
        let (random, recorder) = (Random::new(stream), Recorder::new(counts, raw));
        let (meter, stores) = (Meter::default(), Vec::new());
        let mut machine = Machine { simd, plan, context, random, meter, recorder, stores };
        // An endless loop meets its limit far sooner in a single group.
        let mut size = if plan.might_run_long { GROUP } else { plan.batch_trials() };
        let mut played = 0;
        while played < trials {
            let lanes = (trials - played).min(size as u32);
            machine.batch(played, lanes as usize)?;
            (context.progress)(lanes);
            played += lanes;
            size = plan.batch_trials();
        }
        Ok(())
    }
}

impl<S: Simd> Machine<'_, '_, S> {
    fn batch(&mut self, first_trial: u32, lanes: usize) -> Result<(), Halt> {
        let random = self.random.clone();
        self.recorder.begin(first_trial);
        loop {
            self.meter.begin(lanes);
            match self.attempt(lanes) {
                Ok(()) => return Ok(()),
                Err(Stop::Halt(halt)) => return Err(*halt),
                Err(Stop::Recount) => {
                    self.random = random.clone();
                    self.meter.count_each_trial();
                    self.recorder.replay();
                }
            }
        }
    }

    fn attempt(&mut self, lanes: usize) -> Outcome {
        self.poll()?;
        let mut store = self.stores.pop().unwrap_or_default();
        let frame = store.frame(self.plan.layout, lanes);
        frame.fill_flags(Column::PLAYING, lanes);
        if self.follows_trials() {
            (0..).zip(frame.lanes(Column::TRIALS)).for_each(|(trial, lane)| lane.set(trial));
        }
        self.run(&self.plan.steps, &frame)?;
        self.stores.push(store);
        Ok(())
    }

    /// Whether anything needs to know which trial a lane holds.
    fn follows_trials(&self) -> bool {
        self.plan.has_series || self.recorder.is_raw() || self.meter.counts_each_trial()
    }

    #[inline(always)]
    fn poll(&self) -> Outcome {
        match self.context.cancel.is_cancelled() {
            true => Err(Stop::Halt(Box::new(Halt::Cancelled))),
            false => Ok(()),
        }
    }

    fn run(&mut self, steps: &[Step], frame: &Frame) -> Outcome {
        self.simd.enter(
            #[inline(always)]
            || {
                let frame = &frame.clone();
                for step in steps {
                    self.step(step, frame)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn step(&mut self, step: &Step, frame: &Frame) -> Outcome {
        let simd = self.simd;
        match step {
            Step::Compute { to, formula } => kernels::compute(simd, frame, *to, formula),
            Step::Checked { to, op, left, right, mask, span } => {
                kernels::checked(simd, frame, *to, *op, [*left, *right], *mask)
                    .map_err(|fault| failed(fault, *span))?;
            }
            Step::Lookup { to, index, table } => kernels::look_up(simd, frame, *to, *index, table),
            Step::Choose { to, index, items } => kernels::choose(frame, *to, *index, items),
            Step::Draw { to, odds } => random::draw(simd, &mut self.random, frame, *to, odds),
            Step::Chance { to, index, thresholds } => {
                random::chance(simd, &mut self.random, frame, *to, *index, thresholds);
            }
            Step::Roll(rolling) => self.roll(frame, rolling)?,
            Step::Deal { to, deck, mask, span } => self.deal(frame, to, deck, *mask, *span)?,
            Step::Fail { mask, fault, span } => {
                if let Some(lane) = frame.mask(*mask).first() {
                    return Err(failed(fault.map(|number| frame.read(number).lane(lane)), *span));
                }
            }
            Step::Measure { measure, at, value, mask, span } => {
                let mask = frame.mask(*mask);
                (self.recorder.record(simd, frame, *measure, *at, *value, &mask))
                    .map_err(|fault| failed(fault, *span))?;
                if self.recorder.is_full() {
                    return Err(Stop::Halt(Box::new(Halt::TooManyOutcomes)));
                }
            }
            Step::Turns { turns, mask, span } => self.meter.turns(frame, *mask, *turns, *span)?,
            Step::Scope(scope) => self.scope(frame, scope)?,
            Step::Loop(repeat) => self.repeat(frame, repeat)?,
        }
        Ok(())
    }
}
