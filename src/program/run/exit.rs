//! How a process ended, as a message.

use serde::Serialize;

use crate::message::{Message, Topic};
use crate::sandbox::Exit;

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum Ending {
    EndedWithCode { code: i32 },
    EndedBySignal { signal: String },
}

impl Topic for Ending {}

pub fn describe_exit(exit: Exit) -> Message {
    let signal = match exit {
        Exit::Code(code) => return Ending::EndedWithCode { code }.into(),
        Exit::Signal(signal) => signal,
    };
    let name = match signal {
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGABRT => "SIGABRT",
        libc::SIGFPE => "SIGFPE",
        libc::SIGBUS => "SIGBUS",
        libc::SIGILL => "SIGILL",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGALRM => "SIGALRM",
        other => &format!("signal {other}"),
    };
    Ending::EndedBySignal {
        signal: name.to_owned(),
    }
    .into()
}

#[test]
fn a_signal_is_named_and_explained() {
    let said = describe_exit(Exit::Signal(libc::SIGFPE)).to_string();
    assert_eq!(said, "killed by SIGFPE (a division by zero)");
    assert_eq!(describe_exit(Exit::Code(3)).to_string(), "exit code 3");
}
