//! The limits on what archives may unpack to.

use std::io::Read;

use super::failure::Failure;
use super::spill::Spill;
use crate::intake::content::Content;
use crate::intake::reason::Reason;

/// What may still be unpacked.
pub struct Budget {
    pub(super) bytes: u64,
    pub(super) files: usize,
    /// To get past a file that is too large, a tar or 7z must still be decoded.
    pub(super) skippable_bytes: u64,
}

impl Budget {
    pub const STUDENT: Budget = Budget {
        bytes: 256 << 20,
        files: 20_000,
        skippable_bytes: 1 << 30,
    };
    pub const CLASS: Budget = Budget {
        bytes: 16 << 30,
        files: 5_000_000,
        skippable_bytes: 0,
    };

    fn spend(&mut self, size: u64) -> bool {
        let fits = size <= self.bytes && self.files > 0;
        if fits {
            self.bytes -= size;
            self.files -= 1;
        }
        fits
    }

    /// A zipped file costs nothing until it is known whose it is.
    pub fn admit(&mut self, content: Content) -> Content {
        match &content {
            Content::Zipped(zipped) if !self.spend(zipped.size) => {
                Content::Refused(Reason::PastArchiveLimit)
            }
            _ => content,
        }
    }

    /// Keeps the next file of an archive that can only be read in order.
    pub(super) fn unpack_file(
        &mut self,
        spill: &Spill,
        file: &mut dyn Read,
        size: u64,
    ) -> Result<Content, Failure> {
        if self.spend(size) {
            return Ok(Content::Unpacked(spill.keep(file, size)?));
        }
        match self.skippable_bytes.checked_sub(size) {
            Some(rest) if self.files > 0 => self.skippable_bytes = rest,
            _ => return Err(Reason::PastArchiveLimit.into()),
        }
        Ok(Content::Refused(Reason::PastArchiveLimit))
    }
}
