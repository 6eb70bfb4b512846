//! A column of servers or customers, as people fill it in.

use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct ServerColumn {
    /// The first spelling of each name, by its lower case.
    spellings: HashMap<String, Arc<str>>,
    above: Option<Arc<str>>,
}

impl ServerColumn {
    /// An empty cell means the one above it, which is how merged cells are saved.
    pub fn next(&mut self, cell: Option<&str>) -> Option<Arc<str>> {
        if let Some(name) = cell {
            let spelling = self.spellings.entry(name.to_lowercase());
            self.above = Some(spelling.or_insert_with(|| name.into()).clone());
        }
        self.above.clone()
    }
}
