//! Requirements in CSV and TSV files.

use crate::documents::{listed, read};
use crate::support::Project;

// req:covers documents-csv
#[test]
fn a_spreadsheet_gives_the_same_rows_however_it_was_saved() {
    for (name, text) in [
        (
            "a.csv",
            "id,text\n1.10,\"One, \"\"two\"\"\nthree\"\nb,Größe\n",
        ),
        (
            "a.CSV",
            "\u{feff}sep=;\r\nMy requirements;\r\n;\r\nText;ID;\r\n\"One, \"\"two\"\"\r\nthree\";1.10;\r\n;;\r\nGröße; b \r\n",
        ),
        (
            "a.tsv",
            "Description\tCustom field (Requirement ID)\n\"One, \"\"two\"\" three\"\t1.10\n\nGröße\tb",
        ),
    ] {
        assert_eq!(
            read(name, text),
            ["1.10 One, \"two\" three", "b Größe"],
            "{name}"
        );
    }
    let fails = |bytes: &[u8]| {
        Project::new(&[])
            .write("catalogue/a.csv", bytes)
            .run("list")
    };
    fails(b"id,text\na,one, two\n")
        .has_warning("malformed-row", "more cells than its header")
        .stderr_has("a.csv:2");
    fails(b"id,text\na,\"open\nb,lost\n")
        .exits(2)
        .has_error("malformed-row", "never closed");
    fails(b"id,text\na,Gr\xf6\xdfe\n")
        .exits(2)
        .stderr_has("save it as UTF-8")
        .stderr_has("a.csv:2");
}

// req:covers table-by-shape
#[test]
fn numbered_rows_are_requirements_only_in_a_file_that_is_named_so() {
    let text = ",Function\n1,Add the details of a student\n";
    assert_eq!(
        read("requirements.csv", text),
        ["1 Add the details of a student"]
    );
    listed("menu.csv", text).has_warning("no-requirements", "menu.csv");
}

// req:covers documents-csv
#[test]
fn a_spreadsheet_may_be_utf_16() {
    let units = || "\u{feff}id\ttext\r\nb\tGröße\r\n".encode_utf16();
    let little_endian: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [little_endian, big_endian] {
        assert_eq!(
            Project::new(&[])
                .write("catalogue/a.tsv", bytes)
                .cells("list", "text"),
            ["b Größe"]
        );
    }
}

// req:covers documents-csv
#[test]
fn a_stray_quote_or_a_fence_changes_no_row() {
    assert_eq!(
        read("a.tsv", "id\ttext\na\t\"Quit\" MUST exit\n"),
        ["a \"Quit\" MUST exit"]
    );
    assert_eq!(read("a.csv", "```csv\nid,text\na,One\n```\n"), ["a One"]);
    for below in ["b\tsay \"hi", "b\tis 5\""] {
        listed("a.tsv", &format!("id\ttext\na\t\"open\n{below}\n"))
            .exits(2)
            .has_error("malformed-row", "swallows the rows below");
    }
}

