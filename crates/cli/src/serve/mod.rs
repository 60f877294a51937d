//! The workbench: a page in the browser that runs rules as they are typed.

mod assets;
mod books;
mod connection;
mod editing;
mod folder;
mod guard;
mod http;
mod odds;
mod reply;
mod routes;
mod rows;
mod runs;
mod sources;
mod trace;

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use houserule_rules::Diagnostic;
use houserule_sim::Cancel;

use crate::terminal;
use connection::Slots;
use folder::Folder;

/// The browser keeps unsaved text by address, so the workbench keeps to one port when it can.
const USUAL_PORT: u16 = 4620;
const SPARE_PORTS: u16 = 20;
const MAX_CONNECTIONS: usize = 64;
const MAX_JOBS: usize = 4;
/// How often a wait looks to see whether it is still wanted.
const POLL: Duration = Duration::from_millis(20);

struct Workbench {
    folder: Folder,
    port: u16,
    results: runs::Kept,
    jobs: Slots,
}

/// Serves until it is cancelled.
pub fn run(folder: &Path, port: Option<u16>, cancel: &Cancel) -> Result<(), Diagnostic> {
    let folder = Folder::open(folder)?;
    let (listener, port) = listen(port).map_err(|error| {
        Diagnostic::error(format!("cannot listen on port {}: {error}", port.unwrap_or(USUAL_PORT)))
            .hint("choose another with --port; --port 0 takes any that is free")
    })?;
    terminal::say(&format!("The workbench for {} is at http://127.0.0.1:{port}/", folder.name()));
    if io::stderr().is_terminal() {
        terminal::remark("Open that address in a browser. Ctrl-C stops the workbench.");
    }
    let bench = Workbench { folder, port, results: Default::default(), jobs: Slots::new(MAX_JOBS) };
    let bench = Arc::new(bench);
    let accepting = Arc::clone(&bench);
    thread::Builder::new()
        .spawn(move || accept(&listener, &accepting))
        .map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
    while !cancel.is_cancelled() {
        thread::sleep(POLL);
    }
    bench.folder.finish_saving();
    Ok(())
}

fn listen(port: Option<u16>) -> io::Result<(TcpListener, u16)> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let mut usual = USUAL_PORT..USUAL_PORT + SPARE_PORTS;
    let listener = match port {
        Some(port) => bind(port)?,
        None => usual.find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok)?,
    };
    let port = listener.local_addr()?.port();
    Ok((listener, port))
}

fn accept(listener: &TcpListener, bench: &Workbench) {
    let (connections, never) = (Slots::new(MAX_CONNECTIONS), Cancel::default());
    thread::scope(|scope| {
        while let Some(slot) = connections.take(&never) {
            let started = listener.accept().and_then(|(stream, _)| {
                thread::Builder::new().spawn_scoped(scope, move || {
                    connection::serve(&stream, bench);
                    drop(slot);
                })
            });
            // Out of files or threads: those in use will be free again soon.
            if started.is_err() {
                thread::sleep(POLL);
            }
        }
    });
}
