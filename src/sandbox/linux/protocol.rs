//! What the judge and a supervisor say to each other, one packet a message.

use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rustix::io::retry_on_intr;
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::sandbox::layers::Layers;
use crate::sandbox::request::{Request, Role};
use crate::sandbox::usage::Usage;

/// The name by which a process knows that it is to be a supervisor.
pub const PROCESS_NAME: &str = "mj-supervisor";

/// The first message. The answer is the sandbox's folder.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub layers: Layers,
    pub readable: Vec<PathBuf>,
    pub role: Role,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with standard input and output, and with a partner's clock if there is a partner.
    Run {
        request: Request,
        partner: Option<Partner>,
    },
    /// Comes with standard input and output. The answer is whether the server has started.
    StartForkServer(Request),
    Stop,
}

/// The answer to [`Order::Run`].
#[derive(Serialize, Deserialize)]
pub struct RunReport {
    pub usage: Usage,
    pub has_fork_server: bool,
}

/// One of two programs that talk to each other. Waiting while the other works is not idling.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Partner {
    First,
    Second,
}

/// A supervisor's own failure travels as text.
pub type Reply<T> = std::result::Result<T, String>;

pub fn socket_pair() -> Result<(OwnedFd, OwnedFd)> {
    Ok(net::socketpair(
        AddressFamily::UNIX,
        SocketType::SEQPACKET,
        SocketFlags::CLOEXEC,
        None,
    )?)
}

pub fn send(socket: impl AsFd, message: &impl Serialize, files: &[BorrowedFd]) -> Result<()> {
    let bytes = postcard::to_stdvec(message)?;
    if files.is_empty() {
        // A supervisor's own filter refuses `sendmsg`.
        retry_on_intr(|| net::send(&socket, &bytes, SendFlags::NOSIGNAL))?;
        return Ok(());
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    ensure!(
        control.push(SendAncillaryMessage::ScmRights(files)),
        "too many files for one message"
    );
    retry_on_intr(|| {
        net::sendmsg(
            &socket,
            &[IoSlice::new(&bytes)],
            &mut control,
            SendFlags::NOSIGNAL,
        )
    })?;
    Ok(())
}

pub struct Packet<T> {
    pub message: T,
    pub files: Vec<OwnedFd>,
}

/// Fails when the other side is gone.
pub fn receive<T: DeserializeOwned>(socket: impl AsFd) -> Result<Packet<T>> {
    let (_, length) =
        retry_on_intr(|| net::recv(&socket, &mut [0u8; 0], RecvFlags::PEEK | RecvFlags::TRUNC))?;
    ensure!(length > 0, "the sandbox's supervisor has gone");
    let mut bytes = vec![0; length];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    retry_on_intr(|| {
        net::recvmsg(
            &socket,
            &mut [IoSliceMut::new(&mut bytes)],
            &mut control,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    let files = control.drain().filter_map(|message| {
        if let RecvAncillaryMessage::ScmRights(files) = message {
            Some(files)
        } else {
            None
        }
    });
    Ok(Packet {
        message: postcard::from_bytes(&bytes)?,
        files: files.flatten().collect(),
    })
}
