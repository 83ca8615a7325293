use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};

use include_dir::{Dir, include_dir};
use toml::{Table, Value};

use super::overrides::{keys, merge};
use super::{Architecture, Override, Settings, SweepSettings};
use crate::architecture::network::Schedule;
use crate::storage::{At, FileError, Folder};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/recipes");

/// A chain of `extends` that is longer than this is taken for a loop.
const MAX_DEPTH: usize = 16;

/// A system's name and settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// The file's stem, followed by `+quick` and `+key=value` for each change made to it, so that a
    /// variant never passes for the recipe itself.
    pub name: String,
    /// What tables call the system. It is no setting, so changing it retrains nothing.
    pub title: Option<String>,
    /// The settings.
    pub settings: Settings,
    /// The folder that the settings' paths start from: the file's, or else the working folder.
    pub folder: PathBuf,
    /// What `evalatin sweep` varies. Other commands ignore it.
    pub sweep: SweepSettings,
}

/// Whether a recipe's `[quick]` table applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// The recipe as it stands.
    Full,
    /// Small networks on part of the data.
    Quick,
}

/// A recipe that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RecipeError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("no recipe is called {0:?}; give the path of a .toml file, or one of: {known}", known = [Recipe::built_in(), built_in("sweeps")].concat().join(", "))]
    Unknown(String),
    #[error("recipe {recipe}: {}", cause.trim_end())]
    Invalid { recipe: String, cause: String },
    #[error(
        "another seed would give the same run of {0}; an exported model takes none, and a command only as `{{seed}}` among its `arguments`"
    )]
    NoSeed(String),
    #[error("there is no setting {key:?} to set; the settings are: {}", known.join(", "))]
    UnknownKey { key: String, known: Vec<String> },
}

impl Recipe {
    /// The names of the systems' recipes in the binary, sorted.
    pub fn built_in() -> Vec<&'static str> {
        stems(&BUILT_IN)
    }

    /// A built-in recipe by name, or a file by a path that ends in `.toml`.
    pub fn find(reference: &str, size: Size) -> Result<Self, RecipeError> {
        let mut table = read(reference, Path::new(""), 0)?;
        let stem = Path::new(reference).file_stem().unwrap_or_default().to_string_lossy();
        let folder = &Path::new(".").join(Path::new(reference).parent().unwrap_or(Path::new("")));
        let quick = match table.remove("quick") {
            Some(Value::Table(quick)) => quick,
            Some(_) => return Err(invalid(reference, "`quick` must be a table")),
            None => Table::new(),
        };
        let title = match table.remove("title") {
            Some(Value::String(title)) if !title.trim().is_empty() => Some(title),
            Some(_) => return Err(invalid(reference, "`title` must be a text that is not empty")),
            None => None,
        };
        let full = Self::parse(stem.to_string(), folder, &table)?;
        // The quick settings are checked in a full run too, so that a mistake in them shows at once.
        lay_over(&mut table, quick).map_err(|cause| invalid(reference, cause))?;
        let quick = Self::parse(format!("{stem}+quick"), folder, &table)?;
        Ok(match size {
            Size::Full => Self { title, ..full },
            Size::Quick => Self { title, ..quick },
        })
    }

    /// Applies each override to the recipes that have its key. At least one must have it.
    pub fn with_overrides(
        recipes: &[Self],
        overrides: &[Override],
    ) -> Result<Vec<Self>, RecipeError> {
        let mut tables = recipes.iter().map(Self::table).collect::<Result<Vec<_>, _>>()?;
        // The last of several values for a key wins, and the order of keys does not change the name.
        // In this order a whole schedule is replaced before its keys are set.
        let overrides: BTreeMap<_, _> =
            overrides.iter().map(|change| (&change.key, change)).collect();
        let mut changed = vec![BTreeSet::new(); recipes.len()];
        for (&key, change) in &overrides {
            let known: BTreeSet<_> = tables.iter().flat_map(keys).collect();
            if !known.contains(key) {
                let known = known.into_iter().collect();
                return Err(RecipeError::UnknownKey { key: key.clone(), known });
            }
            for ((recipe, table), changed) in recipes.iter().zip(&mut tables).zip(&mut changed) {
                if let Some(value) = change.target(table).filter(|value| change.differs_from(value))
                {
                    if key == "seed" && !recipe.settings.architecture.design().takes_seed() {
                        return Err(RecipeError::NoSeed(recipe.name.clone()));
                    }
                    *value = change.value.clone();
                    expand_schedule(table).map_err(|cause| invalid(&recipe.name, cause))?;
                    changed.insert(key);
                }
            }
        }
        // A change to a member changes its ensemble.
        let rename = |(recipe, table): (&Self, Table)| {
            let is_part = |other: &Self| {
                other == recipe || recipe.members().iter().any(|member| other.is_variant_of(member))
            };
            let parts = recipes.iter().zip(&changed).filter(|(other, _)| is_part(other));
            let keys: BTreeSet<_> = parts.flat_map(|(_, keys)| keys).collect();
            let labels = keys.into_iter().map(|key| format!("+{}", overrides[key].label()));
            let name = recipe.name.clone() + &labels.collect::<String>();
            let changed = Self::parse(name, &recipe.folder, &table)?;
            Ok(Self { title: recipe.title.clone(), sweep: recipe.sweep.clone(), ..changed })
        };
        recipes.iter().zip(tables).map(rename).collect()
    }

    /// The text of a recipe file with these settings. Its paths are absolute, so it works from any folder.
    pub fn to_toml(&self) -> Result<String, RecipeError> {
        let mut portable = self.clone();
        for path in &mut portable.settings.data.extra {
            *path = path::absolute(self.folder.join(&path)).at(&path)?;
        }
        let mut table = portable.table()?;
        // Without the newer keys an earlier release can read the file.
        for added in self.settings.added_keys_at_default() {
            if !added.is_always_in_recipe_file
                && let Some(settings) = table[added.table].as_table_mut()
            {
                settings.remove(added.key);
            }
        }
        Ok(table.to_string())
    }

    fn table(&self) -> Result<Table, RecipeError> {
        Table::try_from(&self.settings).map_err(|cause| invalid(&self.name, cause))
    }

    fn parse(name: String, folder: &Path, table: &Table) -> Result<Self, RecipeError> {
        let mut table = table.clone();
        let sweep = table.remove("sweep").map(Value::try_into).transpose();
        let sweep = sweep.map_err(|cause| invalid(&name, format!("in `sweep`: {cause}")))?;
        let settings: Settings =
            table.clone().try_into().map_err(|cause| invalid(&name, with_key(&table, cause)))?;
        if let Some(cause) = settings.fault() {
            return Err(invalid(&name, cause));
        }
        Ok(Self {
            name,
            title: None,
            settings,
            folder: folder.components().collect(),
            sweep: sweep.unwrap_or_default(),
        })
    }
}

