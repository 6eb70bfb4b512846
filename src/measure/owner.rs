//! Which server, if any, uses a database file on this machine.
//!
//! An engine that opens a file keeps every other engine's users out of it. So a wrong guess does
//! harm either way, and whatever is short of certain is a doubt.

use crate::firebird::install;
use crate::os::{self, Process};
use std::collections::BTreeSet;
use std::path::Path;

#[derive(Debug, Clone, PartialEq)]
pub enum Owner {
    /// No server runs.
    Nobody,
    Server {
        port: u16,
    },
    CannotTell(Doubt),
}

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Doubt {
    #[error("this account does not see all the processes of the machine")]
    HiddenProcesses,
    #[error("a program that is not known as a server has the file open")]
    HeldByStranger,
    #[error("the file is on a network volume, which another machine may use")]
    NetworkVolume,
    #[error("several servers run here")]
    SeveralServers,
    #[error("a server runs here, but its port is hidden")]
    UnknownPort,
}

/// One server: its listener, and in Classic mode a process for each client.
#[derive(Debug, Clone, Default)]
struct Server {
    processes: Vec<u32>,
    /// Where it may listen. Of another account's sockets, only the account is shown.
    ports: BTreeSet<u16>,
}

/// What this account can see of the machine's servers.
#[derive(Debug, Clone, Default)]
pub struct Sighting {
    servers: Vec<Server>,
    sees_every_process: bool,
    has_server_on_demand: bool,
    /// The ports of installed servers on which something listens.
    configured_ports: BTreeSet<u16>,
    /// The processes that are seen to have the file open.
    holders: Vec<u32>,
    is_networked: bool,
}

impl Sighting {
    pub fn take(file: Option<&Path>) -> Self {
        let listening = listening_ports(os::sockets());
        Self {
            servers: servers_among(&os::processes_named(&install::SERVER_NAMES)),
            sees_every_process: os::sees_every_process(),
            has_server_on_demand: install::has_server_on_demand(),
            configured_ports: &install::configured_ports() & &listening,
            holders: file.and_then(os::lock_holders).unwrap_or_default(),
            is_networked: file
                .and_then(os::volume_of)
                .is_some_and(|volume| volume.is_networked()),
        }
    }

    pub fn file_is_in_use(&self) -> bool {
        !self.holders.is_empty()
    }

    /// The ports to suggest to a user who must name one.
    pub fn likely_ports(&self) -> BTreeSet<u16> {
        let known = self.servers.iter().filter(|server| server.ports.len() == 1);
        known
            .flat_map(|server| &server.ports)
            .chain(&self.configured_ports)
            .copied()
            .collect()
    }

    pub fn owner(&self) -> Owner {
        if self.file_is_in_use() {
            let has_them_all = |server: &&Server| {
                self.holders
                    .iter()
                    .all(|holder| server.processes.contains(holder))
            };
            match self.servers.iter().find(has_them_all) {
                Some(server) => {
                    if let Some(port) = only(&server.ports) {
                        return Owner::Server { port };
                    }
                }
                None if self.sees_every_process => return Owner::CannotTell(Doubt::HeldByStranger),
                None => {}
            }
        }
        if !self.sees_every_process {
            return Owner::CannotTell(Doubt::HiddenProcesses);
        }
        if self.is_networked && !self.file_is_in_use() {
            return Owner::CannotTell(Doubt::NetworkVolume);
        }
        match &self.servers[..] {
            [] if self.configured_ports.is_empty() && !self.has_server_on_demand => Owner::Nobody,
            [] => self.sole_server(&BTreeSet::new()),
            [server] => self.sole_server(&server.ports),
            _ => Owner::CannotTell(Doubt::SeveralServers),
        }
    }

