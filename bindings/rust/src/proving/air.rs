use std::num::NonZeroU32;
use std::sync::Mutex;

use super::callback::{lock, make_c_string};
use super::Expr;
use crate::error::{call, call_for_bytes};
use crate::{ffi, Bus, Result};

/// Tables of columns, constraints on their rows, and buses between them.
///
/// Nothing here fails on the spot. The first misuse is remembered, and
/// [`Prover::setup`](super::Prover::setup) returns it.
#[derive(Debug)]
pub struct Air(Mutex<*const ffi::spillway_air>);

// SAFETY: the handle is used only under the mutex. The library checks every number it is given.
unsafe impl Send for Air {}
unsafe impl Sync for Air {}

impl Air {
    pub fn new() -> Self {
        Self(Mutex::new(unsafe { ffi::spillway_air_new() }))
    }

    /// Reads an AIR file, whichever language wrote it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (data, size) = (bytes.as_ptr(), bytes.len());
        let air = call(|air, error| unsafe { ffi::spillway_air_load(data, size, air, error) })?;
        Ok(Self(Mutex::new(air)))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        call_for_bytes(|out, error| {
            self.with(|air| unsafe { ffi::spillway_air_save(air, out, error) })
        })
    }

    pub fn table(&self, name: &str) -> Table<'_> {
        let name = make_c_string(name);
        let id = self.with(|air| unsafe { ffi::spillway_add_table(air, name.as_ptr()) });
        Table { air: self, id }
    }

    /// Over the whole proof, every tuple must be received exactly as often as it is sent.
    pub fn bus(&self, name: &str, width: u16) -> Bus {
        let name = make_c_string(name);
        Bus(self.with(|air| unsafe { ffi::spillway_add_bus(air, name.as_ptr(), width.into()) }))
    }

    /// A value that the statement supplies, in the order of first mention. One name is one value.
    pub fn public(&self, name: &str) -> Expr<'_> {
        let name = make_c_string(name);
        Expr::new(self, |air| unsafe {
            ffi::spillway_public(air, name.as_ptr())
        })
    }

    pub(super) fn with<T>(&self, body: impl FnOnce(*const ffi::spillway_air) -> T) -> T {
        let handle = lock(&self.0);
        body(*handle)
    }
}

impl Default for Air {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Air {
    fn drop(&mut self) {
        self.with(|air| unsafe { ffi::spillway_air_free(air) })
    }
}

/// How many times a row sends or receives its tuple. A constant converts to one, and so does a
/// selector, which the library constrains to be 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Multiplicity<'a> {
    count: Expr<'a>,
    bound: u32,
}

impl<'a> Multiplicity<'a> {
    /// `count` times. The library adds no constraint: yours must keep `count` in `0..=bound`.
    pub fn at_most(bound: NonZeroU32, count: Expr<'a>) -> Self {
        let bound = bound.get();
        Self { count, bound }
    }
}

impl<'a, T: Into<Expr<'a>>> From<T> for Multiplicity<'a> {
    fn from(selector: T) -> Self {
        let count = selector.into();
        Self { count, bound: 0 }
    }
}

/// A matrix of field elements, with a power-of-two number of rows.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    air: &'a Air,
    id: u32,
}

