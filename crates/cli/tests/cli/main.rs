//! The `houserule` command, as its users meet it.

mod books;
mod checking;
mod desk;
mod faults;
mod limits;
mod odds;
mod running;
mod tracing;
mod tuning;
