//! Generators and the built-ins over them.

use std::cmp::Reverse;

use houserule_dice::Roll;

use super::looping::Purpose;
use super::term::Term;
use super::{Lowerer, Step, at};
use crate::fault::Fault;
use crate::limits::MAX_ITEMS;
use crate::program::{Binary, Operand};
use crate::source::Span;
use crate::tree::{Clause, Fold, Generator, Source};

/// Up to this many items are sorted by insertion, whose early steps let the solver merge states.
const MAX_INSERTION: usize = 16;

type Take<'t, 'a> = &'t mut dyn FnMut(&mut Lowerer<'a>, Term) -> Step<()>;

impl<'a> Lowerer<'a> {
    fn generate(
        &mut self,
        generator: &'a Generator,
        clauses: &'a [Clause],
        (purpose, span): (Purpose, Span),
        take: Take<'_, 'a>,
    ) -> Step<()> {
        if let [clause, inner @ ..] = clauses {
            return self.each(clause, purpose, span, &mut |this, _| {
                this.generate(generator, inner, (purpose, span), take)
            });
        }
        let lower = |this: &mut Self, skip| {
            if let Some(filter) = &generator.filter {
                let wanted = this.operand(filter)?;
                this.when((wanted, false), filter.span, |this| this.exit(skip, Term::NOTHING))?;
            }
            let item = this.term(&generator.item)?;
            take(this, item).map(|()| Term::NOTHING)
        };
        self.join(span, lower).map(drop)
    }

    fn each_item(&mut self, generator: &'a Generator, span: Span, take: Take<'_, 'a>) -> Step<()> {
        self.generate(generator, &generator.clauses, (Purpose::Total, span), take)
    }

    /// Every item, each with its key.
    fn collect(&mut self, generator: &'a Generator, span: Span) -> Step<Vec<(Option<Term>, Term)>> {
        let mut items = Vec::new();
        self.generate(generator, &generator.clauses, (Purpose::List, span), &mut |this, item| {
            items.push((generator.key.as_ref().map(|key| this.term(key)).transpose()?, item));
            at(span, if items.len() > MAX_ITEMS { Err(Fault::ListTooLong) } else { Ok(()) })
        })?;
        Ok(items)
    }

    pub(super) fn fold(&mut self, fold: &Fold, generator: &'a Generator, span: Span) -> Step {
        match fold {
            Fold::Sum(zero) => {
                let total = self.extra(Term::Fixed(zero.clone()));
                self.each_item(generator, span, &mut |this, item| {
                    this.frame.extras[total] =
                        this.plain(&this.frame.extras[total].clone(), Binary::Add, &item, span)?;
                    Ok(())
                })?;
                Ok(self.frame.extras[total].clone())
            }
            Fold::Any | Fold::All => self.join(span, |this, decided| {
                let any = *fold == Fold::Any;
                this.each_item(generator, span, &mut |this, item| {
                    this.when((item.operand(), any), span, |this| {
                        this.exit(decided, Term::fixed(any.into()))
                    })
                })?;
                Ok(Term::fixed((!any).into()))
            }),
            Fold::Pick
                if generator.filter.is_none()
                    && matches!(
                        generator.clauses[..],
                        [Clause { source: Source::List(_), .. }]
                    ) =>
            {
                let items: Vec<_> =
                    self.collect(generator, span)?.into_iter().map(|(_, item)| item).collect();
                let length = at(
                    span,
                    i32::try_from(items.len())
                        .ok()
                        .filter(|&length| length > 0)
                        .ok_or(Fault::NothingToChoose("pick")),
                )?;
                let position = self.emit_roll(
                    Roll::plain(1, length).map(|&number| Operand::Constant(number)),
                    span,
                )?;
                self.choose_among(position, &items, span)
            }
            Fold::Min | Fold::Max | Fold::Pick => self.best(fold, generator, span),
            Fold::Sorted | Fold::Collect => {
                let mut items = self.collect(generator, span)?;
                if *fold == Fold::Sorted {
                    self.sort(&mut items, span)?;
                }
                self.many(items.into_iter().map(|(_, item)| item).collect(), span)
            }
        }
    }

