use std::fmt;
use std::os::raw::c_char;

use crate::ffi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    Cancelled = 1,
    /// The call is wrong: a bad shape, parameter, statement or key.
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    /// Memory ran out everywhere that the prover may use.
    ResourceExhausted = 8,
    /// The claim is false: a rejected proof, or a trace that breaks its AIR.
    FailedPrecondition = 9,
    Internal = 13,
    /// A device failed, and the prover may not or cannot do without it.
    Unavailable = 14,
    /// A lost or hung device held the only copy of a trace.
    DataLoss = 15,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The text in one of the C ABI's arrays of characters.
pub(crate) fn read_char_array(array: &[c_char]) -> String {
    let characters = array.iter().take_while(|&&c| c != 0);
    let bytes: Vec<u8> = characters.map(|c| c.to_ne_bytes()[0]).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Makes a call of the C ABI that may fail, and returns its output.
pub(crate) fn call<T: ffi::Zeroable>(
    function: impl FnOnce(&mut T, &mut ffi::spillway_error) -> i32,
) -> Result<T> {
    let (mut output, mut error) = (ffi::zeroed(), ffi::zeroed());
    let code = match function(&mut output, &mut error) {
        0 => return Ok(output),
        1 => Code::Cancelled,
        3 => Code::InvalidArgument,
        4 => Code::DeadlineExceeded,
        8 => Code::ResourceExhausted,
        9 => Code::FailedPrecondition,
        14 => Code::Unavailable,
        15 => Code::DataLoss,
        _ => Code::Internal,
    };
    Err(Error::new(code, read_char_array(&error.message)))
}

/// Likewise, for a call whose output is bytes that the library allocated.
pub(crate) fn call_for_bytes(
    function: impl FnOnce(&mut ffi::spillway_bytes, &mut ffi::spillway_error) -> i32,
) -> Result<Vec<u8>> {
    // SAFETY: the call succeeded, so the caller owns its bytes.
    call(function).map(|bytes| unsafe { take_bytes(bytes) })
}

/// Copies bytes that the library allocated, and frees them.
///
/// # Safety
/// `bytes` must be the output of a call that succeeded, and must not be used again.
pub(crate) unsafe fn take_bytes(mut bytes: ffi::spillway_bytes) -> Vec<u8> {
    let copy = match bytes.size {
        0 => Vec::new(), // `data` may be null
        size => std::slice::from_raw_parts(bytes.data, size).to_vec(),
    };
    ffi::spillway_bytes_free(&mut bytes);
    copy
}
