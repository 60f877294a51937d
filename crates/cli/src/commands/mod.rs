//! One module for each command.

mod bless;
mod check;
mod diff;
pub mod new;
mod odds;
mod rules;
mod run;
mod trace;
mod tune;
mod watch;

use std::path::Path;

use clap::CommandFactory;
use houserule_rules::Diagnostic;
use houserule_sim::Cancel;

use crate::finding::Found;
use crate::flags::{Command, Flags};
use crate::{serve, terminal};

/// The exit codes. Of several, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Fine = 0,
    /// A check failed or was undecided, a baseline differs, or the methods disagree.
    Failed = 1,
    /// Or a failing trial.
    BadInput = 2,
    Interrupted = 130,
}

pub fn perform(command: Command, cancel: &Cancel) -> Result<Exit, Diagnostic> {
    match command {
        Command::Run(flags) if flags.watch => Ok(watch::perform(&flags, cancel)),
        Command::Run(flags) => run::perform(&flags, cancel),
        Command::Odds(flags) => odds::perform(&flags, cancel),
        Command::Check(flags) => check::perform(&flags, cancel),
        Command::Bless(flags) => bless::perform(&flags, cancel),
        Command::Diff(flags) => diff::perform(&flags),
        Command::Tune(flags) => tune::perform(&flags, cancel),
        Command::Trace(flags) => trace::perform(&flags, cancel),
        Command::Rules(flags) => rules::perform(&flags),
        Command::New(flags) => new::perform(&flags),
        Command::Serve(flags) => serve::run(&flags.folder, flags.port, cancel).map(|()| Exit::Fine),
        Command::Completions { shell } => {
            // clap_complete panics if it cannot write, so it is given a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Flags::command(), "houserule", &mut script);
            terminal::emit(|output| output.write_all(&script));
            Ok(Exit::Fine)
        }
    }
}

/// Does a job on each scenario. One that is broken is reported, and does not stop the others.
fn each_scenario(
    found: &Found,
    cancel: &Cancel,
    mut job: impl FnMut(&Path) -> Result<Exit, Diagnostic>,
) -> Exit {
    found.errors.iter().for_each(terminal::complain);
    let mut exit = if found.errors.is_empty() { Exit::Fine } else { Exit::BadInput };
    let mut broken = Vec::new();
    for path in &found.scenarios {
        match job(path) {
            _ if cancel.is_cancelled() => return Exit::Interrupted,
            Ok(outcome) => exit = exit.max(outcome),
            Err(error) => {
                terminal::complain(&error);
                broken.push(path.display().to_string());
                exit = Exit::BadInput;
            }
        }
    }
    if found.scenarios.len() > 1 && !broken.is_empty() {
        let (count, all) = (broken.len(), found.scenarios.len());
        let message = format!("{count} of {all} scenarios did not finish: {}", broken.join(", "));
        terminal::complain(&Diagnostic::error(message));
    }
    exit
}
