//! How much is left of the table in which a sample ended, and of those that it did not reach.

use super::Measured;
use crate::firebird::session::Session;
use crate::measure::connection::Connection;
use crate::model::Bytes;
use anyhow::Result;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(3);

pub fn add_sizes(connection: &Connection, sample: &mut Measured) {
    let (Some(monitor), Some(last)) = (connection.monitor(), sample.last_table.clone()) else {
        return;
    };
    let reached: Vec<String> = sample
        .backup
        .tables()
        .iter()
        .map(|table| table.name.clone())
        .collect();
    if let Ok((last, others)) =
        monitor.work_for(PATIENCE, move |session| sizes(session, &last, &reached))
    {
        sample.add_experiments(|experiments| {
            experiments.last_table = Some(last);
            experiments.other_tables = Some(others);
        });
    }
}

/// The least that the last table holds, and the most that those not reached hold.
fn sizes(session: &mut Session, last: &str, reached: &[String]) -> Result<(Bytes, Bytes)> {
    let layout = session.layout()?;
    let (mut in_the_last, mut in_others) = (0, 0);
    for table in &layout.tables {
        if table.name == last {
            if session.is_dense(&layout, table)? {
                in_the_last = layout.least_pages(table);
            }
        } else if !reached.contains(&table.name) {
            in_others += layout.most_pages(table);
        }
    }
    Ok((
        layout.page.times(in_the_last as f64),
        layout.page.times(in_others as f64),
    ))
}
