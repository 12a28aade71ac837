//! The raw `clone` call. A C library's wrapper may drop the arguments in which the pass travels.

use std::arch::asm;
use std::ffi::{c_int, c_void};

pub type Entry = extern "C" fn(*mut c_void) -> c_int;

/// A child that runs `entry(argument)` on its own stack, and exits with what that returns.
pub struct Child {
    pub flags: c_int,
    pub stack_top: *mut c_void,
    pub entry: Entry,
    pub argument: *mut c_void,
}

/// Returns the child's number, or a negated `errno`. `unread` is the call's last two arguments.
///
/// # Safety
/// The stack must be aligned to 16 bytes and stay the child's own while it runs there. The flags
/// must not make the kernel use `unread`.
pub unsafe fn clone(child: Child, pidfd: &mut c_int, unread: u64) -> i64 {
    let result;
    // SAFETY: the parent sees a plain system call, and the child never leaves this block.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!(
            "syscall",
            "test rax, rax",
            "jnz 2f",
            "xor ebp, ebp",
            "mov rdi, r13",
            "call r12",
            "mov edi, eax",
            "mov eax, {exit}",
            "syscall",
            "2:",
            exit = const libc::SYS_exit,
            inlateout("rax") libc::SYS_clone => result,
            in("rdi") i64::from(child.flags),
            in("rsi") child.stack_top,
            in("rdx") std::ptr::from_mut(pidfd),
            in("r10") unread,
            in("r8") unread,
            in("r12") child.entry,
            in("r13") child.argument,
            out("rcx") _,
            out("r11") _,
        );
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!(
            "svc 0",
            "cbnz x0, 2f",
            "mov x29, xzr",
            "mov x0, x10",
            "blr x9",
            "mov x8, {exit}",
            "svc 0",
            "2:",
            exit = const libc::SYS_exit,
            in("x8") libc::SYS_clone,
            inlateout("x0") i64::from(child.flags) => result,
            in("x1") child.stack_top,
            in("x2") std::ptr::from_mut(pidfd),
            in("x3") unread,
            in("x4") unread,
            in("x9") child.entry,
            in("x10") child.argument,
        );
    }
    result
}
