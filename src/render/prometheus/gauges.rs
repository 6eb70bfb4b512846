//! The text format, in which the samples of one gauge must stand together.

use crate::render::plain;
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Default)]
pub struct Gauges(BTreeMap<&'static str, Gauge>);

struct Gauge {
    help: &'static str,
    /// By labels. A later sample replaces an earlier one.
    samples: BTreeMap<String, f64>,
}

pub struct Labelled<'a> {
    gauges: &'a mut Gauges,
    labels: String,
}

impl Gauges {
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        for (name, gauge) in self.0 {
            writeln!(out, "# HELP gbakmeter_{name} {}", gauge.help)?;
            writeln!(out, "# TYPE gbakmeter_{name} gauge")?;
            for (labels, value) in gauge.samples {
                writeln!(out, "gbakmeter_{name}{labels} {value}")?;
            }
        }
        Ok(())
    }

    /// A label with an empty value is left out.
    pub fn labelled(&mut self, labels: &[(&str, &str)]) -> Labelled<'_> {
        let mut pairs = Vec::new();
        for (name, value) in labels.iter().filter(|(_, value)| !value.is_empty()) {
            pairs.push(format!(
                "{name}=\"{}\"",
                plain(value).replace('\\', "\\\\").replace('"', "\\\"")
            ));
        }
        let labels = if pairs.is_empty() {
            String::new()
        } else {
            format!("{{{}}}", pairs.join(","))
        };
        Labelled {
            gauges: self,
            labels,
        }
    }
}

impl Labelled<'_> {
    pub fn set(&mut self, name: &'static str, help: &'static str, value: Option<f64>) {
        let Some(value) = value.filter(|value| value.is_finite()) else {
            return;
        };
        let gauge = self.gauges.0.entry(name).or_insert(Gauge {
            help,
            samples: BTreeMap::new(),
        });
        gauge.samples.insert(self.labels.clone(), value);
    }
}
