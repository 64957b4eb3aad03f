use std::marker::PhantomData;
use std::mem::size_of;
use std::os::raw::c_void;
use std::slice;

use super::callback::{user, PanicSlot};
use crate::{ffi, Fp, Result};

mod sealed {
    pub trait Sealed {}
}

/// What a trace can be made of. Narrow cells stay narrow until a kernel reads them.
pub trait Cell: sealed::Sealed + Sync {}

macro_rules! cells {
    ($($type:ty)*) => { $(impl sealed::Sealed for $type {} impl Cell for $type {})* };
}
cells!(u8 u16 u32 u64 Fp);

/// Fills the bytes of a host array with the numbered column of a device trace.
pub type Rebuild<'a> = &'a (dyn Fn(u32, &mut [u8]) -> Result<()> + Sync);

/// One table's cells, borrowed and never copied. With no columns, the table is absent. Each method
/// appends columns, so types and layouts can be mixed.
#[derive(Clone, Default)]
pub struct Trace<'a> {
    host: Vec<ffi::spillway_matrix>,
    device: Vec<ffi::spillway_matrix>,
    rebuild: Option<Rebuild<'a>>,
    cells: PhantomData<&'a [u8]>,
}

// SAFETY: the pointers stand for shared slices of cells.
unsafe impl Send for Trace<'_> {}
unsafe impl Sync for Trace<'_> {}

fn matrix<T>(cells: *const T, count: usize, width: u32, row_major: bool) -> ffi::spillway_matrix {
    let (count, columns) = (count as u64, u64::from(width));
    assert!(
        count.checked_rem(columns) == Some(0),
        "{count} cells do not make a matrix of {width} columns"
    );
    let rows = count / columns;
    let (row_stride, column_stride) = if row_major { (columns, 1) } else { (1, rows) };
    ffi::spillway_matrix {
        cells: cells.cast(),
        cell_bytes: size_of::<T>() as u32,
        width,
        rows,
        row_stride,
        column_stride,
    }
}

impl<'a> Trace<'a> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn column<T: Cell>(self, cells: &'a [T]) -> Self {
        self.column_major(cells, 1)
    }

    /// `width` whole columns, one after another. Panics if `width` does not divide the cells.
    pub fn column_major<T: Cell>(mut self, cells: &'a [T], width: u32) -> Self {
        self.host
            .push(matrix(cells.as_ptr(), cells.len(), width, false));
        self
    }

    /// Whole rows of `width` cells, one after another. Panics if `width` does not divide the cells.
    pub fn row_major<T: Cell>(mut self, cells: &'a [T], width: u32) -> Self {
        self.host
            .push(matrix(cells.as_ptr(), cells.len(), width, true));
        self
    }

    /// Appends a matrix of `count` cells in the memory of the prover's first GPU. The trace's host
    /// columns, if it has any, are then a copy that lets the prove outlive the device.
    ///
    /// # Safety
    /// The cells must stay allocated and unchanged while the trace is in use, and for good if the
    /// report then says `lent_memory_in_use`. Writes to them must have finished, or be queued on
    /// the prover's stream.
    pub unsafe fn on_device<T: Cell>(
        mut self,
        cells: *const T,
        count: usize,
        width: u32,
        row_major: bool,
    ) -> Self {
        self.device.push(matrix(cells, count, width, row_major));
        self
    }

    /// Stands in for a host copy of the device's columns.
    pub fn rebuilt_by(mut self, rebuild: Rebuild<'a>) -> Self {
        self.rebuild = Some(rebuild);
        self
    }
}

/// A shard as the C ABI takes it. `raw` points into heap memory, so it survives a move of this.
pub(super) struct FfiShard<'a> {
    pub raw: ffi::spillway_shard,
    _traces: Vec<ffi::spillway_trace>,
    _owners: Vec<Owner<'a>>,
}

type Owner<'a> = (Trace<'a>, &'a PanicSlot);

impl<'a> FfiShard<'a> {
    pub fn new(traces: &[Trace<'a>], panic_slot: &'a PanicSlot) -> Self {
        let owners: Vec<Owner> = traces.iter().map(|t| (t.clone(), panic_slot)).collect();
        let with_ffi = |owner: &Owner| ffi::spillway_trace {
            host: owner.0.host.as_ptr(),
            host_count: owner.0.host.len(),
            device: owner.0.device.as_ptr(),
            device_count: owner.0.device.len(),
            rebuild: owner.0.rebuild.and(Some(rebuild)),
            user: user(owner),
        };
        let traces: Vec<_> = owners.iter().map(with_ffi).collect();
        Self {
            raw: ffi::spillway_shard {
                traces: traces.as_ptr(),
                trace_count: traces.len(),
            },
            _traces: traces,
            _owners: owners,
        }
    }
}

unsafe extern "C" fn rebuild(
    user: ffi::User,
    column: u32,
    to: *mut c_void,
    error: ffi::ErrorPointer,
) -> i32 {
    let (trace, panic_slot) = &*user.cast::<Owner>();
    panic_slot.run_callback(&mut *error, || {
        let sizes = |m: &ffi::spillway_matrix| {
            let size = m.rows as usize * m.cell_bytes as usize;
            (0..m.width).map(move |_| size)
        };
        let size = trace.device.iter().flat_map(sizes).nth(column as usize);
        let size = size.expect("the library asks for a column of the trace");
        to.cast::<u8>().write_bytes(0, size); // a slice may not be uninitialized
        let bytes = slice::from_raw_parts_mut(to.cast(), size);
        trace.rebuild.map_or(Ok(()), |fill| fill(column, bytes))
    })
}
