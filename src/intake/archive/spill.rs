//! One nameless temporary file for all that has to be unpacked.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::failure::Failure;
use crate::intake::content::Slice;
use crate::intake::reason::Reason;

#[derive(Default)]
pub struct Spill {
    file: OnceLock<Arc<File>>,
    length: AtomicU64,
}

impl Spill {
    pub fn keep(&self, content: &mut dyn Read, size: u64) -> Result<Slice, Failure> {
        let file = match self.file.get() {
            Some(file) => file,
            None => {
                let made = tempfile::tempfile().map_err(Failure::Host)?;
                self.file.get_or_init(|| Arc::new(made))
            }
        };
        let start = self.length.fetch_add(size, Ordering::Relaxed);
        let mut buffer = vec![0; size.min(1 << 16) as usize];
        let mut done = 0;
        while done < size {
            let block = &mut buffer[..(size - done).min(1 << 16) as usize];
            content.read_exact(block).map_err(|_| Reason::Damaged)?;
            file.write_all_at(block, start + done)
                .map_err(Failure::Host)?;
            done += block.len() as u64;
        }
        Ok(Slice::new(file.clone(), start, size))
    }
}
