//! Reports of proves, and a prover's health and counters.

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Such as `"r4.deep"`.
    pub site: String,
    /// `"gpu"`, `"simulated"` or `"host"`: the one that finished the step.
    pub strategy: String,
    pub shard: u32,
    pub steps_done: u32,
    /// Counts the shards seen so far.
    pub steps_in_all: u32,
    pub start_seconds: f64,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recovery {
    pub site: String,
    pub cause: String,
    /// `"retry"`, `"evict"`, `"spill"`, `"host"` or `"requeue"`.
    pub action: String,
    pub at_seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub steps: Vec<Step>,
    pub recoveries: Vec<Recovery>,
    pub queued_seconds: f64,
    pub self_check_seconds: f64,
    pub committed_cells: u64,
    /// The minimum over every error term.
    pub security_bits: f64,
    pub peak_device_bytes: u64,
    pub peak_host_bytes: u64,
    /// The GPU's name, or `"simulated"`.
    pub device: Option<String>,
    /// A hung device may still read the device or pinned memory that was lent to this prove.
    pub lent_memory_in_use: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HealthState {
    Healthy,
    /// A device hung, and is out of service until [`Prover::reset`](super::Prover::reset).
    NeedsReset,
    /// A device cannot be opened again by this process.
    NeedsRestart,
    /// A device could not be opened, for example because it is full. Later proves retry with backoff.
    Quarantined,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Health {
    pub state: HealthState,
    pub devices_in_service: u32,
    pub detail: String,
}

/// Totals over a prover's life, and then what it holds now.
pub type Counters = crate::ffi::spillway_counters;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub index: i32,
    pub name: String,
    pub total_bytes: u64,
    pub usable_bytes: u64,
    /// Why it cannot be used, if it cannot.
    pub problem: Option<String>,
}