// req:covers formats-workbooks, documents-struck
#[test]
fn struck_words_are_not_read_from_an_xls() {
    use std::io::{Cursor, Write};
    let numbers = |numbers: &[u16]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let record = |kind: u16, data: &[u8]| [&numbers(&[kind, data.len() as u16]), data].concat();
    let string = |text: &str| [&numbers(&[text.len() as u16])[..], &[0], text.as_bytes()].concat();
    let (start, end) = (record(0x0809, &numbers(&[0x0600])), record(0x000A, &[]));
    // Font 1 is struck out, and holds from character 9 up to 13.
    let fonts = [0, 8].map(|flags| record(0x0031, &numbers(&[200, flags])));
    let rich = [
        &[17, 0, 8, 2, 0][..],
        b"It shall not hum.",
        &numbers(&[9, 1, 13, 0]),
    ]
    .concat();
    let strings = [
        numbers(&[4, 0, 4, 0]),
        string("id"),
        string("text"),
        string("R-1"),
        rich,
    ];
    let shared = [
        start.clone(),
        fonts.concat(),
        record(0x00FC, &strings.concat()),
    ]
    .concat();
    let sheet_at = |offset: u16| {
        record(
            0x0085,
            &[&numbers(&[offset, 0, 0])[..], &[1, 0, b'S']].concat(),
        )
    };
    let offset = (shared.len() + sheet_at(0).len() + end.len()) as u16;
    let cells = [0, 1, 2, 3].map(|n| record(0x00FD, &numbers(&[n / 2, n % 2, 0, n, 0])));
    let stream = [
        shared,
        sheet_at(offset),
        end.clone(),
        start,
        cells.concat(),
        end,
    ]
    .concat();

    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook")
        .unwrap()
        .write_all(&stream)
        .unwrap();
    assert_eq!(
        Project::new(&[])
            .write("catalogue/a.xls", file.into_inner().into_inner())
            .cells("list", "text"),
        ["R-1 It shall hum."]
    );
}

// req:covers table-lone-cell
#[test]
fn a_row_with_one_cell_is_a_requirement_if_that_is_an_id() {
    let areas = |rows: &str| {
        Project::new(&[("catalogue/a.csv", &format!("id,text\n{rows}"))]).cells("list", "area")
    };
    assert_eq!(
        areas(
            "Doors,\nFR-1,It shall a.\nFR 2,\nFR-3: Locking,\nFR-4 (later),\nPhase 2,\nFR-5,It shall b.\n"
        ),
        [
            "FR 2 Doors",
            "FR-1 Doors",
            "FR-3 Doors",
            "FR-4 Doors",
            "FR-5 Phase 2"
        ]
    );
    assert_eq!(
        areas("Doors,\nlog-in,It shall a.\nlogout,\nlog-on,It shall b.\n"),
        ["log-in Doors", "log-on Doors", "logout Doors"]
    );
    assert_eq!(
        areas("log-in,It shall a.\nerror handling,\nlog-on,It shall b.\n")[1],
        "log-on error handling"
    );
    assert_eq!(
        areas("Doors,\nFR-1,It shall a.\nFR-100 series,\nFR-101,It shall b.\n"),
        ["FR-1 Doors", "FR-101 FR-100 series"]
    );
    assert_eq!(
        areas("Doors,\nFR-1 Locking,\nFR-1.1,It shall a.\nFR-2,It shall b.\n"),
        ["FR-1.1 FR-1 Locking", "FR-2 Doors"]
    );
    Project::new(&[("catalogue/a.csv", "id,text\nFR-1,It shall a.\n,FR-2\n")])
        .run("check")
        .has_error(
            "malformed-row",
            "only an id, which is not in the column `id`",
        );
}

// req:covers table-wide
#[test]
fn a_very_wide_table_is_read_in_linear_time() {
    const WIDTH: usize = 60_000;
    let cells = |cell: fn(usize) -> String| String::from_iter((0..WIDTH).map(cell));
    let (names, values) = (cells(|n| format!(",c{n}")), cells(|n| format!(",x{n}")));
    let short_rows = String::from_iter((0..WIDTH).map(|n| format!("R-{n},It shall go.\n")));
    for text in [
        format!("a,b{names}\nR-1,It shall go.{values}\nR-2,It shall stop.{values}\n"),
        format!(
            "id,text{}\nR-1,It shall go.{values}\n",
            ",same".repeat(WIDTH)
        ),
        format!("id,text{names}\n{short_rows}"),
    ] {
        let start = std::time::Instant::now();
        Project::new(&[("catalogue/a.csv", &text)])
            .run("list --id R-1")
            .exits(0);
        // Each takes a few seconds unoptimised. Comparing all pairs of columns takes minutes.
        assert!(start.elapsed().as_secs() < 45);
    }
}
