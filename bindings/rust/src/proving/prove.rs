//! One prove, and the callbacks that it makes.

use std::sync::Mutex;
use std::time::Duration;
use std::{mem, ptr, slice};

use super::callback::{lock, read_c_string, user, PanicSlot};
use super::options::convert_timeout;
use super::trace::FfiShard;
use super::{Prover, ProvingKey, Recovery, Report, Step, Trace};
use crate::error::{call, call_for_bytes, read_char_array};
use crate::{ffi, Code, Error, Result, Statement};

/// Lets any thread cancel the proves that were given it.
#[derive(Debug)]
pub struct Stop(pub(crate) *const ffi::spillway_stop);

// SAFETY: the library synchronizes it.
unsafe impl Send for Stop {}
unsafe impl Sync for Stop {}

impl Stop {
    pub fn new() -> Result<Self> {
        call(|stop, error| unsafe { ffi::spillway_stop_new(stop, error) }).map(Self)
    }

    pub fn request(&self) {
        unsafe { ffi::spillway_stop_request(self.0) }
    }
}

impl Drop for Stop {
    fn drop(&mut self) {
        unsafe { ffi::spillway_stop_free(self.0) }
    }
}

/// Sends its argument to every rank, and returns what each one sent, by rank.
pub type AllGather<'a> = &'a mut (dyn FnMut(&[u8]) -> Result<Vec<Vec<u8>>> + Send);

/// Processes that make one proof together. Each proves the shards whose index is its rank modulo
/// `count`, and each returns the whole proof.
pub struct Ranks<'a> {
    pub rank: u32,
    pub count: u32,
    pub all_gather: AllGather<'a>,
}

type Callback<'a, Event> = Option<&'a mut (dyn FnMut(&Event) + Send)>;

/// If one of these callbacks panics, the panic resumes once the prove has returned.
#[derive(Default)]
pub struct ProveOptions<'a> {
    /// Filled in whether or not the prove succeeds.
    pub report: Option<&'a mut Report>,
    pub on_step: Callback<'a, Step>,
    pub on_recovery: Callback<'a, Recovery>,
    /// This and `timeout` end the prove within a step.
    pub stop: Option<&'a Stop>,
    pub timeout: Option<Duration>,
    pub ranks: Option<Ranks<'a>>,
}

/// Supplies a long statement's shards one at a time, so that they need not all exist at once.
pub trait ShardSource: Send {
    fn shard_count(&self) -> u64;

    /// Each shard is asked for more than once, and must be the same each time.
    fn load(&mut self, index: u64) -> Result<Vec<Trace<'_>>>;
}

impl Prover {
    /// Takes one trace for each table that has columns of the prover's, in the order the tables
    /// were added. The proof has been verified; if the traces do not satisfy the AIR, the error
    /// names the table, the constraint or bus, and the row.
    pub fn prove(
        &self,
        key: &ProvingKey,
        traces: &[Trace],
        statement: &Statement,
        options: ProveOptions,
    ) -> Result<Vec<u8>> {
        self.prove_shards(key, &[traces], statement, options)
    }

    /// Proves a long statement in shards. Buses balance over all of them together.
    pub fn prove_shards<'a>(
        &self,
        key: &ProvingKey,
        shards: &[impl AsRef<[Trace<'a>]>],
        statement: &Statement,
        options: ProveOptions,
    ) -> Result<Vec<u8>> {
        let panic_slot = PanicSlot::default();
        let ffi_shards = shards
            .iter()
            .map(|s| FfiShard::new(s.as_ref(), &panic_slot));
        let ffi_shards: Vec<_> = ffi_shards.collect();
        let raw: Vec<_> = ffi_shards.iter().map(|shard| shard.raw).collect();
        let (prover, key, shards, count) = (self.handle, key.handle, raw.as_ptr(), raw.len());
        statement.with_ffi(|statement| {
            run_prove(options, &panic_slot, |options, proof, error| unsafe {
                ffi::spillway_prove(prover, key, shards, count, statement, options, proof, error)
            })
        })
    }

    /// The same, with memory for one shard's traces at a time.
    pub fn prove_streamed(
        &self,
        key: &ProvingKey,
        source: &mut dyn ShardSource,
        statement: &Statement,
        options: ProveOptions,
    ) -> Result<Vec<u8>> {
        let panic_slot = PanicSlot::default();
        let mut stream = Stream {
            count: source.shard_count(),
            source,
            shard: None,
            panic_slot: &panic_slot,
        };
        let source = ffi::spillway_shard_source {
            load: Some(load),
            user: ptr::addr_of_mut!(stream).cast(),
        };
        let (prover, key) = (self.handle, key.handle);
        statement.with_ffi(|statement| {
            run_prove(options, &panic_slot, |options, proof, error| unsafe {
                ffi::spillway_prove_streamed(prover, key, source, statement, options, proof, error)
            })
        })
    }
}

struct Stream<'a> {
    // Read beforehand, because the library may still read a shard after it finds that there is no
    // next one, and so the source must not be touched to find that out.
    count: u64,
    source: *mut (dyn ShardSource + 'a),
    shard: Option<FfiShard<'a>>,
    panic_slot: &'a PanicSlot,
}

struct CallbackState<'a> {
    options: ProveOptions<'a>,
    report: Report,
    gathered: Vec<Vec<u8>>,
}

