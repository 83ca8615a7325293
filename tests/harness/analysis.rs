//! `evalatin compare` and `evalatin errors`, on the sample task.

use crate::support::{Desk, perfect_run, sample_text};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("good/all", perfect_run()).write("bad/all", perfect_run().replace("VERB", "NOUN"));
    desk
}

fn rows(csv: &str, prefix: &str) -> Vec<Vec<String>> {
    csv.lines()
        .filter(|line| line.starts_with(prefix))
        .map(|line| line.split(',').map(String::from).collect())
        .collect()
}

#[test]
fn compare_ranks_and_tests_against_the_leader() {
    let desk = desk();
    for method in ["bootstrap", "randomisation"] {
        let run = || {
            desk.on_sample(&format!("compare bad good --method {method} --format csv"))
                .succeeds()
                .stdout
        };
        let csv = run();
        assert!(csv.lines().next().unwrap().ends_with(",p_uncorrected,p,modality,compares"));
        let [good, bad] = &rows(&csv, "pos,sample-verse")[..] else { panic!("{csv}") };
        // 16 of Catullus's 41 words are verbs.
        assert_eq!(good[2..8], ["1", "good", "100.00", "100.00", "100.00", ""]);
        assert_eq!(
            [&bad[2], &bad[3], &bad[4], &bad[7], &bad[8]],
            ["2", "bad", "60.98", "good", "-39.02"]
        );
        assert!(bad[12].parse::<f64>().unwrap() < 0.05, "{csv}");
        assert_eq!(
            rows(&csv, "lemma,sample-verse")[1][2..].join(","),
            "1,good,100.00,100.00,100.00,bad,0.00,0.00,0.00,1.0000,1.0000,open,runs"
        );
        assert_eq!(csv, run(), "it is seeded");
    }
}

#[test]
fn a_system_against_itself_gives_p_one_and_more_pairs_raise_p() {
    let desk = desk();
    desk.on_sample("compare bad bad --pairs --format csv")
        .prints(&["pos,sample-prose,bad,bad,0.00,0.00,0.00,1.0000,1.0000"]);
    let p = |systems: &str| {
        let csv = desk
            .on_sample(&format!("compare {systems} --method randomisation --format csv"))
            .stdout;
        let last = rows(&csv, "pos,sample-verse").pop().unwrap();
        [11, 12].map(|column| last[column].parse::<f64>().unwrap())
    };
    let [alone, corrected] = p("good bad");
    let [among_three, corrected_among_three] = p("good good bad");
    assert_eq!([corrected, among_three], [alone; 2]);
    assert!((corrected_among_three - 3.0 * alone).abs() < 3e-4);
}

#[test]
fn a_wide_gap_is_significant_among_many_pairs_with_few_resamples() {
    let desk = desk();
    let csv =
        desk.on_sample(&format!("compare {}bad --resamples 100 --format csv", "good ".repeat(15)));
    let bad = rows(&csv.succeeds().stdout, "pos,sample-prose").pop().unwrap();
    assert!(bad[3] == "bad" && bad[12].parse::<f64>().unwrap() < 0.05, "{bad:?}");
}

#[test]
fn sizes_beyond_the_limits_are_refused() {
    let desk = desk();
    desk.on_sample(&format!("compare {}--resamples 1000000", "good ".repeat(21)))
        .fails_saying(&["21 systems", "--resamples 952380"]);
    for arguments in ["compare good --resamples 39", "errors good --top 100001"] {
        assert_eq!(desk.on_sample(arguments).says(&["is not in"]).code, Some(2));
    }
}

#[test]
fn seeds_of_one_recipe_show_as_mean_and_spread() {
    let desk = Desk::new();
    // Two stored runs of `lookup` would be equal, so the second gets another's predictions.
    desk.on_sample("reproduce lookup").succeeds();
    desk.on_sample("reproduce lookup --seed 2").succeeds();
    desk.write("good/all", perfect_run()).on_sample("import good --name good").succeeds();
    let labels = |name| desk.path(&format!("submissions/sample/{name}/predictions.tsv.gz"));
    std::fs::copy(labels("good"), labels("lookup+seed=2")).unwrap();

    let csv = desk.on_sample("compare --format csv").succeeds().stdout;
    let lookup = &rows(&csv, "pos,sample-verse")[0];
    // The runs have 13 and 41 of 41.
    assert_eq!([&lookup[3], &lookup[4], &lookup[7], &lookup[8]], ["lookup", "65.85", "2", "48.29"]);
    desk.on_sample("compare --each-seed").prints(&["lookup+seed=2"]);
}

