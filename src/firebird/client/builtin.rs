//! Our own client, which needs nothing installed.

use super::{Client, Credentials, Row};
use anyhow::{Context, Result};
use rsfbclient::{Connection, FbError, Queryable, RustFbClient, SqlType};

pub fn connect(host: &str, port: u16, database: &str, login: &Credentials) -> Result<Client> {
    let (user, password) = (login.user.as_ref())
        .zip(login.password.as_ref())
        .context("no password was given")?;
    let mut builder = rsfbclient::builder_pure_rust();
    builder.port(port).db_name(database);
    builder.user(user).pass(password);
    if let Some(role) = &login.role {
        builder.role(role);
    }
    // Firebird 2.5 listens on IPv4 alone, and Windows takes seconds to give up on `::1`.
    let is_localhost = host.eq_ignore_ascii_case("localhost");
    let first_host = if is_localhost { "127.0.0.1" } else { host };
    let connection = match builder.host(first_host).connect() {
        Err(FbError::Io(_)) if is_localhost => builder.host(host).connect(),
        connection => connection,
    };
    // Dropping it detaches and closes it; its `close` would leave the socket open.
    Ok(Client::Builtin(Box::new(connection?)))
}

pub fn rows(connection: &mut Connection<RustFbClient>, query: &str) -> Result<Vec<Row>> {
    let as_text = |column: rsfbclient::Column| match column.value {
        SqlType::Text(text) => Some(text),
        SqlType::Integer(number) => Some(number.to_string()),
        SqlType::Floating(number) => Some(number.to_string()),
        _ => None,
    };
    let row =
        |row: rsfbclient::Row| Row(Vec::from_iter(row.cols.into_iter().map(as_text)).into_iter());
    Ok(connection.query(query, ())?.into_iter().map(row).collect())
}