type CallbackContext<'a> = (Mutex<CallbackState<'a>>, &'a PanicSlot);

/// Calls `prove` with the C form of `options`, fills in the report, and resumes a callback's panic.
pub(crate) fn run_prove(
    options: ProveOptions,
    panic_slot: &PanicSlot,
    prove: impl FnOnce(&ffi::spillway_prove_options, &mut ffi::spillway_bytes, ffi::ErrorPointer) -> i32,
) -> Result<Vec<u8>> {
    let mut summary: ffi::spillway_report = ffi::zeroed();
    let mut raw = ffi::spillway_prove_options {
        report: &mut summary,
        on_step: Some(on_step),
        on_recovery: Some(on_recovery),
        stop: options.stop.map_or(ptr::null(), |stop| stop.0),
        timeout_seconds: convert_timeout(options.timeout),
        ..ffi::zeroed()
    };
    if let Some(ranks) = &options.ranks {
        (raw.ranks.rank, raw.ranks.count) = (ranks.rank, ranks.count);
        raw.ranks.all_gather = Some(all_gather);
    }
    let state = CallbackState {
        options,
        report: Report::default(),
        gathered: Vec::new(),
    };
    let shared = (Mutex::new(state), panic_slot);
    (raw.user, raw.ranks.user) = (user(&shared), user(&shared));
    let proof = call_for_bytes(|out, error| prove(&raw, out, error));

    let state = &mut *lock(&shared.0);
    if let Some(report) = state.options.report.take() {
        *report = Report {
            queued_seconds: summary.queued_seconds,
            self_check_seconds: summary.self_check_seconds,
            committed_cells: summary.committed_cells,
            security_bits: summary.security_bits,
            peak_device_bytes: summary.peak_device_bytes,
            peak_host_bytes: summary.peak_host_bytes,
            device: Some(read_char_array(&summary.device)).filter(|name| !name.is_empty()),
            lent_memory_in_use: summary.lent_memory_in_use,
            ..mem::take(&mut state.report)
        };
    }
    panic_slot.resume();
    proof
}

fn notify<Event>(callback: &mut Callback<Event>, event: &Event, panic_slot: &PanicSlot) {
    let mut invoke = || callback.iter_mut().for_each(|callback| callback(event));
    let _ = panic_slot.catch(|| {
        invoke();
        Ok(())
    });
}

unsafe extern "C" fn on_step(user: ffi::User, step: *const ffi::spillway_step) {
    let ((state, panic_slot), step) = (&*user.cast::<CallbackContext>(), &*step);
    let step = Step {
        site: read_c_string(step.site),
        strategy: read_c_string(step.strategy),
        shard: step.shard,
        steps_done: step.steps_done as u32,
        steps_in_all: step.steps_in_all as u32,
        start_seconds: step.start_seconds,
        seconds: step.seconds,
    };
    let mut state = lock(state);
    notify(&mut state.options.on_step, &step, panic_slot);
    state.report.steps.push(step);
}

unsafe extern "C" fn on_recovery(user: ffi::User, recovery: *const ffi::spillway_recovery) {
    let ((state, panic_slot), recovery) = (&*user.cast::<CallbackContext>(), &*recovery);
    let recovery = Recovery {
        site: read_c_string(recovery.site),
        cause: read_c_string(recovery.cause),
        action: read_c_string(recovery.action),
        at_seconds: recovery.at_seconds,
    };
    let mut state = lock(state);
    notify(&mut state.options.on_recovery, &recovery, panic_slot);
    state.report.recoveries.push(recovery);
}

unsafe extern "C" fn all_gather(
    user: ffi::User,
    local: ffi::spillway_span,
    all: *mut ffi::spillway_span,
    error: ffi::ErrorPointer,
) -> i32 {
    let (state, panic_slot) = &*user.cast::<CallbackContext>();
    panic_slot.run_callback(&mut *error, || {
        let state = &mut *lock(state);
        let ranks = state.options.ranks.as_mut();
        let ranks = ranks.expect("only a prove with ranks gathers");
        state.gathered = (ranks.all_gather)(match local.size {
            0 => &[],
            size => slice::from_raw_parts(local.data, size),
        })?;
        if state.gathered.len() != ranks.count as usize {
            let message = "all_gather must return one message for each rank";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        for (rank, bytes) in state.gathered.iter().enumerate() {
            let (data, size) = (bytes.as_ptr(), bytes.len());
            *all.add(rank) = ffi::spillway_span { data, size };
        }
        Ok(())
    })
}

unsafe extern "C" fn load(
    user: ffi::User,
    index: u64,
    out: *mut *const ffi::spillway_shard,
    error: ffi::ErrorPointer,
) -> i32 {
    let stream = &mut *user.cast::<Stream>();
    stream.panic_slot.run_callback(&mut *error, || {
        if index < stream.count {
            stream.shard = None; // it borrows from the source, and the library is done with it
            let traces = (*stream.source).load(index)?;
            *out = &stream
                .shard
                .insert(FfiShard::new(&traces, stream.panic_slot))
                .raw;
        }
        Ok(())
    })
}
