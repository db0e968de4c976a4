//! Tables as the sheets of an `.xlsx` file.

use std::io::Cursor;

use rust_xlsxwriter::{
    Color, DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError,
};
use zip::ZipWriter;

use crate::diagnostic::shorten;
use crate::render::report::state::Tone;
use crate::render::summary::shown_rate;

/// Excel allows a cell 32,767 units of UTF-16, and a character may take two.
const MAX_CELL_CHARS: usize = 16_000;
const MAX_WIDTH: usize = 60;
/// For the button of the filter.
const HEADER_MARGIN: usize = 4;
/// In points.
const LINE_HEIGHT: usize = 15;
const MAX_HEIGHT: usize = 409;

pub struct Sheet {
    pub name: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Field>>,
}

/// None is ever a formula or a link.
pub enum Field {
    Text(String),
    /// A status or a result, which is coloured.
    Verdict(&'static str, Tone),
    Count(usize),
    /// A part of a whole.
    Rate(usize, usize),
}

impl<T: Into<String>> From<T> for Field {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Field {
    /// In a column of `width` characters, where a line ends at a word.
    fn line_count(&self, width: usize) -> usize {
        let Self::Text(text) = self else {
            return 1;
        };
        let wrapped = |line: &str| {
            line.chars()
                .count()
                .div_ceil(width.saturating_sub(2).max(1))
                .max(1)
        };
        text.lines().map(wrapped).sum()
    }

    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Verdict(name, _) => (*name).to_owned(),
            Self::Count(number) => number.to_string(),
            Self::Rate(part, whole) => format!("{part}/{whole}"),
        }
    }
}

struct Formats {
    header: Format,
    text: Format,
    count: Format,
    rate: Format,
    good: Format,
    warn: Format,
    bad: Format,
}

impl Formats {
    fn new() -> Self {
        // Headers stand on the left, so a number on the right would seem to be the next column's.
        let count = Format::new()
            .set_align(FormatAlign::Top)
            .set_align(FormatAlign::Left);
        // With the format of text, a cell such as `=A1` or `1.10` stays as it is when it is edited.
        let text = count.clone().set_text_wrap().set_num_format("@");
        let coloured = |ink: u32, fill: u32| {
            text.clone()
                .set_font_color(Color::RGB(ink))
                .set_background_color(Color::RGB(fill))
        };
        Self {
            header: coloured(0xffffff, 0x424a53).set_bold(),
            good: coloured(0x116329, 0xdafbe1),
            warn: coloured(0x7d4e00, 0xfff8c5),
            bad: coloured(0xa40e26, 0xffebe9),
            rate: count.clone().set_num_format("0.0%"),
            text,
            count,
        }
    }

    fn of(&self, tone: Tone) -> &Format {
        match tone {
            Tone::Good => &self.good,
            Tone::Warn => &self.warn,
            Tone::Bad => &self.bad,
            Tone::None => &self.text,
        }
    }
}

/// The bytes of the file. `comment` is that of its archive, and so ends them.
pub fn save(title: &str, sheets: &[Sheet], comment: String) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // With no clock in it, the same report gives the same file.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(
        &DocProperties::new()
            .set_title(title)
            .set_creation_datetime(&created),
    );
    let formats = Formats::new();
    for sheet in sheets {
        let worksheet = workbook.add_worksheet().set_name(sheet.name)?;
        sheet.fill(worksheet, &formats)?;
        sheet.lay_out(worksheet)?;
    }
    let mut archive = ZipWriter::new_append(Cursor::new(workbook.save_to_buffer()?))?;
    archive.set_comment(comment)?;
    Ok(archive.finish()?.into_inner())
}

impl Sheet {
    pub fn without_empty_columns(mut self) -> Self {
        let is_empty = |field: &Field| matches!(field, Field::Text(text) if text.is_empty());
        for column in (0..self.header.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| is_empty(&row[column])) {
                self.header.remove(column);
                self.rows
                    .iter_mut()
                    .for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    fn fill(&self, worksheet: &mut Worksheet, formats: &Formats) -> Result<(), XlsxError> {
        for (name, column) in self.header.iter().zip(0..=u16::MAX) {
            worksheet.write_string_with_format(0, column, name, &formats.header)?;
        }
        for (fields, row) in self.rows.iter().zip(1..) {
            for (field, column) in fields.iter().zip(0..=u16::MAX) {
                match field {
                    Field::Text(text) if text.is_empty() => continue,
                    Field::Rate(_, 0) => continue,
                    Field::Text(text) => {
                        let text = shorten(text, MAX_CELL_CHARS);
                        worksheet.write_string_with_format(row, column, text, &formats.text)
                    }
                    Field::Verdict(name, tone) => {
                        worksheet.write_string_with_format(row, column, *name, formats.of(*tone))
                    }
                    Field::Count(number) => worksheet.write_number_with_format(
                        row,
                        column,
                        *number as f64,
                        &formats.count,
                    ),
                    Field::Rate(part, whole) => {
                        let rate = shown_rate(*part as f64 / *whole as f64);
                        worksheet.write_number_with_format(row, column, rate, &formats.rate)
                    }
                }?;
            }
        }
        Ok(())
    }

    fn lay_out(&self, worksheet: &mut Worksheet) -> Result<(), XlsxError> {
        let (mut last_column, mut widths_set) = (0, Vec::new());
        for (name, column) in self.header.iter().zip(0..=u16::MAX) {
            let fields = self
                .rows
                .iter()
                .filter_map(|row| row.get(usize::from(column)));
            let widths = fields
                .filter_map(|it| it.text().lines().map(|line| line.chars().count() + 2).max());
            let width = widths.fold(name.chars().count() + HEADER_MARGIN, usize::max);
            let most = if self.header.len() == 2 {
                2 * MAX_WIDTH
            } else {
                MAX_WIDTH
            };
            worksheet.set_column_width(column, width.min(most) as f64)?;
            widths_set.push(width.min(most));
            last_column = column;
        }
        // LibreOffice does not always fit a row to its wrapped text.
        for (fields, row) in self.rows.iter().zip(1..) {
            let lines = fields
                .iter()
                .zip(&widths_set)
                .map(|(field, width)| field.line_count(*width));
            if let Some(lines @ 2..) = lines.max() {
                worksheet.set_row_height(row, MAX_HEIGHT.min(lines * LINE_HEIGHT) as f64)?;
            }
        }
        worksheet
            .autofilter(0, 0, self.rows.len() as u32, last_column)?
            .set_freeze_panes(1, 1)?
            .set_repeat_rows(0, 0)?
            .set_landscape()
            .set_print_fit_to_pages(1, 0)
            .set_footer("&L&F: &A&R&P of &N");
        Ok(())
    }
}