    /// With one server on the machine, no other server's users can be locked out.
    fn sole_server(&self, ports: &BTreeSet<u16>) -> Owner {
        // A listener that is not this server's belongs to one that inetd starts on demand.
        if self.configured_ports.len() > 1
            || !(ports.is_empty() || self.configured_ports.is_subset(ports))
        {
            return Owner::CannotTell(Doubt::SeveralServers);
        }
        match only(ports).or(only(&self.configured_ports)) {
            Some(port) => Owner::Server { port },
            None => Owner::CannotTell(Doubt::UnknownPort),
        }
    }
}

fn only(ports: &BTreeSet<u16>) -> Option<u16> {
    if ports.len() == 1 {
        ports.first().copied()
    } else {
        None
    }
}

fn listening_ports(sockets: Vec<os::Socket>) -> BTreeSet<u16> {
    sockets
        .into_iter()
        .filter(|socket| socket.listening)
        .map(|socket| socket.local_port)
        .collect()
}

/// Groups processes by the server that they belong to.
fn servers_among(processes: &[Process]) -> Vec<Server> {
    let is_server = |id: u32| processes.iter().any(|process| process.id == id);
    let mut servers = std::collections::BTreeMap::<u32, Server>::new();
    for process in processes {
        // Classic's processes are the children of its listener, or of inetd.
        let is_child =
            is_server(process.parent) || (cfg!(unix) && process.name == "fb_inet_server");
        let listener = if is_child { process.parent } else { process.id };
        let server = servers.entry(listener).or_default();
        server.processes.push(process.id);
        if !is_child {
            server.ports = listening_ports(os::sockets_of(process.id));
        }
    }
    servers.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(process: u32, ports: &[u16]) -> Server {
        Server {
            processes: vec![process],
            ports: ports.iter().copied().collect(),
        }
    }

    fn owner(servers: &[Server], configured: &[u16], holders: &[u32]) -> Owner {
        let sighting = Sighting {
            servers: servers.to_vec(),
            configured_ports: configured.iter().copied().collect(),
            holders: holders.to_vec(),
            sees_every_process: true,
            ..Sighting::default()
        };
        sighting.owner()
    }

    #[test]
    fn the_holder_of_the_file_or_the_only_server_is_its_owner() {
        let two = [server(1, &[3050]), server(2, &[3071])];
        assert_eq!(owner(&two, &[3050], &[2]), Owner::Server { port: 3071 });
        assert_eq!(owner(&two[1..], &[], &[]), Owner::Server { port: 3071 });
        assert_eq!(
            owner(&[server(1, &[])], &[3050], &[1]),
            Owner::Server { port: 3050 }
        );
        assert_eq!(owner(&[], &[3050], &[]), Owner::Server { port: 3050 });
        assert_eq!(owner(&[], &[], &[]), Owner::Nobody);
    }

    #[test]
    fn anything_else_is_a_doubt() {
        let one_account = [server(1, &[3050, 3071]), server(2, &[3050, 3071])];
        for (owner, doubt) in [
            (
                owner(&[server(1, &[3050]), server(2, &[3071])], &[3050], &[]),
                Doubt::SeveralServers,
            ),
            (owner(&one_account, &[3050], &[2]), Doubt::SeveralServers),
            (
                owner(&[server(2, &[3071])], &[3050], &[]),
                Doubt::SeveralServers,
            ),
            (owner(&[server(1, &[])], &[], &[]), Doubt::UnknownPort),
            (
                owner(&[server(1, &[3050])], &[3050], &[9]),
                Doubt::HeldByStranger,
            ),
            (Sighting::default().owner(), Doubt::HiddenProcesses),
        ] {
            assert_eq!(owner, Owner::CannotTell(doubt));
        }
        let open = Sighting {
            sees_every_process: true,
            ..Sighting::default()
        };
        assert_eq!(
            Sighting {
                is_networked: true,
                ..open.clone()
            }
            .owner(),
            Owner::CannotTell(Doubt::NetworkVolume)
        );
        assert_eq!(
            Sighting {
                has_server_on_demand: true,
                ..open
            }
            .owner(),
            Owner::CannotTell(Doubt::UnknownPort)
        );
    }
}
