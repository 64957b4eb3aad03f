use std::num::NonZeroU32;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use spillway::*;

/// Squares of bytes. Each is looked up, and sent for the statement to receive. The source makes
/// `shards` of them in one buffer.
struct Squares {
    shards: u64,
    cells: Vec<u16>,
}

const ROWS: u64 = 100;

impl Squares {
    fn new(shards: u64) -> Self {
        let cells = Vec::new();
        Self { shards, cells }
    }

    fn air() -> Air {
        let air = Air::new();
        let (bytes, results) = (air.bus("bytes", 1), air.bus("results", 1));
        let fixed = air.table("bytes");
        let all: Vec<u64> = (0..256).collect();
        fixed.answer_lookups(bytes, [fixed.preprocessed("byte", &all)]);
        let table = air.table("squares");
        table.allow_splitting(1);
        let (x, square) = (table.column("x"), table.column("square"));
        let real = table.column("real");
        let one = table.periodic("one", &[1]);
        table.on_every_row("squares", [x * x * one - square, real * (1 - real)]);
        table.send(bytes, [x], real);
        let once = NonZeroU32::new(1).unwrap();
        table.receive(results, [square], Multiplicity::at_most(once, real));
        air
    }

    fn statement(&self) -> Statement {
        let message = |x: u64| BusMessage {
            bus: Bus(1),
            tuple: vec![x * x],
            multiplicity: 1,
        };
        Statement {
            public_values: vec![],
            messages: (0..self.shards * ROWS).map(message).collect(),
        }
    }

    fn cells(shard: u64) -> Vec<u16> {
        let bytes = (shard * ROWS) as u16..((shard + 1) * ROWS) as u16;
        bytes.flat_map(|x| [x, x * x, 1]).collect()
    }
}

impl ShardSource for Squares {
    fn shard_count(&self) -> u64 {
        self.shards
    }

    fn load(&mut self, index: u64) -> Result<Vec<Trace<'_>>> {
        if index == 2 {
            return Err(Error::new(Code::Unavailable, "the disk is gone"));
        }
        self.cells = Self::cells(index);
        Ok(vec![Trace::new().row_major(&self.cells, 3)])
    }
}

fn prover(strategy: Strategy, faults: &[&str]) -> Prover {
    Prover::new(ProverOptions {
        strategy,
        faults: faults.iter().map(|fault| fault.to_string()).collect(),
        log: Some(Box::new(|_| {})),
        ..Default::default()
    })
    .unwrap()
}

fn key() -> ProvingKey {
    let quick = Parameters {
        security_bits: 30,
        ..Default::default()
    };
    let prover = prover(Strategy::Host, &[]);
    prover.setup(&Squares::air(), quick).unwrap()
}

fn prove_trace(prover: &Prover, trace: Trace, options: ProveOptions) -> Result<Vec<u8>> {
    prover.prove(&key(), &[trace], &Squares::new(1).statement(), options)
}

fn prove_on(prover: &Prover, options: ProveOptions) -> Result<Vec<u8>> {
    let cells = Squares::cells(0);
    prove_trace(prover, Trace::new().row_major(&cells, 3), options)
}

fn prove(options: ProveOptions) -> Result<Vec<u8>> {
    prove_on(&prover(Strategy::Host, &[]), options)
}

fn stream(shards: u64, options: ProveOptions) -> Result<Vec<u8>> {
    let mut source = Squares::new(shards);
    let statement = source.statement();
    prover(Strategy::Host, &[]).prove_streamed(&key(), &mut source, &statement, options)
}

#[test]
fn handles_are_send_and_sync() {
    fn check<T: Send + Sync>() {}
    check::<(Air, Expr, Table, Trace, Stop)>();
    check::<(Prover, ProverOptions, ProvingKey, VerifyingKey)>();
}

#[test]
fn a_sticky_fault_is_reported_and_gives_the_same_proof() {
    let lines = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&lines);
    let prover = Prover::new(ProverOptions {
        strategy: Strategy::Simulated,
        faults: vec!["oom@r4.deep:sticky".into()],
        log: Some(Box::new(move |line| log.lock().unwrap().push_str(line))),
        ..Default::default()
    })
    .unwrap();
    let (mut report, mut steps, mut recoveries) = (Report::default(), vec![], vec![]);
    let options = ProveOptions {
        report: Some(&mut report),
        on_step: Some(&mut |step| steps.push(step.clone())),
        on_recovery: Some(&mut |recovery| recoveries.push(recovery.clone())),
        ..Default::default()
    };
    let proof = prove_on(&prover, options).unwrap();

    assert!(proof == prove(Default::default()).unwrap());
    let statement = Squares::new(1).statement();
    let verdict = key()
        .verifying_key()
        .verify_at_least(30, &statement, &proof);
    assert_eq!(verdict, Ok(()));
    assert_eq!((&report.steps, &report.recoveries), (&steps, &recoveries));
    assert_eq!(report.device.as_deref(), Some("simulated"));
    let deep = steps.iter().find(|step| step.site == "r4.deep").unwrap();
    assert_eq!(deep.strategy, "host");
    assert!(recoveries.iter().any(|recovery| recovery.action == "host"));
    assert!(lines.lock().unwrap().contains("r4.deep"));
    assert_eq!(prover.counters().unwrap().proves_finished, 1);
    assert_eq!(prover.health().unwrap().state, HealthState::Healthy);
    assert_eq!(prover.finish_compiling(), Ok(()));
    assert_eq!(prover.reset(), Ok(()));
}

