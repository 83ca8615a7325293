//! Folders as the input of `tag`, and `--out`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use evalatin::storage::{Cache, open_input, visible_files};
use evalatin::tag::{
    Detail, Event, InputFormat, TagFormat, TagInput, Tagger, find_inputs, plan_outputs,
};

use crate::support::{Desk, Outcome, gzip, sentence};
use crate::tag::Shouter;

/// Tags some of the desk's files and folders into its folder `out`, on three threads. Returns for
/// each input the error, or else the name of the output.
fn tag_into(desk: &Desk, arguments: &str, out: &str) -> Vec<String> {
    let arguments = Vec::from_iter(arguments.split(' ').map(|name| desk.path(name)));
    let out = desk.path(out);
    let files = Vec::from_iter(find_inputs(&arguments, Some(&out)).into_iter().flatten());
    let cache = Cache::at(desk.path("cache"));
    let outputs = plan_outputs(&out, &Vec::from_iter(&files), TagFormat::Conllu, &cache).unwrap();
    let inputs = files.iter().zip(outputs).filter(|(_, output)| output.is_some());
    let inputs = inputs.map(|(file, output)| TagInput {
        name: file.relative.display().to_string(),
        reader: open_input(&file.path),
        output,
    });
    let [first, copies @ ..] = &mut <[Shouter; 3]>::default();
    let mut shared = Vec::new();
    let outcomes = Tagger::new(first, &mut shared, TagFormat::Conllu, Detail::default())
        .with_copies(copies)
        .tag_each(inputs, InputFormat::Auto, |_| ())
        .unwrap();
    assert!(shared.is_empty());
    let results = outcomes.into_iter().map(|outcome| match outcome.result {
        Ok(summary) => summary.output.unwrap().strip_prefix(&out).unwrap().display().to_string(),
        Err(error) => error.to_string(),
    });
    results.collect()
}

fn tagged_alone(name: &str, text: &str) -> String {
    let mut out = Vec::new();
    Tagger::new(&mut Shouter::default(), &mut out, TagFormat::Conllu, Detail::default())
        .tag(name, text.as_bytes(), InputFormat::Auto)
        .unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_folder_stands_for_its_visible_files_and_a_broken_link_fails_alone() {
    let desk = Desk::new();
    for name in ["b.txt", "a/c.xml", ".git/HEAD", "a/Thumbs.db", "__MACOSX/b.txt", "out/b.conllu"] {
        desk.write(&format!("in/{name}"), "lux");
    }
    symlink("nowhere", desk.path("in/a/broken.txt")).unwrap();
    symlink("nowhere", desk.path("in/.#b.txt")).unwrap();
    let found = find_inputs(&[desk.path("in")], Some(&desk.path("in/out")));
    let found = found.into_iter().map(|it| it.map(|file| file.relative).map_err(|it| it.path));
    assert_eq!(
        Vec::from_iter(found),
        [Err(desk.path("in/a/broken.txt")), Ok(PathBuf::from("a/c.xml")), Ok("b.txt".into())]
    );
}

#[test]
fn each_output_is_what_its_input_gives_alone_and_a_failed_input_has_none() {
    let desk = Desk::new();
    let long = "Fiat lux. ".repeat(5000);
    let plus = "# global.columns = ID FORM MINE LEMMA UPOS\n1\tlux\tx\t_\t_\n\n";
    desk.write("in/a.txt", &long).write("in/b.txt", [long.as_bytes(), b"\nc\xe6lum"].concat());
    desk.write("in/c.conllu", plus).write("in/d.txt", "").write("in/e/f.txt.gz", gzip("Nox."));
    let results = tag_into(&desk, "in", "out");
    assert!(results[1].starts_with("b.txt: line 2 is not UTF-8"), "{results:?}");
    for (output, input, text) in [
        ("a.conllu", "a.txt", &*long),
        ("c.conllu", "c.conllu", plus),
        ("d.conllu", "d.txt", ""),
        ("e/f.conllu", "e/f.txt.gz", "Nox."),
    ] {
        assert!(desk.read(&format!("out/{output}")) == tagged_alone(input, text), "{output}");
    }
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 4, "no hidden file is left");
}

