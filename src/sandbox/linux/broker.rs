//! The supervisor's second thread, which answers the calls that the filter holds.
//!
//! It starts before the filter is loaded, and so is not bound by it. A run that makes no such call
//! never wakes it.

use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use anyhow::{Context, Result};
use rustix::io::Errno;
use rustix::process::Pid;

use super::file_calls::{FileCall, Files};
use super::listener::{HeldCall, Listener, Response};
use super::seccomp::{Held, classify};
use super::tree::{self, Tree};
use crate::sandbox::request::MAX_TASKS;
use crate::sandbox::usage::{Refusal, Stop};

/// What the held calls of one run add up to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub stop: Option<Stop>,
    /// The latest.
    pub refusal: Option<Refusal>,
    pub has_forked: bool,
    /// Threads and processes: at least as many as there are, besides the first.
    pub tasks: usize,
    /// The most that a process had mapped when it started a thread.
    pub address_space: u64,
    /// Processes whose time is lost if they end between two looks and their parent discards them.
    discardable: usize,
    /// Until it may, each child is waited for or adopted, with its time.
    may_discard_children: bool,
    /// Whether one task could change another's memory while the broker reads it.
    shares_memory: bool,
}

#[derive(Default)]
pub struct Broker {
    tally: Mutex<Tally>,
    /// Locked while a call is answered, so that no answer reaches into the next run.
    answering: Mutex<()>,
    /// Its process, or 0. It runs no program's code, so its calls are the supervisor's own.
    fork_server: AtomicI32,
}

impl Broker {
    /// Starts the thread, then has `load` bind the calling thread with the filter.
    pub fn start(
        files: Files,
        load: impl FnOnce() -> std::io::Result<Listener>,
    ) -> Result<Arc<Broker>> {
        let broker = Arc::new(Broker::default());
        let (sender, receiver) = mpsc::channel();
        let shared = broker.clone();
        std::thread::Builder::new()
            .spawn(move || {
                receiver
                    .recv()
                    .map(|listener| shared.serve(&listener, &files))
            })
            .context("cannot start a thread (see `ulimit -u`)")?;
        sender
            .send(load()?)
            .ok()
            .context("the supervisor's thread has gone")?;
        Ok(broker)
    }

    pub fn tally(&self) -> Tally {
        *self.lock_tally()
    }

    pub fn fork_server(&self) -> Option<i32> {
        Some(self.fork_server.load(Ordering::SeqCst)).filter(|&process| process != 0)
    }

    /// Unset it before the process is reaped, when its number is free for another.
    pub fn set_fork_server(&self, process: Option<Pid>) {
        self.fork_server
            .store(Pid::as_raw(process), Ordering::SeqCst);
    }

    /// For when all of a run's processes are gone.
    pub fn end_run(&self) -> Tally {
        let _answering = self.answering.lock().expect("no panic while locked");
        std::mem::take(&mut self.lock_tally())
    }

    fn lock_tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no panic while locked")
    }

    fn serve(&self, listener: &Listener, files: &Files) {
        let supervisor = std::process::id() as i32;
        loop {
            match listener.receive() {
                Ok(call)
                    if call.thread == supervisor || Some(call.thread) == self.fork_server() =>
                {
                    call.respond(Response::Proceed)
                }
                Ok(call) => {
                    let _answering = self.answering.lock().expect("no panic while locked");
                    if call.is_waiting()
                        && let Some(response) = self.decide(&call, files)
                    {
                        call.respond(response);
                    }
                }
                Err(Errno::INTR | Errno::NOENT) => {}
                // The judge reports a supervisor that has gone. Failing calls would be blamed on programs.
                Err(_) => std::process::exit(1),
            }
        }
    }

    /// `None` leaves the caller waiting until the watcher ends the run.
    fn decide(&self, call: &HeldCall, files: &Files) -> Option<Response> {
        if let Some(file_call) = FileCall::decode(call) {
            return Some(if file_call.asks_for_shared_memory(call) {
                self.refuse(Refusal::SharedMemory)
            } else {
                files.answer(call, file_call)
            });
        }
        match classify(call.number, call.arguments) {
            Held::Refused(refusal) => return Some(self.refuse(refusal)),
            Held::HugeAllocation => self.lock_tally().stop = Some(Stop::Allocation),
            Held::ChildSignal { action_address } => self.note_child_signal(call, action_address),
            Held::Thread => self.count_thread(call),
            Held::Process { shares_memory } => self.count_process(shares_memory),
            Held::SocketPair => self.lock_tally().discardable += 1,
        }
        let mut tally = self.lock_tally();
        if tally.tasks.max(tally.discardable) > MAX_TASKS {
            tally.stop.get_or_insert(Stop::Tasks);
        }
        tally.stop.is_none().then_some(Response::Proceed)
    }

    fn refuse(&self, refusal: Refusal) -> Response {
        self.lock_tally().refusal = Some(refusal);
        Response::Fail(Errno::PERM)
    }

    fn note_child_signal(&self, call: &HeldCall, action_address: u64) {
        let keeps_children =
            !self.tally().shares_memory && action_keeps_children(call, action_address);
        self.lock_tally().may_discard_children |= !keeps_children;
    }

    fn count_thread(&self, call: &HeldCall) {
        self.count_task();
        let mapped = tree::address_space(call.thread);
        let mut tally = self.lock_tally();
        tally.shares_memory = true;
        tally.address_space = tally.address_space.max(mapped);
    }

    fn count_process(&self, shares_memory: bool) {
        self.count_task();
        let mut tally = self.lock_tally();
        tally.has_forked = true;
        tally.shares_memory |= shares_memory;
        if tally.may_discard_children {
            tally.discardable += 1;
        }
    }

    fn count_task(&self) {
        let known = self.tally().tasks;
        let tasks = if known >= MAX_TASKS {
            Tree::look(true, self.fork_server()).tasks
        } else {
            known
        };
        self.lock_tally().tasks = tasks + 1;
    }
}

/// Reads the handler and the flags, with which the kernel's `sigaction` begins. False if another
/// process could change them, through a file, before the kernel reads them too.
fn action_keeps_children(call: &HeldCall, address: u64) -> bool {
    let Ok(memory) = call.memory() else {
        return false;
    };
    let flags_address = address.saturating_add(8);
    tree::is_private_memory(call.thread, address..address.saturating_add(16))
        && memory
            .number_at(address)
            .is_ok_and(|handler| handler != libc::SIG_IGN as u64)
        && memory
            .number_at(flags_address)
            .is_ok_and(|flags| flags & libc::SA_NOCLDWAIT as u64 == 0)
}
