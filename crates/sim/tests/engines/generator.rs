//! Writes small random scenarios, as text.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Templates, in which `$` and a letter stand for something random: see [`Generator::expand`].
/// The templates before a `"?"` are for every program, and those after it may fail a trial.
type Templates = &'static [&'static str];

#[rustfmt::skip]
const INTS: Templates = &[
    "($i + $i)", "($i + $i)", "($i - $i)", "($i - $i)", "($i + $d)", "($i - $d)", "($d - $i)", "($i * $k)", "(-$i)",
    "(clamp($i, -9, 9) * clamp($i, -3, 3))", "($i / $p)", "($i % $p)", "($i / (-$p))", "($i % (abs($i) + 1))",
    "min($i, $i)", "max($i, $i)", "max(0, $d - $i)", "abs($i)", "clamp($i, -1, 4)", "div_up($i, $p)", "int($b)",
    "(if $b { $i } else { $i })", "(if $b { $d } else { $k })", "($r).a", "($r).b", "($l)[$x]", "($l)[$x]",
    "(match $i { ..0 => $i, 1 | 3 => $i, 2 => $k, _ => $i })", "(match $i { 0..1 => $k, 2 => $k, 4.. => $k, _ => $k })",
    "(match $e { low => $i, middle | high => $i })", "(match $i { 1 => $i, $n => $i$- })",
    "sum($l)", "min($l)", "max($l)", "count($l, $i)", "$(sum($i for $g in $s))", "$(count($b for $g in $s))",
    "$(sum($i for $g in $s if $b))", "$(max($i for $g in $l))", "$(min($g for $g in $l by $i))",
    "$(max($g for $g in 1..3 by $i))", "$c", "$c", "$c", "bonus",
    "?", "($i / $i)", "($i % $i)", "($i * 600_000_000)", "($i + 2_147_483_640)", "(-2_147_483_640 - $d - $i)",
    "($l)[$i]", "(match $i { 0..3 => $i, 5 => $k })", "$(min($g for $g in $s if $b))", "clamp($i, $i, 3)",
];
#[rustfmt::skip]
const DICE: Templates = &[
    "d2", "d2", "d3", "d3", "d4", "d6", "dF", "2d2", "2d3kh1", "3d2dl1", "2d3kl1", "d3ro1", "2d3cs>=2", "d4!", "2d3!!kh1",
    "d3rr2", "(($i) % 3)d2", "d(($i) % 3 + 1)", "2d2kh(($i) % 3)", "2d3cs<=($i)", "d3ro($i)", "pick([0, 5, 5, -2])",
    "pick([$i, $i])", "pick($l)", "sum(deal([1, 2, 2, 4], 2))", "dice(3d2)[2]", "$(pick($g for $g in 0..($i) % 3))",
    "?", "(clamp($i, -1, 2))d2", "d(clamp($i, 0, 3))", "$(pick($g for $g in $l if $b))",
];
#[rustfmt::skip]
const BOOLS: Templates = &[
    "($i $o $i)", "($i $o $i)", "($i $o $k)", "($d $o $i)", "($i $o $d)", "($d + $i $o $i)", "($i - $d $o $k)",
    "($b and $b)", "($b or $b)", "(not $b)", "($b == $b)", "($i in 1..3)", "($i in $l)", "($r).on", "($r == $r)",
    "($l != $l)", "($e == $e)", "$(any($b for $g in $s))", "$(all($b for $g in $s))", "(if $b { $b } else { $b })",
];
#[rustfmt::skip]
const RECORDS: Templates = &[
    "Pair(a: $i, b: $i)", "Pair(a: $i, on: $b)", "($r).with(b: $i)", "(if $b { $r } else { $r })", "[$r, $r, $r][$x]",
    "$(max(Pair(a: $g, b: $i) for $g in $l by $i))",
];
const RANDOM_RECORDS: Templates =
    &["pick([Pair(), Pair(a: 3, on: true), Pair(b: -1)])", "deal([$r, Pair(a: 7)], 1)[1]"];
