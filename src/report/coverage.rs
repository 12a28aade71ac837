//! How much of the whole job a run covers.

/// What a run leaves out. Its reports must draw no conclusion about that part.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub is_shard: bool,
    pub omits_contestants: bool,
    pub omits_problems: bool,
}
