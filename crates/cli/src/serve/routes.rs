//! The routes under `/api/`. Each takes a JSON object.

use houserule_sim::Cancel;
use serde::de::DeserializeOwned;

use super::reply::{Refusal, Reply, Status};
use super::{Workbench, books, editing, odds, rows, runs, sources, trace};

type Answer = fn(&Workbench, &[u8], &Cancel) -> Result<Reply, Refusal>;

#[derive(Clone, Copy)]
pub struct Route {
    pub answer: Answer,
    /// Whether it runs rules or goes through results, and so must wait its turn.
    pub is_long: bool,
}

pub fn find(name: &str) -> Option<Route> {
    let quick = |answer: Answer| Some(Route { answer, is_long: false });
    let long = |answer: Answer| Some(Route { answer, is_long: true });
    match name {
        "list" => quick(|bench, _, cancel| Ok(editing::list(&bench.folder, cancel))),
        "open" => quick(|bench, body, _| editing::open(&bench.folder, &read(body)?)),
        "save" => quick(|bench, body, _| editing::save(&bench.folder, &read(body)?)),
        "book" => quick(|_, body, _| books::contents(&read(body)?)),
        "entry" => quick(|_, body, _| books::entry(&read(body)?)),
        "outline" => long(|bench, body, _| sources::outline(&bench.folder, &read(body)?)),
        "run" => long(|bench, body, cancel| runs::run(bench, &read(body)?, cancel)),
        "rows" => long(|bench, body, _| rows::page(&bench.results, &read(body)?)),
        "download" => {
            long(|bench, body, cancel| runs::download(&bench.results, &read(body)?, cancel))
        }
        "trace" => long(|bench, body, cancel| trace::tell(&bench.folder, &read(body)?, cancel)),
        "odds" => long(|bench, body, cancel| odds::answer(&bench.folder, &read(body)?, cancel)),
        _ => None,
    }
}

fn read<Request: DeserializeOwned>(body: &[u8]) -> Result<Request, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Status::Bad.because(format!("the request cannot be read: {error}")))
}
