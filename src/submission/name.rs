//! The parts of a run's name, such as `sdc+schedule=fast+seed=2@reference`.

use super::REFERENCE;

/// A recipe's seed unless it is given another. The run under it is stored without a seed in its name.
pub const FIRST_SEED: u64 = 1;

const SEED: &str = "seed=";

/// A name without its `+seed=N`, and that seed.
pub fn split_seed(name: &str) -> (String, Option<u64>) {
    let (name, suffix) = split_reference(name);
    let mut parts = Vec::from_iter(name.split('+'));
    let seed_at = |index: usize| Some((index, parts[index].strip_prefix(SEED)?.parse().ok()?));
    let (index, seed) = (1..parts.len()).find_map(seed_at).unzip();
    if let Some(index) = index {
        parts.remove(index);
    }
    (parts.join("+") + suffix, seed)
}

/// A name with a seed, unless it already has one.
pub fn with_seed(name: &str, seed: u64) -> String {
    let (stored, suffix) = split_reference(name);
    match split_seed(name) {
        (_, None) => format!("{stored}+{SEED}{seed}{suffix}"),
        (_, Some(_)) => name.to_owned(),
    }
}

/// A name without its `@reference`, and that suffix or else an empty one.
pub fn split_reference(name: &str) -> (&str, &str) {
    name.strip_suffix(REFERENCE).map_or((name, ""), |stored| (stored, REFERENCE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_found_among_other_changes_and_before_a_suffix() {
        assert_eq!(split_seed("nmt+seed=02+x=1@reference"), ("nmt+x=1@reference".into(), Some(2)));
        assert_eq!(split_seed("seed=2"), ("seed=2".into(), None));
        assert_eq!(with_seed("sdc@reference", 1), "sdc+seed=1@reference");
        assert_eq!(with_seed("sdc+seed=2", 1), "sdc+seed=2");
    }
}
