//! All that the `prover` feature adds.

mod air;
pub(crate) mod callback;
mod expr;
pub(crate) mod options;
pub(crate) mod prove;
mod prover;
mod report;
mod trace;

pub use air::{Air, Multiplicity, Table};
pub use expr::Expr;
pub use options::{CudaResources, DeviceAllocator, ProverOptions, Rung, Strategy};
pub use prove::{AllGather, ProveOptions, Ranks, ShardSource, Stop};
pub use prover::{list_devices, Prover, ProvingKey};
pub use report::{Counters, Device, Health, HealthState, Recovery, Report, Step};
pub use trace::{Cell, Rebuild, Trace};
