//! Resolves checks, and the quantities that checks, charts and flags are made of.

use std::cell::Cell as Flag;

use super::declared::Declared;
use super::read_flag;
use crate::check::{Scope, Setting, Space};
use crate::diagnostic::Diagnostic;
use crate::interpret::Interpreter;
use crate::outline::{Cell, MeasureKind};
use crate::query::{
    Arithmetic, Axis, Chart, Check, Claim, Quantity, Relation, Selection, Statistic, StatisticKind,
    Written,
};
use crate::scenario::Scenario;
use crate::source::{Checked, Problem, Sources, Span, error, warning};
use crate::syntax::ast::{self, DeclarationKind, Expr, ExprKind, Logic, Name, Path};
use crate::tree::Type;
use crate::variant::Reach;

/// A quantity is a tree as deep as its run of operators is long.
const MAX_TERMS: usize = 200;

pub(super) struct Asker<'a> {
    pub scenario: &'a Scenario,
    pub sources: &'a Sources,
    /// Whether the last error was only that a variant or a point is not in this run.
    is_absent: Flag<bool>,
    /// In `--until`, a measure is one trial's value.
    of_one_trial: bool,
}

pub(super) fn resolve(
    scenario: &Scenario,
    declared: &Declared,
    selections: Vec<Selection>,
    is_overridden: bool,
    warnings: &mut Vec<Problem>,
) -> Checked<(Vec<Check>, Vec<Chart>)> {
    let asker = Asker {
        scenario,
        sources: &scenario.tree.sources,
        is_absent: Flag::new(false),
        of_one_trial: false,
    };
    let excused = |problem: Problem| {
        if asker.is_absent.take() && is_overridden {
            Ok(problem.message().to_owned())
        } else {
            Err(problem)
        }
    };
    let (mut checks, mut charts): (Vec<Check>, _) = (Vec::new(), Vec::new());
    for ((query, selection), filter) in
        declared.queries.iter().zip(selections).zip(declared.filters())
    {
        let selected = || asker.selected(selection.clone(), filter);
        match &query.kind {
            DeclarationKind::Check { name, claim, within, .. } => {
                let text = asker.sources.quote(Span { start: claim.span.start, ..query.span });
                let claim = asker
                    .whole_claim(claim, within.as_ref())
                    .and_then(|claim| Ok((claim, selected()?)));
                let claim = claim.map(Ok).or_else(|problem| excused(problem).map(Err))?;
                checks.push(Check {
                    name: name.clone(),
                    text,
                    place: asker.sources.place(query.span),
                    claim,
                });
            }
            DeclarationKind::Chart { kind, title, settings } => {
                let chart = asker
                    .chart(kind, settings, selection.clone())
                    .and_then(|chart| selected().map(|_| chart));
                match chart {
                    Ok(chart) => charts.push(Chart {
                        title: title.clone(),
                        place: Some(asker.sources.place(query.span)),
                        ..chart
                    }),
                    Err(problem) => drop(excused(problem)?),
                }
            }
            _ => {}
        }
        if let DeclarationKind::Check { name, .. } = &query.kind
            && checks.iter().filter(|check| check.name == *name).count() > 1
        {
            warnings.push(
                warning(query.span, "an earlier check has the same name")
                    .hint("name each after what it holds"),
            );
        }
    }
    Ok((checks, charts))
}

impl Scenario {
    fn ask_flag<T>(
        &self,
        flag: &str,
        text: &str,
        ask: impl FnOnce(&Asker, &Expr) -> Checked<T>,
    ) -> Result<T, Diagnostic> {
        let mut sources = self.tree.sources.clone();
        let expr = read_flag(&mut sources, flag, text, |parser| parser.of_results());
        let asker = Asker {
            scenario: self,
            sources: &sources,
            is_absent: Flag::new(false),
            of_one_trial: flag == "--until",
        };
        expr.and_then(|expr| ask(&asker, &expr)).map_err(|problem| sources.explain(problem))
    }

    /// Reads the quantity given to `flag`, such as `--maximize`.
    pub fn quantity(&self, flag: &str, text: &str) -> Result<Written, Diagnostic> {
        self.ask_flag(flag, text, |asker, expr| asker.written(expr))
    }