#[test]
fn a_system_is_left_out_of_a_split_that_it_lacks_a_text_of() {
    let desk = desk();
    desk.write("part/some", sample_text("john") + &sample_text("catullus"));
    let csv =
        desk.on_sample("compare good part --format csv").says(&["part: Nepos is missing"]).stdout;
    assert_eq!(
        [rows(&csv, "pos,sample-prose").len(), rows(&csv, "pos,sample-verse").len()],
        [1, 2]
    );
    desk.on_sample("compare good godo").fails_saying(&["\"godo\""]);
}

#[test]
fn errors_are_counted_by_form_tag_and_rival() {
    let desk = desk();
    desk.write("other/all", perfect_run().replace("\tet\tCCONJ", "\tet\tADV"));
    let section = |name: &str| {
        desk.on_sample(&format!("errors bad --on Catullus --only {name} --format csv")).succeeds()
    };
    section("tags").prints(&["NOUN,4,20,20.00,100.00,33.33\n", "VERB,16,0,,0.00,0.00\n"]);
    section("open-classes")
        .prints(&["gold,NOUN,VERB,ADJ,PROPN,ADV,AUX\nNOUN,4,0,0,0,0,0\nVERB,16,0,0,0,0,0\n"]);
    section("closed-classes").prints(&["gold,CCONJ,DET,NUM,PRON,SCONJ\nCCONJ,5,"]);
    section("forms").prints(&["pos,Catullus,ambiguous,2,4.88,2,100.00\n"]);
    section("frequency").prints(&["pos,Catullus,20 to 99,3,7.32,3,100.00\n"]);
    section("commonest").prints(&["pos,1,amo,VERB,NOUN,Catullus,5,odi et [amo]\n"]);
    section("changes --against other")
        .prints(&["pos,Catullus,3,16,", ",3,et,CCONJ,ADV,Catullus,4,odi [et] amo\n"]);
    desk.on_sample("errors bad --on Horace").fails_saying(&["sample-prose, sample-verse, John"]);
}

#[test]
fn points_lost_to_conventions_stand_beside_the_strict_score_also_after_an_import() {
    let desk = Desk::new();
    let split = "\n1\tquotienscum\tquotienscumque\tSCONJ\n2\tque\tque\tCCONJ\n\n";
    let nepos = sample_text("nepos")
        .replace("\tuerus\t", "\tverus\t")
        .replace("\tfilius\tNOUN", "\tFilius\tNOUN");
    // The third sentence becomes three, so that its IDs stay in order.
    let (before, rest) =
        nepos.split_once("2\tquotienscumque\tquotienscumque\tSCONJ\t_\t_\t_\t_\t_\t_\n").unwrap();
    let (tail, after) = rest.split_once("\n\n").unwrap();
    let tail: String = (1..)
        .zip(tail.lines())
        .map(|(id, line)| format!("{id}\t{}\n", line.split_once('\t').unwrap().1))
        .collect();
    desk.write("run/nepos", format!("{before}{split}{tail}\n{after}"))
        .on_sample("import run --name stored")
        .succeeds();
    for system in ["run", "stored"] {
        desk.on_sample(&format!("errors {system} --on Nepos --only conventions --format csv"))
            .prints(&[
                "lemma,Nepos,91.18,2.94,0.00,0.00,2.94,0.00,2.94,8.82\n",
                "pos,Nepos,97.06,0.00,0.00,0.00,0.00,0.00,2.94,2.94\n",
            ]);
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Desk::new()
            .run(&format!("completions {shell}"))
            .succeeds()
            .prints(&["compare", "resamples"]);
    }
}
