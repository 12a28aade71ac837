//! Taking a path apart at its start.

/// The first part of a path.
pub fn top(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

/// The path after its first `length` bytes, and after a `/` that follows them.
pub fn after(path: &str, length: usize) -> &str {
    path[length..].strip_prefix('/').unwrap_or(&path[length..])
}
