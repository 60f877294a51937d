//! How the time grows with threads, trials and cells.

use crate::engine::{self, Engine};
use crate::table::{Target, heading, row};
use crate::{Result, best_of};

const ROUNDS: usize = 7;
const SWEEP: &str = "benches/workloads/sweep.rules";

pub fn measure() -> Result<()> {
    heading("Scaling");
    let (one, two) = (Engine::new(1)?, Engine::new(2)?);
    let fight = engine::load(engine::FIGHT, &[])?;
    let (sweep, tenth) = (engine::load(SWEEP, &[])?, engine::load(SWEEP, &["armour=20"])?);

    let [large, large_on_two, fewer_trials, exact] = best_of(
        ROUNDS,
        [
            &mut || one.sample(&fight, 100_000_000).map(drop),
            &mut || two.sample(&fight, 100_000_000).map(drop),
            &mut || one.sample(&fight, 10_000_000).map(drop),
            &mut || two.solve(&fight).map(drop),
        ],
    )?;
    let [many, many_on_two, fewer_cells] = best_of(
        ROUNDS,
        [
            &mut || one.sample(&sweep, 1_000).map(drop),
            &mut || two.sample(&sweep, 1_000).map(drop),
            &mut || one.sample(&tenth, 1_000).map(drop),
        ],
    )?;
    row(
        "two threads against one, one large cell",
        large / large_on_two,
        "×",
        Target::AtLeast(1.85),
    );
    row("two threads against one, 10,000 cells", many / many_on_two, "×", Target::AtLeast(1.85));
    row("time for ten times the trials", large / fewer_trials, "×", Target::AtMost(10.5));
    row("time for ten times the cells", many / fewer_cells, "×", Target::AtMost(11.0));
    row("10,000 cells of 1,000 fights, two threads", many_on_two, " s", Target::AtMost(2.0));
    row("the fight, solved exactly", exact, " s", Target::AtMost(0.25));
    Ok(())
}
