//! The flags of the format's default output validator.

use anyhow::{Context, Result, bail};

use crate::problem::{Compare, Spacing};

pub fn comparison(flags: &[String]) -> Result<Compare> {
    let mut compare = Compare {
        ignores_case: true,
        ..Compare::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut bound = || {
            flags
                .next()
                .and_then(|bound| bound.parse::<f64>().ok())
                .with_context(|| format!("`{flag}` needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => compare.ignores_case = false,
            "space_change_sensitive" => compare.spacing = Spacing::Kept,
            "float_absolute_tolerance" => {
                compare.tolerance.get_or_insert_default().absolute = bound()?
            }
            "float_relative_tolerance" => {
                compare.tolerance.get_or_insert_default().relative = bound()?
            }
            "float_tolerance" => {
                let tolerance = compare.tolerance.get_or_insert_default();
                tolerance.absolute = bound()?;
                tolerance.relative = tolerance.absolute;
            }
            _ => bail!("the default validator has no flag `{flag}`"),
        }
    }
    Ok(compare)
}