#[test]
fn every_layout_gives_one_proof_from_any_thread() {
    let x: Vec<u8> = (0..ROWS as u8).collect();
    let squares = x.iter().map(|&x| u64::from(x).pow(2));
    let rest: Vec<Fp> = squares.chain([1; ROWS as usize]).map(Fp::from).collect();
    let prover = prover(Strategy::Host, &[]);
    let trace = Trace::new().column(&x).column_major(&rest, 2);
    thread::scope(|scope| {
        let other = scope.spawn(|| prove_trace(&prover, trace, Default::default()).unwrap());
        assert!(prove_on(&prover, Default::default()).unwrap() == other.join().unwrap());
    });
}

#[test]
fn a_device_trace_is_rebuilt_when_the_device_is_lost() {
    let cells = Squares::cells(0); // the simulated device can read host memory
    let rebuild = |column: u32, out: &mut [u8]| {
        let column = cells.iter().skip(column as usize).step_by(3);
        out.copy_from_slice(&column.flat_map(|c| c.to_ne_bytes()).collect::<Vec<_>>());
        Ok(())
    };
    let trace = unsafe { Trace::new().on_device(cells.as_ptr(), cells.len(), 3, true) };
    let lose = |trace| {
        let prover = prover(Strategy::Simulated, &["lost@r1.aux:sticky"]);
        prove_trace(&prover, trace, Default::default())
    };
    assert_eq!(lose(trace.clone()).unwrap_err().code, Code::DataLoss);
    assert!(lose(trace.rebuilt_by(&rebuild)).unwrap() == prove(Default::default()).unwrap());
}

#[test]
fn a_source_gives_the_proof_of_its_shards_or_its_own_error() {
    let cells = [Squares::cells(0), Squares::cells(1)];
    let shards = [0, 1].map(|i| [Trace::new().row_major(&cells[i], 3)]);
    let (prover, statement) = (prover(Strategy::Host, &[]), Squares::new(2).statement());
    let whole = prover.prove_shards(&key(), &shards, &statement, Default::default());
    assert!(stream(2, Default::default()).unwrap() == whole.unwrap());
    let error = stream(3, Default::default()).unwrap_err();
    assert_eq!(error.code, Code::Unavailable);
    assert!(error.message.contains("the disk is gone"), "{error}");
}

#[test]
fn two_ranks_make_the_proof_of_one() {
    let ((to_0, from_1), (to_1, from_0)) = (channel::<Vec<u8>>(), channel());
    let ranks = [(0, to_1, from_1), (1, to_0, from_0)].map(|(rank, to_other, from_other)| {
        thread::spawn(move || {
            let all_gather = &mut move |mine: &[u8]| {
                to_other.send(mine.to_vec()).unwrap();
                let mut all = vec![from_other.recv().unwrap()];
                all.insert(rank as usize, mine.to_vec());
                Ok(all)
            };
            let options = ProveOptions {
                ranks: Some(Ranks {
                    rank,
                    count: 2,
                    all_gather,
                }),
                ..Default::default()
            };
            stream(2, options).unwrap()
        })
    });
    let alone = stream(2, Default::default()).unwrap();
    assert!(ranks.map(|rank| rank.join().unwrap() == alone) == [true; 2]);
}

#[test]
fn stops_on_cancellation_or_timeout() {
    let stop = Stop::new().unwrap();
    let cancelled = prove(ProveOptions {
        stop: Some(&stop),
        on_step: Some(&mut |_| stop.request()),
        ..Default::default()
    });
    assert_eq!(cancelled.unwrap_err().code, Code::Cancelled);
    let late = prove(ProveOptions {
        timeout: Some(Duration::ZERO),
        ..Default::default()
    });
    assert_eq!(late.unwrap_err().code, Code::DeadlineExceeded);
}

#[test]
fn a_panic_in_a_callback_reaches_the_caller() {
    let options = ProveOptions {
        on_step: Some(&mut |_| std::panic::resume_unwind(Box::new(7))),
        ..Default::default()
    };
    let panic = catch_unwind(AssertUnwindSafe(|| prove(options))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&7));
}

#[test]
fn a_wrong_trace_is_explained() {
    let mut cells = Squares::cells(0);
    cells[3 * 41] += 1;
    let trace = Trace::new().row_major(&cells, 3);
    let error = prove_trace(&prover(Strategy::Host, &[]), trace, Default::default()).unwrap_err();
    assert_eq!(error.code, Code::FailedPrecondition);
    assert!(error.message.contains(r#""squares[0]", row 41"#), "{error}");
}

#[test]
fn an_air_round_trips_and_rejects_foreign_expressions() {
    let bytes = Squares::air().to_bytes().unwrap();
    assert!(Air::from_bytes(&bytes).unwrap().to_bytes().unwrap() == bytes);

    let (air, other) = (Air::new(), Air::new());
    let table = air.table("t");
    table.on_every_row("mixes", [table.column("a") - other.public("b")]);
    let error = air.to_bytes().unwrap_err();
    assert!(error.message.contains("another AIR"), "{error}");
}

#[test]
fn expression_operators_match_field_arithmetic() {
    let air = Air::new();
    let table = air.table("t");
    let x = table.columns("x", 2); // 3 and 5, then 4 and 5
    let (sum, product): (Expr, Expr) = (x.iter().copied().sum(), x.iter().copied().product());
    let mut total = Expr::from(2) * 3 - 7;
    total *= -x[0];
    table.on_first_row("first", [sum - 8, 15 - product, total - 3]);
    table.on_transition("next", [(2 * x[0]).next() - sum]);
    table.on_last_row("last", [x[0] - air.public("four")]);
    let prover = prover(Strategy::Host, &[]);
    let key = prover.setup(&air, Default::default()).unwrap();
    let traces = [Trace::new().row_major(&[3u8, 5, 4, 5], 2)];
    let prove = |value| prover.prove(&key, &traces, &Statement::new([value]), Default::default());
    assert_eq!([4, 5].map(|value| prove(value).is_ok()), [true, false]);
}
