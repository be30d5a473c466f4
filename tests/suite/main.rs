//! Tests that drive the built product as a user would. One binary keeps linking quick.

mod claims;
mod conformance;
mod corpus;
mod ids;
mod manual;
mod output;
mod reading;
mod writing;
