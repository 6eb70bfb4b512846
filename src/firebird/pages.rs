//! Has a server read chosen pages of a table, without looking at a single row.
//!
//! A row's `RDB$DB_KEY` names its data page and its slot there. The last slot is nearly never in use,
//! so looking it up reads the page and finds nothing: no data is seen, and no garbage is collected.

use super::session::{Requests, Session};
use crate::model::Bytes;
use anyhow::{Context, Result, ensure};
use std::time::Duration;

/// The keys travel in the statement, which Firebird 2.5 limits to 64 KB.
pub const MOST_PAGES_AT_ONCE: u64 = 1024;

const FORMAT: &str =
    "select cast(mon$page_size as integer), cast(mon$ods_major as integer) from mon$database";

/// Pages of type 4 are pointer pages, each of which lists a fixed number of data pages.
const TABLES: &str = "select cast(trim(r.rdb$relation_name) as varchar(63) character set utf8), \
    cast(p.id as integer), cast(p.pointer_pages as integer) \
    from (select rdb$relation_id id, count(*) pointer_pages from rdb$pages \
      where rdb$page_type = 4 group by 1) p \
    join rdb$relations r on r.rdb$relation_id = p.id \
    where coalesce(r.rdb$system_flag, 0) = 0 order by 3 desc";

/// Group 0 is the whole database, but in Classic mode only this process. Group 1 is each attachment.
const PAGES_READ: &str = "select \
    (select cast(mon$page_reads as double precision) from mon$io_stats join mon$attachments \
      using (mon$stat_id) where mon$attachment_id = current_connection), \
    (select cast(max(mon$page_reads) as double precision) from mon$io_stats where mon$stat_group = 0), \
    (select cast(sum(mon$page_reads) as double precision) from mon$io_stats where mon$stat_group = 1) \
    from rdb$database";

#[derive(Debug, Clone)]
pub struct Table {
    pub name: String,
    id: u16,
    /// All but the last are full, unless rows were deleted.
    pub pointer_pages: u64,
}

/// Where a database's rows lie.
#[derive(Debug, Clone)]
pub struct Layout {
    pub page: Bytes,
    pub pages_per_pointer_page: u64,
    slots_per_page: u64,
    /// The largest first.
    pub tables: Vec<Table>,
}

/// Counts of pages that the server did not have in its own cache. The system's cache may have had them.
#[derive(Debug, Clone, Copy)]
pub struct PagesRead {
    pub own: u64,
    by_database: u64,
    by_attachments: u64,
}

impl PagesRead {
    /// What we have read since, and what everybody has.
    pub fn since(self, earlier: Self) -> (u64, u64) {
        let own = self.own.saturating_sub(earlier.own);
        let by_database = self.by_database.saturating_sub(earlier.by_database);
        let by_attachments = self.by_attachments.saturating_sub(earlier.by_attachments);
        (own, own.max(by_database).max(by_attachments))
    }
}

impl Layout {
    /// The sizes are those of `dataPagesPerPP` and `maxRecsPerDP` in Firebird's `ods.cpp`.
    fn new(page: Bytes, structure: u64, tables: Vec<Table>) -> Self {
        const POINTER_PAGE_HEADER: u64 = 32;
        const DATA_PAGE_HEADER: u64 = 28;
        const SMALLEST_ROW: u64 = 17;
        let bits = (page.0 - POINTER_PAGE_HEADER) * 8;
        Self {
            page,
            pages_per_pointer_page: if structure < 12 {
                bits / 34
            } else {
                bits / 40 / 8 * 8
            },
            slots_per_page: (page.0 - DATA_PAGE_HEADER) / SMALLEST_ROW,
            tables,
        }
    }

    /// The pages under a table's full pointer pages.
    pub fn least_pages(&self, table: &Table) -> u64 {
        table.pointer_pages.saturating_sub(1) * self.pages_per_pointer_page
    }

    pub fn most_pages(&self, table: &Table) -> u64 {
        table.pointer_pages * self.pages_per_pointer_page
    }

