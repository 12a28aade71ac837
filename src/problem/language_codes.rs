//! The format's language codes.

/// Our name for one of them.
pub fn language_name(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        other => other,
    }
}
