//! Tests that need the task's data, reference outputs of the organisers' scorer, ONNX Runtime, TeX or a browser.

mod analysis;
mod browser;
mod conformance;
mod docs;
mod editions;
mod features;
mod latex;
mod morphology;
mod needs;
#[path = "../harness/pages.rs"]
mod pages;
mod parsing;
mod references;
mod routes;
mod shipped;
mod stored;
mod tagging;
#[path = "../harness/tei_round_trip.rs"]
mod tei_round_trip;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::storage::Cache;
use libtest_mimic::Arguments;

use crate::needs::{Need, trial};

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name)
}

fn reference() -> PathBuf {
    env::var_os("EVALATIN_REFERENCE").map_or(shared("reference"), PathBuf::from)
}

/// The built-in tasks with real data.
const TASKS: [&str; 4] =
    [Manifest::EVALATIN_2020, "evalatin-2022", "ud-latin-perseus", "ud-latin-udante"];

fn dataset() -> Dataset {
    dataset_of(Manifest::EVALATIN_2020)
}

fn dataset_of(task: &str) -> Dataset {
    let mut fetcher = Fetcher::from_env(Cache::from_env().unwrap(), Progress::silent());
    fetcher.mirror = fetcher.mirror.or(Some(shared("mirror")).filter(|mirror| mirror.is_dir()));
    Dataset { manifest: Manifest::find(task.as_ref()).unwrap(), fetcher }
}

fn has_data(task: &str) -> bool {
    let Dataset { manifest, fetcher } = dataset_of(task);
    let checksums = manifest.checksums(&manifest.annotated).unwrap().unwrap();
    fetcher.mirror.is_some() || fetcher.folder(&manifest.annotated, &checksums).is_dir()
}

