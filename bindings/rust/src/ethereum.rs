//! Validates and proves Ethereum mainnet blocks.
//! [`VerifyingKey::verify_block`](crate::VerifyingKey::verify_block) checks their proofs.

use crate::error::call;
use crate::proving::options::convert_parameters;
use crate::proving::prove::run_prove;
use crate::zkvm::{ExecuteOptions, GuestKey, GuestOptions};
use crate::{ffi, Parameters, ProveOptions, Prover, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Validation {
    pub hash: [u8; 32],
    pub cycles: u64,
}

fn convert_validation(validation: ffi::spillway_validation) -> Validation {
    let ffi::spillway_validation { hash, cycles } = validation;
    Validation { hash, cycles }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockProof {
    pub proof: Vec<u8>,
    pub validation: Validation,
}

/// A block with its execution witness.
#[derive(Debug)]
pub struct Block(*const ffi::spillway_block);

// SAFETY: the handle is immutable.
unsafe impl Send for Block {}
unsafe impl Sync for Block {}

impl Block {
    /// The arguments are a node's replies to `debug_getRawBlock` and `debug_executionWitness`.
    pub fn parse(raw_block: &[u8], witness: &[u8]) -> Result<Self> {
        call(|block, error| unsafe {
            ffi::spillway_block_parse(
                raw_block.as_ptr(),
                raw_block.len(),
                witness.as_ptr(),
                witness.len(),
                block,
                error,
            )
        })
        .map(Self)
    }

    /// Runs the validator without proving it.
    pub fn validate(&self, options: ExecuteOptions) -> Result<Validation> {
        options.with_ffi(|options| {
            call(|validation, error| unsafe {
                ffi::spillway_block_validate(self.0, options, validation, error)
            })
            .map(convert_validation)
        })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        unsafe { ffi::spillway_block_free(self.0) }
    }
}

/// The key of the validator, which serves every block.
pub fn setup(prover: &Prover, parameters: Parameters) -> Result<GuestKey> {
    let parameters = convert_parameters(parameters)?;
    unsafe {
        call(|key, error| ffi::spillway_block_setup(prover.handle, &parameters, key, error))
            .map(|handle| GuestKey::from_handle(handle))
    }
}

/// `key` is a result of [`setup`].
pub fn prove(
    prover: &Prover,
    key: &GuestKey,
    block: &Block,
    options: ProveOptions,
    guest_options: GuestOptions,
) -> Result<BlockProof> {
    guest_options.with_ffi(|guest_options, panic_slot| {
        let mut validation = ffi::zeroed();
        let proof = run_prove(options, panic_slot, |options, proof, error| unsafe {
            ffi::spillway_block_prove(
                prover.handle,
                key.handle,
                block.0,
                options,
                &guest_options,
                proof,
                &mut validation,
                error,
            )
        })?;
        Ok(BlockProof {
            proof,
            validation: convert_validation(validation),
        })
    })
}
