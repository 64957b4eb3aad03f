use std::mem::ManuallyDrop;
use std::ptr;

use super::callback::read_c_string;
use super::options::convert_parameters;
use super::{Air, Counters, Device, Health, HealthState, ProverOptions};
use crate::error::{call, read_char_array};
use crate::{ffi, Parameters, Result, VerifyingKey};

/// A verifying key, the preprocessed columns and the constraints' programs, for any prover.
#[derive(Debug)]
pub struct ProvingKey {
    pub(super) handle: *const ffi::spillway_proving_key,
    verifying: ManuallyDrop<VerifyingKey>, // part of `handle`
}

// SAFETY: the handle is immutable.
unsafe impl Send for ProvingKey {}
unsafe impl Sync for ProvingKey {}

impl ProvingKey {
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying
    }
}

impl Drop for ProvingKey {
    fn drop(&mut self) {
        unsafe { ffi::spillway_proving_key_free(self.handle) }
    }
}

/// Keep one for the life of the process: it holds the devices and reuses its buffers. Any number of
/// threads may call it at once.
pub struct Prover {
    pub(crate) handle: *const ffi::spillway_prover,
    _options: Vec<ProverOptions>, // one, on the heap, since the handle points at its log
}

// SAFETY: the library synchronizes every call. The handle is valid until dropped.
unsafe impl Send for Prover {}
unsafe impl Sync for Prover {}

impl Prover {
    pub fn new(options: ProverOptions) -> Result<Self> {
        let _options = vec![options];
        let handle = _options[0].with_ffi(|options| {
            call(|prover, error| unsafe { ffi::spillway_prover_new(options, prover, error) })
        })?;
        Ok(Self { handle, _options })
    }

    /// Checks the AIR, and commits to its preprocessed columns.
    pub fn setup(&self, air: &Air, parameters: Parameters) -> Result<ProvingKey> {
        let parameters = convert_parameters(parameters)?;
        let handle = call(|key, error| {
            air.with(|air| unsafe {
                ffi::spillway_setup(self.handle, air, &parameters, key, error)
            })
        })?;
        let verifying = unsafe { ffi::spillway_verifying_key_of(handle) };
        let verifying = ManuallyDrop::new(VerifyingKey(verifying));
        Ok(ProvingKey { handle, verifying })
    }

    /// A GPU interprets constraints until their kernels have been compiled in the background. This
    /// waits for those that any prove has used, so that the next runs at full speed.
    pub fn finish_compiling(&self) -> Result<()> {
        call(|(), error| unsafe { ffi::spillway_prover_finish_compiling(self.handle, error) })
    }

    /// Gives back the device and host memory that no prove is using.
    pub fn release_idle_memory(&self) -> Result<()> {
        call(|(), error| unsafe { ffi::spillway_prover_release_idle_memory(self.handle, error) })
    }

    /// Opens again each device that is out of service.
    pub fn reset(&self) -> Result<()> {
        call(|(), error| unsafe { ffi::spillway_prover_reset(self.handle, error) })
    }

    pub fn health(&self) -> Result<Health> {
        use HealthState::*;
        let health: ffi::spillway_health =
            call(|out, error| unsafe { ffi::spillway_prover_health(self.handle, out, error) })?;
        Ok(Health {
            state: [Healthy, NeedsReset, NeedsRestart, Quarantined][health.state as usize],
            devices_in_service: health.devices_in_service as u32,
            detail: read_char_array(&health.detail),
        })
    }

    pub fn counters(&self) -> Result<Counters> {
        call(|out, error| unsafe { ffi::spillway_prover_counters(self.handle, out, error) })
    }
}

impl Drop for Prover {
    fn drop(&mut self) {
        unsafe { ffi::spillway_prover_free(self.handle) }
    }
}

/// Every GPU that CUDA shows, or why it shows none.
pub fn list_devices() -> Result<Vec<Device>> {
    unsafe extern "C" fn visit(user: ffi::User, device: *const ffi::spillway_device) {
        let device = &*device;
        (*user.cast::<Vec<Device>>()).push(Device {
            index: device.index,
            name: read_c_string(device.name),
            total_bytes: device.total_bytes,
            usable_bytes: device.usable_bytes,
            problem: (!device.problem.is_null()).then(|| read_c_string(device.problem)),
        });
    }
    let mut devices: Vec<Device> = Vec::new();
    let user = ptr::addr_of_mut!(devices).cast();
    call(|(), error| unsafe { ffi::spillway_list_devices(visit, user, error) })?;
    Ok(devices)
}
