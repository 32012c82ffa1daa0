"""An experiment as an RO-Crate, which takes it whole from one lab to another."""
