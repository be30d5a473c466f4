//! Tests that drive the built product as a user would. One binary keeps linking quick.

mod conformance;
mod corpus;
mod manual;
mod output;
mod reading;
mod writing;
