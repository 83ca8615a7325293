//! Scores one document against its gold: [`evaluate`].

use super::align::{align, common_spans};
use super::labels::LabelComparison;
use super::surface::Surface;
use super::trees::AlignedWord;
use super::{Counts, MetricScores, Mismatch, ScoreError, TreeComparison};
use crate::corpus::{ByTask, Document, Task};
use crate::dataset::Scoring;
use crate::interrupt::checkpoint;
use crate::metric::{Metric, TreeMetric};

/// A system's file measured against the gold file.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// Tokens with equal spans.
    pub tokens: Counts,
    /// Sentences with equal spans.
    pub sentences: Counts,
    /// Aligned words.
    pub words: Counts,
    /// The tasks whose labels were scored.
    pub tasks: Vec<Task>,
    /// Aligned words with the right label, in each of them. If trees are scored, in every task.
    pub labels: ByTask<Counts>,
    /// If trees are scored, the aligned words with the right XPOS, and those with the right UPOS,
    /// XPOS and features. The scorer of Universal Dependencies has a row for each.
    pub xpos_and_all_tags: Option<[Counts; 2]>,
    /// The verdict on each word's place in the tree, if trees are scored and both files have them.
    pub trees: Option<TreeComparison>,
    /// The score under each metric that the system attempted, and for which the gold is annotated.
    pub scores: MetricScores,
    /// What a user should know to read the counts rightly, a line each.
    pub notes: Vec<String>,
}

impl Evaluation {
    /// Whether the system gets scores as a parser.
    pub fn scores_trees(&self) -> bool {
        self.scores.keys().any(|metric| metric.is_of_trees())
    }
}

/// Scores a system's file as the scorer of 2020 does, except that Unicode normal forms are equal.
pub fn evaluate(gold: &Document, system: &Document) -> Result<Evaluation, ScoreError> {
    evaluate_with(gold, system, &Scoring::default())
}

/// As [`evaluate`], for the words, the features and the trees that count in a task.
pub fn evaluate_with(
    gold: &Document,
    system: &Document,
    scoring: &Scoring,
) -> Result<Evaluation, ScoreError> {
    checkpoint();
    check_annotated(gold, scoring)?;
    let kept = [gold, system].map(|document| scoring.without_skipped(document));
    let mut evaluation = count(&kept[0], &kept[1], scoring)?;
    // The organisers' scorer still counts a sentence whose words were all skipped.
    let emptied_in_gold = (gold.sentences().count() as u64) - evaluation.sentences.gold;
    let emptied_in_system = (system.sentences().count() as u64) - evaluation.sentences.predicted;
    evaluation.sentences.gold += emptied_in_gold;
    evaluation.sentences.predicted += emptied_in_system;
    evaluation.sentences.correct += emptied_in_gold.min(emptied_in_system);
    score_trees(&mut evaluation, gold, system, scoring);
    Ok(evaluation)
}

/// Fails if a gold file has nothing that the task scores.
pub(crate) fn check_annotated(gold: &Document, scoring: &Scoring) -> Result<(), ScoreError> {
    let file = gold.name().to_owned();
    if scoring.is_parse(gold) || scoring.tasks().iter().any(|&task| gold.has_labels(task)) {
        Ok(())
    } else if scoring.scores_only_trees() {
        Err(ScoreError::GoldWithoutTrees { file })
    } else {
        Err(ScoreError::BlindGold { file, line: gold.words().next().map_or(1, |word| word.line) })
    }
}

