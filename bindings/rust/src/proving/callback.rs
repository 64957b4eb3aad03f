//! Converts text, errors and panics at the C boundary.

use std::any::Any;
use std::ffi::{CStr, CString};
use std::os::raw::c_char;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{ffi, Code, Error, Result};

pub fn make_c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).expect("every NUL was replaced")
}

/// # Safety
/// `text` must be a C string.
pub unsafe fn read_c_string(text: *const c_char) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

/// No mutex here guards anything that a panic can leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn user<T>(data: &T) -> ffi::User {
    data as *const T as ffi::User
}

/// A panic may not unwind through C, so it is stored here until the call has returned.
#[derive(Default)]
pub struct PanicSlot(Mutex<Option<Box<dyn Any + Send>>>);

impl PanicSlot {
    pub fn catch(&self, body: impl FnOnce() -> Result<()>) -> Result<()> {
        catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
            lock(&self.0).get_or_insert(panic);
            Err(Error::new(Code::Internal, "a callback panicked"))
        })
    }

    /// Runs the body of a callback that may fail, and returns its code.
    pub fn run_callback(
        &self,
        out: &mut ffi::spillway_error,
        body: impl FnOnce() -> Result<()>,
    ) -> i32 {
        self.catch(body).map_or_else(
            |error| {
                for (to, byte) in out.message.iter_mut().zip(error.message.bytes()) {
                    *to = c_char::from_ne_bytes([byte]);
                }
                error.code as i32
            },
            |()| 0,
        )
    }

    pub fn resume(&self) {
        let panic = lock(&self.0).take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}
