//! The LaTeX output under pdflatex, and the citations under BibTeX.

use std::fs;
use std::path::Path;
use std::process::Command;

use evalatin::dataset::Manifest;
use evalatin::report::{Cell, OutputFormat, Score, Table, render};

use crate::{dataset, installed, printed};

const ARTICLE: &str = r"\documentclass[11pt,a4paper]{article}\usepackage[margin=2.5cm]{geometry}";

/// The page of ACL's style: Times in two columns, over the same 16 cm.
const ACL: &str = r"\documentclass[11pt,a4paper,twocolumn]{article}\usepackage[margin=2.5cm]{geometry}\usepackage{times}\usepackage[T1]{fontenc}";

/// What every document here loads.
pub const PACKAGES: [&str; 4] = ["article.cls", "geometry.sty", "booktabs.sty", "longtable.sty"];

/// What [`ACL`] loads too. Debian has the style file in one package, and the fonts in another.
pub const TIMES: [&str; 4] = ["times.sty", "ptmr8t.tfm", "ptmb8t.tfm", "utmr8a.pfb"];

/// Whether there is a pdflatex that finds these files.
pub fn has_files(files: &[&str]) -> bool {
    let is_found = |file| {
        Command::new("kpsewhich").arg(file).output().is_ok_and(|output| output.status.success())
    };
    installed(&["pdflatex"]).is_some() && files.iter().all(is_found)
}

pub fn has_bibtex() -> bool {
    installed(&["bibtex"]).is_some() && has_files(&["plain.bst", "plainnat.bst", "natbib.sty"])
}

#[track_caller]
fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{printed}");
    printed
}

/// Compiles a document, and returns TeX's log.
#[track_caller]
fn assert_fits(folder: &Path, preamble: &str, body: &str) -> String {
    let document = format!(
        "{preamble}\\usepackage{{booktabs,longtable}}\\begin{{document}}Text.\n\n{body}\\end{{document}}\n"
    );
    fs::write(folder.join("paper.tex"), document).unwrap();
    // longtable finds its widths in the first pass, and labels are checked in the second.
    for _ in 0..2 {
        run(
            folder,
            "pdflatex",
            &["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"],
        );
    }
    let log = fs::read(folder.join("paper.log")).unwrap();
    let log = String::from_utf8_lossy(&log);
    let faults = ["Overfull", "Float too large", "Missing character", "multiply defined"];
    let found: Vec<_> =
        log.lines().filter(|line| faults.iter().any(|fault| line.contains(fault))).collect();
    assert!(found.is_empty(), "{found:#?}");
    log.into_owned()
}

pub fn any_text_and_any_size_compiles_and_fits() {
    let ascii: String = (' '..='~').collect();
    let texts = [
        ascii.as_str(),
        r"[1] \input{absent} *a --b ``c'' ^^41",
        "ἐν ἀρχῇ ἦν ὁ λόγος, Ὦ ῥόδον ΑΒΓ ϝ",
        "p ≤ 0.05 ± 1, cælum canō ī́ ĭ Straková ę \u{301} 漢字 🙂\n\u{1b}",
        &"W".repeat(150),
    ];
    let row = |text: &str| vec![Cell::text(text), Cell::Difference(-1.5), Cell::text(text)];
    let mut tables = Vec::new();
    for text in texts {
        tables
            .push(Table::new(text, &["Form", text, "Context"], [row(text)]).with_cautions([text]));
        tables.last_mut().unwrap().legend.push(text.to_owned());
    }
    tables.push(Table::new(
        "Long",
        &["Form", "Gap", "Context"],
        texts.repeat(30).into_iter().map(row),
    ));
    let score = Score {
        value: 100.0,
        difference: None,
        deviation: Some(12.34),
        interval: Some([100.0, 100.0]),
        is_best: true,
        is_significant: true,
    };
    let mut wide = vec![Cell::Score(score.into()); 30];
    wide[0] = Cell::text("system");
    tables.push(Table::new("Wide", &["Cross-Genre"; 30], [wide]));
    tables.push(Table::new("Wide", &["Empty"], []));
    let home = tempfile::tempdir().unwrap();
    // Alone, most are floats. The last has the label of the one before it.
    let each = tables.chunks(1).map(|table| render(table, OutputFormat::Latex) + r"\clearpage");
    assert_fits(home.path(), ARTICLE, &each.take(tables.len() - 1).collect::<String>());
    assert_fits(home.path(), ARTICLE, &render(&tables, OutputFormat::Latex));
}

/// The commands whose tables go into papers.
const OF_PAPERS: [&str; 2] = [
    "table bacon-released sdc+schedule=fast sdsf sdsf@published joint-shipped organisers-baseline",
    "table sdsf udpipe2 --against lookup --intervals",
];

