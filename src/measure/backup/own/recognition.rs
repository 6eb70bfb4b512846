//! Which of a server's attachments is our backup's. Pure.

use crate::firebird::monitoring::Attachment;
use std::net::IpAddr;

fn newcomers<'a>(
    before: &'a [Attachment],
    now: &'a [Attachment],
) -> impl Iterator<Item = &'a Attachment> {
    now.iter()
        .filter(|new| !new.is_the_asker && before.iter().all(|old| old.id != new.id))
}

fn port_of(attachment: &Attachment) -> Option<u16> {
    attachment.address.split_once('/')?.1.parse().ok()
}

/// gbak may reach this machine by IPv6 and we by IPv4.
fn host_of(attachment: &Attachment) -> &str {
    let host = attachment.address.split('/').next().unwrap_or_default();
    let is_loopback = host
        .parse::<IpAddr>()
        .is_ok_and(|address| address.to_canonical().is_loopback());
    if is_loopback { "loopback" } else { host }
}

/// The new attachments from this machine that carry gbak's socket and, on Firebird 5, its process.
pub fn marked_as_ours(
    before: &[Attachment],
    now: &[Attachment],
    process: u32,
    ports: &[u16],
) -> Vec<u64> {
    let own_host = now
        .iter()
        .find(|attachment| attachment.is_the_asker)
        .map(host_of);
    let is_ours = |attachment: &&Attachment| {
        let has_our_port = port_of(attachment).is_some_and(|port| ports.contains(&port));
        Some(host_of(attachment)) == own_host
            && has_our_port
            && !attachment.collects_garbage
            && attachment.process.is_none_or(|other| other == process)
    };
    newcomers(before, now)
        .filter(is_ours)
        .map(|attachment| attachment.id)
        .collect()
}

/// While our backup is known to be attached, the only new attachment that runs with -g must be it.
/// This serves pipes, shared memory and old servers, which show no port, and address translation, which changes it.
pub fn sole_newcomer(before: &[Attachment], now: &[Attachment]) -> Option<u64> {
    let mut backups = newcomers(before, now).filter(|attachment| !attachment.collects_garbage);
    let first = backups.next()?;
    backups.next().is_none().then_some(first.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backup(id: u64, address: &str, process: Option<u32>) -> Attachment {
        Attachment {
            id,
            address: address.to_owned(),
            process,
            collects_garbage: false,
            is_the_asker: false,
        }
    }

    fn asker(address: &str) -> Attachment {
        Attachment {
            is_the_asker: true,
            collects_garbage: true,
            ..backup(99, address, Some(1))
        }
    }

    #[test]
    fn ours_is_known_by_its_socket_with_or_without_a_process() {
        // Firebird 5 shows the client's process; 2.5.9, 3 and 4 do not.
        for process in [None, Some(70)] {
            let now = [
                asker("127.0.0.1/4000"),
                backup(1, "127.0.0.1/5000", None),
                backup(2, "::1/5000", process),
                backup(3, "127.0.0.1/5001", None),
                backup(4, "192.0.2.9/5000", None),
                backup(5, "127.0.0.1/5000", Some(71)),
            ];
            assert_eq!(marked_as_ours(&now[1..2], &now, 70, &[5000]), [2]);
        }
    }

    #[test]
    fn without_ports_only_a_sole_newcomer_is_ours() {
        let user = Attachment {
            collects_garbage: true,
            ..backup(2, "127.0.0.1", Some(5))
        };
        let nightly = backup(1, "127.0.0.1", None);
        let now = [
            nightly,
            asker("127.0.0.1"),
            user,
            backup(3, "127.0.0.1", None),
        ];
        assert_eq!(marked_as_ours(&now[..1], &now, 70, &[5000]), [0; 0]);
        assert_eq!(sole_newcomer(&now[..1], &now), Some(3));
        assert_eq!(sole_newcomer(&[], &now), None);
    }
}
