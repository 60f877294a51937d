//! A scenario file as the commands handle it: loaded, played, and its failures explained.

use std::path::{Path, PathBuf};

use houserule_rules::{Cell, Diagnostic, Disk, Outline, Overrides, Scenario};
use houserule_sim::{Cancel, Options, Results, RunError, Watch};

use crate::shell::Line;
use crate::{progress, terminal};

pub struct Study {
    pub path: PathBuf,
    pub overrides: Overrides,
    pub scenario: Scenario,
}

impl Study {
    /// Prints the scenario's warnings.
    pub fn load(path: &Path, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let scenario = Scenario::load(path, &Disk, overrides)?;
        scenario.warnings.iter().for_each(terminal::complain);
        Ok(Self { path: path.to_owned(), overrides: overrides.clone(), scenario })
    }

    pub fn outline(&self) -> &Outline {
        &self.scenario.outline
    }

    pub fn baseline_path(&self) -> PathBuf {
        self.path.with_extension("baseline")
    }

    /// Prints the run's warnings.
    pub fn run(&self, options: &Options, cancel: &Cancel) -> Result<Results, Diagnostic> {
        let results = self.watch(cancel, |watch| houserule_sim::run(&self.scenario, options, watch))?;
        results.warnings.iter().for_each(terminal::complain);
        Ok(results)
    }

    /// Does a long job on the scenario, showing its progress.
    pub fn watch<T>(
        &self,
        cancel: &Cancel,
        job: impl FnOnce(&Watch<'_>) -> Result<T, RunError>,
    ) -> Result<T, Diagnostic> {
        progress::watching(&self.outline().name, cancel, job).map_err(|error| match error {
            RunError::TrialFailed { cell, diagnostic } => {
                let line = self.trace_line(cell).word("--failing");
                diagnostic.hint(format!("to see such a trial, run: {line}"))
            }
            other => diagnostic(other),
        })
    }

    /// The command that tells a trial of one cell.
    pub fn trace_line(&self, cell: Cell) -> Line {
        let outline = self.outline();
        let mut overrides = self.overrides.clone();
        for (sweep, (name, value)) in outline.sweeps.iter().zip(outline.values_at(cell.point)) {
            if sweep.values.len() > 1 {
                overrides.set.retain(|set| set.split('=').next().map(str::trim) != Some(name));
                overrides.set.push(format!("{name}={value}"));
            }
        }
        let variant = (cell.variant > 0).then(|| &outline.variants[cell.variant]);
        Line::new("trace").path(&self.path).overrides(&overrides).flag("--variant", variant)
    }
}

pub fn diagnostic(error: RunError) -> Diagnostic {
    match error {
        RunError::TrialFailed { diagnostic, .. } | RunError::Refused(diagnostic) => diagnostic,
        RunError::Cancelled | RunError::Sink(_) => Diagnostic::error(error.to_string()),
    }
}