    /// Keeps one item as they go by. `pick` takes the nth with chance 1/n, which is fair to all.
    fn best(&mut self, fold: &Fold, generator: &'a Generator, span: Span) -> Step {
        let [seen, best, best_key] =
            [Term::fixed(0), Term::Unset, Term::Unset].map(|term| self.extra(term));
        self.each_item(generator, span, &mut |this, item| {
            let key = generator.key.as_ref().map(|key| this.term(key)).transpose()?;
            let [so_far, held, held_key] =
                [seen, best, best_key].map(|extra| this.frame.extras[extra].clone());
            let is_first = this.plain(&so_far, Binary::Equal, &Term::fixed(0), span)?;
            let mut now_seen = Term::fixed(1);
            this.frame.extras[best] = if *fold == Fold::Pick {
                now_seen = this.plain(&so_far, Binary::Add, &now_seen, span)?;
                let roll =
                    this.emit_roll(Roll::plain(Operand::Constant(1), now_seen.operand()), span)?;
                let wins = this.plain(&Term::Scalar(roll), Binary::Equal, &Term::fixed(1), span)?;
                this.either(&wins, &item, &held, span)?.unfixed()
            } else if matches!(held, Term::Unset) {
                this.frame.extras[best_key] = key.unwrap_or(Term::Unset);
                item
            } else if let Some(key) = key {
                let (less, more) =
                    if *fold == Fold::Min { (&key, &held_key) } else { (&held_key, &key) };
                let is_better = this.plain(less, Binary::Less, more, span)?;
                let wins = this.plain(&is_first, Binary::Or, &is_better, span)?;
                this.frame.extras[best_key] = this.either(&wins, &key, &held_key, span)?;
                this.either(&wins, &item, &held, span)?
            } else {
                let better = this.plain(
                    &held,
                    if *fold == Fold::Min { Binary::Min } else { Binary::Max },
                    &item,
                    span,
                )?;
                this.either(&is_first, &item, &better, span)?
            };
            this.frame.extras[seen] = now_seen;
            Ok(())
        })?;
        let found = self.binary(
            Binary::Less,
            Operand::Constant(0),
            self.frame.extras[seen].operand(),
            span,
        )?;
        self.require(found, Fault::NothingToChoose(fold.name()), span)?;
        match self.frame.extras[best].clone() {
            Term::Unset => at(span, Err(Fault::NothingToChoose(fold.name()))),
            best => Ok(best),
        }
    }

    /// From high to low; of equal keys, the earlier first.
    fn sort(&mut self, items: &mut [(Option<Term>, Term)], span: Span) -> Step<()> {
        let key = |(key, item): &(Option<Term>, Term)| key.as_ref().unwrap_or(item).clone();
        if items.iter().all(|item| key(item).registers() == 0) {
            let is_fixed = items.iter().all(|item| key(item).is_fixed());
            items.sort_by_key(|item| Reverse(key(item).operand().constant()));
            items.iter_mut().filter(|_| !is_fixed).for_each(|(_, item)| *item = item.unfixed());
            return Ok(());
        }
        let mut places: Vec<Term> = (0..items.len() as i32).map(Term::constant).collect();
        for (a, b) in network(items.len()) {
            let ((Some(first_key), first), (Some(second_key), second)) =
                (items[a].clone(), items[b].clone())
            else {
                let (first, second) = (items[a].1.clone(), items[b].1.clone());
                items[a].1 = self.plain(&first, Binary::Max, &second, span)?;
                items[b].1 = self.plain(&first, Binary::Min, &second, span)?;
                continue;
            };
            let mut swaps = self.plain(&first_key, Binary::Less, &second_key, span)?;
            // Only swaps of neighbours keep equal keys in order by themselves.
            if items.len() > MAX_INSERTION {
                let ties = self.plain(&first_key, Binary::Equal, &second_key, span)?;
                let is_later = self.plain(&places[b], Binary::Less, &places[a], span)?;
                let loses_tie = self.plain(&ties, Binary::And, &is_later, span)?;
                swaps = self.plain(&swaps, Binary::Or, &loses_tie, span)?;
                (places[a], places[b]) = self.swapped(&swaps, &places[a], &places[b], span)?;
            }
            let (keys, pair) = (
                self.swapped(&swaps, &first_key, &second_key, span)?,
                self.swapped(&swaps, &first, &second, span)?,
            );
            (items[a], items[b]) = ((Some(keys.0), pair.0), (Some(keys.1), pair.1));
        }
        Ok(())
    }

    fn swapped(
        &mut self,
        swaps: &Term,
        first: &Term,
        second: &Term,
        span: Span,
    ) -> Step<(Term, Term)> {
        Ok((self.either(swaps, second, first, span)?, self.either(swaps, first, second, span)?))
    }
}

/// The pairs to put in order, one after another: insertion, or Batcher's odd-even merge sort.
fn network(length: usize) -> Vec<(usize, usize)> {
    if length <= MAX_INSERTION {
        return (1..length).flat_map(|new| (0..new).rev().map(|a| (a, a + 1))).collect();
    }
    let mut pairs = Vec::new();
    for run in (0..length.next_power_of_two().ilog2()).map(|power| 1 << power) {
        for gap in (0..=usize::ilog2(run)).rev().map(|power| 1 << power) {
            let starts = (gap % run..length - gap).step_by(2 * gap);
            let all = starts
                .flat_map(|start| (start..(start + gap).min(length - gap)).map(|a| (a, a + gap)));
            pairs.extend(all.filter(|(a, b)| a / (2 * run) == b / (2 * run)));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    #[test]
    fn networks_sort() {
        for length in 0..70 {
            for stride in 1..40 {
                let mut items: Vec<usize> =
                    (0..length).map(|position| position * position * stride % 41).collect();
                for (a, b) in super::network(length) {
                    (items[a], items[b]) = (items[a].max(items[b]), items[a].min(items[b]));
                }
                assert!(items.is_sorted_by(|a, b| a >= b), "{length} items");
            }
        }
    }
}
