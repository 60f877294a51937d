//! See what a house rule does to the odds of a tabletop game.
