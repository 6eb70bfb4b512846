//! Tests a database's disks by the best means that this account has.

use super::progress::ProgressLine;
use super::session::Session;
use crate::measure::connection::{Connection, local_file};
use crate::measure::login::Login;
use crate::measure::probe::{Plan, Probed, Site, are_one, fio};
use crate::model::{DatabaseFacts, Incident, Obstacle, Probe};
use crate::os::{self, DirectFile};
use crate::verdict::doubt_about_commits;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// Test the disks with fio
    #[arg(long)]
    fio: bool,
    /// A writable folder on the database's volume [default: one that is found]
    #[arg(long, value_name = "FOLDER")]
    scratch: Option<PathBuf>,
}

impl Options {
    pub fn are_given(&self) -> bool {
        self.fio || self.scratch.is_some()
    }

    pub fn plan(&self) -> Result<Plan> {
        if let Some(folder) = &self.scratch {
            DirectFile::scratch_in(folder).with_context(|| {
                format!(
                    "--scratch must be a folder that this account may write, and {} is not",
                    folder.display()
                )
            })?;
        }
        Ok(Plan {
            scratch_folder: self.scratch.clone(),
            ..plan(self.fio)?
        })
    }
}

pub fn plan(uses_fio: bool) -> Result<Plan> {
    Ok(Plan {
        fio: uses_fio.then(fio::find).transpose()?,
        ..Plan::default()
    })
}

pub struct Disks {
    /// One for each of the database's volumes on this machine: a file of the database, or a folder.
    sources: Vec<PathBuf>,
    /// Whether some of the database lies where this machine does not show it.
    has_unseen_files: bool,
    /// Whether the server reads for us where we cannot.
    server_reads: bool,
    folder: Option<PathBuf>,
    plan: Plan,
    pub login: Option<Login>,
}

impl Disks {
    /// `first` is the database's first file, or a folder on its volume. `folder` is where backups go.
    pub fn new(
        first: Option<&Path>,
        facts: Option<&DatabaseFacts>,
        connection: Option<&Connection>,
        folder: Option<&Path>,
        plan: Plan,
    ) -> Result<Self> {
        let more_files = facts.map_or(&[][..], |facts| &facts.more_files);
        let mut files = vec![first.map(Path::to_owned)];
        if first.is_some() {
            files.extend(more_files.iter().map(|name| local_file(name, None)));
        }
        let mut has_unseen_files = files.contains(&None);
        let mut sources: Vec<PathBuf> = Vec::new();
        for file in files.into_iter().flatten() {
            if !sources.iter().any(|known| share_a_volume(known, &file)) {
                sources.push(file);
            }
        }
        let only_file = if sources.len() == 1 { first } else { None };
        if let Some(scratch) = &plan.scratch_folder {
            let is_remote = connection.is_some_and(|connection| connection.route.is_remote());
            ensure!(
                !is_remote,
                "--scratch works only on the server's own machine; leave it out"
            );
            // A server in a container has paths of its own, so there the user's word must do.
            if sources.is_empty() {
                sources.push(scratch.clone());
                has_unseen_files = false;
            }
            ensure!(
                sources.iter().any(|source| share_a_volume(source, scratch)),
                "{} is on another volume than the database, so it would test another disk; leave out --scratch, or give a folder on the volume of {}",
                scratch.display(),
                sources[0].display()
            );
        }
        Ok(Self {
            login: connection.and_then(|connection| Login::of(connection, only_file)),
            sources,
            has_unseen_files,
            server_reads: false,
            folder: folder.map(Path::to_owned),
            plan: Plan {
                page: facts.and_then(|facts| facts.page_bytes),
                ..plan
            },
        })
    }

    fn site(&self) -> Site<'_> {
        Site {
            sources: &self.sources,
            folder: self.folder.as_deref(),
            plan: &self.plan,
        }
    }

    /// Returns what keeps it from giving an answer, if anything does.
    pub fn commit_through_the_server(&self, session: &mut Session) -> Option<Obstacle> {
        let Some(login) = &self.login else {
            return Some(Obstacle::NoLogin);
        };
        match login.commits() {
            Ok(test) => {
                let doubt = doubt_about_commits(&test);
                session.add_commit_test(test);
                doubt
            }
            Err(obstacle) => Some(obstacle),
        }
    }

    /// Through the server, or else on a scratch file.
    pub fn test_commits(&self, session: &mut Session) -> Result<()> {
        let line = ProgressLine::new();
        line.show("timing commits");
        let obstacle = self.commit_through_the_server(session);
        // An empty commit writes only to the first file.
        if obstacle.is_none() && self.sources.len() < 2 {
            return Ok(());
        }
        let mut probed = self.site().write_pages(&|text| line.show(&text))?;
        if let Some(obstacle) = obstacle
            && probed.probes.is_empty()
            && !matches!(obstacle, Obstacle::BusyProcessor | Obstacle::OtherUsers)
        {
            probed
                .incidents
                .push(Incident::CommitTestSkipped { obstacle });
        }
        session.add_probes(probed);
        Ok(())
    }

    /// Leaves the volumes that this account cannot read to the server.
    pub fn leave_the_unreadable_to_the_server(&mut self) {
        let mut readable = self.sources.clone();
        readable.retain(|source| self.site().can_read(source));
        if self.login.is_none() || (readable == self.sources && !self.has_unseen_files) {
            return;
        }
        self.sources = readable;
        self.has_unseen_files = false;
        self.server_reads = true;
    }

    pub fn read_through_the_server(
        &self,
        session: &mut Session,
        test: impl Fn(&Login) -> Result<Probe>,
    ) {
        let (Some(login), true) = (&self.login, self.server_reads) else {
            return;
        };
        let line = ProgressLine::new();
        line.show("reading through the server");
        let mut probed = Probed::default();
        match test(login) {
            Ok(probe) => probed.probes.push(probe),
            Err(error) => probed.incidents.push(Incident::ReadTestSkipped {
                detail: error.to_string().lines().next().map(str::to_owned),
            }),
        }
        session.add_probes(probed);
    }

    pub fn test_reads_and_writes(&self, session: &mut Session) -> Result<()> {
        let line = ProgressLine::new();
        let mut probed = self.site().read_and_write(&|text| line.show(&text))?;
        if self.has_unseen_files {
            probed.incidents.push(Incident::DatabaseFileNotHere);
        }
        session.add_probes(probed);
        Ok(())
    }

    pub fn test_all(&self, session: &mut Session) -> Result<()> {
        self.test_reads_and_writes(session)?;
        self.test_commits(session)
    }
}

/// Where volumes cannot be seen, nothing speaks against it.
fn share_a_volume(a: &Path, b: &Path) -> bool {
    let volumes = os::volume_of(a).zip(os::volume_of(b));
    volumes.is_none_or(|(a, b)| are_one(&a, &b))
}
