mod alias;
mod brute_force;
mod published;
