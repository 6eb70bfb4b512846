//! A name for each database that no other in the report has.

use super::History;
use crate::model::{Tool, statements};
use std::collections::HashMap;

statements! {
    /// Among the databases of one server.
    #[derive(Eq, Hash)]
    pub enum Name {
        Known { name: String },
        Unnamed { is_nbackup: bool },
    }
}

statements! {
    /// Among all the databases of a report.
    pub enum FullName {
        Alone { name: Name },
        OnServer { name: Name, server: String },
    }
}

impl Name {
    pub fn new(name: Option<&str>, tool: Tool) -> Self {
        match (name, tool) {
            (Some(name), Tool::Gbak) => Self::Known {
                name: name.to_owned(),
            },
            (Some(name), Tool::Nbackup) => Self::Known {
                name: format!("{name} (nbackup)"),
            },
            (None, _) => Self::Unnamed {
                is_nbackup: tool == Tool::Nbackup,
            },
        }
    }

    /// The reverse of `label`.
    pub fn of_label(label: &str) -> Self {
        let unnamed = [false, true].map(|is_nbackup| Self::Unnamed { is_nbackup });
        let unnamed = unnamed.into_iter().find(|name| name.label() == label);
        unnamed.unwrap_or_else(|| Self::Known {
            name: label.to_owned(),
        })
    }

    pub fn on(self, server: Option<&str>) -> FullName {
        match server {
            Some(server) => FullName::OnServer {
                name: self,
                server: server.to_owned(),
            },
            None => FullName::Alone { name: self },
        }
    }

    /// A label is a key in monitoring systems, so it does not change with a language or its wording.
    pub fn label(&self) -> &str {
        match self {
            Self::Known { name } => name,
            Self::Unnamed { is_nbackup: false } => "unnamed database",
            Self::Unnamed { is_nbackup: true } => "unnamed database (nbackup)",
        }
    }
}

impl FullName {
    pub fn name(&self) -> &Name {
        match self {
            Self::Alone { name } | Self::OnServer { name, .. } => name,
        }
    }

    pub fn server(&self) -> Option<&str> {
        match self {
            Self::Alone { .. } => None,
            Self::OnServer { server, .. } => Some(server),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Alone { name } => name.label().to_owned(),
            Self::OnServer { name, server } => format!("{} on {server}", name.label()),
        }
    }
}

/// Of one server's databases, those that share a name get their whole path.
pub fn name_apart(histories: &mut [History], has_other_servers: bool) {
    let mut uses: HashMap<Name, usize> = HashMap::new();
    for history in histories.iter() {
        *uses.entry(history.name.clone()).or_default() += 1;
    }
    for history in histories {
        if uses[&history.name] > 1
            && let Some(database) = &history.database
        {
            history.name = Name::Known {
                name: database.clone(),
            };
        }
        let server = history.server.as_deref().filter(|_| has_other_servers);
        history.full_name = history.name.clone().on(server);
        history.label = history.full_name.label();
    }
}
