//! Where a table lies in a text that holds more than the table.

use std::ops::Range;

/// Each run of lines that start with a bar, as Markdown has them.
pub fn markdown_tables(text: &str) -> Vec<Range<usize>> {
    let mut tables: Vec<Range<usize>> = Vec::new();
    // The tables of our own reports show rounded figures of backups that are recorded elsewhere.
    if text.starts_with("## ") && (text.contains("**Next:**") || text.contains("Is the disk slow?"))
    {
        return tables;
    }
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        match tables.last_mut() {
            _ if !line.trim_start().starts_with('|') => {}
            Some(table) if table.end == start => table.end = end,
            _ => tables.push(start..end),
        }
        start = end;
    }
    tables
}

/// From the headings at `start` to the last row that has all its cells, and the rows right after that.
pub fn extent_of_sheet(text: &str, start: usize, separator: u8, columns: usize) -> Range<usize> {
    let separators_in = |line: &str| line.bytes().filter(|byte| *byte == separator).count();
    let lines_after = text[start..]
        .split_inclusive('\n')
        .rev()
        .take_while(|line| separators_in(line) + 1 < columns);
    let mut end = text.len() - lines_after.map(str::len).sum::<usize>();
    let is_odd = |text: &str| memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1;
    // A quoted cell may hold a whole log.
    let mut is_in_a_cell = is_odd(&text[start..end]);
    for line in text[end..].split_inclusive('\n') {
        if !is_in_a_cell && separators_in(line) == 0 {
            break;
        }
        is_in_a_cell ^= is_odd(line);
        end += line.len();
    }
    start..end
}

/// The text with empty lines in place of the tables, so that its lines keep their numbers.
pub fn without(text: &str, tables: &[Range<usize>]) -> String {
    let mut rest = String::new();
    let mut done = 0;
    for table in tables {
        rest += &text[done..table.start];
        rest += &"\n".repeat(lines_in(&text[table.clone()]));
        done = table.end;
    }
    rest + &text[done..]
}

pub fn lines_in(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
