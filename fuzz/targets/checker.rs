//! Any bytes as a scenario. What follows a first `$` is given to `--set`.
#![no_main]

use houserule_fuzz::{Input, load};
use houserule_rules::Overrides;

const USED: &[u8] = b"param bonus = 1\nparam reach = 10\nrule damage() = d4 + bonus\nrule attack() = damage() + reach\nhouse twice { rule damage() = 2 * base() }";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.split(|&byte| byte == b'$');
    let main = parts.next().unwrap_or_default();
    let set = parts.map(|part| String::from_utf8_lossy(part).into_owned()).collect();
    load(&Input { main, other: USED }, &Overrides { set, ..Overrides::default() });
});
