//! Tests against real gbak, fio and the other tools.

mod baseline;
mod check;
mod consumers;
mod dashboard;
mod docs;
mod faults;
mod files;
mod invisible;
mod lab;
mod logins;
mod newer;
mod older;
mod owners;
mod pacing;
mod probe;
mod restricted;
mod run;
mod server;
mod service;
mod watch;
mod wrap;
