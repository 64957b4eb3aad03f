//! `prove_block DIRECTORY [PROOF [FAULT]]`: examples/prove_block.cc in Rust.

use std::{env, error::Error, fs, path::Path};

use spillway::ethereum::{self, Block, BlockProof};
use spillway::{Prover, ProverOptions, Strategy};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    let usage = "usage: prove_block DIRECTORY [PROOF [FAULT]]";
    let directory = Path::new(arguments.get(1).ok_or(usage)?);
    let mut options = ProverOptions::default();
    if let Some(fault) = arguments.get(3) {
        (options.strategy, options.faults) = (Strategy::Simulated, vec![fault.clone()]);
    }
    let read = |name| fs::read(directory.join(name));
    let block = Block::parse(&read("block.rlp")?, &read("witness.json")?)?;
    let prover = Prover::new(options)?;
    let key = ethereum::setup(&prover, Default::default())?;
    let BlockProof { proof, validation } = ethereum::prove(
        &prover,
        &key,
        &block,
        Default::default(),
        Default::default(),
    )?;

    key.verifying_key()
        .verify_block(128, &validation.hash, &proof)?;
    if let Some(path) = arguments.get(2) {
        fs::write(path, proof)?;
    }
    println!(
        "0x{}",
        validation.hash.map(|byte| format!("{byte:02x}")).concat()
    );
    Ok(())
}
