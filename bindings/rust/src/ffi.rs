//! The C ABI, as `include/spillway/c/` declares it.
#![allow(non_camel_case_types)]
#![cfg_attr(not(feature = "ethereum"), allow(dead_code))]

use std::os::raw::{c_char, c_void};

/// # Safety
/// All zeros must be a valid value.
pub unsafe trait Zeroable {}
unsafe impl Zeroable for () {}
unsafe impl<T> Zeroable for *const T {}

pub fn zeroed<T: Zeroable>() -> T {
    // SAFETY: by the trait's contract.
    unsafe { std::mem::zeroed() }
}

/// Declares the structs, and for the test below, C assertions of their layout.
macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct $name { $(pub $field: $type,)* }
            unsafe impl Zeroable for $name {}
        )*

        #[cfg(test)]
        fn generate_layout_assertions() -> String {
            let mut conditions = Vec::new();
            $(
                let (name, value) = (stringify!($name), zeroed::<$name>());
                conditions.push(format!("sizeof({name}) == {}", std::mem::size_of_val(&value)));
                $(
                    let field = stringify!($field);
                    let offset = std::ptr::addr_of!(value.$field) as usize
                        - std::ptr::addr_of!(value) as usize;
                    let size = std::mem::size_of_val(&value.$field);
                    conditions.push(format!("offsetof({name}, {field}) == {offset}"));
                    conditions.push(format!("sizeof((({name}*)0)->{field}) == {size}"));
                )*
            )*
            let assert = |condition: &String| format!("_Static_assert({condition}, \"{condition}\");\n");
            conditions.iter().map(assert).collect()
        }
    };
}

