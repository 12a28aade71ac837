//! Finding out which layers this host has.

use anyhow::{Result, bail};

use super::sandbox::Sandbox;
use super::{host, landlock, listener};
use crate::sandbox::layers::Layers;
use crate::sandbox::request::Role;

/// Starts a sandbox with just these layers, to see whether the host has them.
pub fn try_layers(layers: Layers) -> Result<()> {
    Sandbox::open(layers, Role::Contestant, &[], &[]).map(drop)
}

pub fn landlock_abi() -> Result<u32> {
    landlock::abi()
}

pub fn try_listener() -> Result<()> {
    listener::probe()
}

/// Every layer that works here. Fails if they would not confine a program.
pub fn working_layers() -> Result<Layers> {
    let all = Layers {
        namespaces: true,
        landlock: landlock_abi().ok(),
        seccomp: true,
        listener: try_listener().is_ok(),
    };
    match try_layers(all) {
        Ok(()) => Ok(all),
        Err(refusal) if all.landlock.is_none() => bail!(
            "no sandbox: this host has no Landlock, and namespaces do not work ({refusal:#}). \
             Run `mazejudge doctor`; --no-sandbox runs programs that you trust without one"
        ),
        // Alone, Landlock needs the listener to answer `stat`, which takes the caller's memory.
        Err(_) => Ok(Layers {
            namespaces: false,
            listener: all.listener && host::lets_parents_read_memory(),
            ..all
        }),
    }
}
