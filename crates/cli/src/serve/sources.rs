//! The text that the page sends to be run, and what it declares.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use houserule_rules::outline::{Parameter, ParameterKind, Sweep};
use houserule_rules::{Diagnostic, Files, Overrides, Scenario};
use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::Folder;
use super::reply::{Refusal, Reply, problems};

#[derive(Deserialize)]
pub struct Sources {
    /// The file in the editor, which need not exist.
    pub path: String,
    /// Unsaved text by path, which stands in for those files.
    #[serde(default)]
    texts: BTreeMap<String, String>,
    #[serde(default)]
    set: Vec<String>,
    compare: Option<String>,
}

/// The folder with unsaved text laid over it.
pub struct Overlay<'a> {
    folder: &'a Folder,
    texts: HashMap<PathBuf, &'a str>,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let unsaved = self.texts.get(&self.identify(path));
        unsaved.map_or_else(|| self.folder.read(path), |text| Ok(text.as_bytes().to_vec()))
    }

    fn identify(&self, path: &Path) -> PathBuf {
        self.folder.identify(path)
    }
}

impl Sources {
    pub fn files<'a>(&'a self, folder: &'a Folder) -> Overlay<'a> {
        // One file can have two names, and then the text in the editor is the one that counts.
        let texts = self.texts.iter().chain(self.texts.get_key_value(&self.path));
        let texts = texts.map(|(path, text)| (folder.identify(Path::new(path)), text.as_str()));
        Overlay { folder, texts: texts.collect() }
    }

    /// Results that rest on text which is neither in view nor on disk come with a warning.
    pub fn load(&self, folder: &Folder) -> Result<Scenario, Diagnostic> {
        let overrides =
            Overrides { set: self.set.clone(), compare: self.compare.clone(), ablate: None };
        let files = self.files(folder);
        let mut scenario = Scenario::load(Path::new(&self.path), &files, &overrides)?;
        for source in scenario.sources().iter().skip(1) {
            if source
                .path
                .as_ref()
                .is_some_and(|path| files.texts.contains_key(&files.identify(path)))
            {
                let message = format!("these results use your unsaved changes to {}", source.name);
                scenario.warnings.push(Diagnostic::warning(message));
            }
        }
        Ok(scenario)
    }
}

/// What the page needs for its controls.
pub fn outline(folder: &Folder, sources: &Sources) -> Result<Reply, Refusal> {
    let scenario = sources.load(folder)?;
    let outline = &scenario.outline;
    let house = |(name, description)| json!({ "name": name, "description": description });
    let reply = json!({
        "title": outline.title.as_ref().unwrap_or(&outline.name),
        "description": outline.description,
        "variants": outline.variants,
        "houses": scenario.houses().into_iter().map(house).collect::<Value>(),
        "parameters": outline.parameters.iter().map(parameter).collect::<Value>(),
        "sweeps": outline.sweeps.iter().map(sweep).collect::<Value>(),
        "problems": problems(&scenario.warnings),
    });
    Ok(reply.into())
}

fn parameter(parameter: &Parameter) -> Value {
    let (kind, choices) = match &parameter.kind {
        ParameterKind::Int => ("int", &[][..]),
        ParameterKind::Bool => ("bool", &[][..]),
        ParameterKind::Enum(members) => ("enum", &members[..]),
        ParameterKind::Other => ("other", &[][..]),
    };
    json!({
        "name": parameter.name,
        "value": parameter.value,
        "kind": kind,
        "choices": choices,
        "description": parameter.description,
        "is_own": parameter.is_own,
    })
}

fn sweep(sweep: &Sweep) -> Value {
    let values: Vec<_> = sweep.values.iter().map(ToString::to_string).collect();
    json!({ "name": sweep.name, "values": values })
}
