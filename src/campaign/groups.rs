//! Letters for the runs that cannot be told apart, known in statistics as a compact letter display.
//!
//! Groups have to overlap: the second run may be too close to call against both the first and the
//! third, while the first is clearly ahead of the third.

/// Two runs are told apart if their corrected p-value is below this.
pub const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// For each of `count` runs, the best first, the names of its groups. Two runs share a group if and
/// only if `are_alike` holds for them. It is asked with the better run first.
pub(super) fn letters(count: usize, are_alike: impl Fn(usize, usize) -> bool) -> Vec<Vec<String>> {
    let is_pair_alike = |a: usize, b: usize| a == b || are_alike(a.min(b), a.max(b));
    let mut groups = Vec::new();
    let mut share_a_group = vec![vec![false; count]; count];
    for first in 0..count {
        // Pairing a run with itself, last, gives it a group of its own if it has no other.
        for second in (first + 1..count).chain([first]) {
            if share_a_group[first][second] || !is_pair_alike(first, second) {
                continue;
            }
            let mut group = vec![first, second];
            for candidate in 0..count {
                if group.iter().all(|&member| is_pair_alike(member, candidate)) {
                    group.push(candidate);
                }
            }
            group.sort_unstable();
            group.dedup();
            for &a in &group {
                group.iter().for_each(|&b| share_a_group[a][b] = true);
            }
            groups.push(group);
        }
    }
    groups.sort();

    let mut letters = vec![Vec::new(); count];
    for (index, group) in groups.into_iter().enumerate() {
        group.into_iter().for_each(|run| letters[run].push(letter(index)));
    }
    letters
}

/// `a` to `z`, and then `a2` to `z2`, and so on.
fn letter(index: usize) -> String {
    let letter = char::from(b'a' + (index % 26) as u8);
    match index / 26 {
        0 => letter.to_string(),
        round => format!("{letter}{}", round + 1),
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::stream;

    #[test]
    fn a_run_between_two_that_differ_is_in_both_their_groups() {
        let letters = letters(4, |a, b| matches!((a, b), (0, 1) | (1, 2)));
        assert_eq!(Vec::from_iter(letters.iter().map(|run| run.concat())), ["a", "ab", "b", "c"]);
    }

    #[test]
    fn two_runs_share_a_letter_exactly_if_they_are_alike() {
        for seed in 0..50 {
            let mut rng = stream(seed, 0);
            let count = rng.random_range(1..30);
            let density = rng.random();
            let alike = Vec::from_iter((0..count * count).map(|_| rng.random_bool(density)));
            let letters = letters(count, |a, b| alike[a * count + b]);
            for a in 0..count {
                assert!(!letters[a].is_empty());
                for b in a + 1..count {
                    let share = letters[a].iter().any(|letter| letters[b].contains(letter));
                    assert_eq!(share, alike[a * count + b], "seed {seed}");
                }
            }
        }
    }
}
