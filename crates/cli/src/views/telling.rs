//! One trial, told so that a game master can follow it.

use houserule_dice::{Roll, Sides};
use houserule_rules::table::{Die, Event};
use houserule_sim::Step;

use super::layout::shortened;

/// The longest value that is shown whole in the usual telling.
const VALUE_ROOM: usize = 60;
const DICE_SHOWN: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Dice, notes and measures.
    Brief,
    /// Also changes to `var`s and the rules called, but not the workings of a rule without dice.
    Usual,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Rule,
    Dice,
    Change,
    Note,
    Measure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// How many rule calls it lies within.
    pub depth: usize,
    pub kind: Kind,
    pub text: String,
}

struct Teller {
    detail: Detail,
    lines: Vec<Line>,
    /// For each rule that has yet to return, its name and its line.
    calls: Vec<(String, usize)>,
}

pub fn tell(steps: &[Step], detail: Detail) -> Vec<Line> {
    let mut teller = Teller { detail, lines: Vec::new(), calls: Vec::new() };
    for step in steps {
        match step {
            Step::Event(event, _) => teller.hear(event),
            Step::Measure { name, value } => {
                teller.add(Kind::Measure, format!("measure {name} = {value}"));
            }
        }
    }
    teller.lines
}

impl Teller {
    fn add(&mut self, kind: Kind, text: String) {
        self.lines.push(Line { depth: self.calls.len(), kind, text });
    }

    fn hear(&mut self, event: &Event) {
        match event {
            Event::Roll { text, roll, dice, total } => {
                self.add(Kind::Dice, self.rolled(text, roll, dice, *total));
            }
            Event::Pick { value } => self.add(Kind::Dice, format!("pick → {}", self.value(value))),
            Event::Deal { values } => self.add(Kind::Dice, format!("deal → {values}")),
            Event::Note(text) => self.add(Kind::Note, text.clone()),
            _ if self.detail == Detail::Brief => {}
            Event::Assign { target, value } => {
                self.add(Kind::Change, format!("{target} = {}", self.value(value)));
            }
            Event::Call { rule, house, arguments } => {
                let argument = |(name, value): &(String, String)| match self.value(value) {
                    shown if shown == *value => format!("{name}: {value}"),
                    _ => name.clone(),
                };
                let arguments = arguments.iter().map(argument).collect::<Vec<_>>().join(", ");
                let house = house.as_ref().map(|house| format!(" [{house}]")).unwrap_or_default();
                self.add(Kind::Rule, format!("{rule}({arguments}){house}"));
                self.calls.push((rule.clone(), self.lines.len() - 1));
            }
            Event::Return { value } => self.leave(value.as_deref()),
        }
    }

    /// A rule in which nothing happened takes one line.
    fn leave(&mut self, value: Option<&str>) {
        let Some((rule, start)) = self.calls.pop() else { return };
        let is_working = |line: &Line| {
            matches!(line.kind, Kind::Rule | Kind::Change) && !line.text.contains(") [")
        };
        if self.detail == Detail::Usual
            && value.is_some()
            && self.lines[start + 1..].iter().all(is_working)
        {
            self.lines.truncate(start + 1);
        }
        let Some(value) = value.map(|value| self.value(value)) else { return };
        if self.lines.len() == start + 1 {
            self.lines[start].text += &format!(" → {value}");
        } else {
            self.add(Kind::Rule, format!("{rule} → {value}"));
        }
    }

    fn value(&self, value: &str) -> String {
        if self.detail == Detail::Full { value.into() } else { shortened(value, VALUE_ROOM) }
    }

    fn rolled(&self, text: &str, roll: &Roll, dice: &[Die], total: i32) -> String {
        let name =
            if text.contains('(') { format!("{text} as {}", spelt(roll)) } else { text.into() };
        if let [Die { rerolled, faces, kept: true }] = dice
            && rerolled.is_empty()
            && faces == &[total]
            && roll.successes.is_none()
        {
            return format!("{name} → {total}");
        }
        let room = if self.detail == Detail::Full { dice.len() } else { DICE_SHOWN };
        let mut shown: Vec<_> = dice.iter().take(room).map(die).collect();
        if dice.len() > room {
            shown.push(format!("and {} more", dice.len() - room));
        }
        format!(
            "{name}: {} → {total}",
            if dice.is_empty() { "no dice".into() } else { shown.join(" ") }
        )
    }
}

/// Roll-and-keep in its own short form.
fn spelt(roll: &Roll) -> String {
    let whole = roll.to_string();
    match whole.split_once("d10!!kh") {
        Some((rolled, kept)) if roll.sides == Sides::Numbered(10) && roll.successes.is_none() => {
            format!("{}k{kept}", if rolled.is_empty() { "1" } else { rolled })
        }
        _ => whole,
    }
}

/// `1>4` was rerolled, `10+3` compounded and `(2)` was dropped.
fn die(die: &Die) -> String {
    let rerolled: String = die.rerolled.iter().map(|face| format!("{face}>")).collect();
    let faces: Vec<_> = die.faces.iter().map(i32::to_string).collect();
    let text = rerolled + &faces.join("+");
    if die.kept { text } else { format!("({text})") }
}