fn count(gold: &Document, system: &Document, scoring: &Scoring) -> Result<Evaluation, ScoreError> {
    let gold_surface = Surface::of(gold);
    let system_surface = Surface::of(system);
    if let Some(mismatch) = Mismatch::between(&gold_surface, &system_surface) {
        return Err(mismatch.into());
    }

    let mut labels = LabelComparison::new(scoring);
    let mut aligned_words = Vec::new();
    align(&gold_surface, &system_surface, |g, s| {
        let is_right = labels.judge(gold.word(g), system.word(s));
        if scoring.scores_trees() {
            aligned_words.push(AlignedWord { gold: g as u32, system: s as u32, is_right });
        }
    })?;
    let are_parses = scoring.is_parse(gold) && scoring.is_parse(system);
    let compare_trees = || {
        TreeComparison::new(&gold_surface, &system_surface, &aligned_words, scoring.broken_trees)
    };
    let trees = are_parses.then(compare_trees).transpose()?;

    let total = gold.words().len() as u64;
    let predicted = system.words().len() as u64;
    let aligned = labels.aligned;
    let mut notes = Vec::new();
    if gold_surface.beyond_ascii != system_surface.beyond_ascii {
        notes.push("forms are in another Unicode normal form than the gold's; the organisers' scorer would refuse this file".into());
    } else if let Some(line) = labels.renormalised_line {
        notes.push(format!("lemmas are in another Unicode normal form than the gold's (line {line}); the organisers' scorer would count this file differently"));
    }
    if aligned < total.max(predicted) {
        notes.push(format!(
            "the tokenisation differs: {} of {total} gold words and {} of {predicted} system words did not align; those gold words count as wrong",
            total - aligned,
            predicted - aligned
        ));
    }
    let tagsets_differ = labels.tagsets_differ(gold, system);
    if !scoring.scores_only_trees() {
        notes.extend(labels.notes(gold, tagsets_differ));
    }

    let mut scores = MetricScores::default();
    for &task in scoring.tasks() {
        if system.has_labels(task) && gold.has_labels(task) {
            scores
                .insert(task.into(), scoring.formula.score(labels.correct[task], total, predicted));
        } else if system.has_labels(task) {
            notes.push(format!("the gold file has no {} labels, so {task} has no meaningful score; the arguments may be swapped", task.column()));
        }
    }
    if tagsets_differ {
        scores.remove(&Task::Pos.into());
    }
    let of_words = |correct| Counts { correct, gold: total, predicted, aligned: Some(aligned) };
    let xpos_and_all_tags = || count_xpos_and_all_tags(gold, system, &aligned_words).map(of_words);
    Ok(Evaluation {
        tokens: Counts {
            correct: common_spans(gold_surface.tokens(), system_surface.tokens()),
            gold: gold_surface.tokens().count() as u64,
            predicted: system_surface.tokens().count() as u64,
            aligned: None,
        },
        sentences: Counts {
            correct: common_spans(gold_surface.sentences(), system_surface.sentences()),
            gold: gold.sentences().count() as u64,
            predicted: system.sentences().count() as u64,
            aligned: None,
        },
        words: Counts { aligned: None, ..of_words(aligned) },
        tasks: scoring.tasks().to_vec(),
        labels: labels.correct.map(|_, correct| of_words(correct)),
        xpos_and_all_tags: scoring.scores_trees().then(xpos_and_all_tags),
        trees,
        scores,
        notes,
    })
}

fn count_xpos_and_all_tags(gold: &Document, system: &Document, words: &[AlignedWord]) -> [u64; 2] {
    let mut xpos = 0;
    let mut all_tags = 0;
    for word in words {
        if gold.syntax().xpos(word.gold as usize) == system.syntax().xpos(word.system as usize) {
            xpos += 1;
            all_tags += u64::from(word.has_right_morphology());
        }
    }
    [xpos, all_tags]
}

/// Adds the scores of the system's trees, or a note that says why they have none.
fn score_trees(evaluation: &mut Evaluation, gold: &Document, system: &Document, scoring: &Scoring) {
    let Evaluation { trees, scores, notes, .. } = evaluation;
    let has_relations = |document: &Document| document.syntax().has_relations();
    match trees {
        // A tagger that is run on a gold file hands its trees back, and has not earned a LAS of 100.
        Some(_) if !scoring.scores_only_trees() && system.has_same_trees(gold) => {
            notes.push("its dependency trees are the gold's own, as when a tagger copies them from its input, so it is not scored as a parser".into());
        }
        Some(trees) => {
            scores.extend(
                TreeMetric::all().map(|metric| (Metric::Tree(metric), trees.score(metric))),
            );
            notes.extend(trees.note());
        }
        None if scoring.is_parse(system) => {
            notes.push(
                "the gold file has no dependency trees, so those of the system have no score"
                    .into(),
            );
        }
        None if has_relations(gold) && has_relations(system) && !system.has_same_trees(gold) => {
            notes.push("its dependency trees differ from the gold's, but this task scores no trees; `--manifest evalatin-2024`, `evalatin-2026` and a treebank do".into());
        }
        None => {}
    }
}
