//! Self-contained pages: a report's, and the one that links several.

mod findings;
mod index;
mod rows;

use std::path::Path;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use houserule_rules::outline::{Assumption, Measure, Parameter};
use houserule_rules::{Outline, SourceFile};
use minijinja::{Environment, Value, context};

use crate::chart::method_note;
use crate::{Picture, Report};

pub(crate) use index::Card;
pub use index::write_index;

pub(crate) const INDEX: &str = "index.html";

/// A chart with more SVG than this goes in the page as its PNG, without values on hover.
const MOST_SVG_BYTES: usize = 2 << 20;

/// A name that ends in `.html` turns escaping on.
static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    let sources = [
        ("page.html", include_str!("../../web/page.html")),
        ("report.html", include_str!("../../web/report.html")),
        ("index.html", include_str!("../../web/index.html")),
    ];
    for (name, source) in sources {
        templates.add_template(name, source).expect("the templates are valid");
    }
    let trusted = |text: &str| Value::from_safe_string(text.to_string());
    templates.add_global("style", trusted(include_str!("../../web/page.css")));
    templates.add_global("script", trusted(include_str!("../../web/report.js")));
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates
});

/// A chart as a page shows it.
pub(crate) struct Exhibit {
    title: String,
    file_name: String,
    /// The SVG, or else the PNG in base 64.
    content: Result<String, String>,
}

impl Exhibit {
    pub fn new(Picture { title, file_name, svg }: Picture, png: &[u8]) -> Self {
        let content =
            if svg.len() <= MOST_SVG_BYTES { Ok(svg) } else { Err(BASE64_STANDARD.encode(png)) };
        Self { title, file_name, content }
    }

    fn to_value(&self) -> Value {
        let content =
            self.content.clone().map(Value::from_safe_string).map_err(Value::from_safe_string);
        let (title, file) = (self.title.as_str(), self.file_name.as_str());
        context! { title, file, svg => content.clone().ok(), png => content.err() }
    }
}

/// `tables` names the report's Parquet files.
pub(crate) fn report(report: &Report, exhibits: &[Exhibit], tables: &[&str]) -> String {
    let outline = &*report.results.outline;
    let described = outline.measures.iter().filter(|measure| !measure.description.is_empty());
    let page = context! {
        title => title(outline),
        description => paragraphs(&outline.description),
        method => method_note(report.results),
        variants => outline.variants.clone(),
        changes => findings::changes(report.results),
        charts => list(exhibits, Exhibit::to_value),
        verdicts => list(report.verdicts, |verdict| findings::verdict(outline, verdict)),
        table => rows::table(report.results),
        measures => list(described, measure),
        parameters => list(outline.parameters.iter().filter(|p| p.is_own), parameter),
        other_parameters => list(outline.parameters.iter().filter(|p| !p.is_own), parameter),
        assumptions => list(report.assumptions, assumption),
        sources => list(report.sources, source),
        command => report.command,
        tables => list(tables, |name| Value::from(*name)),
        rules_hash => format!("{:016x}", outline.rules_hash),
    };
    render("report.html", page)
}

fn render(template: &str, page: Value) -> String {
    let page = TEMPLATES.get_template(template).and_then(|template| template.render(page));
    // A browser drops or replaces these, and other tools take the page for a binary file.
    let is_stray = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    page.expect("the templates match their data").replace(is_stray, "") + "\n"
}

fn list<T>(items: impl IntoIterator<Item = T>, to_value: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(to_value).collect()
}

fn title(outline: &Outline) -> &str {
    outline.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&outline.name)
}

fn paragraphs(text: &str) -> Value {
    list(text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty()), prose)
}

/// Escaped text, with what stands between backticks as code.
fn prose(text: &str) -> Value {
    let parts: Vec<_> =
        text.split('`').map(|part| minijinja::HtmlEscape(part).to_string()).collect();
    let mark = |(position, part): (usize, &String)| match position % 2 {
        0 => part.clone(),
        _ if position + 1 == parts.len() => format!("`{part}"),
        _ => format!("<code>{part}</code>"),
    };
    Value::from_safe_string(parts.iter().enumerate().map(mark).collect())
}

fn measure(measure: &Measure) -> Value {
    context! { name => measure.name.as_str(), description => prose(&measure.description) }
}

/// An `Assumed:` paragraph has a list of its own.
fn parameter(Parameter { name, value, description, .. }: &Parameter) -> Value {
    let description = description.split("Assumed:").next().unwrap_or_default().trim();
    context! { name => name.as_str(), value => value.as_str(), description => prose(description) }
}

fn assumption(assumption: &Assumption) -> Value {
    context! { name => assumption.name.as_str(), text => prose(&assumption.text) }
}

/// The folders of a file on disk are the writer's own business.
fn source(source: &SourceFile) -> Value {
    let own_name =
        source.path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
    let name = own_name.as_deref().unwrap_or(&source.name);
    context! { name, is_bundled => source.path.is_none(), text => source.text.as_str() }
}
