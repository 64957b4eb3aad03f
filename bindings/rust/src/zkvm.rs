//! Executes and proves RV64IM guests. [`VerifyingKey::verify_guest`] checks their proofs.

use std::mem::ManuallyDrop;
use std::time::Duration;
use std::{ptr, slice};

use crate::error::{call, take_bytes};
use crate::proving::callback::{user, PanicSlot};
use crate::proving::options::{convert_limit, convert_parameters, convert_timeout};
use crate::proving::prove::run_prove;
use crate::{ffi, Code, Error, Parameters, ProveOptions, Prover, Result, Stop, VerifyingKey};

/// Receives the bytes that a guest writes to descriptor 2, perhaps on another thread.
pub type GuestLog<'a> = &'a (dyn Fn(&[u8]) + Sync);

#[derive(Clone, Copy)]
pub struct GuestOptions<'a> {
    /// The guest fails if it executes more instructions than this, which is 1 to 4·10^9.
    pub max_cycles: u64,
    /// A shard has at most 2^`epoch_log` cycles, for 1 to 28. It changes the proof's bytes.
    pub epoch_log: u8,
    /// If it panics, the panic resumes once the call has returned.
    pub log: Option<GuestLog<'a>>,
}

impl Default for GuestOptions<'_> {
    fn default() -> Self {
        Self {
            max_cycles: 4_000_000_000,
            epoch_log: 23,
            log: None,
        }
    }
}

type LogContext<'a> = (Option<GuestLog<'a>>, &'a PanicSlot);

unsafe extern "C" fn write_log(user: ffi::User, bytes: *const u8, size: usize) {
    let (log, panic_slot) = &*user.cast::<LogContext>();
    let _ = panic_slot.catch(|| {
        log.iter()
            .for_each(|log| log(slice::from_raw_parts(bytes, size)));
        Ok(())
    });
}

impl GuestOptions<'_> {
    /// Calls `function` with the C form of these options, and then resumes a callback's panic.
    pub(crate) fn with_ffi<T>(
        &self,
        function: impl FnOnce(ffi::spillway_guest_options, &PanicSlot) -> Result<T>,
    ) -> Result<T> {
        if self.max_cycles == 0 || self.epoch_log == 0 {
            let message = "max_cycles and epoch_log must not be 0";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let panic_slot = PanicSlot::default();
        let context: LogContext = (self.log, &panic_slot);
        let options = ffi::spillway_guest_options {
            max_cycles: self.max_cycles,
            epoch_log: self.epoch_log.into(),
            log: self.log.and(Some(write_log)),
            user: user(&context),
        };
        let result = function(options, &panic_slot);
        panic_slot.resume();
        result
    }
}

#[derive(Clone, Copy, Default)]
pub struct ExecuteOptions<'a> {
    pub guest: GuestOptions<'a>,
    pub stop: Option<&'a Stop>,
    pub timeout: Option<Duration>,
    /// Bytes of host memory for the guest's pages.
    pub memory_limit: Option<u64>,
}

impl ExecuteOptions<'_> {
    pub(crate) fn with_ffi<T>(
        &self,
        function: impl FnOnce(&ffi::spillway_execute_options) -> Result<T>,
    ) -> Result<T> {
        self.guest.with_ffi(|guest, _| {
            function(&ffi::spillway_execute_options {
                guest,
                stop: self.stop.map_or(ptr::null(), |stop| stop.0),
                timeout_seconds: convert_timeout(self.timeout),
                memory_limit: convert_limit(self.memory_limit),
            })
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    pub cycles: u64,
    pub output: Vec<u8>,
}

/// # Safety
/// `execution` must be the output of a call that succeeded.
unsafe fn take_execution(execution: ffi::spillway_execution) -> Execution {
    Execution {
        cycles: execution.cycles,
        output: take_bytes(execution.output),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GuestProof {
    pub proof: Vec<u8>,
    pub execution: Execution,
}

/// A loaded program.
#[derive(Debug)]
pub struct Guest(*const ffi::spillway_guest);

// SAFETY: the handle is immutable.
unsafe impl Send for Guest {}
unsafe impl Sync for Guest {}

impl Guest {
    /// `elf` is a static rv64im, lp64 executable.
    pub fn load(elf: &[u8]) -> Result<Self> {
        call(|guest, error| unsafe {
            ffi::spillway_guest_load(elf.as_ptr(), elf.len(), guest, error)
        })
        .map(Self)
    }

    /// Runs the guest without proving it.
    pub fn execute(&self, input: &[u8], options: ExecuteOptions) -> Result<Execution> {
        options.with_ffi(|options| unsafe {
            call(|execution, error| {
                ffi::spillway_guest_execute(
                    self.0,
                    input.as_ptr(),
                    input.len(),
                    options,
                    execution,
                    error,
                )
            })
            .map(|execution| take_execution(execution))
        })
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        unsafe { ffi::spillway_guest_free(self.0) }
    }
}

/// A guest and its proving key, for any prover.
#[derive(Debug)]
pub struct GuestKey {
    pub(crate) handle: *const ffi::spillway_guest_key,
    verifying_key: ManuallyDrop<VerifyingKey>, // part of `handle`
}

// SAFETY: the library synchronizes every use of the handle.
unsafe impl Send for GuestKey {}
unsafe impl Sync for GuestKey {}

impl GuestKey {
    /// # Safety
    /// `handle` must be a valid key, which the result then owns.
    pub(crate) unsafe fn from_handle(handle: *const ffi::spillway_guest_key) -> Self {
        let verifying_key = VerifyingKey(ffi::spillway_guest_key_get_verifying_key(handle));
        Self {
            handle,
            verifying_key: ManuallyDrop::new(verifying_key),
        }
    }

    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying_key
    }

    /// Frees the execution buffers that the key keeps between proves.
    pub fn release_idle_memory(&self) {
        unsafe { ffi::spillway_guest_key_release_idle_memory(self.handle) }
    }
}

impl Drop for GuestKey {
    fn drop(&mut self) {
        unsafe { ffi::spillway_guest_key_free(self.handle) }
    }
}

pub fn setup(prover: &Prover, guest: &Guest, parameters: Parameters) -> Result<GuestKey> {
    let parameters = convert_parameters(parameters)?;
    unsafe {
        call(|key, error| {
            ffi::spillway_guest_setup(prover.handle, guest.0, &parameters, key, error)
        })
        .map(|handle| GuestKey::from_handle(handle))
    }
}

/// Executes the guest while it proves. The proof is not zero-knowledge: it reveals the input.
pub fn prove(
    prover: &Prover,
    key: &GuestKey,
    input: &[u8],
    options: ProveOptions,
    guest_options: GuestOptions,
) -> Result<GuestProof> {
    guest_options.with_ffi(|guest_options, panic_slot| {
        let mut execution = None;
        let proof = run_prove(options, panic_slot, |options, proof, error| unsafe {
            let mut raw = ffi::zeroed();
            let code = ffi::spillway_guest_prove(
                prover.handle,
                key.handle,
                input.as_ptr(),
                input.len(),
                options,
                &guest_options,
                proof,
                &mut raw,
                error,
            );
            execution = (code == 0).then(|| take_execution(raw));
            code
        })?;
        let execution = execution.expect("a successful prove has an execution");
        Ok(GuestProof { proof, execution })
    })
}
