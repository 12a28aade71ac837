//! Filling in the `{name}`s of a command.

/// What the names in a command stand for.
#[derive(Default)]
pub struct Placeholders {
    values: Vec<(&'static str, String)>,
    lists: Vec<(&'static str, Vec<String>)>,
}

impl Placeholders {
    /// Fills `{name}` wherever it stands in a word.
    pub fn value(mut self, name: &'static str, value: impl ToString) -> Self {
        self.values.push((name, value.to_string()));
        self
    }

    /// A word that is only `{name}` becomes the list.
    pub fn list(mut self, name: &'static str, items: Vec<String>) -> Self {
        self.lists.push((name, items));
        self
    }

    pub fn expand(&self, command: &[String]) -> Vec<String> {
        let mut expanded = Vec::new();
        for word in command {
            match self.list_named_by(word) {
                Some(items) => expanded.extend_from_slice(items),
                None => expanded.push(self.fill(word)),
            }
        }
        expanded
    }

    fn list_named_by(&self, word: &str) -> Option<&Vec<String>> {
        look_up(&self.lists, word.strip_prefix('{')?.strip_suffix('}')?)
    }

    /// In one pass, so that a value which looks like a name stays as it is.
    fn fill(&self, word: &str) -> String {
        let mut parts = word.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            if let Some((name, rest)) = part.split_once('}')
                && let Some(value) = look_up(&self.values, name)
            {
                filled.extend([value, rest]);
            } else {
                filled.extend(["{", part]);
            }
        }
        filled
    }
}

fn look_up<'a, T>(table: &'a [(&str, T)], name: &str) -> Option<&'a T> {
    let (_, meaning) = table.iter().find(|(known, _)| *known == name)?;
    Some(meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_expanded_again() {
        let command = ["{dir}/{main}", "{sources}", "{ other }"].map(String::from);
        let expanded = Placeholders::default()
            .value("main", "{dir}.py")
            .value("dir", "/d")
            .list("sources", vec!["a".into(), "{dir}".into()])
            .expand(&command);
        assert_eq!(expanded, ["/d/{dir}.py", "a", "{dir}", "{ other }"]);
    }
}
