use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::ptr;

use super::Air;
use crate::{ffi, Fp};

/// A polynomial in one table's columns and the public values. Equal subexpressions are evaluated
/// once, however often they are written. A `u64` or an [`Fp`] serves as a constant.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a>(Term<'a>);

#[derive(Clone, Copy, Debug)]
enum Term<'a> {
    Constant(Fp),
    Node(&'a Air, u32),
}

impl<'a> Expr<'a> {
    /// The expression whose number `make` gets from the C ABI.
    pub(super) fn new(air: &'a Air, make: impl FnOnce(*const ffi::spillway_air) -> u32) -> Self {
        Self(Term::Node(air, air.with(make)))
    }

    pub(super) fn get_index_in(self, air: &Air) -> u32 {
        match self.0 {
            Term::Constant(c) => air.with(|air| unsafe { ffi::spillway_constant(air, c.value()) }),
            Term::Node(owner, index) if ptr::eq(owner, air) => index,
            Term::Node(..) => u32::MAX, // which the library refuses as another AIR's
        }
    }

    /// The same expression on the next row. The row after the last is the first.
    pub fn next(self) -> Self {
        match self.0 {
            Term::Constant(_) => self,
            Term::Node(air, a) => Self::new(air, |air| unsafe { ffi::spillway_next(air, a) }),
        }
    }
}

impl From<Fp> for Expr<'_> {
    fn from(constant: Fp) -> Self {
        Self(Term::Constant(constant))
    }
}

impl From<u64> for Expr<'_> {
    fn from(constant: u64) -> Self {
        Fp::from(constant).into()
    }
}

macro_rules! operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, $function:ident) => {
        impl<'a, T: Into<Expr<'a>>> $trait<T> for Expr<'a> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                let other = other.into();
                match (self.0, other.0) {
                    (Term::Constant(a), Term::Constant(b)) => a.$method(b).into(),
                    (Term::Node(air, _), _) | (_, Term::Node(air, _)) => {
                        let (a, b) = (self.get_index_in(air), other.get_index_in(air));
                        Self::new(air, |air| unsafe { ffi::$function(air, a, b) })
                    }
                }
            }
        }

        impl<'a> $trait<Expr<'a>> for u64 {
            type Output = Expr<'a>;
            fn $method(self, other: Expr<'a>) -> Expr<'a> {
                Expr::from(self).$method(other)
            }
        }

        impl<'a, T: Into<Expr<'a>>> $assign_trait<T> for Expr<'a> {
            fn $assign(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, spillway_add);
operator!(Sub sub, SubAssign sub_assign, spillway_sub);
operator!(Mul mul, MulAssign mul_assign, spillway_mul);

impl Neg for Expr<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        0 - self
    }
}

impl Sum for Expr<'_> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(0.into(), Add::add)
    }
}

impl Product for Expr<'_> {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(1.into(), Mul::mul)
    }
}