    /// Of the last slot in a table's data page, in hexadecimal. Keys count slots from one.
    fn key(&self, table: &Table, page: u64) -> String {
        let [a, b, c, d, high, ..] = ((page + 1) * self.slots_per_page).to_le_bytes();
        let [id_low, id_high] = table.id.to_le_bytes();
        let key = u64::from_be_bytes([id_low, id_high, 0, high, a, b, c, d]);
        format!("{key:016X}")
    }

    fn lookups(&self, table: &Table, pages: &[u64]) -> String {
        let keys: String = pages.iter().map(|&page| self.key(table, page)).collect();
        let (length, name) = (keys.len() / 2, table.name.replace('"', "\"\""));
        format!(
            "execute block as declare keys varchar({length}) character set octets = x'{keys}'; \
             declare one_key char(8) character set octets; declare i integer = 1; declare hit integer; \
             begin while (i < {length}) do begin one_key = substring(keys from i for 8); \
             select 1 from \"{name}\" where rdb$db_key = :one_key into hit; i = i + 8; end end"
        )
    }
}

impl Session {
    pub fn layout(&mut self) -> Result<Layout> {
        let mut format = self.0.one_row(FORMAT)?;
        let (page, structure) = (format.number()?, format.number()?);
        ensure!((1024..=65536).contains(&page), "unknown page size");
        let mut tables = Vec::new();
        for mut row in self.0.rows(TABLES)? {
            tables.push(Table {
                name: row.text().context("a table has no name")?,
                id: row.number()?.try_into()?,
                pointer_pages: row.number()?,
            });
        }
        Ok(Layout::new(Bytes(page), structure, tables))
    }

    pub fn pages_read(&mut self) -> Result<PagesRead> {
        let mut row = self.0.one_row(PAGES_READ)?;
        Ok(PagesRead {
            own: row.number()?,
            by_database: row.number()?,
            by_attachments: row.number()?,
        })
    }

    /// Whether a table really has the pages that its pointer pages have room for, by a look at a few
    /// places. A table whose old rows were purged has not. Cached pages look the same, which is safe.
    pub fn is_dense(&mut self, layout: &Layout, table: &Table) -> Result<bool> {
        const PLACES: u64 = 8;
        const PAGES_AT_EACH: u64 = 8;
        let step = layout.least_pages(table) / PLACES;
        let starts = (0..PLACES).map(|place| place * step + step / 2);
        let pages: Vec<u64> = starts
            .flat_map(|start| start..start + PAGES_AT_EACH)
            .collect();
        let mut requests = self.requests()?;
        // The first lookup also reads what the server must know of the table.
        requests.read(layout, table, &[0])?;
        requests.finish()?;
        let before = self.pages_read()?;
        let mut requests = self.requests()?;
        requests.read(layout, table, &pages)?;
        requests.finish()?;
        let (read, _) = self.pages_read()?.since(before);
        Ok(read >= pages.len() as u64)
    }
}

impl Requests<'_> {
    /// `pages` count a table's data pages from zero.
    pub fn read(&mut self, layout: &Layout, table: &Table, pages: &[u64]) -> Result<Duration> {
        self.time(&layout.lookups(table, pages))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(name: &str) -> Table {
        Table {
            name: name.to_owned(),
            id: 0x0180,
            pointer_pages: 3,
        }
    }

    #[test]
    fn a_key_names_the_last_slot_of_its_page() {
        let layout = Layout::new(Bytes(8192), 12, Vec::new());
        assert_eq!(layout.least_pages(&table("T")), 2 * 1632);
        assert_eq!(layout.key(&table("T"), 0), "80010000E0010000");
        // Past 70 GB, the slot's number needs a fifth byte.
        assert_eq!(layout.key(&table("T"), (1 << 27) - 1), "8001000F00000000");
    }

    #[test]
    fn a_tables_name_stays_a_name() {
        let layout = Layout::new(Bytes(8192), 12, Vec::new());
        let statement = layout.lookups(&table("a\" where 1=1 --"), &[0]);
        assert!(statement.contains("from \"a\"\" where 1=1 --\" where"));
    }
}
