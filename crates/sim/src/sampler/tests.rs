//! Plays small scenarios with each optimisation on and off.
