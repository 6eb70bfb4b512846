//! Runs that were repeated in one session, one after another or at once.

use super::history::History;
use super::rated::Rated;
use super::series::{Series, series_of};
use super::stats::{mean, t_95, variance};
use crate::model::{Backup, Measurements, Quantity, Share, Speed, Trial};
use crate::reference::METHOD;
use serde::Serialize;

/// The runs of one metric.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    pub metric: String,
    pub runs: usize,
    pub mean: f64,
    pub min: f64,
    pub max: f64,
    /// Standard deviation over mean.
    pub spread: Option<Share>,
    /// 95% confidence interval of the mean.
    pub interval: Option<[f64; 2]>,
    /// Whether it is a metric that may decide a comparison.
    #[serde(skip)]
    pub is_primary: bool,
}

/// The concurrency test: one backup alone, then several at once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Streams {
    pub count: usize,
    pub alone_mb_per_s: Speed,
    pub each_mb_per_s: Speed,
    pub loss: Share,
    pub published_loss: Share,
}

pub fn summaries(
    measured: &Measurements,
    backups: &[Rated<'_>],
    databases: &[History],
) -> Vec<Summary> {
    // Another tool's readings are shown nowhere else, so there a single run counts too.
    let fewest_runs = if measured.benchmarks.is_empty() { 2 } else { 1 };
    let mut all = series_of(measured, backups, databases);
    all.retain(|series| series.is_uniform() && series.values.len() >= fewest_runs);
    all.into_iter().map(summarize).collect()
}

fn summarize(series: Series) -> Summary {
    let values = &series.values;
    let mean = mean(values);
    let runs = values.len() as f64;
    let deviation = variance(values).map(f64::sqrt);
    let half_width = deviation
        .zip(t_95(runs - 1.0))
        .map(|(deviation, t)| t * deviation / runs.sqrt());
    Summary {
        runs: values.len(),
        mean,
        min: values.iter().copied().fold(f64::MAX, f64::min),
        max: values.iter().copied().fold(0.0, f64::max),
        spread: deviation.map(|deviation| Share(deviation / mean)),
        interval: half_width.map(|half| [(mean - half).max(0.0), mean + half]),
        is_primary: series.can_gate,
        metric: series.metric,
    }
}

pub fn streams(backups: &[Backup]) -> Option<Streams> {
    let alone = backups
        .iter()
        .rfind(|backup| backup.trial() == Some(Trial::Alone))?;
    let is_its_stream = |backup: &&Backup| {
        backup.trial() == Some(Trial::Stream) && backup.session() == alone.session()
    };
    let speeds: Vec<Speed> = backups
        .iter()
        .filter(is_its_stream)
        .map(Backup::speed)
        .collect::<Option<_>>()?;
    if speeds.is_empty() {
        return None;
    }
    let each = speeds.iter().copied().sum::<Speed>() / speeds.len() as f64;
    let alone = alone.speed()?;
    Some(Streams {
        count: speeds.len(),
        alone_mb_per_s: alone,
        each_mb_per_s: each,
        loss: Share(1.0 - each.over(alone)),
        published_loss: METHOD.two_stream_loss,
    })
}
