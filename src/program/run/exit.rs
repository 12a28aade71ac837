//! How a program ended, in words.

use crate::sandbox::Exit;

pub fn describe_exit(exit: Exit) -> String {
    let signal = match exit {
        Exit::Code(code) => return format!("exit code {code}"),
        Exit::Signal(signal) => signal,
    };
    let name = match signal {
        libc::SIGSEGV => "SIGSEGV (a bad memory access)",
        libc::SIGABRT => "SIGABRT (an abort or a failed assertion)",
        libc::SIGFPE => "SIGFPE (a division by zero)",
        libc::SIGBUS => "SIGBUS (a bad memory access)",
        libc::SIGILL => "SIGILL (an illegal instruction, often a missing return)",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGALRM => "SIGALRM",
        other => return format!("killed by signal {other}"),
    };
    format!("killed by {name}")
}
