//! A name for each database that no other in the report has.

use super::History;
use std::collections::HashMap;

/// Of one server's databases, those that share a name get their whole path.
pub fn label_apart(histories: &mut [History], has_other_servers: bool) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for history in histories.iter() {
        *uses.entry(history.name.clone()).or_default() += 1;
    }
    for history in histories {
        if uses[&history.name] > 1
            && let Some(database) = &history.database
        {
            history.name.clone_from(database);
        }
        let server = history.server.as_deref().filter(|_| has_other_servers);
        history.label = on_server(&history.name, server);
    }
}

/// A label is a key in monitoring systems, so it is not translated.
pub fn on_server(name: &str, server: Option<&str>) -> String {
    match server {
        Some(server) => format!("{name} on {server}"),
        None => name.to_owned(),
    }
}
