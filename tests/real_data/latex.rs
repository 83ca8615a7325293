//! The LaTeX output under pdflatex, and the citations under BibTeX.

use std::fs;
use std::path::Path;
use std::process::Command;

use evalatin::report::{Cell, OutputFormat, Score, Table, render};

use crate::{installed, printed};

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
    installed(&["bibtex"]).is_some() && has_files(&["plain.bst"])
}

#[track_caller]
fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{printed}");
    printed
}

#[track_caller]
fn assert_fits(folder: &Path, preamble: &str, body: &str) {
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
        tables.push(Table::new(text, &["Form", text, "Context"], [row(text)]).with_note(text));
    }
    tables.push(Table::new(
        "Long",
        &["Form", "Gap", "Context"],
        texts.repeat(30).into_iter().map(row),
    ));
    let score = Score {
        value: 100.0,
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
    let entries = printed(home, "cite sdc bacon joint-open udpipe2 ttlab");
    fs::write(home.join("works.bib"), &entries).unwrap();
    let body = r"\nocite{*}\bibliographystyle{plain}\sloppy\bibliography{works}";
    assert_fits(home, ARTICLE, body);
    let log = run(home, "bibtex", &["paper"]);
    assert!(!log.contains("Warning"), "{log}");
    assert_fits(home, ARTICLE, body);
    let items = fs::read_to_string(home.join("paper.bbl")).unwrap().matches(r"\bibitem").count();
    assert_eq!(items, entries.lines().filter(|line| line.starts_with('@')).count());
}