pub fn the_tables_for_papers_fit_the_page_of_acl() {
    let home = tempfile::tempdir().unwrap();
    for arguments in OF_PAPERS {
        assert_fits(
            home.path(),
            ACL,
            &printed(home.path(), &format!("{arguments} --format latex")),
        );
    }

    // The widest table of 2022: nine figures, each with a deviation over seeds and a mark.
    let score = Score {
        value: 96.43,
        difference: None,
        deviation: Some(0.12),
        interval: None,
        is_best: true,
        is_significant: true,
    };
    let names = [Cell::text("Joint tagger, built-in model"), Cell::text("closed")];
    let row = Vec::from_iter(names.into_iter().chain(vec![Cell::Score(score.into()); 9]));
    let splits = ["Classical", "Cross-Genre", "Cross-Time"].repeat(3);
    let table = Table::new("Nine", &[&["System", "Modality"], &splits[..]].concat(), vec![row; 4]);
    let latex = render(&[table], OutputFormat::Latex);
    assert_eq!(latex.matches(r"\caption").count(), 1, "{latex}");
    assert_fits(home.path(), ACL, &latex);
    assert_fits(home.path(), ARTICLE, &latex);
}

/// The manual's results section: both years' main table, an ablation and an error table.
pub fn a_results_section_fits_one_page_of_two_columns() {
    let home = tempfile::tempdir().unwrap();
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/tables.md");
    let page = fs::read_to_string(page).unwrap();
    let section = page.split_once("## A results section").unwrap().1;
    let commands = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
    let script = format!("evalatin() {{ \"$PROGRAM\" \"$@\"; }}\n{commands}");
    let mut shell = Command::new("bash");
    shell.env("PROGRAM", env!("CARGO_BIN_EXE_evalatin"));
    shell.envs(dataset().fetcher.mirror.map(|mirror| ("EVALATIN_MIRROR", mirror)));
    let output = shell.args(["-euc", &script]).current_dir(&home).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tables = ["main.tex", "ablation.tex", "errors.tex"]
        .map(|file| fs::read_to_string(home.path().join(file)).unwrap());
    let count = |text| tables.concat().matches(text).count();
    assert_eq!([count(r"\begin{table*}"), count(r"\begin{table}")], [1, 2]);

    // A float of both columns goes on the page after the one where it is given. So the section
    // is the second page, and it must have room for the tables and for 25 lines of text.
    let [main, ablation, errors] = &tables;
    let references =
        r"Tables~\ref{tab:main}, \ref{tab:ablation} and~\ref{tab:errors} have the results. ";
    let text = references.repeat(25);
    let body =
        format!("{main}\\newpage Text.\\newpage\\section{{Results}}\n{ablation}{errors}{text}\n");
    let log = assert_fits(home.path(), ACL, &body);
    assert!(log.contains("paper.pdf (2 pages") && !log.contains("undefined"), "{log}");
}

pub fn every_commands_tables_compile_and_fit() {
    let home = tempfile::tempdir().unwrap();
    let latex = |arguments: &str| printed(home.path(), &format!("{arguments} --format latex"));
    for tables in OF_PAPERS.map(latex) {
        assert_fits(home.path(), ARTICLE, &tables);
    }
    let others = [
        "table --all",
        "table --published --all",
        "table --paper wu-nicolai",
        "table --runs",
        "table --draws",
        "table --sweep bacon-grid-part",
        "compare sdc+schedule=fast joint-shipped bacon-released --resamples 40",
        "compare sdc lookup --pairs --resamples 40",
        "claims",
        "score lookup",
        "errors lookup --against sdc --top 60",
    ];
    assert_fits(home.path(), ARTICLE, &others.map(latex).concat());
}

pub fn bibtex_takes_the_citations() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let tasks = Manifest::BUILT_IN.map(|task| format!(" --manifest {task}")).concat();
    let entries = [format!("cite{tasks}"), "cite udpipe2 ttlab".to_owned()];
    // ACL's style is one of natbib's author-year styles, which need more fields than `plain`.
    let styles = [("plain", ""), ("plainnat", r"\usepackage{natbib,url}")];
    for entries in entries.map(|command| printed(home, &command)) {
        for (style, packages) in styles {
            let paper = tempfile::tempdir().unwrap();
            let paper = paper.path();
            fs::write(paper.join("works.bib"), &entries).unwrap();
            let preamble = format!("{ARTICLE}{packages}");
            let body =
                format!(r"\nocite{{*}}\bibliographystyle{{{style}}}\sloppy\bibliography{{works}}");
            assert_fits(paper, &preamble, &body);
            let log = run(paper, "bibtex", &["paper"]);
            assert!(!log.contains("Warning"), "{log}");
            assert_fits(paper, &preamble, &body);
            let items = fs::read_to_string(paper.join("paper.bbl")).unwrap();
            let expected = entries.lines().filter(|line| line.starts_with('@')).count();
            assert_eq!(items.matches(r"\bibitem").count(), expected);
        }
    }
}
