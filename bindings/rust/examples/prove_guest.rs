//! `prove_guest ELF INPUT [PROOF [FAULT]]`: examples/prove_guest.cc in Rust.

use std::io::{stdout, Write};
use std::{env, error::Error, fs};

use spillway::zkvm::{self, Guest, GuestProof};
use spillway::{Prover, ProverOptions, Strategy};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    if arguments.len() < 3 {
        return Err("usage: prove_guest ELF INPUT [PROOF [FAULT]]".into());
    }
    let mut options = ProverOptions::default();
    if let Some(fault) = arguments.get(4) {
        (options.strategy, options.faults) = (Strategy::Simulated, vec![fault.clone()]);
    }
    let prover = Prover::new(options)?;
    let guest = Guest::load(&fs::read(&arguments[1])?)?;
    let key = zkvm::setup(&prover, &guest, Default::default())?;
    let input = fs::read(&arguments[2])?;
    let GuestProof { proof, execution } = zkvm::prove(
        &prover,
        &key,
        &input,
        Default::default(),
        Default::default(),
    )?;

    key.verifying_key()
        .verify_guest(128, &execution.output, &proof)?;
    if let Some(path) = arguments.get(3) {
        fs::write(path, proof)?;
    }
    Ok(stdout().write_all(&execution.output)?)
}