macro_rules! handles {
    ($($name:ident)*) => { $(#[repr(C)] pub struct $name([u8; 0]);)* };
}

handles! { spillway_air spillway_prover spillway_proving_key spillway_stop spillway_verifying_key }
handles! { spillway_block spillway_guest spillway_guest_key }

pub type User = *mut c_void;
pub type ErrorPointer = *mut spillway_error;
type Text = *const c_char;
type Air = *const spillway_air;
type Block = *const spillway_block;
type Guest = *const spillway_guest;
type GuestKey = *const spillway_guest_key;
type Prover = *const spillway_prover;
type ProvingKey = *const spillway_proving_key;
type VerifyingKey = *const spillway_verifying_key;

structs! {
    spillway_error { message: [c_char; 2048], }
    spillway_bytes { data: *const u8, size: usize, owner: *mut c_void, }
    spillway_parameters { hash: u32, blowup: i32, security_bits: i32, }
    spillway_message { bus: u32, multiplicity: i32, tuple: *const u64, width: usize, }
    spillway_statement {
        public_values: *const u64,
        public_value_count: usize,
        messages: *const spillway_message,
        message_count: usize,
    }
    spillway_limit { is_set: bool, bytes: u64, }
    spillway_allocator {
        allocate: Option<unsafe extern "C" fn(User, u64, *mut c_void) -> *mut c_void>,
        free: Option<unsafe extern "C" fn(User, *mut c_void, u64, *mut c_void)>,
        user: User,
    }
    spillway_prover_options {
        strategy: u32,
        lowest_rung: u32,
        gpus: *const i32,
        gpu_count: usize,
        vram_limit: spillway_limit,
        host_memory_limit: spillway_limit,
        pinned_limit: spillway_limit,
        watchdog_seconds: f64,
        threads: i32,
        tile_cells: u64,
        cuda_stream: *mut c_void,
        device_allocator: spillway_allocator,
        faults: *const Text,
        fault_count: usize,
        refuse_pinning: bool,
        log: Option<unsafe extern "C" fn(User, Text)>,
        user: User,
    }
    spillway_matrix {
        cells: *const c_void,
        cell_bytes: u32,
        width: u32,
        rows: u64,
        row_stride: u64,
        column_stride: u64,
    }
    spillway_trace {
        host: *const spillway_matrix,
        host_count: usize,
        device: *const spillway_matrix,
        device_count: usize,
        rebuild: Option<unsafe extern "C" fn(User, u32, *mut c_void, ErrorPointer) -> i32>,
        user: User,
    }
    spillway_shard { traces: *const spillway_trace, trace_count: usize, }
    spillway_shard_source {
        load: Option<unsafe extern "C" fn(User, u64, *mut *const spillway_shard, ErrorPointer) -> i32>,
        user: User,
    }
    spillway_step {
        site: Text,
        strategy: Text,
        shard: u32,
        steps_done: i32,
        steps_in_all: i32,
        start_seconds: f64,
        seconds: f64,
    }
    spillway_recovery { site: Text, cause: Text, action: Text, at_seconds: f64, }
    spillway_report {
        recoveries: u64,
        queued_seconds: f64,
        self_check_seconds: f64,
        committed_cells: u64,
        security_bits: f64,
        peak_device_bytes: u64,
        peak_host_bytes: u64,
        lent_memory_in_use: bool,
        device: [c_char; 256],
    }
    spillway_span { data: *const u8, size: usize, }
    spillway_ranks {
        rank: u32,
        count: u32,
        all_gather:
            Option<unsafe extern "C" fn(User, spillway_span, *mut spillway_span, ErrorPointer) -> i32>,
        user: User,
    }
    spillway_prove_options {
        report: *mut spillway_report,
        on_step: Option<unsafe extern "C" fn(User, *const spillway_step)>,
        on_recovery: Option<unsafe extern "C" fn(User, *const spillway_recovery)>,
        user: User,
        stop: *const spillway_stop,
        timeout_seconds: f64,
        ranks: spillway_ranks,
    }
    spillway_health { state: u32, devices_in_service: i32, detail: [c_char; 2048], }
    spillway_counters {
        proves_finished: u64,
        proves_failed: u64,
        proves_cancelled: u64,
        device_steps: u64,
        host_steps: u64,
        retries: u64,
        evictions: u64,
        spills: u64,
        host_fallbacks: u64,
        requeues: u64,
        faults_fired: u64,
        proves_running: u64,
        device_bytes: u64,
        host_bytes: u64,
        pinned_bytes: u64,
    }
    spillway_device { index: i32, name: Text, total_bytes: u64, usable_bytes: u64, problem: Text, }
    spillway_guest_options {
        max_cycles: u64,
        epoch_log: i32,
        log: Option<unsafe extern "C" fn(User, *const u8, usize)>,
        user: User,
    }
    spillway_execute_options {
        guest: spillway_guest_options,
        stop: *const spillway_stop,
        timeout_seconds: f64,
        memory_limit: spillway_limit,
    }
    spillway_execution { cycles: u64, output: spillway_bytes, }
    spillway_validation { hash: [u8; 32], cycles: u64, }
}

#[rustfmt::skip]
extern "C" {
    pub fn spillway_bytes_free(bytes: *mut spillway_bytes);
    pub fn spillway_verifying_key_load(bytes: *const u8, size: usize, key: *mut VerifyingKey,
                                       error: ErrorPointer) -> i32;
    pub fn spillway_verifying_key_save(key: VerifyingKey, bytes: *mut spillway_bytes,
                                       error: ErrorPointer) -> i32;
    pub fn spillway_verifying_key_digest(key: VerifyingKey, digest: *mut [u8; 32]);
    pub fn spillway_verifying_key_parameters(key: VerifyingKey) -> spillway_parameters;
    pub fn spillway_verifying_key_free(key: VerifyingKey);
    pub fn spillway_verify(key: VerifyingKey, statement: *const spillway_statement,
                           proof: *const u8, size: usize, min_bits: i32, error: ErrorPointer) -> i32;

    pub fn spillway_air_new() -> Air;
    pub fn spillway_air_free(air: Air);
    pub fn spillway_air_load(bytes: *const u8, size: usize, air: *mut Air, error: ErrorPointer) -> i32;
    pub fn spillway_air_save(air: Air, bytes: *mut spillway_bytes, error: ErrorPointer) -> i32;
    pub fn spillway_add_table(air: Air, name: Text) -> u32;
    pub fn spillway_add_bus(air: Air, name: Text, width: i32) -> u32;
    pub fn spillway_set_height(air: Air, table: u32, rows: u64);
    pub fn spillway_allow_splitting(air: Air, table: u32, rows_together: u32);
    pub fn spillway_constant(air: Air, value: u64) -> u32;
    pub fn spillway_public(air: Air, name: Text) -> u32;
    pub fn spillway_column(air: Air, table: u32, name: Text) -> u32;
    pub fn spillway_preprocessed(air: Air, table: u32, name: Text, values: *const u64,
                                 count: usize) -> u32;
    pub fn spillway_periodic(air: Air, table: u32, name: Text, values: *const u64,
                             count: usize) -> u32;
    pub fn spillway_add(air: Air, a: u32, b: u32) -> u32;
    pub fn spillway_sub(air: Air, a: u32, b: u32) -> u32;
    pub fn spillway_mul(air: Air, a: u32, b: u32) -> u32;
    pub fn spillway_next(air: Air, a: u32) -> u32;
    pub fn spillway_constrain(air: Air, table: u32, rows: u32, name: Text, zeros: *const u32,
                              count: usize);
    pub fn spillway_send(air: Air, table: u32, bus: u32, tuple: *const u32, width: usize,
                         times: u32, bound: u32);
    pub fn spillway_receive(air: Air, table: u32, bus: u32, tuple: *const u32, width: usize,
                            times: u32, bound: u32);
    pub fn spillway_answer_lookups(air: Air, table: u32, bus: u32, columns: *const u32,
                                   width: usize);

    pub fn spillway_prover_new(options: *const spillway_prover_options, prover: *mut Prover,
                               error: ErrorPointer) -> i32;
    pub fn spillway_prover_free(prover: Prover);
    pub fn spillway_setup(prover: Prover, air: Air, parameters: *const spillway_parameters,
                          key: *mut ProvingKey, error: ErrorPointer) -> i32;
    pub fn spillway_verifying_key_of(key: ProvingKey) -> VerifyingKey;
    pub fn spillway_proving_key_free(key: ProvingKey);
    pub fn spillway_stop_new(stop: *mut *const spillway_stop, error: ErrorPointer) -> i32;
    pub fn spillway_stop_request(stop: *const spillway_stop);
    pub fn spillway_stop_free(stop: *const spillway_stop);
    pub fn spillway_prove(prover: Prover, key: ProvingKey, shards: *const spillway_shard,
                          count: usize, statement: *const spillway_statement,
                          options: *const spillway_prove_options, proof: *mut spillway_bytes,
                          error: ErrorPointer) -> i32;
    pub fn spillway_prove_streamed(prover: Prover, key: ProvingKey, source: spillway_shard_source,
                                   statement: *const spillway_statement,
                                   options: *const spillway_prove_options,
                                   proof: *mut spillway_bytes, error: ErrorPointer) -> i32;
    pub fn spillway_prover_health(prover: Prover, health: *mut spillway_health, error: ErrorPointer) -> i32;
    pub fn spillway_prover_counters(prover: Prover, counters: *mut spillway_counters,
                                    error: ErrorPointer) -> i32;
    pub fn spillway_prover_finish_compiling(prover: Prover, error: ErrorPointer) -> i32;
    pub fn spillway_prover_reset(prover: Prover, error: ErrorPointer) -> i32;
    pub fn spillway_prover_release_idle_memory(prover: Prover, error: ErrorPointer) -> i32;
    pub fn spillway_list_devices(visit: unsafe extern "C" fn(User, *const spillway_device),
                                 user: User, error: ErrorPointer) -> i32;

    pub fn spillway_guest_load(elf: *const u8, size: usize, guest: *mut Guest, error: ErrorPointer) -> i32;
    pub fn spillway_guest_free(guest: Guest);
    pub fn spillway_guest_execute(guest: Guest, input: *const u8, size: usize,
                                  options: *const spillway_execute_options,
                                  execution: *mut spillway_execution, error: ErrorPointer) -> i32;
    pub fn spillway_guest_setup(prover: Prover, guest: Guest, parameters: *const spillway_parameters,
                                key: *mut GuestKey, error: ErrorPointer) -> i32;
    pub fn spillway_guest_key_get_verifying_key(key: GuestKey) -> VerifyingKey;
    pub fn spillway_guest_key_release_idle_memory(key: GuestKey);
    pub fn spillway_guest_key_free(key: GuestKey);
    pub fn spillway_guest_prove(prover: Prover, key: GuestKey, input: *const u8, size: usize,
                                options: *const spillway_prove_options,
                                guest_options: *const spillway_guest_options,
                                proof: *mut spillway_bytes, execution: *mut spillway_execution,
                                error: ErrorPointer) -> i32;
    pub fn spillway_guest_verify(key: VerifyingKey, output: *const u8, output_size: usize,
                                 proof: *const u8, proof_size: usize, min_bits: i32,
                                 error: ErrorPointer) -> i32;

    pub fn spillway_block_parse(raw_block: *const u8, raw_block_size: usize, witness: *const u8,
                                witness_size: usize, block: *mut Block, error: ErrorPointer) -> i32;
    pub fn spillway_block_free(block: Block);
    pub fn spillway_block_validate(block: Block, options: *const spillway_execute_options,
                                   validation: *mut spillway_validation, error: ErrorPointer) -> i32;
    pub fn spillway_block_setup(prover: Prover, parameters: *const spillway_parameters,
                                key: *mut GuestKey, error: ErrorPointer) -> i32;
    pub fn spillway_block_prove(prover: Prover, key: GuestKey, block: Block,
                                options: *const spillway_prove_options,
                                guest_options: *const spillway_guest_options,
                                proof: *mut spillway_bytes, validation: *mut spillway_validation,
                                error: ErrorPointer) -> i32;
    pub fn spillway_block_verify(key: VerifyingKey, hash: *const [u8; 32], proof: *const u8,
                                 size: usize, min_bits: i32, error: ErrorPointer) -> i32;
}

#[test]
fn struct_layouts_match_the_c_headers() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let mut compiler = Command::new("cc")
        .args(["-fsyntax-only", "-I../../include", "-xc", "-"])
        .args(["-include", "spillway/c/ethereum.h"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let input = compiler.stdin.take();
    input
        .unwrap()
        .write_all(generate_layout_assertions().as_bytes())
        .unwrap();
    assert!(compiler.wait().unwrap().success());
}
