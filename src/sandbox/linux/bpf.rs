//! Assembles and loads seccomp filters. The sandbox needs several outcomes and range tests, which
//! filter libraries without C code do not offer.

use std::io;

use libc::*;

pub const ALLOW: u32 = SECCOMP_RET_ALLOW;

pub const fn fail(error: c_int) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// A test of one 32-bit word of `seccomp_data`, after masking it.
#[derive(Clone, Copy)]
pub struct Test {
    offset: u32,
    mask: u32,
    comparison: u32,
    value: u32,
}

pub fn word(offset: u32, comparison: u32, value: u32) -> Test {
    Test {
        offset,
        mask: u32::MAX,
        comparison,
        value,
    }
}

pub fn call_is(call: c_long) -> Test {
    word(0, BPF_JEQ, call as u32)
}

/// Looks at the low half, which is all of an `int`.
pub fn argument_is(index: u32, value: c_int) -> Test {
    low_half(index, BPF_JEQ, value as u32)
}

pub fn bits_are(index: u32, mask: c_int, value: c_int) -> Test {
    Test {
        mask: mask as u32,
        ..argument_is(index, value)
    }
}

pub fn low_half(index: u32, comparison: u32, value: u32) -> Test {
    word(16 + 8 * index, comparison, value)
}

pub fn high_half(index: u32, comparison: u32, value: u32) -> Test {
    word(20 + 8 * index, comparison, value)
}

/// Rules in order; the first whose tests all hold decides.
#[derive(Default)]
pub struct Filter(Vec<sock_filter>);

impl Filter {
    fn push(&mut self, code: u32, k: u32, jt: u8, jf: u8) {
        self.0.push(sock_filter {
            code: code as u16,
            jt,
            jf,
            k,
        });
    }

    pub fn rule(&mut self, tests: &[Test], action: u32) {
        let mut jumps = Vec::new();
        for test in tests {
            self.push(BPF_LD | BPF_W | BPF_ABS, test.offset, 0, 0);
            if test.mask != u32::MAX {
                self.push(BPF_ALU | BPF_AND | BPF_K, test.mask, 0, 0);
            }
            jumps.push(self.0.len());
            self.push(BPF_JMP | test.comparison | BPF_K, test.value, 0, 0);
        }
        for jump in jumps {
            self.0[jump].jf = (self.0.len() - jump) as u8;
        }
        self.push(BPF_RET | BPF_K, action, 0, 0);
    }

    pub fn calls(&mut self, calls: &[c_long], action: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0);
        for (index, &call) in calls.iter().enumerate() {
            self.push(
                BPF_JMP | BPF_JEQ | BPF_K,
                call as u32,
                (calls.len() - index) as u8,
                0,
            );
        }
        self.push(BPF_JMP | BPF_JA, 1, 0, 0);
        self.push(BPF_RET | BPF_K, action, 0, 0);
    }

    /// One rule for each of `values` in an argument of `call`.
    pub fn arguments(&mut self, call: c_long, index: u32, values: &[c_int], action: u32) {
        values
            .iter()
            .for_each(|&value| self.rule(&[call_is(call), argument_is(index, value)], action));
    }

    /// Rules for a call whose 64-bit argument is `least` or more, and which passes `tests`.
    pub fn at_least(&mut self, tests: &[Test], index: u32, least: u64, action: u32) {
        let (high, low) = ((least >> 32) as u32, least as u32);
        self.rule(
            &[tests, &[high_half(index, BPF_JGT, high)]].concat(),
            action,
        );
        self.rule(
            &[
                tests,
                &[
                    high_half(index, BPF_JEQ, high),
                    low_half(index, BPF_JGE, low),
                ],
            ]
            .concat(),
            action,
        );
    }

    pub fn other_architectures(&mut self, own: u32, action: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, 4, 0, 0);
        self.push(BPF_JMP | BPF_JEQ | BPF_K, own, 1, 0);
        self.push(BPF_RET | BPF_K, action, 0, 0);
    }

    pub fn replace_value(&mut self, old: u32, new: u32) {
        self.0
            .iter_mut()
            .filter(|step| step.k == old)
            .for_each(|step| step.k = new);
    }

    /// The instructions as the kernel reads them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for step in &self.0 {
            bytes.extend(step.code.to_ne_bytes());
            bytes.extend([step.jt, step.jf]);
            bytes.extend(step.k.to_ne_bytes());
        }
        bytes
    }

    /// Allocates nothing, so a `vfork` child may call it.
    pub fn load(&mut self, flags: c_ulong) -> io::Result<c_int> {
        let program = sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_mut_ptr(),
        };
        // SAFETY: `program` points at `len` instructions, which the kernel copies and checks.
        let result = unsafe {
            syscall(
                SYS_seccomp,
                SECCOMP_SET_MODE_FILTER,
                flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                &program,
            )
        };
        if result < 0 {
            Err(io::Error::last_os_error())
        } else {
            Ok(result as c_int)
        }
    }
}
