//! These need no prover, so they also run with `--no-default-features`.

use spillway::{Bus, BusMessage, Code, Fp, Hash, Statement, VerifyingKey, MODULUS};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("../../tests/stark/fixtures/{name}")).unwrap()
}

/// The fixtures have one public value, and their messages have two elements.
fn statement() -> Statement {
    let bytes = fixture("v1.statement");
    let word = |bytes: &[u8]| u64::from_le_bytes(bytes.try_into().unwrap());
    let words: Vec<u64> = bytes.chunks(8).map(word).collect();
    let message = |words: &[u64]| BusMessage {
        bus: Bus(words[0] as u32),
        multiplicity: words[1] as i32,
        tuple: words[2..].to_vec(),
    };
    Statement {
        public_values: vec![words[0]],
        messages: words[2..].chunks(4).map(message).collect(),
    }
}

#[test]
fn accepts_a_proof_of_its_own_statement_alone() {
    let key = VerifyingKey::from_bytes(&fixture("v1-blake3.key")).unwrap();
    let (mut statement, proof) = (statement(), fixture("v1-blake3.proof"));
    assert_eq!(key.parameters(), Default::default());
    assert_eq!(key.to_bytes().unwrap(), fixture("v1-blake3.key"));
    assert_eq!(key.verify(&statement, &proof), Ok(()));
    let rejection = key.verify(&statement, &[]).unwrap_err();
    assert_eq!(rejection.code, Code::FailedPrecondition);
    statement.messages[0].tuple[1] ^= 1;
    let rejection = key.verify(&statement, &proof).unwrap_err();
    assert_eq!(rejection.code, Code::FailedPrecondition);
}

#[test]
fn demands_128_bits_unless_told_otherwise() {
    let key = VerifyingKey::from_bytes(&fixture("v1-keccak.key")).unwrap();
    let proof = fixture("v1-keccak.proof");
    assert_eq!(key.parameters().hash, Hash::Keccak256);
    assert_eq!(key.verify_at_least(20, &statement(), &proof), Ok(()));
    let rejection = key.verify(&statement(), &proof).unwrap_err();
    assert!(rejection.message.contains("at least 128"), "{rejection}");
}

#[test]
fn a_key_error_names_the_cause() {
    let error = VerifyingKey::from_bytes(&fixture("v1-blake3.proof")).unwrap_err();
    assert_eq!(error.code, Code::InvalidArgument);
    assert!(error.message.contains("not a spillway key"), "{error}");
}

#[test]
fn verifies_a_released_guest_proof_without_the_prover() {
    let read = |name| std::fs::read(format!("../../tests/released/v1/{name}")).unwrap();
    let key = VerifyingKey::from_bytes(&read("word_count.key")).unwrap();
    let (output, proof) = (read("word_count.output"), read("word_count.proof"));
    assert_eq!(key.verify_guest(22, &output, &proof), Ok(()));
    let rejection = key.verify_guest(22, b"", &proof).unwrap_err();
    assert_eq!(rejection.code, Code::FailedPrecondition);
}

#[test]
fn field_arithmetic_wraps_at_p() {
    let (one, last) = (Fp::from(1), Fp::from(MODULUS - 1));
    assert_eq!((-one, last * last, last + last), (last, one, last - one));
    assert_eq!(Fp::from(u64::MAX).value(), (1 << 32) - 2);
}
