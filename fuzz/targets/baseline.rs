//! Any bytes as a baseline. One that opens can be written, opened again and compared.
#![no_main]

use houserule_sim::{Snapshot, diff};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Snapshot::parse("fuzz.baseline", bytes) {
        Ok(snapshot) => {
            let again = Snapshot::parse("fuzz.baseline", snapshot.to_text().as_bytes());
            diff(&snapshot, &again.expect("a written baseline opens"));
        }
        Err(diagnostic) => assert!(!diagnostic.render(false).is_empty()),
    }
});
