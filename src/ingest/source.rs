//! Tells an input's kind by its content, and hands it to its reader.

use super::backup_file::BackupFile;
use super::budget::{Budget, Counted, Marks};
use super::found::Found;
use super::text::{LargeFile, TextReader, decoded, own_reports, tables};
use super::{Options, patterns, sheet};
use crate::firebird::fbk::{HEAD_BYTES, Header};
use crate::firebird::file_set::instant_of;
use crate::model::{GB, KB, MB};
use crate::store::saved;
use crate::words::Trouble;
use anyhow::{Context, Result, bail, ensure};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const DEEPEST_NESTING: usize = 4;
/// Deflate manages about 1000 to 1 on nothing but zeros; real logs reach a few hundred.
const GREATEST_EXPANSION: u64 = 900;
const ALWAYS_EXPANDED: u64 = 64 * MB;
/// Sheets, and zips inside other streams are held in memory.
const LARGEST_HELD: u64 = GB;
const LARGE_LOG: u64 = 16 * MB;
/// Enough to find a sheet's headings.
const TEXT_HEAD: u64 = 8 * KB;

/// A damaged history is looked through this far for its first whole line.
const LONGEST_HEAD: usize = 1 << 20;

const GZIP: &[u8] = &[0x1F, 0x8B];
const UTF_16_MARK: &[u8] = &[0xFF, 0xFE];
const ZIP: &[u8] = b"PK\x03\x04";

/// An input, or a member of one, on its way to a reader.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub options: &'a Options,
    /// Whether to read every line of a log.
    pub thorough: bool,
    pub depth: usize,
    pub budget: &'a Budget<'a>,
    /// Spend the records, and read none.
    pub only_counts: bool,
}

/// What an archive says of a member.
#[derive(Clone, Copy, Default)]
struct Member {
    length: Option<u64>,
    modified: Option<SystemTime>,
}

/// Charges what passes through it to an allowance that all the levels of one input share.
struct Metered<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
    /// What each byte adds to the allowance; none for unpacked bytes, which use it up.
    earns: Option<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (read, allowance) = (self.inner.read(buffer)?, self.allowance.get());
        let left = self
            .earns
            .map_or(allowance.checked_sub(read as u64), |rate| {
                Some(allowance.saturating_add(read as u64 * rate))
            });
        let refusal = || {
            io::Error::other(Trouble::TooDense {
                count: GREATEST_EXPANSION,
            })
        };
        self.allowance.set(left.ok_or_else(refusal)?);
        Ok(read)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}

fn head_of(stream: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(length as usize);
    stream.take(length).read_to_end(&mut head).map(|_| head)
}

/// No text has so many control codes, or a run of zeros as a database's header does.
fn is_binary(head: &[u8]) -> bool {
    let control_codes = head.iter().filter(|byte| (1..7).contains(*byte)).count();
    control_codes > head.len() / 200 || memchr::memmem::find(head, &[0; 32]).is_some()
}

fn whole(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(LARGEST_HELD).read_to_end(&mut bytes)?;
    ensure!((bytes.len() as u64) < LARGEST_HELD, Trouble::TooLarge);
    Ok(bytes)
}

