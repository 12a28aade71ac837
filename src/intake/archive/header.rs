//! What all kinds of archive have in common.

/// What an archive says of one of its entries.
pub struct Header {
    pub name: Vec<u8>,
    pub is_folder: bool,
}
