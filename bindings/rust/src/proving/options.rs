use std::os::raw::{c_char, c_void};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr;
use std::time::Duration;

use super::callback::{make_c_string, read_c_string, user};
use crate::{ffi, Code, Error, Parameters, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// A GPU if there is one, and the host for any step that it declines.
    #[default]
    Auto,
    /// Fail rather than use the host.
    Gpu,
    /// Never touch CUDA.
    Host,
    /// `Auto` on a simulated device, to drill recovery with no GPU.
    Simulated,
}

/// How far a prove may descend when the device declines a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rung {
    #[default]
    Host,
    Spill,
    Evict,
    Resident,
}

/// The caller's own source of device memory. Both calls take effect in the order of `stream`.
///
/// # Safety
/// `allocate` must return null, or device memory of that size, aligned to 256 bytes, that nothing
/// else uses until it is freed.
pub unsafe trait DeviceAllocator: Sync {
    fn allocate(&self, bytes: u64, stream: *mut c_void) -> *mut c_void;

    /// # Safety
    /// `data` must have come from `allocate`, with the same size.
    unsafe fn free(&self, data: *mut c_void, bytes: u64, stream: *mut c_void);
}

/// What the prover shares with the rest of the process. By default it has its own of each.
#[derive(Clone, Copy, Default)]
pub struct CudaResources {
    stream: usize,
    allocator: Option<ffi::spillway_allocator>,
}

// SAFETY: the allocator's pointer stands for a static reference to something that is `Sync`.
unsafe impl Send for CudaResources {}
unsafe impl Sync for CudaResources {}

impl CudaResources {
    /// # Safety
    /// `stream` must be a `cudaStream_t` of the first GPU, and outlive the prover.
    pub unsafe fn stream(self, stream: *mut c_void) -> Self {
        let stream = stream as usize;
        Self { stream, ..self }
    }

    /// It is static because a hung device's thread, once abandoned, may outlive the prover.
    pub fn allocator<A: DeviceAllocator>(self, allocator: &'static A) -> Self {
        let allocator = Some(ffi::spillway_allocator {
            allocate: Some(allocate::<A>),
            free: Some(free::<A>),
            user: user(allocator),
        });
        Self { allocator, ..self }
    }
}

type Log = Box<dyn Fn(&str) + Send + Sync>;

/// The choices that trade time, memory and risk. None of them changes a key or a proof.
#[derive(Default)]
pub struct ProverOptions {
    pub strategy: Strategy,
    pub lowest_rung: Rung,
    /// CUDA's numbers of the GPUs to use, or empty for all.
    pub gpus: Vec<i32>,
    /// Bytes, on each device.
    pub vram_limit: Option<u64>,
    pub host_memory_limit: Option<u64>,
    pub pinned_limit: Option<u64>,
    /// A device that makes no progress for this long is abandoned.
    pub watchdog: Option<Duration>,
    /// The number of host threads that one prove uses; 0 for as many as the process may use.
    pub threads: u16,
    pub tile_cells: u64,
    pub cuda: CudaResources,
    /// For drills, such as `"oom@r4.deep:sticky"`.
    pub faults: Vec<String>,
    pub refuse_pinning: bool,
    /// Receives a line for each recovery, instead of standard error. A panic in it is ignored.
    pub log: Option<Log>,
}

/// Never zero, which the C ABI takes for the default.
pub(crate) fn convert_timeout(duration: Option<Duration>) -> f64 {
    duration.map_or(0.0, |time| time.max(Duration::from_nanos(1)).as_secs_f64())
}

pub(crate) fn convert_limit(bytes: Option<u64>) -> ffi::spillway_limit {
    ffi::spillway_limit {
        is_set: bytes.is_some(),
        bytes: bytes.unwrap_or(0),
    }
}

/// Refuses zeros, which the C ABI takes for the defaults.
pub(crate) fn convert_parameters(parameters: Parameters) -> Result<ffi::spillway_parameters> {
    if parameters.blowup == 0 || parameters.security_bits == 0 {
        let message = "blowup and security_bits must not be 0";
        return Err(Error::new(Code::InvalidArgument, message));
    }
    Ok(ffi::spillway_parameters {
        hash: parameters.hash as u32,
        blowup: parameters.blowup.into(),
        security_bits: parameters.security_bits.into(),
    })
}

impl ProverOptions {
    /// A prover that is made from the result borrows `self.log`.
    pub(super) fn with_ffi<T>(
        &self,
        function: impl FnOnce(&ffi::spillway_prover_options) -> T,
    ) -> T {
        let texts: Vec<_> = self
            .faults
            .iter()
            .map(|fault| make_c_string(fault))
            .collect();
        let faults: Vec<_> = texts.iter().map(|text| text.as_ptr()).collect();
        function(&ffi::spillway_prover_options {
            strategy: self.strategy as u32,
            lowest_rung: self.lowest_rung as u32,
            gpus: self.gpus.as_ptr(),
            gpu_count: self.gpus.len(),
            vram_limit: convert_limit(self.vram_limit),
            host_memory_limit: convert_limit(self.host_memory_limit),
            pinned_limit: convert_limit(self.pinned_limit),
            watchdog_seconds: convert_timeout(self.watchdog),
            threads: self.threads.into(),
            tile_cells: self.tile_cells,
            cuda_stream: self.cuda.stream as *mut c_void,
            device_allocator: self.cuda.allocator.unwrap_or_else(ffi::zeroed),
            faults: faults.as_ptr(),
            fault_count: faults.len(),
            refuse_pinning: self.refuse_pinning,
            log: self.log.as_ref().and(Some(log)),
            user: self.log.as_ref().map_or(ptr::null_mut(), user),
        })
    }
}

unsafe extern "C" fn log(user: ffi::User, line: *const c_char) {
    let _ = catch_unwind(AssertUnwindSafe(|| {
        (*user.cast::<Log>())(&read_c_string(line))
    }));
}

unsafe extern "C" fn allocate<A: DeviceAllocator>(
    user: ffi::User,
    bytes: u64,
    stream: *mut c_void,
) -> *mut c_void {
    let body = || (*user.cast::<A>()).allocate(bytes, stream);
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(ptr::null_mut())
}

unsafe extern "C" fn free<A: DeviceAllocator>(
    user: ffi::User,
    data: *mut c_void,
    bytes: u64,
    stream: *mut c_void,
) {
    let body = || (*user.cast::<A>()).free(data, bytes, stream);
    let _ = catch_unwind(AssertUnwindSafe(body));
}
