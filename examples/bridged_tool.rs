//! Stands for gbak.exe or isql.exe under Wine, and has `scripts/lab/bridge` run the real Linux program.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;

/// Each piece is its kind, its length in four bytes, and its content.
const ORDER: u8 = b'c';
const INPUT: u8 = b'i';
const OUTPUT: u8 = b'o';
const ERROR: u8 = b'e';

fn send(mut socket: &TcpStream, kind: u8, content: &[u8]) -> io::Result<()> {
    socket.write_all(&[&[kind][..], &(content.len() as u32).to_be_bytes(), content].concat())
}

/// An empty piece ends it.
fn pass_input_on(socket: &TcpStream) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = io::stdin().read(&mut buffer).unwrap_or(0);
        send(socket, INPUT, &buffer[..length])?;
        if length == 0 {
            return Ok(());
        }
    }
}

fn main() -> anyhow::Result<()> {
    let port: u16 = std::env::var("BRIDGE_PORT")?.parse()?;
    let socket = TcpStream::connect(("127.0.0.1", port))?;
    socket.set_nodelay(true)?;
    let order = serde_json::json!({
        "key": std::env::var("BRIDGE_KEY")?,
        "program": std::env::current_exe()?.file_stem().and_then(|name| name.to_str()),
        "arguments": Vec::from_iter(std::env::args().skip(1)),
        "user": std::env::var("ISC_USER").ok(),
        "password": std::env::var("ISC_PASSWORD").ok(),
    });
    send(&socket, ORDER, order.to_string().as_bytes())?;
    let for_input = socket.try_clone()?;
    std::thread::spawn(move || pass_input_on(&for_input));

    let mut answers = BufReader::new(socket);
    loop {
        let mut head = [0; 5];
        answers.read_exact(&mut head)?;
        let [kind, length @ ..] = head;
        let mut content = vec![0; u32::from_be_bytes(length) as usize];
        answers.read_exact(&mut content)?;
        match kind {
            OUTPUT => io::stdout()
                .write_all(&content)
                .and_then(|()| io::stdout().flush())?,
            ERROR => io::stderr().write_all(&content)?,
            _ => std::process::exit(String::from_utf8(content)?.parse()?),
        }
    }
}
