//! The keys that make the rules.

use super::cells;
use super::model::Method;
use super::settings::{
    Costs, EndName, Result, Settings, WrittenAmount, WrittenEnd, refusal, require,
};
use crate::maze::board::{Cell, Role};
use crate::maze::io::{Field, List, NamedNumber};
use crate::maze::rules::{
    Amount, CellCost, End, Hazard, Move, MoveSet, Portals, RuleSet, Zone, by_names,
};

const MOST_KEYS: usize = 16;

pub struct RuleReader<'a> {
    pub settings: &'a Settings,
    pub fields: &'a [Field],
    pub numbers: &'a [NamedNumber],
}

impl RuleReader<'_> {
    pub fn read(&self) -> Result<RuleSet> {
        let settings = self.settings;
        let moves = self.moves()?;
        let mut rules = RuleSet {
            start: self.end(Role::Start, &settings.start)?,
            goal: self.end(Role::Goal, &settings.goal)?,
            several_starts: self.may_repeat(Role::Start, EndName::Start),
            several_goals: self.may_repeat(Role::Goal, EndName::Goal),
            move_costs: self.move_costs(&moves)?,
            moves,
            stride: settings.stride,
            cell_cost: self.cell_cost()?,
            start_costs: settings.start_costs,
            turn_cost: self
                .optional("turn_cost", &settings.turn_cost)?
                .unwrap_or(Amount::of(0)),
            max_cost: self.optional("max_cost", &settings.max_cost)?,
            max_breaks: self.optional("max_breaks", &settings.max_breaks)?,
            breakable: cells::list("breakable", &settings.breakable)?,
            max_extra: self.optional("max_extra", &settings.max_extra)?,
            max_turns: self.optional("max_turns", &settings.max_turns)?,
            keys: cells::list("keys", &settings.keys)?,
            doors: cells::list("doors", &settings.doors)?,
            collect: settings.collect,
            portals: self.portals()?,
            hazard: self.hazard(),
        };
        require(
            rules.keys.len() <= MOST_KEYS,
            "keys",
            &format!("there may be at most {MOST_KEYS} kinds of key"),
        )?;
        if let Some(order) = &settings.order {
            rules.reorder_moves(&places_in_order(order, &rules.moves)?);
        }
        Ok(rules)
    }

    fn is_in_input(&self, role: Role) -> bool {
        self.fields.contains(&Field::One(role)) || self.is_listed(role)
    }

    fn is_listed(&self, role: Role) -> bool {
        self.fields.contains(&Field::List(List::Of(role)))
    }

    fn is_needed(&self, role: Role) -> bool {
        if role == Role::Start {
            self.settings.solve.has_start()
        } else {
            self.settings.solve.has_goal()
        }
    }

    /// A marker that the method has no use for may be missing, too.
    fn may_repeat(&self, role: Role, name: EndName) -> bool {
        let is_unused = !self.is_needed(role) && self.settings.solve != Method::Solution;
        self.settings.several.contains(&name) || self.is_listed(role) || is_unused
    }

    fn end(&self, role: Role, written: &Option<WrittenEnd>) -> Result<End> {
        let key = role.name();
        if self.is_in_input(role) {
            require(
                written.is_none(),
                key,
                "is also a field of `input`; keep one of the two",
            )?;
            return Ok(End::InInput);
        }
        Ok(match written {
            Some(WrittenEnd::Text(text)) => self.named_end(role, text)?,
            Some(_) | None
                if !self.is_needed(role)
                    && (written.is_none() || self.settings.solve != Method::Solution) =>
            {
                End::Absent
            }
            Some(WrittenEnd::At([row, col])) => End::at((*row).into(), (*col).into()),
            Some(WrittenEnd::InLayer([layer, row, col])) => End::At {
                layer: (*layer).into(),
                row: (*row).into(),
                col: (*col).into(),
            },
            None if role == Role::Goal => End::at(-1, -1),
            None if self.settings.solve == Method::Enclosed => End::Zone(Zone::Border),
            None => End::at(0, 0),
        })
    }

    fn named_end(&self, role: Role, text: &str) -> Result<End> {
        let key = role.name();
        if let Some((_, zone)) = Zone::NAMED
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text))
        {
            let is_only_for_goals = matches!(zone, Zone::Exit | Zone::Outside | Zone::Anywhere);
            require(
                role == Role::Goal || !is_only_for_goals,
                key,
                &format!("only a goal can be \"{text}\""),
            )?;
            require(
                self.is_needed(role),
                key,
                &format!("this `solve` has no {key}"),
            )?;
            return Ok(End::Zone(*zone));
        }
        require(
            self.fields.contains(&Field::Grid),
            key,
            "a marker needs `grid` in `input`",
        )?;
        // A longer word is more likely a mistyped place than a marker.
        let marker =
            Cell::of_token(text).filter(|_| text.chars().filter(|c| c.is_alphabetic()).count() < 3);
        let places = Zone::NAMED.map(|(name, _)| name).join(", ");
        marker.map(End::Marker).ok_or_else(|| {
            refusal(
                key,
                format!("{text:?} is neither a marker such as \"A\" nor one of {places}"),
            )
        })
    }

    fn moves(&self) -> Result<Vec<Move>> {
        let settings = self.settings;
        let has_layers = self.fields.contains(&Field::Layers);
        let of_set = |key, set: &MoveSet| {
            let moves = set.moves().map_err(|cause| refusal(key, cause))?;
            require(
                has_layers || moves.iter().all(|one| one.layers == 0),
                key,
                "moves between layers need `layers` in `input`",
            )?;
            Ok(moves)
        };
        let mut moves = of_set(
            "moves",
            settings
                .moves
                .as_ref()
                .unwrap_or(&MoveSet::Count(if has_layers { 6 } else { 4 })),
        )?;
        if let Some(set) = &settings.extra_moves {
            moves.extend(of_set("extra_moves", set)?.into_iter().map(|one| Move {
                is_extra: true,
                ..one
            }));
        }
        for (usual, name) in &settings.move_names {
            let is_one_word = !name.is_empty() && !name.contains(char::is_whitespace);
            require(is_one_word, "move_names", "a move's name is one word")?;
            let place = place_of(usual, &moves).ok_or_else(|| {
                refusal("move_names", format!("`{usual}` is not one of the moves"))
            })?;
            moves[place].name = Some(name.clone());
        }
        Ok(moves)
    }

    fn move_costs(&self, moves: &[Move]) -> Result<Vec<Amount>> {
        let mut costs = vec![Amount::of(1); moves.len()];
        match &self.settings.step_cost {
            None => {}
            Some(Costs::All(amount)) => costs.fill(self.amount("step_cost", amount)?),
            Some(Costs::Each(listed)) => {
                for (name, amount) in listed {
                    let place = place_of(name, moves).ok_or_else(|| {
                        refusal("step_cost", format!("`{name}` is not one of the moves"))
                    })?;
                    costs[place] = self.amount("step_cost", amount)?;
                }
            }
        }
        if let Some(extra) = self.optional("extra_cost", &self.settings.extra_cost)? {
            costs[moves.iter().filter(|one| !one.is_extra).count()..].fill(extra);
        }
        Ok(costs)
    }

    fn cell_cost(&self) -> Result<CellCost> {
        Ok(match &self.settings.cell_cost {
            None => CellCost::Free,
            Some(Costs::All(WrittenAmount::Named(word))) if word == "value" => CellCost::Value,
            Some(Costs::All(amount)) => CellCost::Each(self.amount("cell_cost", amount)?),
            Some(Costs::Each(listed)) => {
                let read = |(cell, amount): (&String, _)| {
                    Ok((
                        cells::one("cell_cost", cell)?,
                        self.amount("cell_cost", amount)?,
                    ))
                };
                CellCost::Listed(listed.iter().map(read).collect::<Result<_>>()?)
            }
        })
    }

    fn portals(&self) -> Result<Option<Portals>> {
        let cells = cells::list("portals", &self.settings.portals)?;
        let is_optional = self.settings.optional_portals;
        let cost = self
            .optional("portal_cost", &self.settings.portal_cost)?
            .unwrap_or(Amount::of(is_optional.into()));
        Ok((!cells.is_empty()).then_some(Portals {
            cells,
            is_optional,
            cost,
        }))
    }

    fn hazard(&self) -> Option<Hazard> {
        let exists = self.settings.hazard.is_some() || self.is_in_input(Role::Hazard);
        exists.then_some(Hazard {
            spares_goals: self.settings.safe_goal,
            allows_ties: false,
            shuts_the_unreached: false,
            spreads: true,
        })
    }

    fn optional(
        &self,
        key: &'static str,
        written: &Option<WrittenAmount>,
    ) -> Result<Option<Amount>> {
        written
            .as_ref()
            .map(|amount| self.amount(key, amount))
            .transpose()
    }

    fn amount(&self, key: &'static str, written: &WrittenAmount) -> Result<Amount> {
        let text = match written {
            WrittenAmount::Number(number) => return Ok(Amount::of((*number).into())),
            WrittenAmount::Named(text) => text.replace(' ', ""),
        };
        let (name, change) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let plus = if change.is_empty() {
            Some(0)
        } else {
            change.parse::<i32>().ok()
        };
        match (
            self.numbers.iter().position(|number| number.name == name),
            plus,
        ) {
            (named @ Some(_), Some(plus)) => Ok(Amount {
                named,
                plus: plus.into(),
            }),
            _ => Err(refusal(
                key,
                format!(
                    "{text:?} is neither a number nor one of `numbers`, such as \"K\" or \"K-1\""
                ),
            )),
        }
    }
}

