//! A random combination of rules, and its `[maze]` table.

use fastrand::Rng;

use super::board::Spot;

const STRAIGHT: [Spot; 4] = [[0, 1, 0], [0, 0, -1], [0, 0, 1], [0, -1, 0]];
const DIAGONAL: [Spot; 4] = [[0, 1, -1], [0, 1, 1], [0, -1, -1], [0, -1, 1]];
const BETWEEN_LAYERS: [Spot; 2] = [[1, 0, 0], [-1, 0, 0]];
const STARTS: [&str; 8] = [
    "S", "S", "S", "several", "listed", "corner", "top", "border",
];
const GOALS: [&str; 12] = [
    "G", "G", "G", "G", "several", "listed", "corner", "border", "exit", "outside", "bottom",
    "right",
];

#[derive(Clone, Copy)]
pub struct Step {
    pub offset: Spot,
    pub cost: u64,
    pub is_extra: bool,
}

/// Its cells are `.` open, `#` wall, `+` breakable, `x` costly, digits, keys `ab`, doors `AB`,
/// portals `pq`, and the markers `S`, `G` and `F`.
#[derive(Default)]
pub struct Exercise {
    pub method: &'static str,
    pub has_layers: bool,
    /// Empty where the method has none.
    pub start: &'static str,
    pub goal: &'static str,
    pub steps: Vec<Step>,
    pub stride: &'static str,
    pub cell_cost: &'static str,
    pub start_costs: bool,
    pub turn_cost: u64,
    pub max_cost: Option<u64>,
    pub max_breaks: Option<u64>,
    pub all_walls_break: bool,
    pub max_extra: Option<u64>,
    pub max_turns: Option<u64>,
    pub has_keys: bool,
    pub collect: bool,
    pub portal_cost: Option<u64>,
    pub optional_portals: bool,
    pub has_hazard: bool,
    pub safe_goal: bool,
    pub is_ordered: bool,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn any_offsets(rng: &mut Rng, has_layers: bool) -> Vec<Spot> {
    let mut offsets = match rng.u8(..8) {
        0..4 => STRAIGHT.to_vec(),
        4 => [STRAIGHT, DIAGONAL].concat(),
        5 => vec![[0, 1, 0], [0, 0, 1], [0, 1, 1]][..rng.usize(2..=3)].to_vec(),
        _ => {
            let some = (0..rng.usize(1..5)).map(|_| [0, rng.i64(-2..=2), rng.i64(-2..=2)]);
            let some: Vec<Spot> = some.chain([[0, 0, 1]]).collect();
            let back = some.iter().map(|offset| offset.map(|length| -length));
            let back: Vec<Spot> = back.take(if rng.bool() { 5 } else { 0 }).collect();
            [some, back].concat()
        }
    };
    if has_layers {
        offsets.extend(&BETWEEN_LAYERS[..pick(rng, &[1, 2, 2])]);
    }
    offsets.sort_unstable();
    offsets.dedup();
    offsets.retain(|offset| *offset != [0; 3]);
    rng.shuffle(&mut offsets);
    offsets
}

impl Exercise {
    /// The engine may well refuse it.
    pub fn any(rng: &mut Rng, method: &'static str) -> Exercise {
        let rarity = pick(rng, &[3, 6, 6, 20]);
        let maybe = |rng: &mut Rng| rng.u8(..rarity) == 0;
        let has_goal = ["bfs", "any", "dfs", "all", "count", "count-shortest"].contains(&method);
        let (has_layers, has_extra, has_keys) = (maybe(rng), maybe(rng), maybe(rng));
        let (has_portals, has_hazard, costs_differ) = (maybe(rng), maybe(rng), maybe(rng));
        let mut steps = Vec::new();
        for offset in any_offsets(rng, has_layers) {
            let cost = if costs_differ {
                pick(rng, &[0, 1, 1, 2, 2, 3, 3, 5000])
            } else {
                1
            };
            steps.push(Step {
                offset,
                cost,
                is_extra: false,
            });
        }
        if has_extra {
            let cost = pick(rng, &[0, 1, 1, 1, 2]);
            let offsets = any_offsets(rng, false).into_iter().take(4);
            steps.extend(offsets.map(|offset| Step {
                offset,
                cost,
                is_extra: true,
            }));
        }
        let collect = has_keys && has_goal && rng.bool();
        let cell_cost = if maybe(rng) {
            pick(rng, &["value", "each", "listed"])
        } else {
            ""
        };
        Exercise {
            method,
            has_layers,
            start: if method == "regions" {
                ""
            } else {
                pick(rng, &STARTS)
            },
            goal: match has_goal {
                true if collect && rng.bool() => "anywhere",
                true => pick(rng, &GOALS),
                false => "",
            },
            steps,
            stride: if maybe(rng) {
                pick(rng, &["value", "roll"])
            } else {
                "one"
            },
            cell_cost,
            start_costs: !cell_cost.is_empty() && rng.bool(),
            turn_cost: if maybe(rng) { rng.u64(1..4) } else { 0 },
            max_cost: maybe(rng).then(|| rng.u64(..12)),
            max_breaks: maybe(rng).then(|| pick(rng, &[0, 1, 1, 2, 2, 9])),
            all_walls_break: rng.bool(),
            max_extra: (has_extra && rng.bool()).then(|| rng.u64(..3)),
            max_turns: maybe(rng).then(|| rng.u64(..4)),
            has_keys,
            collect,
            portal_cost: has_portals.then(|| rng.u64(..3)),
            optional_portals: has_portals && rng.bool(),
            has_hazard,
            safe_goal: has_hazard && has_goal && rng.bool(),
            is_ordered: method != "any" && rng.u8(..3) == 0,
        }
    }

