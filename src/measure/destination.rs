//! Where a backup that we run goes, and what is left of it afterwards.

use super::litter::{ChildFile, Litter};
use super::relay::Relay;
use super::room;
use crate::firebird::fdb;
use crate::model::{Bytes, GB, Route};
use crate::os::{self, DirectFile};
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Child;

/// What the user asked for.
#[derive(Debug, Clone)]
pub enum Target {
    /// A backup in this folder that is not kept.
    Throwaway(PathBuf),
    Kept {
        file: PathBuf,
        overwrite: bool,
    },
    /// A file that a server on another machine writes.
    OnServer(PathBuf),
}

impl Target {
    pub fn resolve(given: &Path, overwrite: bool, route: Route) -> Result<Self> {
        let shown = given.display();
        if route == Route::RemoteService {
            let name = given.to_string_lossy();
            ensure!(
                crate::model::file_name(&name).trim_matches('.').contains('.')
                    && !name.starts_with('-')
                    && !name.ends_with(['/', '\\']),
                "a throwaway backup on a remote server could not be removed. Name a file on the server to keep, \
                 or leave out --service"
            );
            return Ok(Self::OnServer(given.to_owned()));
        }
        if given.is_dir() {
            return Ok(Self::Throwaway(std::path::absolute(given)?));
        }
        let file = given.canonicalize().or_else(|_| std::path::absolute(given))?;
        let is_folder_name = given.to_string_lossy().ends_with(['/', std::path::MAIN_SEPARATOR]);
        ensure!(
            !is_folder_name && file.parent().is_some_and(Path::is_dir),
            "there is no folder for {shown}; make it first"
        );
        if file.symlink_metadata().is_ok() {
            ensure!(file.is_file(), "{shown} is not a regular file; give a folder or a new file's name");
            let facts =
                fdb::read(&file).with_context(|| format!("{shown} exists and could be a database"))?;
            ensure!(
                facts.is_none(),
                "{shown} is a database and will not be overwritten; the database comes first, then the target"
            );
            ensure!(overwrite, "{shown} exists; add --overwrite to replace it, or choose another name");
        }
        Ok(Self::Kept { file, overwrite })
    }

    pub fn path(&self) -> &Path {
        let (Self::Throwaway(path) | Self::Kept { file: path, .. } | Self::OnServer(path)) = self;
        path
    }

    /// The folder on this machine that is written to.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Throwaway(folder) => Some(folder),
            Self::Kept { file, .. } => file.parent(),
            Self::OnServer(_) => None,
        }
    }
}

/// The pipe that gbak writes to when it does not write the file itself.
enum Pipe {
    Stdout,
    /// `gbak -se … stdout` is many times slower than a FIFO.
    Fifo {
        reader: File,
        name: Litter,
    },
}

#[derive(Default)]
pub struct Destination {
    /// What gbak is told to write.
    pub argument: PathBuf,
    /// Whether the server itself makes a file that we cannot take away.
    pub is_servers: bool,
    throwaway: Option<ChildFile>,
    /// A kept file gets its name only once it is whole.
    partial: Option<Litter>,
    relayed: Option<(Pipe, DirectFile, Option<Bytes>)>,
    fifo_name: Option<Litter>,
}

