//! The blackjack exchange and the healing timeline, which both make checks on a d10.

use std::hint::select_unpredictable;

use rand::{Rng, RngExt};

use super::{Alias, Baseline, Random, baseline};

const ATTACK: i32 = 8;
const DEFENCE: i32 = 7;
const HEALING_TARGET: i32 = 7;
const SHOCK: u32 = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Check {
    success: bool,
    critical: bool,
    critical_failure: bool,
    /// Doubled for a critical.
    margin: u8,
}

fn check(target: i32, blackjack: bool, mut d10: impl FnMut() -> i32) -> Check {
    let roll = d10();
    if roll > target {
        return Check { critical_failure: roll == 10 && d10() > target, ..Check::default() };
    }
    let (margin, threat) = if blackjack { (roll, target) } else { (target - roll, 1) };
    let critical = roll == threat && d10() <= target;
    let margin = (margin as u8) << u8::from(critical);
    Check { success: true, critical, critical_failure: false, margin }
}

fn rolled(random: &mut Random, target: i32, blackjack: bool) -> Check {
    check(target, blackjack, || random.random_range(1..=10))
}

/// A whole check, second roll and all, as one draw.
fn table(target: i32, blackjack: bool) -> Alias<Check, 16> {
    Alias::new((0..100).map(|pair| {
        let mut dice = [pair / 10 + 1, pair % 10 + 1].into_iter();
        (check(target, blackjack, || dice.next().expect("a check rolls at most twice")), 0.01)
    }))
}

fn exchange(checks: impl Fn(&mut Random) -> [Check; 2] + 'static) -> Baseline {
    baseline::<5, 0b11010>(move |random| {
        let [attack, defence] = checks(random);
        // A critical is split rather than doubled, and a blackjack success has a margin above 0.
        let margin = attack.margin >> u8::from(attack.critical);
        let net = i32::from(margin.saturating_sub(defence.margin));
        let gear = select_unpredictable(attack.critical, net, 0);
        [attack.critical.into(), (net > 0).into(), net, (net >= 8).into(), gear]
    })
}

pub fn plain_exchange() -> Baseline {
    exchange(|random| [rolled(random, ATTACK, true), rolled(random, DEFENCE, true)])
}

pub fn tuned_exchange() -> Baseline {
    let (attack, defence) = (table(ATTACK, true), table(DEFENCE, true));
    exchange(move |random| {
        let bits = random.next_u64();
        [attack.draw(bits as u32), defence.draw((bits >> 32) as u32)]
    })
}

/// `check` is given the serious wounds' penalty.
fn healing(check: impl Fn(&mut Random, u32) -> Check + 'static) -> Baseline {
    baseline::<4, 0b0101>(move |random| {
        let (mut minor, mut serious, mut infected) = (10u32, [12u32, 14], false);
        let (mut weeks, mut impaired) = (0, 0);
        while minor + serious[0] + serious[1] > 0 && weeks < 104 {
            let penalty = serious[0] / SHOCK + serious[1] / SHOCK;
            weeks += 1;
            impaired += i32::from(minor + serious[0] + serious[1] >= SHOCK);
            let result = check(random, penalty);
            minor = minor.saturating_sub(2 * u32::from(result.margin));
            serious = serious.map(|level| level.saturating_sub(result.success.into()));
            infected |= result.critical_failure;
        }
        [weeks, (minor + serious[0] + serious[1] == 0).into(), impaired, infected.into()]
    })
}

pub fn plain_healing() -> Baseline {
    healing(|random, penalty| rolled(random, HEALING_TARGET - penalty as i32, false))
}

pub fn tuned_healing() -> Baseline {
    let tables = [0, 1, 2, 3].map(|penalty| table(HEALING_TARGET - penalty, false));
    healing(move |random, penalty| tables[penalty as usize % 4].draw(random.next_u32()))
}
