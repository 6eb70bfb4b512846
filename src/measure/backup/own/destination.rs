//! Where a backup that we run goes, and what is left of it afterwards.

use super::extent::Extent;
use super::fifo::{Fifo, Unreachable};
use super::relay::Relay;
use super::target::Target;
use crate::measure::litter::{ChildFile, Litter};
use crate::measure::room;
use crate::model::{Bytes, GB, Remark, Route};
use crate::os::{self, DirectFile};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Instant;

/// The pipe that gbak writes to when it does not write the file itself.
enum Pipe {
    Stdout,
    Fifo(Fifo),
}

/// A finished backup that stays.
pub struct Kept {
    pub file: PathBuf,
    /// Why it has another name than the one given.
    pub remark: Option<Remark>,
}

#[derive(Default)]
pub struct Destination {
    /// What gbak is told to write.
    pub argument: PathBuf,
    /// Whether the server itself makes a file that we cannot take away.
    pub is_servers: bool,
    /// Whether the server would read on to the end if gbak were stopped.
    pub must_be_cancelled: bool,
    throwaway: Option<ChildFile>,
    /// A kept file gets its name only once it is whole.
    partial: Option<Litter>,
    relayed: Option<(Pipe, DirectFile, Option<Bytes>)>,
    fifo_folder: Option<Litter>,
}

impl Destination {
    /// A local service gets a pipe in `pipe_place`.
    pub fn prepare(
        target: &Target,
        route: Route,
        extent: Extent,
        pipe_place: &Path,
    ) -> Result<Self> {
        let is_sample = extent != Extent::Whole;
        let Some(folder) = target.folder() else {
            ensure!(
                !is_sample,
                "--for cannot sample a remote service's backup; leave out --service"
            );
            return Ok(Self::on_server(target));
        };
        let unwritable = || {
            format!(
                "cannot write in {}; give a folder that this account may write",
                folder.display()
            )
        };
        let fifo = || {
            Fifo::in_folder(pipe_place)
                .map(Pipe::Fifo)
                .or(Err(Unreachable))
        };
        let mut destination = Self::default();
        match (target, route.is_service()) {
            (Target::Kept { .. }, _) if is_sample => {
                bail!(
                    "a sample is not a whole backup and is never kept; give a folder as the target"
                )
            }
            (Target::Kept { .. }, true) if !os::HAS_FIFOS => return Ok(Self::on_server(target)),
            (Target::Kept { .. }, is_service) => {
                let partial = Litter::in_folder(folder)?;
                match os::create_private(partial.path()) {
                    Ok(_) if is_service => {
                        destination.relay(fifo()?, DirectFile::open_scratch(partial.path())?, None)
                    }
                    Ok(_) => destination.argument = partial.path().to_owned(),
                    // The folder may be the server's alone.
                    Err(_) if is_service => return Ok(Self::on_server(target)),
                    Err(error) => return Err(error).with_context(unwritable),
                }
                destination.partial = Some(partial);
            }
            (_, true) if extent.is_held_back() => {
                let file = DirectFile::scratch_in(folder).with_context(unwritable)?;
                destination.relay(
                    Pipe::Stdout,
                    file,
                    Some(room::for_scratch(folder, Bytes(GB))?),
                );
                destination.must_be_cancelled = true;
            }
            (_, true) if !os::HAS_FIFOS => bail!(
                "a throwaway backup made by the server could not be removed here. Name a file to keep, or leave out --service"
            ),
            (_, false) if !is_sample && os::CAN_HOLD_FILES => {
                let file = ChildFile::in_folder(folder).with_context(unwritable)?;
                destination.argument = file.path.clone();
                destination.throwaway = Some(file);
            }
            (_, is_service) => {
                let ring = is_sample
                    .then(|| room::for_scratch(folder, Bytes(GB)))
                    .transpose()?;
                let file = DirectFile::scratch_in(folder).with_context(unwritable)?;
                destination.relay(if is_service { fifo()? } else { Pipe::Stdout }, file, ring);
            }
        }
        Ok(destination)
    }

    /// The server overwrites whatever has the name, so unless the name is seen to be free it gains the time.
    fn on_server(target: &Target) -> Self {
        let file = target.path();
        let is_free = target.folder().is_some() && file.try_exists().is_ok_and(|exists| !exists);
        Self {
            argument: if is_free {
                file.to_owned()
            } else {
                stamped(file)
            },
            is_servers: true,
            must_be_cancelled: true,
            ..Self::default()
        }
    }

    fn relay(&mut self, pipe: Pipe, file: DirectFile, ring: Option<Bytes>) {
        self.argument = match &pipe {
            Pipe::Stdout => "stdout".into(),
            Pipe::Fifo(fifo) => fifo.path(),
        };
        self.relayed = Some((pipe, file, ring));
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.relayed, Some((Pipe::Stdout, ..)))
    }

    /// Starts passing gbak's output on, if it does not write the file itself.
    pub fn start_relay(&mut self, gbak: &mut Child, began: Instant) -> Option<Relay> {
        let (pipe, file, ring) = self.relayed.take()?;
        let reader = match pipe {
            Pipe::Stdout => os::into_file(gbak.stdout.take()?),
            Pipe::Fifo(fifo) => {
                self.fifo_folder = Some(fifo.folder);
                fifo.reader
            }
        };
        Some(Relay::start(reader, file, ring, began))
    }

    /// Whether gbak's error is that the server could not open our pipe.
    pub fn was_out_of_reach(&self, error: &str) -> bool {
        let folder_name = self
            .fifo_folder
            .as_ref()
            .and_then(|folder| folder.path().file_name());
        folder_name.is_some_and(|name| error.contains(&*name.to_string_lossy()))
    }

    /// Gives a finished backup its name. Whatever goes wrong, it is not deleted.
    pub fn keep(self, target: &Target) -> Option<Kept> {
        let wanted = target.path();
        let whole = match (target, self.partial) {
            (Target::Throwaway(_), _) => return None,
            (Target::OnServer(_), _) => {
                return Some(Kept {
                    file: self.argument,
                    remark: Some(Remark::Renamed),
                });
            }
            (Target::Kept { .. }, Some(partial)) => partial.keep(),
            (Target::Kept { .. }, None) => self.argument,
        };
        if whole == wanted || rename(&whole, wanted, target.may_replace()) {
            return Some(Kept {
                file: wanted.to_owned(),
                remark: None,
            });
        }
        if self.is_servers {
            return Some(Kept {
                file: whole,
                remark: Some(Remark::Renamed),
            });
        }
        let other = stamped(wanted);
        let file = if rename(&whole, &other, false) {
            other
        } else {
            whole
        };
        Some(Kept {
            file,
            remark: Some(Remark::Displaced),
        })
    }
}

fn stamped(file: &Path) -> PathBuf {
    let stamp = chrono::Local::now().format("%Y%m%d-%H%M%S%3f");
    file.with_extension(format!(
        "{stamp}.{}",
        file.extension().unwrap_or("fbk".as_ref()).display()
    ))
}

fn rename(from: &Path, to: &Path, may_replace: bool) -> bool {
    let Ok(mut file) = tempfile::TempPath::try_from_path(from) else {
        return false;
    };
    file.disable_cleanup(true);
    if may_replace {
        file.persist(to).is_ok()
    } else {
        file.persist_noclobber(to).is_ok()
    }
}
