//! The page that links the reports of one run.

use std::path::{Path, PathBuf};

use houserule_rules::Diagnostic;
use houserule_sim::Status;
use minijinja::{Value, context};

use super::{Exhibit, INDEX, list, prose, render, title};
use crate::{Published, Report, write_file};

/// How every page of ours says so, in page.html.
const MARK: &str = r#"<meta name="generator" content="houserule "#;

/// What the linking page says of one report.
#[derive(Debug)]
pub(crate) struct Card {
    title: String,
    description: String,
    chart: Option<String>,
    statuses: Vec<Status>,
}

impl Card {
    pub fn of(report: &Report, exhibits: &[Exhibit]) -> Self {
        let outline = &report.results.outline;
        Self {
            title: title(outline).to_string(),
            description: outline.description.split("\n\n").next().unwrap_or_default().to_string(),
            chart: exhibits.first().map(|exhibit| exhibit.file_name.clone()),
            statuses: report.verdicts.iter().map(|verdict| verdict.status).collect(),
        }
    }
}

/// Writes `index.html` in `out`, or `index-2.html` if that is not a page of ours, and gives its path.
pub fn write_index(out: &Path, reports: &[Published]) -> Result<PathBuf, Diagnostic> {
    let page =
        render("index.html", context! { title => "Reports", reports => list(reports, card) });
    let is_ours = |path: &PathBuf| match std::fs::read(path) {
        Ok(old) => {
            String::from_utf8_lossy(&old).contains(MARK)
                && !path.with_file_name(".houserule.json").exists()
        }
        Err(_) => std::fs::symlink_metadata(path).is_err(),
    };
    let names =
        [INDEX.to_string()].into_iter().chain((2..).map(|number| format!("index-{number}.html")));
    let path =
        names.map(|name| out.join(name)).find(is_ours).expect("the numbered names never end");
    write_file(&path, page.as_bytes()).map(|()| path)
}

fn card(Published { folder, card, .. }: &Published) -> Value {
    let name = folder.file_name().unwrap_or_default();
    let link = |file: &str| {
        Value::from_safe_string(format!("{}/{file}", percent_encode(name.as_encoded_bytes())))
    };
    let tally = |status: Status| {
        let count = card.statuses.iter().filter(|&&other| other == status).count();
        context! { status => status.name(), count }
    };
    context! {
        name => name.to_string_lossy().into_owned(),
        title => card.title.as_str(),
        description => prose(&card.description),
        link => link(INDEX),
        chart => card.chart.as_deref().map(link),
        tallies => list([Status::Fail, Status::Undecided, Status::Pass], tally),
    }
}

fn percent_encode(name: &[u8]) -> String {
    let encode = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.iter().map(encode).collect()
}