#[rustfmt::skip]
const LISTS: Templates = &[
    "[$i, $i, $i]", "[$i, $k, $i]", "sorted($l)", "reversed($l)", "$([$i for $g in $l])", "$([$i for $g in 1..3])",
    "([$i] * 2 + [$i])", "(if $b { $l } else { $l })", "$(sorted($g for $g in $l by $i))",
];
#[rustfmt::skip]
const RANDOM_LISTS: Templates = &[
    "dice(3d2)", "dice(2d3, 3)", "dice(4d2dh1)", "dice((($i) % 4)d2, 3)", "dice(d3!, 3)", "dice(2dF, 3)",
    "deal([1, 1, 2, 5], 3)", "deal($l, 3)", "[d2 for _ in 1..3]",
];
const ENUMS: Templates =
    &["(if $b { $e } else { $e })", "[Level.high, Level.low, Level.middle][$x]"];
const RANGES: Templates =
    &["1..2", "1..3", "0..($i) % 3", "($i) % 4..1 step -1", "1..($i) % 5 step 2", "$l"];
const INDEXES: Templates = &["1", "2", "3", "($i) % 3 + 1", "($i) % 3 + 1", "($d) % 3 + 1"];
#[rustfmt::skip]
const STATEMENTS: Templates = &[
    "let $+i = $i", "let $+i = $d", "var $+I = $i", "let $+b = $b", "var $+R = $r", "var $+L = $l", "let $+e = $e",
    "$I = $i", "$I += $i", "$I += $d", "$I -= $d", "$R.a += $i", "$R.on = $b", "$R = $r", "$L[$x] += $i", "$L[$x] = $i",
    "$L = $l", "$v", "$v", "$m", "$m", "if $b { $j }", "if $b { $j }", "if $b $B", "if $b $B", "if $b $B else $B",
    "match $i { ..1 => $B, 2 => $B, _ => $B }", "$(for $g in $s $W)", "$(for $g in $s $W)", "$w", "$w",
    "?", "require $b or $b, \"broken\"", "if $b { require $b, \"broken\" }",
];

pub fn scenario(seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let is_risky = random.random_bool(0.2);
    let mut generator = Generator {
        random,
        is_risky,
        names: vec![],
        count: 0,
        depth: 0,
        dice: 0,
        rules: 0,
        loops: 0,
        in_trial: false,
        item: vec![],
    };
    let mut text = String::from(
        "enum Level { low, middle, high }\nrecord Pair { a = 1, b = 2, on = false }\nparam bonus = 2\n",
    );
    for number in 0..generator.random.random_range(0..=3) {
        text += &format!(
            "rule value{number}(x, y) {}\n",
            generator.rule(&[("x", 'i'), ("y", 'i')], "$i")
        );
        let body = generator.rule(&[("n", 'I'), ("pair", 'R'), ("x", 'i')], "$b");
        text += &format!("rule change{number}(var n, var pair: Pair, x) {body}\n");
        generator.rules += 1;
    }
    if generator.rules > 0 && generator.random.random_bool(0.3) {
        generator.names = vec![("x".into(), 'i'), ("y".into(), 'i')];
        let rules = std::mem::take(&mut generator.rules);
        text += &generator.expand(
            "house changed {\nparam bonus = base + 1\nrule value0(x, y) = if $b { base($i, y) } else { $i }\n}\n",
        );
        text += "compare written, changed\n";
        generator.rules = rules;
    }
    text + &generator.trial()
}

struct Generator {
    random: Xoshiro256PlusPlus,
    is_risky: bool,
    /// Those in scope, each with the letter of its type: a capital for a `var`.
    names: Vec<(String, char)>,
    /// Makes every name new.
    count: usize,
    depth: u32,
    /// How many more rolls may be written. Few keep a brute force within reach.
    dice: u32,
    /// The rules that may be called.
    rules: usize,
    loops: u32,
    in_trial: bool,
    /// The variables of the enclosing generators and `for` loops.
    item: Vec<String>,
}

impl Generator {
    fn rule(&mut self, arguments: &[(&str, char)], result: &str) -> String {
        self.names = arguments.iter().map(|(name, kind)| (name.to_string(), *kind)).collect();
        self.dice = self.random.random_range(0..=2);
        let statements = self.statements(0..=3);
        let (statements, value) = (statements.replace("RESULT", result), self.expand(result));
        // A `return` is written last, with the arguments alone in scope.
        self.names.truncate(arguments.len());
        format!("{{\n{}{value}\n}}", self.expand(&statements))
    }

