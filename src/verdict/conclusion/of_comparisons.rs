//! What a change did, over all its metrics.

use super::{Advice, Conclusion, DiskAnswer, Finding, Grounds, Headline, Tone};
use crate::model::{Mismatch, Quantity};
use crate::verdict::compare::overall;
use crate::verdict::{Comparison, Recommendation, Verdict};

pub fn conclude(grounds: &Grounds<'_>) -> Conclusion {
    let (verdict, recommendation) = overall(grounds.comparisons);
    let primaries: Vec<&Comparison<'_>> = grounds
        .comparisons
        .iter()
        .filter(|comparison| comparison.primary)
        .collect();
    let suspect = grounds
        .measured
        .differences
        .first()
        .map(|difference| difference.condition.clone());
    let advice = match recommendation {
        Recommendation::Keep => Advice::KeepTheChange,
        Recommendation::RollBack => Advice::RollBack { suspect },
        Recommendation::Investigate => Advice::Investigate { suspect },
        Recommendation::Rerun => how_to_rerun(&primaries, verdict),
    };
    Conclusion {
        headline: headline(&primaries, verdict),
        answer: Some(DiskAnswer::ByStatistics),
        findings: vec![finding(&primaries, verdict)],
        advice,
        disk: None,
        parts: None,
        compared: Some((verdict, recommendation)),
        tone: match verdict {
            Verdict::Worse => Tone::Bad,
            Verdict::Inconclusive => Tone::Doubtful,
            Verdict::Better | Verdict::Same => Tone::Good,
        },
    }
}

/// Names the metric that moved most among those that decided. Failures outweigh any figure.
fn headline(primaries: &[&Comparison<'_>], verdict: Verdict) -> Headline {
    let weight = |comparison: &Comparison<'_>| match comparison.change {
        Some(change) if comparison.failing.is_none() => change.abs().value(),
        _ => f64::INFINITY,
    };
    let deciding = primaries
        .iter()
        .filter(|comparison| comparison.verdict == verdict);
    let Some(first) = deciding.max_by(|a, b| weight(a).total_cmp(&weight(b))) else {
        return Headline::ComparedWithoutFigure { verdict };
    };
    match (first.change, first.full_name()) {
        (Some(change), _) if first.failing.is_none() => Headline::Compared {
            verdict,
            metric: first.name(),
            change,
        },
        (_, Some(name)) => Headline::ComparedDatabase { verdict, name },
        (_, None) => Headline::ComparedWithoutFigure { verdict },
    }
}

fn finding(primaries: &[&Comparison<'_>], verdict: Verdict) -> Finding {
    if let Some(share) = primaries.iter().find_map(|comparison| comparison.failing) {
        return Finding::NowFailing { share };
    }
    match verdict {
        Verdict::Worse => Finding::Worse,
        Verdict::Better => Finding::Better,
        Verdict::Same => Finding::Same,
        Verdict::Inconclusive => match primaries
            .iter()
            .find_map(|comparison| comparison.mismatch.clone())
        {
            Some(mismatch) => Finding::Unlike { mismatch },
            None => Finding::TooNoisy,
        },
    }
}

fn how_to_rerun(primaries: &[&Comparison<'_>], verdict: Verdict) -> Advice {
    match primaries
        .iter()
        .find_map(|comparison| comparison.mismatch.as_ref())
    {
        Some(Mismatch::Stopped) => return Advice::FindWhyBackupsStopped,
        Some(Mismatch::LatestLost) => return Advice::CompareAfterTheNextBackup,
        Some(_) => return Advice::RerunAlike,
        None => {}
    }
    match primaries
        .iter()
        .filter_map(|comparison| comparison.more_runs)
        .max()
    {
        Some(count) => Advice::RerunMore { count },
        None if verdict == Verdict::Inconclusive => Advice::RerunWhenQuiet,
        None => Advice::RerunForLatency,
    }
}