    /// Reads the claim given to `flag`, such as `--target`. In `--until` a bare bool measure or
    /// enum member, and `winner == hero`, read as `… == 1`.
    pub fn claim(&self, flag: &str, text: &str) -> Result<Claim, Diagnostic> {
        self.ask_flag(flag, text, |asker, expr| asker.claim(expr, None, &mut false))
    }
}

/// A measure as it is named: `campaign.left[3].at_least(5)`.
#[derive(Default)]
struct Reference<'e> {
    names: Vec<Name>,
    index: Option<&'e Expr>,
    argument: Option<&'e Expr>,
}

impl Asker<'_> {
    fn absent(&self, problem: Problem) -> Problem {
        self.is_absent.set(true);
        problem
    }

    fn selected(&self, selection: Selection, filter: Option<&Expr>) -> Checked<Selection> {
        match filter.filter(|_| selection.points.is_empty() || selection.at.is_empty()) {
            Some(filter) => {
                let problem = error(
                    filter.span,
                    format!("`where {}` matches no point", self.sources.quote(filter.span)),
                );
                Err(self.absent(problem.hint("compare it with the values of the sweeps")))
            }
            None => Ok(selection),
        }
    }

    fn whole_claim(&self, expr: &Expr, within: Option<&Expr>) -> Checked<Claim> {
        let slack = within.map(|within| match self.quantity(within)? {
            Quantity::Number(slack) if slack >= 0.0 => Ok(slack),
            _ => Err(error(within.span, "`within` takes a plain number")
                .hint("write `within 0.5%` or `within 0.1`")),
        });
        let mut has_equality = false;
        let claim = self.claim(expr, slack.transpose()?, &mut has_equality)?;
        match within {
            Some(within) if !has_equality => Err(error(within.span, "`within` goes with `==`")
                .hint("add the slack to the other side instead")),
            _ => Ok(claim),
        }
    }

    fn claim(&self, expr: &Expr, within: Option<f64>, has_equality: &mut bool) -> Checked<Claim> {
        let compare = |left, relation, right| {
            Ok(Claim::Compare {
                left: self.written(left)?,
                relation,
                right: self.written(right)?,
                within: None,
            })
        };
        let is_one = |left, relation| Claim::Compare {
            left,
            relation,
            right: Written { text: "1".to_owned(), quantity: Quantity::Number(1.0) },
            within: None,
        };
        match &expr.kind {
            ExprKind::Compare(left, relation @ (Relation::Equal | Relation::NotEqual), right) => {
                *has_equality = true;
                let member = right.path().map(|path| Expr {
                    kind: ExprKind::Field(left.clone(), path.last().clone()),
                    span: expr.span,
                });
                match member.filter(|_| self.of_one_trial && self.quantity(left).is_err()) {
                    Some(member) => Ok(is_one(self.written(&member)?, *relation)),
                    None => Ok(Claim::Compare {
                        left: self.written(left)?,
                        relation: *relation,
                        right: self.written(right)?,
                        within,
                    }),
                }
            }
            ExprKind::Compare(left, relation, right) => compare(left, *relation, right),
            ExprKind::In(value, range)
                if let ExprKind::Range { from, to, step: None } = &range.kind =>
            {
                Ok(Claim::And(
                    Box::new(compare(value, Relation::GreaterOrEqual, from)?),
                    Box::new(compare(value, Relation::LessOrEqual, to)?),
                ))
            }
            ExprKind::Trend { quantity, rises, along } => {
                let (quantity, axis) = (self.written(quantity)?, self.axis(along)?);
                if axis == Axis::Variant {
                    return Err(error(along.span(), "variants have no order to rise or fall with")
                        .hint("compare two of them, as in `brutal.rounds < written.rounds`"));
                }
                self.fits_axis(axis, std::slice::from_ref(&quantity), along.span())?;
                Ok(Claim::Trend { quantity, rises: *rises, along: axis })
            }
            ExprKind::Not(inner) => {
                Ok(Claim::Not(Box::new(self.claim(inner, within, has_equality)?)))
            }
            ExprKind::Logic(logic, parts) => {
                let join = if *logic == Logic::And { Claim::And } else { Claim::Or };
                let first = self.claim(&parts[0], within, has_equality)?;
                few(&parts[1..], expr.span)?.iter().try_fold(first, |so_far, part| {
                    Ok(join(Box::new(so_far), Box::new(self.claim(part, within, has_equality)?)))
                })
            }
            _ => {
                let written = self.written(expr)?;
                let is_chance = matches!(&written.quantity, Quantity::Statistic(Statistic { measure, .. }) if self.scenario.outline.measures[*measure].kind != MeasureKind::Int);
                if self.of_one_trial && is_chance {
                    return Ok(is_one(written, Relation::Equal));
                }
                let hint = format!(
                    "compare it, as in `{} > {}`",
                    written.text,
                    if is_chance { "50%" } else { "3" }
                );
                Err(error(
                    expr.span,
                    "this is a number, but a claim that is true or false is needed here",
                )
                .hint(hint))
            }
        }
    }

    pub fn axis(&self, path: &Path) -> Checked<Axis> {
        let (name, sweeps) = (path.text(), &self.scenario.outline.sweeps);
        let is_index = self
            .scenario
            .outline
            .measures
            .iter()
            .any(|measure| measure.index_name.as_ref() == Some(&name));
        match sweeps.iter().position(|sweep| sweep.name == name) {
            Some(sweep) => Ok(Axis::Sweep(sweep)),
            None if name == "at" || is_index => Ok(Axis::At),
            None if name == "variant" => Ok(Axis::Variant),
            None => Err(error(path.span(), format!("there is no sweep `{name}`"))
                .choose(&name, sweeps.iter().map(|sweep| sweep.name.as_str()))
                .or_hint(Some(format!("add one: `sweep {name} in 1..10`")))),
        }
    }

    pub fn fits_axis(&self, axis: Axis, values: &[Written], span: Span) -> Checked<()> {
        let is_series = |statistic: &Statistic| {
            statistic.at.is_none() && self.scenario.outline.measures[statistic.measure].is_series
        };
        if axis == Axis::At && !values.iter().all(|value| mentions(&value.quantity, &is_series)) {
            return Err(error(span, "`at` is the index of a series, and this speaks of none")
                .hint("a series is measured as `measure damage[week] = …`"));
        }
        Ok(())
    }

    pub fn written(&self, expr: &Expr) -> Checked<Written> {
        Ok(Written { text: self.sources.quote(expr.span), quantity: self.quantity(expr)? })
    }

    fn quantity(&self, expr: &Expr) -> Checked<Quantity> {
        let both = |op, left, right| {
            Ok(Quantity::Arithmetic(op, Box::new(left), Box::new(self.quantity(right)?)))
        };
        match &expr.kind {
            ExprKind::Real(number) => Ok(Quantity::Number(*number)),
            ExprKind::Int(number) => Ok(Quantity::Number((*number).into())),
            ExprKind::Bool(value) => Ok(Quantity::Number(u8::from(*value).into())),
            ExprKind::Negate(inner) => Ok(match self.quantity(inner)? {
                Quantity::Number(number) => Quantity::Number(-number),
                inner => Quantity::Negate(Box::new(inner)),
            }),
            ExprKind::Chain(first, rest) => few(rest, expr.span)?.iter().try_fold(
                self.quantity(first)?,
                |left, (operator, right)| match operator {
                    ast::Operator::Add => both(Arithmetic::Add, left, right),
                    ast::Operator::Subtract => both(Arithmetic::Subtract, left, right),
                    ast::Operator::Multiply => both(Arithmetic::Multiply, left, right),
                    ast::Operator::Divide => both(Arithmetic::Divide, left, right),
                    ast::Operator::Remainder => Err(error(expr.span, "results have no remainders")
                        .hint("here `%` makes a percentage, as in `10%`")),
                },
            ),
            ExprKind::Call(callee, arguments) if let ExprKind::Name(name) = &callee.kind => {
                match (name.as_str(), &arguments[..]) {
                    ("abs", [inner]) => Ok(Quantity::Abs(Box::new(self.quantity(&inner.value)?))),
                    ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                        let op = if name == "min" { Arithmetic::Min } else { Arithmetic::Max };
                        few(rest, expr.span)?
                            .iter()
                            .try_fold(self.quantity(&first.value)?, |left, right| {
                                both(op, left, &right.value)
                            })
                    }
                    _ => Err(not_a_result(expr.span)),
                }
            }
            _ => self.named(expr, false),
        }
    }

    /// A measure or a parameter. With `whole`, an enum measure may stand for all its members.
    pub fn named(&self, expr: &Expr, whole: bool) -> Checked<Quantity> {
        let mut reference = Reference::default();
        self.flatten(expr, &mut reference)?;
        let (variant, names) = self.variant(&reference.names)?;
        let measures = &self.scenario.outline.measures;
        let Some(measure) = measures.iter().position(|measure| measure.name == names[0].text)
        else {
            if reference.index.is_some() || reference.argument.is_some() {
                return Err(self.unknown(&names[0]));
            }
            return self.parameter(variant, names);
        };
        let at = reference.index.map(|index| match self.quantity(index)? {
            Quantity::Number(at) if measures[measure].is_series && f64::from(at as i32) == at => {
                Ok(at as i32)
            }
            _ => Err(error(index.span, "only a series takes an index, and that is a whole number")
                .hint("a series is measured as `measure damage[week] = …`")),
        });
        let kind = self.statistic(measure, names, reference.argument, whole)?;
        Ok(Quantity::Statistic(Statistic { variant, measure, at: at.transpose()?, kind }))
    }

    fn flatten<'e>(&self, expr: &'e Expr, reference: &mut Reference<'e>) -> Checked<()> {
        match &expr.kind {
            ExprKind::Name(text) => {
                reference.names.push(Name { text: text.clone(), span: expr.span })
            }
            ExprKind::Chain(..) => reference.names.push(Name {
                text: self.sources.quote(expr.span).replace([' ', '(', ')'], ""),
                span: expr.span,
            }),
            ExprKind::Field(owner, name) => {
                self.flatten(owner, reference)?;
                reference.names.push(name.clone());
            }
            ExprKind::Index(owner, index) if reference.index.replace(index).is_none() => {
                self.flatten(owner, reference)?
            }
            ExprKind::Call(owner, arguments)
                if arguments.len() == 1
                    && reference.argument.replace(&arguments[0].value).is_none() =>
            {
                self.flatten(owner, reference)?
            }
            _ => return Err(not_a_result(expr.span)),
        }
        Ok(())
    }

    /// Splits off the variant that the names start with, if any.
    fn variant<'n>(&self, names: &'n [Name]) -> Checked<(Option<usize>, &'n [Name])> {
        let (outline, scopes) = (&self.scenario.outline, &self.scenario.scopes);
        let is_measure =
            |name: &Name| outline.measures.iter().any(|measure| measure.name == name.text);
        for length in
            (1..names.len()).filter(|&length| !is_measure(&names[0]) || is_measure(&names[length]))
        {
            let path = Path(names[..length].to_vec());
            let text = path.text();
            if let Some(variant) = outline.variants.iter().position(|variant| *variant == text) {
                return Ok((Some(variant), &names[length..]));
            }
            let (module, rest) = Scope::enter(scopes, scopes.len() - 1, &path.0);
            let is_house =
                rest.len() == 1 && !scopes[module].get(Space::House, &rest[0].text).is_empty();
            if (is_house && is_measure(&names[length])) || text == "written" || text.contains('+') {
                return Err(self.absent(
                    error(path.span(), format!("the variant `{text}` is not compared"))
                        .hint("add it to `compare`"),
                ));
            }
        }
        Ok((None, names))
    }

    fn statistic(
        &self,
        measure: usize,
        names: &[Name],
        argument: Option<&Expr>,
        whole: bool,
    ) -> Checked<StatisticKind> {
        const OF_INTS: [&str; 7] = ["mean", "sd", "median", "p05", "p95", "at_least", "at_most"];
        let (name, span) = (&names[0].text, names[0].span.to(names[names.len() - 1].span));
        let words: Vec<&str> = names[1..].iter().map(|name| name.text.as_str()).collect();
        let bound = |argument: &Expr| match self.quantity(argument)? {
            bound if mentions(&bound, &|_| true) => {
                Err(error(argument.span, "this number cannot depend on results")
                    .hint("use a number or a parameter"))
            }
            bound => Ok(Box::new(bound)),
        };
        let unknown = || error(span, format!("`{name}` has no `{}`", words.join(".")));
        Ok(match (&self.scenario.outline.measures[measure].kind, &words[..], argument) {
            (MeasureKind::Enum(members), [], None) if !whole => {
                return Err(error(
                    span,
                    format!("`{name}` is an enum, which has a chance for each member"),
                )
                .hint(format!("write `{name}.{}`", members[0])));
            }
            (_, [], None) | (MeasureKind::Int | MeasureKind::Bool, ["mean"], None) => {
                StatisticKind::Mean
            }
            (MeasureKind::Enum(members), ..) => {
                let member =
                    members.iter().position(|member| words == [member] && argument.is_none());
                StatisticKind::Member(member.ok_or_else(|| {
                    unknown().choose(&words.join("."), members.iter().map(String::as_str))
                })?)
            }
            (MeasureKind::Int, ["sd"], None) => StatisticKind::Sd,
            (MeasureKind::Int, ["median"], None) => StatisticKind::Median,
            (MeasureKind::Int, ["p05"], None) => StatisticKind::P05,
            (MeasureKind::Int, ["p95"], None) => StatisticKind::P95,
            (MeasureKind::Int, ["at_least"], Some(argument)) => {
                StatisticKind::AtLeast(bound(argument)?)
            }
            (MeasureKind::Int, ["at_most"], Some(argument)) => {
                StatisticKind::AtMost(bound(argument)?)
            }
            (MeasureKind::Int, [word @ ("at_least" | "at_most")], None) => {
                return Err(error(span, format!("`{word}` needs a number"))
                    .hint(format!("write `{name}.{word}(3)`")));
            }
            (MeasureKind::Int, ..) => return Err(unknown().choose(&words.join("."), OF_INTS)),
            (MeasureKind::Bool, ..) => return Err(unknown().hint(format!(
                "`{name}` alone is its chance; a variant's name comes first, as in `written.{name}`"
            ))),
        })
    }

    fn unknown(&self, name: &Name) -> Problem {
        let (outline, text) = (&self.scenario.outline, &name.text);
        let measures = || outline.measures.iter().map(|measure| measure.name.as_str());
        let others = outline
            .variants
            .iter()
            .chain(outline.sweeps.iter().map(|sweep| &sweep.name))
            .map(String::as_str);
        let is_variant =
            outline.variants.iter().flat_map(|variant| variant.split('+')).any(|part| part == text);
        let usage = format!(
            "a measure follows a variant, as in `written.{0}` or `(a + b).{0}`",
            measures().next().unwrap_or("lands")
        );
        error(name.span, format!("there is no measure or parameter `{text}`"))
            .or_hint(is_variant.then_some(usage))
            .suggest(text, measures().chain(others))
            .choose(text, measures())
    }

    fn parameter(&self, variant: Option<usize>, names: &[Name]) -> Checked<Quantity> {
        let Scenario { tree, outline, scopes, variants, settings, .. } = self.scenario;
        let setting = Setting::find(tree, scopes, names)?.ok_or_else(|| self.unknown(&names[0]))?;
        if !matches!(setting.ty, Type::Int | Type::Bool) {
            return Err(error(
                setting.span,
                format!("`{}` is {}, not a number", setting.name, tree.describe(&setting.ty)),
            )
            .hint("choose points with `where`"));
        }
        for played in variants {
            Reach::new(
                tree,
                &played.variant,
                &settings.wholly_given(),
                played.variant.top(tree, setting.item),
            )?;
        }
        let mut work = 0;
        let value = |cell: Cell| {
            let mut interpreter: Interpreter = self.scenario.interpreter(cell).after(work);
            let value = interpreter
                .parameter(variants[cell.variant].variant.top(tree, setting.item))
                .map_err(|failure| failure.problem(&[]))?;
            work = interpreter.work();
            Ok(f64::from(value.part(&setting.fields).int()))
        };
        Ok(Quantity::Parameter {
            variant,
            values: outline.cells().map(value).collect::<Checked<_>>()?,
        })
    }
}

fn few<T>(terms: &[T], span: Span) -> Checked<&[T]> {
    if terms.len() >= MAX_TERMS {
        Err(error(span, "this is past the limit of 200 terms in a row").hint("split it up"))
    } else {
        Ok(terms)
    }
}

fn not_a_result(span: Span) -> Problem {
    error(span, "only measures, parameters, numbers and arithmetic can stand here")
        .hint("`measure` it in the trial, and name that measure")
}

fn mentions(quantity: &Quantity, test: &dyn Fn(&Statistic) -> bool) -> bool {
    match quantity {
        Quantity::Statistic(statistic) => test(statistic),
        Quantity::Negate(inner) | Quantity::Abs(inner) => mentions(inner, test),
        Quantity::Arithmetic(_, left, right) => mentions(left, test) || mentions(right, test),
        Quantity::Number(_) | Quantity::Parameter { .. } => false,
    }
}
