//! One module for each command.

mod new;
mod rules;
mod trace;

use clap::CommandFactory;
use houserule_rules::Diagnostic;
use houserule_sim::Cancel;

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
        _ => Err(Diagnostic::error("this command is not built yet")),
    }
}