impl Destination {
    /// `is_sample` means that the backup will be cut short.
    pub fn prepare(target: &Target, route: Route, is_sample: bool) -> Result<Self> {
        let Some(folder) = target.folder() else {
            ensure!(!is_sample, "--for cannot sample a remote service's backup; leave out --service");
            return Ok(Self::on_server(target));
        };
        let unwritable =
            || format!("cannot write in {}; give a folder that this account may write", folder.display());
        let mut destination = Self::default();
        match (target, route.is_service()) {
            (Target::Kept { .. }, _) if is_sample => {
                bail!("a sample is not a whole backup and is never kept; give a folder as the target")
            }
            (Target::Kept { .. }, is_service) => {
                let partial = Litter::in_folder(folder)?;
                let pipe = os::create_private(partial.path())
                    .with_context(unwritable)
                    .and_then(|_| is_service.then(|| fifo_near(folder)).transpose());
                match pipe {
                    Ok(Some(pipe)) => {
                        destination.relay(pipe, DirectFile::open_scratch(partial.path())?, None)
                    }
                    Ok(None) => destination.argument = partial.path().to_owned(),
                    Err(_) if is_service => return Ok(Self::on_server(target)),
                    Err(error) => return Err(error),
                }
                destination.partial = Some(partial);
            }
            (_, false) if !is_sample && os::CAN_HOLD_FILES => {
                let file = ChildFile::in_folder(folder).with_context(unwritable)?;
                (destination.argument, destination.throwaway) = (file.path.clone(), Some(file));
            }
            (_, is_service) => {
                let ring = is_sample.then(|| room::for_scratch(folder, Bytes(GB))).transpose()?;
                let file = DirectFile::scratch_in(folder).with_context(unwritable)?;
                destination.relay(if is_service { fifo_near(folder)? } else { Pipe::Stdout }, file, ring);
            }
        }
        Ok(destination)
    }

    /// The server overwrites whatever has the name, so unless the name is seen to be free it gains the time.
    fn on_server(target: &Target) -> Self {
        let file = target.path();
        let is_free = target.folder().is_some() && file.try_exists().is_ok_and(|exists| !exists);
        let stamp = chrono::Local::now().format("%Y%m%d-%H%M%S%3f");
        let stamped = || {
            file.with_extension(format!("{stamp}.{}", file.extension().unwrap_or("fbk".as_ref()).display()))
        };
        Self {
            argument: if is_free { file.to_owned() } else { stamped() },
            is_servers: true,
            ..Self::default()
        }
    }

    fn relay(&mut self, pipe: Pipe, file: DirectFile, ring: Option<Bytes>) {
        self.argument = match &pipe {
            Pipe::Stdout => "stdout".into(),
            Pipe::Fifo { name, .. } => name.path().to_owned(),
        };
        self.relayed = Some((pipe, file, ring));
    }

    /// Starts passing gbak's output on, if it does not write the file itself.
    pub fn start_relay(&mut self, gbak: &mut Child) -> Option<Relay> {
        let (pipe, file, ring) = self.relayed.take()?;
        let reader = match pipe {
            Pipe::Stdout => os::into_file(gbak.stdout.take()?),
            Pipe::Fifo { reader, name } => {
                self.fifo_name = Some(name);
                reader
            }
        };
        Some(Relay::start(reader, file, ring))
    }

    /// Gives a finished backup its name, and returns where it is if it is kept.
    pub fn keep(self, target: &Target) -> Result<Option<PathBuf>> {
        let Target::Kept { file, overwrite } = target else {
            return Ok(self.is_servers.then_some(self.argument));
        };
        if self.argument == *file {
            return Ok(Some(self.argument));
        }
        let mut whole =
            tempfile::TempPath::try_from_path(self.partial.as_ref().map_or(&*self.argument, Litter::path))?;
        whole.disable_cleanup(true);
        match if *overwrite { whole.persist(file) } else { whole.persist_noclobber(file) } {
            Ok(()) => Ok(Some(file.clone())),
            Err(_) if self.is_servers => Ok(Some(self.argument)),
            Err(failure) => {
                Err(failure.error).with_context(|| format!("cannot name the backup {}", file.display()))
            }
        }
    }
}

fn fifo_near(folder: &Path) -> Result<Pipe> {
    let place = if os::is_open_to_all(folder) { folder.to_owned() } else { std::env::temp_dir() };
    let name = Litter::in_folder(&place)?;
    let reader = os::create_fifo(name.path());
    let reader = reader.context("a throwaway backup made by the server could not be removed here. Name a file to keep, or leave out --service")?;
    Ok(Pipe::Fifo { reader, name })
}