#[test]
fn in_one_output_a_failed_input_does_not_stop_the_others() {
    let without_misc = "# global.columns = ID FORM LEMMA UPOS\n1\tdies\t_\t_\n\n";
    let texts = [without_misc, "%PDF-1.4", "# nothing but a comment\n# sent_id = 1\n", "Nox."];
    let input = |text: &'static str| TagInput {
        name: "in".to_owned(),
        reader: Ok(text.as_bytes()),
        output: None,
    };
    let mut out = Vec::new();
    let mut ended = Vec::new();
    let report = |event: Event| {
        if let Event::Ended(outcome) = event {
            ended.push(outcome.result.as_ref().ok().map(|summary| summary.sentences));
        }
    };
    Tagger::new(&mut Shouter::default(), &mut out, TagFormat::Conllu, Detail::default())
        .in_standard_columns()
        .tag_each(texts.map(input), InputFormat::Auto, report)
        .unwrap();
    assert_eq!(ended, [Some(1), None, Some(0), Some(1)]);
    let out = String::from_utf8(out).unwrap();
    assert!(out.contains("\tDIES\t") && out.contains("\tNOX\t"), "{out}");
}

#[test]
fn inputs_with_one_name_get_an_output_each() {
    let desk = Desk::new();
    desk.write("a/x.txt", "unus").write("a/x.tess", "<1> duo").write("b/x.txt", "tres");
    let results = tag_into(&desk, "a b/x.txt b/../a/x.txt", "out");
    assert_eq!(results, ["a/x.tess.conllu", "a/x.txt.conllu", "b/x.conllu"]);
    assert_eq!(visible_files(&desk.path("out")).unwrap().len(), 3);
    assert!(desk.read("out/b/x.conllu").contains("TRES"));
}

#[test]
fn only_an_unchanged_output_of_the_same_input_is_replaced() {
    let desk = Desk::new();
    let is_refused = |input: &str| {
        let before = desk.read("out/x.conllu");
        let results = tag_into(&desk, input, "out");
        results[0].contains("exists and is not") && desk.read("out/x.conllu") == before
    };
    desk.write("x.txt", "unus").write("other/x.txt", "duo");
    tag_into(&desk, "x.txt", "out");
    desk.write("x.txt", "tres");
    assert_eq!(tag_into(&desk, "x.txt", "out"), ["x.conllu"]);
    assert!(desk.read("out/x.conllu").contains("TRES"));
    assert!(is_refused("other/x.txt"), "the output of another input");
    desk.write("out/x.conllu", desk.read("out/x.conllu").replace("NOUN", "NUM"));
    assert!(is_refused("x.txt"), "an output that was corrected by hand");
}

#[test]
fn no_input_is_overwritten_by_any_path() {
    let desk = Desk::new();
    let gold = sentence("1 lux lux NOUN");
    desk.write("in/x.conllu", &gold).write("in/empty.conllu", "").write("y.txt", "nox");
    symlink("in", desk.path("link")).unwrap();
    symlink("x.conllu", desk.path("in/y.conllu")).unwrap();
    for result in tag_into(&desk, "in/x.conllu in/empty.conllu y.txt", "link") {
        assert!(result.contains("this is an input"), "{result}");
    }
    assert_eq!(desk.read("in/x.conllu"), gold);
}

#[test]
fn what_cannot_go_into_a_folder_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.write("in/a.txt", "lux").write("empty/.hidden", "");
    desk.run("tag --out out").fails_saying(&["stdin has no name"]);
    desk.run("tag in --out in/.").fails_saying(&["both an input and the folder"]);
    desk.run("tag empty b.txt --out out").fails_saying(&["2 of 2", "holds no files", "b.txt"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn the_file_that_stdout_goes_to_is_no_input() {
    let desk = Desk::new();
    desk.write("in/all.conllu", "");
    for (input, cause) in [("in", "holds no files"), ("in/all.conllu", "redirected to this input")]
    {
        let stdout = fs::File::create(desk.path("in/all.conllu")).unwrap();
        let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
        Outcome::of(command.args(["tag", input]).stdout(stdout)).fails_saying(&[cause]);
    }
}
