//! main.cc, through the crate.

use spillway::{Air, ProveOptions, Prover, ProverOptions, Report, Statement, Strategy, Trace};

const WIDTH: usize = 32;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let row_count = 1usize << arguments[1].parse::<u32>()?;
    let faults = arguments[3..].to_vec();
    let injects_fault = !faults.is_empty();

    let air = Air::new();
    let table = air.table("sums");
    let x: Vec<_> = (0..WIDTH).map(|i| table.column(&format!("x{i}"))).collect();
    let zero = |i: usize| x[i].next() - x[i] - x[0] * x[0] * i as u64 - u64::from(i == 0);
    table.on_transition("adds", (0..WIDTH).map(zero));

    let mut cells = vec![0u64; row_count * WIDTH];
    for r in 1..row_count {
        cells[r * WIDTH] = r as u64;
        for i in 1..WIDTH {
            cells[r * WIDTH + i] = cells[(r - 1) * WIDTH + i] + ((r - 1) * (r - 1) * i) as u64;
        }
    }

    let prover = Prover::new(ProverOptions {
        strategy: [Strategy::Host, Strategy::Simulated][usize::from(injects_fault)],
        faults,
        ..Default::default()
    })?;
    let key = prover.setup(&air, Default::default())?;
    let mut report = Report::default();
    let options = ProveOptions {
        report: Some(&mut report),
        ..Default::default()
    };
    let traces = [Trace::new().row_major(&cells, WIDTH as u32)];
    let proof = prover.prove(&key, &traces, &Statement::default(), options)?;
    assert!(
        !injects_fault || !report.recoveries.is_empty(),
        "no fault fired"
    );
    key.verifying_key().verify(&Statement::default(), &proof)?;
    Ok(std::fs::write(&arguments[2], proof)?)
}
