use std::ptr;

use crate::error::{call, call_for_bytes, Result};
use crate::ffi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hash {
    Blake3,
    Keccak256,
}

/// The choices that change the key and the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub hash: Hash,
    /// 2, 4 or 8: a larger one gives smaller proofs, more slowly.
    pub blowup: u8,
    /// Provable, from 1 to 128.
    pub security_bits: u8,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            hash: Hash::Blake3,
            blowup: 2,
            security_bits: 128,
        }
    }
}

/// Buses are numbered in the order they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bus(pub u32);

/// A tuple that the statement itself puts on a bus or takes off it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BusMessage {
    pub bus: Bus,
    pub tuple: Vec<u64>,
    /// Positive sends, negative receives.
    pub multiplicity: i32,
}

/// What a proof claims, beyond its key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement {
    pub public_values: Vec<u64>,
    pub messages: Vec<BusMessage>,
}

impl Statement {
    pub fn new(public_values: impl Into<Vec<u64>>) -> Self {
        Self {
            public_values: public_values.into(),
            messages: Vec::new(),
        }
    }

    pub(crate) fn with_ffi<T>(&self, function: impl FnOnce(&ffi::spillway_statement) -> T) -> T {
        let with_ffi = |message: &BusMessage| ffi::spillway_message {
            bus: message.bus.0,
            multiplicity: message.multiplicity,
            tuple: message.tuple.as_ptr(),
            width: message.tuple.len(),
        };
        let messages: Vec<_> = self.messages.iter().map(with_ffi).collect();
        function(&ffi::spillway_statement {
            public_values: self.public_values.as_ptr(),
            public_value_count: self.public_values.len(),
            messages: messages.as_ptr(),
            message_count: messages.len(),
        })
    }
}

/// An AIR, its parameters and the commitments to its preprocessed columns.
#[derive(Debug)]
pub struct VerifyingKey(pub(crate) *const ffi::spillway_verifying_key);

// SAFETY: the handle is immutable. It is valid until dropped, which every call below relies on.
unsafe impl Send for VerifyingKey {}
unsafe impl Sync for VerifyingKey {}

impl VerifyingKey {
    /// A key decides what a proof means, so compare [`digest`](Self::digest) with one you trust.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        call(|key, error| unsafe {
            ffi::spillway_verifying_key_load(bytes.as_ptr(), bytes.len(), key, error)
        })
        .map(Self)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        call_for_bytes(|out, error| unsafe { ffi::spillway_verifying_key_save(self.0, out, error) })
    }

    pub fn digest(&self) -> [u8; 32] {
        let mut digest = [0; 32];
        unsafe { ffi::spillway_verifying_key_digest(self.0, ptr::addr_of_mut!(digest)) };
        digest
    }

    pub fn parameters(&self) -> Parameters {
        let parameters = unsafe { ffi::spillway_verifying_key_parameters(self.0) };
        Parameters {
            hash: [Hash::Blake3, Hash::Keccak256][parameters.hash as usize],
            blowup: parameters.blowup as u8,
            security_bits: parameters.security_bits as u8,
        }
    }

    /// `Ok` if and only if `proof` proves `statement`, with 128 bits of security. Any bytes are
    /// safe to pass.
    pub fn verify(&self, statement: &Statement, proof: &[u8]) -> Result<()> {
        self.verify_at_least(128, statement, proof)
    }

    /// The same, demanding only `security_bits`.
    pub fn verify_at_least(
        &self,
        security_bits: u8,
        statement: &Statement,
        proof: &[u8],
    ) -> Result<()> {
        let (bytes, bits) = (proof.as_ptr(), security_bits.into());
        statement.with_ffi(|statement| {
            call(|(), error| unsafe {
                ffi::spillway_verify(self.0, statement, bytes, proof.len(), bits, error)
            })
        })
    }
}

/// These demand `security_bits`, for which 128 is the default elsewhere. They need no feature.
impl VerifyingKey {
    /// `Ok` if and only if `proof` shows that this key's guest exits 0 with `output`.
    pub fn verify_guest(&self, security_bits: u8, output: &[u8], proof: &[u8]) -> Result<()> {
        call(|(), error| unsafe {
            ffi::spillway_guest_verify(
                self.0,
                output.as_ptr(),
                output.len(),
                proof.as_ptr(),
                proof.len(),
                security_bits.into(),
                error,
            )
        })
    }

    /// `Ok` if and only if `proof` shows that the block with `hash` is valid. This key must be the
    /// validator's.
    pub fn verify_block(&self, security_bits: u8, hash: &[u8; 32], proof: &[u8]) -> Result<()> {
        let (bytes, bits) = (proof.as_ptr(), security_bits.into());
        call(|(), error| unsafe {
            ffi::spillway_block_verify(self.0, hash, bytes, proof.len(), bits, error)
        })
    }
}

impl Drop for VerifyingKey {
    fn drop(&mut self) {
        unsafe { ffi::spillway_verifying_key_free(self.0) }
    }
}
