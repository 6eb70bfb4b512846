//! The machine as a whole.

use super::{field, number, read_text};
use crate::model::{Bytes, GB, Incident, KB};
use crate::os::ProcessorTimes;
use procfs::{CpuInfo, Current, CurrentSI, KernelStats, Meminfo};
use std::time::Duration;

pub fn host_name() -> Option<String> {
    Some(rustix::system::uname().nodename().to_str().ok()?.to_owned())
}

/// Why nothing may be measured here. The C library and Rust's own both need this kernel or a later one.
pub fn reason_not_to_measure() -> Option<String> {
    const OLDEST: [u32; 2] = [3, 2];
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let mut numbers = release.split(['.', '-']).map(|number| number.parse().ok());
    let own: [u32; 2] = [numbers.next()??, numbers.next()??];
    let [major, minor] = OLDEST;
    (own < OLDEST)
        .then(|| format!("measuring needs Linux {major}.{minor} or later, and this is {release}"))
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
    let times = KernelStats::current().ok()?.total;
    let idle = times.idle + times.iowait.unwrap_or(0);
    let interrupts = times.irq.unwrap_or(0) + times.softirq.unwrap_or(0);
    let total =
        times.user + times.nice + times.system + interrupts + idle + times.steal.unwrap_or(0);
    Some(ProcessorTimes {
        total,
        idle,
        stolen: times.steal,
    })
}

/// How long a process's control group has been held back by its processor quota.
pub fn throttled_time(process: u32) -> Option<Duration> {
    let groups = super::process(process)?.cgroups().ok()?;
    groups.into_iter().find_map(|group| {
        let root = format!("/sys/fs/cgroup/{}", group.controllers.join(","));
        // In a container, the group is mounted as the root.
        let stat = read_text(format!("{root}{}/cpu.stat", group.pathname))
            .or_else(|| read_text(format!("{root}/cpu.stat")))?;
        let version_2 = number(&stat, "throttled_usec").map(Duration::from_micros);
        version_2.or(number(&stat, "throttled_time").map(Duration::from_nanos))
    })
}

/// Whether so much waits to be written that the kernel may be pausing writers.
/// It never does below the midpoint of its two thresholds (`dirty_freerun_ceiling`).
pub fn writers_may_be_paused() -> Option<bool> {
    let stats = read_text("/proc/vmstat")?;
    let pages = |name| number(&stats, name);
    let ceiling = (pages("nr_dirty_threshold")? + pages("nr_dirty_background_threshold")?) / 2;
    Some(pages("nr_dirty")? + pages("nr_writeback")? > ceiling * 9 / 10)
}

/// What all the machine's devices have read since boot.
pub fn machine_read() -> Option<Bytes> {
    let kilobytes = number(&read_text("/proc/vmstat")?, "pgpgin")?;
    Some(Bytes(kilobytes.saturating_mul(KB)))
}

pub fn machine_facts() -> Vec<(String, String)> {
    let processors = CpuInfo::current().ok();
    let flags = processors.as_ref().and_then(|info| info.flags(0));
    // The total moves by a few MB between kernels.
    let memory = Meminfo::current()
        .ok()
        .map(|memory| Bytes(memory.mem_total.next_multiple_of(GB / 4)));
    let release = read_text("/etc/os-release").unwrap_or_default();
    let facts = [
        (
            "operating system",
            field(&release, "PRETTY_NAME").map(str::to_owned),
        ),
        (
            "kernel",
            rustix::system::uname()
                .release()
                .to_str()
                .ok()
                .map(str::to_owned),
        ),
        (
            "processor",
            processors
                .as_ref()
                .and_then(|info| info.model_name(0))
                .map(str::to_owned),
        ),
        ("memory", memory.map(|size| size.to_string())),
        ("hypervisor", flags.map(|flags| hypervisor(&flags))),
        (
            "TCP congestion control",
            read_text("/proc/sys/net/ipv4/tcp_congestion_control"),
        ),
    ];
    let known = facts
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)));
    known.chain(mitigations()).chain(packages()).collect()
}

fn hypervisor(processor_flags: &[&str]) -> String {
    if !processor_flags.contains(&"hypervisor") {
        return "none".to_owned();
    }
    let maker = ["sys_vendor", "product_name"]
        .map(|name| read_text(format!("/sys/class/dmi/id/{name}")).unwrap_or_default());
    match maker.join(" ").trim() {
        "" => "yes, unnamed".to_owned(),
        maker => maker.to_owned(),
    }
}

fn mitigations() -> impl Iterator<Item = (String, String)> {
    let flaws = std::fs::read_dir("/sys/devices/system/cpu/vulnerabilities")
        .into_iter()
        .flatten()
        .flatten();
    let states = flaws.filter_map(|flaw| {
        Some((
            flaw.file_name().into_string().ok()?,
            read_text(flaw.path())?,
        ))
    });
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
        std::process::Command::new(program)
            .args(query)
            .args(WANTED)
            .output()
            .ok()
    });
    let listing = listing.map_or_default(|output| String::from_utf8_lossy_owned(output.stdout));
    let installed = listing
        .lines()
        .filter_map(|line| line.split_once(' '))
        .filter(|(_, version)| !version.is_empty());
    installed
        .map(|(name, version)| (format!("package {name}"), version.to_owned()))
        .collect()
}

/// Settings that explain odd failures.
pub fn odd_settings() -> Vec<Incident> {
    const USUAL_OPEN_FILES: u64 = 1024;
    let mut incidents = Vec::new();
    if read_text("/sys/fs/selinux/enforce").as_deref() == Some("1") {
        incidents.push(Incident::SelinuxEnforcing);
    }
    let open_files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    if open_files.is_some_and(|limit| limit < USUAL_OPEN_FILES) {
        incidents.push(Incident::FewOpenFiles);
    }
    incidents
}
