//! A STARK prover for GPUs that finishes on the host when it must, with the same bytes.
//!
//! ```
//! # #[cfg(not(feature = "prover"))] fn main() {}
//! # #[cfg(feature = "prover")] fn main() -> spillway::Result<()> {
//! use spillway::{Air, Prover, Statement, Trace};
//!
//! let air = Air::new();
//! let table = air.table("fibonacci");
//! let (a, b) = (table.column("a"), table.column("b"));
//! table.set_height(4);
//! table.on_first_row("starts at 0 and 1", [a, b - 1]);
//! table.on_transition("adds", [a.next() - b, b.next() - (a + b)]);
//! table.on_last_row("ends at the result", [b - air.public("result")]);
//!
//! let cells: [u64; 8] = [0, 1, 1, 1, 1, 2, 2, 3];
//! let statement = Statement::new([3]);
//!
//! let prover = Prover::new(Default::default())?;
//! let key = prover.setup(&air, Default::default())?;
//! let traces = [Trace::new().row_major(&cells, 2)];
//! let proof = prover.prove(&key, &traces, &statement, Default::default())?;
//! key.verifying_key().verify(&statement, &proof)
//! # }
//! ```
//!
//! Names mean what they do in the C++ headers, which say more. With `default-features = false` the
//! crate only verifies. The features `zkvm` and `ethereum` add the modules of those names.

mod error;
mod ffi;
mod field;
mod verifier;

pub use error::{Code, Error, Result};
pub use field::{Fp, MODULUS};
pub use verifier::{Bus, BusMessage, Hash, Parameters, Statement, VerifyingKey};

#[cfg(feature = "prover")]
mod proving;
#[cfg(feature = "prover")]
pub use proving::*;
#[cfg(feature = "ethereum")]
pub mod ethereum;
#[cfg(feature = "zkvm")]
pub mod zkvm;
