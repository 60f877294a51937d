use houserule_dice::AliasTable;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// How many of the 2^32 random numbers draw each index, found by bisecting each bucket.
fn draws(table: &AliasTable) -> Vec<u64> {
    let capacity = 1u32 << (32 - table.bits);
    let mut draws = vec![0; table.entries.len()];
    for start in (0..table.entries.len() as u32).map(|bucket| bucket * capacity) {
        let last = table.draw(start + (capacity - 1));
        let (mut low, mut high) = (0, capacity - 1);
        while low < high {
            let middle = (low + high) / 2;
            if table.draw(start + middle) == last { high = middle } else { low = middle + 1 }
        }
        draws[table.draw(start) as usize] += u64::from(low);
        draws[last as usize] += u64::from(capacity - low);
    }
    draws
}

#[test]
fn every_chance_is_right_to_the_resolution() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for length in 1..200 {
        let mut weights: Vec<f64> =
            (0..length).map(|_| (random.random::<f64>() - 0.2).max(0.0).powi(6)).collect();
        weights[length / 2] = 0.1;
        let total: f64 = weights.iter().sum();
        let draws = draws(&AliasTable::new(&weights));
        for index in 0..length.max(draws.len()) {
            let due = weights.get(index).unwrap_or(&0.0) / total * 2f64.powi(32);
            let drawn = *draws.get(index).unwrap_or(&0) as f64;
            assert!((due - drawn).abs() <= 1.001 && (due > 0.0 || drawn == 0.0), "{due} {drawn}");
        }
    }
}

#[test]
fn a_tail_that_rounds_to_nothing_takes_no_room() {
    let mut weights = vec![0.25; 4];
    weights.extend([1e-15; 100]);
    assert_eq!(draws(&AliasTable::new(&weights)), [1 << 30; 4]);
}
