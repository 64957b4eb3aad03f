use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::Mutex;

use spillway::ethereum::{self, Block};
use spillway::zkvm::{self, ExecuteOptions, Guest, GuestOptions};
use spillway::{Code, Parameters, ProveOptions, Prover, Report, Stop};

fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("../../{path}")).unwrap()
}

fn parse_sample_block() -> Block {
    let witness = read("examples/sample-block/witness.json");
    Block::parse(&read("examples/sample-block/block.rlp"), &witness).unwrap()
}

#[test]
fn executes_proves_and_verifies_a_guest() {
    let guest = Guest::load(&read("tests/released/v1/word_count.elf")).unwrap();
    let expected = guest.execute(b"a b a", Default::default()).unwrap();
    assert_eq!(expected.output, b"a 2\n");

    let prover = Prover::new(Default::default()).unwrap();
    let parameters = Parameters {
        security_bits: 20,
        ..Default::default()
    };
    let key = zkvm::setup(&prover, &guest, parameters).unwrap();
    let mut report = Report::default();
    let options = ProveOptions {
        report: Some(&mut report),
        ..Default::default()
    };
    let result = zkvm::prove(&prover, &key, b"a b a", options, Default::default()).unwrap();
    assert_eq!(result.execution, expected);
    assert!(!report.steps.is_empty());
    let verify = |output| key.verifying_key().verify_guest(20, output, &result.proof);
    assert_eq!(verify(b"a 2\n"), Ok(()));
    assert_eq!(verify(b"a 3\n").unwrap_err().code, Code::FailedPrecondition);

    let block = parse_sample_block();
    let result = ethereum::prove(
        &prover,
        &key,
        &block,
        Default::default(),
        Default::default(),
    );
    assert_eq!(result.unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn an_execution_has_an_empty_output_or_is_cancelled() {
    let guest = Guest::load(&read("tests/released/v1/two_code_segments.elf")).unwrap();
    assert_eq!(guest.execute(b"", Default::default()).unwrap().output, b"");
    let stop = Stop::new().unwrap();
    stop.request();
    let options = ExecuteOptions {
        stop: Some(&stop),
        ..Default::default()
    };
    assert_eq!(
        guest.execute(b"", options).unwrap_err().code,
        Code::Cancelled
    );
}

#[test]
fn the_log_callback_receives_text_and_its_panic_reaches_the_caller() {
    // The validator logs why it rejects an empty input.
    let guest = Guest::load(&read("ethereum/prover/validator.elf")).unwrap();
    let execute = |log: zkvm::GuestLog| {
        let guest_options = GuestOptions {
            log: Some(log),
            ..Default::default()
        };
        guest.execute(
            b"",
            ExecuteOptions {
                guest: guest_options,
                ..Default::default()
            },
        )
    };
    let text = Mutex::new(Vec::new());
    assert!(execute(&|bytes| text.lock().unwrap().extend_from_slice(bytes)).is_err());
    assert!(text.lock().unwrap().ends_with(b"\n"));
    assert!(catch_unwind(AssertUnwindSafe(|| execute(&|_| panic!("in the log")))).is_err());
}

#[test]
fn validates_a_block_and_names_a_bad_reply() {
    let validation = parse_sample_block().validate(Default::default()).unwrap();
    assert_eq!(validation.hash[..4], [0xe4, 0x33, 0xed, 0x4d]);
    let error = Block::parse(&read("examples/sample-block/block.rlp"), b"{").unwrap_err();
    assert!(error.message.starts_with("witness.json: "), "{error}");
}
