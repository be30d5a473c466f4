//! Tests that drive the built product as a user would. One binary keeps linking quick.

mod briefs;
mod claims;
mod conformance;
mod corpus;
mod ids;
mod init;
mod manual;
mod merging;
mod output;
mod reading;
mod writing;