/// Runs `evalatin` in a folder, with the tests' data, on arguments that spaces separate.
fn evalatin(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evalatin"));
    command.envs(dataset().fetcher.mirror.map(|mirror| ("EVALATIN_MIRROR", mirror)));
    command.current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

/// What a command that must succeed prints.
#[track_caller]
fn printed(folder: &Path, arguments: &str) -> String {
    let output = evalatin(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The first of these programs on the `PATH`.
fn installed(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    let mut paths =
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.find(|path| path.is_file())
}

macro_rules! trials {
    ($([$($need:expr),*] => $test:path,)*) => {
        vec![$(trial(stringify!($test), &[$($need),*], $test)),*]
    };
}

fn main() -> ExitCode {
    let need = |is_met, what| Need { is_met, what };
    let data = need(has_data(Manifest::EVALATIN_2020), Need::DATA);
    let all_data = need(TASKS.into_iter().all(has_data), Need::DATA);
    let parsing_data =
        need(["evalatin-2024", "evalatin-2026"].into_iter().all(has_data), Need::DATA);
    let reference = need(
        reference().is_dir(),
        "other systems' outputs with the organisers' counts, in EVALATIN_REFERENCE",
    );
    let mirror =
        need(analysis::treebanks().is_some(), "the archives of LASLA and UD, in EVALATIN_MIRROR");
    let onnx = need(shipped::runtime().is_some(), "ONNX Runtime: `evalatin setup --onnx`");
    let chromium = need(browser::chromium().is_some(), "a browser: Debian's chromium");
    let tex = need(
        latex::has_files(&latex::PACKAGES),
        "pdflatex with booktabs: Debian's texlive-latex-recommended",
    );
    let times =
        need(latex::has_files(&latex::TIMES), "Times for TeX: Debian's texlive-fonts-recommended");
    let bibtex = need(latex::has_bibtex(), "BibTeX: Debian's texlive-latex-base");
    let trials = trials![
        [reference] => conformance::output_is_the_organisers_byte_for_byte,
        [reference] => conformance::published_figures_are_the_reference_ones,
        [reference, data] => conformance::counts_are_the_organisers,
        [reference, data] => conformance::a_folder_gets_the_organisers_counts,
        [reference, all_data] => features::counts_and_output_are_those_of_the_scorer_of_2022,
        [reference, parsing_data] => parsing::counts_are_those_of_the_organisers_scorers,
        [reference, parsing_data] => parsing::output_is_that_of_the_scorer_of_2024_byte_for_byte,
        [reference] => parsing::published_figures_are_those_of_the_rankings,
        [reference, parsing_data] => parsing::a_run_of_2026_gets_its_official_figures_by_every_route,
        [parsing_data] => parsing::parsers_are_given_the_labels_and_no_trees,
        [all_data] => features::the_data_of_2022_has_its_published_size,
        [all_data] => features::leaks_are_found_across_tasks,
        [reference, data] => analysis::the_walkthrough_runs_as_written,
        [data] => analysis::every_claim_about_runs_is_computed_once_they_exist,
        [data] => analysis::accuracies_are_counted_alike_with_and_without_the_data,
        [data] => docs::verdicts_in_the_docs_are_current,
        [data] => references::a_rerun_in_a_checkout_stands_beside_the_reference,
        [data] => references::the_built_in_run_does_not_stand_in_for_one_that_is_gone,
        [data] => references::a_quick_run_of_one_system_stands_beside_its_full_run,
        [mirror] => analysis::leaks_finds_the_known_overlaps,
        [data] => analysis::the_training_set_holds_no_test_text,
        [chromium] => browser::the_report_filters_errors_keeps_text_as_text_and_asks_for_nothing,
        [chromium] => browser::the_leaderboard_sorts_and_filters_within_each_modality,
        [chromium, data] => browser::on_a_phone_the_leaderboard_shows_one_task_and_does_not_scroll,
        [tex] => latex::any_text_and_any_size_compiles_and_fits,
        [tex, data] => latex::every_commands_tables_compile_and_fit,
        [tex, times, data] => latex::the_tables_for_papers_fit_the_page_of_acl,
        [tex, times, data] => latex::a_results_section_fits_one_page_of_two_columns,
        [tex, bibtex] => latex::bibtex_takes_the_citations,
        [onnx] => morphology::words_get_the_features_of_their_forms,
        [onnx] => morphology::features_do_not_depend_on_the_conventions,
        [onnx] => morphology::doubts_about_features_and_lemmas_are_shown,
        [onnx] => morphology::the_text_format_parses_as_a_latinist_does,
        [onnx] => morphology::nihil_and_greek_names_get_the_case_of_their_place,
        [onnx] => morphology::a_word_alone_after_a_comma_is_likelier_to_be_a_vocative,
        [] => shipped::it_is_small_and_its_sources_allow_its_licence,
        [onnx, all_data] => shipped::it_scores_as_its_stored_runs,
        [onnx, all_data] => routes::the_built_in_model_gets_one_figure_by_every_route,
        [onnx] => shipped::spelling_does_not_change_the_labels,
        [onnx] => shipped::abbreviations_and_false_enclitics_stay_whole,
        [onnx] => shipped::a_sentence_gets_the_same_labels_after_others_as_alone,
        [onnx] => shipped::a_capital_shows_a_name_that_is_also_a_form_of_a_common_word,
        [onnx] => shipped::odd_input_gets_an_answer,
        [onnx] => editions::each_kind_of_edition_gets_the_right_lemmas,
        [onnx] => editions::the_reported_cases_get_their_labels,
        [onnx] => editions::each_input_gives_its_text_and_a_note_on_the_rest,
        [onnx] => editions::medieval_spelling_gets_the_labels_of_the_classical,
        [onnx] => editions::words_have_features_and_given_ones_are_kept_on_request,
        [onnx] => editions::conventions_and_enclitics_are_as_asked,
        [onnx] => tagging::the_model_chooses_among_a_lexicons_entries,
        [onnx] => tagging::a_folder_of_tei_gets_the_models_labels_though_one_file_fails,
        [mirror] => tagging::all_of_perseus_comes_back_reversible_and_stable,
        [data] => stored::the_data_has_its_published_size,
        [all_data] => stored::scores_recomputed_from_predictions_are_pinned,
        [data] => stored::lookup_trains_to_its_stored_predictions,
        [data] => stored::ensembles_are_rebuilt_exactly_from_their_members,
        [] => stored::sweeps_are_complete_and_of_todays_recipes,
        [data] => stored::exports_keep_the_forms_byte_for_byte,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
