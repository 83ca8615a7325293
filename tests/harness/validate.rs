//! `evalatin validate`, on the sample task.

use crate::support::{Desk, Outcome, perfect_run, sample_text};

fn validate(contents: impl AsRef<[u8]>) -> Outcome {
    Desk::new().write("run/all.conllu", contents).on_sample("validate run --format csv")
}

#[test]
fn a_clean_run_is_valid_and_a_scorable_one_only_warns() {
    assert_eq!(validate(perfect_run()).succeeds().stdout, "severity,file,line,problem\n");
    let odd = perfect_run()
        .replacen("ADP", "adp", 1)
        .replacen("VERB", "VB", 1)
        .replace("3\tamo\t", "3\ta\ta\tX\t_\t_\t_\t_\t_\t_\n4\tmo\t");
    validate(odd).succeeds().says(&["warnings: 3"]).prints(&[
        "lower case",
        "\"\"VB\"\" is no",
        "Catullus is tokenised differently",
    ]);
}

#[test]
fn whatever_the_organisers_refuse_is_an_error() {
    let clean = perfect_run();
    for refused in [
        format!("\u{feff}{clean}").into_bytes(),
        [b"# \xff\n", clean.as_bytes()].concat(),
        clean.replacen("_\n", "_\t\n", 1).into(),
        clean.replacen("\t_", "", 1).into(),
        clean.replacen("1\tin\t", "1\t\t", 1).into(),
        clean.replacen("\n2\t", "\n3\t", 1).into(),
        clean.replacen("\n2\t", "\n# note\n2\t", 1).into(),
        clean.replacen("\n\n", "\n \n", 1).into(),
        clean.replacen("\n1\t", "\n1-99\tx\t_\t_\t_\t_\t_\t_\t_\t_\n1\t", 1).into(),
        format!("{}\n", clean.trim_end()).into(),
        clean.replacen("\tuerbum", "\tverbum", 1).into(),
        Vec::new(),
    ] {
        validate(refused).fails().prints(&["\nerror,run/all.conllu,"]);
    }
}

#[test]
fn all_problems_are_listed_at_once() {
    let desk = Desk::new();
    let john = sample_text("john")
        .replacen("\tsum\tVERB", "\tVERB", 1)
        .replace("\thominum", "\thomnum")
        .replace("\tIoannes\tI", "\tJoannes\tI");
    desk.write("run/john.conllu", john.replacen("\n2\terat", "\n2 erat", 1))
        .write("run/README", "Our run.");
    desk.write("run/catullus.conllu", sample_text("catullus").replace('\t', " "));
    insta::assert_snapshot!(desk.on_sample("validate run --format csv").fails().stdout);
}
