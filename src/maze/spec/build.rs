//! Putting the parts of a spec together.

use super::model::{Method, Promise, Promises, Spec};
use super::rules::RuleReader;
use super::settings::{Result, SettingError, Settings};
use super::{cells, combinations, fields, output};
use crate::maze::io::{Field, InputFormat, Slot};
use crate::maze::rules::CellCost;

impl TryFrom<&Settings> for Spec {
    type Error = SettingError;

    fn try_from(settings: &Settings) -> Result<Spec> {
        let numbers = fields::named_numbers(settings)?;
        let fields = fields::parse(settings, &numbers)?;
        let rules = RuleReader {
            settings,
            fields: &fields,
            numbers: &numbers,
        }
        .read()?;
        let alphabet = cells::alphabet(settings, &rules)?;
        let output = output::read(settings, &rules, fields.contains(&Field::Layers))?;
        let cells_differ = settings.solve == Method::Solution && settings.open.is_some();
        let rules_need_cells = !alphabet.special.is_empty()
            || !alphabet.breakable.is_empty()
            || alphabet.values.is_some()
            || matches!(rules.cell_cost, CellCost::Listed(_));
        let spec = Spec {
            input: InputFormat {
                keeps_cells: fields.contains(&Field::Grid)
                    && (rules_need_cells || cells_differ || output.has(Slot::Grid)),
                fields,
                cases: settings.cases,
                numbers,
                alphabet,
                base: settings.base.into(),
                column_first: settings.column_first,
            },
            rules,
            method: settings.solve,
            is_ordered: settings.order.is_some(),
            modulo: settings.modulo.map(u64::from),
            output,
            cells_differ,
            promises: Promises {
                listed: settings.promises.clone().unwrap_or(vec![Promise::OpenEnds]),
                min_size: settings.min_size.unwrap_or(1),
                max_size: settings.max_size,
                border: settings.border,
            },
        };
        combinations::check(&spec, settings)?;
        Ok(spec)
    }
}
