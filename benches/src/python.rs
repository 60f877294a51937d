//! The fight against vectorised numpy and exact icepool.

use std::process::{Command, Stdio};

use houserule_sim::Results;

use crate::engine::{self, Engine};
use crate::table::{Target, heading, row};
use crate::{Result, best_of, repository};

const TRIALS: u64 = 10_000_000;

pub fn compare() -> Result<()> {
    heading("The fight against Python, on one thread");
    let (engine, fight) = (Engine::new(1)?, engine::load(engine::FIGHT, &[])?);
    let chance = first_wins(&engine.solve(&fight)?)?;
    let [sampled, solved] = best_of(
        7,
        [&mut || engine.sample(&fight, TRIALS).map(drop), &mut || engine.solve(&fight).map(drop)],
    )?;
    // Five standard errors of numpy's 500,000 trials.
    if let Some(seconds) = script("numpy", chance, 0.0024)? {
        row("numpy, a trial", seconds * 1e9, " ns", Target::None);
        row("sampling, against numpy", seconds * TRIALS as f64 / sampled, "×", Target::None);
    }
    if let Some(seconds) = script("icepool", chance, 1e-6)? {
        row("icepool", seconds, " s", Target::None);
        row("solving, against icepool", seconds / solved, "×", Target::AtLeast(500.0));
    }
    Ok(())
}

fn first_wins(results: &Results) -> Result<f64> {
    Ok(results.summary().next().and_then(|row| row.mean).ok_or("the fight measured nothing")?)
}

/// The seconds that a library's script reports, once its chance is within `slack` of ours.
fn script(library: &str, chance: f64, slack: f64) -> Result<Option<f64>> {
    let has_library = |python: &&str| {
        let mut import = Command::new(python);
        import.args(["-c", &format!("import {library}")]).stderr(Stdio::null());
        import.status().is_ok_and(|status| status.success())
    };
    let Some(python) = ["python3", "python"].into_iter().find(has_library) else {
        eprintln!("skipped {library}: run `pip install -r benches/python/requirements.txt`");
        return Ok(None);
    };
    let path = repository(&format!("benches/python/fight_{library}.py"));
    let output = Command::new(python).arg(path).stderr(Stdio::inherit()).output()?;
    let output = String::from_utf8(output.stdout)?;
    let (theirs, seconds) = output.trim().split_once(' ').ok_or("the script printed no result")?;
    if (theirs.parse::<f64>()? - chance).abs() > slack {
        return Err(format!("the first fighter wins {chance}, but {theirs} in {library}").into());
    }
    Ok(Some(seconds.parse()?))
}
