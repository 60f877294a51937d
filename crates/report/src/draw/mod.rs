//! Draws figures. Nothing here knows of scenarios or results.

mod axis;
mod canvas;
pub(crate) mod figure;
mod grid;
mod heatmap;
mod legend;
mod palette;
mod plot;
mod raster;
mod text;

use plotters::style::text_anchor::HPos;

use canvas::Canvas;
use figure::{Figure, Form};
use grid::Grid;
use text::{FOOTER, SUBTITLE, TITLE};

/// How many kinds of dash can be told apart.
pub(crate) const PATTERNS: usize = palette::DASHES.len();

const MARGIN: f64 = 26.0;

pub(crate) use raster::png;

pub(crate) fn svg(figure: &Figure) -> String {
    let mut canvas = Canvas::default();
    let grid = Grid::of(figure);
    let room = grid.width - 2.0 * MARGIN;
    let title = TITLE.wrap(&figure.title, room, 3);
    let mut top = canvas.lines(&title, (MARGIN, MARGIN - 6.0), TITLE, HPos::Left);
    let subtitle = SUBTITLE.wrap(&figure.subtitle, room, 3);
    top = canvas.lines(&subtitle, (MARGIN, top + 2.0), SUBTITLE, HPos::Left) + 10.0;
    top = match figure.form {
        _ if figure.marks().next().is_none() => {
            let note = ["There is nothing to show: no trial gave these values.".to_string()];
            canvas.lines(&note, (grid.width / 2.0, top + 60.0), SUBTITLE, HPos::Center) + 60.0
        }
        Form::Heatmap => heatmap::draw(&mut canvas, figure, &grid, top),
        Form::Lines | Form::Bars => plot::draw(&mut canvas, figure, &grid, top),
    } + 12.0;
    for paragraph in &figure.footer {
        top = canvas.lines(&FOOTER.wrap(paragraph, room, 4), (MARGIN, top), FOOTER, HPos::Left);
    }
    canvas.finish(grid.width, (top + MARGIN - 8.0).ceil(), &figure.title)
}