    fn trial(&mut self) -> String {
        (self.names, self.in_trial, self.dice) = (vec![], true, self.random.random_range(2..=6));
        let start =
            self.expand("var $+I = $d\nvar $+I = $k\nvar $+R = Pair()\nvar $+L = [1, 0, 2]\n");
        let statements = self.statements(2..=7);
        let end = self.expand(
            "measure one = $I\nmeasure other = $i\nmeasure all = sum($L) + 7 * $R.a + 31 * $I\n",
        );
        format!("trial {{\n{start}{statements}{end}}}\n")
    }

    fn statements(&mut self, count: std::ops::RangeInclusive<usize>) -> String {
        let mut text = String::new();
        for _ in 0..self.random.random_range(count) {
            let template = self.template(STATEMENTS);
            let has_its_variables = ['I', 'R', 'L'].iter().all(|kind| {
                !template.contains(&format!("${kind}")) || self.name(&[*kind]).is_some()
            });
            let nests = ["$B", "$W", "$w"].iter().any(|block| template.contains(block));
            if has_its_variables && (!nests || self.item.len() < 2) {
                text += &(self.expand(template) + "\n");
            }
        }
        text
    }

    fn template(&mut self, templates: Templates) -> &'static str {
        let safe = templates.iter().take_while(|template| **template != "?").count();
        let is_risky = self.is_risky && safe < templates.len() && self.random.random_bool(0.1);
        if is_risky { &templates[safe + 1..] } else { &templates[..safe] }
            .choose(&mut self.random)
            .unwrap()
    }

    fn name(&mut self, kinds: &[char]) -> Option<String> {
        let names: Vec<_> = self.names.iter().filter(|(_, kind)| kinds.contains(kind)).collect();
        names.choose(&mut self.random).map(|(name, _)| name.clone())
    }

    fn new_name(&mut self) -> String {
        self.count += 1;
        format!("v{}", self.count)
    }

    /// Fills a template in. `$+` and a type declare a name, which is in scope from the next line.
    /// `$(…)` encloses a generator or a loop, whose variable is `$g`. `$n` names a match's value
    /// until `$-`.
    fn expand(&mut self, template: &str) -> String {
        if let Some(inner) = template.strip_prefix("$(") {
            return self.over_items(&inner[..inner.len() - 1]);
        }
        let (mut text, mut declared, mut letters) = (String::new(), None, template.chars());
        while let Some(letter) = letters.next() {
            if letter == '\n' {
                self.names.extend(declared.take());
            }
            match (letter == '$').then(|| letters.next().unwrap()) {
                None => text.push(letter),
                Some('+') => text += &declared.insert((self.new_name(), letters.next().unwrap())).0,
                Some(letter) => text += &self.part(letter),
            }
        }
        self.names.extend(declared);
        text
    }

    fn over_items(&mut self, template: &str) -> String {
        // The range is filled in first, because the variable is not in scope there.
        let (before, after) = template.split_once(" in ").unwrap();
        let ends = [" if ", " by ", " $W"]
            .iter()
            .find_map(|word| after.find(word))
            .unwrap_or(after.len() - 1);
        let (range, name) = (self.expand(&after[..ends]), self.new_name());
        let scope = self.names.len();
        self.names.push((name.clone(), 'i'));
        self.item.push(name);
        let text = format!("{} in {range}{}", self.expand(before), self.expand(&after[ends..]));
        self.item.pop();
        self.names.truncate(scope);
        text
    }

    fn part(&mut self, letter: char) -> String {
        match letter {
            'i' => self.value(letter, INTS, DICE, &["$k"]),
            'b' => {
                self.value(letter, BOOLS, &["(d2 == 1)", "(d3 > 1)"], &["($i $o $i)", "($i $o $k)"])
            }
            'r' => {
                self.value(letter, RECORDS, RANDOM_RECORDS, &["Pair()", "Pair(a: $k, on: true)"])
            }
            'l' => self.value(letter, LISTS, RANDOM_LISTS, &["[$k, $k, $k]"]),
            'e' => self.value(
                letter,
                ENUMS,
                &["pick([Level.low, Level.high])"],
                &["Level.low", "Level.middle"],
            ),
            'd' if self.dice > 0 => {
                self.dice -= 1;
                self.nested(DICE)
            }
            'd' => self.part('i'),
            'I' | 'R' | 'L' => self.name(&[letter]).unwrap(),
            'k' => format!("({})", self.random.random_range(-2..=5)),
            'p' => self.random.random_range(1..=4).to_string(),
            'o' => self.template(&["<", "<=", ">", ">=", "==", "!="]).into(),
            's' => self.nested(RANGES),
            'x' => self.nested(INDEXES),
            'g' => self.item.last().unwrap().clone(),
            'n' => {
                let name = self.new_name();
                self.names.push((name.clone(), 'i'));
                name
            }
            '-' => self.names.pop().map(|_| String::new()).unwrap(),
            'c' if self.rules > 0 => {
                let number = self.random.random_range(0..self.rules);
                self.expand(&format!("value{number}($i, $i)"))
            }
            'c' => self.part('k'),
            _ => self.statement_part(letter),
        }
    }

    fn statement_part(&mut self, letter: char) -> String {
        match letter {
            'B' => {
                let scope = self.names.len();
                self.item.push(String::new());
                let statements = self.statements(1..=3);
                self.item.pop();
                self.names.truncate(scope);
                format!("{{\n{statements}}}")
            }
            'W' => {
                self.loops += 1;
                let item = self.item.pop();
                let block = self.part('B');
                self.item.extend(item);
                self.loops -= 1;
                block
            }
            'w' => self.while_loop(),
            'j' => self.jump(),
            'v' if self.rules > 0 && self.name(&['I']).is_some() && self.name(&['R']).is_some() => {
                let number = self.random.random_range(0..self.rules);
                let int = if self.name(&['L']).is_some() {
                    self.template(&["$I", "$L[$x]"])
                } else {
                    "$I"
                };
                let call = self.expand(&format!("change{number}(var {int}, var $R, $i)"));
                self.expand(&format!("let $+b = {call}"))
            }
            'm' if self.in_trial => self.measure(),
            _ => self.expand("let $+i = $i"),
        }
    }

    fn while_loop(&mut self) -> String {
        let turn = self.new_name();
        let condition =
            self.template(&["TURN < 3 and $b", "TURN < 2", "d3 == 1", "TURN < 4 and d2 == 1"]);
        let condition = self.expand(&condition.replace("TURN", &turn));
        self.names.push((turn.clone(), 'i'));
        self.item.push(turn.clone());
        let series = self.expand("measure TURN_seen[TURN] = $i\n").replace("TURN", &turn);
        let is_measured =
            self.in_trial && (self.loops == 0 || self.is_risky) && self.random.random_bool(0.4);
        let block = self.part('W');
        self.item.pop();
        format!(
            "var {turn} = 0\nwhile {condition} {{\n{turn} += 1\n{}{}",
            if is_measured { &series } else { "" },
            &block[2..]
        )
    }

    fn jump(&mut self) -> String {
        let leave = if self.in_trial { "return" } else { "return RESULT" };
        let jumps = if self.loops > 0 {
            &[leave, "break", "break", "continue", "continue"][..]
        } else {
            &[leave]
        };
        jumps.choose(&mut self.random).unwrap().to_string()
    }

    fn measure(&mut self) -> String {
        let name = self.new_name();
        let template = match self.loops {
            0 => self.template(&[
                "measure NAME = $i",
                "measure NAME = $b",
                "measure NAME = $e",
                "measure NAME[$i] = $i",
                "measure NAME[2 * $i] = $i\nmeasure NAME[2 * $i + 1] = $i",
                "?",
                "measure NAME[$i] = $i\nmeasure NAME[$i] = $i",
            ]),
            _ => self.template(&["let $+i = $i", "?", "measure NAME[$i] = $b"]),
        };
        self.expand(&template.replace("NAME", &name))
    }

    fn value(
        &mut self,
        kind: char,
        compound: Templates,
        rolled: Templates,
        constant: Templates,
    ) -> String {
        if self.dice > 0 && self.random.random_bool(0.06) {
            self.dice -= 1;
            return self.nested(rolled);
        }
        if self.depth < 3 && self.random.random_bool(0.6 / f64::from(self.depth + 1)) {
            return self.nested(compound);
        }
        let name =
            self.name(&[kind, kind.to_ascii_uppercase()]).filter(|_| self.random.random_bool(0.85));
        name.unwrap_or_else(|| self.nested(constant))
    }

    fn nested(&mut self, templates: Templates) -> String {
        let template = self.template(templates);
        self.depth += 1;
        let text = self.expand(template);
        self.depth -= 1;
        text
    }
}
