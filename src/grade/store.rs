//! Holding generated files for the length of a run, which the cache does not promise to do.

use std::borrow::Cow;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};

use super::judge::Judge;
use crate::memo::Memo;

/// What does not fit in memory goes to one file, which has no name for a program to open it by.
#[derive(Default)]
pub struct Store {
    file: Memo<Arc<File>>,
    end: AtomicU64,
}

pub enum Stored {
    InMemory(Vec<u8>),
    OnDisk {
        file: Arc<File>,
        start: u64,
        length: usize,
    },
}

impl Store {
    pub fn keep(&self, judge: &Judge, content: Vec<u8>) -> Result<Stored> {
        if judge.reserve_room(content.len()) {
            return Ok(Stored::InMemory(content));
        }
        self.write(&content)
            .context("cannot keep it in a temporary file")
    }

    fn write(&self, content: &[u8]) -> Result<Stored> {
        let file = self.file.get_or_try(|| Ok(tempfile::tempfile()?.into()))?;
        let length = content.len();
        let start = self.end.fetch_add(length as u64, Ordering::Relaxed);
        file.write_all_at(content, start)?;
        Ok(Stored::OnDisk {
            file: file.clone(),
            start,
            length,
        })
    }
}

impl Stored {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Stored::InMemory(content) => Ok(content.into()),
            Stored::OnDisk {
                file,
                start,
                length,
            } => {
                let mut content = vec![0; *length];
                file.read_exact_at(&mut content, *start)?;
                Ok(content.into())
            }
        }
    }
}

#[test]
fn files_on_disk_do_not_overlap() {
    let store = Store::default();
    let contents: [&[u8]; 3] = [b"one", b"", b"three"];
    let stored = contents.map(|content| store.write(content).unwrap());
    assert_eq!(stored.each_ref().map(|one| one.read().unwrap()), contents);
}