    pub fn has_digits(&self) -> bool {
        self.stride == "value" || self.cell_cost == "value"
    }

    /// A table from each move to what `value` gives for its place. Of two equal moves, a table can
    /// name only the first.
    pub fn table_of_moves(&self, value: impl Fn(usize) -> Option<String>) -> String {
        let entries = self.steps.iter().enumerate().filter_map(|(place, step)| {
            let [layers, rows, cols] = step.offset;
            let is_first = self.steps[..place]
                .iter()
                .all(|other| other.offset != step.offset);
            let value = value(place).filter(|_| is_first)?;
            Some(format!("'{layers},{rows},{cols}' = {value}"))
        });
        format!("{{ {} }}", Vec::from_iter(entries).join(", "))
    }

    /// Each input has K = 2.
    pub fn settings(&self) -> String {
        let mut lines = vec![
            format!("solve = '{}'\ncases = 'counted'", self.method),
            "numbers = { K = [2, 2] }\nopen = '.'\nwall = '#'".to_owned(),
        ];
        lines.extend(self.lines_of_ends());
        lines.extend(self.lines_of_moves());
        for (key, limit) in [
            ("max_cost", self.max_cost),
            ("max_breaks", self.max_breaks),
            ("max_extra", self.max_extra),
            ("max_turns", self.max_turns),
        ] {
            lines.extend(limit.map(|most| match most % 2 {
                0 => format!("{key} = {most}"),
                _ => format!("{key} = 'K{:+}'", most as i64 - 2),
            }));
        }
        lines.extend(
            self.portal_cost
                .map(|cost| format!("portals = 'pq'\nportal_cost = {cost}")),
        );
        let switches = [
            (self.cell_cost == "value", "cell_cost = 'value'"),
            (self.cell_cost == "each", "cell_cost = 2"),
            (self.cell_cost == "listed", "cell_cost = { x = 3 }"),
            (self.start_costs, "start_costs = true"),
            (
                self.max_breaks.is_some() && !self.all_walls_break,
                "breakable = '+'",
            ),
            (self.has_keys, "keys = 'ab'\ndoors = 'AB'"),
            (self.collect, "collect = true"),
            (self.optional_portals, "optional_portals = true"),
            (self.has_hazard, "hazard = 'F'"),
            (self.safe_goal, "safe_goal = true"),
            (self.is_ordered, "order = 'listed'"),
        ];
        lines.extend(
            switches
                .iter()
                .filter(|(is_on, _)| *is_on)
                .map(|(_, line)| line.to_string()),
        );
        lines.join("\n") + "\n"
    }

    fn lines_of_ends(&self) -> Vec<String> {
        let layers = if self.has_layers { "layers " } else { "" };
        let (mut input, mut several, mut lines) =
            (format!("{layers}rows cols K grid"), vec![], vec![]);
        for (key, end, marker, corner) in
            [("start", self.start, 'S', 0), ("goal", self.goal, 'G', -1)]
        {
            match end {
                "" => {}
                "listed" => input += &format!(" {key}_count {key}s"),
                "corner" => lines.push(format!("{key} = [{corner}, {corner}]")),
                "several" => {
                    several.push(key);
                    lines.push(format!("{key} = '{marker}'"));
                }
                word => lines.push(format!("{key} = '{word}'")),
            }
        }
        lines.push(format!("input = '{input}'\nseveral = {several:?}"));
        lines
    }

    fn lines_of_moves(&self) -> Vec<String> {
        let offsets = |are_extra| {
            let steps = self.steps.iter().filter(|step| step.is_extra == are_extra);
            Vec::from_iter(steps.map(|step| step.offset))
        };
        let costs = self.table_of_moves(|place| {
            let step = self.steps[place];
            (!step.is_extra).then(|| step.cost.to_string())
        });
        let mut lines = vec![
            format!("moves = {:?}\nstep_cost = {costs}", offsets(false)),
            format!("stride = '{}'", self.stride),
        ];
        if self.turn_cost > 0 {
            lines.push(format!("turn_cost = {}", self.turn_cost));
        }
        if let Some(extra) = self.steps.iter().find(|step| step.is_extra) {
            lines.push(format!(
                "extra_moves = {:?}\nextra_cost = {}",
                offsets(true),
                extra.cost
            ));
        }
        lines
    }
}
