//! A started interpreter that forks for each run, in place of `exec`.
//!
//! The server starts while the sandbox holds no program, and never sees one. Its standard error is
//! a socket, over which numbers travel as eight bytes:
//!
//! 1. The server says how many nanoseconds starting took, and closes its three streams.
//! 2. For each byte that it is sent, it clones a child of the supervisor, and sleeps.
//! 3. The child says its number. It is sent the run's streams, with a Landlock ruleset if the
//!    message's first word is not 0, and with a seccomp filter if more follows that word.
//! 4. The child confines itself, says 0, closes the socket and goes on to run the program.
//!
//! A program has the same hold on the server as on the supervisor, except that without Landlock's
//! scopes it can stop or kill it. The next run then starts the plain way.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::net::{self, RecvFlags, SendFlags};
use rustix::process::{Pid, Signal, kill_process};

use super::confinement::Confinement;
use super::landlock::RunRules;
use super::privileged;
use super::protocol::socket_pair;
use super::seccomp::SignalFilter;
use super::spawn::{Leader, Purpose, resource_limits, spawn};
use crate::sandbox::request::{Limits, Request};

/// For an answer that usually takes a millisecond.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct ForkServer<'a> {
    confinement: &'a Confinement,
    /// `None` only while it is dropped.
    process: Option<Leader>,
    socket: OwnedFd,
    /// What a fresh process would have spent by the time of the fork.
    pub starting_cpu: Duration,
}

impl<'a> ForkServer<'a> {
    /// `files` are a standard input and output of the kind that runs will have.
    pub fn start(
        confinement: &'a Confinement,
        request: &Request,
        files: &[OwnedFd],
    ) -> Result<ForkServer<'a>> {
        let ([stdin, stdout], Some(broker)) = (files, &confinement.broker) else {
            bail!("a fork server needs two streams and the listener")
        };
        let (socket, theirs) = socket_pair()?;
        let streams = [stdin, stdout, &theirs].map(AsFd::as_fd);
        let process = spawn(confinement, request, streams, Purpose::ForkServer)?;
        let pid = process.pid();
        let mut server = ForkServer {
            confinement,
            process: Some(process),
            socket,
            starting_cpu: Duration::ZERO,
        };
        server.starting_cpu = Duration::from_nanos(server.hear_from(server.process())?);
        let tally = broker.end_run();
        ensure!(
            tally.tasks == 0 && tally.refusal.is_none() && rustix::fs::fstat(stdout)?.st_size == 0,
            "starting did something that a fork would not repeat"
        );
        broker.set_fork_server(Some(pid));
        Ok(server)
    }

    fn process(&self) -> &Leader {
        self.process.as_ref().expect("held until dropped")
    }

    /// After a failure nothing of the program has run, and the server is of no more use.
    pub fn fork(&self, limits: Limits, streams: [BorrowedFd; 3]) -> Result<Leader> {
        // The last program may have stopped it.
        kill_process(self.process().pid(), Signal::CONT)?;
        net::send(&self.socket, b"f", SendFlags::NOSIGNAL)?;
        let pid = Pid::from_raw(self.hear_from(self.process())?.try_into()?);
        let mut child = Leader::adopt(pid.context("no process")?, self.confinement)?;
        match self.confine(&mut child, limits, streams) {
            Ok(()) => Ok(child),
            Err(failure) => {
                child.kill_and_reap(self.confinement);
                Err(failure)
            }
        }
    }

    /// All that `spawn` has a child do before `exec`.
    fn confine(&self, child: &mut Leader, limits: Limits, streams: [BorrowedFd; 3]) -> Result<()> {
        let pass = self.confinement.pass();
        let pid = child.pid().as_raw_nonzero().get();
        for (resource, limit) in resource_limits(limits) {
            privileged::set_limit(pid, resource, limit, pass)?;
        }
        let landlock = self.confinement.landlock.as_ref();
        let rules = landlock.map(|rules| rules.for_run()).transpose()?;
        if let Some(rules) = &rules {
            child.pin(rules.pin_entries_of(pid, pass));
            rules.grant_entries_of(pid, pass)?;
        }
        let mut message = u64::from(rules.is_some()).to_ne_bytes().to_vec();
        if self.confinement.filters_signals {
            message.extend(SignalFilter::new().bytes_for(pid));
        }
        let mut files = streams.to_vec();
        files.extend(rules.as_ref().map(RunRules::ruleset));
        privileged::send_files(self.socket.as_fd(), &message, &files, pass)?;
        ensure!(self.hear_from(child)? == 0, "the child is not confined");
        Ok(())
    }

    fn hear_from(&self, speaker: &Leader) -> Result<u64> {
        let sources = [self.socket.as_fd(), speaker.ended.as_fd()];
        let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let patience = PATIENCE.try_into()?;
        retry_on_intr(|| poll(&mut polled, Some(&patience)))?;
        let mut word = [0; 8];
        let flags = RecvFlags::DONTWAIT | RecvFlags::TRUNC;
        let (_, length) = net::recv(&self.socket, &mut word, flags)?;
        ensure!(length == word.len(), "it does not speak the protocol");
        Ok(u64::from_ne_bytes(word))
    }
}

impl Drop for ForkServer<'_> {
    fn drop(&mut self) {
        let broker = self.confinement.broker.as_ref();
        broker.inspect(|broker| broker.set_fork_server(None));
        if let Some(process) = self.process.take() {
            process.kill_and_reap(self.confinement);
        }
        broker.map(|broker| broker.end_run());
    }
}
