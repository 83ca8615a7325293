//! The tests keep their level, find real gains, and agree with exact results.

use super::*;

const METHODS: [Method; 2] = [Method::Bootstrap, Method::Randomisation];

fn test(method: Method, resamples: usize, seed: u64) -> Test {
    Test { method, resamples: resamples.try_into().unwrap(), seed }
}

/// Two texts of unlike size, whose sentences vary in difficulty. The second system gains `gain`.
fn simulated(seed: u64, gain: f64) -> Vec<Sentences> {
    let mut rng = stream(seed, 99);
    let text = |sentences| {
        let mut text = Sentences { words: Vec::new(), correct: vec![Vec::new(); 2] };
        for _ in 0..sentences {
            let words = rng.random_range(3..30);
            let chance = rng.random_range(0.7..0.95);
            text.words.push(words);
            for (correct, chance) in text.correct.iter_mut().zip([chance, chance + gain]) {
                correct.push((0..words).filter(|_| rng.random_bool(chance)).count() as f64);
            }
        }
        text
    };
    [80, 200].map(text).into()
}

fn share_significant(method: Method, gain: f64, trials: u64) -> f64 {
    let p = |seed| Resampling::new(&simulated(seed, gain), test(method, 299, seed)).p(0, 1);
    (0..trials).filter(|&seed| p(seed) <= 0.05).count() as f64 / trials as f64
}

#[test]
fn equally_good_systems_differ_significantly_about_one_time_in_twenty() {
    for method in METHODS {
        let rate = share_significant(method, 0.0, 2000);
        assert!((0.04..=0.065).contains(&rate), "{method:?}: {rate}");
    }
}

#[test]
fn a_real_gain_is_found() {
    for method in METHODS {
        assert!(share_significant(method, 0.04, 100) > 0.95, "{method:?}");
    }
}

#[test]
fn a_system_against_itself_gives_one() {
    let mut texts = simulated(1, 0.0);
    texts.iter_mut().for_each(|text| text.correct[1] = text.correct[0].clone());
    for method in METHODS {
        assert_eq!(Resampling::new(&texts, test(method, 100, 1)).p(0, 1), 1.0);
    }
}

#[test]
fn the_statistic_is_the_mean_over_texts_and_sentences_stay_in_their_text() {
    let text = |sentences, correct| Sentences {
        words: vec![10; sentences],
        correct: vec![vec![correct; sentences]],
    };
    let accuracy = Resampling::new(&[text(100, 10.0), text(3, 5.0)], Test::default()).accuracy(0);
    assert_eq!(accuracy, Estimate { value: 75.0, low: 75.0, high: 75.0 });
}

#[test]
fn randomisation_approaches_the_exact_sign_test() {
    // Five sentences differ, all one way: 2 of the 32 assignments are as extreme.
    let text = Sentences { words: vec![1; 5], correct: vec![vec![1.0; 5], vec![0.0; 5]] };
    let p = Resampling::new(&[text], test(Method::Randomisation, 20_000, 1)).p(0, 1);
    assert!((p - 2.0 / 32.0).abs() < 0.005, "{p}");
}

#[test]
fn a_wide_gap_stays_significant_among_the_pairs_of_200_systems_however_few_the_resamples() {
    let pairs = f64::from(200 * 199 / 2);
    let mut texts = simulated(1, 0.0);
    for text in &mut texts {
        text.correct[1].iter_mut().for_each(|correct| *correct = (*correct * 0.7).floor());
    }
    for method in METHODS {
        for resamples in [40, 1000] {
            let p = Resampling::new(&texts, test(method, resamples, 1)).p(0, 1);
            assert!(p * pairs < 0.05, "{method:?}, {resamples}: {p}");
        }
    }
}

#[test]
fn holm_steps_down_and_keeps_the_order() {
    assert_eq!(holm(&[0.25, 0.0625, 0.75, 0.0625]), [0.5, 0.25, 0.75, 0.25]);
}
