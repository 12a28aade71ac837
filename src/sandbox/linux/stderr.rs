//! Keeping a bounded part of a run's standard error.

use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

/// Bytes at each end.
const KEPT: usize = 4096;

/// The beginning, where compilers say most, and the end, where programs do.
#[derive(Default)]
pub struct StderrLog {
    head: Vec<u8>,
    tail: Vec<u8>,
    is_cut: bool,
}

impl StderrLog {
    /// False when there is nothing to read.
    pub fn read(&mut self, pipe: &OwnedFd) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 1 << 16];
        let Ok((fresh, _)) = rustix::io::read(pipe, &mut buffer) else {
            return false;
        };
        self.push(fresh);
        !fresh.is_empty()
    }

    fn push(&mut self, fresh: &[u8]) {
        let room_in_head = KEPT - self.head.len();
        let (first, rest) = fresh.split_at(fresh.len().min(room_in_head));
        self.head.extend(first);
        self.is_cut |= self.tail.len() + rest.len() > KEPT;
        self.tail.extend(&rest[rest.len().saturating_sub(KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
    }

    pub fn text(&self) -> String {
        let gap = if self.is_cut { "\n…\n" } else { "" };
        let bytes = [&self.head, gap.as_bytes(), &self.tail].concat();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_middle_of_a_long_text_is_left_out() {
        let head = "a".repeat(KEPT);
        let tail = "z".repeat(KEPT);
        for (middle, shown) in [("", ""), ("m", "\n…\n")] {
            let mut log = StderrLog::default();
            for piece in format!("{head}{middle}{tail}").as_bytes().chunks(1000) {
                log.push(piece);
            }
            assert_eq!(log.text(), format!("{head}{shown}{tail}"));
        }
    }
}