impl Source<'_> {
    pub fn read_file(self, path: &Path) -> Result<Found> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return self.read_stream(file);
        }
        let head = head_of(&mut file, HEAD_BYTES as u64)?;
        if let Some(header) = Header::parse(&head) {
            self.budget.spend(1)?;
            return Ok(Found::of_backup_file(BackupFile::on_disk(
                self.name, path, &file, &metadata, header,
            )?));
        }
        file.rewind()?;
        if head.starts_with(ZIP) {
            let allowance = Cell::new(ALWAYS_EXPANDED);
            return self.read_zip(
                Metered {
                    inner: BufReader::new(file),
                    allowance: &allowance,
                    earns: Some(GREATEST_EXPANSION),
                },
                &allowance,
            );
        }
        let is_utf16 = head.starts_with(UTF_16_MARK);
        let is_text = is_utf16 || !(head.starts_with(GZIP) || head.contains(&0));
        let is_worth_splitting = is_text && metadata.len() > LARGE_LOG && !self.thorough;
        let large = LargeFile {
            path,
            length: metadata.len(),
            is_utf16,
        };
        self.read_outermost(file, is_worth_splitting.then_some(large))
    }

    pub fn read_stream(self, stream: impl Read) -> Result<Found> {
        self.read_outermost(stream, None)
    }

    fn read_outermost(self, inner: impl Read, large: Option<LargeFile<'_>>) -> Result<Found> {
        let allowance = Cell::new(ALWAYS_EXPANDED);
        let mut stream = Metered {
            inner,
            allowance: &allowance,
            earns: Some(GREATEST_EXPANSION),
        };
        self.read_any(&mut stream, Member::default(), &allowance, large)
    }

    fn read_any(
        self,
        stream: &mut dyn Read,
        member: Member,
        allowance: &Cell<u64>,
        large: Option<LargeFile<'_>>,
    ) -> Result<Found> {
        let head = head_of(&mut &mut *stream, HEAD_BYTES as u64)?;
        let stream = head.as_slice().chain(stream);
        if let Some(header) = Header::parse(&head) {
            self.budget.spend(1)?;
            if self.only_counts {
                return Ok(Found::default());
            }
            return Ok(Found::of_backup_file(BackupFile::packed(
                self.name,
                stream,
                header,
                member.length,
                member.modified,
            )));
        }
        if !head.starts_with(GZIP) && !head.starts_with(ZIP) {
            return self.read_text(stream, large);
        }
        ensure!(
            self.depth < DEEPEST_NESTING,
            Trouble::TooDeep {
                count: DEEPEST_NESTING
            }
        );
        if head.starts_with(ZIP) {
            return self.read_zip(Cursor::new(whole(stream)?), allowance);
        }
        let inner = flate2::read::MultiGzDecoder::new(stream);
        let modified = inner
            .header()
            .map(|header| header.mtime())
            .filter(|&time| time > 0);
        let member = Member {
            length: None,
            modified: modified.map(|time| UNIX_EPOCH + Duration::from_secs(time.into())),
        };
        self.read_unpacked(inner, member, allowance)
    }

    /// What comes out of an archive lies one level deeper, and earns no allowance of its own.
    fn read_unpacked(
        self,
        inner: impl Read,
        member: Member,
        allowance: &Cell<u64>,
    ) -> Result<Found> {
        let mut stream = Metered {
            inner,
            allowance,
            earns: None,
        };
        let deeper = Self {
            depth: self.depth + 1,
            ..self
        };
        deeper.read_any(&mut stream, member, allowance, None)
    }

    fn read_zip(self, stream: impl Read + Seek, allowance: &Cell<u64>) -> Result<Found> {
        let mut archive = zip::ZipArchive::new(stream).context(Trouble::DamagedZip)?;
        let name_of = |index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index));
        let mut members: Vec<(String, usize)> = (0..archive.len())
            .filter_map(name_of)
            .filter(|(name, _)| !name.ends_with('/'))
            .collect();
        members.sort();
        let mut found = Found::default();
        for (member_name, index) in members {
            self.budget.check()?;
            let name = format!("{}/{member_name}", self.name);
            let mut read = || {
                let inner = archive.by_index(index)?;
                let modified = inner
                    .last_modified()
                    .and_then(|at| instant_of(clock_of(at)?, self.options.zone));
                let member = Member {
                    length: Some(inner.size()),
                    modified,
                };
                Source {
                    name: &name,
                    ..self
                }
                .read_unpacked(inner, member, allowance)
            };
            found.take(&name, read(), self.options.date_order);
        }
        Ok(found)
    }

    fn read_text(self, stream: impl Read, large: Option<LargeFile<'_>>) -> Result<Found> {
        let mut stream = decoded(stream, false);
        let head = text_head(&mut stream)?;
        let stream = head.as_slice().chain(stream);
        let kind = self.kind_of(&head)?;
        let marks = match kind {
            Kind::Binary => return Ok(Found::default()),
            Kind::OwnPage => {
                let mut found = Found::default();
                found.pass_over_own_report(self.name);
                return Ok(found);
            }
            Kind::Saved => Marks::SAVED,
            Kind::Sheet(_) => Marks::SHEET,
            Kind::Log | Kind::Markdown | Kind::Patterns(_) => Marks::LOG,
        };
        if self.only_counts {
            io::copy(
                &mut BufReader::with_capacity(1 << 18, Counted::new(stream, marks, self.budget)),
                &mut io::sink(),
            )?;
            return Ok(Found::default());
        }
        let counted = |stream| Counted::new(stream, marks, self.budget);
        match kind {
            Kind::Binary | Kind::OwnPage => Ok(Found::default()),
            Kind::Patterns(patterns) => {
                patterns::read(stream, self.name, patterns, self.options, self.budget)
            }
            Kind::Saved => saved::read(counted(stream), self.name, self.options.keep)
                .map(Found::of_measurements),
            Kind::Sheet(layout) => {
                let bytes = whole(counted(stream))?;
                let text = crate::firebird::text(&bytes);
                let extent = layout.extent_in(&text);
                self.read_tables(&text, vec![(extent, layout)])
            }
            Kind::Markdown => {
                let bytes = whole(counted(stream))?;
                let text = crate::firebird::text(&bytes);
                self.read_tables(&text, self.sheets_in_markdown(&text))
            }
            Kind::Log => Ok(match large {
                Some(file) => TextReader::new(self).read_large_file(file),
                None => TextReader::new(self).read_stream(stream),
            }),
        }
    }

    fn sheets_in_markdown(&self, text: &str) -> Vec<(Range<usize>, sheet::Layout)> {
        let with_layout = |table: Range<usize>| {
            Some((
                table.clone(),
                sheet::Layout::of_markdown(&text[table], &self.options.columns)?,
            ))
        };
        tables::markdown_tables(text)
            .into_iter()
            .filter_map(with_layout)
            .collect()
    }

    /// Reads each table as a sheet, and what lies around them as any text.
    fn read_tables(self, text: &str, sheets: Vec<(Range<usize>, sheet::Layout)>) -> Result<Found> {
        let extents: Vec<_> = sheets.iter().map(|(extent, _)| extent.clone()).collect();
        let mut found =
            TextReader::new(self).read_stream(tables::without(text, &extents).as_bytes());
        for (extent, layout) in sheets {
            let lines_before = tables::lines_in(&text[..extent.start]);
            found.absorb(sheet::read(
                &text[extent],
                self.name,
                lines_before,
                &layout,
                self.options,
            )?);
        }
        Ok(found)
    }

    fn kind_of(&self, head: &[u8]) -> Result<Kind<'_>> {
        if let Some(patterns) = &self.options.patterns {
            return Ok(Kind::Patterns(patterns));
        }
        if saved::is_saved_report(head) {
            return Ok(Kind::Saved);
        }
        if own_reports::is_our_page(head) {
            return Ok(Kind::OwnPage);
        }
        let head = &head[..head.len().min(TEXT_HEAD as usize)];
        // A cell may quote gbak, but headings come before that.
        let gbaks_first = memchr::memmem::find(head, b"gbak:");
        if gbaks_first.is_none() && is_binary(head) {
            return Ok(Kind::Binary);
        }
        let text_of = |head| own_reports::without_reports(&crate::firebird::text(head));
        let has_bars = head.starts_with(b"|") || memchr::memmem::find(head, b"\n|").is_some();
        if has_bars && !self.sheets_in_markdown(&text_of(head)).is_empty() {
            return Ok(Kind::Markdown);
        }
        // The head may end inside a letter.
        let head = &head[..gbaks_first.unwrap_or(head.len())];
        let text = text_of(&head[..memchr::memrchr2(b'\n', b'\r', head).unwrap_or(head.len())]);
        let is_json = text.trim_start().starts_with('{');
        let layout = if is_json {
            None
        } else {
            sheet::Layout::find(&text, &self.options.columns)
        };
        match layout {
            Some(layout) => Ok(Kind::Sheet(layout)),
            None if self.options.columns.is_empty() => Ok(Kind::Log),
            None => {
                bail!(Trouble::NoSuchColumns)
            }
        }
    }
}

enum Kind<'a> {
    Binary,
    OwnPage,
    Saved,
    Sheet(sheet::Layout),
    /// A text with a table of backups in it.
    Markdown,
    Patterns(&'a patterns::Patterns),
    Log,
}

/// The start of a text, far enough to hold the openings of a few lines however long they are.
fn text_head(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    const FEW_LINES: usize = 3;
    let mut head = head_of(stream, TEXT_HEAD)?;
    while memchr::memchr_iter(b'\n', &head).count() < FEW_LINES
        && head.len() < LONGEST_HEAD
        && !saved::has_a_record(&head)
    {
        if stream
            .by_ref()
            .take(head.len() as u64)
            .read_to_end(&mut head)?
            == 0
        {
            break;
        }
    }
    Ok(head)
}

fn clock_of(at: zip::DateTime) -> Option<chrono::NaiveDateTime> {
    let date =
        chrono::NaiveDate::from_ymd_opt(at.year().into(), at.month().into(), at.day().into())?;
    date.and_hms_opt(at.hour().into(), at.minute().into(), at.second().into())
}
