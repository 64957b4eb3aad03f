//! Proves a chain of Poseidon2-style permutations, one to a row, with constraints of degree 7.
//!
//! It has the shape of Poseidon2 over Goldilocks at width 8, but constants of its own, so it is no
//! standard hash.
//!
//!     cargo run --release --example poseidon2

use std::array;
use std::ops::{Add, Mul};

use spillway::{Air, Fp, Prover, Statement, Trace};

const WIDTH: usize = 8;
const HALF_FULL_ROUNDS: usize = 4;
const PARTIAL_ROUNDS: usize = 22;
const COLUMNS: usize = WIDTH + 2 * HALF_FULL_ROUNDS * WIDTH + PARTIAL_ROUNDS;
const ROWS: usize = 1 << 12;

/// Field elements or expressions, so that the trace and the constraints come from one function.
trait Ring: Copy + From<u64> + Add<Output = Self> + Mul<Output = Self> {}
impl<T: Copy + From<u64> + Add<Output = T> + Mul<Output = T>> Ring for T {}

fn sum<T: Ring>(terms: impl IntoIterator<Item = T>) -> T {
    terms.into_iter().fold(0.into(), T::add)
}

fn constant<T: Ring>(round: usize, lane: usize) -> T {
    let index = (1 + round * WIDTH + lane) as u64;
    index.wrapping_mul(0x9E37_79B9_7F4A_7C15).into()
}

fn power_7<T: Ring>(x: T) -> T {
    let cube = x * x * x;
    cube * cube * x
}

/// The matrix circ(2 M, M), where M is 4 by 4.
fn mix_external<T: Ring>(state: [T; WIDTH]) -> [T; WIDTH] {
    const M: [[u64; 4]; 4] = [[5, 7, 1, 3], [4, 6, 1, 1], [1, 3, 5, 7], [1, 1, 4, 6]];
    let mixed: [T; WIDTH] =
        array::from_fn(|i| sum((0..4).map(|j| state[i / 4 * 4 + j] * M[i % 4][j].into())));
    array::from_fn(|i| mixed[i] + mixed[i % 4] + mixed[i % 4 + 4])
}

/// A matrix of ones, plus a diagonal.
fn mix_internal<T: Ring>(state: [T; WIDTH]) -> [T; WIDTH] {
    let total = sum(state);
    array::from_fn(|i| total + state[i] * (2 << i).into())
}

/// `commit` puts a value in the row's next column and returns that cell, whose degree is 1 again.
fn permute<T: Ring>(input: [T; WIDTH], mut commit: impl FnMut(T) -> T) -> [T; WIDTH] {
    let partial = HALF_FULL_ROUNDS..HALF_FULL_ROUNDS + PARTIAL_ROUNDS;
    let mut state = mix_external(input);
    for round in 0..2 * HALF_FULL_ROUNDS + PARTIAL_ROUNDS {
        if partial.contains(&round) {
            state[0] = commit(power_7(state[0] + constant(round, 0)));
            state = mix_internal(state);
        } else {
            let boxed = array::from_fn(|i| power_7(state[i] + constant(round, i)));
            state = mix_external(boxed).map(&mut commit);
        }
    }
    state
}

/// The public values are the chain's first state, and then its last.
fn make_air() -> Air {
    let air = Air::new();
    let table = air.table("permutations");
    table.set_height(ROWS as u64);
    let input = array::from_fn(|i| table.column(&format!("input[{i}]")));
    let mut cells = table.columns("cell", COLUMNS - WIDTH).into_iter();
    let mut steps = Vec::new();
    let output = permute(input, |value| {
        let cell = cells.next().expect("COLUMNS counts every commit");
        steps.push(cell - value);
        cell
    });
    table.on_every_row("permutes", steps);

    let public = |name, i| air.public(&format!("{name}[{i}]"));
    let lanes = || 0..WIDTH;
    table.on_first_row("starts", lanes().map(|i| input[i] - public("first", i)));
    table.on_transition("chains", lanes().map(|i| input[i].next() - output[i]));
    table.on_last_row("ends", lanes().map(|i| output[i] - public("last", i)));
    air
}

fn main() -> spillway::Result<()> {
    let first: [Fp; WIDTH] = array::from_fn(|i| Fp::from(i as u64));
    let mut cells = Vec::with_capacity(ROWS * COLUMNS);
    let mut state = first;
    for _ in 0..ROWS {
        cells.extend(state);
        state = permute(state, |value| {
            cells.push(value);
            value
        });
    }
    let statement = Statement::new([first.map(Fp::value), state.map(Fp::value)].concat());

    let prover = Prover::new(Default::default())?;
    let key = prover.setup(&make_air(), Default::default())?;
    let traces = [Trace::new().row_major(&cells, COLUMNS as u32)];
    let proof = prover.prove(&key, &traces, &statement, Default::default())?;
    key.verifying_key().verify(&statement, &proof)?;
    println!("{ROWS} permutations, by a proof of {} bytes", proof.len());
    Ok(())
}