fn built_in(folder: &str) -> Vec<&'static str> {
    BUILT_IN.get_dir(folder).map(stems).unwrap_or_default()
}

/// The sorted names of a built-in folder's TOML files.
fn stems(folder: &'static Dir) -> Vec<&'static str> {
    let names = folder.files().filter_map(|file| file.path().file_name()?.to_str());
    Vec::from_iter(BTreeSet::from_iter(names.filter_map(|name| name.strip_suffix(".toml"))))
}

/// A recipe's table, merged over those of the recipes that it extends. A path is relative to `folder`.
fn read(reference: &str, folder: &Path, depth: usize) -> Result<Table, RecipeError> {
    let text = if reference.ends_with(".toml") {
        Folder::Disk(folder.to_owned()).read_text(reference)?
    } else if Recipe::built_in().contains(&reference) {
        Folder::BuiltIn(&BUILT_IN).read_text(&format!("{reference}.toml"))?
    } else if built_in("sweeps").contains(&reference) {
        Folder::BuiltIn(&BUILT_IN).read_text(&format!("sweeps/{reference}.toml"))?
    } else {
        return Err(RecipeError::Unknown(reference.to_owned()));
    };
    let mut table: Table = text.parse().map_err(|cause| invalid(reference, cause))?;
    let mut lower = match table.remove("extends") {
        None => Table::new(),
        Some(_) if depth >= MAX_DEPTH => {
            return Err(invalid(reference, "its `extends` leads back to itself"));
        }
        Some(Value::String(base)) => {
            let path = folder.join(reference);
            read(&base, path.parent().unwrap_or(folder), depth + 1)?
        }
        Some(_) => return Err(invalid(reference, "`extends` must name a recipe or a .toml file")),
    };
    // A recipe that extends another is another system, so it does not inherit the title.
    lower.remove("title");
    lay_over(&mut lower, table).map_err(|cause| invalid(reference, cause))?;
    Ok(lower)
}

/// Merges `upper` into `lower`. If `upper` names a built-in schedule, that replaces the schedule of
/// `lower` entirely. Otherwise an optional key of the old schedule, such as `halving`, would survive.
fn lay_over(lower: &mut Table, mut upper: Table) -> Result<(), String> {
    if expand_schedule(&mut upper)? {
        lower.remove("schedule");
    }
    merge(lower, upper);
    Ok(())
}

/// Fills in the built-in schedule that `schedule` or `schedule.extends` names. Returns whether one does.
fn expand_schedule(table: &mut Table) -> Result<bool, String> {
    let (name, changes) = match table.get_mut("schedule") {
        Some(Value::String(name)) => (name.clone(), Table::new()),
        Some(Value::Table(changes)) => match changes.remove("extends") {
            Some(Value::String(name)) => (name, changes.clone()),
            Some(_) => return Err("`schedule.extends` must name a schedule".into()),
            None => return Ok(false),
        },
        _ => return Ok(false),
    };
    let text = Folder::BuiltIn(&BUILT_IN).read_text(&format!("schedules/{name}.toml"));
    let text = text.map_err(|_| {
        format!("no schedule is called {name:?}; use one of: {}", built_in("schedules").join(", "))
    })?;
    // Passing through the type adds the keys that the file leaves at their defaults, so that `--set`
    // finds them.
    let schedule: Schedule =
        toml::from_str(&text).map_err(|cause| format!("schedule {name}: {cause}"))?;
    let mut schedule = Table::try_from(schedule).map_err(|cause| cause.to_string())?;
    merge(&mut schedule, changes);
    table.insert("schedule".into(), schedule.into());
    Ok(true)
}

/// serde forgets the key of a fault inside a flattened enum. Parsing the architecture's own tables
/// directly finds the same fault with its key.
fn with_key(table: &Table, fault: toml::de::Error) -> String {
    let mut own = table.clone();
    own.retain(|key, value| value.is_table() && key != "data");
    let name = table.get("architecture").and_then(Value::as_str);
    let direct = name.and_then(|name| Architecture::fault_in(name, own));
    direct.unwrap_or(fault).to_string().trim_end().replace('\n', " ")
}

fn invalid(recipe: &str, cause: impl ToString) -> RecipeError {
    RecipeError::Invalid { recipe: recipe.to_owned(), cause: cause.to_string() }
}
