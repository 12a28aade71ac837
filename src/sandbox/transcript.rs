//! Listening in on a program and its interactor.

use std::io::{self, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex};

/// What is said after this many bytes is passed on and not kept.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Program,
    Interactor,
}

/// What one side said before the other spoke.
#[derive(Clone)]
pub struct Turn {
    pub speaker: Speaker,
    pub said: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<Vec<Turn>>>);

impl Transcript {
    /// Leaves it empty.
    pub fn take(&self) -> Vec<Turn> {
        std::mem::take(&mut self.0.lock().expect("nothing panics with the lock"))
    }

    /// A pipe whose content is noted, and goes on to `onward`.
    pub(super) fn tap(&self, speaker: Speaker, mut onward: PipeWriter) -> io::Result<PipeWriter> {
        let (mut reader, writer) = io::pipe()?;
        let transcript = self.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            let mut heard = 0;
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                if heard < KEPT_BYTES {
                    transcript.note(speaker, &buffer[..count]);
                }
                heard += count;
                onward.write_all(&buffer[..count]).ok();
            }
        });
        Ok(writer)
    }

    fn note(&self, speaker: Speaker, said: &[u8]) {
        let mut turns = self.0.lock().expect("nothing panics with the lock");
        match turns.last_mut() {
            Some(turn) if turn.speaker == speaker => turn.said.extend_from_slice(said),
            _ => turns.push(Turn {
                speaker,
                said: said.to_vec(),
            }),
        }
    }
}