impl<'a> Table<'a> {
    /// A column that the prover fills. A trace lists columns in the order they are added.
    pub fn column(self, name: &str) -> Expr<'a> {
        let name = make_c_string(name);
        Expr::new(self.air, |air| unsafe {
            ffi::spillway_column(air, self.id, name.as_ptr())
        })
    }

    /// `count` columns, named `name[0]`, `name[1]` and so on.
    pub fn columns(self, name: &str, count: usize) -> Vec<Expr<'a>> {
        let column = |i| self.column(&format!("{name}[{i}]"));
        (0..count).map(column).collect()
    }

    /// A column fixed by the key. Its length, a power of two, sets the table's height.
    pub fn preprocessed(self, name: &str, values: &[u64]) -> Expr<'a> {
        let name = make_c_string(name);
        Expr::new(self.air, |air| unsafe {
            ffi::spillway_preprocessed(air, self.id, name.as_ptr(), values.as_ptr(), values.len())
        })
    }

    /// A column that repeats `values`, a power of two of them, and costs no commitment.
    pub fn periodic(self, name: &str, values: &[u64]) -> Expr<'a> {
        let name = make_c_string(name);
        Expr::new(self.air, |air| unsafe {
            ffi::spillway_periodic(air, self.id, name.as_ptr(), values.as_ptr(), values.len())
        })
    }

    pub fn on_every_row(self, name: &str, zeros: impl IntoIterator<Item = Expr<'a>>) {
        self.constrain(0, name, self.get_indices(zeros))
    }

    /// On all but the last row.
    pub fn on_transition(self, name: &str, zeros: impl IntoIterator<Item = Expr<'a>>) {
        self.constrain(1, name, self.get_indices(zeros))
    }

    pub fn on_first_row(self, name: &str, zeros: impl IntoIterator<Item = Expr<'a>>) {
        self.constrain(2, name, self.get_indices(zeros))
    }

    pub fn on_last_row(self, name: &str, zeros: impl IntoIterator<Item = Expr<'a>>) {
        self.constrain(3, name, self.get_indices(zeros))
    }

    pub fn send(
        self,
        bus: Bus,
        tuple: impl IntoIterator<Item = Expr<'a>>,
        times: impl Into<Multiplicity<'a>>,
    ) {
        self.interact(true, bus, self.get_indices(tuple), times.into())
    }

    pub fn receive(
        self,
        bus: Bus,
        tuple: impl IntoIterator<Item = Expr<'a>>,
        times: impl Into<Multiplicity<'a>>,
    ) {
        self.interact(false, bus, self.get_indices(tuple), times.into())
    }

    /// Makes this the bus's lookup table: every tuple sent on it must equal `columns`, which are
    /// preprocessed, on some row. The table takes no trace.
    pub fn answer_lookups(self, bus: Bus, columns: impl IntoIterator<Item = Expr<'a>>) {
        let columns = self.get_indices(columns);
        self.air.with(|air| unsafe {
            ffi::spillway_answer_lookups(air, self.id, bus.0, columns.as_ptr(), columns.len())
        })
    }

    /// Makes the height, a power of two, part of the key.
    pub fn set_height(self, rows: u64) {
        self.air
            .with(|air| unsafe { ffi::spillway_set_height(air, self.id, rows) })
    }

    /// Lets the table take any number of rows, in any number of shards. The library keeps each run
    /// of `rows_together` rows in one instance, and pads with rows of zeros.
    pub fn allow_splitting(self, rows_together: u32) {
        self.air
            .with(|air| unsafe { ffi::spillway_allow_splitting(air, self.id, rows_together) })
    }

    fn get_indices(self, exprs: impl IntoIterator<Item = Expr<'a>>) -> Vec<u32> {
        exprs
            .into_iter()
            .map(|e| e.get_index_in(self.air))
            .collect()
    }

    fn constrain(self, rows: u32, name: &str, zeros: Vec<u32>) {
        let (name, count) = (make_c_string(name), zeros.len());
        self.air.with(|air| unsafe {
            ffi::spillway_constrain(air, self.id, rows, name.as_ptr(), zeros.as_ptr(), count)
        })
    }

    fn interact(self, sends: bool, bus: Bus, tuple: Vec<u32>, times: Multiplicity) {
        let function = [ffi::spillway_receive, ffi::spillway_send][usize::from(sends)];
        let (width, count) = (tuple.len(), times.count.get_index_in(self.air));
        self.air.with(|air| unsafe {
            function(
                air,
                self.id,
                bus.0,
                tuple.as_ptr(),
                width,
                count,
                times.bound,
            )
        })
    }
}
