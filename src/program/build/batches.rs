//! Sharing out the programs that are waiting to be compiled, a batch at a time.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;

use super::java::compile_batch;
use super::output::Output;
use super::tool::Tools;
use crate::cache::Key;
use crate::program::source::BuildPlan;

const SMALLEST: usize = 3;
/// By then starting costs each program little.
const LARGEST: usize = 40;

/// By toolchain.
#[derive(Default)]
pub struct Batches(Mutex<FxHashMap<Key, Queue>>);

#[derive(Default)]
struct Queue {
    announced: usize,
    waiting: FxHashMap<Key, Arc<BuildPlan>>,
    claimed: FxHashMap<Key, Arc<Batch>>,
}

struct Batch {
    keys: Vec<Key>,
    plans: Vec<Arc<BuildPlan>>,
    outputs: OnceLock<Mutex<Vec<Option<Output>>>>,
}

impl Batches {
    /// For a plan that can join a batch, and that is still to be compiled.
    pub fn announce(&self, toolchain: Key, key: Key, plan: &Arc<BuildPlan>) {
        let mut queues = self.lock();
        let queue = queues.entry(toolchain).or_default();
        queue.waiting.insert(key, plan.clone());
        queue.announced = queue.announced.max(queue.waiting.len());
    }

    /// `None` if the plan has to be compiled alone, as has one with errors.
    pub fn output_for(&self, tools: Tools, key: Key) -> Option<Output> {
        let toolchain = tools.toolchain.identity;
        let (batch, meanwhile) = {
            let mut queues = self.lock();
            let queue = queues.get_mut(&toolchain)?;
            let is_anothers = queue.claimed.contains_key(&key);
            if !is_anothers {
                queue.claim_with(key)?;
            }
            let batch = queue.claimed.remove(&key)?;
            // Sooner than wait for another worker, this one compiles the next batch.
            let would_wait = is_anothers && batch.outputs.get().is_none();
            let meanwhile = if would_wait { queue.claim_any() } else { None };
            (batch, meanwhile)
        };
        if let Some(other) = meanwhile {
            other.compiled(tools);
        }
        let index = batch.keys.iter().position(|other| *other == key)?;
        let mut outputs = batch.compiled(tools).lock().expect("no panic while locked");
        outputs.get_mut(index)?.take()
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<Key, Queue>> {
        self.0.lock().expect("no panic while locked")
    }
}

impl Queue {
    fn claim_any(&mut self) -> Option<Arc<Batch>> {
        self.claim_with(*self.waiting.keys().next()?)
    }

    /// Every worker gets a batch, if there are programs enough.
    fn claim_with(&mut self, first: Key) -> Option<Arc<Batch>> {
        let share = self.announced.div_ceil(rayon::current_num_threads());
        let size = share.clamp(SMALLEST, LARGEST).min(self.waiting.len());
        if size < SMALLEST || !self.waiting.contains_key(&first) {
            self.waiting.remove(&first);
            return None;
        }
        let others = self.waiting.keys().filter(|key| **key != first);
        let keys: Vec<Key> = [&first]
            .into_iter()
            .chain(others)
            .take(size)
            .copied()
            .collect();
        let batch = Arc::new(Batch {
            plans: keys
                .iter()
                .filter_map(|key| self.waiting.remove(key))
                .collect(),
            keys,
            outputs: OnceLock::new(),
        });
        let places = batch.keys.iter().map(|key| (*key, batch.clone()));
        self.claimed.extend(places);
        Some(batch)
    }
}

impl Batch {
    /// If the batch fails as a whole, compiling each program alone will show why.
    fn compiled(&self, tools: Tools) -> &Mutex<Vec<Option<Output>>> {
        self.outputs
            .get_or_init(|| compile_batch(tools, &self.plans).unwrap_or_default().into())
    }
}
