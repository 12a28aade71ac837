//! Request in, measurements out. Knows no verdicts, and its own failure is always an `Err`.
//!
//! Lease a sandbox from the pool, put files in it, run a request or a pair, and take files out.

mod layers;
mod linux;
mod pool;
mod request;
mod transcript;
mod usage;

pub use layers::Layers;
pub use linux::{PairSide, Sandbox, host, run_pair, serve_if_asked};
pub use pool::{Lease, SandboxPool};
pub use request::{ForkServerSetup, Limits, MAX_TASKS, Request, Role, Start};
pub use transcript::{Speaker, Transcript};
pub use usage::{Captured, Exit, Refusal, Stop, Usage};
