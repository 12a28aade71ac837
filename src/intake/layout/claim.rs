//! What a layout says of one path.

/// Whose a file is.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub student: String,
    /// On a course platform.
    pub id: Option<String>,
    pub late: bool,
    /// The file's own path. Empty for a folder or a platform's receipt.
    pub path: String,
    /// What is left of the file's name once the student's is taken out, if it held that.
    pub telling_name: Option<String>,
    /// Sorts by time. Only a student's last attempt counts.
    pub attempt: String,
    /// Grows with time. A later upload replaces a file of the same name.
    pub upload: u64,
}

impl Claim {
    pub(super) fn with_id(name: &str, id: &str, path: &str) -> Claim {
        Claim {
            student: format!("{name} ({id})"),
            id: Some(id.to_owned()),
            path: path.to_owned(),
            ..Claim::default()
        }
    }
}
