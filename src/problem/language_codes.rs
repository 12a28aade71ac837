//! The format's language codes.

use std::sync::Arc;

use crate::program::{Language, Languages};

/// The language with this code, name or extension, in any letter case.
pub fn language_called<'a>(code: &str, languages: &'a Languages) -> Option<&'a Arc<Language>> {
    let code = code.trim().to_lowercase();
    let name = if code == "c#" {
        "csharp"
    } else {
        language_name(&code)
    };
    let is_named = |language: &&Arc<Language>| language.name.to_lowercase() == name;
    let by_extension = || languages.of_file(&format!(".{name}"));
    languages.iter().find(is_named).or_else(by_extension)
}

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
