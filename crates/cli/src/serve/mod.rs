//! The workbench.

use std::path::Path;

use houserule_rules::Diagnostic;
use houserule_sim::Cancel;

pub fn run(_folder: &Path, _port: Option<u16>, _cancel: &Cancel) -> Result<(), Diagnostic> {
    Err(Diagnostic::error("the workbench is not built yet"))
}
