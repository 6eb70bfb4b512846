//! The machine as a whole.

use super::{field, number, read_text};
use crate::model::{Bytes, GB, KB};
use crate::os::ProcessorTimes;
use std::time::Duration;

pub fn host_name() -> Option<String> {
    Some(rustix::system::uname().nodename().to_str().ok()?.to_owned())
}

/// Keeps a statically linked program from loading the host's name-service libraries, which were
/// built for another C library.
pub fn use_builtin_name_lookup() {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    {
        unsafe extern "C" {
            fn __nss_configure_lookup(
                database: *const libc::c_char,
                services: *const libc::c_char,
            ) -> libc::c_int;
        }
        // SAFETY: declared as in nss.h; both strings are static and end in zero.
        unsafe { __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr()) };
    }
}

pub fn processor_times() -> Option<ProcessorTimes> {
    let text = read_text("/proc/stat")?;
    let times: Vec<u64> =
        field(&text, "cpu")?.split(' ').filter_map(|time| time.parse().ok()).take(8).collect();
    let [_, _, _, idle, io_wait, _, _, stolen] = times[..] else { return None };
    Some(ProcessorTimes { total: times.iter().sum(), idle: idle + io_wait, stolen: Some(stolen) })
}

/// How long a process's control group has been held back by its processor quota.
pub fn throttled_time(process: u32) -> Option<Duration> {
    let from_group = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let stat = [path, ""]
            .iter()
            .find_map(|path| read_text(format!("/sys/fs/cgroup/{controllers}{path}/cpu.stat")))?;
        let version_2 = number(&stat, "throttled_usec").map(Duration::from_micros);
        version_2.or(number(&stat, "throttled_time").map(Duration::from_nanos))
    };
    read_text(format!("/proc/{process}/cgroup"))?.lines().find_map(from_group)
}

/// Whether so much waits to be written that the kernel may be pausing writers.
/// It never does below the midpoint of its two thresholds (`dirty_freerun_ceiling`).
pub fn writers_may_be_paused() -> Option<bool> {
    let stats = read_text("/proc/vmstat")?;
    let pages = |name| number(&stats, name);
    let ceiling = (pages("nr_dirty_threshold")? + pages("nr_dirty_background_threshold")?) / 2;
    Some(pages("nr_dirty")? + pages("nr_writeback")? > ceiling * 9 / 10)
}

pub fn machine_facts() -> Vec<(String, String)> {
    let from = |file: &str, name: &str| Some(field(&read_text(file)?, name)?.to_owned());
    let memory = read_text("/proc/meminfo").and_then(|text| number(&text, "MemTotal"));
    let is_virtual = from("/proc/cpuinfo", "flags").map(|flags| flags.contains("hypervisor"));
    let maker = ["sys_vendor", "product_name"]
        .map(|name| read_text(format!("/sys/class/dmi/id/{name}")).unwrap_or_default());
    let hypervisor = |is_virtual: bool| match maker.join(" ").trim() {
        _ if !is_virtual => "none".to_owned(),
        "" => "yes, unnamed".to_owned(),
        maker => maker.to_owned(),
    };
    let facts = [
        ("operating system", from("/etc/os-release", "PRETTY_NAME")),
        ("kernel", rustix::system::uname().release().to_str().ok().map(str::to_owned)),
        ("processor", from("/proc/cpuinfo", "model name")),
        // The total moves by a few MB between kernels.
        ("memory", memory.map(|size| Bytes((size * KB).next_multiple_of(GB / 4)).to_string())),
        ("hypervisor", is_virtual.map(hypervisor)),
        ("TCP congestion control", read_text("/proc/sys/net/ipv4/tcp_congestion_control")),
    ];
    let known = facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    known.chain(mitigations()).chain(packages()).collect()
}

fn mitigations() -> impl Iterator<Item = (String, String)> {
    let flaws = std::fs::read_dir("/sys/devices/system/cpu/vulnerabilities").into_iter().flatten().flatten();
    let states =
        flaws.filter_map(|flaw| Some((flaw.file_name().into_string().ok()?, read_text(flaw.path())?)));
    states
        .filter(|(_, state)| state != "Not affected")
        .map(|(flaw, state)| (format!("CPU mitigation {flaw}"), state))
}

/// The packages that bear on a measurement, from dpkg or rpm.
fn packages() -> Vec<(String, String)> {
    const WANTED: [&str; 6] = ["firebird*", "fio", "sysbench", "wrk", "libc6", "glibc"];
    let queries = [
        ("dpkg-query", ["-W", "-f", "${Package} ${Version}\\n"]),
        ("rpm", ["-qa", "--qf", "%{NAME} %{EVR}\\n"]),
    ];
    let listing = queries.iter().find_map(|(program, query)| {
        std::process::Command::new(program).args(query).args(WANTED).output().ok()
    });
    let listing =
        listing.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let installed =
        listing.lines().filter_map(|line| line.split_once(' ')).filter(|(_, version)| !version.is_empty());
    installed.map(|(name, version)| (format!("package {name}"), version.to_owned())).collect()
}

/// Settings that explain odd failures.
pub fn environment_warnings() -> Vec<&'static str> {
    let open_files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    let warnings = [
        (
            read_text("/sys/fs/selinux/enforce").as_deref() == Some("1"),
            "SELinux is enforcing, which can explain odd permission errors.",
        ),
        (open_files.is_some_and(|limit| limit < 1024), "The limit on open files is below 1024."),
    ];
    warnings.into_iter().filter(|warning| warning.0).map(|warning| warning.1).collect()
}
