//! Tests against real gbak, fio and the other tools.

mod baseline;
mod consumers;
mod docs;
mod faults;
mod lab;
mod probe;
mod restricted;
mod run;
mod server;
mod watch;
mod wrap;
