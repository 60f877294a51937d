//! The attack with narrative dice.

use std::hint::select_unpredictable;

use rand::{Rng, RngExt};

use super::{Alias, Baseline, Random, baseline, merged};

/// Successes, advantages and Triumphs.
type Symbols = [i8; 3];

#[rustfmt::skip]
const ABILITY: &[Symbols] =
    &[[0, 0, 0], [1, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0], [0, 1, 0], [1, 1, 0], [0, 2, 0]];
#[rustfmt::skip]
const PROFICIENCY: &[Symbols] = &[
    [0, 0, 0], [1, 0, 0], [1, 0, 0], [2, 0, 0], [2, 0, 0], [0, 1, 0],
    [1, 1, 0], [1, 1, 0], [1, 1, 0], [0, 2, 0], [0, 2, 0], [1, 0, 1],
];
const BOOST: &[Symbols] = &[[0, 0, 0], [0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 2, 0], [0, 1, 0]];
#[rustfmt::skip]
const DIFFICULTY: &[Symbols] = &[
    [0, 0, 0], [-1, 0, 0], [-2, 0, 0], [0, -1, 0], [0, -1, 0], [0, -1, 0], [0, -2, 0], [-1, -1, 0],
];
const SETBACK: &[Symbols] = &[[0, 0, 0], [0, 0, 0], [-1, 0, 0], [-1, 0, 0], [0, -1, 0], [0, -1, 0]];

const POOL: [&[Symbols]; 8] =
    [ABILITY, ABILITY, PROFICIENCY, PROFICIENCY, BOOST, DIFFICULTY, DIFFICULTY, SETBACK];

fn add(a: Symbols, b: Symbols) -> Symbols {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

fn attack(roll: impl Fn(&mut Random) -> Symbols + 'static) -> Baseline {
    baseline::<3, 0b101>(move |random| {
        let [success, advantage, triumph] = roll(random);
        let wounds = select_unpredictable(success > 0, i32::from(success) + 6 - 4, 0);
        let critical = (success > 0) & ((advantage >= 3) | (triumph > 0));
        [(success > 0).into(), wounds, critical.into()]
    })
}

pub fn plain() -> Baseline {
    attack(|random| {
        POOL.iter().map(|faces| faces[random.random_range(0..faces.len())]).fold([0; 3], add)
    })
}

/// The whole pool as one draw.
pub fn tuned() -> Baseline {
    let chances = POOL.iter().fold(merged([([0; 3], 1.0)]), |so_far, faces| {
        merged(so_far.into_iter().flat_map(|(sum, chance)| {
            faces.iter().map(move |face| (add(sum, *face), chance / faces.len() as f64))
        }))
    });
    let pool = Alias::<Symbols, 512>::new(chances);
    attack(move |random| pool.draw(random.next_u32()))
}