/// By its usual name, or by its offsets such as `-2,1`.
fn place_of(name: &str, moves: &[Move]) -> Option<usize> {
    let offsets: Option<Vec<i64>> = name
        .split(',')
        .map(|length| length.trim().parse().ok())
        .collect();
    moves.iter().position(|one| {
        let has_the_offsets = offsets.as_ref().is_some_and(|offsets| {
            *offsets == one.offset() || (one.layers == 0 && *offsets == [one.rows, one.cols])
        });
        has_the_offsets
            || one
                .usual_name()
                .is_some_and(|usual| usual.eq_ignore_ascii_case(name))
    })
}

fn places_in_order(order: &str, moves: &[Move]) -> Result<Vec<usize>> {
    if order == "listed" {
        return Ok((0..moves.len()).collect());
    }
    let places = by_names(order, moves).filter(|places| {
        places.len() == moves.len() && (0..moves.len()).all(|place| places.contains(&place))
    });
    places.ok_or_else(|| {
        let names: Option<Vec<&str>> = moves.iter().map(|one| one.name.as_deref()).collect();
        let example = names.map_or("listed".to_owned(), |names| {
            names.join(if moves.len() <= 4 { "" } else { " " })
        });
        refusal(
            "order",
            format!("must name each move once, such as \"{example}\""),
        )
    })
}
