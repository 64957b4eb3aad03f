use std::ops::{Add, Mul, Neg, Sub};

/// The Goldilocks prime, 2^64 - 2^32 + 1.
pub const MODULUS: u64 = 0xFFFF_FFFF_0000_0001;

/// A field element, for filling traces. It is stored as a `u64` below [`MODULUS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fp(u64);

impl Fp {
    pub const fn value(self) -> u64 {
        self.0
    }

    #[inline]
    fn reduce(wide: u128) -> Self {
        Self((wide % u128::from(MODULUS)) as u64)
    }
}

impl From<u64> for Fp {
    #[inline]
    fn from(any: u64) -> Self {
        Self(any % MODULUS)
    }
}

impl Add for Fp {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::reduce(u128::from(self.0) + u128::from(other.0))
    }
}

impl Sub for Fp {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::reduce(u128::from(self.0) + u128::from(MODULUS - other.0))
    }
}

impl Mul for Fp {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::reduce(u128::from(self.0) * u128::from(other.0))
    }
}

impl Neg for Fp {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(0) - self
    }
}
