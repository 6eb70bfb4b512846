//! Connection strings: `path`, `host[/port]:path`, `\\host\path`, and URLs such as `inet://host[:port]/path`.

pub const DEFAULT_PORT: u16 = 3050;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Protocol {
    Tcp,
    /// Windows' named pipes, or WNET. Firebird 5 has none.
    Pipe,
    /// Shared memory, to a server on the same Windows machine.
    Xnet,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Server {
    pub protocol: Protocol,
    pub host: String,
    /// A number or a service name; of a pipe, its name.
    pub port: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    pub server: Option<Server>,
    /// A file or an alias, as the engine sees it.
    pub path: String,
}

impl Server {
    pub fn on_loopback(port: u16) -> Self {
        Self {
            protocol: Protocol::Tcp,
            host: "localhost".to_owned(),
            port: Some(port.to_string()),
        }
    }

    pub fn is_by_tcp(&self) -> bool {
        self.protocol == Protocol::Tcp
    }

    /// A pipe's name is no port, though it may be a number.
    pub fn port_number(&self) -> Option<u16> {
        self.port
            .as_ref()
            .filter(|_| self.is_by_tcp())?
            .parse()
            .ok()
    }

    pub fn is_this_machine(&self, own_name: Option<&str>) -> bool {
        let host = self.host.to_lowercase();
        let is_loopback = host
            .parse::<std::net::IpAddr>()
            .is_ok_and(|address| address.is_loopback());
        is_loopback
            || ["localhost", "."].contains(&host.as_str())
            || own_name.is_some_and(|own| own.to_lowercase() == host)
    }

    /// In the spelling that every version with its protocol takes.
    pub fn prefix(&self, path: &str) -> String {
        let host = &self.host;
        let port_after = |separator: char| {
            let port = self.port.as_ref();
            port.map_or(String::new(), |port| format!("{separator}{port}"))
        };
        match self.protocol {
            Protocol::Xnet => format!("xnet://{path}"),
            Protocol::Pipe => format!(r"\\{host}{}\{path}", port_after('@')),
            Protocol::Tcp if host.contains(':') => format!("[{host}]{}:{path}", port_after('/')),
            Protocol::Tcp => format!("{host}{}:{path}", port_after('/')),
        }
    }
}

impl Address {
    pub fn parse(text: &str) -> Self {
        Self::from_url(text)
            .or_else(|| Self::from_pipe(text))
            .or_else(|| Self::from_host_and_path(text))
            .unwrap_or(Self {
                server: None,
                path: text.to_owned(),
            })
    }

    /// A file's name can look like `host:path`. To Windows, `\\.\C:\erp.fdb` is a file too, but never to Firebird.
    pub fn may_be_a_file(&self) -> bool {
        self.server.as_ref().is_none_or(Server::is_by_tcp)
    }

    fn from_url(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://")?;
        let (protocol, own_host) = match scheme.to_lowercase().as_str() {
            "inet" | "inet4" | "inet6" => (Protocol::Tcp, "localhost"),
            "wnet" => (Protocol::Pipe, "."),
            "xnet" => (Protocol::Xnet, "localhost"),
            _ => return None,
        };
        let hosted = rest
            .split_once('/')
            .filter(|(host, _)| !host.is_empty() && !has_drive(rest) && protocol != Protocol::Xnet);
        let (authority, path) = hosted.unwrap_or((own_host, rest));
        Some(Self {
            server: Some(server_from(protocol, authority, ':')),
            path: path.to_owned(),
        })
    }

    /// A drive or an alias after the host tells a pipe from a file on a share.
    fn from_pipe(text: &str) -> Option<Self> {
        let (authority, path) = text.strip_prefix(r"\\")?.split_once('\\')?;
        let is_on_a_share = path.contains('\\') && !has_drive(path);
        // `\\?\` marks a long path.
        (!is_on_a_share && !["", "?"].contains(&authority)).then(|| Self {
            server: Some(server_from(Protocol::Pipe, authority, '@')),
            path: path.to_owned(),
        })
    }

    fn from_host_and_path(text: &str) -> Option<Self> {
        if has_drive(text) || text.starts_with(['/', '\\', '.']) {
            return None;
        }
        let after_brackets = if text.starts_with('[') {
            text.find(']')?
        } else {
            0
        };
        let colon = after_brackets + text[after_brackets..].find(':')?;
        let (authority, path) = (&text[..colon], &text[colon + 1..]);
        (!authority.is_empty() && !authority.contains('\\')).then(|| Self {
            server: Some(server_from(Protocol::Tcp, authority, '/')),
            path: path.to_owned(),
        })
    }
}

/// `C:\db` names a drive, not a host called C.
pub fn has_drive(text: &str) -> bool {
    match text.as_bytes() {
        [letter, b':', b'\\', ..] => letter.is_ascii_alphabetic(),
        [letter, b':', ..] => letter.is_ascii_alphabetic() && cfg!(windows),
        _ => false,
    }
}

fn server_from(protocol: Protocol, authority: &str, port_separator: char) -> Server {
    let bracketed = authority
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'));
    let (host, port) = match bracketed {
        Some((host, rest)) => (host, rest.strip_prefix(port_separator)),
        None => authority
            .split_once(port_separator)
            .map_or((authority, None), |(host, port)| (host, Some(port))),
    };
    Server {
        protocol,
        host: host.to_owned(),
        port: port.map(str::to_owned),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        let address = Address::parse(text);
        address
            .server
            .map_or(format!("file {}", address.path), |server| {
                server.prefix(&address.path)
            })
    }

    #[test]
    fn every_spelling_finds_its_host() {
        for (given, understood) in [
            ("erp.fdb", "file erp.fdb"),
            (r"C:\db\erp.fdb", r"file C:\db\erp.fdb"),
            (r"\\nas\db\erp.fdb", r"file \\nas\db\erp.fdb"),
            ("/db/a:b.fdb", "file /db/a:b.fdb"),
            (r"srv/3051:C:\erp.fdb", r"srv/3051:C:\erp.fdb"),
            ("[::1]/3051:erp", "[::1]/3051:erp"),
            ("inet://srv:3051//db/erp.fdb", "srv/3051:/db/erp.fdb"),
            ("inet://[::1]:3051/erp", "[::1]/3051:erp"),
            ("inet:///db/erp.fdb", "localhost:/db/erp.fdb"),
            (r"inet://C:\erp.fdb", r"localhost:C:\erp.fdb"),
            ("inet://erp", "localhost:erp"),
            (r"\\srv\C:\db\erp.fdb", r"\\srv\C:\db\erp.fdb"),
            (r"\\srv@fb4\service_mgr", r"\\srv@fb4\service_mgr"),
            (r"\\?\C:\db\erp.fdb", r"file \\?\C:\db\erp.fdb"),
            ("wnet://srv/erp", r"\\srv\erp"),
            (r"WNET://C:\erp.fdb", r"\\.\C:\erp.fdb"),
            ("xnet://db/erp.fdb", "xnet://db/erp.fdb"),
        ] {
            assert_eq!(spelled(given), understood);
        }
    }
}
